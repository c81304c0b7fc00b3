//! Follows a server's announcements: lists that have changed, and resources that are subscribed to.
//!
//! A server with sessions announces list changes unasked, and takes `resources/subscribe`. A server
//! of 2026-07-28 announces nothing except on a `subscriptions/listen` request that stays open.

#![expect(
    deprecated,
    reason = "servers of older revisions still take resources/subscribe"
)]

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use rmcp::model::{
    CustomNotification, ServerNotification, SubscribeRequest, SubscribeRequestParams,
    SubscriptionFilter, UnsubscribeRequest, UnsubscribeRequestParams,
};
use rmcp::service::Subscription as Listening;
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::sync::Mutex;
use tokio::time::sleep;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::failure::{McpFailure, McpStep};
use super::relay::{Era, Relay};
use super::routes::CallsUnderWay;
use super::{McpConnection, McpSession};
use crate::json::text_at;
use crate::problem::problem;
use crate::source::CallerId;

/// How long to wait before listening again, when a server has ended the request.
const PAUSE_BEFORE_LISTENING: Duration = Duration::from_secs(5);
/// With a server of 2026-07-28, each of them keeps a request open.
const MOST_SUBSCRIPTIONS: usize = 512;

#[derive(Debug, Clone)]
pub enum ServerNews {
    PromptsChanged,
    ResourcesChanged,
    /// Holds the resource's URI.
    ResourceUpdated(String),
    /// The person is done at an address to which this client was sent.
    DoneAtAddress(CallerId, Box<CustomNotification>),
}

/// Clients share one subscription to a resource. It ends when the last of them drops this.
pub struct Subscription {
    _end_on_drop: Arc<DropGuard>,
}

/// By URI. The lock is held while the server is asked, so that requests reach it in order.
pub(super) type Subscriptions = Mutex<HashMap<String, Weak<DropGuard>>>;

impl ServerNews {
    pub(super) fn of(notification: ServerNotification, calls: &mut CallsUnderWay) -> Option<Self> {
        Some(match notification {
            ServerNotification::PromptListChangedNotification(_) => Self::PromptsChanged,
            ServerNotification::ResourceListChangedNotification(_) => Self::ResourcesChanged,
            ServerNotification::ResourceUpdatedNotification(sent) => {
                Self::ResourceUpdated(sent.params.uri)
            }
            ServerNotification::CustomNotification(sent)
                if sent.method == "notifications/elicitation/complete" =>
            {
                let caller =
                    calls.caller_sent_to(text_at(sent.params.as_ref()?, "elicitationId")?)?;
                Self::DoneAtAddress(caller, Box::new(sent))
            }
            _ => return None,
        })
    }
}

pub(super) async fn follow_list_changes(peer: Peer<RoleClient>, relay: Relay) {
    let is_stateless = |version| Era::of(version) == Era::Stateless;
    let server = peer.peer_info();
    let Some(server) = (server.as_ref()).filter(|server| is_stateless(&server.protocol_version))
    else {
        return;
    };
    let mut wanted = SubscriptionFilter::default();
    wanted.tools_list_changed = Some(true);
    wanted.prompts_list_changed = relay.wants_news().then_some(true);
    wanted.resources_list_changed = wanted.prompts_list_changed;
    let wanted = wanted.supported_by(&server.capabilities);
    if wanted != SubscriptionFilter::default() {
        let first = peer.listen(wanted.clone()).await;
        keep_listening(peer, relay, wanted, first).await;
    }
}

async fn keep_listening(
    peer: Peer<RoleClient>,
    relay: Relay,
    wanted: SubscriptionFilter,
    mut listening: Result<Listening, ServiceError>,
) {
    loop {
        match listening {
            Ok(mut news) => {
                while let Ok(Some(notification)) = news.next().await {
                    relay.note_news(notification);
                }
            }
            Err(ServiceError::McpError(_) | ServiceError::TransportClosed) => return,
            Err(_) => {}
        }
        sleep(PAUSE_BEFORE_LISTENING).await;
        listening = peer.listen(wanted.clone()).await;
        // The tools may have changed during the pause.
        if listening.is_ok() && wanted.tools_list_changed.is_some() {
            relay.note_tools_changed();
        }
    }
}

impl McpSession {
    /// Updates go to the profile's `news`. The subscription is made again if the server is restarted.
    pub async fn subscribe(&self, uri: String) -> Result<Subscription, McpFailure> {
        let mut all = self.connection.subscriptions.lock().await;
        if let Some(_end_on_drop) = all.get(&uri).and_then(Weak::upgrade) {
            return Ok(Subscription { _end_on_drop });
        }
        if all.len() >= MOST_SUBSCRIPTIONS {
            return Err(McpFailure::Unusable(problem!(
                "the limit of {MOST_SUBSCRIPTIONS} subscriptions is reached"
            )));
        }
        let listening = self.ask_for_updates(&uri).await?;
        let ended = CancellationToken::new();
        let _end_on_drop = Arc::new(ended.clone().drop_guard());
        all.insert(uri.clone(), Arc::downgrade(&_end_on_drop));
        let connection = self.connection.clone();
        tokio::spawn(async move {
            let renewing = connection.renew_after_restarts(&uri, listening);
            ended.run_until_cancelled(renewing).await;
            connection.unsubscribe(uri).await;
        });
        Ok(Subscription { _end_on_drop })
    }

    /// With a server of 2026-07-28, this gives what keeps the request open.
    async fn ask_for_updates(&self, uri: &str) -> Result<Option<DropGuard>, McpFailure> {
        let (link, step) = (&self.link, McpStep::Other("resources/subscribe"));
        if self.era() == Era::Sessions {
            let request = SubscribeRequest::new(SubscribeRequestParams::new(uri));
            let answer = link.answer(step, link.peer.send_request(request.into()));
            return self.connection.while_open(answer).await.map(|_| None);
        }
        let mut wanted = SubscriptionFilter::default();
        wanted.resource_subscriptions = Some(vec![uri.to_owned()]);
        let first = link.answer(step, link.peer.listen(wanted.clone()));
        let first = self.connection.while_open(first).await?;
        let listening = keep_listening(link.peer.clone(), link.relay.clone(), wanted, Ok(first));
        let ended = CancellationToken::new();
        tokio::spawn(ended.clone().run_until_cancelled_owned(listening));
        Ok(Some(ended.drop_guard()))
    }
}

impl McpConnection {
    /// The version of the tools goes up with each new run of the server, and each new HTTP session.
    async fn renew_after_restarts(&self, uri: &str, mut _listening: Option<DropGuard>) {
        let mut versions = self.tools_version();
        while versions.changed().await.is_ok() {
            let session = self.session().await;
            versions.mark_unchanged();
            if let Ok(session) = session {
                _listening = session.ask_for_updates(uri).await.ok().flatten();
            }
        }
    }

    async fn unsubscribe(&self, uri: String) {
        let mut all = self.subscriptions.lock().await;
        // Another client may have subscribed while this waited for the lock.
        if all.get(&uri).is_some_and(|again| again.strong_count() > 0) {
            return;
        }
        all.remove(&uri);
        if self.is_connected()
            && let Ok(session) = self.session().await
            && session.era() == Era::Sessions
        {
            let (link, step) = (&session.link, McpStep::Other("resources/unsubscribe"));
            let request = UnsubscribeRequest::new(UnsubscribeRequestParams::new(uri));
            _ = link
                .answer(step, link.peer.send_request(request.into()))
                .await;
        }
    }
}

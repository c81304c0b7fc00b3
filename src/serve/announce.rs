//! Tells one client of changes: to the lists of tools, prompts and resources, and to the resources
//! that it has subscribed to.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rmcp::model::{
    PromptListChangedNotification, ResourceListChangedNotification, ResourceUpdatedNotification,
    ResourceUpdatedNotificationParam, ServerNotification, ToolListChangedNotification,
};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, watch};

use super::choice::Passed;
use super::handler::ServeState;
use super::offer::Offer;
use crate::source::{CallerId, ServerNews, Subscription};

/// One client's subscriptions, by URI.
#[derive(Clone, Default)]
pub struct Subscribed(Arc<Mutex<HashMap<String, Subscription>>>);

pub struct Announcer {
    client: CallerId,
    tools: watch::Receiver<Arc<Offer>>,
    news: broadcast::Receiver<ServerNews>,
    passed: Passed,
    subscribed: Subscribed,
}

impl Subscribed {
    pub fn by_uri(&self) -> MutexGuard<'_, HashMap<String, Subscription>> {
        self.0.lock()
    }

    /// A server may announce a part of what was subscribed to, such as a file in a folder.
    fn covers(&self, uri: &str) -> bool {
        self.by_uri().keys().any(|subscribed| {
            let rest = uri.strip_prefix(subscribed.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '#', '?']))
        })
    }
}

impl Announcer {
    pub fn new(state: &ServeState, client: CallerId, subscribed: Subscribed) -> Self {
        Self {
            client,
            tools: state.catalog.changes(),
            news: state.upstream.news.subscribe(),
            passed: state.passed,
            subscribed,
        }
    }

    /// Waits for the next change. None if there can be no more.
    pub async fn next(&mut self) -> Option<Vec<ServerNotification>> {
        let news = tokio::select! {
            changed = self.tools.changed() => {
                return changed.ok().map(|()| vec![ToolListChangedNotification::default().into()]);
            }
            news = self.news.recv() => match news {
                Ok(news) => vec![news],
                Err(RecvError::Lagged(_)) => self.all_that_may_have_been_missed(),
                Err(RecvError::Closed) => return None,
            },
        };
        Some(
            news.into_iter()
                .filter_map(|news| self.notification(news))
                .collect(),
        )
    }

    fn all_that_may_have_been_missed(&self) -> Vec<ServerNews> {
        let mut news = vec![ServerNews::PromptsChanged, ServerNews::ResourcesChanged];
        let subscribed = self.subscribed.by_uri();
        news.extend(subscribed.keys().cloned().map(ServerNews::ResourceUpdated));
        news
    }

    /// None if the news is not for this client.
    fn notification(&self, news: ServerNews) -> Option<ServerNotification> {
        Some(match news {
            ServerNews::PromptsChanged if self.passed.prompts => {
                PromptListChangedNotification::default().into()
            }
            ServerNews::ResourcesChanged if self.passed.resources => {
                ResourceListChangedNotification::default().into()
            }
            ServerNews::ResourceUpdated(uri) if self.subscribed.covers(&uri) => {
                ResourceUpdatedNotification::new(ResourceUpdatedNotificationParam::new(uri)).into()
            }
            ServerNews::DoneAtAddress(client, notice) if client == self.client => (*notice).into(),
            _ => return None,
        })
    }
}

//! Keeps the offer in step with the server's tools and the review files, and says when it changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::ErrorCode;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::choice::ToolChoice;
use super::files::{FileContent, ReviewFiles};
use super::offer::{Offer, ServerTools};
use super::say;
use super::upstream::Upstream;
use crate::capability::ListPages;
use crate::json::text_at;
use crate::problem::{Result, problem};
use crate::source::{Loaded, McpFailure, McpSession};

const BETWEEN_LOOKS_AT_FILES: Duration = Duration::from_millis(300);
/// Not every server announces that its tools have changed.
const BETWEEN_UNASKED_LISTINGS: Duration = Duration::from_secs(300);
/// A server that announces a change whenever it is listed must not keep both sides busy.
const AFTER_A_LISTING: Duration = Duration::from_millis(100);

pub struct Catalog {
    upstream: Upstream,
    choice: ToolChoice,
    sources: Mutex<OfferSources>,
    offer: watch::Sender<Arc<Offer>>,
    tools_version: watch::Receiver<u64>,
    /// The version that the offer was made from.
    listed_version: AtomicU64,
    /// Calls that find the tools changed share one listing.
    listing_turn: tokio::sync::Mutex<()>,
}

struct OfferSources {
    server: ServerTools,
    files: ReviewFiles,
}

/// A running server, and the offer as it was checked against that server.
pub struct CheckedOffer {
    pub session: McpSession,
    pub offer: Arc<Offer>,
}

/// Whether clients are told to list the tools again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Announce {
    Anyway,
    IfChanged,
}

impl Catalog {
    pub async fn start(upstream: Upstream, files: ReviewFiles, choice: ToolChoice) -> Result<Self> {
        let catalog = Self {
            sources: Mutex::new(OfferSources {
                server: ServerTools::default(),
                files,
            }),
            offer: watch::Sender::default(),
            tools_version: upstream.connection.tools_version(),
            listed_version: AtomicU64::new(0),
            listing_turn: tokio::sync::Mutex::default(),
            upstream,
            choice,
        };
        let checked = catalog.checked().await;
        let server = catalog.upstream.connection.server();
        let checked = checked.map_err(|failure| server.blame(failure.into()))?;
        if checked.offer.has_clash {
            return Err(problem!("two wrappers cannot be served under one name")
                .next("Give each its own \"name\"."));
        }
        Ok(catalog)
    }

    pub fn offer(&self) -> Arc<Offer> {
        self.offer.borrow().clone()
    }

    pub fn changes(&self) -> watch::Receiver<Arc<Offer>> {
        self.offer.subscribe()
    }

    /// Starts the server if it has gone. One that was started anew may have other tools, so no call
    /// reaches it before they are checked.
    pub async fn checked(&self) -> Result<CheckedOffer, McpFailure> {
        let session = self.upstream.connection.session().await?;
        if self.is_behind() {
            let _turn = self.listing_turn.lock().await;
            if self.is_behind() {
                self.list_tools().await?;
            }
        }
        let offer = self.offer();
        Ok(CheckedOffer { session, offer })
    }

    /// For `tools/list`. A server that cannot be reached leaves the offer as it was.
    pub async fn latest(&self) -> Arc<Offer> {
        self.look_at_files();
        if self.is_behind() && self.upstream.connection.is_connected() {
            _ = self.checked().await;
        }
        self.offer()
    }

    pub async fn keep_up_to_date(self: Arc<Self>) {
        tokio::join!(self.follow_files(), self.follow_server());
    }

    async fn follow_files(&self) {
        loop {
            sleep(BETWEEN_LOOKS_AT_FILES).await;
            self.look_at_files();
        }
    }

    async fn follow_server(&self) {
        let mut versions = self.tools_version.clone();
        loop {
            let is_announced = timeout(BETWEEN_UNASKED_LISTINGS, versions.changed())
                .await
                .is_ok();
            let turn = self.listing_turn.lock().await;
            let is_due = self.is_behind() || !is_announced;
            if is_due
                && self.upstream.connection.is_connected()
                && let Err(failure) = self.list_tools().await
            {
                let server = self.upstream.connection.server();
                say(format_args!("warning: {}", server.blame(failure.into())));
            }
            drop(turn);
            sleep(AFTER_A_LISTING).await;
        }
    }

    fn is_behind(&self) -> bool {
        *self.tools_version.borrow() != self.listed_version.load(Ordering::Relaxed)
    }

    async fn list_tools(&self) -> Result<(), McpFailure> {
        let version = *self.tools_version.borrow();
        let listed = self.read(self.pages().await?);
        let mut sources = self.sources.lock();
        let is_first = self.listed_version.swap(version, Ordering::Relaxed) == 0;
        if is_first || !listed.is_same_as(&sources.server) {
            sources.server = listed;
            sources
                .files
                .each()
                .for_each(|(_, file)| file.verdict = None);
            self.publish(&mut sources, Announce::Anyway);
        }
        Ok(())
    }

    /// A server may have only resources or prompts, and refuse to list tools.
    async fn pages(&self) -> Result<ListPages, McpFailure> {
        let connection = &self.upstream.connection;
        match connection.list_entries().await {
            Err(McpFailure::Refused { code, .. })
                if code == ErrorCode::METHOD_NOT_FOUND.0
                    && connection.session().await?.capabilities().tools.is_none() =>
            {
                Ok(ListPages::default())
            }
            listed => listed,
        }
    }

    fn read(&self, pages: ListPages) -> ServerTools {
        let connection = &self.upstream.connection;
        let mut listed = ServerTools::default();
        for entry in &pages.entries {
            if let Some(name) = text_at(entry, "name") {
                let mut shown = entry.clone();
                connection.server().secrets.hide_in_tool(&mut shown);
                listed.entries.entry(name.to_owned()).or_insert(shown);
            }
        }
        let mut loaded = Loaded::default();
        loaded.add(connection.read_tools(pages), self.upstream.origin.clone());
        let source_id = self
            .choice
            .source_id
            .as_ref()
            .or(connection.server().source_id.as_ref());
        let loaded = loaded.with_source_id(source_id.map(String::as_str));
        listed.tools = loaded.tools;
        listed.problems = loaded.problems;
        listed
    }

    fn look_at_files(&self) {
        let mut sources = self.sources.lock();
        if sources.files.refresh() {
            self.publish(&mut sources, Announce::IfChanged);
        }
    }

    fn publish(&self, sources: &mut OfferSources, announce: Announce) {
        let secrets = &self.upstream.connection.server().secrets;
        for (_, file) in sources.files.each() {
            if let FileContent::Review(review) = &file.content {
                secrets.learn_pins(review);
            }
        }
        let mut new = Offer::new(&sources.server, &mut sources.files, &self.choice);
        new.warnings = new.warnings.iter().map(|line| secrets.hide(line)).collect();
        self.offer.send_if_modified(|old| {
            for warning in new.warnings.difference(&old.warnings) {
                say(format_args!("warning: {warning}"));
            }
            let has_changed = new.listed != old.listed;
            *old = Arc::new(new);
            has_changed || announce == Announce::Anyway
        });
    }
}

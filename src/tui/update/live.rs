//! Requests to servers, and their answers.

use std::sync::Arc;

use crate::problem::{Problem, Result};
use crate::source::{
    ListCapabilities, OpenWorkspace, Server, ServerListing, ServerRequest, SideEffect,
};
use crate::tui::actions::sign_in::offer_to_sign_in;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogList, JobId, Listing, Tone};

impl App {
    pub fn ask<R: ServerRequest<Answer: Send>>(
        &mut self,
        label: String,
        server: Arc<Server>,
        request: R,
        then: impl FnOnce(&mut Self, R::Answer) + Send + 'static,
    ) {
        // A newer listing may replace an older one, but a call or a write must not vanish unreported.
        if let Some(job) = self.jobs.current().filter(|job| job.side_effect.is_some()) {
            let cancel = self.keymap.first(Action::Back);
            let note = format!(
                "{} is still under way. Wait, or cancel it with {cancel}.",
                job.label
            );
            return self.say(Tone::Warning, note);
        }
        if let Err(problem) = self.jobs.start(label, server, request, then) {
            self.failed(problem);
        }
    }

    pub fn cancel_job(&mut self) {
        let Some(job) = self.jobs.cancel() else {
            return;
        };
        match job.side_effect {
            Some(SideEffect::WritesWorkspace) => self.say(
                Tone::Warning,
                "Cancelled. wf may have taken the write already; applying again looks first.",
            ),
            Some(SideEffect::RunsTool) => self.say(
                Tone::Warning,
                "Cancelled. The tool may have run all the same.",
            ),
            None => self.say(Tone::Plain, "Cancelled."),
        }
    }

    /// Asks the list's server for its tools, unless the list has them.
    pub fn reach_the_source(&mut self) {
        let server = self.catalog.server.clone();
        if let Some(server) = server.filter(|_| self.catalog.is_empty()) {
            match self.opening.workspace.take() {
                Some(id) => self.open_workspace(server, id),
                None => self.connect(server),
            }
        }
    }

    pub fn connect(&mut self, server: Arc<Server>) {
        let label = format!("Listing {}", server.label);
        self.ask(label, server.clone(), ListCapabilities, |app, listing| {
            app.listed(server, listing)
        });
    }

    pub fn open_workspace(&mut self, server: Arc<Server>, id: String) {
        let label = format!("Opening workspace {id}");
        self.ask(
            label,
            server.clone(),
            OpenWorkspace { id },
            |app, loaded| app.listed(server, ServerListing::Tools(loaded)),
        );
    }

    pub fn answered(&mut self, id: JobId, answer: Result<impl FnOnce(&mut Self)>) {
        // An answer to a request that was cancelled or replaced is dropped.
        let Some(job) = self.jobs.finish(id) else {
            return;
        };
        match answer {
            Ok(then) => then(self),
            Err(problem) => {
                if job.side_effect == Some(SideEffect::WritesWorkspace) {
                    // The address may be mistyped, so the next attempt asks for it again.
                    self.last_answers.wf = None;
                }
                offer_to_sign_in(self, job.server, &problem);
                self.failed(problem);
            }
        }
    }

    fn listed(&mut self, server: Arc<Server>, listing: ServerListing) {
        let label = server.label.clone();
        let server = Some(server);
        match listing {
            ServerListing::Summaries(rows) => {
                let listings = rows.into_iter().map(Listing::Summary).collect();
                self.replace_catalog(CatalogList::new(label, server, listings), Vec::new(), None);
            }
            ServerListing::Tools(loaded) => match loaded.or_fail(&label) {
                Ok(loaded) => self.load(loaded, label, server),
                Err(problem) => self.failed(problem),
            },
        }
    }

    fn failed(&mut self, problem: Problem) {
        self.complain(&problem);
        if self.catalog.is_empty() {
            self.failure = Some(problem);
        }
    }
}

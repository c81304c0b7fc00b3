//! Requests to servers, and their answers.

use std::sync::Arc;

use crate::problem::{Problem, Result};
use crate::source::{OpenWorkspace, Server, ServerListing};
use crate::tui::event::{Arrival, Effect};
use crate::tui::keys::Action;
use crate::tui::requests::{JobId, Request, ServerAnswer};
use crate::tui::state::{App, CatalogList, Listing, SideEffect, Tone};

impl App {
    pub fn ask(&mut self, label: String, server: Arc<Server>, request: Request) {
        // A newer listing may replace an older one, but a call or a write must not vanish unreported.
        if let Some(job) = self.jobs.current().filter(|job| job.side_effect.is_some()) {
            let cancel = self.keymap.first(Action::Back);
            let note = format!(
                "{} is still under way. Wait, or cancel it with {cancel}.",
                job.label
            );
            return self.say(Tone::Warning, note);
        }
        let side_effect = match request {
            Request::Call(..) | Request::Run(_) => Some(SideEffect::RunsTool),
            Request::Apply(..) => Some(SideEffect::WritesWorkspace),
            Request::List | Request::OpenWorkspace(_) | Request::Fetch(..) | Request::SignIn(_) => {
                None
            }
        };
        let id = self.jobs.start(label, server.clone(), side_effect);
        self.effects.push(Effect::Ask(id, server, request));
    }

    pub fn cancel_job(&mut self) {
        let Some(job) = self.jobs.cancel() else {
            return;
        };
        self.effects.push(Effect::Cancel);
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

    pub fn connect(&mut self, server: Arc<Server>) {
        self.ask(format!("Listing {}", server.label), server, Request::List);
    }

    pub fn open_workspace(&mut self, server: Arc<Server>, id: String) {
        let label = format!("Opening workspace {id}");
        self.ask(label, server, Request::OpenWorkspace(OpenWorkspace { id }));
    }

    pub fn answered(&mut self, id: JobId, answer: Result<ServerAnswer>) {
        // An answer to a request that was cancelled or replaced is dropped.
        let Some(job) = self.jobs.finish(id) else {
            return;
        };
        match answer {
            Ok(ServerAnswer::Listed(server, listing)) => self.listed(server, listing),
            Ok(ServerAnswer::Fetched(loaded, after)) => self
                .effects
                .push(Effect::FindReviews(loaded, Arrival::Schemas(after))),
            Ok(ServerAnswer::Called(call, index)) => {
                self.add_calls_to(index, "result", vec![*call])
            }
            Ok(ServerAnswer::Applied(verdict, sending)) => match *verdict {
                Ok(verdict) => self.judged(sending, verdict),
                Err(blocked) => self.blocked_on_wf(&blocked),
            },
            Ok(ServerAnswer::Ran(run)) => self.show_real_run(&run),
            Ok(ServerAnswer::SignedIn(server)) => self.signed_in(server),
            Err(problem) => {
                if job.side_effect == Some(SideEffect::WritesWorkspace) {
                    // The address may be mistyped, so the next attempt asks for it again.
                    self.last_answers.wf = None;
                }
                self.offer_to_sign_in(job.server, &problem);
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
                Ok(loaded) => self.effects.push(Effect::FindReviews(
                    loaded,
                    Arrival::Catalog { label, server },
                )),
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

//! Requests to servers, and their answers.

use std::sync::Arc;

use crate::problem::{Problem, Result};
use crate::source::{Answer, JobId, Request, Server};
use crate::tui::event::{Arrival, Effect};
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogList, JobPurpose, Listing, Tone};

impl App {
    pub(super) fn ask(
        &mut self,
        label: String,
        server: Arc<Server>,
        request: Request,
        purpose: JobPurpose,
    ) {
        // A newer listing may replace an older one, but a call or a write must not vanish unreported.
        if let Some(job) = self.jobs.current()
            && job.has_side_effects()
        {
            let cancel = self.keymap.first(Action::Back);
            let note = format!(
                "{} is still under way. Wait, or cancel it with {cancel}.",
                job.label
            );
            return self.say(Tone::Warning, note);
        }
        let id = self.jobs.start(label, purpose);
        self.effects.push(Effect::Ask(id, server, request));
    }

    pub(super) fn cancel_job(&mut self) {
        let Some(job) = self.jobs.cancel() else {
            return;
        };
        self.effects.push(Effect::Cancel);
        match job.purpose {
            JobPurpose::Apply(_) => self.say(
                Tone::Warning,
                "Cancelled. wf may have taken the write already; applying again looks first.",
            ),
            JobPurpose::Call(_) => self.say(
                Tone::Warning,
                "Cancelled. The tool may have run all the same.",
            ),
            _ => self.say(Tone::Plain, "Cancelled."),
        }
    }

    pub fn connect(&mut self, server: Arc<Server>) {
        self.ask(
            format!("Listing {}", server.label),
            server.clone(),
            Request::List,
            JobPurpose::List(server),
        );
    }

    pub fn open_workspace(&mut self, server: Arc<Server>, id: String) {
        self.ask(
            format!("Opening workspace {id}"),
            server.clone(),
            Request::OpenWorkspace(id),
            JobPurpose::Workspace(server),
        );
    }

    pub(super) fn answered(&mut self, id: JobId, answer: Result<Answer>) {
        // An answer to a request that was cancelled or replaced is dropped.
        let Some(job) = self.jobs.finish(id) else {
            return;
        };
        match (job.purpose, answer) {
            (_, Err(problem)) => self.failed(problem),
            (JobPurpose::List(server), Ok(Answer::Summaries(rows))) => {
                self.replace_catalog(
                    CatalogList::new(
                        server.label.clone(),
                        Some(server),
                        rows.into_iter().map(Listing::Summary).collect(),
                    ),
                    Vec::new(),
                );
            }
            (
                JobPurpose::List(server) | JobPurpose::Workspace(server),
                Ok(Answer::Capabilities(loaded)),
            ) => match loaded.or_fail(&server.label) {
                Ok(loaded) => self.effects.push(Effect::FindReviews(
                    loaded,
                    Arrival::Catalog {
                        label: server.label.clone(),
                        server: Some(server),
                    },
                )),
                Err(problem) => self.failed(problem),
            },
            (JobPurpose::Schemas(after), Ok(Answer::Capabilities(loaded))) => self
                .effects
                .push(Effect::FindReviews(loaded, Arrival::Schemas(after))),
            (JobPurpose::Call(index), Ok(Answer::Called(reply))) => {
                self.add_sample_to(index, "live reply", reply)
            }
            (JobPurpose::Apply(sending), Ok(Answer::Applied(verdict))) => match *verdict {
                Ok(verdict) => self.judged(sending, verdict),
                Err(blocked) => self.blocked_on_wf(&blocked),
            },
            _ => {}
        }
    }

    fn failed(&mut self, problem: Problem) {
        self.complain(&problem);
        if self.catalog.is_empty() {
            self.failure = Some(problem);
        }
    }
}

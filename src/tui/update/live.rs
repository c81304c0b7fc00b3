//! Requests to servers, and their answers.

use std::sync::Arc;

use crate::problem::{Problem, Result};
use crate::source::{Answer, ApplyReview, JobId, Request, Server, Verdict};
use crate::text::slug;
use crate::tui::event::{Arrival, Effect};
use crate::tui::keys::Action;
use crate::tui::state::{
    App, Ask, Catalog, Job, Listing, Move, Pane, Purpose, Row, Sending, Then, Tone, WarningKind,
};
use crate::wf::artifact_id;

impl App {
    pub(super) fn ask(
        &mut self,
        label: String,
        server: Arc<Server>,
        request: Request,
        purpose: Purpose,
    ) {
        // A newer listing may replace an older one, but a call or a write must not vanish unreported.
        if let Some(job) = self
            .job
            .as_ref()
            .filter(|job| matches!(job.purpose, Purpose::Call(_) | Purpose::Apply(_)))
        {
            return self.say(
                Tone::Warning,
                format!(
                    "{} is still under way. Wait, or cancel it with {}.",
                    job.label,
                    self.keymap.first(Action::Back)
                ),
            );
        }
        self.jobs_started += 1;
        self.job = Some(Job {
            id: self.jobs_started,
            label,
            purpose,
            ticks: 0,
        });
        self.effects
            .push(Effect::Ask(self.jobs_started, server, request));
    }

    pub fn open_workspace(&mut self, server: Arc<Server>, id: String) {
        self.ask(
            format!("Opening workspace {id}"),
            server.clone(),
            Request::OpenWorkspace(id),
            Purpose::Workspace(server),
        );
    }

    pub(super) fn answered(&mut self, id: JobId, answer: Result<Answer>) {
        // An answer to a request that was cancelled or replaced is dropped.
        let Some(job) = self.job.take_if(|job| job.id == id) else {
            return;
        };
        match (job.purpose, answer) {
            (_, Err(problem)) => self.failed(problem),
            (Purpose::List(server), Ok(Answer::Summaries(rows))) => {
                self.replace_catalog(
                    Catalog::new(
                        server.label.clone(),
                        Some(server),
                        rows.into_iter().map(Listing::Summary).collect(),
                    ),
                    Vec::new(),
                );
            }
            (
                Purpose::List(server) | Purpose::Workspace(server),
                Ok(Answer::Capabilities(loaded)),
            ) => match loaded.or_fail(&server.label) {
                Ok(loaded) => self.effects.push(Effect::Stock(
                    loaded,
                    Arrival::Catalog {
                        label: server.label.clone(),
                        server: Some(server),
                    },
                )),
                Err(problem) => self.failed(problem),
            },
            (Purpose::Schemas { open }, Ok(Answer::Capabilities(loaded))) => self
                .effects
                .push(Effect::Stock(loaded, Arrival::Schemas { open })),
            (Purpose::Call(index), Ok(Answer::Called(reply))) => {
                self.add_sample_to(index, "live reply", reply)
            }
            (Purpose::Apply(sending), Ok(Answer::Applied(verdict))) => {
                self.judged(sending, *verdict)
            }
            _ => {}
        }
    }

    fn failed(&mut self, problem: Problem) {
        self.complain(&problem);
        if self.catalog.listings.is_empty() {
            self.failure = Some(problem);
        }
    }

    pub(super) fn call(&mut self, request: Request) {
        if let (Some(server), Some((work, entry))) = (self.catalog.server.clone(), self.open()) {
            self.ask(
                format!("Calling {}", entry.subject.capability.name),
                server,
                request,
                Purpose::Call(work.index),
            );
        }
    }

    pub(super) fn start_sending(&mut self, publishes: bool) {
        if let Some(index) = self.work.as_ref().map(|work| work.index) {
            self.send(Sending {
                index,
                publishes,
                artifact: None,
                workspace_id: None,
                replace_edits: false,
            });
        }
    }

    /// Asks for the next thing that is missing, or sends.
    pub(super) fn send(&mut self, sending: Sending) {
        if self
            .work
            .as_ref()
            .is_none_or(|work| work.index != sending.index)
        {
            self.open_entry(sending.index);
        }
        let Some(export) = self.gate() else { return };
        let known = self
            .catalog
            .entry(sending.index)
            .and_then(|entry| entry.workspace.clone());
        let Some(server) = self
            .catalog
            .server
            .clone()
            .filter(|server| server.is_wf())
            .or(self.options.wf.clone())
        else {
            return self.prompt(
                Ask::WfUrl(sending),
                "The wf server",
                "The address of wf-rpc-server.",
                self.options.wf_url.clone(),
            );
        };
        if export.lowered().wf_name.is_none() {
            return self
                .ask_for_source_id("The id of this server in wf", Some(Then::Send(sending)));
        }
        if sending.publishes && sending.artifact.is_none() {
            return self.prompt(
                Ask::Artifact(sending),
                "Publish as",
                "The wrapper's id. It gets the next free version.",
                artifact_id(&export),
            );
        }
        let Some(workspace_id) = sending.workspace_id.clone() else {
            let usual = known.map_or_else(
                || slug(&export.review().capability),
                |(workspace, _)| workspace.id,
            );
            return self.prompt(
                Ask::Workspace(sending),
                "Apply to workspace",
                format!("On {}. It is created if need be.", server.label),
                usual,
            );
        };
        let known = known.filter(|(workspace, _)| workspace.id == workspace_id);
        let order = ApplyReview {
            wf_name: export.review().capability.clone(),
            review: export.review().clone(),
            control_names: self.options.control_names.clone(),
            destination: crate::wf::Destination {
                workspace_id: Some(workspace_id),
                replace_edits: sending.replace_edits
                    || known.as_ref().is_some_and(|(_, is_ours)| *is_ours),
                last_seen: known.map(|(workspace, _)| crate::wf::LastSeen {
                    revision: workspace.revision,
                    draft: Some(workspace.draft),
                }),
                publish: sending.artifact.clone(),
            },
        };
        self.ask(
            format!("Applying to {}", server.label),
            server,
            Request::Apply(Box::new(order)),
            Purpose::Apply(sending),
        );
    }

    fn judged(&mut self, sending: Sending, verdict: Result<Verdict, crate::review::Blocked>) {
        let verdict = match verdict {
            Ok(verdict) => verdict,
            Err(blocked) => {
                let (heading, reasons) = blocked.explain();
                return self.page(
                    &format!("On this wf server, {heading}"),
                    reasons
                        .into_iter()
                        .map(|reason| (Tone::Plain, reason))
                        .collect(),
                );
            }
        };
        let (heading, details) = (verdict.heading(), verdict.details());
        let mut text: Vec<_> = details
            .into_iter()
            .map(|detail| (Tone::Plain, detail))
            .collect();
        let Some(entry) = self.catalog.entry_mut(sending.index) else {
            return;
        };
        match verdict {
            Verdict::Applied(applied) => {
                self.summary
                    .insert(heading.clone(), vec![format!("# {heading}")]);
                entry.workspace = Some((applied.workspace, true));
                self.say(Tone::Good, format_args!("{heading}."));
            }
            Verdict::Invalid(diagnostics) => {
                entry.diagnostics = diagnostics;
                self.open_entry(sending.index);
                self.show(Pane::Decisions);
                if let Some(work) = &mut self.work {
                    let first = work.rows.iter().position(
                        |row| matches!(row, Row::Warning(warning) if warning.kind == WarningKind::Diagnostic),
                    );
                    work.go_to_row(first.map_or(Move::By(0), Move::To));
                }
                self.complain(format_args!(
                    "{heading}. Its reasons stand beside the decisions."
                ));
            }
            Verdict::Edited { workspace, .. } => {
                entry.workspace = Some((workspace, false));
                text.insert(0, (Tone::Warning, format!("{heading}:")));
                self.question(
                    "Replace those edits?",
                    text,
                    Then::Send(Sending {
                        replace_edits: true,
                        ..sending
                    }),
                );
            }
            Verdict::Conflict { workspace, .. } => {
                entry.workspace = Some((workspace, false));
                text.insert(
                    0,
                    (
                        Tone::Warning,
                        "Nothing was overwritten. Applying again asks before it replaces this:"
                            .to_owned(),
                    ),
                );
                self.page(&heading, text);
            }
        }
    }
}

//! Applying a review to wf: asking for what is missing, sending it, and showing wf's verdict.

use std::sync::Arc;

use crate::judge::Blocked;
use crate::source::{ApplyReview, Server};
use crate::text::slug;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::state::{App, EntryIndex, KnownWorkspace, Progress, Text, TextLine, Tone};
use crate::wf::{Destination, Export, LastSeen, Publication, Verdict, artifact_id};

/// A review on its way to wf. What is still missing is asked for, a piece at a time.
#[derive(Debug, Clone)]
pub struct Sending {
    index: EntryIndex,
    goal: SendGoal,
    artifact: Option<String>,
    workspace_id: Option<String>,
    /// The person has seen the edits in the workspace, and said yes.
    replaces_edits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SendGoal {
    Apply,
    /// Apply it, and then save the wrapper at the next free version.
    Publish,
}

impl App {
    pub fn start_sending(&mut self, goal: SendGoal) {
        if let Some(index) = self.open_index() {
            self.send(Sending {
                index,
                goal,
                artifact: None,
                workspace_id: None,
                replaces_edits: false,
            });
        }
    }

    /// Asks for the next thing that is missing, or sends. Each answer leads back here.
    pub fn send(&mut self, sending: Sending) {
        if self.open_index() != Some(sending.index) {
            self.open_entry(sending.index);
        }
        let Some(export) = self.gate() else { return };
        let Some(server) = self.wf_server() else {
            return self.ask_for_wf_url(sending);
        };
        if export.lowered().wf_name.is_none() {
            self.ask_for_source_id(
                "The id of this server in wf",
                Some(Box::new(|app| app.send(sending))),
            );
        } else if sending.goal == SendGoal::Publish && sending.artifact.is_none() {
            self.ask_for_artifact(sending, &export);
        } else if sending.workspace_id.is_none() {
            self.ask_for_workspace(sending, &export, &server);
        } else {
            let request = self.apply_request(&sending, &export);
            let label = format!("Applying to {}", server.label);
            self.ask(label, server, request, |app, verdict| match verdict {
                Ok(verdict) => app.judged(sending, verdict),
                Err(blocked) => app.blocked_on_wf(&blocked),
            });
        }
    }

    /// The source if that is wf, and otherwise the server that the person last named.
    pub fn wf_server(&self) -> Option<Arc<Server>> {
        if self.catalog.is_wf() {
            self.catalog.server.clone()
        } else {
            self.last_answers.wf.clone()
        }
    }

    fn known_workspace(&self, index: EntryIndex) -> Option<&KnownWorkspace> {
        self.catalog.entry(index)?.workspace.as_ref()
    }

    fn ask_for_wf_url(&mut self, sending: Sending) {
        let read = |app: &Self, text: &str| {
            Ok((
                text.trim().to_owned(),
                Server::wf(text.trim(), &app.options.wf_headers)?,
            ))
        };
        let go_on = |app: &mut Self, (url, server)| {
            app.last_answers.wf_url = Some(url);
            app.last_answers.wf = Some(Arc::new(server));
            app.send(sending);
        };
        let usual = self
            .last_answers
            .wf_url
            .as_ref()
            .unwrap_or(&self.options.wf_url);
        self.prompt(
            Prompt::new("The wf server", read, go_on)
                .with_hint("The address of wf-rpc-server.")
                .suggesting(usual),
        );
    }

    fn ask_for_artifact(&mut self, sending: Sending, export: &Export) {
        let go_on = move |app: &mut Self, id| {
            app.send(Sending {
                artifact: Some(id),
                ..sending
            })
        };
        let prompt = Prompt::new("Publish as", |_, text| typed::id(text), go_on);
        self.prompt(
            prompt
                .with_hint("The wrapper's id. If it has changed, it gets the next free version.")
                .suggesting(artifact_id(export)),
        );
    }

    fn ask_for_workspace(&mut self, sending: Sending, export: &Export, server: &Server) {
        let usual = match self.known_workspace(sending.index) {
            Some(known) => known.workspace.id.clone(),
            None => usual_workspace_id(export),
        };
        let hint = format!("On {}. It is created if need be.", server.label);
        let go_on = move |app: &mut Self, id| {
            app.send(Sending {
                workspace_id: Some(id),
                ..sending
            })
        };
        let prompt = Prompt::new("Apply to workspace", |_, text| typed::id(text), go_on);
        self.prompt(prompt.with_hint(hint).suggesting(usual));
    }

    fn apply_request(&self, sending: &Sending, export: &Export) -> ApplyReview {
        let known = self
            .known_workspace(sending.index)
            .filter(|known| sending.workspace_id.as_ref() == Some(&known.workspace.id));
        let last_seen = known.map(|known| LastSeen {
            revision: known.workspace.revision,
            draft: Some(known.workspace.draft.clone()),
        });
        // A suggestion that was just accepted gives way if another wrapper has that id.
        let is_chosen = |id: &String| known.is_some() || *id != usual_workspace_id(export);
        let publication = |id: String| {
            if id == artifact_id(export) {
                Publication::UnderOwnName
            } else {
                Publication::As(id)
            }
        };
        let destination = Destination {
            workspace_id: sending.workspace_id.clone().filter(is_chosen),
            last_seen,
            replace_edits: sending.replaces_edits || known.is_some_and(|known| known.is_ours),
            publish: sending.artifact.clone().map(publication),
        };
        ApplyReview {
            review: export.review().clone(),
            wf_name: export.lowered().wf_name.clone().unwrap_or_default(),
            served_from: self.served_from(sending.index),
            control_names: self.options.control_names.clone(),
            destination,
        }
    }

    pub fn blocked_on_wf(&mut self, blocked: &Blocked) {
        let heading = blocked.heading();
        let text = blocked.reasons().into_iter().map(TextLine::plain).collect();
        self.page(&format!("On this wf server, {heading}"), text);
    }

    pub fn judged(&mut self, sending: Sending, verdict: Verdict) {
        let heading = verdict.heading();
        let details: Text = verdict.details().into_iter().map(TextLine::plain).collect();
        let Some(entry) = self.catalog.entry_mut(sending.index) else {
            return;
        };
        match verdict {
            Verdict::Applied(applied) => {
                entry.workspace = Some(KnownWorkspace::ours(applied.workspace));
                let published = applied.published.map(|published| published.saved);
                entry.published = published.or(entry.published.take());
                let progress = entry.progress;
                self.report_applied(&heading, sending.goal, progress);
            }
            Verdict::Invalid(_) | Verdict::Unserved(_) | Verdict::Taken { .. } => {
                self.page(&heading, details)
            }
            Verdict::Edited { workspace, .. } => {
                entry.workspace = Some(KnownWorkspace::theirs(workspace));
                self.ask_to_replace_edits(sending, &heading, details);
            }
            Verdict::Conflict { workspace, .. } => {
                entry.workspace = Some(KnownWorkspace::theirs(workspace));
                self.report_conflict(&heading, details);
            }
        }
    }

    fn report_applied(&mut self, heading: &str, goal: SendGoal, progress: Progress) {
        self.farewell.note_applied(heading);
        self.farewell.wf_url = self.wf_server().map(|server| server.label.clone());
        let advice = match goal {
            SendGoal::Apply => String::new(),
            SendGoal::Publish => format!(" {} runs it.", self.keymap.first(Action::RunOnWf)),
        };
        if progress == Progress::Saved {
            return self.say(Tone::Good, format_args!("{heading}.{advice}"));
        }
        // The next `apply` reads the saved file, and would take wf back to what that says.
        let save = self.keymap.first(Action::Save);
        self.say(
            Tone::Warning,
            format_args!("{heading}.{advice} The review is not saved yet: {save}."),
        );
    }

    fn ask_to_replace_edits(&mut self, mut sending: Sending, heading: &str, mut text: Text) {
        // The person has moved on, and their next key is not meant for this question.
        if self.dialog.is_some() || self.open_index() != Some(sending.index) {
            return self.complain(format_args!("{heading}. Apply again to see them."));
        }
        text.insert(0, TextLine::warning(format!("{heading}:")));
        sending.replaces_edits = true;
        self.question("Replace those edits?", text, |app| app.send(sending));
    }

    fn report_conflict(&mut self, heading: &str, mut text: Text) {
        let note = "Nothing was overwritten. Applying again asks before it replaces this:";
        text.insert(0, TextLine::warning(note));
        self.page(heading, text);
    }
}

fn usual_workspace_id(export: &Export) -> String {
    let source_id = export.review().source_id.as_deref();
    slug(&export.capability().full_name(source_id))
}

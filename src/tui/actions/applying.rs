//! Applying a review to wf: asking for what is missing, sending it, and showing wf's verdict.

use std::sync::Arc;

use super::gate::gate;
use super::saving::served_from;
use crate::judge::Blocked;
use crate::source::{ApplyReview, Server};
use crate::text::slug;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::settings::keys::ask_for_source_id;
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

pub fn start_sending(open: &mut OpenReview, goal: SendGoal) {
    let sending = Sending {
        index: open.index(),
        goal,
        artifact: None,
        workspace_id: None,
        replaces_edits: false,
    };
    send(open, sending);
}

/// Asks for the next thing that is missing, or sends. Each answer leads back here.
pub fn send(open: &mut OpenReview, sending: Sending) {
    let Some(export) = gate(open) else { return };
    let Some(server) = wf_server(open.app) else {
        return ask_for_wf_url(open, sending);
    };
    if export.lowered().wf_name.is_none() {
        ask_for_source_id(
            open,
            "The id of this server in wf",
            Some(Box::new(|open| send(open, sending))),
        );
    } else if sending.goal == SendGoal::Publish && sending.artifact.is_none() {
        ask_for_artifact(open, sending, &export);
    } else if sending.workspace_id.is_none() {
        ask_for_workspace(open, sending, &export, &server);
    } else {
        let request = apply_request(open, &sending, &export);
        let label = format!("Applying to {}", server.label);
        open.app
            .ask(label, server, request, |app, verdict| match verdict {
                Ok(verdict) => judged(app, sending, verdict),
                Err(blocked) => blocked_on_wf(app, &blocked),
            });
    }
}

/// The source if that is wf, and otherwise the server that the person last named.
pub fn wf_server(app: &App) -> Option<Arc<Server>> {
    if app.catalog.is_wf() {
        app.catalog.server.clone()
    } else {
        app.last_answers.wf.clone()
    }
}

fn ask_for_wf_url(open: &mut OpenReview, sending: Sending) {
    let read = |open: &OpenReview, text: &str| {
        Ok((
            text.trim().to_owned(),
            Server::wf(text.trim(), &open.app.options.wf_headers)?,
        ))
    };
    let go_on = |open: &mut OpenReview, (url, server)| {
        open.app.last_answers.wf_url = Some(url);
        open.app.last_answers.wf = Some(Arc::new(server));
        send(open, sending);
    };
    let usual = open
        .app
        .last_answers
        .wf_url
        .as_ref()
        .unwrap_or(&open.app.options.wf_url);
    open.prompt(
        Prompt::new("The wf server", read, go_on)
            .with_hint("The address of wf-rpc-server.")
            .suggesting(usual),
    );
}

fn ask_for_artifact(open: &mut OpenReview, sending: Sending, export: &Export) {
    let go_on = move |open: &mut OpenReview, id| {
        send(
            open,
            Sending {
                artifact: Some(id),
                ..sending
            },
        )
    };
    let prompt = Prompt::new("Publish as", |_, text| typed::id(text), go_on);
    open.prompt(
        prompt
            .with_hint("The wrapper's id. If it has changed, it gets the next free version.")
            .suggesting(artifact_id(export)),
    );
}

fn ask_for_workspace(open: &mut OpenReview, sending: Sending, export: &Export, server: &Server) {
    let usual = match open.entry().workspace.as_ref() {
        Some(known) => known.workspace.id.clone(),
        None => usual_workspace_id(export),
    };
    let hint = format!("On {}. It is created if need be.", server.label);
    let go_on = move |open: &mut OpenReview, id| {
        send(
            open,
            Sending {
                workspace_id: Some(id),
                ..sending
            },
        )
    };
    let prompt = Prompt::new("Apply to workspace", |_, text| typed::id(text), go_on);
    open.prompt(prompt.with_hint(hint).suggesting(usual));
}

fn apply_request(open: &OpenReview, sending: &Sending, export: &Export) -> ApplyReview {
    let known = open
        .entry()
        .workspace
        .as_ref()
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
        served_from: served_from(open.app, sending.index),
        control_names: open.app.options.control_names.clone(),
        destination,
    }
}

fn blocked_on_wf(app: &mut App, blocked: &Blocked) {
    let heading = blocked.heading();
    let text = blocked.reasons().into_iter().map(TextLine::plain).collect();
    app.page(&format!("On this wf server, {heading}"), text);
}

pub fn judged(app: &mut App, sending: Sending, verdict: Verdict) {
    let heading = verdict.heading();
    let details: Text = verdict.details().into_iter().map(TextLine::plain).collect();
    let Some(entry) = app.catalog.entry_mut(sending.index) else {
        return;
    };
    match verdict {
        Verdict::Applied(applied) => {
            entry.workspace = Some(KnownWorkspace::ours(applied.workspace));
            let published = applied.published.map(|published| published.saved);
            entry.published = published.or(entry.published.take());
            let progress = entry.progress;
            report_applied(app, &heading, sending.goal, progress);
        }
        Verdict::Invalid(_) | Verdict::Unserved(_) | Verdict::Taken { .. } => {
            app.page(&heading, details)
        }
        Verdict::Edited { workspace, .. } => {
            entry.workspace = Some(KnownWorkspace::theirs(workspace));
            ask_to_replace_edits(app, sending, &heading, details);
        }
        Verdict::Conflict { workspace, .. } => {
            entry.workspace = Some(KnownWorkspace::theirs(workspace));
            report_conflict(app, &heading, details);
        }
    }
}

fn report_applied(app: &mut App, heading: &str, goal: SendGoal, progress: Progress) {
    app.farewell.note_applied(heading);
    app.farewell.wf_url = wf_server(app).map(|server| server.label.clone());
    let advice = match goal {
        SendGoal::Apply => String::new(),
        SendGoal::Publish => format!(" {} runs it.", app.keymap.first(Action::RunOnWf)),
    };
    if progress == Progress::Saved {
        return app.say(Tone::Good, format_args!("{heading}.{advice}"));
    }
    // The next `apply` reads the saved file, and would take wf back to what that says.
    let save = app.keymap.first(Action::Save);
    app.say(
        Tone::Warning,
        format_args!("{heading}.{advice} The review is not saved yet: {save}."),
    );
}

fn ask_to_replace_edits(app: &mut App, mut sending: Sending, heading: &str, mut text: Text) {
    // The person has moved on, and their next key is not meant for this question.
    if app.dialog.is_some() || app.open_index() != Some(sending.index) {
        return app.complain(format_args!("{heading}. Apply again to see them."));
    }
    text.insert(0, TextLine::warning(format!("{heading}:")));
    sending.replaces_edits = true;
    app.question("Replace those edits?", text, |app| {
        app.in_review(|open| send(open, sending))
    });
}

fn report_conflict(app: &mut App, heading: &str, mut text: Text) {
    let note = "Nothing was overwritten. Applying again asks before it replaces this:";
    text.insert(0, TextLine::warning(note));
    app.page(heading, text);
}

fn usual_workspace_id(export: &Export) -> String {
    let source_id = export.review().source_id.as_deref();
    slug(&export.capability().full_name(source_id))
}

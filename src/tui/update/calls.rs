//! Taking in results, and sharing recorded calls among the tools of the list.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::capability::RecordedCall;
use crate::problem::{Result, problem};
use crate::samples::{Sample, usage_by_tool};
use crate::source::Secrets;
use crate::text::{count, some_of};
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::state::{App, CatalogEntry, EntryIndex, Move, Tone};

const TOOLS_NAMED: usize = 3;

/// One result, or calls as JSON Lines or a list.
pub fn parse_calls(text: &str) -> Result<Vec<RecordedCall>> {
    let calls = RecordedCall::read_all(text)?;
    if calls.is_empty() {
        return Err(problem!("there is no result in it"));
    }
    Ok(calls)
}

impl App {
    /// A call that names its tool goes to the whole list, and a bare result to this entry alone.
    pub fn add_calls_to(&mut self, index: EntryIndex, bare_name: &str, calls: Vec<RecordedCall>) {
        let calls = self.without_secrets(calls);
        let Some(entry) = self.catalog.entry(index) else {
            return;
        };
        let (open_before, samples_before) = (entry.open(), entry.samples.len());
        let capability = &entry.analysis.capability;
        let own = calls.iter().filter(|call| call.is_of(capability)).count();
        let others = calls.len() - own;
        let first_own = calls.iter().find(|call| call.is_of(capability)).cloned();
        let (bare, named): (Vec<_>, Vec<_>) =
            calls.into_iter().partition(|call| call.tool.is_none());
        self.calls.extend(named);
        self.share_calls();
        self.catalog.change(index, |entry| {
            entry.take_shared_calls(&self.calls);
            entry.add_samples(&bare, bare_name);
        });
        self.refresh();
        let Some(entry) = self.catalog.entry(index) else {
            return;
        };
        let raised = entry.open().saturating_sub(open_before);
        let added = entry.samples.len().saturating_sub(samples_before);
        let mut said = match self.open_index() == Some(index) {
            true => format!("Added {}.", count(added, "sample")),
            false => format!("Added {} to {}.", count(added, "sample"), entry.label()),
        };
        if added < own {
            let calls = count(own - added, "call");
            said +=
                &format!(" Left out {calls} that it has already, or that it could not have made.");
        }
        if others > 0 {
            said += &format!(
                " The {} of other tools count as evidence.",
                count(others, "call")
            );
        }
        let is_first_own = |sample: &Sample| {
            first_own
                .as_ref()
                .is_some_and(|call| call.result == sample.result)
        };
        let place = entry
            .samples
            .iter()
            .position(is_first_own)
            .unwrap_or_default();
        if self.open_index() == Some(index) && self.dialog.is_none() {
            self.in_review(|open| {
                open.show(Pane::Samples);
                open.go(Move::To(place));
                open.go_to_first_open();
            });
        }
        if raised > 0 {
            let raised = count(raised, "new decision");
            let back = self.keymap.first(Action::Back);
            self.say(
                Tone::Warning,
                format_args!("{said} That raises {raised}: {back} goes there."),
            );
        } else {
            let name = self.keymap.first(Action::NameSample);
            self.say(
                Tone::Good,
                format_args!("{said} {name} names its outcome, and keeps it as a test."),
            );
        }
        self.keep(index);
    }

    /// A value that has just been pinned may be a secret that the samples still show.
    pub fn hide_secrets_in_samples(&mut self) {
        let (Some(index), secrets) = (self.open_index(), self.secrets()) else {
            return;
        };
        self.calls
            .iter_mut()
            .for_each(|call| secrets.hide_in_call(call));
        self.catalog.change(index, |entry| {
            entry
                .samples
                .iter_mut()
                .for_each(|sample| hide_in_sample(&secrets, sample))
        });
        self.keep(index);
        self.refresh();
    }

    /// Every real result passes through here first, so no rule or stored file can get a secret from one.
    fn without_secrets(&self, mut calls: Vec<RecordedCall>) -> Vec<RecordedCall> {
        let secrets = self.secrets();
        calls.iter_mut().for_each(|call| secrets.hide_in_call(call));
        calls
    }

    fn secrets(&self) -> Secrets {
        let server = self.catalog.server.as_ref();
        let secrets =
            server.map_or_else(Secrets::from_environment, |server| server.secrets.clone());
        for (_, entry) in self.catalog.entries() {
            secrets.learn_pins(&entry.review);
        }
        secrets
    }

    /// Gives each entry the new calls of its own tool, so that the list shows what they raise. An
    /// entry without any takes the others' evidence when it is opened.
    fn share_calls(&mut self) {
        let has_news = |entry: &CatalogEntry| {
            let mut new = entry.new_among(&self.calls).iter();
            new.any(|call| call.is_of(&entry.analysis.capability))
        };
        let entries = self.catalog.entries().filter(|(_, entry)| has_news(entry));
        let indexes: Vec<EntryIndex> = entries.map(|(index, _)| index).collect();
        for index in indexes {
            self.catch_up_on_calls(index);
        }
    }

    pub fn catch_up_on_calls(&mut self, index: EntryIndex) {
        let entry = self.catalog.entry(index);
        if entry.is_some_and(|entry| !entry.new_among(&self.calls).is_empty()) {
            self.catalog
                .change(index, |entry| entry.take_shared_calls(&self.calls));
        }
    }

    /// For a new list, whose calls are those of the command line.
    pub fn start_calls_afresh(&mut self) {
        let given = self.opening.calls.iter();
        let named = given.filter(|call| call.tool.is_some()).cloned().collect();
        self.calls = self.without_secrets(named);
        self.share_calls();
        let is_of_no_tool = !self.catalog.rank_by(usage_by_tool(&self.calls));
        // wf's list has only names so far, which calls are not matched with.
        if is_of_no_tool && !self.calls.is_empty() && !self.catalog.is_wf() {
            let tools: IndexSet<&str> = self
                .calls
                .iter()
                .flat_map(|call| call.tool.as_deref())
                .collect();
            let tools = some_of(tools, TOOLS_NAMED);
            self.say(
                Tone::Warning,
                format_args!(
                    "The recorded calls are of {tools}, and no tool here has such a name."
                ),
            );
        }
    }

    /// The bare results of the command line are for the first review that is opened.
    pub fn take_opening_results(&mut self, index: EntryIndex) {
        let given = self
            .opening
            .calls
            .extract_if(.., |call| call.tool.is_none());
        let bare: Vec<RecordedCall> = given.collect();
        if !bare.is_empty() {
            self.add_calls_to(index, "result", bare);
            self.in_review(|open| open.show(Pane::Decisions));
            self.message = None;
        }
    }
}

fn hide_in_sample(secrets: &Secrets, sample: &mut Sample) {
    let mut call = RecordedCall {
        arguments: sample.arguments.as_deref().cloned(),
        input: sample.input.clone(),
        ..RecordedCall::bare(sample.result.clone())
    };
    secrets.hide_in_call(&mut call);
    sample.input = call.input;
    sample.name = secrets.hide(&sample.name);
    sample.arguments = call.arguments.map(Arc::new);
    sample.result = call.result;
}

//! Keys in the output tree.

use crate::review::{Decision, Extract, OnError, Output, Review, can_be_a_message};
use crate::schema::{FieldPath, JsonType};
use crate::text::some_of;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Move, Pane, Tone};

/// The note after unwrapping names no more renamed fields than this.
const RENAMES_SHOWN: usize = 3;

impl App {
    pub(super) fn on_outputs(&mut self, action: Action) {
        let Some((work, entry)) = self.open_mut() else {
            return;
        };
        if action == Action::FindField {
            let query = work.tree.query().to_owned();
            return self.prompt(Ask::FindField, "Search fields", "", query);
        }
        let Some(path) = work.tree.selected().cloned() else {
            return;
        };
        match action {
            Action::Expand => work.tree.expand(&entry.subject.outputs, &path),
            Action::Collapse => work.tree.collapse(&entry.subject.outputs, &path),
            Action::Keep => self.keep_field(path),
            Action::Drop => self.drop_field(path),
            Action::Rename => self.ask_for_output_name(path),
            Action::UnwrapField => _ = self.unwrap(path),
            Action::AddRule => self.route_on(path),
            Action::Extract => self.toggle_extract(path),
            Action::FailWith => self.fail_with(path),
            _ => {}
        }
    }

    fn keep_field(&mut self, path: FieldPath) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        // Keeping it again would lose a name that it has been given.
        if !work.kept.contains(&path) {
            self.decide(&Decision::keep(&entry.subject, path));
        }
        self.go(Move::DOWN);
    }

    fn drop_field(&mut self, path: FieldPath) {
        let Some(work) = &self.work else { return };
        let holder = work.kept.around(&path).map(|output| output.source.clone());
        self.decide(&Decision::Drop(path.clone()));
        if let Some(holder) = holder {
            let note = format!(
                "wf cannot take a field out of an object, so {holder} is now unwrapped, without {path}."
            );
            self.say(Tone::Warning, note);
        }
        self.go(Move::DOWN);
    }

    fn ask_for_output_name(&mut self, path: FieldPath) {
        let Some(work) = &self.work else { return };
        let whole = Output::whole(path.clone());
        let current = work.kept.get(&path).unwrap_or(&whole).name().to_owned();
        let title = format!("Return {path} as");
        self.prompt(
            Ask::OutputName(path),
            title,
            "Its name in the wrapper's output.",
            current,
        );
    }

    fn route_on(&mut self, path: FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        if path.is_root() {
            return self.say(Tone::Plain, "Pick a field to route on.");
        }
        let types = match entry.subject.outputs.get(&path) {
            Some(field) => field.node.types,
            None => entry.subject.types_at(&path),
        };
        // Free text has no values to list, so the editor would open with nothing to route on.
        let needs_a_value = entry.review.rule_on(&path).is_none()
            && entry.rule_for(&path).cases.is_empty()
            && types.is(JsonType::String);
        self.show(Pane::Rule(path.clone()));
        if needs_a_value {
            self.ask_for_value(&path);
        }
    }

    fn toggle_extract(&mut self, path: FieldPath) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        if !entry.subject.can_hold_blocks(&path) {
            return self.say(
                Tone::Plain,
                "Only a list of content blocks has text to extract.",
            );
        }
        let extract = match work.kept.get(&path).and_then(|output| output.extract) {
            Some(_) => None,
            None => Some(Extract::Text),
        };
        self.decide(&Decision::Keep(Output {
            source: path,
            rename: None,
            extract,
            limit: None,
            each: None,
        }));
    }

    fn fail_with(&mut self, path: FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let subject = &entry.subject;
        if !subject.capability.can_error() {
            self.say(Tone::Plain, "This capability has no error outcome.");
        } else if can_be_a_message(subject, &path) {
            self.set_on_error(OnError::FailWith(path));
        } else {
            self.say(Tone::Plain, "A message has to be text.");
        }
    }

    /// False, with the reason shown, if the field has no known members.
    pub(super) fn unwrap(&mut self, path: FieldPath) -> bool {
        let field = self
            .open()
            .and_then(|(_, entry)| entry.subject.outputs.get(&path));
        if field.is_none_or(|field| field.member_count() == 0) {
            let samples = self.keymap.first(Action::OpenSamples);
            let note = format!(
                "No fields are known in {path}. If it is an object, a sample ({samples}) can show them."
            );
            self.say(Tone::Warning, note);
            return false;
        }
        self.decide(&Decision::Unwrap(path.clone()));
        if let Some((_, entry)) = self.open() {
            let renamed = renamed_members(&entry.review, &path);
            if !renamed.is_empty() {
                self.say(
                    Tone::Plain,
                    format_args!("Unwrapped {path}, with {renamed}."),
                );
            }
        }
        true
    }
}

/// Names the members of an unwrapped object that are not returned under their own names.
fn renamed_members(review: &Review, object: &FieldPath) -> String {
    let outputs = review.outputs.iter().flatten();
    let renamed = outputs.filter(|output| {
        output.source.parent() == *object && output.source.last() != Some(output.name())
    });
    some_of(
        renamed.map(|output| format!("{} as {}", output.source, output.name())),
        RENAMES_SHOWN,
    )
}

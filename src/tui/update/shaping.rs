//! Keys in the output tree and the list of inputs.

use crate::json::compact;
use crate::review::{Decision, Extract, Input, OnError, Output};
use crate::schema::{FieldPath, JsonType};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Pane, Tone, open_mut};

impl App {
    pub(super) fn on_outputs(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        if action == Action::FindField {
            return self.prompt(Ask::FindField, "Search fields", "", work.tree.query.clone());
        }
        let Some(path) = work.tree.selected().cloned() else {
            return;
        };
        let (subject, kept) = (&entry.subject, work.kept.get(&path).cloned());
        let types = subject
            .outputs
            .get(&path)
            .map_or(subject.types_at(&path), |field| field.node.types);
        match action {
            Action::Keep | Action::Drop => {
                let holder = (0..path.depth())
                    .map(|depth| path.head(depth))
                    .find(|holder| work.kept.contains_key(holder));
                match (action, kept) {
                    (Action::Drop, _) => self.decide(&Decision::Drop(path.clone())),
                    (_, Some(_)) => {}
                    (_, None) => self.decide(&Decision::keep(subject, path.clone())),
                }
                if let Some(holder) = holder.filter(|_| action == Action::Drop) {
                    self.say(
                        Tone::Warning,
                        format_args!(
                            "wf cannot take a field out of an object, so {holder} is now unwrapped, without {path}."
                        ),
                    );
                }
                self.act(Action::Down);
            }
            Action::Rename => {
                let name = kept
                    .unwrap_or_else(|| Output::whole(path.clone()))
                    .name()
                    .to_owned();
                self.prompt(
                    Ask::OutputName(path.clone()),
                    format!("Return {path} as"),
                    "Its name in the wrapper's output.",
                    name,
                );
            }
            Action::UnwrapField => _ = self.unwrap(path),
            Action::AddRule if path.is_root() => self.say(Tone::Plain, "Pick a field to route on."),
            Action::AddRule => {
                let needs_a_value = entry.review.rule_on(&path).is_none()
                    && entry.rule_for(&path).cases.is_empty()
                    && types.is(JsonType::String);
                self.show(Pane::Rule(path));
                if needs_a_value {
                    self.act(Action::AddValue);
                }
            }
            Action::Extract if !subject.can_hold_blocks(&path) => self.say(
                Tone::Plain,
                "Only a list of content blocks has text to extract.",
            ),
            Action::Extract => {
                let extract = kept
                    .is_none_or(|output| output.extract.is_none())
                    .then_some(Extract::Text);
                self.decide(&Decision::Keep(Output {
                    source: path,
                    rename: None,
                    extract,
                }));
            }
            Action::FailWith if !subject.capability.can_error() => {
                self.say(Tone::Plain, "This capability has no error outcome.")
            }
            Action::FailWith
                if !subject.is_raw_content(&path)
                    && !subject.types_at(&path).has(JsonType::String) =>
            {
                self.say(Tone::Plain, "A message has to be text.")
            }
            Action::FailWith => self.set_on_error(OnError::FailWith(path)),
            Action::Expand | Action::Collapse => self.fold(path, action == Action::Expand),
            _ => {}
        }
    }

    fn fold(&mut self, path: FieldPath, open: bool) {
        let Some((work, entry)) = open_mut(&mut self.work, &self.catalog) else {
            return;
        };
        let fields = &entry.subject.outputs;
        let is_open = work.tree.is_expanded(&path)
            && fields
                .get(&path)
                .is_some_and(|field| field.member_count() > 0);
        if open || is_open {
            work.tree.set_expanded(fields, &path, open)
        } else {
            work.tree.reveal(fields, &path.parent())
        }
    }

    /// False, with the reason shown, if the field has no known members.
    pub(super) fn unwrap(&mut self, path: FieldPath) -> bool {
        let members = self
            .open()
            .and_then(|(_, entry)| entry.subject.outputs.get(&path))
            .map_or(0, |field| field.member_count());
        if members == 0 {
            let samples = self.keymap.first(Action::OpenSamples);
            self.say(
                Tone::Warning,
                format_args!("No fields are known in {path}. If it is an object, a sample ({samples}) can show them."),
            );
            return false;
        }
        self.decide(&Decision::Unwrap(path.clone()));
        let outputs = self
            .open()
            .and_then(|(_, entry)| entry.review.outputs.as_ref())
            .into_iter()
            .flatten();
        let renamed = outputs.filter(|output| {
            output.source.parent() == path && output.source.last() != Some(output.name())
        });
        let renamed = crate::text::some_of(
            renamed.map(|output| format!("{} as {}", output.source, output.name())),
            3,
        );
        if !renamed.is_empty() {
            self.say(
                Tone::Plain,
                format_args!("Unwrapped {path}, with {renamed}."),
            );
        }
        true
    }

    pub(super) fn set_on_error(&mut self, on_error: OnError) {
        self.edit("change the error handling", |review, _| {
            review.on_error = on_error.clone()
        });
    }

    pub(super) fn on_inputs(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some((name, field)) = work
            .input_name()
            .and_then(|name| Some((name.clone(), entry.subject.inputs.root().member(name)?)))
        else {
            return;
        };
        match action {
            Action::Pin => {
                let current = match entry.review.inputs.get(&name) {
                    Some(Input::Pin(value)) => compact(value),
                    _ => String::new(),
                };
                self.prompt(
                    Ask::Pin(name.clone()),
                    format!("Pin {name} to"),
                    value_hint(field),
                    current,
                );
            }
            Action::RenameInput => {
                let current = entry.review.exposed(&name).unwrap_or(&name).to_owned();
                self.prompt(
                    Ask::InputName(name.clone()),
                    format!("Callers give {name} as"),
                    "Its name in the wrapper's input.",
                    current,
                );
            }
            Action::Hide if field.required => {
                self.say(
                    Tone::Warning,
                    format_args!(
                        "The tool requires {name}. Pin it ({}) to keep it from callers.",
                        self.keymap.first(Action::Pin)
                    ),
                );
            }
            Action::Hide => self.shape_input(&name, Some(Input::Hide)),
            _ if work
                .input_names
                .iter()
                .any(|other| *other != name && entry.review.exposed(other) == Some(&name)) =>
            {
                self.say(
                    Tone::Warning,
                    format_args!("Another input is now named {name}. Rename one of them."),
                );
            }
            _ => self.shape_input(&name, None),
        }
    }

    pub(super) fn shape_input(&mut self, name: &str, shaping: Option<Input>) {
        self.edit(format!("change the input {name}"), |review, _| {
            review.inputs.remove(name);
            review
                .inputs
                .extend(shaping.clone().map(|shaping| (name.to_owned(), shaping)));
            // The new choice was checked against the schema as it is now.
            review
                .reopened
                .retain(|drift| drift.concern != crate::review::Concern::Input(name.to_owned()));
        });
    }
}

pub(super) fn value_hint(field: crate::schema::Field) -> String {
    let summary = field.summary().replace(", may be absent", "");
    if field.types().has(JsonType::String) {
        summary
    } else {
        format!("{summary}, as JSON")
    }
}

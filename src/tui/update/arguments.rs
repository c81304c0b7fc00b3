//! Keys in the form of arguments, and calling the tool with them.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::inputs::value_hint;
use super::samples::json_text;
use crate::json::compact;
use crate::plan::check_argument;
use crate::schema::validate;
use crate::source::{CallCapability, is_masked};
use crate::tui::keys::Action;
use crate::tui::requests::Request;
use crate::tui::state::{App, Ask, EntryIndex, FollowUp, TextLine, Tone};

impl App {
    pub(super) fn on_form(&mut self, action: Action) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match action {
            Action::Call => self.ask_to_call(),
            Action::RawArguments => self.prompt(
                Ask::Arguments,
                "Arguments",
                "A JSON object.",
                compact(&entry.arguments),
            ),
            _ => self.on_argument(action),
        }
    }

    fn on_argument(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some(name) = work.inputs.selected().cloned() else {
            return;
        };
        let Some(field) = entry.subject.inputs.root().member(&name) else {
            return;
        };
        if entry.review.exposed(&name).is_none() {
            return self.say(
                Tone::Plain,
                format_args!("The wrapper pins or hides {name}."),
            );
        }
        match action {
            Action::SetArgument => {
                let current = entry.arguments.get(&name).map(compact).unwrap_or_default();
                self.prompt(
                    Ask::Argument(name.clone()),
                    name,
                    value_hint(field),
                    current,
                );
            }
            Action::ClearArgument => {
                self.change_arguments(|arguments| _ = arguments.shift_remove(&name))
            }
            _ => {}
        }
    }

    pub(super) fn change_arguments(&mut self, change: impl FnOnce(&mut Map<String, Value>)) {
        if let Some(index) = self.open_index()
            && let Some(entry) = self.catalog.entry_mut(index)
        {
            change(&mut entry.arguments);
        }
        self.refresh();
    }

    /// Always asks, whatever the server claims about the tool.
    pub(super) fn ask_to_call(&mut self) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some(server) = &self.catalog.server else {
            return self.say(
                Tone::Warning,
                "There is no running server to call. These arguments are used to try the samples.",
            );
        };
        let capability = &entry.subject.capability;
        // The tool is called as the wrapper would call it, with its pins.
        let inputs = &work.wrapper.plan.inputs;
        let arguments = inputs.arguments(&inputs.input_for(&entry.arguments));
        if let Some((name, _)) = arguments.iter().find(|(_, value)| is_masked(value)) {
            let key = self.keymap.first(Action::QuickCall);
            return self.complain(format_args!(
                "The sample's {name} is a secret that was hidden. Type it again: {key}, and Tab to reach it."
            ));
        }
        let shown = Value::from(arguments.clone());
        let claims = match capability.annotations.as_deref() {
            _ if capability.claims_to_be_read_only() => "The server claims that it only reads.",
            Some(claims) if claims["destructiveHint"] == true => {
                "The server says that it can delete or overwrite things."
            }
            Some(claims) if claims["readOnlyHint"] == false => {
                "The server says that it can change things."
            }
            _ => "The server does not say whether the tool changes anything.",
        };
        let mut text = vec![
            TextLine::warning(format!("This really runs the tool on {}.", server.label)),
            TextLine::plain(claims),
        ];
        text.extend(entry.review.pages.as_ref().map(|paging| {
            TextLine::warning(format!(
                "It is called for each page, up to {} times.",
                paging.most_pages()
            ))
        }));
        if let Err(misfit) = validate(&capability.input_schema, &shown) {
            text.push(TextLine::bad(format!(
                "The arguments do not fit the schema: {misfit}"
            )));
        }
        text.extend(json_text(&shown));
        let (name, plan) = (capability.name.clone(), Arc::new(work.wrapper.plan.clone()));
        self.question(
            &format!("Call {name}?"),
            text,
            FollowUp::Call(CallCapability { arguments, plan }),
        );
    }

    /// The tools of one server share many inputs, such as `owner` or `repo_path`.
    pub(super) fn start_from_last_arguments(&mut self, index: EntryIndex) {
        let Some(entry) = self
            .catalog
            .entry_mut(index)
            .filter(|entry| entry.arguments.is_empty())
        else {
            return;
        };
        let mut arguments = self.last_answers.arguments.clone();
        arguments.retain(|name, value| {
            entry.subject.inputs.root().member(name).is_some()
                && check_argument(&entry.subject, name, value).is_ok()
        });
        entry.arguments = arguments;
    }

    pub(super) fn call(&mut self, request: CallCapability) {
        if let Some((_, entry)) = self.open() {
            self.last_answers.arguments = entry.arguments.clone();
        }
        if let (Some(server), Some((work, entry))) = (self.catalog.server.clone(), self.open()) {
            self.ask(
                format!("Calling {}", entry.subject.capability.name),
                server,
                Request::Call(request, work.index),
            );
        }
    }
}

//! Keys in the list of inputs.

use crate::json::compact;
use crate::problem::Problem;
use crate::review::{Concern, Input};
use crate::schema::{Field, JsonType};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Tone};

impl App {
    pub(super) fn on_inputs(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some(name) = work.inputs.selected().cloned() else {
            return;
        };
        let Some(field) = entry.subject.inputs.root().member(&name) else {
            return;
        };
        match action {
            Action::Pin => self.ask_for_pin(name, value_hint(field)),
            Action::RenameInput => self.ask_for_input_name(name),
            Action::Hide if field.required => self.refuse_to_hide(&name),
            Action::Hide => self.shape_input(&name, Some(Input::Hide)),
            Action::PassOn => self.pass_on(&name),
            _ => {}
        }
    }

    fn ask_for_pin(&mut self, name: String, hint: String) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let current = match entry.review.inputs.get(&name) {
            Some(Input::Pin(value)) => compact(value),
            _ => String::new(),
        };
        let title = format!("Pin {name} to");
        self.prompt(Ask::Pin(name), title, hint, current);
    }

    fn ask_for_input_name(&mut self, name: String) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let current = entry.review.exposed(&name).unwrap_or(&name).to_owned();
        let title = format!("Callers give {name} as");
        self.prompt(
            Ask::InputName(name),
            title,
            "Its name in the wrapper's input.",
            current,
        );
    }

    fn refuse_to_hide(&mut self, name: &str) {
        let pin = self.keymap.first(Action::Pin);
        self.say(
            Tone::Warning,
            format_args!("The tool requires {name}. Pin it ({pin}) to keep it from callers."),
        );
    }

    fn pass_on(&mut self, name: &str) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        // Another input may have been given this one's name meanwhile.
        let own_name = Input::Rename(name.to_owned());
        match entry.judge().input_fault(name, &own_name) {
            Some(fault) => self.say(Tone::Warning, Problem::from(fault)),
            None => self.shape_input(name, None),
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
                .retain(|drift| drift.concern != Concern::Input(name.to_owned()));
        });
    }
}

pub(super) fn value_hint(field: Field) -> String {
    let summary = field.summary().replace(", may be absent", "");
    if field.types().has(JsonType::String) {
        summary
    } else {
        format!("{summary}, as JSON")
    }
}

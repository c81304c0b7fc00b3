//! Keys in the list of inputs.

use std::collections::HashSet;

use super::answers::{OnAccept, input_value, on_accept, optional};
use crate::json::compact;
use crate::problem::{Problem, Result};
use crate::review::{Concern, Input, OpenInput};
use crate::schema::{Field, JsonType};
use crate::text::{count, one_line, some_of};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, CatalogEntry, EntryIndex, Tone, Treatment};

const TOOLS_NAMED: usize = 4;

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
            Action::SetDefault => self.ask_for_default(name, value_hint(field)),
            Action::DescribeInput => self.ask_for_input_description(name),
            Action::GiveToAll => self.give_to_all(&name),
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

    fn ask_for_default(&mut self, name: String, hint: String) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let current = entry
            .review
            .open_input(&name)
            .default
            .as_ref()
            .map(compact)
            .unwrap_or_default();
        let title = format!("When callers leave {name} out, send");
        self.prompt(
            Ask::InputDefault(name),
            title,
            format!("{hint}. Empty for no default."),
            current,
        );
    }

    fn ask_for_input_description(&mut self, name: String) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let current = entry
            .review
            .open_input(&name)
            .description
            .unwrap_or_else(|| own_description(&name, entry));
        let title = format!("What callers are told of {name}");
        self.prompt(
            Ask::InputDescription(name),
            title,
            "Empty for the tool's own words.",
            current,
        );
    }

    /// A tool whose input does not take the value is left as it is.
    fn give_to_all(&mut self, name: &str) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Some(given) = entry
            .review
            .inputs
            .get(name)
            .filter(|input| input.own_value().is_some())
            .cloned()
        else {
            let [pin, default] =
                [Action::Pin, Action::SetDefault].map(|action| self.keymap.first(action));
            return self.say(
                Tone::Plain,
                format_args!("First pin it with {pin}, or give it a default with {default}."),
            );
        };
        let shaping_for = |other: &CatalogEntry| match given.as_open() {
            Some(open) => Input::Open(OpenInput {
                default: open.default.clone(),
                ..other.review.open_input(name)
            }),
            None => given.clone(),
        };
        let (mut taking, mut left) = (Vec::new(), Vec::new());
        for (index, other) in self.catalog.of_same_origin(work.index) {
            if index == work.index || other.subject.inputs.root().member(name).is_none() {
                continue;
            }
            let has_its_own = other
                .review
                .inputs
                .get(name)
                .is_some_and(|own| own.as_open().is_none() || own.own_value().is_some());
            let shaping = shaping_for(other);
            if other.review.inputs.get(name) == Some(&shaping)
                || !has_its_own && other.judge().input_fault(name, &shaping).is_none()
            {
                taking.push(index);
            } else {
                left.push(other.label().into_owned());
            }
        }
        // A hidden tool gets it too, for when it is marked later. It must not then count as unfinished work.
        let hidden: HashSet<EntryIndex> = taking
            .iter()
            .copied()
            .filter(|index| self.catalog.is_hidden(&self.catalog[*index]))
            .collect();
        self.change_many(
            format!("give {name} to all tools"),
            &taking,
            |index, other| {
                if hidden.contains(&index) {
                    other.treat(Treatment::Hide);
                }
                other
                    .review
                    .inputs
                    .insert(name.to_owned(), shaping_for(other));
            },
        );
        let mut said = format!(
            "Set {name} in the same way for {}.",
            count(taking.len(), "other tool")
        );
        if !hidden.is_empty() {
            said += &format!(" Still hidden: {} of them.", hidden.len());
        }
        if !left.is_empty() {
            said += &format!(
                " Left alone, since they have a value or refuse this one: {}.",
                some_of(left, TOOLS_NAMED)
            );
        }
        self.say(Tone::Good, said);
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
        let own_name = Input::Open(OpenInput::default());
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

fn own_description(input: &str, entry: &CatalogEntry) -> String {
    let field = entry.subject.inputs.root().member(input);
    one_line(
        field
            .and_then(|field| field.node.description.as_deref())
            .unwrap_or_default(),
    )
}

fn shaping_answer(input: String, shaping: Input, entry: &CatalogEntry) -> Result<OnAccept> {
    if let Some(fault) = entry.judge().input_fault(&input, &shaping) {
        return Err(Problem::new(fault));
    }
    let is_as_given = shaping == Input::Open(OpenInput::default());
    on_accept(move |app| {
        let is_a_pin = matches!(shaping, Input::Pin(_));
        app.shape_input(&input, (!is_as_given).then_some(shaping));
        if is_a_pin {
            app.hide_secrets_in_samples();
        }
    })
}

pub(super) fn pin_answer(text: &str, input: String, entry: &CatalogEntry) -> Result<OnAccept> {
    let value = input_value(text, &input, entry)?;
    shaping_answer(input, Input::Pin(value), entry)
}

pub(super) fn input_name_answer(
    text: &str,
    input: String,
    entry: &CatalogEntry,
) -> Result<OnAccept> {
    let rename = Some(text.trim().to_owned()).filter(|name| *name != input);
    let open = OpenInput {
        rename,
        ..entry.review.open_input(&input)
    };
    shaping_answer(input, Input::Open(open), entry)
}

pub(super) fn default_answer(text: &str, input: String, entry: &CatalogEntry) -> Result<OnAccept> {
    let default = optional(text, |text| input_value(text, &input, entry))?;
    let open = OpenInput {
        default,
        ..entry.review.open_input(&input)
    };
    shaping_answer(input, Input::Open(open), entry)
}

pub(super) fn input_description_answer(
    text: &str,
    input: String,
    entry: &CatalogEntry,
) -> Result<OnAccept> {
    let description = Some(text.trim().to_owned())
        .filter(|text| !text.is_empty() && *text != own_description(&input, entry));
    let open = OpenInput {
        description,
        ..entry.review.open_input(&input)
    };
    shaping_answer(input, Input::Open(open), entry)
}

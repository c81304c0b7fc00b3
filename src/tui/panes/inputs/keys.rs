//! Keys in the list of inputs.

use serde_json::Value;

use super::building::{build_input, on_new_input};
use crate::capability::is_masked;
use crate::json::compact;
use crate::problem::{Problem, Result};
use crate::review::{Input, OpenInput};
use crate::schema::{Field, JsonType, Types};
use crate::text::{count, one_line, some_of};
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{CatalogEntry, Tone, Work};

const TOOLS_NAMED: usize = 4;

/// The list of inputs and the form of arguments share one cursor.
pub fn selected_input<'o>(open: &'o OpenReview) -> Option<(String, Field<'o>)> {
    let (work, entry) = open.parts();
    let name = work.inputs.selected()?;
    Some((name.clone(), entry.input_field(name)?))
}

pub fn on_inputs(open: &mut OpenReview, action: Action) {
    let (work, entry) = open.parts();
    let Some((name, field)) = selected_input(open) else {
        return;
    };
    if let Some(new) = entry
        .review
        .new_inputs
        .get(&name)
        .filter(|_| entry.is_only_new(&name))
        .cloned()
    {
        return on_new_input(open, action, &name, &new);
    }
    match action {
        Action::Build => build_input(open, &name),
        Action::Pin => open.prompt(pin_prompt(&name, work, entry).with_hint(value_hint(field))),
        // Each of these would open the input to callers, which a stray Enter must not do.
        Action::RenameInput | Action::SetDefault | Action::DescribeInput
            if entry.review.exposed(&name).is_none() =>
        {
            let pass_on = open.key(Action::PassOn);
            open.say(
                Tone::Plain,
                format_args!("Callers do not give {name}. {pass_on} lets them."),
            );
        }
        Action::RenameInput => open.prompt(name_prompt(&name, entry)),
        Action::SetDefault => {
            let hint = format!("{}. Empty for no default.", value_hint(field));
            open.prompt(default_prompt(&name, entry).with_hint(hint));
        }
        Action::DescribeInput => open.prompt(description_prompt(&name, entry)),
        Action::GiveToAll => give_to_all(open, &name),
        Action::Hide if field.required => refuse_to_hide(open, &name),
        Action::Hide => shape_input(open, &name, Some(Input::Hide)),
        Action::PassOn => pass_on(open, &name),
        _ => {}
    }
}

/// A tool whose input does not take the value is left as it is.
fn give_to_all(open: &mut OpenReview, name: &str) {
    let (work, entry) = open.parts();
    let Some(given) = entry
        .review
        .inputs
        .get(name)
        .filter(|input| input.own_value().is_some())
        .cloned()
    else {
        let [pin, default] = [Action::Pin, Action::SetDefault].map(|action| open.key(action));
        return open.say(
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
    for (index, other) in open.app.catalog.of_same_origin(work.index) {
        if index == work.index || other.analysis.inputs.root().member(name).is_none() {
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
    open.app
        .change_many(format!("give {name} to all tools"), &taking, |_, other| {
            let shaping = shaping_for(other);
            other.review.inputs.insert(name.to_owned(), shaping);
        });
    let mut said = format!(
        "Set {name} in the same way for {}.",
        count(taking.len(), "other tool")
    );
    if !left.is_empty() {
        said += &format!(
            " Left alone, since they have a value or refuse this one: {}.",
            some_of(left, TOOLS_NAMED)
        );
    }
    open.say(Tone::Good, said);
}

fn refuse_to_hide(open: &mut OpenReview, name: &str) {
    let pin = open.key(Action::Pin);
    open.say(
        Tone::Warning,
        format_args!("The tool requires {name}. Pin it ({pin}) to keep it from callers."),
    );
}

fn pass_on(open: &mut OpenReview, name: &str) {
    let entry = open.entry();
    // Another input may have been given this one's name meanwhile.
    let own_name = Input::Open(OpenInput::default());
    match entry.judge().input_fault(name, &own_name) {
        Some(fault) => open.say(Tone::Warning, Problem::from(fault)),
        None => shape_input(open, name, None),
    }
}

pub fn shape_input(open: &mut OpenReview, name: &str, shaping: Option<Input>) {
    open.change(format!("change the input {name}"), |entry| {
        entry.review.shape_input(name, shaping.clone());
        entry.settle_input(name);
    });
}

pub fn value_hint(field: Field) -> String {
    let summary = field.summary().replace(", may be absent", "");
    if field.types().has(JsonType::String) {
        summary
    } else {
        format!("{summary}, as JSON")
    }
}

fn own_description(input: &str, entry: &CatalogEntry) -> String {
    let field = entry.analysis.inputs.root().member(input);
    one_line(
        field
            .and_then(|field| field.node.description.as_deref())
            .unwrap_or_default(),
    )
}

pub fn input_value(text: &str, input: &str, entry: &CatalogEntry) -> Result<Value> {
    let field = entry.input_field(input);
    typed::value(text, field.map_or(Types::ANY, |field| field.node.types))
}

/// `read` gets the text, the input's name and the entry, and says what becomes of the input.
fn shaping_prompt(
    title: String,
    input: &str,
    read: fn(&str, &str, &CatalogEntry) -> Result<Input>,
) -> Prompt {
    let [checked, shaped] = [input; 2].map(str::to_owned);
    let check = move |open: &OpenReview, text: &str| {
        let entry = open.entry();
        let shaping = read(text, &checked, entry)?;
        match entry.judge().input_fault(&checked, &shaping) {
            Some(fault) => Err(Problem::new(fault)),
            None => Ok(shaping),
        }
    };
    Prompt::new(title, check, move |open, shaping| {
        let is_a_pin = matches!(shaping, Input::Pin(_));
        let is_as_given = shaping == Input::Open(OpenInput::default());
        shape_input(open, &shaped, (!is_as_given).then_some(shaping));
        if is_a_pin {
            open.app.hide_secrets_in_samples();
        }
    })
}

/// The pin that there is, or else the value that the tool was called with.
pub fn known_value<'e>(input: &str, work: &'e Work, entry: &'e CatalogEntry) -> Option<&'e Value> {
    let pinned = entry.review.inputs.get(input).and_then(Input::own_value);
    let selected = work.samples.selected().map(|tried| &tried.sample);
    let mut called_with = selected
        .into_iter()
        .chain(&entry.samples)
        .filter_map(|sample| sample.arguments.as_ref()?.get(input));
    pinned
        .or(called_with.find(|value| !is_masked(value)))
        .or(entry.arguments.get(input))
}

fn pin_prompt(input: &str, work: &Work, entry: &CatalogEntry) -> Prompt {
    let known = known_value(input, work, entry);
    let read = |text: &str, input: &str, entry: &_| input_value(text, input, entry).map(Input::Pin);
    shaping_prompt(format!("Pin {input} to"), input, read)
        .suggesting(known.map(typed::text_of).unwrap_or_default())
}

fn name_prompt(input: &str, entry: &CatalogEntry) -> Prompt {
    let read = |text: &str, input: &str, entry: &CatalogEntry| {
        let rename = Some(text.trim().to_owned()).filter(|name| name != input);
        Ok(Input::Open(OpenInput {
            rename,
            ..entry.review.open_input(input)
        }))
    };
    shaping_prompt(format!("Callers give {input} as"), input, read)
        .with_hint("Its name in the wrapper's input.")
        .suggesting(entry.review.exposed(input).unwrap_or(input))
}

fn default_prompt(input: &str, entry: &CatalogEntry) -> Prompt {
    let read = |text: &str, input: &str, entry: &CatalogEntry| {
        let default = typed::optional(text, |text| input_value(text, input, entry))?;
        Ok(Input::Open(OpenInput {
            default,
            ..entry.review.open_input(input)
        }))
    };
    let current = entry.review.open_input(input).default;
    shaping_prompt(format!("When callers leave {input} out, send"), input, read)
        .suggesting(current.as_ref().map(compact).unwrap_or_default())
}

fn description_prompt(input: &str, entry: &CatalogEntry) -> Prompt {
    let read = |text: &str, input: &str, entry: &CatalogEntry| {
        let description = Some(text.trim().to_owned())
            .filter(|text| !text.is_empty() && *text != own_description(input, entry));
        Ok(Input::Open(OpenInput {
            description,
            ..entry.review.open_input(input)
        }))
    };
    let current = entry.review.open_input(input).description;
    shaping_prompt(format!("What callers are told of {input}"), input, read)
        .with_hint("Empty for the tool's own words.")
        .suggesting(current.unwrap_or_else(|| own_description(input, entry)))
}

//! Calling the tool again with one argument changed, without going through the form.

use serde_json::Value;

use super::keys::{ask_to_call, change_arguments, typed_argument};
use crate::problem::Result;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::inputs::keys::value_hint;
use crate::tui::state::{CatalogEntry, Work};

/// Starts from the selected sample's arguments, and asks for the one most likely to change.
pub fn start_quick_call(open: &mut OpenReview) {
    let work = open.work();

    let selected = work
        .samples
        .selected()
        .filter(|_| work.pane == Pane::Samples);
    if let Some(sample) = selected.map(|tried| &tried.sample)
        && let Some(known) = sample.arguments.as_deref().cloned()
    {
        let read_back = || work.wrapper.plan.inputs.new_values_in(&known);
        let input = sample.input.clone().or_else(read_back);
        change_arguments(open, |entry| {
            entry.arguments = known;
            entry.new_values.extend(input.unwrap_or_default());
        });
    }
    let (work, entry) = open.parts();
    let inputs = callers_inputs(work, entry);
    let last = work
        .last_argument
        .as_ref()
        .filter(|last| inputs.contains(last));
    let first = missing_argument(work, entry)
        .or(last)
        .or(inputs.first().copied());
    match first.cloned() {
        Some(name) => ask_for_call_argument(open, &name),
        None => ask_to_call(open),
    }
}

fn ask_for_call_argument(open: &mut OpenReview, name: &str) {
    let entry = open.entry();
    let field = entry.input_field(name);
    let current = entry
        .typed_value(name)
        .map(typed::text_of)
        .unwrap_or_default();
    let title = format!("Call {} with {name}", entry.wrapper_name());
    let hint = field.map(value_hint).unwrap_or_default();
    let [read, set, stepped] = [name; 3].map(str::to_owned);
    let go_on = move |open: &mut OpenReview, value| {
        set_call_argument(open, &set, value);
        go_on_after(open, &set);
    };
    let prompt = Prompt::new(
        title,
        move |open, text| optional_argument(open, text, &read),
        go_on,
    )
    .with_tab("another argument", move |prompt, by, open| {
        step_call_argument(open, prompt, &stepped, by)
    });
    open.prompt(prompt.with_hint(hint).suggesting(current));
}

/// With nothing typed, the argument is left out.
fn optional_argument(open: &OpenReview, text: &str, name: &str) -> Result<Option<Value>> {
    (!text.is_empty())
        .then(|| typed_argument(open, text, name))
        .transpose()
}

/// Keeps what is typed, and asks for a neighbouring argument.
fn step_call_argument(open: &mut OpenReview, prompt: Prompt, name: &str, by: isize) {
    let (work, entry) = open.parts();
    let inputs = callers_inputs(work, entry);
    let place = inputs.iter().position(|input| *input == name);
    let next = (place.unwrap_or_default() as isize + by).rem_euclid(inputs.len().max(1) as isize);
    let next = inputs
        .get(next as usize)
        .map_or(name, |next| next)
        .to_owned();
    let Ok(value) = optional_argument(open, prompt.text(), name) else {
        return prompt.changed(open.app);
    };
    set_call_argument(open, name, value);
    ask_for_call_argument(open, &next);
}

fn set_call_argument(open: &mut OpenReview, name: &str, value: Option<Value>) {
    change_arguments(open, |entry| entry.set_typed_value(name, value));
    open.work_mut().last_argument = Some(name.to_owned());
}

/// Goes on to a later argument that is required and missing, or else to the call. An earlier one
/// was left out on purpose, to see how the tool fails.
fn go_on_after(open: &mut OpenReview, name: &str) {
    let (work, entry) = open.parts();
    let inputs = callers_inputs(work, entry).into_iter();
    let mut later = inputs.skip_while(|input| *input != name).skip(1);
    match later.find(|input| is_missing(input, entry)).cloned() {
        Some(next) => ask_for_call_argument(open, &next),
        None => ask_to_call(open),
    }
}

/// The inputs that the wrapper does not pin, hide or build.
fn callers_inputs<'w>(work: &'w Work, entry: &CatalogEntry) -> Vec<&'w String> {
    let names = work.inputs.names().iter();
    names
        .filter(|name| entry.is_given_by_callers(name))
        .collect()
}

fn missing_argument<'w>(work: &'w Work, entry: &CatalogEntry) -> Option<&'w String> {
    let mut inputs = callers_inputs(work, entry).into_iter();
    inputs.find(|name| is_missing(name, entry))
}

fn is_missing(name: &str, entry: &CatalogEntry) -> bool {
    let field = entry.input_field(name);
    field.is_some_and(|field| field.required) && entry.typed_value(name).is_none()
}

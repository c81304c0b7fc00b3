//! Calling the tool again with one argument changed, without going through the form.

use serde_json::Value;

use crate::problem::Result;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::panes::Pane;
use crate::tui::panes::inputs::keys::value_hint;
use crate::tui::state::{App, CatalogEntry, Tone, Work};

impl App {
    /// Starts from the selected sample's arguments, and asks for the one most likely to change.
    pub fn start_quick_call(&mut self) {
        let Some((work, _)) = self.open() else { return };
        if self.catalog.server.is_none() {
            return self.say(
                Tone::Warning,
                "There is no running server to call. Start with -- COMMAND, --mcp or --server.",
            );
        }
        let selected = work
            .samples
            .selected()
            .filter(|_| work.pane == Pane::Samples);
        if let Some(sample) = selected.map(|tried| &tried.sample)
            && let Some(known) = sample.arguments.as_deref().cloned()
        {
            let read_back = || work.wrapper.plan.inputs.new_values_in(&known);
            let input = sample.input.clone().or_else(read_back);
            self.change_arguments(|entry| {
                entry.arguments = known;
                entry.new_values.extend(input.unwrap_or_default());
            });
        }
        let Some((work, entry)) = self.open() else {
            return;
        };
        let inputs = callers_inputs(work, entry);
        let last = work
            .last_argument
            .as_ref()
            .filter(|last| inputs.contains(last));
        let first = missing_argument(work, entry)
            .or(last)
            .or(inputs.first().copied());
        match first.cloned() {
            Some(name) => self.ask_for_call_argument(&name),
            None => self.ask_to_call(),
        }
    }

    fn ask_for_call_argument(&mut self, name: &str) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let field = entry.input_field(name);
        let current = entry
            .typed_value(name)
            .map(typed::text_of)
            .unwrap_or_default();
        let title = format!("Call {} with {name}", entry.wrapper_name());
        let hint = field.map(value_hint).unwrap_or_default();
        let [read, set, stepped] = [name; 3].map(str::to_owned);
        let go_on = move |app: &mut Self, value| {
            app.set_call_argument(&set, value);
            app.go_on_after(&set);
        };
        let prompt = Prompt::new(
            title,
            move |app, text| app.optional_argument(text, &read),
            go_on,
        )
        .with_tab("another argument", move |prompt, by, app| {
            app.step_call_argument(prompt, &stepped, by)
        });
        self.prompt(prompt.with_hint(hint).suggesting(current));
    }

    /// With nothing typed, the argument is left out.
    fn optional_argument(&self, text: &str, name: &str) -> Result<Option<Value>> {
        (!text.is_empty())
            .then(|| self.typed_argument(text, name))
            .transpose()
    }

    /// Keeps what is typed, and asks for a neighbouring argument.
    fn step_call_argument(&mut self, prompt: Prompt, name: &str, by: isize) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let inputs = callers_inputs(work, entry);
        let place = inputs.iter().position(|input| *input == name);
        let next =
            (place.unwrap_or_default() as isize + by).rem_euclid(inputs.len().max(1) as isize);
        let next = inputs
            .get(next as usize)
            .map_or(name, |next| next)
            .to_owned();
        let Ok(value) = self.optional_argument(prompt.text(), name) else {
            return prompt.changed(self);
        };
        self.set_call_argument(name, value);
        self.ask_for_call_argument(&next);
    }

    fn set_call_argument(&mut self, name: &str, value: Option<Value>) {
        self.change_arguments(|entry| entry.set_typed_value(name, value));
        if let Some(work) = &mut self.work {
            work.last_argument = Some(name.to_owned());
        }
    }

    /// Goes on to a later argument that is required and missing, or else to the call. An earlier one
    /// was left out on purpose, to see how the tool fails.
    fn go_on_after(&mut self, name: &str) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let inputs = callers_inputs(work, entry).into_iter();
        let mut later = inputs.skip_while(|input| *input != name).skip(1);
        match later.find(|input| is_missing(input, entry)).cloned() {
            Some(next) => self.ask_for_call_argument(&next),
            None => self.ask_to_call(),
        }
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

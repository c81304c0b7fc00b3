//! Building an argument from new inputs, and changing those.

use crossterm::event::{KeyCode, KeyEvent};
use serde_json::{Map, Value};

use super::keys::{known_value, shape_input};
use super::marking::{Marked, Marking};
use crate::building::{NewInput, Quote};
use crate::hints::quoting_for;
use crate::json;
use crate::json::compact;
use crate::plan::Plan;
use crate::problem::Result;
use crate::review::Input;
use crate::schema::Types;
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::settings::keys::ask_for_own_name;
use crate::tui::state::{CatalogEntry, Text, TextLine, Tone, Work};
use crate::tui::view::KeyHint;

pub const UNQUOTED: &str = "Values are put in as they are, so a caller can write anything there.";

/// The tool's own parameters are safer than any quoting, so they are offered first.
pub fn build_input(open: &mut OpenReview, name: &str) {
    let (work, entry) = open.parts();

    let is_built = matches!(entry.review.inputs.get(name), Some(Input::Built(_)));
    let parameters = entry.analysis.input_for_parameters().filter(|_| !is_built);
    let Some(parameters) = parameters.map(str::to_owned) else {
        return start_marking(open, name);
    };
    if parameters == name {
        // Built parameters would be of no use while a caller can still write the query.
        return match open_query(work, entry) {
            Some(query) => build_parameters(open, &query, name),
            None => start_marking(open, name),
        };
    }
    let [pinned, marked] = [name; 2].map(str::to_owned);
    let items = vec![
        MenuItem::new(
            format!("In {parameters}, with {name} pinned"),
            move |open| build_parameters(open, &pinned, &parameters),
        )
        .with_note("The tool keeps them apart from the text, which is safer than any quoting."),
        MenuItem::new(format!("In the text of {name}"), move |open| {
            start_marking(open, &marked)
        })
        .with_note("Each value is quoted."),
    ];
    open.menu("Where do the caller's values go?", items);
}

fn build_parameters(open: &mut OpenReview, text_input: &str, parameters: &str) {
    let (work, entry) = open.parts();
    let has_values = |value: &&Value| !["[]", "{}", "null"].contains(&&*compact(value));
    let text = known_value(text_input, work, entry).cloned();
    if text.is_none()
        || known_value(parameters, work, entry)
            .filter(has_values)
            .is_none()
    {
        let call = open.key(Action::QuickCall);
        return open.say(Tone::Warning, format_args!("First call the tool ({call}) with a placeholder in {text_input} and its value in {parameters}."));
    }
    shape_input(open, text_input, text.map(Input::Pin));
    start_marking(open, parameters);
}

fn start_marking(open: &mut OpenReview, name: &str) {
    let (work, entry) = open.parts();
    let (marking, text) = Marking::new(name, known_value(name, work, entry).cloned(), entry);
    open.prompt(marking_prompt(marking.clone(), text).mark_first(marking.parts()));
}

/// Gives the prompt back if the key is to be typed.
fn on_marking_key(
    open: &mut OpenReview,
    mut prompt: Prompt,
    key: KeyEvent,
    marking: &Marking,
) -> Option<Prompt> {
    match key.code {
        KeyCode::Down | KeyCode::Up => {
            let steps = if key.code == KeyCode::Down {
                1
            } else {
                Quote::ALL.len() - 1
            };
            let next = marking.with_next_quote(steps);
            open.prompt(
                marking_prompt(next.clone(), prompt.text().to_owned()).mark_first(next.parts()),
            );
        }
        code if prompt.move_mark(code, marking.parts()) => prompt.changed(open.app),
        _ => {
            let (opening, closing) = if marking.is_json {
                ("\"{", "}\"")
            } else {
                ("{", "}")
            };
            prompt.start_field(key, opening, closing);
            return Some(prompt);
        }
    }
    None
}

fn take_template(open: &mut OpenReview, input: &str, marked: &Marked) {
    open.change(format!("build {input} from new inputs"), |entry| {
        entry
            .review
            .new_inputs
            .clone_from(&marked.review.new_inputs);
        entry.review.inputs.clone_from(&marked.review.inputs);
        entry.settle_input(input);
        entry.new_values.extend(marked.examples.clone());
        entry.read_inputs_of_samples();
    });
    ask_for_own_name(open);
}

/// A key that does not change the input itself opens the template that has it.
pub fn on_new_input(open: &mut OpenReview, action: Action, name: &str, input: &NewInput) {
    let keyword = |keyword: &str| {
        input
            .schema()
            .get(keyword)
            .map(typed::text_of)
            .unwrap_or_default()
    };
    let prompt = match action {
        Action::SetDefault => {
            let read = |text: &str, input: &NewInput| {
                let types = Types::from(input.json_type());
                input.with(
                    "default",
                    typed::optional(text, |text| typed::value(text, types))?,
                )
            };
            new_input_prompt(format!("When callers leave {name} out, use"), name, read)
                .with_hint("Empty makes it required.")
                .suggesting(keyword("default"))
        }
        Action::DescribeInput => {
            let read = |text: &str, input: &NewInput| {
                input.with(
                    "description",
                    typed::optional(text, |text| Ok(text.into()))?,
                )
            };
            new_input_prompt(format!("What callers are told of {name}"), name, read)
                .suggesting(keyword("description"))
        }
        Action::RenameInput => {
            let read = |text: &str, _: &NewInput| json::typed(json::parse(text)?);
            new_input_prompt(format!("The JSON Schema of {name}"), name, read)
                .with_hint(r#"Add "minimum", "enum" or "pattern" to narrow it."#)
                .editing(compact(input.schema()))
        }
        _ => {
            let built = open.entry().review.built_with(name).cloned();
            return built
                .into_iter()
                .for_each(|built| build_input(open, &built));
        }
    };
    open.prompt(prompt);
}

impl CatalogEntry {
    /// A sample that the templates do not fit keeps no input, and still tests the outcomes.
    fn read_inputs_of_samples(&mut self) {
        let inputs = Plan::new(&self.review, &self.analysis).inputs;
        for sample in &mut self.samples {
            let fitting = sample
                .arguments
                .as_deref()
                .filter(|arguments| inputs.new_values_in(arguments).is_some());
            sample.input = fitting.map(|arguments| inputs.input_for(arguments));
        }
    }
}

/// An input that callers can give, and in which the samples have SQL.
fn open_query(work: &Work, entry: &CatalogEntry) -> Option<String> {
    let is_open_query = |name: &&String| {
        let text = known_value(name, work, entry).and_then(Value::as_str);
        entry.review.exposed(name).is_some()
            && text.is_some_and(|text| quoting_for(name, text) == Quote::Sql)
    };
    work.inputs.names().iter().find(is_open_query).cloned()
}

fn marking_prompt(marking: Marking, text: String) -> Prompt {
    let title = format!("Build {} from new inputs", marking.input);
    let (read, shown, input) = (marking.clone(), marking.clone(), marking.input.clone());
    let keys = vec![
        KeyHint::new("tab", "next part"),
        KeyHint::new("→", "mark more"),
        KeyHint::new("↑ ↓", "quoting"),
    ];
    Prompt::new(
        title,
        move |open, text| read.read(text, open.entry()),
        move |open, marked| take_template(open, &input, &marked),
    )
    .with_hint("Type a name over each part that a caller may choose. The rest stays fixed.")
    .editing(text)
    .showing_data(move |open, text| preview(&shown, text, open.entry()))
    .with_keys(keys, move |prompt, key, open| {
        on_marking_key(open, prompt, key, &marking)
    })
}

fn preview(marking: &Marking, text: &str, entry: &CatalogEntry) -> Text {
    let marked = marking.read(text, entry).ok();
    let is_quoted = marked
        .as_ref()
        .map_or(!marking.is_json, |marked| marked.template.quote.is_some());
    let mut lines = Text::from_iter(is_quoted.then(|| match marking.quote {
        Quote::None => TextLine::warning(format!("Quoting: none. {UNQUOTED}")),
        quote => TextLine::plain(format!("Quoting: {}", quote.name())),
    }));
    let Some(marked) = marked else {
        return lines;
    };
    lines.push(TextLine::plain("A caller gives"));
    for (name, input) in &marked.review.new_inputs {
        let example = marked
            .examples
            .get(name)
            .map(|example| format!(", such as {}", compact(example)));
        lines.push(TextLine::good(format!(
            "  {name}: {}{}",
            Types::from(input.json_type()),
            example.unwrap_or_default()
        )));
    }
    let (values, argument) = marked.trial();
    lines.extend(trial_lines(&values, argument));
    lines
}

/// What the tool gets for these values.
pub fn trial_lines(values: &Map<String, Value>, argument: Result<Value>) -> Text {
    vec![
        TextLine::plain(format!("For {}, the tool gets", compact(values))),
        match argument {
            Ok(argument) => TextLine::good(format!("  {}", typed::text_of(&argument))),
            Err(problem) => TextLine::bad(format!("  no call: {problem}")),
        },
    ]
}

/// `read` makes the changed input from the text and the input as it is.
fn new_input_prompt(
    title: String,
    name: &str,
    read: fn(&str, &NewInput) -> Result<NewInput>,
) -> Prompt {
    let [name, label] = [name.to_owned(), format!("change the input {name}")];
    let check = move |open: &OpenReview, text: &str| {
        let review = &open.entry().review;
        let mut inputs = review.new_inputs.clone();
        if let Some(input) = inputs.get_mut(&name) {
            *input = read(text, input)?;
        }
        review
            .templates()
            .try_for_each(|(_, template)| template.check(&inputs))?;
        Ok(inputs)
    };
    Prompt::new(title, check, move |open, inputs| {
        open.edit(label, |review, _| review.new_inputs.clone_from(&inputs))
    })
}

//! Keys in the form of arguments, and calling the tool with them.

use std::sync::Arc;

use serde_json::Value;

use crate::capability::is_masked;
use crate::json;
use crate::json::compact;
use crate::plan::check_argument;
use crate::problem::Result;
use crate::schema::validate;
use crate::source::{CallCapability, Server};
use crate::tui::dialogs::Prompt;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::inputs::keys::{input_value, selected_input, value_hint};
use crate::tui::panes::samples::keys::json_text;
use crate::tui::state::{App, CatalogEntry, EntryIndex, Move, TextLine, Tone};

pub fn on_arguments(open: &mut OpenReview, action: Action) {
    let entry = open.entry();
    match action {
        Action::Call => ask_to_call(open),
        Action::RawArguments => open.prompt(
            Prompt::new(
                "Arguments",
                |_, text| json::typed(json::parse(text)?),
                |open, typed| change_arguments(open, |entry| entry.arguments = typed),
            )
            .with_hint("A JSON object.")
            .suggesting(compact(&entry.arguments))
            .for_json(),
        ),
        _ => on_argument(open, action),
    }
}

fn on_argument(open: &mut OpenReview, action: Action) {
    let entry = open.entry();
    let Some((name, field)) = selected_input(open) else {
        return;
    };
    if !entry.is_given_by_callers(&name) {
        return open.say(
            Tone::Plain,
            format_args!("The wrapper pins, hides or builds {name}."),
        );
    }
    match action {
        Action::SetArgument => {
            let current = entry.typed_value(&name).map(compact).unwrap_or_default();
            let (title, input) = (name.clone(), name.clone());
            let set = move |open: &mut OpenReview, value| {
                change_arguments(open, |entry| entry.set_typed_value(&name, Some(value)));
                open.go(Move::DOWN);
            };
            let prompt = Prompt::new(
                title,
                move |open, text| typed_argument(open, text, &input),
                set,
            );
            open.prompt(prompt.with_hint(value_hint(field)).suggesting(current));
        }
        Action::ClearArgument => change_arguments(open, |entry| entry.set_typed_value(&name, None)),
        _ => {}
    }
}

pub fn typed_argument(open: &OpenReview, text: &str, input: &str) -> Result<Value> {
    let entry = open.entry();
    let value = input_value(text, input, entry)?;
    let checked = match entry.review.new_inputs.get(input) {
        Some(new) => new.check(&value),
        None => check_argument(&entry.analysis, input, &value),
    };
    checked.map(|()| value)
}

pub fn change_arguments(open: &mut OpenReview, change: impl FnOnce(&mut CatalogEntry)) {
    let index = open.index();
    if let Some(entry) = open.app.catalog.entry_mut(index) {
        change(entry);
    }
    open.app.refresh();
}

/// Always asks, whatever the server claims about the tool.
pub fn ask_to_call(open: &mut OpenReview) {
    let (work, entry) = open.parts();
    let Some(server) = open.app.catalog.server.clone() else {
        return;
    };
    let capability = &entry.analysis.capability;
    // The tool is called as the wrapper would call it, with its pins.
    let inputs = &work.wrapper.plan.inputs;
    let call = match inputs.call_for(&entry.typed_input(inputs)) {
        Ok(call) => call,
        Err(problem) => {
            return open.complain(format_args!("The tool is not called: {problem}"));
        }
    };
    let arguments = &call.arguments;
    if let Some((name, _)) = arguments.iter().find(|(_, value)| is_masked(value)) {
        let key = open.key(Action::QuickCall);
        return open.complain(format_args!(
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
    open.question(&format!("Call {name}?"), text, |open| {
        call_tool(open, server, CallCapability { call, plan })
    });
}

/// The tools of one server share many inputs, such as `owner` or `repo_path`.
pub fn start_from_last_arguments(app: &mut App, index: EntryIndex) {
    let Some(entry) = app
        .catalog
        .entry_mut(index)
        .filter(|entry| entry.arguments.is_empty())
    else {
        return;
    };
    let mut arguments = app.last_answers.arguments.clone();
    arguments.retain(|name, value| {
        entry.analysis.inputs.root().member(name).is_some()
            && check_argument(&entry.analysis, name, value).is_ok()
    });
    entry.arguments = arguments;
}

fn call_tool(open: &mut OpenReview, server: Arc<Server>, request: CallCapability) {
    open.app.last_answers.arguments = open.entry().arguments.clone();
    let (label, index) = (format!("Calling {}", request.name()), open.index());
    open.app
        .ask(label, server, request.clone(), move |app, result| {
            app.add_calls_to(index, "result", vec![request.recorded_with(result)])
        });
}

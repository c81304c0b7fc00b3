//! Typing a jq expression, with what it gives for the selected sample in view.

use std::time::Duration;

use serde_json::Value;

use super::computing::replace_output;
use super::keys::shape_output;
use crate::capability::Parse;
use crate::edit::Decision;
use crate::jq;
use crate::jq::{Expression, JqFault};
use crate::problem::{Result, problem};
use crate::review::{Output, kept_fields};
use crate::schema::FieldPath;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::parsing::formats::choose_parse;
use crate::tui::panes::parsing::keys::set_parse;
use crate::tui::panes::rule::cases::ask_for_value;
use crate::tui::panes::rule::keys::edit_rule;
use crate::tui::state::{Text, TextLine};
use crate::worker::Stopped;

/// The screen waits this long for an expression after each key, and a little longer after the last.
const TIME_WHILE_TYPING: Duration = Duration::from_millis(200);
const TIME_TO_ACCEPT: Duration = Duration::from_secs(1);
const NAME_HINT: &str = "Its name in the wrapper's output.";

/// What a typed expression is for. An output's source is given from the top of the result.
#[derive(Clone)]
pub enum JqTarget {
    /// It shapes the field's own output.
    Field(Output),
    /// It gives one more output, beside the field.
    NewOutput(FieldPath),
    /// It replaces the expression of a computed output.
    Computed(Output),
    Rule(FieldPath),
    Parse(Box<Parse>),
}

impl JqTarget {
    fn source(&self) -> &FieldPath {
        match self {
            Self::Field(output) | Self::Computed(output) => &output.source,
            Self::NewOutput(source) | Self::Rule(source) => source,
            Self::Parse(parse) => &parse.source,
        }
    }
}

pub fn ask_for_expression(open: &mut OpenReview, target: JqTarget) {
    let entry = open.entry();
    let current = match &target {
        JqTarget::Field(output) | JqTarget::Computed(output) => output.jq.clone(),
        JqTarget::NewOutput(_) => None,
        JqTarget::Rule(source) => entry.rule_for(source).jq,
        JqTarget::Parse(parse) => parse.jq.clone(),
    };
    let (title, shown) = (format!("jq on {}", target.source()), target.clone());
    let checked = target.clone();
    let prompt = Prompt::new(
        title,
        move |open, text| typed::optional(text, |text| quick_expression(open, &checked, text)),
        |open, jq| set_expression(open, target, jq),
    )
    .with_hint("`.` is the value. It must give one value. Empty for no expression.")
    .editing(current.map(String::from).unwrap_or_default())
    .showing_data(move |open, text| computed_so_far(open, &shown, text));
    open.prompt(prompt);
}

/// The value at the source in the selected sample. Inside a list, that is the first item's.
fn value_in_view(open: &OpenReview, target: &JqTarget) -> Option<Value> {
    let work = open.work();
    let tried = work.samples.selected()?;
    work.wrapper
        .plan
        .reading(&tried.sample.result)
        .all_at(target.source())
        .into_iter()
        .next()
}

/// One that hangs would hold up the screen for each sample in turn.
fn quick_expression(open: &OpenReview, target: &JqTarget, text: &str) -> Result<Expression> {
    let (jq, value) = (Expression::new(text)?, value_in_view(open, target));
    match value.map(|value| jq::within(TIME_TO_ACCEPT, || jq.run(&value))) {
        Some(Err(JqFault::Stopped(why))) => {
            Err(problem!("it {why}").next("Simplify it, or write it into the review's file."))
        }
        _ => Ok(jq),
    }
}

fn computed_so_far(open: &OpenReview, target: &JqTarget, text: &str) -> Text {
    let Ok(jq) = Expression::new(if text.trim().is_empty() { "." } else { text }) else {
        return Text::new();
    };
    match value_in_view(open, target).map(|value| jq::within(TIME_WHILE_TYPING, || jq.run(&value)))
    {
        None => vec![TextLine::warning(
            "The selected sample has no value here to try it on.",
        )],
        Some(Ok(None)) => vec![TextLine::warning("It gives no value for this sample.")],
        Some(Ok(Some(value))) => Prompt::data_preview(&value, open.app.size),
        Some(Err(JqFault::Stopped(Stopped::OutOfTime(_)))) => {
            vec![TextLine::warning(
                "It takes too long to show while you type.",
            )]
        }
        Some(Err(fault)) => vec![TextLine::bad(format!("It {fault}."))],
    }
}

fn set_expression(open: &mut OpenReview, target: JqTarget, jq: Option<Expression>) {
    let gives = jq
        .as_ref()
        .zip(value_in_view(open, &target))
        .and_then(|(jq, value)| jq.run(&value).ok()?);
    let gives_no_list = gives.is_some_and(|value| !value.is_array());
    // The recorded types were those of the old expression, and `each` is only for a list.
    let with_jq = |old: &Output| Output {
        jq: jq.clone(),
        computed_type: None,
        item_type: None,
        each: old.each.clone().filter(|_| !gives_no_list),
        extract: None,
        rename: Some(old.name().to_owned()),
        ..old.clone()
    };
    match (&target, &jq) {
        (JqTarget::Field(Output { jq: None, .. }) | JqTarget::NewOutput(_), None) => {}
        (JqTarget::Field(old), _) => shape_output(open, Decision::Compute(with_jq(old))),
        (JqTarget::Computed(old), _) => replace_output(
            open,
            old,
            jq.as_ref().map(|_| with_jq(old).beside_its_field()),
        ),
        (JqTarget::NewOutput(source), Some(jq)) => {
            let output = Output::computed(source.clone(), "value", jq.clone()).beside_its_field();
            ask_to_name_new_output(open, output);
        }
        (JqTarget::Rule(source), _) => {
            edit_rule(open, source, |rule| {
                rule.jq.clone_from(&jq);
                rule.cases.retain(|case| case.outcome.is_some());
            });
            open.show(Pane::Rule(source.clone()));
            if open.entry().rule_for(source).cases.is_empty() {
                ask_for_value(open, source);
            }
        }
        (JqTarget::Parse(parse), _) => {
            set_parse(
                open,
                Parse {
                    jq,
                    ..Parse::clone(parse)
                },
            );
            choose_parse(open);
        }
    }
}

/// The name, unless another output beside this one has it.
fn free_output_name(open: &OpenReview, text: &str, source: &FieldPath) -> Result<String> {
    let name = typed::name(text)?;
    let list = source.in_list().map(|inside| inside.list);
    let outputs = &open.work().wrapper.plan.outputs;
    let is_taken = kept_fields(outputs).iter().any(|kept| {
        kept.output.name() == name && kept.path.in_list().map(|inside| inside.list) == list
    });
    if is_taken {
        return Err(problem!("an output is named {name} already").next("Choose another name."));
    }
    Ok(name)
}

fn ask_to_name_new_output(open: &mut OpenReview, output: Output) {
    let source = output.source.clone();
    let prompt = Prompt::new(
        "Return it as",
        move |open, text| free_output_name(open, text, &source).map(Some),
        move |open, rename| shape_output(open, Decision::Keep(Output { rename, ..output })),
    );
    open.prompt(prompt.with_hint(NAME_HINT));
}

pub fn ask_to_rename_computed(open: &mut OpenReview, old: Output) {
    let (name, before) = (old.name().to_owned(), old.clone());
    let read = move |open: &OpenReview, text: &str| match text.trim() == before.name() {
        true => Ok(before.rename.clone()),
        false => free_output_name(open, text, &before.source).map(Some),
    };
    let rename = move |open: &mut OpenReview, rename| {
        replace_output(
            open,
            &old,
            Some(Output {
                rename,
                ..old.clone()
            }),
        )
    };
    open.prompt(
        Prompt::new(format!("Return {name} as"), read, rename)
            .with_hint(NAME_HINT)
            .suggesting(name),
    );
}

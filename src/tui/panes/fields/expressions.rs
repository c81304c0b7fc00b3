//! Typing a jq expression, with what it gives for the selected sample in view.

use std::time::Duration;

use serde_json::Value;

use crate::capability::Parse;
use crate::edit::Decision;
use crate::jq;
use crate::jq::{Expression, JqFault};
use crate::problem::{Result, problem};
use crate::review::{Output, kept_fields};
use crate::schema::FieldPath;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::panes::Pane;
use crate::tui::state::{App, Text, TextLine};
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

impl App {
    pub fn ask_for_expression(&mut self, target: JqTarget) {
        let Some((_, entry)) = self.open() else {
            return;
        };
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
            move |app, text| typed::optional(text, |text| app.quick_expression(&checked, text)),
            |app, jq| app.set_expression(target, jq),
        )
        .with_hint("`.` is the value. It must give one value. Empty for no expression.")
        .editing(current.map(String::from).unwrap_or_default())
        .showing_data(move |app, text| app.computed_so_far(&shown, text));
        self.prompt(prompt);
    }

    /// The value at the source in the selected sample. Inside a list, that is the first item's.
    fn value_in_view(&self, target: &JqTarget) -> Option<Value> {
        let (work, _) = self.open()?;
        let tried = work.samples.selected()?;
        work.wrapper
            .plan
            .reading(&tried.sample.result)
            .all_at(target.source())
            .into_iter()
            .next()
    }

    /// One that hangs would hold up the screen for each sample in turn.
    fn quick_expression(&self, target: &JqTarget, text: &str) -> Result<Expression> {
        let (jq, value) = (Expression::new(text)?, self.value_in_view(target));
        match value.map(|value| jq::within(TIME_TO_ACCEPT, || jq.run(&value))) {
            Some(Err(JqFault::Stopped(why))) => {
                Err(problem!("it {why}").next("Simplify it, or write it into the review's file."))
            }
            _ => Ok(jq),
        }
    }

    pub fn computed_so_far(&self, target: &JqTarget, text: &str) -> Text {
        let Ok(jq) = Expression::new(if text.trim().is_empty() { "." } else { text }) else {
            return Text::new();
        };
        match self
            .value_in_view(target)
            .map(|value| jq::within(TIME_WHILE_TYPING, || jq.run(&value)))
        {
            None => vec![TextLine::warning(
                "The selected sample has no value here to try it on.",
            )],
            Some(Ok(None)) => vec![TextLine::warning("It gives no value for this sample.")],
            Some(Ok(Some(value))) => Prompt::data_preview(&value, self.size),
            Some(Err(JqFault::Stopped(Stopped::OutOfTime(_)))) => {
                vec![TextLine::warning(
                    "It takes too long to show while you type.",
                )]
            }
            Some(Err(fault)) => vec![TextLine::bad(format!("It {fault}."))],
        }
    }

    fn set_expression(&mut self, target: JqTarget, jq: Option<Expression>) {
        let gives = jq
            .as_ref()
            .zip(self.value_in_view(&target))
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
            (JqTarget::Field(old), _) => self.shape_output(Decision::Compute(with_jq(old))),
            (JqTarget::Computed(old), _) => {
                self.replace_output(old, jq.as_ref().map(|_| with_jq(old).beside_its_field()))
            }
            (JqTarget::NewOutput(source), Some(jq)) => {
                let output =
                    Output::computed(source.clone(), "value", jq.clone()).beside_its_field();
                self.ask_to_name_new_output(output);
            }
            (JqTarget::Rule(source), _) => {
                self.edit_rule(source, |rule| {
                    rule.jq.clone_from(&jq);
                    rule.cases.retain(|case| case.outcome.is_some());
                });
                self.show(Pane::Rule(source.clone()));
                if self
                    .open()
                    .is_some_and(|(_, entry)| entry.rule_for(source).cases.is_empty())
                {
                    self.ask_for_value(source);
                }
            }
            (JqTarget::Parse(parse), _) => {
                self.set_parse(Parse {
                    jq,
                    ..Parse::clone(parse)
                });
                self.choose_parse();
            }
        }
    }

    /// The name, unless another output beside this one has it.
    fn free_output_name(&self, text: &str, source: &FieldPath) -> Result<String> {
        let name = typed::name(text)?;
        let list = source.in_list().map(|inside| inside.list);
        let outputs = self
            .work
            .as_ref()
            .map_or(&[][..], |work| &work.wrapper.plan.outputs);
        let is_taken = kept_fields(outputs).iter().any(|kept| {
            kept.output.name() == name && kept.path.in_list().map(|inside| inside.list) == list
        });
        if is_taken {
            return Err(problem!("an output is named {name} already").next("Choose another name."));
        }
        Ok(name)
    }

    fn ask_to_name_new_output(&mut self, output: Output) {
        let source = output.source.clone();
        let prompt = Prompt::new(
            "Return it as",
            move |app, text| app.free_output_name(text, &source).map(Some),
            move |app, rename| app.shape_output(Decision::Keep(Output { rename, ..output })),
        );
        self.prompt(prompt.with_hint(NAME_HINT));
    }

    pub fn ask_to_rename_computed(&mut self, old: Output) {
        let (name, before) = (old.name().to_owned(), old.clone());
        let read = move |app: &Self, text: &str| match text.trim() == before.name() {
            true => Ok(before.rename.clone()),
            false => app.free_output_name(text, &before.source).map(Some),
        };
        let rename = move |app: &mut Self, rename| {
            app.replace_output(
                &old,
                Some(Output {
                    rename,
                    ..old.clone()
                }),
            )
        };
        self.prompt(
            Prompt::new(format!("Return {name} as"), read, rename)
                .with_hint(NAME_HINT)
                .suggesting(name),
        );
    }
}

//! What a hand-written review can get wrong.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Input, OnError, Review};
use crate::capability::CONTENT;
use crate::hints::Subject;
use crate::problem::{Problem, Result, problem};
use crate::schema::{FieldPath, JsonType, Projection, is_spellable, validate};
use crate::text::nearest;

/// Checks the name of an outcome, an output, an input or the wrapper.
pub fn check_name(name: &str) -> Result<()> {
    if is_spellable(name) {
        Ok(())
    } else {
        Err(problem!(
            "a name cannot be blank or hold control characters"
        ))
    }
}

/// Checks a constant against the schema of the input that it is for.
pub fn check_pin(subject: &Subject, input: &str, value: &Value) -> Result<()> {
    let mut alone = Projection::new(&subject.capability.input_schema, &subject.inputs);
    alone.keep(input, subject.inputs.root().member(input), true);
    validate(&alone.finish(), &json!({input: value})).map_err(|misfit| Problem::new(misfit.cause))
}

/// Refuses a path that the schema rules out, or that is a slip of the keys away from a declared one.
pub(super) fn check_path(subject: &Subject, path: &FieldPath) -> Result<()> {
    let (holder, depth) = subject.outputs.deepest(path);
    let Some(name) = path.names().get(depth) else {
        return Ok(());
    };
    let near = nearest(name, holder.members().map(|(name, _)| name));
    let is_slip = near.is_some_and(|(_, slips)| slips <= 2 && slips * 3 <= name.len())
        && path.names() != [CONTENT];
    let is_shut = !holder.is_open() || depth == 0 && subject.capability.returns_raw_content();
    if !is_shut && !is_slip {
        return Ok(());
    }
    let missing = problem!("the output schema has no field {}", path.source());
    Err(
        match near.map(|(near, _)| path.head(depth).child(near).source()) {
            Some(near) if is_shut => missing.next(format_args!("The nearest is {near}.")),
            Some(near) => missing.next(format_args!(
                "The nearest is {near}. If the tool does send this one, list it under \"seen\"."
            )),
            None => missing.next(format_args!(
                "The nearest is {}, which is {} and has no fields.",
                path.head(depth).source(),
                holder.type_name()
            )),
        },
    )
}

impl Review {
    /// The first thing that the review says and the capability rules out.
    pub fn check(&self, subject: &Subject) -> Result<()> {
        for (key, path) in self.mentions() {
            check_path(subject, path).map_err(|problem| problem.at(key))?;
        }
        self.check_names()?;
        self.check_outputs(subject)?;
        self.check_inputs(subject)?;
        if let Some(rule) = self
            .rules
            .iter()
            .find(|rule| self.rejected.contains(&rule.source))
        {
            return Err(
                problem!("{} has a rule and is also rejected", rule.source.source())
                    .at("rejected")
                    .next("Remove one of the two."),
            );
        }
        if let OnError::FailWith(path) = &self.on_error
            && !subject.is_raw_content(path)
            && !subject.types_at(path).has(JsonType::String)
        {
            return Err(
                problem!("{} is not text, so it cannot be a message", path.source())
                    .at("on_error")
                    .next("Name a string field."),
            );
        }

        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        for (n, rule) in self.rules.iter().enumerate() {
            let mut outcomes = rule.arms().filter_map(|arm| rule.outcome(arm));
            outcomes
                .try_for_each(check_name)
                .map_err(|problem| problem.at(format_args!("rules[{n}]")))?;
        }
        let on_error = match &self.on_error {
            OnError::Outcome(name) => Some(name),
            _ => None,
        };
        let named = [
            ("name", self.name.as_ref()),
            ("source_id", self.source_id.as_ref()),
            ("default_outcome", self.default_outcome.as_ref()),
            ("on_error", on_error),
        ];
        named.into_iter().try_for_each(|(key, name)| {
            name.map_or(Ok(()), |name| {
                check_name(name).map_err(|problem| problem.at(key))
            })
        })
    }

    fn check_outputs(&self, subject: &Subject) -> Result<()> {
        let mut names = HashSet::new();
        for (n, output) in self.outputs.iter().flatten().enumerate() {
            let here = |problem: Problem| problem.at(format_args!("outputs[{n}]"));
            check_name(output.name()).map_err(here)?;
            if !names.insert(output.name()) {
                return Err(here(
                    problem!("two outputs are named {}", output.name())
                        .next("Give one of them another name with \"as\"."),
                ));
            }
            if output.extract.is_some() && !subject.can_hold_blocks(&output.source) {
                return Err(here(
                    problem!("{} is not a list of content blocks", output.source.source())
                        .next("Remove \"extract\"."),
                ));
            }
        }
        Ok(())
    }

    fn check_inputs(&self, subject: &Subject) -> Result<()> {
        let inputs = subject.inputs.root();
        for (name, shaping) in &self.inputs {
            let here = |problem: Problem| problem.at(format_args!("inputs.{name}"));
            let Some(field) = inputs.member(name) else {
                let near = nearest(name, inputs.members().map(|(name, _)| name))
                    .map_or("It takes none.".into(), |(near, _)| {
                        format!("The nearest is {near}.")
                    });
                return Err(here(
                    problem!("the capability has no such input").next(near),
                ));
            };
            match shaping {
                Input::Pin(value) => check_pin(subject, name, value)
                    .map_err(|problem| here(problem.next("Pin a value that fits.")))?,
                Input::Hide if field.required => {
                    return Err(here(
                        problem!("a required input cannot be hidden").next("Pin it to a value."),
                    ));
                }
                Input::Hide => {}
                Input::Rename(new) => {
                    check_name(new).map_err(here)?;
                    if inputs
                        .members()
                        .any(|(other, _)| other != name && self.exposed(other) == Some(new))
                    {
                        return Err(here(
                            problem!("two inputs are named {new}").next("Choose another name."),
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// What is allowed, but probably not meant.
    pub fn doubts(&self, subject: &Subject) -> Vec<String> {
        let undeclared = self
            .mentions()
            .filter(|(_, path)| subject.outputs.get(path).is_none());
        let undeclared = undeclared.map(|(key, path)| {
            format!(
                "{key}: the schema does not declare {}, so it may never be there",
                path.source()
            )
        });
        let kept: HashSet<&FieldPath> = self
            .outputs
            .iter()
            .flatten()
            .map(|output| &output.source)
            .collect();
        let leaked = self.dropped.iter().filter_map(|path| {
            let holder = (0..=path.depth())
                .map(|depth| path.head(depth))
                .find(|holder| kept.contains(holder))?;
            Some(format!(
                "dropped: {} is still returned, because {} is kept whole",
                path.source(),
                holder.source()
            ))
        });
        undeclared
            .chain(leaked)
            .chain(self.unreachable(subject).iter().map(ToString::to_string))
            .collect()
    }
}

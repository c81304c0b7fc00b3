//! What a review can get wrong. A file, a typed answer and a changed capability are all judged here.

use std::collections::HashMap;
use std::fmt::{self, Display};

use serde_json::{Value, json};

use super::{Input, OnError, Output, Review};
use crate::capability::CONTENT;
use crate::hints::Subject;
use crate::problem::{Problem, Result, problem};
use crate::schema::{FieldPath, JsonType, Projection, is_spellable, validate};
use crate::text::{NearestName, nearest_name};

/// A name is taken for a slip of the keys if it is at most this many edits from a declared one.
const MOST_SLIPS: usize = 2;
/// Short names are all close to each other, so a name must have this many letters for each slip.
const LETTERS_FOR_A_SLIP: usize = 3;

/// Why an input cannot be pinned, hidden or renamed as asked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InputFault {
    NoSuchInput { nearest: Option<String> },
    PinUnfit(Problem),
    RequiredHidden,
    BadName(Problem),
    NameTaken(String),
}

impl Display for InputFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchInput { .. } => f.write_str("the capability has no such input"),
            Self::PinUnfit(problem) | Self::BadName(problem) => problem.fmt(f),
            Self::RequiredHidden => f.write_str("a required input cannot be hidden"),
            Self::NameTaken(name) => write!(f, "two inputs are named {name}"),
        }
    }
}

impl From<InputFault> for Problem {
    fn from(fault: InputFault) -> Self {
        let problem = Self::new(&fault);
        match fault {
            InputFault::NoSuchInput {
                nearest: Some(name),
            } => problem.next(format_args!("The nearest is {name}.")),
            InputFault::NoSuchInput { nearest: None } => problem.next("It takes none."),
            InputFault::PinUnfit(_) => problem.next("Pin a value that fits."),
            InputFault::RequiredHidden => problem.next("Pin it to a value."),
            InputFault::BadName(_) | InputFault::NameTaken(_) => {
                problem.next("Choose another name.")
            }
        }
    }
}

/// Checks the name of an outcome, an output, an input or the wrapper.
pub fn check_name(name: &str) -> Result<()> {
    if is_spellable(name) {
        return Ok(());
    }
    Err(problem!(
        "a name cannot be blank or hold control characters"
    ))
}

/// Checks a value against the schema of the input that it is for.
pub fn check_argument(subject: &Subject, input: &str, value: &Value) -> Result<()> {
    let mut alone = Projection::new(&subject.capability.input_schema, &subject.inputs);
    alone.keep(input, subject.inputs.root().member(input), true);
    validate(&alone.finish(), &json!({input: value})).map_err(|misfit| Problem::new(misfit.cause))
}

/// Whether a run can fail with what is at this path as its message.
pub fn can_be_a_message(subject: &Subject, path: &FieldPath) -> bool {
    subject.is_raw_content(path) || subject.types_at(path).has(JsonType::String)
}

/// Whether a review may name this path.
pub(super) fn allows(subject: &Subject, path: &FieldPath) -> bool {
    check_path(subject, path).is_ok()
}

/// Refuses a path that the schema rules out, or that is a slip of the keys away from a declared one.
fn check_path(subject: &Subject, path: &FieldPath) -> Result<()> {
    let known = subject.outputs.known_part(path);
    let (Some(holder), Some(name)) = (subject.outputs.get(&known), path.name_at(known.depth()))
    else {
        return Ok(());
    };
    let nearest = nearest_name(name, holder.members().map(|(name, _)| name));
    let is_slip =
        nearest.as_ref().is_some_and(|near| is_slip(name, near)) && *path != FieldPath::of(CONTENT);
    let is_closed =
        !holder.is_open() || known.is_root() && subject.capability.returns_raw_content();
    if !is_closed && !is_slip {
        return Ok(());
    }
    let advice = match nearest.map(|near| known.child(near.name).source()) {
        Some(near) if is_closed => format!("The nearest is {near}."),
        Some(near) => format!(
            "The nearest is {near}. If the tool does send this one, list it under \"seen\"."
        ),
        None => format!(
            "The nearest is {}, which is {} and has no fields.",
            known.source(),
            holder.type_name()
        ),
    };
    Err(problem!("the output schema has no field {}", path.source()).next(advice))
}

fn is_slip(name: &str, nearest: &NearestName) -> bool {
    nearest.slips <= MOST_SLIPS && nearest.slips * LETTERS_FOR_A_SLIP <= name.len()
}

impl Review {
    /// The first thing that the review says and the capability rules out.
    pub(super) fn check(&self, subject: &Subject) -> Result<()> {
        self.check_paths(subject)?;
        self.check_names()?;
        self.check_outputs(subject)?;
        for (name, shaping) in &self.inputs {
            if let Some(fault) = self.input_fault(subject, name, shaping) {
                return Err(Problem::from(fault).at(format_args!("inputs.{name}")));
            }
        }
        self.check_routing(subject)
    }

    /// What would be wrong with giving the input `name` this shaping, beside the others as they are.
    pub fn input_fault(
        &self,
        subject: &Subject,
        name: &str,
        shaping: &Input,
    ) -> Option<InputFault> {
        let inputs = subject.inputs.root();
        let mut names = inputs.members().map(|(name, _)| name);
        let Some(field) = inputs.member(name) else {
            let nearest = nearest_name(name, names).map(|near| near.name.to_owned());
            return Some(InputFault::NoSuchInput { nearest });
        };
        match shaping {
            Input::Pin(value) => check_argument(subject, name, value)
                .err()
                .map(InputFault::PinUnfit),
            Input::Hide => field.required.then_some(InputFault::RequiredHidden),
            Input::Rename(new_name) => {
                if let Err(problem) = check_name(new_name) {
                    return Some(InputFault::BadName(problem));
                }
                let is_taken =
                    names.any(|other| other != name && self.exposed(other) == Some(new_name));
                is_taken.then(|| InputFault::NameTaken(new_name.clone()))
            }
        }
    }

    fn check_paths(&self, subject: &Subject) -> Result<()> {
        for mention in self.mentions() {
            if mention.path.is_in_list() {
                let problem = problem!("{} leads into a list", mention.path.source());
                return Err(problem.at(mention.key).next("Name the list itself."));
            }
            check_path(subject, mention.path).map_err(|problem| problem.at(mention.key))?;
        }
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        for (position, rule) in self.rules.iter().enumerate() {
            let mut outcomes = rule.arms().filter_map(|arm| rule.outcome(arm));
            outcomes
                .try_for_each(check_name)
                .map_err(|problem| problem.at(format_args!("rules[{position}]")))?;
        }
        let check = |key: &str, name: Option<&str>| {
            name.map_or(Ok(()), check_name)
                .map_err(|problem| problem.at(key))
        };
        check("name", self.name.as_deref())?;
        check("source_id", self.source_id.as_deref())?;
        check("default_outcome", self.default_outcome.as_deref())?;
        check("on_error", self.on_error.outcome())
    }

    fn check_outputs(&self, subject: &Subject) -> Result<()> {
        let mut sources_by_name = HashMap::new();
        for (position, output) in self.outputs.iter().flatten().enumerate() {
            let here = |problem: Problem| problem.at(format_args!("outputs[{position}]"));
            let name = output.name();
            check_name(name).map_err(here)?;
            if let Some(other) = sources_by_name.insert(name, &output.source) {
                return Err(here(
                    problem!("{other} is returned as {name} already").next("Choose another name."),
                ));
            }
            if output.extract.is_some() && !subject.can_hold_blocks(&output.source) {
                let problem =
                    problem!("{} is not a list of content blocks", output.source.source());
                return Err(here(problem.next("Remove \"extract\".")));
            }
        }
        Ok(())
    }

    /// What would be wrong with the outputs if the field at `path` were returned as `name`.
    pub fn check_output_name(&self, subject: &Subject, path: &FieldPath, name: &str) -> Result<()> {
        let mut outputs = self.kept(subject);
        outputs.retain(|output| output.source != *path);
        outputs.push(Output {
            rename: Some(name.to_owned()),
            ..Output::whole(path.clone())
        });
        let renamed = Self {
            outputs: Some(outputs),
            ..self.decisions()
        };
        renamed
            .check_outputs(subject)
            .map_err(Problem::without_place)
    }

    fn check_routing(&self, subject: &Subject) -> Result<()> {
        if let Some(rule) = self
            .rules
            .iter()
            .find(|rule| self.rejected.contains(&rule.source))
        {
            let problem = problem!("{} has a rule and is also rejected", rule.source.source());
            return Err(problem.at("rejected").next("Remove one of the two."));
        }
        if let OnError::FailWith(path) = &self.on_error
            && !can_be_a_message(subject, path)
        {
            let problem = problem!("{} is not text, so it cannot be a message", path.source());
            return Err(problem.at("on_error").next("Name a string field."));
        }
        Ok(())
    }
}

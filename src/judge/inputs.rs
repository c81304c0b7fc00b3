//! What a review can get wrong about inputs.

use std::fmt;
use std::fmt::Display;

use super::Judge;
use super::faults::check_name;
use crate::plan::check_argument;
use crate::problem::{Problem, Result, problem};
use crate::review::Input;
use crate::text::nearest_name;

/// Why an input cannot be pinned, hidden, built or renamed as asked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InputFault {
    NoSuchInput {
        nearest: Option<String>,
    },
    /// The pin or the default does not fit the input.
    ValueUnfit(Problem),
    RequiredHidden,
    BadTemplate(Problem),
    BadName(Problem),
    NameTaken(String),
}

impl Display for InputFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchInput { .. } => f.write_str("the tool has no such input"),
            Self::ValueUnfit(problem) | Self::BadName(problem) | Self::BadTemplate(problem) => {
                problem.fmt(f)
            }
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
            InputFault::ValueUnfit(_) => problem.next("Give a value that fits."),
            InputFault::BadTemplate(problem) => problem,
            InputFault::RequiredHidden => problem.next("Pin it to a value."),
            InputFault::BadName(_) | InputFault::NameTaken(_) => {
                problem.next("Choose another name.")
            }
        }
    }
}

impl Judge<'_> {
    pub(super) fn check_inputs(&self) -> Result<()> {
        for (name, shaping) in &self.review.inputs {
            if let Some(fault) = self.input_fault(name, shaping) {
                return Err(Problem::from(fault).at(format_args!("inputs.{name}")));
            }
        }
        self.check_new_inputs()
    }

    fn check_new_inputs(&self) -> Result<()> {
        for name in self.review.new_inputs.keys() {
            let mut passed = self
                .analysis
                .inputs
                .root()
                .members()
                .filter_map(|(own, _)| self.review.exposed(own));
            let checked = match self.review.built_with(name) {
                None => Err(problem!("no template uses it")
                    .next(format_args!("Write {{{name}}} in one, or remove it."))),
                _ if passed.any(|passed| passed == name) => {
                    Err(InputFault::NameTaken(name.clone()).into())
                }
                _ => check_name(name),
            };
            checked.map_err(|problem| problem.at(format_args!("new_inputs.{name}")))?;
        }
        Ok(())
    }

    /// What would be wrong with giving the input `name` this shaping, beside the others as they are.
    pub fn input_fault(&self, name: &str, shaping: &Input) -> Option<InputFault> {
        let inputs = self.analysis.inputs.root();
        let mut names = inputs.members().map(|(name, _)| name);
        let Some(field) = inputs.member(name) else {
            let nearest = nearest_name(name, names).map(|near| near.name.to_owned());
            return Some(InputFault::NoSuchInput { nearest });
        };
        if let Some(Err(problem)) = shaping
            .own_value()
            .map(|value| check_argument(self.analysis, name, value))
        {
            return Some(InputFault::ValueUnfit(problem));
        }
        let exposed = match shaping {
            Input::Pin(_) => return None,
            Input::Built(template) => {
                return template
                    .check(&self.review.new_inputs)
                    .err()
                    .map(InputFault::BadTemplate);
            }
            Input::Hide => return field.required.then_some(InputFault::RequiredHidden),
            Input::Open(open) => open.rename.as_deref().unwrap_or(name),
        };
        if let Err(problem) = check_name(exposed) {
            return Some(InputFault::BadName(problem));
        }
        let is_taken = self.review.new_inputs.contains_key(exposed)
            && self
                .review
                .built_with(exposed)
                .is_some_and(|built| built != name)
            || names.any(|other| other != name && self.review.exposed(other) == Some(exposed));
        is_taken.then(|| InputFault::NameTaken(exposed.to_owned()))
    }
}

//! What an expression may not do: look outside its value, or have an effect.

use jaq_core::load::parse::Term;

use super::terms::each_term;
use crate::problem::{Problem, problem};

const LOOKS_OUTSIDE: &[&str] = &[
    "env",
    "$ENV",
    "now",
    "localtime",
    "strflocaltime",
    "input",
    "inputs",
    "input_filename",
];
/// These would write to the log, or end the program.
const SIDE_EFFECTS: &[&str] = &[
    "debug",
    "debug_empty",
    "stderr",
    "stderr_empty",
    "halt",
    "halt_error",
];

/// The first part of an expression that is not allowed.
pub struct Refused<'a> {
    /// A slice of the expression's text.
    pub name: &'a str,
    why: &'static str,
}

impl Refused<'_> {
    pub fn problem(&self) -> Problem {
        problem!("{} is not allowed, because {}", self.name, self.why)
            .next("Use map, select, reduce or another function on the value itself.")
    }
}

pub fn check<'a>(term: &mut Term<&'a str>) -> Result<(), Refused<'a>> {
    let mut first = None;
    each_term(term, &mut |term| first = first.take().or(refusal_of(term)));
    first.map_or(Ok(()), Err)
}

fn refusal_of<'a>(term: &Term<&'a str>) -> Option<Refused<'a>> {
    let (Term::Call(name, _) | Term::Var(name)) = term else {
        return None;
    };
    let why = if LOOKS_OUTSIDE.contains(name) {
        "an expression sees only its value"
    } else if SIDE_EFFECTS.contains(name) {
        "an expression only gives a value"
    } else {
        return None;
    };
    Some(Refused { name, why })
}

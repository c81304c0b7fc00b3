//! What an expression may not do: define a function, loop without a bound, or look outside its value.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;

use crate::problem::{Problem, problem};

const LOOPS: &[&str] = &["repeat", "while", "until", "range"];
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

pub fn check<'a>(term: &Term<&'a str>) -> Result<(), Refused<'a>> {
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        if let Some(refused) = refusal_of(term) {
            return Err(refused);
        }
        pending.extend(inner_terms(term).into_iter().rev());
    }
    Ok(())
}

fn refusal_of<'a>(term: &Term<&'a str>) -> Option<Refused<'a>> {
    let (name, has_arguments) = match term {
        Term::Def(definitions, _) => {
            let (name, why) = (
                definitions.first()?.name,
                "a function that an expression defines could call itself for ever",
            );
            return Some(Refused { name, why });
        }
        Term::Call(name, arguments) => (*name, !arguments.is_empty()),
        Term::Var(name) => (*name, false),
        _ => return None,
    };
    let why = if LOOPS.contains(&name) || name == "recurse" && has_arguments {
        "it can loop without a bound"
    } else if LOOKS_OUTSIDE.contains(&name) {
        "an expression sees only its value"
    } else if SIDE_EFFECTS.contains(&name) {
        "an expression only gives a value"
    } else {
        return None;
    };
    Some(Refused { name, why })
}

pub(super) fn inner_terms<'t, 'a>(term: &'t Term<&'a str>) -> Vec<&'t Term<&'a str>> {
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Break(_) | Term::Var(_) => Vec::new(),
        Term::Str(_, parts) => {
            let interpolated = |part: &'t StrPart<_, _>| match part {
                StrPart::Term(inner) => Some(inner),
                _ => None,
            };
            parts.iter().filter_map(interpolated).collect()
        }
        Term::Arr(inner) => inner.as_deref().into_iter().collect(),
        Term::Obj(members) => members
            .iter()
            .flat_map(|(key, value)| [key].into_iter().chain(value))
            .collect(),
        Term::Neg(inner) | Term::Label(_, inner) | Term::Def(_, inner) => vec![inner],
        Term::BinOp(left, BinaryOp::Pipe(Some(pattern)), right) => {
            [vec![&**left, right], keys_in(pattern)].concat()
        }
        Term::BinOp(left, _, right) => vec![left, right],
        Term::Fold(_, values, pattern, arguments) => [&**values]
            .into_iter()
            .chain(keys_in(pattern))
            .chain(arguments)
            .collect(),
        Term::TryCatch(tried, caught) => [&**tried].into_iter().chain(caught.as_deref()).collect(),
        Term::IfThenElse(branches, otherwise) => {
            let branches = branches
                .iter()
                .flat_map(|(condition, then)| [condition, then]);
            branches.chain(otherwise.as_deref()).collect()
        }
        Term::Call(_, arguments) => arguments.iter().collect(),
        Term::Path(start, path) => {
            let indexes = path.0.iter().flat_map(|(part, _)| match part {
                Part::Index(index) => [Some(index), None],
                Part::Range(from, to) => [from.as_ref(), to.as_ref()],
            });
            [&**start].into_iter().chain(indexes.flatten()).collect()
        }
    }
}

/// The keys of a pattern can be computed, as in `. as {(f): $x}`.
fn keys_in<'t, 'a>(pattern: &'t Pattern<&'a str>) -> Vec<&'t Term<&'a str>> {
    match pattern {
        Pattern::Var(_) => Vec::new(),
        Pattern::Arr(items) => items.iter().flat_map(keys_in).collect(),
        Pattern::Obj(members) => members
            .iter()
            .flat_map(|(key, inner)| [key].into_iter().chain(keys_in(inner)))
            .collect(),
    }
}

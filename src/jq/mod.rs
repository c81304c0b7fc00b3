//! The jq expressions of a review, run by jaq.
//!
//! An expression sees only its value. `limits` refuses one that would look outside, and `bounded` stops
//! one that takes too much time or memory. `effect` says what one does to a list, and `names` which
//! fields it reads. `values` converts to and from jaq's values, and `library` makes jaq agree with jq,
//! with `patterns` for regular expressions. `terms` walks an expression.

mod bounded;
mod effect;
mod library;
mod limits;
mod names;
mod patterns;
mod remainder;
mod terms;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeSet;
use std::fmt;
use std::fmt::Display;
use std::sync::Arc;

use jaq_core::data::JustLut;
use jaq_core::load::parse::{Def, Term};
use jaq_core::load::{Arena, File, Lexer, Loader, Parser};
use jaq_core::{Compiler, Ctx, Filter, Vars};
use jaq_json::Val;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::compact;
use crate::problem::{Problem, Result, problem};
use crate::schema::FieldPath;
use crate::text::clip;
use crate::worker::Stopped;

pub use bounded::{JOB_KIND, TIME_LIMIT, run_in_workers, within, worker};
pub use effect::ListEffect;

/// jaq's parser calls itself for each level of nesting, so the length also bounds its stack.
const LONGEST_EXPRESSION: usize = 1000;
const LONGEST_DETAIL: usize = 200;
const LONGEST_RAISED: usize = 1000;
/// The name under which an expression is defined, once its operators are mended.
const OWN_NAME: &str = "_expression";

/// A jq expression. It gets the value at the source, and gives one value.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Expression {
    written: String,
    filter: Arc<Filter<JustLut<Val>>>,
    effect: ListEffect,
    is_item_by_item: bool,
    only_renames: bool,
    names: BTreeSet<String>,
}

/// Why an expression gave no value that can be used.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum JqFault {
    SeveralValues,
    /// With jaq's own words, which may quote any part of the result.
    Failed(String),
    /// With the words that the expression gave to `error`.
    Raised(String),
    /// Such as `a number that is not finite`.
    NotJson(String),
    #[serde(skip)]
    Stopped(Stopped),
}

impl Expression {
    pub fn new(written: &str) -> Result<Self> {
        if written.len() > LONGEST_EXPRESSION {
            let problem = problem!("is longer than the limit of {LONGEST_EXPRESSION} bytes");
            return Err(problem.next("Split it over several outputs."));
        }
        let mut term = parse(written)?;
        limits::check(&mut term)
            .map_err(|refused| refused.problem().at(column_of(refused.name, written)))?;
        Ok(Self {
            written: written.to_owned(),
            effect: ListEffect::of(&term),
            only_renames: effect::only_renames(&term),
            is_item_by_item: effect::is_item_by_item(&term),
            names: names::names_in(&mut term),
            filter: Arc::new(compile(term, written)?),
        })
    }

    /// `next`, run on what `first` gives if there is one.
    pub fn chained(first: Option<&Self>, next: &str) -> Result<Self> {
        match first {
            Some(first) => Self::new(&format!("{first} | {next}")),
            None => Self::new(next),
        }
    }

    pub fn with_field_renamed(&self, old: &str, new: &str) -> Result<Self> {
        Self::new(&names::renamed(
            &self.written,
            &mut parse(&self.written)?,
            old,
            new,
        ))
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Whether it reads a field of this name.
    pub fn names(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn named_fields(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Whether it reads the field at `path`, when it is given the value at `source`.
    pub fn reads(&self, source: &FieldPath, path: &FieldPath) -> bool {
        let inside = path.tail(source.depth());
        source.covers(path)
            && inside.last().is_some()
            && inside.names().all(|name| self.names(name))
    }

    /// Whether a part of a list gives a part of what the whole list would.
    pub fn is_item_by_item(&self) -> bool {
        self.is_item_by_item
    }

    pub fn only_renames(&self) -> bool {
        self.only_renames
    }

    pub fn effect(&self) -> ListEffect {
        self.effect
    }

    /// None if it gives no value. To fail on null is the same, since null holds nothing to lose.
    pub fn run(&self, input: &Value) -> Result<Option<Value>, JqFault> {
        bounded::run(self, input)
    }

    fn run_in_place(&self, input: &Value) -> Result<Option<Value>, JqFault> {
        let output = self.only_output(values::to_jaq(input))?;
        output.as_ref().map(values::from_jaq).transpose()
    }

    fn only_output(&self, input: Val) -> Result<Option<Val>, JqFault> {
        let is_on_null = input == Val::Null;
        let context = Ctx::<JustLut<Val>>::new(&self.filter.lut, Vars::new([]));
        let outputs = self.filter.id.run((context, input));
        let mut outputs =
            outputs.map(|output| output.map_err(|thrown| JqFault::of(thrown.get_err().ok())));
        let first = match outputs.next() {
            None => return Ok(None),
            Some(Err(JqFault::Failed(_))) if is_on_null => return Ok(None),
            Some(first) => first?,
        };
        match outputs.next() {
            None => Ok(Some(first)),
            Some(second) => second.and(Err(JqFault::SeveralValues)),
        }
    }
}

/// A path of members as jq writes it, such as `.user.login`.
pub fn path_in_jq(path: &FieldPath) -> String {
    let is_identifier = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let member = |name: &str| match is_identifier(name) {
        true => format!(".{name}"),
        false => format!(".{}", compact(&name)),
    };
    match path.depth() {
        0 => ".".to_owned(),
        _ => path.names().map(member).collect(),
    }
}

fn parse(written: &str) -> Result<Term<&str>> {
    let expected = |what: &str, place: &str| {
        problem!("expected {what}")
            .at(column_of(place, written))
            .next("Correct the jq expression.")
    };
    let tokens = Lexer::new(written)
        .lex()
        .map_err(|errors| match errors.first() {
            Some((wanted, place)) => expected(wanted.as_str(), place),
            None => expected("jq", written),
        })?;
    let mut term = Parser::new(&remainder::as_products(tokens))
        .parse(Parser::term)
        .map_err(|errors| match errors.first() {
            Some((wanted, Some(token))) => expected(wanted.as_str(), token.0),
            Some((wanted, None)) => expected(wanted.as_str(), &written[written.len()..]),
            None => expected("jq", written),
        })?;
    remainder::restore(&mut term);
    Ok(term)
}

fn compile<'a>(mut body: Term<&'a str>, written: &'a str) -> Result<Filter<JustLut<Val>>> {
    library::mend_operators(&mut body);
    // jaq loads a program only from text, but takes definitions that are parsed already.
    let own = Def {
        name: OWN_NAME,
        args: Vec::new(),
        body,
    };
    let arena = Arena::default();
    let program = File {
        code: OWN_NAME,
        path: (),
    };
    let modules = Loader::new(library::definitions().chain([own]))
        .load(&arena, program)
        .map_err(|_| problem!("is not jq"))?;
    Compiler::default()
        .with_funs(library::functions())
        .compile(modules)
        .map_err(
            |errors| match errors.iter().flat_map(|(_, errors)| errors).next() {
                Some((name, kind)) => problem!("there is no {} {name}", kind.as_str())
                    .at(column_of(name, written))
                    .next("Check its name, and how many arguments it takes."),
                None => problem!("is not jq"),
            },
        )
}

/// `part` is a slice of `written`.
fn offset_of(part: &str, written: &str) -> usize {
    part.as_ptr().addr().saturating_sub(written.as_ptr().addr())
}

fn column_of(part: &str, written: &str) -> String {
    let offset = offset_of(part, written);
    format!(
        "column {}",
        written.get(..offset).unwrap_or_default().chars().count() + 1
    )
}

impl JqFault {
    fn of(error: Option<jaq_json::Error>) -> Self {
        let Some(error) = error else {
            return Self::Failed("it breaks to no label".to_owned());
        };
        let value = error.into_val();
        let words = values::text_of(&value).unwrap_or_else(|| value.to_string());
        match library::was_raised(&value) {
            true => Self::Raised(clip(&words, LONGEST_RAISED).into_owned()),
            false => Self::Failed(clip(&words, LONGEST_DETAIL).into_owned()),
        }
    }

    /// For a caller, who must not see a field that the wrapper drops.
    pub fn without_data(&self) -> String {
        match self {
            Self::Failed(_) => "failed on this result".to_owned(),
            other => other.to_string(),
        }
    }
}

/// Completes "The expression …".
impl Display for JqFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SeveralValues => {
                f.write_str("gave several values, where [ ] around it would make one list")
            }
            Self::Failed(words) => write!(f, "failed: {words}"),
            Self::Raised(words) => write!(f, "says: {}", words.trim_end_matches('.')),
            Self::Stopped(why) => why.fmt(f),
            Self::NotJson(what) => write!(f, "gave {what}"),
        }
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.written)
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl Eq for Expression {}

impl TryFrom<String> for Expression {
    type Error = Problem;

    fn try_from(written: String) -> Result<Self> {
        Self::new(&written)
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> Self {
        expression.written
    }
}

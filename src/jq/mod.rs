//! The jq expressions of a review, run by jaq.
//!
//! An expression sees only its value. `limits` refuses one that could run without end or look
//! outside, `effect` says what one does to a list, `names` says which fields it reads, and `values`
//! converts to and from jaq's values.

mod effect;
mod limits;
mod names;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::Arc;

pub use effect::ListEffect;
use jaq_core::data::JustLut;
use jaq_core::load::parse::Term;
use jaq_core::load::{Arena, File, Lexer, Loader, Parser};
use jaq_core::{Compiler, Ctx, Filter, Vars, native};
use jaq_json::Val;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::compact;
use crate::problem::{Problem, Result, problem};
use crate::schema::FieldPath;
use crate::text::clip;

/// jaq's parser calls itself for each level of nesting, so the length also bounds its stack.
const LONGEST_EXPRESSION: usize = 1000;
const LONGEST_DETAIL: usize = 200;
const FROM_JSON: &str = "fromjson";

/// A jq expression. It gets the value at the source, and gives one value.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Expression {
    written: String,
    filter: Arc<Filter<JustLut<Val>>>,
    effect: ListEffect,
    is_item_by_item: bool,
    names: BTreeSet<String>,
}

/// Why an expression gave no value that can be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JqFault {
    SeveralValues,
    /// With jaq's own words, which may quote any part of the result.
    Failed(String),
    /// Such as `a number that is not finite`.
    NotJson(&'static str),
}

impl Expression {
    pub fn new(written: &str) -> Result<Self> {
        if written.len() > LONGEST_EXPRESSION {
            let problem = problem!("is longer than the limit of {LONGEST_EXPRESSION} bytes");
            return Err(problem.next("Split it over several outputs."));
        }
        let term = parse(written)?;
        limits::check(&term)
            .map_err(|refused| refused.problem().at(column_of(refused.name, written)))?;
        Ok(Self {
            written: written.to_owned(),
            filter: Arc::new(compile(written)?),
            effect: ListEffect::of(&term),
            is_item_by_item: effect::is_item_by_item(&term),
            names: names::names_in(&term),
        })
    }

    /// `next`, run on what `first` gives if there is one.
    pub fn chained(first: Option<&Self>, next: &str) -> Result<Self> {
        match first {
            Some(first) => Self::new(&format!("{first} | {next}")),
            None => Self::new(next),
        }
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

    pub fn effect(&self) -> ListEffect {
        self.effect
    }

    /// None if it gives no value. To fail on null is the same, since null holds nothing to lose.
    pub fn run(&self, input: &Value) -> Result<Option<Value>, JqFault> {
        let output = self.only_output(values::to_jaq(input))?;
        output.as_ref().map(values::from_jaq).transpose()
    }

    fn only_output(&self, input: Val) -> Result<Option<Val>, JqFault> {
        let is_on_null = input == Val::Null;
        let context = Ctx::<JustLut<Val>>::new(&self.filter.lut, Vars::new([]));
        let mut outputs = self.filter.id.run((context, input)).map(|output| {
            output.map_err(|exception| {
                let words = exception
                    .get_err()
                    .map(|error| error.to_string())
                    .unwrap_or_default();
                JqFault::Failed(clip(&words, LONGEST_DETAIL).into_owned())
            })
        });
        let first = match outputs.next() {
            None => return Ok(None),
            Some(Err(_)) if is_on_null => return Ok(None),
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
    Parser::new(&tokens)
        .parse(Parser::term)
        .map_err(|errors| match errors.first() {
            Some((wanted, Some(token))) => expected(wanted.as_str(), token.0),
            Some((wanted, None)) => expected(wanted.as_str(), &written[written.len()..]),
            None => expected("jq", written),
        })
}

fn compile(written: &str) -> Result<Filter<JustLut<Val>>> {
    let definitions = jaq_core::defs()
        .chain(jaq_std::defs())
        .chain(jaq_json::defs());
    let of_json = jaq_json::funs().filter(|(name, ..)| *name != FROM_JSON);
    let own = native::run::<JustLut<Val>>((FROM_JSON, native::v(0), |(_, text)| {
        native::bome(values::from_json_text(&text))
    }));
    let functions = jaq_core::funs()
        .chain(jaq_std::funs())
        .chain(of_json)
        .chain([own]);
    let arena = Arena::default();
    let program = File {
        code: written,
        path: (),
    };
    let modules = Loader::new(definitions)
        .load(&arena, program)
        .map_err(|_| problem!("is not jq"))?;
    Compiler::default()
        .with_funs(functions)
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
fn column_of(part: &str, written: &str) -> String {
    let offset = part.as_ptr().addr().saturating_sub(written.as_ptr().addr());
    format!(
        "column {}",
        written.get(..offset).unwrap_or_default().chars().count() + 1
    )
}

impl JqFault {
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

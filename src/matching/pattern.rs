//! A regular expression from a review.

use std::ops::Range;

use super::all_matches::MatchFinder;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use std::sync::{Arc, OnceLock};

use crate::problem::{Problem, Result, problem};

/// A search takes time in proportion to the text and to the compiled pattern, so that is limited.
const MAX_COMPILED_MIB: usize = 2;

/// A regular expression that is searched for in linear time. Patterns are equal if their texts are.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", description = "A regular expression.")]
pub struct Pattern {
    regex: Regex,
    finder: Arc<OnceLock<Option<MatchFinder>>>,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        let built = RegexBuilder::new(text)
            .size_limit(MAX_COMPILED_MIB << 20)
            .build();
        match built {
            Ok(regex) => Ok(Self {
                regex,
                finder: Arc::default(),
            }),
            Err(error @ regex::Error::CompiledTooBig(_)) => Err(problem!(
                "the pattern compiles to more than the limit of {MAX_COMPILED_MIB} MiB"
            )
            .next("Shorten it, or lower its repeat counts.")
            .because(error)),
            Err(error) => Err(pattern_problem(text)
                .next("Correct the pattern.")
                .because(error)),
        }
    }

    /// For a pattern that is written in this program, and that its tests compile.
    pub fn built_in(text: &'static str) -> Self {
        Self::new(text).expect("a built-in pattern is valid")
    }

    pub fn regex(&self) -> &Regex {
        &self.regex
    }

    /// For going through all its matches. It is built when it is first needed.
    pub fn finder(&self) -> Option<&MatchFinder> {
        self.finder
            .get_or_init(|| MatchFinder::new(self.as_str()))
            .as_ref()
    }

    pub fn as_str(&self) -> &str {
        self.regex.as_str()
    }

    pub fn find_in(&self, text: &str) -> Option<Range<usize>> {
        Some(self.regex.find(text)?.range())
    }

    pub fn is_found_in(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// Where the first group ends in the text, if the pattern has one and is found.
    pub fn end_of_first_group(&self, text: &str) -> Option<usize> {
        Some(self.regex.captures(text)?.get(1)?.end())
    }
}

/// The regex crate draws its error over several lines. Its parser gives the place and the cause apart.
fn pattern_problem(text: &str) -> Problem {
    let (cause, span) = match regex_syntax::parse(text) {
        Err(regex_syntax::Error::Parse(error)) => (error.kind().to_string(), *error.span()),
        Err(regex_syntax::Error::Translate(error)) => (error.kind().to_string(), *error.span()),
        _ => return problem!("not a regular expression"),
    };
    let problem = Problem::new(cause).at(format_args!("column {}", span.start.column));
    match span.start.line {
        1 => problem,
        line => problem.at(format_args!("line {line}")),
    }
}

impl TryFrom<String> for Pattern {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self> {
        Self::new(&text)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Pattern {}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        target.serialize_str(self.as_str())
    }
}

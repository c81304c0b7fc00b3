//! Why a result is no success although no rule names a failure, and how the caller is told.

use std::fmt::{self, Display};

use super::fetching::MOST_BYTES;
use super::{Plan, Reading};
use crate::jq::JqFault;
use crate::parse::{ParseError, ParseErrorKind};
use crate::schema::{FieldPath, JsonType, Types, WrongType};
use crate::text::{count, some_of};

const SOURCES_NAMED: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unexpected {
    /// The text does not parse, and the wrapper returns only parsed data of it.
    NotParsed,
    /// The tool declares an output schema and sent only content blocks.
    NoStructuredResult,
    /// The schema requires this field, or an expression needs it.
    Absent(FieldPath),
    /// None of these kept fields came, and something new did.
    NothingKept(Vec<FieldPath>),
    /// A field that the wrapper reads has another type than the schema or `seen` gives it.
    WrongType(WrongType),
    /// The output with this label was computed, and has another type than the review records.
    WrongComputedType {
        label: String,
        found: JsonType,
        allowed: Types,
    },
    Jq(JqPlace, JqFault),
    Pages(PagingFault),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PagingFault {
    /// A later page has no items, and a field that the first one lacks.
    EmptyWithSomethingNew,
    /// The tool says that there is more, and leads back to a page that it has sent.
    Repeated,
    TooLarge,
    /// The new input that leads to the next page does not take its value.
    NextUnfit,
    /// The list goes on, and the input that leads there is hidden from callers.
    CannotGoOn {
        pages: usize,
    },
}

/// Whose expression has a fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum JqPlace {
    Rule(FieldPath),
    /// By its name, after those of the lists around it.
    Output(String),
}

impl Display for JqPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(source) => write!(f, "the rule on {}", source.source()),
            Self::Output(label) => write!(f, "the output {label}"),
        }
    }
}

impl Plan {
    /// The message of the error: what was expected, and then what the tool said.
    pub(super) fn explain(&self, unexpected: &Unexpected, reading: &Reading) -> String {
        let words = match unexpected {
            // These are about the wrapper's own limits, and the tool's words would explain nothing.
            Unexpected::Pages(
                PagingFault::TooLarge | PagingFault::NextUnfit | PagingFault::CannotGoOn { .. },
            ) => None,
            _ => self.quotable_words(reading, false),
        };
        let complaint = match (unexpected, reading.parse_result()) {
            (Unexpected::NotParsed, Some(Err(error))) => {
                self.parse_complaint(error, words.is_some())
            }
            (other, _) => other.to_string(),
        };
        match words {
            Some(words) => format!("{complaint} The tool said: {words}"),
            None => complaint,
        }
    }

    /// Prose that is quoted speaks for itself, and needs no place where it fails.
    pub(super) fn parse_complaint(&self, error: &ParseError, is_quoted: bool) -> String {
        let Some(parse) = &self.parse else {
            return Unexpected::NotParsed.to_string();
        };
        let (noun, source) = (parse.format.as_noun(), parse.source.source());
        let expected = format!("The wrapper expected {noun} in {source}");
        match error.kind {
            ParseErrorKind::NoData if is_quoted => format!("{expected}."),
            ParseErrorKind::Jq => format!("{expected}, but {}.", error.reason),
            _ => format!("{expected}, but it does not parse: {}.", error.reason),
        }
    }
}

/// A sentence that quotes nothing of the result.
impl Display for Unexpected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotParsed => {
                f.write_str("The text is not in the format that the wrapper expected.")
            }
            Self::NoStructuredResult => {
                f.write_str("The wrapper expected a structured result, and the tool sent none.")
            }
            Self::Absent(path) => {
                write!(
                    f,
                    "The wrapper expected {}, and the tool left it out.",
                    path.source()
                )
            }
            Self::NothingKept(paths) => {
                let sources = some_of(paths.iter().map(FieldPath::source), SOURCES_NAMED);
                write!(
                    f,
                    "The wrapper expected {sources}, and the tool sent something else."
                )
            }
            Self::WrongType(WrongType { at, found, allowed }) => {
                let (at, found) = (at.source(), Types::from(*found));
                write!(
                    f,
                    "The tool sent {at} as {found}, where {allowed} is expected."
                )
            }
            Self::WrongComputedType {
                label,
                found,
                allowed,
            } => {
                let found = Types::from(*found);
                write!(
                    f,
                    "The jq expression of the output {label} gave {found}, where {allowed} is expected."
                )
            }
            Self::Jq(place, fault) => {
                write!(f, "The jq expression of {place} {}.", fault.without_data())
            }
            Self::Pages(fault) => fault.fmt(f),
        }
    }
}

impl Display for PagingFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmptyWithSomethingNew => {
                f.write_str("It has no items, and a field that the wrapper did not expect.")
            }
            Self::Repeated => f.write_str(
                "The tool says that there is more, but leads to a page that it has sent already.",
            ),
            Self::NextUnfit => f.write_str(
                "The list goes on, but the input that picks the page does not take the next value.",
            ),
            Self::TooLarge => write!(
                f,
                "The pages together are larger than the limit of {} MiB. Ask for less.",
                MOST_BYTES >> 20
            ),
            Self::CannotGoOn { pages } => write!(
                f,
                "The list goes on after {}, and this wrapper gives no way to get the rest. Ask for less.",
                count(*pages, "page")
            ),
        }
    }
}

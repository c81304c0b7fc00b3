//! Results that a wrapper cannot read. Each ends in `error`, since a success would hide the loss.

use std::fmt::{self, Display};

use super::fetching::MOST_BYTES;
use super::{DecidedBy, Plan, Reading};
use crate::jq::JqFault;
use crate::parse::ParseErrorKind;
use crate::review::{Arm, Output, Rule};
use crate::schema::{FieldPath, JsonType, Start, Types, WrongType};
use crate::text::{count, some_of};

const SOURCES_NAMED: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unexpected {
    /// The text does not parse, and the wrapper returns only parsed data of it.
    NotParsed,
    /// The tool declares an output schema and sent only content blocks.
    NoStructuredResult,
    /// The rule at this position is on a required field, which is absent.
    RequiredFieldAbsent {
        rule: usize,
    },
    /// None of the kept fields came, and the result is not of the kind that has them.
    NothingKept,
    /// A kept field has another type than the wrapper promises.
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
    NoList {
        page: usize,
    },
    TooLarge,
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
    /// Why the wrapper cannot read this result at all, if it cannot.
    pub(super) fn unread(&self, reading: &Reading) -> Option<Unexpected> {
        if self.needs_a_structured_result() && reading.has_only_blocks() {
            return Some(Unexpected::NoStructuredResult);
        }
        let needs_data = self.needs_parsed_data();
        let has_jq = self.parse.as_ref().is_some_and(|parse| parse.jq.is_some());
        let error = (needs_data || has_jq)
            .then(|| reading.parse_result())??
            .as_ref()
            .err()?;
        (needs_data || error.kind == ParseErrorKind::Jq).then_some(Unexpected::NotParsed)
    }

    /// Whether the outcome was given for want of a better one. An error as JSON lacks the flag for
    /// more pages too, and must not pass for the last page.
    pub(super) fn is_a_fallback(&self, decided_by: &DecidedBy) -> bool {
        match *decided_by {
            DecidedBy::Default => true,
            DecidedBy::Arm { rule, arm } => {
                let Rule { source, cases, .. } = &self.rules[rule];
                let is_on_a_flag =
                    source.start() == Start::Parsed && source.depth() > 0 && !cases.is_empty();
                arm == Arm::Absent && is_on_a_flag
            }
            _ => false,
        }
    }

    /// For a result without any of the kept fields. They may all be optional, so more must show
    /// that the tool has said something else.
    pub(super) fn is_another_kind_of_result(&self, reading: &Reading) -> bool {
        let is_promised = |output: &Output| reading.lacks_required(&output.source);
        let has_no_fields = |output: &Output| {
            let parsed = reading.get(&Start::Parsed.whole());
            output.source.start() == Start::Parsed
                && parsed.is_some_and(|data| data.is_string() || data.is_number())
        };
        let mut outputs = self.outputs.iter();
        outputs.any(|output| is_promised(output) || has_no_fields(output))
            || !self.outputs.is_empty() && reading.looks_like_failure()
    }

    /// Whether this arm is about the very thing that was sent. A rule on a field that could not be
    /// read would take an error page for "no more pages".
    pub(super) fn can_decide_despite(
        &self,
        unread: &Unexpected,
        rule: &Rule,
        arm: Arm,
        reading: &Reading,
    ) -> bool {
        let is_on_text = rule.source.is_whole(Start::Text);
        let is_failure = rule
            .outcome(arm)
            .is_some_and(|outcome| self.is_failure(outcome));
        let is_broken =
            || matches!(reading.parse_result(), Some(Err(error)) if error.is_broken_data());
        match unread {
            // "Any other text is a success" does not mean data that was cut off.
            Unexpected::NotParsed if arm == Arm::Otherwise && !is_failure && is_broken() => false,
            Unexpected::NotParsed => {
                is_on_text
                    || rule.source.is_whole(Start::Parsed)
                    || self.is_parse_source(&rule.source)
                    // A result that says `success: false` need not have data in its string.
                    || rule.source.start() == Start::Output && is_failure
            }
            _ => is_on_text && matches!(arm, Arm::Case(_)),
        }
    }

    pub(super) fn needs_a_structured_result(&self) -> bool {
        let of_rules = self.rules.iter().map(|rule| &rule.source);
        let of_outputs = self.outputs.iter().map(|output| &output.source);
        let mut read = of_rules
            .chain(of_outputs)
            .chain(self.parse.as_ref().map(|parse| &parse.source));
        self.subject.declares_a_structured_result()
            && read.any(|path| path.start() == Start::Output)
    }

    /// Whether a text that does not parse would be lost.
    pub(super) fn needs_parsed_data(&self) -> bool {
        let is_parsed = |output: &Output| output.source.start() == Start::Parsed;
        let is_the_text = |output: &Output| {
            let source = &output.source;
            source.is_whole(Start::Text)
                || self.subject.is_raw_content(source)
                || self
                    .parse
                    .as_ref()
                    .is_some_and(|parse| source.covers(&parse.source))
        };
        self.outputs.iter().any(is_parsed)
            && !self
                .outputs
                .iter()
                .filter(|output| !output.trims())
                .any(is_the_text)
    }

    fn is_parse_source(&self, path: &FieldPath) -> bool {
        self.parse
            .as_ref()
            .is_some_and(|parse| parse.source == *path)
    }

    /// The message of the error: what was expected, and then what the tool said.
    pub(super) fn explain(&self, unexpected: &Unexpected, reading: &Reading) -> String {
        let expected = match unexpected {
            Unexpected::NotParsed => self.parse_complaint(reading),
            Unexpected::NoStructuredResult => {
                "A structured result was expected, and the tool sent none.".to_owned()
            }
            Unexpected::RequiredFieldAbsent { rule } => {
                format!(
                    "{} was expected, and the tool left it out.",
                    self.rules[*rule].source.source()
                )
            }
            Unexpected::NothingKept => {
                let sources = self.outputs.iter().map(|output| output.source.source());
                let sources = some_of(sources, SOURCES_NAMED);
                format!("The tool sent nothing of what was expected: {sources}.")
            }
            Unexpected::WrongType(wrong) => {
                return format!(
                    "The tool sent {} as {}, where {} is expected.",
                    wrong.at.source(),
                    Types::from(wrong.found),
                    wrong.allowed
                );
            }
            Unexpected::WrongComputedType {
                label,
                found,
                allowed,
            } => {
                return format!(
                    "The jq expression of the output {label} gave {}, where {allowed} is expected.",
                    Types::from(*found)
                );
            }
            Unexpected::Pages(PagingFault::NoList { page }) => {
                format!("A list was expected in page {page}, and there is none.")
            }
            Unexpected::Pages(PagingFault::TooLarge) => {
                return format!(
                    "The pages together are larger than the limit of {} MiB. Ask for less.",
                    MOST_BYTES >> 20
                );
            }
            Unexpected::Pages(PagingFault::CannotGoOn { pages }) => {
                return format!(
                    "The list goes on after {}, and this wrapper gives no way to get the rest. Ask for less.",
                    count(*pages, "page")
                );
            }
            Unexpected::Jq(place, fault) => {
                return format!("The jq expression of {place} {}.", fault.without_data());
            }
        };
        match reading.words_for_a_message() {
            Some(words) => format!("{expected} The tool said: {words}"),
            None => expected,
        }
    }

    fn parse_complaint(&self, reading: &Reading) -> String {
        let (Some(parse), Some(Err(error))) = (&self.parse, reading.parse_result()) else {
            return String::new();
        };
        let expected = format!(
            "{} was expected in {}",
            parse.format.as_noun(),
            parse.source.source()
        );
        match error.kind {
            ParseErrorKind::BrokenData => {
                format!("{expected}, but it does not parse: {}.", error.reason)
            }
            ParseErrorKind::Jq => format!("{expected}, but {}.", error.reason),
            // A reader of records knows what it looked for, while any other would only blame the first letter.
            ParseErrorKind::NoData if parse.format.holds_records() => {
                format!("{expected}, but there is none: {}.", error.reason)
            }
            ParseErrorKind::NoData => format!("{expected}, but there is none."),
        }
    }
}

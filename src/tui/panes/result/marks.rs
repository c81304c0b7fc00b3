//! What the review does with each part of the result in view: what a rule matches, and what is dropped.

use std::ops::Range;

use super::line_use::LineUse;
use super::readable::{FieldPlace, LineOrigin, ReadableLine};
use super::state::ShownResult;
use crate::capability::{CONTENT, ToolResult};
use crate::judge::Question;
use crate::matching::Test;
use crate::plan::{DecidedBy, Reading};
use crate::review::{Arm, Blocks, Rule};
use crate::schema::{FieldPath, Start};
use crate::tui::panes::fields::kept::KeptOutputs;
use crate::tui::panes::samples::list::TriedSample;
use crate::tui::state::CatalogEntry;

/// The part of a result that a rule looks at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Spotlight {
    Field(FieldPath),
    /// These bytes of the text.
    Text(Range<usize>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineMark {
    None,
    Dropped,
    /// It is a line of a text that is parsed.
    Used(LineUse),
    /// These bytes of the line are in the spotlight.
    Matched(Range<usize>),
}

impl Spotlight {
    /// What this rule finds in the sample. A rule on a text that passes none of its tests finds nothing.
    pub fn of_rule(
        rule: &Rule,
        tried: &TriedSample,
        entry: &CatalogEntry,
        text_source: &FieldPath,
    ) -> Option<Self> {
        let result = &tried.sample.result;
        if rule.source != *text_source && !rule.source.is_whole(Start::Text) {
            return Some(Self::Field(rule.source.clone()));
        }
        let reading = Reading::new(&entry.analysis, entry.review.parse.as_ref(), result);
        let Arm::Case(position) = reading.arm_in(rule) else {
            return None;
        };
        Self::of_test(&rule.cases[position].test, result.string_at(text_source)?)
    }

    /// What gave the sample its outcome.
    pub fn of_outcome(
        tried: &TriedSample,
        entry: &CatalogEntry,
        text_source: &FieldPath,
    ) -> Option<Self> {
        let review = &entry.review;
        match tried.run.trace.as_ref()?.decided_by {
            DecidedBy::Arm { rule, .. } => {
                Self::of_rule(review.rules.get(rule)?, tried, entry, text_source)
            }
            DecidedBy::ErrorCase(position) => Self::of_test(
                &review.error_cases.get(position)?.test,
                tried.sample.result.text()?,
            ),
            _ => None,
        }
    }

    fn of_test(test: &Test, text: &str) -> Option<Self> {
        test.find_in(text).map(Self::Text)
    }
}

pub struct Marker<'a> {
    pub entry: &'a CatalogEntry,
    pub kept: &'a KeptOutputs,
    pub shown: &'a ShownResult,
    pub spotlight: Option<&'a Spotlight>,
}

impl Marker<'_> {
    pub fn mark(&self, line: &ReadableLine) -> LineMark {
        match (&line.origin, self.spotlight) {
            _ if self.entry.review.kind.is_passed_on() => LineMark::None,
            (LineOrigin::Text(start), Some(Spotlight::Text(found)))
                if found.start < start + line.text.len() && *start < found.end =>
            {
                LineMark::Matched(
                    found.start.saturating_sub(*start)..(found.end - start).min(line.text.len()),
                )
            }
            (LineOrigin::Field(place), Some(Spotlight::Field(path))) if place.path == *path => {
                LineMark::Matched(0..line.text.len())
            }
            (LineOrigin::Field(place), _) if self.is_dropped(place) => LineMark::Dropped,
            (LineOrigin::Text(_), _) if self.is_text_dropped() => LineMark::Dropped,
            (LineOrigin::Block, _) if self.entry.review.blocks == Some(Blocks::Drop) => {
                LineMark::Dropped
            }
            _ => LineMark::None,
        }
    }

    fn is_dropped(&self, place: &FieldPlace) -> bool {
        let path = &place.path;
        let is_past_a_limit = |(list, position): &(FieldPath, usize)| {
            self.kept
                .get(list)
                .and_then(|output| output.limit)
                .is_some_and(|limit| *position >= limit)
        };
        if place.items.iter().any(is_past_a_limit) {
            return true;
        }
        // Data that is shown from the text is returned with that text.
        let is_in_text =
            path.start() == Start::Parsed || self.entry.analysis.capability.returns_raw_content();
        !(self.kept.reaches(path)
            || self.is_undecided(path)
            || is_in_text && self.returns_the_text())
    }

    fn is_text_dropped(&self) -> bool {
        let parsed = Start::Parsed.whole();
        // Beside a structured result the text is a remark, and a failure has it as its message.
        let is_a_remark = self
            .shown
            .lines
            .iter()
            .any(|line| matches!(line.origin, LineOrigin::Field(_)));
        !(self.returns_the_text()
            || self.kept.reaches(&parsed)
            || self.is_undecided(&parsed)
            || is_a_remark)
    }

    fn returns_the_text(&self) -> bool {
        let result: &ToolResult = &self.shown.result;
        let is_the_text = |path: &FieldPath| {
            path.start() == Start::Output
                && result
                    .string_at(path)
                    .is_some_and(|kept| Some(kept) == result.text())
        };
        let forms = [
            Start::Text.whole(),
            self.shown.text_source.clone(),
            FieldPath::of(CONTENT),
        ];
        forms.iter().any(|form| self.kept.reaches(form)) || self.kept.sources().any(is_the_text)
    }

    fn is_undecided(&self, path: &FieldPath) -> bool {
        self.entry
            .blocked
            .open
            .iter()
            .any(|question| match question {
                Question::Keep(open) => {
                    open.covers(path) || self.entry.analysis.is_raw_content(open)
                }
                _ => false,
            })
    }
}

//! How a review reads data out of text.

use super::{OnError, Review};
use crate::capability::Parse;
use crate::hints::Subject;
use crate::problem::{Result, problem};
use crate::schema::{JsonType, Start};

impl Review {
    /// With `None`, all that was decided about the parsed text goes too.
    pub fn set_parse(&mut self, subject: &Subject, parse: Option<Parse>) {
        let parsed = Start::Parsed.whole();
        self.dropped.remove(&parsed);
        let old = std::mem::replace(&mut self.parse, parse);
        if self.parse.is_some() {
            return;
        }
        if let Some(old) = old {
            self.keep_source_for_parsed(subject, &old.source);
        }
        self.reorder(subject, |rules| {
            rules.retain(|rule| !parsed.covers(&rule.source))
        });
        self.rejected.retain(|path| !parsed.covers(path));
        self.seen.retain(|path, _| !parsed.covers(path));
        self.reopen_output(&parsed);
        if matches!(&self.on_error, OnError::FailWith(path) if parsed.covers(path)) {
            self.on_error = OnError::default();
        }
    }

    /// Turning the proposal down is recorded as dropping `parsed`.
    pub fn decline_parse(&mut self, subject: &Subject) {
        self.set_parse(subject, None);
        self.dropped.insert(Start::Parsed.whole());
    }

    pub fn declines_parse(&self) -> bool {
        self.parse.is_none() && self.dropped.contains(&Start::Parsed.whole())
    }

    pub(super) fn reads_parsed(&self) -> bool {
        self.uses()
            .iter()
            .any(|used| used.path.start() == Start::Parsed)
    }

    pub(super) fn check_parse(&self, subject: &Subject) -> Result<()> {
        let Some(Parse { source, .. }) = &self.parse else {
            return Ok(());
        };
        let can_be_text = matches!(source.start(), Start::Text | Start::Output)
            && subject.field(source).is_some()
            && subject.types_at(source).has(JsonType::String);
        let is_undeclared = source.start() == Start::Output
            && subject.field(source).is_none()
            && self.allows(subject, source);
        if can_be_text || is_undeclared {
            return Ok(());
        }
        Err(
            problem!("{} is not text, so it cannot be parsed", source.source())
                .at("parse.source")
                .next("Name text, or a string field such as output.result."),
        )
    }
}

//! How a review reads data out of text.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{OnError, Review};
use crate::capability::{Reply, joined_text};
use crate::hints::Subject;
use crate::hints::evidence::ParseChoice;
use crate::parse::Format;
use crate::problem::{Result, problem};
use crate::schema::{FieldPath, JsonType, Start};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parse {
    /// The text, or a string field of the structured result.
    pub source: FieldPath,
    #[serde(rename = "as")]
    pub format: Format,
}

impl Parse {
    /// What it makes of the reply as that was sent.
    pub fn of(&self, reply: &Reply) -> Option<Value> {
        match self.source.start() {
            Start::Text => self.format.parse(&joined_text(reply.blocks())?),
            _ => self
                .format
                .parse(self.source.find(reply.structured()?)?.as_str()?),
        }
    }

    pub(super) fn choice(&self) -> ParseChoice {
        ParseChoice {
            field: (self.source.start() == Start::Output).then(|| self.source.clone()),
            format: self.format,
        }
    }
}

impl From<&ParseChoice> for Parse {
    fn from(choice: &ParseChoice) -> Self {
        Self {
            source: choice.field.clone().unwrap_or(Start::Text.whole()),
            format: choice.format,
        }
    }
}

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

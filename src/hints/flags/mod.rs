//! Tells booleans that steer a caller from booleans that are data.

mod clues;
mod families;
mod grammar;
mod name;
mod reading;
mod words;

use std::borrow::Cow;

pub use grammar::is_past_tense;
use reading::FlagReading;

use super::candidates::{Candidate, FieldInContext, Strength};
use crate::schema::JsonType;

/// A reason to take a boolean for a control flag.
struct FlagClue<'a> {
    reading: FlagReading,
    /// The name for an outcome that is called after the flag.
    own_name: &'a str,
    strength: Strength,
    evidence: Cow<'static, str>,
}

impl<'a> FlagClue<'a> {
    fn weak(
        reading: FlagReading,
        own_name: &'a str,
        evidence: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self {
            reading,
            own_name,
            strength: Strength::Weak,
            evidence: evidence.into(),
        }
    }

    fn strong(reading: FlagReading, own_name: &'a str, evidence: &'static str) -> Self {
        Self {
            reading,
            own_name,
            strength: Strength::Strong,
            evidence: evidence.into(),
        }
    }
}

pub(super) fn judge(context: &FieldInContext) -> Option<Candidate> {
    if !context.field.types().is(JsonType::Boolean) {
        return None;
    }
    let clue = clues::find_clue(context)?;
    let meaning = clue.reading.meaning(clue.own_name, context);
    Some(context.candidate(meaning, clue.reading.role, clue.strength, &clue.evidence))
}

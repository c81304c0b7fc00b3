//! Tells booleans that steer a caller from booleans that are data.

mod first_edition;
mod grammar;
mod reading;
mod second_edition;

use std::borrow::Cow;

use reading::FlagReading;

use super::candidates::{Candidate, Edition, FieldInContext, Strength};
use crate::schema::JsonType;

/// Words or phrases that are all read alike.
struct Synonyms {
    reading: FlagReading,
    words: &'static [&'static str],
}

/// Names that are all read alike, and about the same thing.
struct NameFamily {
    /// Completes "a name that speaks of".
    topic: &'static str,
    reading: FlagReading,
    /// In snake case and without an auxiliary. In the first edition, a `*` at either end stands
    /// for any further words. In the second, each is a word that a name may end in.
    patterns: &'static [&'static str],
}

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
    let clue = match context.edition {
        Edition::First => first_edition::find_clue(context)?,
        Edition::Second => second_edition::find_clue(context)?,
    };
    let meaning = clue.reading.meaning(clue.own_name, context);
    Some(context.candidate(meaning, clue.reading.role, clue.strength, &clue.evidence))
}

//! Tells enums that say how a call or a job went from enums that are data.

pub(super) mod first_words;
mod outcomes;
mod second_words;
mod values;

pub use outcomes::status_outcomes;
use values::{Sentiment, StatusValues};

use super::candidates::{Candidate, Edition, FieldInContext, Meaning, Nesting, Role, Strength};
use crate::text::snake_case;

/// Whether a status with this value says that something went wrong.
pub fn is_bad_news(value: &str) -> bool {
    Sentiment::of(value, Edition::Second) == Sentiment::Bad
}

pub fn is_good_news(value: &str) -> bool {
    Sentiment::of(value, Edition::Second) == Sentiment::Good
}

/// Whether an outcome's name says that the call itself went wrong. Much bad news, such as
/// `rejected` or `not_found`, is a proper answer.
pub fn names_a_failure(outcome: &str) -> bool {
    const STEMS: [&str; 8] = [
        "error",
        "fail",
        "fatal",
        "crash",
        "exception",
        "timeout",
        "forbidden",
        "unauthori",
    ];
    let name = snake_case(outcome);
    let has_stem = |word: &str| STEMS.iter().any(|stem| word.starts_with(stem));
    name.split('_').any(has_stem) && !is_good_news(outcome)
}

pub(super) fn judge(context: &FieldInContext) -> Option<Candidate> {
    // Reading the values is the costly part, so it comes last.
    context.field.node.values()?;
    if context.edition == Edition::Second && !may_be_second_status(context) {
        return None;
    }
    let values = StatusValues::of(context.field, context.edition)?;
    let evidence = match context.edition {
        Edition::First => first_evidence(context, &values)?,
        Edition::Second => second_evidence(context, &values)?,
    };
    let can_fail = values.has(Sentiment::Bad);
    let role = if can_fail {
        Role::Failure
    } else {
        Role::Attention
    };
    let strength = if can_fail && has_status_name(context) {
        Strength::Strong
    } else {
        Strength::Weak
    };
    let first_usual = match context.edition {
        Edition::First => first_usual(context, &values),
        Edition::Second => Vec::new(),
    };
    let mut usual = values.all();
    usual.retain(|value| Sentiment::of(value, Edition::Second) == Sentiment::Good);
    let meaning = Meaning::Status {
        values: values.all(),
        usual,
        first_usual,
    };
    Some(context.candidate(meaning, role, strength, evidence))
}

/// In the first edition, a required status without a good value carries on with its neutral ones.
fn first_usual(context: &FieldInContext, values: &StatusValues) -> Vec<String> {
    if context.field.always && !values.has(Sentiment::Good) {
        values.with(Sentiment::Neutral)
    } else {
        values.with(Sentiment::Good)
    }
}

/// Why the first edition takes the enum for a status, if it does. It is frozen like its words.
fn first_evidence(context: &FieldInContext, values: &StatusValues) -> Option<&'static str> {
    if has_status_name(context) && !values.are_all_neutral() {
        return Some("enum whose name and values say how a call or a job went");
    }
    // The remaining signs are too faint for a field of a record, such as the state of a ticket.
    if !context.describes_call {
        return None;
    }
    let can_fail = values.has(Sentiment::Bad);
    if can_fail && values.has(Sentiment::Good) {
        Some("enum with values for both success and failure")
    } else if can_fail && first_words::CODE_ENDINGS.contains(&context.last_word()) {
        Some("enum of failure codes")
    } else if first_words::OWN_STATUS_NAMES.contains(&context.snake_name) {
        Some("enum that gives the result's own status")
    } else {
        None
    }
}

fn has_status_name(context: &FieldInContext) -> bool {
    first_words::STATUS_ENDINGS.contains(&context.last_word())
}

fn has_second_status_name(context: &FieldInContext) -> bool {
    has_status_name(context) || second_words::STATUS_ENDINGS.contains(&context.last_word())
}

/// Outside the result and its envelopes, an enum needs the name of a status and a place near the top.
fn may_be_second_status(context: &FieldInContext) -> bool {
    let is_well_placed = context.place == Nesting::Result
        || context.parent_path.depth() <= 1 && has_second_status_name(context);
    is_well_placed
        && !context.is_in_error
        && !context.is_echo()
        && !second_words::DATA_ENDINGS.contains(&context.last_word())
}

/// Why the second edition takes the enum for a status, if it does.
fn second_evidence(context: &FieldInContext, values: &StatusValues) -> Option<&'static str> {
    if values.has(Sentiment::Bad) {
        return Some("enum with bad news among its values");
    }
    // The remaining signs are too faint for a field of a record.
    if context.place != Nesting::Result {
        return None;
    }
    if has_second_status_name(context) && !values.are_all_neutral() {
        Some("enum whose name and values say what came of the call")
    } else if values.has(Sentiment::Good) && values.has(Sentiment::Unfinished) {
        Some("enum with values for both finished and unfinished work")
    } else if context.last_word() == "reason" {
        Some("enum of the reasons why the call ended as it did")
    } else if second_words::OWN_STATUS_NAMES.contains(&context.snake_name) {
        Some("enum that gives the result's own status")
    } else {
        None
    }
}

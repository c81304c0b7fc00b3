//! Tells enums that say how a call or a job went from enums that are data.

mod outcomes;
mod values;
pub(super) mod words;

pub use outcomes::status_outcomes;
use values::{Sentiment, StatusValues};

use super::candidates::{Candidate, FieldInContext, Meaning, Nesting, Role, Strength};
use crate::text::snake_case;

/// Whether a status with this value says that something went wrong.
pub fn is_bad_news(value: &str) -> bool {
    Sentiment::of(value) == Sentiment::Bad
}

pub fn is_good_news(value: &str) -> bool {
    Sentiment::of(value) == Sentiment::Good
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
    let values = StatusValues::of(context.field)?;
    let evidence = sure_evidence(context, &values).or_else(|| faint_evidence(context, &values))?;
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
    let meaning = Meaning::Status {
        values: values.all(),
        usual: values.with(Sentiment::Good),
    };
    Some(context.candidate(meaning, role, strength, evidence))
}

fn has_status_name(context: &FieldInContext) -> bool {
    words::STATUS_ENDINGS.contains(&context.last_word())
}

/// Signs that hold inside an error too, and for a field that is named like an input.
fn sure_evidence(context: &FieldInContext, values: &StatusValues) -> Option<&'static str> {
    if has_status_name(context) && values.have_a_plain_word() {
        return Some("enum whose name and values say how a call or a job went");
    }
    let lists_codes = context.place == Nesting::Result
        && words::CODE_ENDINGS.contains(&context.last_word())
        && values.has(Sentiment::Bad);
    lists_codes.then_some("enum of failure codes")
}

fn faint_evidence(context: &FieldInContext, values: &StatusValues) -> Option<&'static str> {
    let last_word = context.last_word();
    let is_named = has_status_name(context) || words::FAINT_STATUS_ENDINGS.contains(&last_word);
    // Outside the result and its envelopes, an enum needs the name of a status and a place near the top.
    let is_well_placed =
        context.place == Nesting::Result || context.parent_path.depth() <= 1 && is_named;
    let is_about_an_error = context.is_in_error || context.has_error_name;
    if !is_well_placed
        || is_about_an_error
        || context.is_echo()
        || words::DATA_ENDINGS.contains(&last_word)
    {
        return None;
    }
    if values.has(Sentiment::Bad) {
        return Some("enum with bad news among its values");
    }
    // The remaining signs are too faint for a field of a record, such as the state of a ticket.
    if context.place != Nesting::Result {
        return None;
    }
    if is_named && !values.are_all_neutral() {
        Some("enum whose name and values say what came of the call")
    } else if values.has(Sentiment::Good) && values.has(Sentiment::Unfinished) {
        Some("enum with values for both finished and unfinished work")
    } else if last_word == "reason" {
        Some("enum of the reasons why the call ended as it did")
    } else if words::OWN_STATUS_NAMES.contains(&context.snake_name) {
        Some("enum that gives the result's own status")
    } else {
        None
    }
}

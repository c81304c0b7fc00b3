//! Tells enums that say how a call or a job went from enums that are data.

use heck::ToSnakeCase;

use super::candidates::{Candidate, Meaning, Role, Site};
use crate::schema::JsonType;

const NAMES: [&str; 7] = [
    "status",
    "state",
    "outcome",
    "result",
    "verdict",
    "phase",
    "conclusion",
];

const GOOD: [&str; 19] = [
    "ok",
    "success",
    "succeeded",
    "successful",
    "complete",
    "completed",
    "done",
    "finished",
    "passed",
    "pass",
    "ready",
    "healthy",
    "approved",
    "accepted",
    "committed",
    "valid",
    "found",
    "delivered",
    "confirmed",
];
const BAD: [&str; 24] = [
    "error",
    "errored",
    "failed",
    "failure",
    "fail",
    "rejected",
    "denied",
    "forbidden",
    "unauthorized",
    "cancelled",
    "canceled",
    "aborted",
    "abandoned",
    "timeout",
    "timed_out",
    "expired",
    "invalid",
    "not_found",
    "unavailable",
    "unhealthy",
    "degraded",
    "conflict",
    "rate_limited",
    "partial",
];
const UNFINISHED: [&str; 8] = [
    "pending",
    "queued",
    "running",
    "in_progress",
    "processing",
    "waiting",
    "started",
    "retrying",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    Good,
    Bad,
    Unfinished,
    Neutral,
}

/// Finds the words anywhere in a value, so that `JOB_STATE_FAILED` is bad.
fn tone(value: &str) -> Tone {
    let padded = format!("_{}_", value.to_snake_case());
    let has = |words: &[&str]| {
        words.iter().any(|word| {
            padded.match_indices(word).any(|(at, _)| {
                padded[..at].ends_with('_') && padded[at + word.len()..].starts_with('_')
            })
        })
    };
    match (has(&BAD), has(&UNFINISHED), has(&GOOD)) {
        (true, ..) => Tone::Bad,
        (_, true, _) => Tone::Unfinished,
        (.., true) if has(&["not", "no"]) => Tone::Bad,
        (.., true) => Tone::Good,
        _ => Tone::Neutral,
    }
}

pub(super) fn judge(site: &Site) -> Option<Candidate> {
    let listed = site
        .field
        .node
        .values()
        .filter(|_| site.field.types().is(JsonType::String))?;
    let values: indexmap::IndexSet<&str> =
        listed.iter().filter_map(|value| value.as_str()).collect();
    if values.len() < 2 {
        return None;
    }
    let tones: Vec<Tone> = values.iter().map(|value| tone(value)).collect();
    let any = |tone| tones.contains(&tone);
    let last_word = site.snake.rsplit('_').next().unwrap_or_default();
    let is_named = NAMES.contains(&last_word);
    let evidence = if is_named && tones.iter().any(|tone| *tone != Tone::Neutral) {
        "enum whose name and values say how a call or a job went"
    } else if any(Tone::Good) && any(Tone::Bad) && site.describes_call {
        "enum with values for both success and failure"
    } else if matches!(last_word, "code" | "reason" | "error")
        && any(Tone::Bad)
        && site.describes_call
    {
        "enum of failure codes"
    } else if matches!(site.snake, "status" | "outcome" | "verdict") && site.describes_call {
        "enum that gives the result's own status"
    } else {
        return None;
    };
    let with = |wanted| {
        values
            .iter()
            .zip(&tones)
            .filter(|(_, tone)| **tone == wanted)
            .map(|(value, _)| (*value).to_owned())
            .collect::<Vec<_>>()
    };
    let mut carry_on = with(Tone::Good);
    // Without a good value, an optional status carries on by being absent; a required one needs some value that does.
    if carry_on.is_empty() && site.field.always {
        carry_on = with(Tone::Neutral);
    }
    let role = if any(Tone::Bad) {
        Role::Failure
    } else {
        Role::Attention
    };
    let meaning = Meaning::Status {
        values: values.iter().map(|value| (*value).to_owned()).collect(),
        carry_on,
    };
    Some(site.candidate(meaning, role, is_named && any(Tone::Bad), evidence))
}

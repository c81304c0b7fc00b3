//! Tells booleans that steer a caller from booleans that are data.

use heck::ToSnakeCase;

use super::candidates::{Candidate, Meaning, Role, Site};

/// What `true` and `false` mean for a family of words. `None` stands for the field's own name.
#[derive(Clone, Copy)]
struct Sense {
    when_true: Option<&'static str>,
    when_false: &'static str,
    carry_on: bool,
    role: Role,
}

const fn good(when_true: Option<&'static str>, when_false: &'static str) -> Sense {
    Sense {
        when_true,
        when_false,
        carry_on: true,
        role: Role::Success,
    }
}

const fn bad(when_true: Option<&'static str>, when_false: &'static str, role: Role) -> Sense {
    Sense {
        when_true,
        when_false,
        carry_on: false,
        role,
    }
}

const SUCCESS: Sense = good(Some("success"), "failure");
const FAILED: Sense = bad(Some("error"), "ok", Role::Failure);
const TROUBLE: Sense = bad(None, "ok", Role::Failure);
const FOUND: Sense = good(Some("found"), "not_found");
/// `not_` goes before the field's own name.
const HOLDS: Sense = good(None, "not_");
const WAITING: Sense = bad(None, "done", Role::Attention);
const MORE: Sense = bad(Some("has_more"), "done", Role::Paging);
const CUT_SHORT: Sense = bad(None, "done", Role::Paging);

/// The names that wf itself knows.
const KNOWN: [(&[&str], Sense); 6] = [
    (&["success", "ok", "done", "complete"], SUCCESS),
    (&["failed", "error", "is_error"], FAILED),
    (&["approved"], good(Some("approved"), "rejected")),
    (
        &["rejected"],
        bad(Some("rejected"), "approved", Role::Failure),
    ),
    (&["needs_input", "requires_approval"], WAITING),
    (&["has_more"], MORE),
];

/// Words that are about a call wherever they stand. `*` is any further words.
const ANYWHERE: [(&[&str], Sense, &str); 7] = [
    (
        &[
            "success",
            "successful",
            "succeeded",
            "ok",
            "okay",
            "*_success",
            "*_successful",
            "*_succeeded",
        ],
        SUCCESS,
        "success",
    ),
    (
        &[
            "error", "errors", "errored", "failed", "failure", "*_failed",
        ],
        FAILED,
        "failure",
    ),
    (
        &[
            "timed_out",
            "timedout",
            "timeout",
            "*_timed_out",
            "rate_limited",
            "throttled",
            "not_found",
            "*_not_found",
        ],
        TROUBLE,
        "failure",
    ),
    (
        &["retryable", "retriable", "can_retry", "should_retry"],
        bad(Some("retryable"), "ok", Role::Retry),
        "retrying",
    ),
    (
        &["more", "more_*", "*_has_more", "next", "next_page"],
        MORE,
        "paging",
    ),
    (
        &[
            "truncated",
            "*_truncated",
            "truncated_*",
            "incomplete",
            "incomplete_*",
            "partial",
            "limit_reached",
            "limit_exceeded",
        ],
        CUT_SHORT,
        "a result cut short",
    ),
    (
        &["stale", "in_progress", "*_in_progress"],
        WAITING,
        "unfinished work",
    ),
];

/// Words that are about the call only in the result or its envelope. Of a task or a user, they are data.
const IN_A_RESULT: [(&[&str], Sense, &str); 9] = [
    (
        &["done", "complete", "completed", "finished", "passed"],
        SUCCESS,
        "success",
    ),
    (
        &[
            "found", "*_found", "exists", "*_exists", "matched", "present", "resolved",
        ],
        FOUND,
        "a look-up",
    ),
    (
        &["valid", "*_valid"],
        good(Some("valid"), "invalid"),
        "a check",
    ),
    (
        &[
            "verified",
            "validated",
            "satisfied",
            "available",
            "healthy",
            "ready",
            "reachable",
            "connected",
            "running",
            "alive",
            "authenticated",
            "authorized",
            "allowed",
            "approved",
            "accepted",
            "confirmed",
        ],
        HOLDS,
        "a check",
    ),
    (
        &[
            "created",
            "updated",
            "deleted",
            "removed",
            "changed",
            "applied",
            "saved",
            "sent",
            "submitted",
            "started",
            "stopped",
            "executed",
        ],
        HOLDS,
        "an effect",
    ),
    (
        &[
            "invalid",
            "missing",
            "ambiguous",
            "conflict",
            "conflicts",
            "denied",
            "blocked",
            "aborted",
            "cancelled",
            "canceled",
            "skipped",
            "expired",
            "rejected",
        ],
        TROUBLE,
        "failure",
    ),
    (
        &[
            "needs_*",
            "requires_*",
            "*_needed",
            "*_required",
            "pending",
            "queued",
        ],
        WAITING,
        "something still needed",
    ),
    (
        &["last", "last_page", "eof", "end_of_*"],
        Sense {
            role: Role::Paging,
            ..good(Some("done"), "has_more")
        },
        "paging",
    ),
    (&["empty"], bad(None, "ok", Role::Attention), "a look-up"),
];

const PHRASES: [(&[&str], Sense); 5] = [
    (
        &[
            "was successful",
            "were successful",
            "succeeded",
            "successfully",
        ],
        SUCCESS,
    ),
    (
        &[
            "more results",
            "more pages",
            "more items",
            "another page",
            "next page",
        ],
        MORE,
    ),
    (
        &[
            "was truncated",
            "were truncated",
            "is truncated",
            "was cut off",
        ],
        CUT_SHORT,
    ),
    (&["timed out"], TROUBLE),
    (&["was found", "were found"], FOUND),
];

const AUXILIARIES: [&str; 7] = ["is_", "was_", "has_", "have_", "had_", "did_", "are_"];

pub(super) fn judge(site: &Site) -> Option<Candidate> {
    // Letter case and word style do not matter: `HASMORE` is `has_more`.
    let own: String = letters(site.name).collect();
    let same_letters = |name: &str| letters(name).eq(own.chars());
    let offer = |sense: Sense, name: &str, strong, evidence: &str| {
        let when_true = sense.when_true.unwrap_or(name).to_owned();
        let when_false = match sense.when_false {
            "not_" => format!("not_{name}"),
            "ok" | "done" if site.is_in_error => "failure".to_owned(),
            other => other.to_owned(),
        };
        Some(site.candidate(
            Meaning::Flag {
                when_true,
                when_false,
                carry_on: sense.carry_on,
            },
            sense.role,
            strong,
            evidence,
        ))
    };
    let known = KNOWN
        .iter()
        .find_map(|(names, sense)| Some((names.iter().find(|name| same_letters(name))?, *sense)));
    if let Some((name, sense)) = known.filter(|_| site.is_top_level() || site.describes_call) {
        return offer(sense, name, true, "boolean with a control-like name");
    }
    if site
        .subject
        .control_names
        .iter()
        .any(|name| same_letters(name))
    {
        let name = if site.snake.is_empty() {
            site.name
        } else {
            site.snake
        };
        return offer(
            WAITING,
            name,
            true,
            "boolean that your settings list as a control field",
        );
    }
    let stem = AUXILIARIES
        .iter()
        .find_map(|word| site.snake.strip_prefix(word))
        .unwrap_or(site.snake);
    let in_family =
        |(names, ..): &&(&[&str], Sense, &str)| names.iter().any(|pattern| matches(pattern, stem));
    // A flag that only repeats an option of the call says nothing new.
    let is_echo = site.subject.inputs.root().member(site.name).is_some();
    let is_news = site.describes_call && !is_echo;
    if let Some((_, sense, about)) = ANYWHERE
        .iter()
        .find(in_family)
        .or(IN_A_RESULT.iter().filter(|_| is_news).find(in_family))
    {
        return offer(
            *sense,
            stem,
            false,
            &format!("boolean with a name that speaks of {about}"),
        );
    }
    if !is_news || stem.is_empty() {
        return None;
    }
    let tool = site
        .subject
        .capability
        .name
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_snake_case();
    if tool.split('_').any(|verb| is_past_tense(stem, verb)) {
        return offer(
            HOLDS,
            stem,
            false,
            "boolean that says whether the tool's own action took place",
        );
    }
    let is_small = site.parent.member_count() <= 12;
    if is_small
        && site.snake.starts_with("has_")
        && stem
            .rsplit('_')
            .next()
            .is_some_and(|thing| tool.rsplit('_').next() == Some(thing))
    {
        return offer(
            FOUND,
            stem,
            false,
            "boolean that says whether there is any of what the tool fetches",
        );
    }
    let description = site.field.node.description.as_deref()?.to_lowercase();
    let first_sentence = description.split(". ").next()?;
    let (phrase, sense) = PHRASES.iter().find_map(|(phrases, sense)| {
        Some((
            phrases
                .iter()
                .find(|phrase| first_sentence.contains(**phrase))?,
            *sense,
        ))
    })?;
    offer(
        sense,
        stem,
        false,
        &format!("boolean whose description says \"{phrase}\""),
    )
}

fn matches(pattern: &str, name: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        // `*_found` must not read `user_not_found` as good news.
        (Some(ending), _) => name
            .strip_suffix(ending)
            .is_some_and(|before| !matches!(before.rsplit('_').next(), Some("not" | "no"))),
        (_, Some(beginning)) => name.starts_with(beginning),
        _ => pattern == name,
    }
}

/// `stopped` of `stop`, `resolved` of `resolve`, `copied` of `copy`.
fn is_past_tense(word: &str, verb: &str) -> bool {
    let doubled =
        |ending: &str| ending.len() == 3 && ending.ends_with("ed") && verb.ends_with(&ending[..1]);
    verb.len() > 2
        && (word
            .strip_prefix(verb)
            .is_some_and(|ending| ending == "d" || ending == "ed" || doubled(ending))
            || verb
                .strip_suffix('y')
                .is_some_and(|stem| word.strip_prefix(stem) == Some("ied")))
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}

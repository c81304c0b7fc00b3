//! The names by which a flag is known, by what they speak of. In each list, the first match wins.

use super::name::FlagName;
use super::reading::{
    CUT_SHORT, EMPTY, FAILED, FOUND, FlagReading, HOLDS, LAST_PAGE, MORE, RETRYABLE, SUCCESS,
    TROUBLE, VALID, WAITING,
};

/// Names that are all read alike. They are in snake case, and have no auxiliary such as `is_`.
pub struct NameFamily {
    /// Completes "a name that speaks of".
    pub topic: &'static str,
    pub reading: FlagReading,
    /// Whole names. A `*` at the end stands for any further words.
    names: &'static [&'static str],
    /// Words that a name may be, or end in.
    endings: &'static [&'static str],
}

impl NameFamily {
    pub fn has(&self, name: &FlagName) -> bool {
        let is_named = |known: &&str| match known.strip_suffix('*') {
            Some(beginning) => name.stem.starts_with(beginning),
            None => name.stem == *known,
        };
        self.names.iter().any(is_named) || self.endings.iter().any(|ending| name.ends_in(ending))
    }
}

/// Words that are about a call wherever they stand.
pub const ANYWHERE: &[NameFamily] = &[
    NameFamily {
        topic: "success",
        reading: SUCCESS,
        names: &["ok", "okay"],
        endings: &["success", "successful", "succeeded"],
    },
    NameFamily {
        topic: "failure",
        reading: FAILED,
        names: &["error", "errors", "errored", "failure"],
        endings: &["failed"],
    },
    NameFamily {
        topic: "failure",
        reading: TROUBLE,
        names: &["timedout", "timeout", "rate_limited", "throttled"],
        endings: &["timed_out", "not_found"],
    },
    NameFamily {
        topic: "retrying",
        reading: RETRYABLE,
        names: &["retryable", "retriable", "can_retry", "should_retry"],
        endings: &[],
    },
    NameFamily {
        topic: "paging",
        reading: MORE,
        names: &["more", "more_*", "next", "next_page"],
        endings: &["has_more"],
    },
    NameFamily {
        topic: "a result cut short",
        reading: CUT_SHORT,
        names: &[
            "truncated_*",
            "incomplete",
            "incomplete_*",
            "partial",
            "limit_reached",
            "limit_exceeded",
        ],
        endings: &["truncated"],
    },
    NameFamily {
        topic: "unfinished work",
        reading: WAITING,
        names: &["stale"],
        endings: &["in_progress"],
    },
];

/// Words that are about the call even in a record, if that record is the result.
pub const OF_ANY_RESULT: &[NameFamily] = &[
    NameFamily {
        topic: "failure",
        reading: FAILED,
        names: &[],
        endings: &["errors", "errored", "failures"],
    },
    NameFamily {
        topic: "failure",
        reading: TROUBLE,
        names: &[],
        endings: &["timeout", "timedout", "crashed"],
    },
    NameFamily {
        topic: "a result cut short",
        reading: CUT_SHORT,
        names: &[],
        endings: &["capped", "clipped", "overflow", "overflowed", "cutoff"],
    },
    NameFamily {
        topic: "unfinished work",
        reading: WAITING,
        names: &[],
        endings: &["queued", "enqueued"],
    },
];

/// Words that are about the call only in the result or its envelope. Of a task or a user, they are data.
pub const OF_A_RESULT: &[NameFamily] = &[
    NameFamily {
        topic: "success",
        reading: SUCCESS,
        names: &[],
        endings: &[
            "ok",
            "pass",
            "passed",
            "passing",
            "passes",
            "done",
            "complete",
            "completed",
            "finished",
            "converged",
        ],
    },
    NameFamily {
        topic: "a look-up",
        reading: FOUND,
        names: &["matched", "present", "resolved"],
        endings: &["found", "exists"],
    },
    NameFamily {
        topic: "something still needed",
        reading: WAITING,
        names: &["needs_*", "requires_*"],
        endings: &["needed", "required"],
    },
    NameFamily {
        topic: "retrying",
        reading: RETRYABLE,
        names: &[],
        endings: &["retry", "retryable"],
    },
    NameFamily {
        topic: "failure",
        reading: TROUBLE,
        names: &[],
        endings: &[
            "error",
            "failure",
            "fail",
            "fatal",
            "invalid",
            "missing",
            "ambiguous",
            "conflict",
            "conflicts",
            "conflicted",
            "mismatch",
            "violations",
            "denied",
            "refused",
            "declined",
            "rejected",
            "blocked",
            "aborted",
            "cancelled",
            "canceled",
            "interrupted",
            "killed",
            "expired",
            "unavailable",
            "unreachable",
            "unsupported",
            "unauthorized",
            "unhealthy",
            "unsuccessful",
            "unresolved",
            "forbidden",
            "degraded",
            "broken",
            "corrupt",
            "corrupted",
            "exceeded",
            "reverted",
            "flagged",
        ],
    },
    NameFamily {
        topic: "a result cut short",
        reading: CUT_SHORT,
        names: &[],
        endings: &[
            "partial",
            "incomplete",
            "limited",
            "trimmed",
            "omitted",
            "elided",
            "exhausted",
        ],
    },
    NameFamily {
        topic: "paging",
        reading: LAST_PAGE,
        names: &["last", "last_page", "eof", "end_of_*"],
        endings: &[],
    },
    NameFamily {
        topic: "unfinished work",
        reading: WAITING,
        names: &[],
        endings: &[
            "pending",
            "waiting",
            "busy",
            "processing",
            "deferred",
            "stale",
            "outdated",
        ],
    },
    NameFamily {
        topic: "something out of the ordinary",
        reading: EMPTY,
        names: &[],
        endings: &[
            "changes",
            "unchanged",
            "noop",
            "duplicate",
            "deduplicated",
            "deduped",
            "skipped",
            "ignored",
            "existed",
            "empty",
            "warnings",
            "issues",
            "problems",
            "drift",
            "drifted",
            "dirty",
            "detected",
            "fallback",
        ],
    },
    NameFamily {
        topic: "a check",
        reading: VALID,
        names: &[],
        endings: &["valid"],
    },
    NameFamily {
        topic: "a check",
        reading: HOLDS,
        names: &["approved", "accepted"],
        endings: &[
            "match",
            "matches",
            "matched",
            "equal",
            "equals",
            "identical",
            "same",
            "consistent",
            "compatible",
            "compliant",
            "eligible",
            "feasible",
            "safe",
            "clean",
            "healthy",
            "ready",
            "available",
            "reachable",
            "accessible",
            "alive",
            "online",
            "running",
            "connected",
            "authenticated",
            "authorized",
            "allowed",
            "permitted",
            "granted",
            "verified",
            "validated",
            "confirmed",
            "satisfied",
            "met",
            "exist",
            "sufficient",
            "fresh",
            "mergeable",
        ],
    },
    NameFamily {
        topic: "an effect",
        reading: HOLDS,
        names: &[
            "created",
            "updated",
            "deleted",
            "removed",
            "applied",
            "saved",
            "sent",
            "submitted",
            "started",
            "stopped",
            "executed",
        ],
        endings: &["changed"],
    },
];

/// Words that count inside an error field.
pub const OF_AN_ERROR: &[NameFamily] = &[NameFamily {
    topic: "retrying",
    reading: RETRYABLE,
    names: &[],
    endings: &[
        "retry",
        "retryable",
        "retriable",
        "transient",
        "temporary",
        "recoverable",
    ],
}];

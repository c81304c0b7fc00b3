//! The names and phrases by which the first edition knows a flag. In each list, the first match wins.
//!
//! They are frozen. A review that was written with the first edition's hints has to decide every
//! candidate that these words find, so a word added here would reopen it.

use crate::hints::flags::reading::{
    APPROVED, CUT_SHORT, EMPTY, FAILED, FOUND, HOLDS, LAST_PAGE, MORE, REJECTED, RETRYABLE,
    SUCCESS, TROUBLE, VALID, WAITING,
};
use crate::hints::flags::{NameFamily, Synonyms};

/// Beginnings that add nothing to a name: `was_found` says what `found` does.
pub const AUXILIARIES: &[&str] = &["is_", "was_", "has_", "have_", "had_", "did_", "are_"];

/// The names that wf itself knows.
pub const KNOWN: &[Synonyms] = &[
    Synonyms {
        reading: SUCCESS,
        words: &["success", "ok", "done", "complete"],
    },
    Synonyms {
        reading: FAILED,
        words: &["failed", "error", "is_error"],
    },
    Synonyms {
        reading: APPROVED,
        words: &["approved"],
    },
    Synonyms {
        reading: REJECTED,
        words: &["rejected"],
    },
    Synonyms {
        reading: WAITING,
        words: &["needs_input", "requires_approval"],
    },
    Synonyms {
        reading: MORE,
        words: &["has_more"],
    },
];

/// Words that are about a call wherever they stand.
pub const ANYWHERE: &[NameFamily] = &[
    NameFamily {
        topic: "success",
        reading: SUCCESS,
        patterns: &[
            "success",
            "successful",
            "succeeded",
            "ok",
            "okay",
            "*_success",
            "*_successful",
            "*_succeeded",
        ],
    },
    NameFamily {
        topic: "failure",
        reading: FAILED,
        patterns: &[
            "error", "errors", "errored", "failed", "failure", "*_failed",
        ],
    },
    NameFamily {
        topic: "failure",
        reading: TROUBLE,
        patterns: &[
            "timed_out",
            "timedout",
            "timeout",
            "*_timed_out",
            "rate_limited",
            "throttled",
            "not_found",
            "*_not_found",
        ],
    },
    NameFamily {
        topic: "retrying",
        reading: RETRYABLE,
        patterns: &["retryable", "retriable", "can_retry", "should_retry"],
    },
    NameFamily {
        topic: "paging",
        reading: MORE,
        patterns: &["more", "more_*", "*_has_more", "next", "next_page"],
    },
    NameFamily {
        topic: "a result cut short",
        reading: CUT_SHORT,
        patterns: &[
            "truncated",
            "*_truncated",
            "truncated_*",
            "incomplete",
            "incomplete_*",
            "partial",
            "limit_reached",
            "limit_exceeded",
        ],
    },
    NameFamily {
        topic: "unfinished work",
        reading: WAITING,
        patterns: &["stale", "in_progress", "*_in_progress"],
    },
];

/// Words that are about the call only in the result or its envelope. Of a task or a user, they are data.
pub const IN_A_RESULT: &[NameFamily] = &[
    NameFamily {
        topic: "success",
        reading: SUCCESS,
        patterns: &["done", "complete", "completed", "finished", "passed"],
    },
    NameFamily {
        topic: "a look-up",
        reading: FOUND,
        patterns: &[
            "found", "*_found", "exists", "*_exists", "matched", "present", "resolved",
        ],
    },
    NameFamily {
        topic: "a check",
        reading: VALID,
        patterns: &["valid", "*_valid"],
    },
    NameFamily {
        topic: "a check",
        reading: HOLDS,
        patterns: &[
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
    },
    NameFamily {
        topic: "an effect",
        reading: HOLDS,
        patterns: &[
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
    },
    NameFamily {
        topic: "failure",
        reading: TROUBLE,
        patterns: &[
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
    },
    NameFamily {
        topic: "something still needed",
        reading: WAITING,
        patterns: &[
            "needs_*",
            "requires_*",
            "*_needed",
            "*_required",
            "pending",
            "queued",
        ],
    },
    NameFamily {
        topic: "paging",
        reading: LAST_PAGE,
        patterns: &["last", "last_page", "eof", "end_of_*"],
    },
    NameFamily {
        topic: "a look-up",
        reading: EMPTY,
        patterns: &["empty"],
    },
];

/// What the first sentence of a description may say.
pub const PHRASES: &[Synonyms] = &[
    Synonyms {
        reading: SUCCESS,
        words: &[
            "was successful",
            "were successful",
            "succeeded",
            "successfully",
        ],
    },
    Synonyms {
        reading: MORE,
        words: &[
            "more results",
            "more pages",
            "more items",
            "another page",
            "next page",
        ],
    },
    Synonyms {
        reading: CUT_SHORT,
        words: &[
            "was truncated",
            "were truncated",
            "is truncated",
            "was cut off",
        ],
    },
    Synonyms {
        reading: TROUBLE,
        words: &["timed out"],
    },
    Synonyms {
        reading: FOUND,
        words: &["was found", "were found"],
    },
];

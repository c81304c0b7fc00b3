//! The words by which the first edition knows a status and its values, in snake case.
//!
//! They are frozen. A review that was written with the first edition's hints has to decide every
//! candidate that these words find, so a word added here would reopen it.

/// Last words of a name that make an enum a status, if any of its values is a known word.
pub const STATUS_ENDINGS: &[&str] = &[
    "status",
    "state",
    "outcome",
    "result",
    "verdict",
    "phase",
    "conclusion",
];

/// Last words of a name that make an enum a list of failure codes, if any of its values is bad.
pub const CODE_ENDINGS: &[&str] = &["code", "reason", "error"];

/// Whole names that make an enum in the result a status, whatever its values are.
pub const OWN_STATUS_NAMES: &[&str] = &["status", "outcome", "verdict"];

/// Words that turn a good word into a bad one, as in `not_ready`.
pub const NEGATIONS: &[&str] = &["not", "no"];

pub const GOOD: &[&str] = &[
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

pub const BAD: &[&str] = &[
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

pub const UNFINISHED: &[&str] = &[
    "pending",
    "queued",
    "running",
    "in_progress",
    "processing",
    "waiting",
    "started",
    "retrying",
];

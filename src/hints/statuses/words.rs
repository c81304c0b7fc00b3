//! The words by which a status and its values are known, in snake case.

/// Words for one kind of news.
pub struct News {
    /// These speak of a call or a job wherever they stand.
    pub plain: &'static [&'static str],
    /// These may as well describe a thing, as `active` does a user.
    pub faint: &'static [&'static str],
}

/// Last words of a name that make any enum a status, if it has a plain word among its values.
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

/// Words that turn a good word into a bad one, as in `not_ready`.
pub const NEGATIONS: &[&str] = &["not", "no"];

/// Last words of a name that make an enum in the result a status, if any of its values is a known
/// word.
pub const FAINT_STATUS_ENDINGS: &[&str] = &[
    "decision",
    "disposition",
    "grade",
    "resolution",
    "health",
    "readiness",
    "availability",
    "validity",
    "stage",
    "action",
];

/// Whole names that make an enum in the result a status, whatever its values are.
pub const OWN_STATUS_NAMES: &[&str] = &[
    "status",
    "outcome",
    "verdict",
    "result",
    "decision",
    "disposition",
    "conclusion",
];

/// Values that say that nothing is the matter, among them those that say that an action took
/// place.
pub const GOOD: News = News {
    plain: &[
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
    ],
    faint: &[
        "okay",
        "good",
        "excellent",
        "on_track",
        "normal",
        "operational",
        "up",
        "online",
        "available",
        "active",
        "allow",
        "allowed",
        "granted",
        "verified",
        "resolved",
        "satisfied",
        "matched",
        "clean",
        "safe",
        "stable",
        "connected",
        "authenticated",
        "authorized",
        "created",
        "updated",
        "deleted",
        "removed",
        "added",
        "inserted",
        "replaced",
        "applied",
        "saved",
        "stored",
        "written",
        "sent",
        "submitted",
        "published",
        "merged",
        "installed",
        "deployed",
        "executed",
        "unchanged",
        "up_to_date",
    ],
};

/// Values that say that something went wrong.
pub const BAD: News = News {
    plain: &[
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
    ],
    faint: &[
        "errors",
        "failing",
        "fatal",
        "critical",
        "crashed",
        "killed",
        "broken",
        "bad",
        "down",
        "offline",
        "unreachable",
        "disconnected",
        "at_risk",
        "off_track",
        "blocked",
        "deny",
        "declined",
        "refused",
        "revoked",
        "reverted",
        "interrupted",
        "timedout",
        "missing",
        "mismatch",
        "ambiguous",
        "unsupported",
        "unauthenticated",
        "unverified",
        "unresolved",
        "unsafe",
        "insufficient",
        "exceeded",
        "exhausted",
        "throttled",
        "incomplete",
        "partially",
        "truncated",
        "stale",
        "warn",
        "warning",
        "warnings",
    ],
};

/// Values that say that something is still to happen.
pub const UNFINISHED: News = News {
    plain: &[
        "pending",
        "queued",
        "running",
        "in_progress",
        "processing",
        "waiting",
        "started",
        "retrying",
    ],
    faint: &[
        "starting",
        "stopping",
        "creating",
        "provisioning",
        "initializing",
        "building",
        "deploying",
        "scheduled",
        "paused",
        "awaiting",
        "needs",
        "requires",
        "required",
        "working",
    ],
};

/// Words for faults. After a negation, as in `no_errors`, they are good news.
pub const FAULTS: &[&str] = &[
    "error",
    "errors",
    "failures",
    "warnings",
    "issues",
    "conflict",
    "conflicts",
];

/// Last words of a name that make an enum a scale or an option, whatever its values are.
pub const DATA_ENDINGS: &[&str] = &[
    "level",
    "severity",
    "priority",
    "direction",
    "mode",
    "role",
    "rating",
    "format",
    "policy",
    "strategy",
    "filter",
    "visibility",
];

/// Words that look like a negated participle and are no bad news.
pub const HARMLESS_NEGATIVES: &[&str] = &[
    "unchanged",
    "unmodified",
    "unspecified",
    "undefined",
    "unlimited",
    "unlisted",
    "unassigned",
    "unrestricted",
    "unlocked",
    "unsorted",
    "unordered",
    "unstructured",
    "unsigned",
    "uncompressed",
    "unnamed",
    "uninstalled",
    "unsubscribed",
    "united",
    "unified",
    "needed",
    "required",
    "specified",
];

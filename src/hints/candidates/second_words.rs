//! The field names that the second edition adds to the search, in snake case.

/// Last words of the names of objects that report on the call, as in `build_result`.
pub const REPORT_ENDINGS: &[&str] = &[
    "result",
    "results",
    "response",
    "outcome",
    "output",
    "status",
    "summary",
    "report",
    "meta",
    "pagination",
    "paging",
    "cursor",
    "execution",
    "run",
    "check",
    "verification",
    "validation",
    "health",
    "diagnostics",
    "stats",
    "receipt",
    "verdict",
    "decision",
    "progress",
];

//! The field names that the search knows, in snake case.

/// Names of objects that wrap or describe a result, as opposed to things in it.
pub const ENVELOPES: &[&str] = &[
    "data",
    "payload",
    "body",
    "value",
    "metadata",
    "error",
    "page",
    "page_info",
    "job",
    "operation",
    "structured_content",
];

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

/// Names of fields that carry an error when they are set.
pub const ERROR_NAMES: &[&str] = &[
    "error",
    "errors",
    "error_message",
    "error_messages",
    "err",
    "error_msg",
];

/// Names for a detail of an error. They count only in an object with none of [`ERROR_NAMES`].
pub const LESSER_ERROR_NAMES: &[&str] = &[
    "error_code",
    "error_type",
    "error_text",
    "error_detail",
    "error_details",
    "error_description",
    "error_reason",
    "failure",
    "failures",
    "failure_reason",
    "exception",
    "validation_errors",
];

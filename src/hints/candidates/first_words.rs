//! The field names that the first edition's search knows, in snake case.
//!
//! They are frozen. A review that was written with the first edition's hints has to decide every
//! candidate that these words find, so a word added here would reopen it.

/// Names of objects that wrap or describe a result, as opposed to things in it.
pub const ENVELOPES: &[&str] = &[
    "data",
    "result",
    "results",
    "response",
    "payload",
    "body",
    "output",
    "value",
    "meta",
    "metadata",
    "status",
    "outcome",
    "error",
    "pagination",
    "paging",
    "page",
    "page_info",
    "summary",
    "job",
    "operation",
    "validation",
    "structured_content",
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

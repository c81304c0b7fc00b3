//! How servers say that they found nothing, and how they name the fields that say how a call went.

pub const NOT_BLANK: &str = r"\S";

pub const HTTP_FAILURE_AS_TEXT: &str = r"^[45]\d\d$";

/// A result that found nothing, which is no failure.
pub const EMPTY_NOTICE: &str = r"(?i)^[^a-z0-9]*(?:no |nothing |0 |found (?:0|no) |there (?:are|is) no |empty|[a-z ]+ (?:is empty|(?:has|returned) no )|[a-z ]+\. no (?:results|rows|records)\b)";

/// Names of an input that takes a query, whose columns differ from call to call.
pub const QUERY_INPUTS: &[&str] = &["sql", "statement", "sql_query", "cypher", "soql", "kql"];

// The names and values below are in snake case.

pub const SUCCESS_FLAGS: &[&str] = &["success", "ok", "succeeded", "is_success"];

/// Fields that report a failure when they are true, or hold a message.
pub const ERROR_FIELDS: &[&str] = &["error", "is_error", "err", "error_message", "error_msg"];

pub const ERROR_LISTS: &[&str] = &["error", "errors"];

pub const HTTP_CODES: &[&str] = &["status", "status_code", "http_status", "response_code"];

/// Members that hold the result of the call, and not some thing that it is about.
pub const ENVELOPES: &[&str] = &["data", "result", "response", "meta", "metadata", "status"];

pub const EXIT_CODES: &[&str] = &["exit_code", "return_code", "returncode"];

/// Fields that hold the result's prose when they are an object's only member.
pub const MESSAGE_FIELDS: &[&str] = &["result", "message", "detail", "output", "text"];

/// Fields that make an object a stored record. Its status and its error are about the record.
pub const RECORD_FIELDS: &[&str] = &["id", "uuid", "uid", "kind", "title", "created_at"];

/// Values of a status that speak of the call itself.
pub const CALL_SUCCEEDED: &[&str] = &["ok", "success"];
pub const CALL_FAILED: &[&str] = &["error", "failed", "failure"];

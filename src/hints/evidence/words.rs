//! How servers word their answers, and how they name the fields that say how a call went.
//!
//! A person reads the patterns in a review, so each says one thing. Every one is tied to the start
//! of the text. Those for prose are tied to its end too, so that no long text matches.

pub struct WordingSource {
    /// Completes "a short answer that …".
    pub description: &'static str,
    pub pattern: &'static str,
}

/// In these, the first group is the opening that the server is likely to use again.
pub const FAILURE_OPENINGS: &[WordingSource] = &[
    WordingSource {
        description: "has an error label",
        pattern: concat!(
            r"(?is)^[\s#*⚠️]*(❌|🚫|⛔|\[error\]|traceback \(|fatal:|",
            r"(?:[a-z0-9]+ ){0,3}[a-z0-9_.]*(?:error|exception)(?:\**:| \(| \d{3}| -\d| occurred)|",
            r"(?:[a-z]+ )?error (?:[a-z]+ing|while|during|when|in|from)\b|",
            r"error(?:[!\n*]| [-\[]|$)).{0,800}$",
        ),
    },
    WordingSource {
        description: "opens like a failure",
        pattern: concat!(
            r"(?is)^[\s*⚠️]*((?:failed|unable) to |failed:|could(?: not|n't) |can(?:not|'t) |",
            r"(?:invalid|unknown|unsupported) |missing (?:required|param|arg)|no such |",
            r"not (?:found|connected|authenticated|authorized|a valid)|unauthorized|forbidden|",
            r"please (?:provide|specify)|no [a-z ]+ with id\b).{0,600}$",
        ),
    },
];

/// A few words, with anything in quotes passed over whole, and then the complaint. A colon or a
/// comma ends the search, because what follows one is often the user's own text.
pub const COMPLAINT: WordingSource = WordingSource {
    description: "says missing or refused",
    pattern: concat!(
        r#"(?is)^(?:(?:'[^']*'|"[^"]*"|id:|[^\s'"]*[^\s'":,.]) ){1,8}"#,
        r"(?:not found|(?:does not|doesn't) exist|already exists|(?:is|are) required|",
        r"(?:must|cannot|could not) be |is invalid|out of (?:range|bounds)|timed out|denied[:.]|",
        r"denied$|not (?:a valid|valid|allowed|permitted|supported|installed|configured|initialized)|",
        r"failed(?:[:.]| with| to|$)).{0,400}$",
    ),
};

/// Only the first member counts, since no pattern can tell how deep a later one lies.
pub const ERROR_OBJECT: WordingSource = WordingSource {
    description: "is an error object",
    pattern: concat!(
        r#"(?i)^\s*(?:\{\s*["'](?:error["']:\s*(?:["'][^"']|\{\s*["']|true)|"#,
        r#"(?:success|ok)["']:\s*false|status["']:\s*["']error["'])|"#,
        r#"\[\s*\{\s*"error":\s*"[^"]+"\s*\}\s*\]\s*$)"#,
    ),
};

pub const NOT_BLANK: WordingSource = WordingSource {
    description: "is not blank",
    pattern: r"\S",
};

/// An answer that found nothing, which is no failure.
pub const EMPTY_NOTICE: &str = r"(?i)^[^a-z0-9]*(?:no |nothing |0 |found (?:0|no) |there (?:are|is) no |empty|[a-z ]+ (?:is empty|(?:has|returned) no ))";

/// An answer that opens with good news, whatever it goes on to mention.
pub const SUCCESS_OPENING: &str =
    r"(?i)^\s*(?:✅|✓|success|(?:ok|done|created|added|updated|deleted|removed|saved|found)\b)";

// The names and values below are in snake case.

pub const SUCCESS_FLAGS: &[&str] = &["success", "ok", "succeeded", "is_success"];

/// Fields that report a failure when they are true, or hold a message.
pub const ERROR_FIELDS: &[&str] = &["error", "is_error", "err", "error_message", "error_msg"];

pub const ERROR_LISTS: &[&str] = &["error", "errors"];

pub const HTTP_CODES: &[&str] = &["status", "status_code", "http_status", "response_code"];

/// Members that hold the answer to the call, and not some thing that it is about.
pub const ENVELOPES: &[&str] = &["data", "result", "response", "meta", "metadata", "status"];

pub const EXIT_CODES: &[&str] = &["exit_code", "return_code", "returncode"];

/// Fields that hold the answer's prose when they are an object's only member.
pub const MESSAGE_FIELDS: &[&str] = &["result", "message", "detail", "output", "text"];

/// Fields that make an object a stored record. Its status and its error are about the record.
pub const RECORD_FIELDS: &[&str] = &["id", "uuid", "uid", "kind", "title", "created_at"];

/// Values of a status that speak of the call itself.
pub const CALL_SUCCEEDED: &[&str] = &["ok", "success"];
pub const CALL_FAILED: &[&str] = &["error", "failed", "failure"];

//! The test `{"looks_like": "error_v1"}`: whether a short text reads like an error.
//!
//! Saved reviews rely on what it does, so nothing here may change. A better test gets a new name.
//! Older reviews have four of these patterns written out, and are recognised by their exact text.

use std::sync::LazyLock;

use super::Pattern;

/// A longer text is a document, whatever it starts with.
const MAX_SENTENCE_BYTES: usize = 4096;

/// In this pattern and the next, the first group is the opening that a server tends to use again.
const ERROR_LABEL: &str = concat!(
    r"(?is)^[\s#*⚠️]*(❌|🚫|⛔|\[error\]|traceback \(|fatal:|",
    r"(?:[a-z0-9]+ ){0,3}[a-z0-9_.]*(?:error|exception)(?:\**:| \(| \d{3}| -\d| occurred)|",
    r"(?:[a-z]+ )?error (?:[a-z]+ing|while|during|when|in|from)\b|",
    r"error(?:[!\n*]| [-\[]|$)).{0,800}$",
);

const FAILURE_OPENING: &str = concat!(
    r"(?is)^[\s*⚠️]*((?:failed|unable) to |failed:|could(?: not|n't) |can(?:not|'t) |",
    r"(?:invalid|unknown|unsupported) |missing (?:required|param|arg)|no such |",
    r"not (?:found|connected|authenticated|authorized|a valid)|unauthorized|forbidden|",
    r"please (?:provide|specify)|no [a-z ]+ with id\b).{0,600}$",
);

/// A few words, with anything in quotes passed over whole, and then the complaint. A colon or a
/// comma ends the search, because what follows one is often the user's own text.
const COMPLAINT: &str = concat!(
    r#"(?is)^(?:(?:'[^']*'|"[^"]*"|id:|[^\s'"]*[^\s'":,.]) ){1,8}"#,
    r"(?:not found|(?:does not|doesn't) exist|already exists|(?:is|are) required|",
    r"(?:must|cannot|could not) be |is invalid|out of (?:range|bounds)|timed out|denied[:.]|",
    r"denied$|not (?:a valid|valid|allowed|permitted|supported|installed|configured|initialized)|",
    r"failed(?:[:.]| with| to|$)).{0,400}$",
);

/// Only the first member counts, since no pattern can tell how deep a later one lies.
const ERROR_OBJECT: &str = concat!(
    r#"(?i)^\s*(?:\{\s*["'](?:error["']:\s*(?:["'][^"']|\{\s*["']|true)|"#,
    r#"(?:success|ok)["']:\s*false|status["']:\s*["']error["'])|"#,
    r#"\[\s*\{\s*"error":\s*"[^"]+"\s*\}\s*\]\s*$)"#,
);

/// A text that opens with good news is no error, whatever it goes on to mention.
const SUCCESS_OPENING: &str =
    r"(?i)^\s*(?:✅|✓|success|(?:ok|done|created|added|updated|deleted|removed|saved|found)\b)";

static SENTENCES: LazyLock<[Pattern; 3]> =
    LazyLock::new(|| [ERROR_LABEL, FAILURE_OPENING, COMPLAINT].map(Pattern::built_in));
static OBJECT: LazyLock<Pattern> = LazyLock::new(|| Pattern::built_in(ERROR_OBJECT));
static SUCCESS: LazyLock<Pattern> = LazyLock::new(|| Pattern::built_in(SUCCESS_OPENING));

pub(super) fn is_error_v1(text: &str) -> bool {
    OBJECT.is_found_in(text) || is_error_sentence(text)
}

/// The part of the test that is about prose. It leaves out objects such as `{"error": "cold"}`.
pub fn is_error_sentence(text: &str) -> bool {
    pattern_for(text).is_some()
}

/// The start of an error that the server's next one is likely to share, such as `Database error:`.
pub fn error_opening(text: &str) -> Option<&str> {
    Some(&text[..pattern_for(text)?.end_of_first_group(text)?])
}

fn pattern_for(text: &str) -> Option<&'static Pattern> {
    if text.len() > MAX_SENTENCE_BYTES || SUCCESS.is_found_in(text) {
        return None;
    }
    SENTENCES.iter().find(|pattern| pattern.is_found_in(text))
}

/// What one of the four patterns in an older review says, so that nobody has to read it.
pub fn error_pattern_in_words(pattern: &Pattern) -> Option<&'static str> {
    match pattern.as_str() {
        ERROR_LABEL => Some("has an error label"),
        FAILURE_OPENING => Some("opens like a failure"),
        COMPLAINT => Some("says missing or refused"),
        ERROR_OBJECT => Some("is an error object"),
        _ => None,
    }
}

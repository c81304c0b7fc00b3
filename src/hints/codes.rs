//! Finds the numbers that say how a call went: exit codes and HTTP statuses.

use super::candidates::{Candidate, CodeKind, FieldInContext, Meaning, Nesting, Role, Strength};
use crate::schema::JsonType;

/// Endings of names that give the code of a process, in snake case.
const EXIT_ENDINGS: &[&str] = &[
    "exit_code",
    "exitcode",
    "exit_status",
    "exit_value",
    "return_code",
    "returncode",
    "ret_code",
    "retcode",
    "rc",
    "errcode",
    "errno",
];

/// Endings of names that give an HTTP status and nothing else.
const HTTP_ENDINGS: &[&str] = &[
    "http_status",
    "http_status_code",
    "http_code",
    "http_response_code",
];

/// Endings of names that give an HTTP status, unless the output of a process stands beside them.
const LIKELY_HTTP_ENDINGS: &[&str] = &[
    "status_code",
    "statuscode",
    "response_code",
    "response_status",
];

/// Names that can follow either convention or none, so that only their neighbours tell.
const BARE_NAMES: &[&str] = &["status", "code"];

/// Members of the result of running a process.
const PROCESS_MEMBERS: &[&str] = &["stdout", "stderr"];

/// Members of an HTTP response.
const HTTP_MEMBERS: &[&str] = &["headers", "response_headers", "status_text", "content_type"];

/// First words of a name that gives a wish or some other call's code.
const OTHER_CALL_WORDS: &[&str] = &["expected", "default", "previous", "last", "min", "max"];

pub(super) fn judge(context: &FieldInContext) -> Option<Candidate> {
    // Many schemas say `number` for every number, whole or not.
    let types = context.field.types();
    let is_number = (types.has(JsonType::Integer) || types.has(JsonType::Number))
        && !types.has(JsonType::String);
    // A code inside an error is a detail of it, and no further thing to route on.
    if !is_number || context.place == Nesting::Detail || context.is_in_error {
        return None;
    }
    let kind = code_kind(context)?;
    let first_word = context.snake_name.split('_').next()?;
    if context.is_echo() || OTHER_CALL_WORDS.contains(&first_word) {
        return None;
    }
    let strength = if BARE_NAMES.contains(&context.snake_name) {
        Strength::Weak
    } else {
        Strength::Strong
    };
    let evidence = match kind {
        CodeKind::ZeroIsSuccess => "number that reads as an exit code, where 0 is success",
        CodeKind::Http => "number that reads as an HTTP status, where 400 and above is failure",
    };
    Some(context.candidate(Meaning::Code(kind), Role::Failure, strength, evidence))
}

fn code_kind(context: &FieldInContext) -> Option<CodeKind> {
    let name = context.snake_name;
    if ends_in_any(name, EXIT_ENDINGS) {
        return Some(CodeKind::ZeroIsSuccess);
    }
    // The status of a record, such as a redirect or a logged request, is data.
    let is_in_result = context.place == Nesting::Result;
    if ends_in_any(name, HTTP_ENDINGS) {
        return is_in_result.then_some(CodeKind::Http);
    }
    let is_likely_http = ends_in_any(name, LIKELY_HTTP_ENDINGS);
    if !is_likely_http && !BARE_NAMES.contains(&name) {
        return None;
    }
    if context.stands_beside(PROCESS_MEMBERS) {
        return Some(CodeKind::ZeroIsSuccess);
    }
    let is_http = is_in_result && (is_likely_http || context.stands_beside(HTTP_MEMBERS));
    is_http.then_some(CodeKind::Http)
}

/// Only whole words count: `src` does not end in `rc`.
fn ends_in_any(snake_name: &str, endings: &[&str]) -> bool {
    let is_word_boundary = |before: &str| before.is_empty() || before.ends_with('_');
    endings.iter().any(|ending| {
        snake_name
            .strip_suffix(ending)
            .is_some_and(is_word_boundary)
    })
}

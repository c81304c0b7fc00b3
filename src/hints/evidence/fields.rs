//! The fields of parsed or undeclared data that say how a call went.
//!
//! The methods here look at what `parse` makes of each result, or without one at its structured result.

use std::ops::{Deref, Range};
use std::sync::Arc;

use heck::ToTitleCase;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::judged::JudgedResult;
use super::{Hint, ResultEvidence, status_words, wording, words};
use crate::capability::{ERROR, Parse};
use crate::json;
use crate::matching::{Pattern, Test, is_error_sentence};
use crate::schema::FieldPath;
use crate::text::{count, snake_case, some_of};

/// A status further in than this is about some part of the data.
const MAX_STATUS_DEPTH: usize = 3;
/// A value of more words than this is a message.
const MAX_STATUS_WORDS: usize = 3;
const VALUES_QUOTED: usize = 4;
const HTTP_FAILURES: Range<u64> = 400..600;

/// A string field that acts as a status.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SeenStatus {
    pub path: FieldPath,
    /// The values in this tool's samples.
    pub values: Vec<String>,
    /// The values that mean failure: this tool's, the other tools', and the usual ones where the
    /// status is seen to speak of the call. It is empty if nothing suggests any.
    pub bad: Vec<String>,
}

/// A top-level field that reports a failure when the test holds. Successes may lack it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FailureField {
    pub name: String,
    pub test: Test,
}

/// Whether the data says that the call failed, as opposed to holding something that did.
pub fn reports_failure(data: &Value) -> bool {
    match data {
        Value::Object(members) => {
            let statuses = statuses_in(data);
            let is_failed = |status: &FoundStatus| {
                status.path.depth() == 1 && is_one_of(status.value, words::CALL_FAILED)
            };
            has_error_object(members)
                || !failure_fields_in(members).is_empty()
                || statuses.iter().any(is_failed)
        }
        // A tool that must return a list puts its error into one.
        Value::Array(items) => match items.as_slice() {
            [only @ Value::Object(members)] => members.len() == 1 && reports_failure(only),
            _ => false,
        },
        _ => false,
    }
}

/// A field whose value shows that the call failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FailureSign {
    pub path: FieldPath,
    pub value: Value,
    /// None if any list or object that is not empty is one.
    pub test: Option<Test>,
}

/// All that [`reports_failure`] takes for a failure, and weaker evidence too: a bad status, an HTTP
/// status of 400 or more, a list of errors, or any of these inside an envelope. Statuses come first.
pub fn failure_signs(data: &Value) -> Vec<FailureSign> {
    let members = match data {
        Value::Object(members) => members,
        Value::Array(items) if reports_failure(data) => {
            return signs_inside(&FieldPath::root().items(), &items[0]);
        }
        _ => return Vec::new(),
    };
    let is_about_call = error_is_about_call(members);
    let sign = |name: &str, test| FailureSign {
        path: FieldPath::of(name),
        value: data[name].clone(),
        test,
    };
    let mut signs = Vec::new();
    for (name, member) in members {
        let test = failing_status_test(name, member);
        if test.is_some() && (is_about_call || reports_failure(data)) {
            signs.push(sign(name, test));
        }
    }
    let fields = failure_fields_in(members).into_iter();
    signs.extend(fields.map(|field| sign(&field.name, Some(field.test))));
    for (name, member) in members.iter().filter(|_| is_about_call) {
        match member {
            Value::Array(errors) if !errors.is_empty() && is_one_of(name, words::ERROR_LISTS) => {
                signs.push(sign(name, None));
            }
            Value::Object(error) if !error.is_empty() && name == ERROR => {
                signs.push(sign(name, None))
            }
            Value::Object(_) if is_one_of(name, words::ENVELOPES) => {
                signs.extend(signs_inside(&FieldPath::of(name), member));
            }
            _ => {}
        }
    }
    signs
}

fn signs_inside(holder: &FieldPath, data: &Value) -> Vec<FailureSign> {
    let inside = |sign: FailureSign| FailureSign {
        path: holder.join(&sign.path),
        ..sign
    };
    failure_signs(data).into_iter().map(inside).collect()
}

/// The test for a status or an HTTP code whose value says that the call failed.
fn failing_status_test(name: &str, value: &Value) -> Option<Test> {
    let is_failed_code = |code: Option<u64>| {
        is_one_of(name, words::HTTP_CODES) && code.is_some_and(|code| HTTP_FAILURES.contains(&code))
    };
    match value {
        Value::Number(code) if is_failed_code(code.as_u64()) => {
            Some(Test::Ge(HTTP_FAILURES.start.into()))
        }
        Value::String(code) if is_failed_code(code.parse().ok()) => Some(Test::Matches(
            Pattern::built_in(words::HTTP_FAILURE_AS_TEXT),
        )),
        Value::String(text) if is_status(name, text) && is_bad(text) => {
            Some(Test::Equals(value.clone()))
        }
        _ => None,
    }
}

/// Beside `success: true`, or in a stored record, an error is part of the data.
fn error_is_about_call(members: &Map<String, Value>) -> bool {
    let says_success =
        |(name, value): (&String, &Value)| *value == true && is_one_of(name, words::SUCCESS_FLAGS);
    !is_record(members) && !members.iter().any(says_success)
}

/// No test of a case can ask for "any object", so this is no [`FailureField`].
fn has_error_object(members: &Map<String, Value>) -> bool {
    let error = members.get(ERROR).and_then(Value::as_object);
    error.is_some_and(|error| !error.is_empty()) && error_is_about_call(members)
}

fn failure_fields_in(members: &Map<String, Value>) -> Vec<FailureField> {
    let may_have_error = error_is_about_call(members);
    let mut found = Vec::new();
    for (name, value) in members {
        let is_named = |names| is_one_of(name, names);
        let is_error = may_have_error && is_named(words::ERROR_FIELDS);
        let test = match value {
            Value::Bool(false) if is_named(words::SUCCESS_FLAGS) => Test::Equals(value.clone()),
            Value::Bool(true) if is_error => Test::Equals(value.clone()),
            Value::String(text) if is_error && !text.trim().is_empty() => {
                wording::NOT_BLANK.clone()
            }
            Value::Number(_) if is_named(words::EXIT_CODES) && *value != 0 => Test::Gt(0.into()),
            Value::String(text) if members.len() == 1 && is_named(words::MESSAGE_FIELDS) => {
                if !is_error_sentence(text) {
                    continue;
                }
                wording::LOOKS_LIKE_ERROR
            }
            _ => continue,
        };
        let name = name.clone();
        found.push(FailureField { name, test });
    }
    found
}

fn is_one_of(name: &str, snake_names: &[&str]) -> bool {
    snake_names.contains(&&*snake_case(name))
}

fn is_record(members: &Map<String, Value>) -> bool {
    let mut names = members.keys();
    names.any(|name| is_one_of(name, words::RECORD_FIELDS))
}

struct FoundStatus<'v> {
    path: FieldPath,
    value: &'v str,
}

fn statuses_in(data: &Value) -> Vec<FoundStatus<'_>> {
    let mut found = Vec::new();
    collect_statuses(data, &FieldPath::root(), &mut found);
    found
}

fn collect_statuses<'v>(value: &'v Value, path: &FieldPath, found: &mut Vec<FoundStatus<'v>>) {
    let Some(members) = value.as_object() else {
        return;
    };
    let in_record = is_record(members);
    for (name, member) in members {
        if let Some(value) = member.as_str()
            && is_status(name, value)
            // An order can be cancelled and a job can fail, but only a call is "ok" or an "error".
            && (!in_record || is_one_of(value, words::CALL_SUCCEEDED) || is_one_of(value, &[ERROR]))
        {
            let path = path.child(name);
            found.push(FoundStatus { path, value });
        } else if member.is_object() && !in_record && path.depth() + 1 < MAX_STATUS_DEPTH {
            collect_statuses(member, &path.child(name), found);
        }
    }
}

/// Such as `status`, `jobState` or `status_code`.
pub fn is_named_as_a_status(name: &str) -> bool {
    let snake = snake_case(name);
    let last_word = snake.rsplit('_').next().unwrap_or_default();
    status_words::STATUS_ENDINGS.contains(&last_word) || is_one_of(name, words::HTTP_CODES)
}

fn is_status(name: &str, value: &str) -> bool {
    is_named_as_a_status(name) && value.split_whitespace().nth(MAX_STATUS_WORDS).is_none()
}

fn has_word(value: &str, words: &[&str]) -> bool {
    let value = format!("_{}_", snake_case(value));
    words
        .iter()
        .any(|word| value.contains(&format!("_{word}_")))
}

fn is_bad(value: &str) -> bool {
    has_word(value, status_words::BAD.plain)
        || (has_word(value, status_words::GOOD.plain) && has_word(value, status_words::NEGATIONS))
}

/// The parsed text of a result, or its structured result.
enum ResultData<'a> {
    Parsed(Arc<Value>),
    Structured(&'a Value),
}

impl Deref for ResultData<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        match self {
            Self::Parsed(value) => value,
            Self::Structured(value) => value,
        }
    }
}

fn data_of<'a>(result: &JudgedResult<'a>, parse: Option<&Parse>) -> Option<ResultData<'a>> {
    match parse {
        Some(parse) => result.parsed_by(parse).map(ResultData::Parsed),
        None => result.structured.map(ResultData::Structured),
    }
}

fn status_values(
    results: &[JudgedResult],
    parse: Option<&Parse>,
) -> IndexMap<FieldPath, IndexSet<String>> {
    let mut values: IndexMap<_, IndexSet<_>> = IndexMap::new();
    for data in results.iter().filter_map(|result| data_of(result, parse)) {
        for FoundStatus { path, value } in statuses_in(&data) {
            values.entry(path).or_default().insert(value.to_owned());
        }
    }
    values
}

/// The words for failure that go with a value such as `ok`, in the same letter case.
fn usual_bad_values(values: &IndexSet<String>) -> Vec<String> {
    let mut values = values.iter();
    let Some(good) = values.find(|value| is_one_of(value, words::CALL_SUCCEEDED)) else {
        return Vec::new();
    };
    let in_same_case = |word: &&str| {
        if !good.contains(char::is_lowercase) {
            word.to_uppercase()
        } else if good.starts_with(char::is_uppercase) {
            word.to_title_case()
        } else {
            (*word).to_owned()
        }
    };
    words::CALL_FAILED.iter().map(in_same_case).collect()
}

impl ResultEvidence<'_> {
    /// The string fields outside lists that act as a status in this tool's samples.
    pub fn statuses(&self, parse: Option<&Parse>) -> Vec<Hint<SeenStatus>> {
        let of_others = status_values(&self.others, parse);
        let mut hints = Vec::new();
        for (path, values) in status_values(&self.own, parse) {
            let is_known =
                |value: &String| is_bad(value) || has_word(value, status_words::GOOD.plain);
            if !values.iter().any(is_known) {
                continue;
            }
            let seen = values
                .iter()
                .chain(of_others.get(&path).into_iter().flatten());
            let mut bad: IndexSet<String> = seen.filter(|value| is_bad(value)).cloned().collect();
            bad.extend(usual_bad_values(&values));
            let quoted = values
                .iter()
                .map(|value| json::brief(&value.as_str().into()));
            let evidence = format!("a status, seen as {}", some_of(quoted, VALUES_QUOTED));
            let value = SeenStatus {
                path,
                values: values.into_iter().collect(),
                bad: bad.into_iter().collect(),
            };
            hints.push(Hint { value, evidence });
        }
        hints
    }

    /// The fields by which the server's tools report a failure. This tool's samples may show none of
    /// them, and no test holds for one that went well.
    pub fn failure_fields(&self, parse: Option<&Parse>) -> Vec<Hint<FailureField>> {
        let mut found: Vec<FailureField> = Vec::new();
        for data in self.all().filter_map(|result| data_of(result, parse)) {
            found.extend(data.as_object().map(failure_fields_in).unwrap_or_default());
        }
        let successes = self.successful_data(parse);
        let mut hints: Vec<Hint<FailureField>> = Vec::new();
        for field in &found {
            let is_repeated = hints.iter().any(|known| known.value == *field);
            let holds = |data: &ResultData| field.test.holds(&data[&field.name]);
            if is_repeated || successes.iter().any(holds) {
                continue;
            }
            let times = found.iter().filter(|other| *other == field).count();
            hints.push(Hint {
                value: field.clone(),
                evidence: format!("this server reports {} so", count(times, "failure")),
            });
        }
        hints
    }

    fn successful_data(&self, parse: Option<&Parse>) -> Vec<ResultData<'_>> {
        let successes = self.own.iter().filter(|result| !result.failed());
        successes
            .filter_map(|result| data_of(result, parse))
            .collect()
    }
}

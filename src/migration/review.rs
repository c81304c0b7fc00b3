//! What reviews of formats 1 to 3 meant, said in today's keys.

use serde_json::{Map, Value};

use crate::capability::{ERROR, Origin, Parse};
use crate::json::to_value;
use crate::matching::{Pattern, Test, TextKind};
use crate::parse::Format;
use crate::review::{Case, Reads, Review, Rule, return_only_parsed};
use crate::samples::Sample;
use crate::schema::{FieldPath, Fields, Observed, Start, Types};

/// A text whose first key is a label such as `Error` or `ValueError`, however long the text is.
const ERROR_AS_FIRST_KEY: &str = r"(?i)\A[^:]*(?:error|exception)\**:";
/// A text whose first line is one word such as `Error`, which would name a single column.
const ERROR_AS_ONLY_NAME: &str = r"(?i)\A\s*(?:\W*error\W*|unauthorized|forbidden)\s*(?:\n|\z)";

/// Every release has asked about fields of these names at the top of a result.
const ALWAYS_ASKED: [&str; 12] = [
    "success", "ok", "done", "complete", "failed", "error", "is_error", "isError", "approved",
    "rejected", "has_more", "hasMore",
];

/// Formats 1 and 2 had no list of hints: a review answered those that its release found. Today's
/// hints find more, and must not reopen a saved one. Tells whether it was the first release.
pub fn list_the_hints(keys: &mut Map<String, Value>, format: u64) -> bool {
    let (is_first, is_unlisted) = match keys.get("hints").map(Value::as_str) {
        None => (format == 1, format < 3),
        Some(Some("first")) => (true, true),
        Some(Some("second")) => (false, true),
        Some(_) => return false,
    };
    keys.shift_remove("hints");
    if is_first || is_unlisted && keys.contains_key("reviewed") {
        keys.insert(
            "hints".to_owned(),
            to_value(ALWAYS_ASKED.map(FieldPath::of)),
        );
    }
    is_first
}

/// Before format 4, a server's key was made from its command, with what looked like secrets masked.
/// Its label is all that can still be compared. A file's label is its path, and its key has not changed.
pub fn know_server_by_label(keys: &mut Map<String, Value>) {
    let Some(origin) = keys
        .get_mut("origin")
        .filter(|origin| origin["key"].is_string())
    else {
        return;
    };
    let is_server = |label: &&str| origin["path"] != *label && *label != "examples";
    if let Some(label) = origin["label"].as_str().filter(is_server) {
        origin["key"] = Origin::key_for_label(label).into();
    }
}

/// A review that was written by hand could name a field that only the samples inside it showed.
pub fn record_fields_of(samples: &[Sample], review: &mut Review) {
    if samples.is_empty() || review.reviewed.is_some() {
        return;
    }
    let mut shown = Observed::default();
    let structured = samples
        .iter()
        .filter_map(|sample| sample.result.structured());
    Fields::undeclared(Types::ANY).observe(Start::Output, &Vec::from_iter(structured), &mut shown);
    for path in Vec::from_iter(review.mentions().map(|mention| mention.path.clone())) {
        if let Some(types) = shown
            .seen
            .get(&path)
            .filter(|_| !review.seen.contains_key(&path))
        {
            review.seen.insert(path.clone(), *types);
            review.optional.insert(path);
        }
    }
}

/// Before format 4, `seen` also had fields that only failed samples showed, if they were dropped or
/// rejected. Today they would let such a failure pass for a result with nothing new.
pub fn forget_unused_fields(review: &mut Review) {
    let outputs = review.outputs.as_deref().unwrap_or_default();
    let reads = Reads::of(review, outputs, &review.seen);
    for path in review.dropped.iter().chain(&review.rejected) {
        if !reads.is_or_holds(path) {
            review.seen.remove(path);
        }
    }
}

/// Before format 4, some readers refused an error sentence by themselves. The review gets cases
/// that give such a text the outcome that it had then.
pub fn catch_error_sentences(review: &mut Review) {
    let Some((parse, outcome)) = review.parse.as_ref().zip(outcome_if_unparsed(review)) else {
        return;
    };
    let case = |test| Case {
        test,
        outcome: Some(outcome.clone()),
    };
    let mut cases = Vec::from_iter(refusals_of(parse).into_iter().map(case));
    // No test can see what an expression gives to the reader, except through that expression.
    let (source, jq) = (parse.source.clone(), parse.jq.clone());
    if cases.is_empty() {
        return;
    }
    review.rejected.remove(&source);
    let mut rules = review.rules.iter_mut();
    if let Some(rule) = rules.find(|rule| rule.source == source && rule.jq == jq) {
        cases.retain(|new| rule.cases.iter().all(|own| own.test != new.test));
        // `otherwise` named such a text before the reader saw it.
        if rule.otherwise.is_none() {
            rule.cases.extend(cases);
        }
        return;
    }
    let is_on_parsed = |rule: &Rule| rule.source.start() == Start::Parsed;
    let position = review.rules.iter().position(is_on_parsed);
    let rule = Rule {
        jq,
        cases,
        ..Rule::on(source)
    };
    review
        .rules
        .insert(position.unwrap_or(review.rules.len()), rule);
}

fn refusals_of(parse: &Parse) -> Vec<Test> {
    let matches = |pattern| Test::Matches(Pattern::built_in(pattern));
    match parse.format {
        Format::Fields | Format::FieldGroups if parse.options.keys.is_empty() => {
            vec![
                Test::LooksLike(TextKind::ErrorV1),
                matches(ERROR_AS_FIRST_KEY),
            ]
        }
        Format::Csv => vec![matches(ERROR_AS_ONLY_NAME)],
        _ => Vec::new(),
    }
}

/// None if a text that does not parse was a success like any other, since it is returned.
fn outcome_if_unparsed(review: &Review) -> Option<String> {
    let mut on_parsed = review
        .rules
        .iter()
        .filter(|rule| rule.source.is_whole(Start::Parsed));
    let named = on_parsed.find_map(|rule| rule.if_absent.clone());
    let outputs = review.outputs.as_deref().unwrap_or_default();
    let is_needed = return_only_parsed(outputs, review.parse.as_ref()?);
    named.or_else(|| is_needed.then(|| ERROR.to_owned()))
}

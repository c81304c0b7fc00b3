//! Turns a review of an older format into one of today's, as it is read. Any key may stand in a
//! file of any version, so only what a format meant differently is changed.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::promise::Reads;
use super::{
    AskedHints, Case, Change, Concern, Drift, DriftKind, Place, Review, Rule, return_only_parsed,
};
use crate::capability::{ERROR, Parse};
use crate::hints::Edition;
use crate::json::{self, typed};
use crate::matching::{Pattern, Test, TextKind};
use crate::parse::Format;
use crate::problem::Result;
use crate::schema::{FieldPath, Start};

/// A text whose first key is a label such as `Error` or `ValueError`, however long the text is.
const ERROR_AS_FIRST_KEY: &str = r"(?i)\A[^:]*(?:error|exception)\**:";
/// A text whose first line is one word such as `Error`, which would name a single column.
const ERROR_AS_ONLY_NAME: &str = r"(?i)\A\s*(?:\W*error\W*|unauthorized|forbidden)\s*(?:\n|\z)";

pub fn from_older_format(version: u64, keys: Map<String, Value>) -> Result<Review> {
    let mut review = match version {
        1 => from_format_1(keys)?,
        _ => Review::from_keys(keys)?,
    };
    forget_unused_fields(&mut review);
    catch_error_sentences(&mut review);
    Ok(review)
}

/// Before format 4, `seen` also had fields that only failed samples showed, if they were dropped or
/// rejected. Today they would let such a failure pass for a result with nothing new.
fn forget_unused_fields(review: &mut Review) {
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
fn catch_error_sentences(review: &mut Review) {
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

fn from_format_1(mut keys: Map<String, Value>) -> Result<Review> {
    let reopened = keys.shift_remove("reopened").unwrap_or_default();
    let reopened: Option<Vec<WordedDrift>> =
        typed(reopened).map_err(|problem| problem.at("reopened"))?;
    let lists_its_hints = keys.contains_key("hints");
    let mut review = Review::from_keys(keys)?;
    if !lists_its_hints {
        review.hints = AskedHints::Edition(Edition::First);
    }
    review.reopened = reopened
        .into_iter()
        .flatten()
        .map(WordedDrift::typed)
        .collect();
    Ok(review)
}

/// Drift as unfinished work of format 1 has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WordedDrift {
    kind: DriftKind,
    concern: Concern,
    field: String,
    before: String,
    after: String,
}

impl WordedDrift {
    fn typed(self) -> Drift {
        let place = match &self.concern {
            Concern::Call => Place::Outcomes,
            Concern::Input(name) => Place::Input(name.clone()),
            Concern::Sample(name) => Place::Sample(name.clone()),
            Concern::Parse
            | Concern::Pages
            | Concern::Rule(_)
            | Concern::Output(_)
            | Concern::OnError => {
                Place::Field(FieldPath::parse_source(&self.field).unwrap_or_default())
            }
        };
        // Settling new values needs the old ones, which were written as JSON unless they were long.
        let change = match values_in(&self.before).filter(|_| self.kind == DriftKind::NewEnumValue)
        {
            Some(before) => Change::NewValues {
                before,
                after: values_in(&self.after),
            },
            None => Change::Worded {
                kind: self.kind,
                before: self.before,
                after: self.after,
            },
        };
        Drift {
            concern: self.concern,
            place,
            change,
        }
    }
}

fn values_in(words: &str) -> Option<Vec<Value>> {
    json::parse(&format!("[{words}]")).and_then(typed).ok()
}

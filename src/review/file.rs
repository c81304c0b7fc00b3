//! The review as a file, in each format that has been released. See `docs/review-file.md`.

use indexmap::IndexSet;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};

use super::{AskedHints, Change, Concern, Drift, DriftKind, Output, Place, Review, RunsOn};
use crate::hints::Edition;
use crate::json::{self, to_value, typed};
use crate::problem::{Problem, Result, problem};
use crate::schema::{FieldPath, Start};

/// The format that is written.
const FORMAT: u64 = 3;
/// The first release would refuse a file with one of these, so it must not pass for format 1.
const LATER_KEYS: &[&str] = &[
    "description",
    "runs_on",
    "parse",
    "failures",
    "error_cases",
    "hints",
    "tool_description",
    "tool_annotations",
    "origin",
    "usual_outcome",
    "unanswered",
    "unchanged",
    "describe_outcomes",
    "blocks",
    "pages",
];

/// Reads by way of a list, so that a mistake is not told that JSON should hold "a set".
pub(super) fn list_as_set<'de, D: Deserializer<'de>>(
    source: D,
) -> Result<Option<IndexSet<String>>, D::Error> {
    Ok(Option::<Vec<String>>::deserialize(source)?.map(IndexSet::from_iter))
}

impl Review {
    pub fn from_json(value: Value) -> Result<Self> {
        let mut keys = match value {
            Value::Object(keys) => keys,
            Value::Array(_) => {
                let problem = problem!("this is a list, perhaps a patch, and not a review");
                return Err(problem.next("Give the .review.json file."));
            }
            _ => Map::new(),
        };
        let Some(version) = keys.shift_remove("version") else {
            let problem = problem!("this is not a review: it lacks \"version\": {FORMAT}");
            return Err(problem.next("Give a .review.json file."));
        };
        match version.as_u64() {
            Some(1) => from_format_1(keys),
            // Programs copy hints into files that say 2, so those may have the keys of format 3 too.
            Some(2..=FORMAT) => from_later_format(keys),
            Some(newer) if newer > FORMAT => Err(problem!(
                "a newer wrapwright wrote this review (format {newer})"
            )
            .next("Upgrade wrapwright to open it.")),
            _ => Err(problem!("{version} is no format of a review")
                .at("version")
                .next(format_args!(
                    "Write \"version\": {FORMAT}, or give a .review.json file."
                ))),
        }
    }

    /// A JSON Schema of the file.
    pub fn file_schema() -> Value {
        let mut schema = schemars::schema_for!(Self).to_value();
        schema["description"] = "The decisions about one wrapper.".into();
        schema["properties"]["version"] = json!({"description": "The format of this file.", "type": "integer", "minimum": 1, "maximum": FORMAT});
        schema["required"] = json!(["version", "capability"]);
        schema
    }

    pub fn to_json(&self) -> Value {
        let mut file = Map::from_iter([("version".to_owned(), FORMAT.into())]);
        if let Value::Object(keys) = to_value(self) {
            file.extend(keys);
        }
        file.into()
    }
}

impl Review {
    /// What the review says, under a key that format 1 has, and format 1 could not.
    fn beyond_format_1(&self) -> Option<Problem> {
        let mut cases = self.rules.iter().flat_map(|rule| &rule.cases);
        if cases.any(|case| case.test.equal_to().is_none())
            || self.rules.iter().any(|rule| rule.jq.is_some())
        {
            return Some(problem!("format 1 has no other test than \"equals\"").at("rules"));
        }
        if self.outputs.iter().flatten().any(Output::trims) {
            return Some(problem!("format 1 has no \"each\", \"limit\" or \"jq\"").at("outputs"));
        }
        let mut mentions = self.mentions();
        let mention = mentions.find(|mention| mention.path.start() != Start::Output)?;
        let start = mention.path.start().name();
        Some(problem!("format 1 has no path that starts at {start}").at(mention.key))
    }
}

fn from_later_format(keys: Map<String, Value>) -> Result<Review> {
    let mut review: Review = typed(keys.into())?;
    if review.unchanged {
        review.runs_on = RunsOn::Serve;
    }
    Ok(review)
}

fn from_format_1(mut keys: Map<String, Value>) -> Result<Review> {
    let reopened = keys.shift_remove("reopened").unwrap_or_default();
    let reopened: Option<Vec<WordedDrift>> =
        typed(reopened).map_err(|problem| problem.at("reopened"))?;
    let upgrade = |problem: Problem| problem.next(format_args!("Write \"version\": {FORMAT}."));
    if let Some(key) = LATER_KEYS.iter().find(|key| keys.contains_key(**key)) {
        return Err(upgrade(problem!("format 1 has no such key").at(key)));
    }
    let mut review: Review = typed(keys.into())?;
    if let Some(problem) = review.beyond_format_1() {
        return Err(upgrade(problem));
    }
    review.hints = AskedHints::Edition(Edition::First);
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

//! The review as a file, in each format that has been released. See `docs/review-file.md`.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Change, Concern, Drift, DriftKind, Place, Review};
use crate::json::{self, to_value, typed};
use crate::problem::{Result, problem};
use crate::schema::FieldPath;

/// The format that is written.
const FORMAT: u64 = 2;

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
        match keys
            .shift_remove("version")
            .and_then(|version| version.as_u64())
        {
            Some(1) => from_format_1(keys),
            Some(FORMAT) => typed(keys.into()),
            Some(newer) if newer > FORMAT => Err(problem!(
                "a newer wrapwright wrote this review (format {newer})"
            )
            .next("Upgrade wrapwright to open it.")),
            _ => Err(
                problem!("this is not a review: it lacks \"version\": {FORMAT}")
                    .next("Give a .review.json file."),
            ),
        }
    }

    pub fn to_json(&self) -> Value {
        let mut file = Map::from_iter([("version".to_owned(), FORMAT.into())]);
        if let Value::Object(keys) = to_value(self) {
            file.extend(keys);
        }
        file.into()
    }
}

fn from_format_1(mut keys: Map<String, Value>) -> Result<Review> {
    let reopened = keys.shift_remove("reopened").unwrap_or_default();
    let reopened: Option<Vec<WordedDrift>> =
        typed(reopened).map_err(|problem| problem.at("reopened"))?;
    let mut review: Review = typed(keys.into())?;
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
            Concern::Rule(_) | Concern::Output(_) | Concern::OnError => {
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

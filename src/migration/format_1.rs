//! What only the first release did.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::capability::OK;
use crate::hints::is_past_tense;
use crate::json::{self, typed};
use crate::matching::{Pattern, Test};
use crate::problem::Result;
use crate::review::{Concern, DriftKind, Place, Review, Rule};
use crate::schema::{FieldPath, JsonType, Types};
use crate::text::snake_case;

/// The flags that it knew by name, in snake case.
const KNOWN_FLAG: &str = r"(?x) \A ((is|was|has|have|had|did|are)_)? (
    (.+_)? (success|successful|succeeded|failed|timed_out|not_found|has_more|truncated|in_progress)
    | (more|truncated|incomplete) (_.+)?
    | ok|okay|done|complete|errors?|errored|failure|timedout|timeout|rate_limited|throttled|approved|rejected
    | retry?i?able|(can|should)_retry|next(_page)?|partial|limit_(reached|exceeded)|stale
) \z";
/// Those that it knew unless the tool has an input of that name.
const KNOWN_OWN_FLAG: &str = r"(?x) \A ((is|was|has|have|had|did|are)_)? (
    (.+_)? (found|exists|valid|needed|required) | (needs|requires|end_of)_.+
    | completed|finished|passed|last(_page)?|eof|pending|queued|empty|matched|present|resolved|verified|validated
    | satisfied|available|healthy|ready|reachable|connected|running|alive|authenticated|authorized|allowed|accepted
    | confirmed|created|updated|deleted|removed|changed|applied|saved|sent|submitted|started|stopped|executed
    | invalid|missing|ambiguous|conflicts?|denied|blocked|aborted|cancell?ed|skipped|expired
) \z";
/// Such a flag mostly repeats the caller's own word that the work goes on.
const FLAG_OF_GOING_ON: &str = r"(\A|_)(next|further|additional|continue)_";
/// The values of a status that it took for good news.
const KNOWN_GOOD_VALUE: &str = r"(?x) (\A|_) (
    ok|success|successful|succeeded|completed?|done|finished|pass|passed|ready|healthy|approved|accepted|committed
    | valid|found|delivered|confirmed
) (_|\z)";

/// A wrapper lists first the good outcome of its last rule, and a wrapper around it relies on that.
/// Where the first release did not know which one that is, it listed the default outcome first.
pub fn keep_the_order_of_outcomes(review: &mut Review) {
    let is_unknown = |rule: &Rule| !knew_the_good_outcome(rule, review);
    if review.rules.last().is_some_and(is_unknown) {
        let default = review.default_outcome.as_deref().unwrap_or(OK);
        review.usual_outcome.get_or_insert(default.to_owned());
    }
}

fn knew_the_good_outcome(rule: &Rule, review: &Review) -> bool {
    rule.cases.iter().any(|case| match &case.test {
        Test::Equals(Value::Bool(_)) => {
            knew_the_flag(rule.source.last().unwrap_or_default(), review)
        }
        Test::Equals(Value::String(value)) => fits(KNOWN_GOOD_VALUE, value),
        _ => false,
    })
}

fn knew_the_flag(name: &str, review: &Review) -> bool {
    let repeats_an_input = match &review.reviewed {
        Some(reviewed) => reviewed.input_schema["properties"].get(name).is_some(),
        None => fits(FLAG_OF_GOING_ON, name),
    };
    // As `archived` is after `archive_note`, and `has_mail` after `get_mail`.
    let (flag, tool) = (snake_case(name), snake_case(&review.capability));
    let is_named_after_tool = tool.split('_').any(|verb| is_past_tense(&flag, verb))
        || flag.starts_with("has_") && flag.rsplit('_').next() == tool.rsplit('_').next();
    fits(KNOWN_FLAG, name)
        || !repeats_an_input && (fits(KNOWN_OWN_FLAG, name) || is_named_after_tool)
}

fn fits(pattern: &'static str, name: &str) -> bool {
    Pattern::built_in(pattern).is_found_in(&snake_case(name))
}

/// Its unfinished work kept only the words of a change to the tool.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WordedDrift {
    kind: DriftKind,
    concern: Concern,
    field: String,
    before: String,
    after: String,
}

pub fn type_the_drift(keys: &mut Map<String, Value>) -> Result<()> {
    if let Some(reopened) = keys.get_mut("reopened") {
        let worded: Vec<WordedDrift> =
            typed(reopened.take()).map_err(|problem| problem.at("reopened"))?;
        *reopened = worded.iter().map(WordedDrift::typed).collect();
    }
    Ok(())
}

impl WordedDrift {
    fn typed(&self) -> Value {
        let place = match &self.concern {
            Concern::Call => Place::Outcomes,
            Concern::Input(name) => Place::Input(name.clone()),
            _ => Place::Field(FieldPath::parse_source(&self.field).unwrap_or_default()),
        };
        json!({"concern": self.concern, "place": place, "change": self.change()})
    }

    /// What the words do not tell stays open as a decision.
    fn change(&self) -> Value {
        let (before, after) = (outline_in(&self.before), outline_in(&self.after));
        let names = |words: &str| json!(Vec::from_iter(words.split(", ")));
        match self.kind {
            DriftKind::OutcomesChanged => {
                json!({"outcomes": {"before": names(&self.before), "after": names(&self.after)}})
            }
            DriftKind::FieldGone => json!({"gone": {"before": before}}),
            DriftKind::FieldRetyped => json!({"retyped": {"before": before, "after": after}}),
            DriftKind::FieldOptional => json!({"optional": {"before": before, "after": after}}),
            DriftKind::FieldAdded => json!({"added": {"after": after}}),
            DriftKind::InputRequired => json!({"required": {"after": after}}),
            DriftKind::NewEnumValue => {
                let before = values_in(&self.before).unwrap_or_default();
                json!({"new_values": {"before": before, "after": values_in(&self.after)}})
            }
            _ => json!("undecided"),
        }
    }
}

/// Of words such as `string or null, may be absent`.
fn outline_in(words: &str) -> Value {
    let names = words.split([' ', ',']).take_while(|word| *word != "of");
    let types = Vec::from_iter(names.filter_map(|word| typed::<JsonType>(word.into()).ok()));
    json!({
        "types": Some(types).filter(|types| !types.is_empty()),
        "item_types": Types::ANY,
        "is_seen": false,
        "may_be_absent": words.contains("absent"),
    })
}

/// The values were written as JSON, unless they were too long for that.
fn values_in(words: &str) -> Option<Vec<Value>> {
    json::parse(&format!("[{words}]")).and_then(typed).ok()
}

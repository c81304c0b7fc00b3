//! Whether a schema lets a value through that an older one refuses.
//!
//! That cannot be decided in general. What the validator cannot prove, such as a narrower bound inside
//! a recursive schema, counts as wider: a needless question costs one key, and a missed one fails runs.

use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;
use jsonschema::canonical::{self, Containment};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::FieldPath;
use super::keywords::dialect;
use super::vocabulary::{Form, Keyword, Role};

/// A demand of the old schema that the new one is not sure to make.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relaxed {
    pub keyword: String,
    /// Null if the old schema lacks the keyword.
    pub before: Value,
    /// What the new schema has under the same keyword.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

#[derive(Debug)]
pub struct Widening {
    pub at: FieldPath,
    pub relaxed: Relaxed,
}

/// A place where `new` may allow what `old` does not. Both are whole documents.
pub fn widening(old: &Value, new: &Value) -> Option<Widening> {
    if old == new || covers(old, new) {
        return None;
    }
    let mut changes = json_patch::diff(old, new).0;
    // To add a keyword is most often to demand more.
    changes.sort_by_key(|change| matches!(change, PatchOperation::Add(_)));
    let mut places = changes.iter().map(PatchOperation::path);
    places.find_map(|place| demand_at(place, old, new))
}

fn covers(old: &Value, new: &Value) -> bool {
    let [old, new] = [old, new].map(|schema| {
        let options = canonical::options().with_draft(dialect(schema));
        options
            .should_validate_formats(false)
            .offline()
            .canonicalize(schema)
            .ok()
    });
    let verdict = old.zip(new).and_then(|(old, new)| old.covers(&new).ok());
    matches!(verdict, Some(Containment::Yes))
}

/// The innermost keyword on the way to a change. None if it demands nothing, as a description does.
fn demand_at(change: &Pointer, old: &Value, new: &Value) -> Option<Widening> {
    let (mut at, mut keyword) = (FieldPath::root(), "schema".to_owned());
    let (mut way, mut keyword_place) = (change.tokens().enumerate(), Pointer::root());
    while let Some((depth, token)) = way.next() {
        let name = token.decoded();
        let Some(known) = Keyword::of(&name) else {
            // The position of a branch leads on. Any other name is a keyword that no validator knows.
            token.to_index().ok()?;
            continue;
        };
        (keyword, keyword_place) = (name.to_string(), change.get(..=depth)?);
        match known.role {
            Role::Description | Role::Example | Role::Unchecked => return None,
            Role::Applicator(_) if known.form == Form::Object => {
                if let Some((_, member)) = way.next().filter(|_| name == "properties") {
                    at = at.child(&member.decoded());
                }
            }
            Role::Applicator(_) if name == "items" => at = at.items(),
            Role::Applicator(_) => {}
            Role::Assertion | Role::Reference | Role::Identifier => break,
        }
    }
    let [before, after] = [old, new].map(|schema| keyword_place.resolve(schema).ok().cloned());
    let before = before.unwrap_or_default();
    let relaxed = Relaxed {
        keyword,
        before,
        after,
    };
    Some(Widening { at, relaxed })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::widening;

    /// A list of pots, each with this schema for its size.
    fn pots(size: Value) -> Value {
        let pot = json!({"properties": {"size": size}});
        json!({"properties": {"kept": {"items": {"$ref": "#/$defs/pot"}}}, "$defs": {"pot": pot}})
    }

    #[test]
    fn a_relaxed_demand_is_named_with_its_place() {
        let list = |bound: Value| json!({"properties": {"title": {"items": {"anyOf": [bound]}}}});
        let old = list(json!({"description": "Low.", "maximum": 5}));
        let found = widening(&old, &list(json!({"description": "High.", "maximum": 9}))).unwrap();
        assert_eq!(found.at.to_string(), "title[]");
        assert_eq!(
            json!(found.relaxed),
            json!({"keyword": "maximum", "before": 5, "after": 9})
        );
    }

    #[test]
    fn only_what_allows_more_is_wider() {
        let old = pots(json!({"type": "integer", "maximum": 5}));
        let is_wider = |size| widening(&old, &pots(size)).is_some();
        assert!(is_wider(json!({"type": "integer"})));
        assert!(is_wider(json!({"type": "number", "maximum": 5})));
        assert!(!is_wider(
            json!({"type": "integer", "maximum": 3, "title": "Size"})
        ));
        assert!(!is_wider(json!({"anyOf": [{"const": 1}, {"const": 2}]})));
    }

    #[test]
    fn new_words_are_no_change_where_nothing_can_be_proved() {
        let odd =
            |words| json!({"dependencies": {}, "unevaluatedProperties": false, "title": words});
        assert!(widening(&odd("Old"), &odd("New")).is_none());
    }
}

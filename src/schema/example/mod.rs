//! Makes a small value that fits a schema, with chosen fields set as asked.

mod generator;
mod goals;
mod scalar;
mod schema_set;

pub use goals::{FieldGoal, GoalValue};
use serde_json::Value;

/// Which members an example gets, besides those that a goal names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    Required,
    /// The required ones, and the optional ones near the top.
    Optional,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    pub value: Value,
    /// False if a goal is not met, or if the schema requires more than an example can hold.
    pub meets_goals: bool,
}

/// An object for the schema that meets as many of the goals as it can.
pub fn make_example(schema: &Value, fill: Fill, goals: &[FieldGoal]) -> Example {
    let attempt = generator::generate(schema, fill, goals);
    Example {
        value: attempt.value,
        meets_goals: attempt.faults == 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::{FieldPath, validate};

    #[test]
    fn examples_keep_to_bounds_patterns_and_recursion() {
        let schema = json!({"type": "object", "required": ["id", "n", "share", "tags"], "properties": {
            "id": {"type": "string", "pattern": "^0x[0-9a-f]{4}-\\d+$"},
            "n": {"type": "integer", "exclusiveMinimum": 10, "multipleOf": 5},
            "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
            "tags": {"type": "array", "minItems": 2, "items": {"type": "string", "minLength": 9}},
            "next": {"$ref": "#"},
        }});
        for fill in [Fill::Required, Fill::Optional] {
            let Example { value, meets_goals } = make_example(&schema, fill, &[]);
            assert_eq!(validate(&schema, &value), Ok(()), "{value}");
            assert!(meets_goals, "{value}");
        }
    }

    #[test]
    fn a_goal_picks_the_branch_that_meets_it() {
        let schema = json!({"oneOf": [
            {"properties": {"ok": {"const": true}, "id": {"type": "integer"}}, "required": ["ok", "id"]},
            {"properties": {"ok": {"const": false}, "why": {"type": "string"}}, "required": ["ok", "why"]},
        ]});
        let with_ok = |value: Value| {
            let goal = FieldGoal {
                path: FieldPath::of("ok"),
                accepts: vec![GoalValue::Equal(value)],
            };
            make_example(&schema, Fill::Required, &[goal])
        };
        let failed = with_ok(json!(false));
        assert_eq!(failed.value, json!({"ok": false, "why": "why"}));
        assert!(failed.meets_goals);
        assert!(!with_ok(json!("maybe")).meets_goals);
    }
}

//! What a rule can meet at a path, and so which of its arms a result can take.

use std::collections::HashSet;

use serde_json::Value;

use super::{Arm, CaseIndex, Rule};
use crate::hints::ToolAnalysis;
use crate::json::ValueKey;
use crate::matching::Test;
use crate::schema::{FieldPath, JsonType, Types, validate_part};

/// The values that results which fit the schema can have at one path.
#[derive(Debug, Clone, Copy)]
pub struct Possible<'a> {
    pub types: Types,
    /// Every value, where the schema lists them.
    pub listed: Option<&'a [Value]>,
    /// Whether it can be absent or null.
    pub can_be_missing: bool,
}

/// What a review reads where a result leaves out the top-level field `name`: its default, or else
/// null. If that does not fit the field, it stays absent.
pub fn default_if_absent<'a>(analysis: &'a ToolAnalysis, name: &str) -> Option<&'a Value> {
    let capability = &analysis.capability;
    // A saved wrapper leaves out what it does not have, and a default would undo that.
    if capability.is_saved_wrapper() {
        return None;
    }
    let schema = capability.output_schema["properties"].get(name)?;
    let default = &schema["default"];
    let fits = if default.is_null() {
        analysis.types_at(&FieldPath::of(name)).has(JsonType::Null)
    } else {
        validate_part(&capability.output_schema, schema, default).is_ok()
    };
    fits.then_some(default)
}

impl<'a> Possible<'a> {
    pub fn at(analysis: &'a ToolAnalysis, path: &FieldPath) -> Self {
        let types = analysis.types_at(path);
        let has_default = || {
            path.top_level_name()
                .is_some_and(|name| default_if_absent(analysis, name).is_some())
        };
        let is_there = analysis.is_required(path) || has_default();
        Self {
            types,
            listed: analysis
                .declared(path)
                .and_then(|field| field.node.values()),
            can_be_missing: !is_there || types.has(JsonType::Null),
        }
    }

    /// What the rule's cases can meet. A schema says nothing of what an expression gives.
    pub fn for_rule(analysis: &'a ToolAnalysis, rule: &Rule) -> Self {
        match rule.jq {
            Some(_) => Self {
                types: Types::ANY,
                listed: None,
                can_be_missing: true,
            },
            None => Self::at(analysis, &rule.source),
        }
    }

    fn may_pass(self, test: &Test) -> bool {
        if let Some(listed) = self.listed {
            return listed.iter().any(|value| test.holds(value));
        }
        match test {
            // `true` equals 1, so it can stand for a number.
            Test::Equals(value) => {
                self.types.admits(value) || value.is_boolean() && self.types.has(JsonType::Integer)
            }
            Test::StartsWith(_) | Test::Contains(_) | Test::Matches(_) | Test::LooksLike(_) => {
                self.types.has(JsonType::String)
            }
            Test::Lt(_) | Test::Le(_) | Test::Gt(_) | Test::Ge(_) => {
                self.types.has(JsonType::Integer)
            }
        }
    }
}

impl Rule {
    /// The arms that these values can take, in the rule's order.
    pub fn live_arms(&self, possible: Possible) -> Vec<Arm> {
        let cases = CaseIndex::of(self);
        let listed = possible.listed.unwrap_or_default();
        let listed_keys: HashSet<ValueKey> = listed.iter().map(ValueKey).collect();
        let may_pass = |test: &Test| match test.equal_to() {
            Some(value) if possible.listed.is_some() => listed_keys.contains(&ValueKey(value)),
            _ => possible.may_pass(test),
        };
        let is_live = |arm: &Arm| match *arm {
            Arm::Absent => possible.can_be_missing,
            Arm::Otherwise => {
                let is_left_over = |value| cases.arm_for(value) == Arm::Otherwise;
                possible.listed.is_none() || listed.iter().any(is_left_over)
            }
            // A case on null, or one that an earlier case covers, is never taken.
            Arm::Case(position) => {
                let test = &self.cases[position].test;
                let covering = cases.first_covering(test);
                test.equal_to() != Some(&Value::Null)
                    && covering.is_none_or(|covering| covering >= position)
                    && may_pass(test)
            }
        };
        self.arms().filter(is_live).collect()
    }
}

//! Finds the case that a value takes without trying each, since an enum can have thousands.

use std::collections::HashMap;

use serde_json::Value;

use super::{Arm, Rule};
use crate::json::ValueKey;
use crate::matching::Test;

pub struct CaseIndex<'a> {
    rule: &'a Rule,
    /// The first case that asks for just this value.
    by_value: HashMap<ValueKey<'a>, usize>,
    /// The cases with any other test, in order.
    others: Vec<usize>,
}

impl<'a> CaseIndex<'a> {
    pub fn of(rule: &'a Rule) -> Self {
        let mut by_value = HashMap::new();
        let mut others = Vec::new();
        for (position, case) in rule.cases.iter().enumerate() {
            match case.test.equal_to() {
                Some(value) => _ = by_value.entry(ValueKey(value)).or_insert(position),
                None => others.push(position),
            }
        }
        Self {
            rule,
            by_value,
            others,
        }
    }

    /// The same as [`Rule::arm_for`].
    pub fn arm_for(&self, value: &Value) -> Arm {
        if value.is_null() {
            return Arm::Absent;
        }
        self.first_holding(value).map_or(Arm::Otherwise, Arm::Case)
    }

    /// The first case that is sure to hold wherever `test` does.
    pub fn first_covering(&self, test: &Test) -> Option<usize> {
        match test.equal_to() {
            Some(value) => self.first_holding(value),
            None => self.first_other(|other| test.implies(other)),
        }
    }

    fn first_holding(&self, value: &Value) -> Option<usize> {
        let exact = self.by_value.get(&ValueKey(value)).copied();
        let other = self.first_other(|test| test.holds(value));
        exact.into_iter().chain(other).min()
    }

    fn first_other(&self, is_sought: impl Fn(&Test) -> bool) -> Option<usize> {
        let mut others = self.others.iter().copied();
        others.find(|position| is_sought(&self.rule.cases[*position].test))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_finds_the_arm_that_trying_each_case_finds() {
        let cases = json!([
            {"equals": "ab"}, {"starts_with": "a"}, {"equals": "ac"}, {"equals": true},
            {"equals": 1.0}, {"gt": 5}, {"equals": 7}, {"equals": 0}, {"equals": {"a": 1, "b": [2]}},
        ]);
        let rule: Rule = crate::json::typed(json!({"source": "output.x", "cases": cases})).unwrap();
        let index = CaseIndex::of(&rule);
        let values =
            json!(["ab", "ac", "b", 1, true, 7, -0.0, false, 2, null, {"b": [2.0], "a": true}, []]);
        for value in values.as_array().unwrap() {
            assert_eq!(index.arm_for(value), rule.arm_for(Some(value)), "{value}");
        }
    }
}

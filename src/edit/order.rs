//! Adds, removes and moves rules, so that each still lets results through to those after it.

use std::collections::HashMap;

use super::Editor;
use crate::hints::ToolAnalysis;
use crate::review::{Rule, place_for};
use crate::schema::FieldPath;

/// For each rule's field, whether a later rule should get its usual values. Inside an error
/// every value is a failure, so there only the rule on that error can be trusted with them.
fn followers(analysis: &ToolAnalysis, rules: &[Rule]) -> HashMap<FieldPath, bool> {
    let mut followed = HashMap::new();
    for (position, rule) in rules.iter().enumerate() {
        let is_in_error = analysis.is_in_error(&rule.source);
        let mut later = rules[position + 1..].iter();
        let has_follower = later.any(|next| !is_in_error || next.source.covers(&rule.source));
        followed.insert(rule.source.clone(), has_follower);
    }
    followed
}

impl Editor<'_> {
    /// Puts a rule in at its proposed place, or in place of the one on the same field.
    pub(super) fn put_rule(&mut self, rule: Rule) {
        self.review.rejected.remove(&rule.source);
        self.review.unanswered.remove(&rule.source);
        let mut before = followers(self.analysis, &self.review.rules);
        before.remove(&rule.source);
        match self.review.rule_on(&rule.source) {
            Some(position) => self.review.rules[position] = rule,
            None => self.review.rules.insert(
                place_for(self.analysis, &self.review.rules, &rule.source),
                rule,
            ),
        }
        self.make_way(&before);
    }

    pub(super) fn remove_rules(&mut self, path: &FieldPath) {
        self.review.unanswered.remove(path);
        self.reorder(|rules| rules.retain(|rule| rule.source != *path));
    }

    pub fn swap_rules(&mut self, one: usize, other: usize) {
        self.reorder(|rules| rules.swap(one, other));
    }

    pub(super) fn reorder(&mut self, change: impl FnOnce(&mut Vec<Rule>)) {
        let before = followers(self.analysis, &self.review.rules);
        change(&mut self.review.rules);
        self.make_way(&before);
    }

    /// Leaves no rule dead: a rule lets its usual values through when it gains a follower, and
    /// maps them all when it loses it. A rule for which neither happened stays as the person left it.
    fn make_way(&mut self, before: &HashMap<FieldPath, bool>) {
        self.review.usual_outcome = None;
        let now = followers(self.analysis, &self.review.rules);
        for rule in &mut self.review.rules {
            let is_followed = now.get(&rule.source);
            if is_followed == before.get(&rule.source) {
                continue;
            }
            if is_followed == Some(&true) {
                rule.let_through(self.analysis);
            } else {
                rule.map_every_value(self.analysis);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::edit::{Decision, Editor};
    use crate::judge::Judge;
    use crate::review::testing::{analysis, object, path, review};
    use crate::review::{Arm, Review};

    fn confirmed(fields: Value, order: &[&str]) -> Review {
        let analysis = analysis(object(fields));
        let mut review = review(json!({}));
        for source in order {
            Editor::new(&mut review, &analysis).decide(&Decision::Confirm(path(source)));
        }
        review
    }

    fn sources(review: &Review) -> Vec<String> {
        review
            .rules
            .iter()
            .map(|rule| rule.source.to_string())
            .collect()
    }

    #[test]
    fn the_order_of_rules_does_not_depend_on_the_order_of_confirming() {
        let flag = json!({"type": "boolean"});
        let fields = json!({
            "has_more": flag,
            "success": flag,
            "needs_input": flag,
            "data": {"properties": {"success": flag}},
            "error": {"type": ["object", "null"], "properties": {"retryable": flag}},
        });
        let proposed = [
            "error.retryable",
            "success",
            "error",
            "data.success",
            "needs_input",
            "has_more",
        ];
        let expected = confirmed(fields.clone(), &proposed);
        assert_eq!(sources(&expected), proposed);
        let mut order = proposed;
        for _ in 0..order.len() {
            order.rotate_left(1);
            order.swap(0, 3);
            assert_eq!(confirmed(fields.clone(), &order), expected, "{order:?}");
        }
    }

    #[test]
    fn a_rule_makes_way_for_a_follower_and_takes_its_value_back_without_one() {
        let fields = json!({"success": {"type": "boolean"}, "has_more": {"type": "boolean"}});
        let analysis = analysis(object(fields.clone()));
        let mut review = confirmed(fields, &["success", "has_more"]);
        assert_eq!(review.rules[0].outcome(Arm::Case(0)), None);
        assert_eq!(review.usual_outcome(&analysis), "done");

        Editor::new(&mut review, &analysis).swap_rules(0, 1);
        assert_eq!(sources(&review), ["has_more", "success"]);
        assert_eq!(review.usual_outcome(&analysis), "success");
        assert_eq!(Judge::new(&review, &analysis).unreachable(), []);

        Editor::new(&mut review, &analysis).decide(&Decision::Reject(path("success")));
        assert_eq!(review.rules[0].outcome(Arm::Case(1)), Some("done"));
    }
}

//! The order that rules go in, and how a rule makes way for those after it.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Possible, Review, Rule};
use crate::hints::{Meaning, Role, Subject};
use crate::schema::{FieldPath, Start};

/// Where a rule is proposed to go. Earlier variants run first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// About the text, or whether it parses. A failure in prose has no fields to ask about.
    Wording,
    /// Says whether to try again, which refines a failure and so must be asked before it.
    Retry { depth: usize },
    /// Lies inside an error field. The innermost goes first, or the rule around it would end every run.
    InsideError { depth: Reverse<usize>, role: Role },
    /// The envelope goes before its payload, which is often absent when the envelope says "error".
    Failure { depth: usize, role: Role },
    /// What is left of a call that went well: something to attend to, and then paging.
    Rest { role: Role, depth: usize },
    /// A status that is always there and never reads as good ends every run, so no rule can follow it.
    Final { depth: usize },
}

pub(super) fn rank(subject: &Subject, path: &FieldPath) -> Rank {
    let role = subject
        .candidate(path)
        .map_or(Role::Attention, |candidate| candidate.role);
    let depth = path.depth();
    match role {
        _ if is_about_wording(path) => Rank::Wording,
        _ if subject.is_in_error(path) => Rank::InsideError {
            depth: Reverse(depth),
            role,
        },
        _ if ends_every_run(subject, path) => Rank::Final { depth },
        Role::Retry => Rank::Retry { depth },
        Role::Success | Role::Failure | Role::Error => Rank::Failure { depth, role },
        Role::Attention | Role::Paging => Rank::Rest { role, depth },
    }
}

fn ends_every_run(subject: &Subject, path: &FieldPath) -> bool {
    let meaning = subject.candidate(path).map(|candidate| &candidate.meaning);
    matches!(meaning, Some(Meaning::Status { carry_on, .. }) if carry_on.is_empty())
        && !Possible::at(subject, path).can_be_missing
}

fn is_about_wording(path: &FieldPath) -> bool {
    path.is_whole(Start::Text) || path.is_whole(Start::Parsed)
}

/// The position at which a new rule on `source` is proposed. A field goes before the one that holds it.
fn place_for(subject: &Subject, rules: &[Rule], source: &FieldPath) -> usize {
    let own_key = (rank(subject, source), source);
    let runs_later = |old: &Rule| {
        if old.source.overlaps(source)
            && !is_about_wording(source)
            && !is_about_wording(&old.source)
        {
            return old.source.covers(source);
        }
        (rank(subject, &old.source), &old.source) > own_key
    };
    rules.iter().position(runs_later).unwrap_or(rules.len())
}

/// For each rule's field, whether a later rule should get its carry-on values. Inside an error
/// every value is a failure, so there only the rule on that error can be trusted with them.
fn followers(subject: &Subject, rules: &[Rule]) -> HashMap<FieldPath, bool> {
    let mut followed = HashMap::new();
    for (position, rule) in rules.iter().enumerate() {
        let is_in_error = subject.is_in_error(&rule.source);
        let mut later = rules[position + 1..].iter();
        let has_follower = later.any(|next| !is_in_error || next.source.covers(&rule.source));
        followed.insert(rule.source.clone(), has_follower);
    }
    followed
}

impl Review {
    /// Puts a rule in at its proposed place, or in place of the one on the same field.
    pub(super) fn put_rule(&mut self, subject: &Subject, rule: Rule) {
        self.rejected.remove(&rule.source);
        let mut before = followers(subject, &self.rules);
        before.remove(&rule.source);
        match self.rule_on(&rule.source) {
            Some(position) => self.rules[position] = rule,
            None => self
                .rules
                .insert(place_for(subject, &self.rules, &rule.source), rule),
        }
        self.make_way(subject, &before);
    }

    pub(super) fn remove_rules(&mut self, subject: &Subject, path: &FieldPath) {
        self.reorder(subject, |rules| rules.retain(|rule| rule.source != *path));
    }

    pub fn swap_rules(&mut self, subject: &Subject, one: usize, other: usize) {
        self.reorder(subject, |rules| rules.swap(one, other));
    }

    pub(super) fn reorder(&mut self, subject: &Subject, change: impl FnOnce(&mut Vec<Rule>)) {
        let before = followers(subject, &self.rules);
        change(&mut self.rules);
        self.make_way(subject, &before);
    }

    /// Leaves no rule dead: a rule lets its carry-on values through when it gains a follower, and
    /// maps them all when it loses it. A rule for which neither happened stays as the person left it.
    fn make_way(&mut self, subject: &Subject, before: &HashMap<FieldPath, bool>) {
        let now = followers(subject, &self.rules);
        for rule in &mut self.rules {
            let is_followed = now.get(&rule.source);
            if is_followed == before.get(&rule.source) {
                continue;
            }
            if is_followed == Some(&true) {
                rule.let_through(subject);
            } else {
                rule.map_every_value(subject);
            }
        }
    }

    /// Whether another rule runs after the one on `source`, or would if that were added.
    pub fn is_followed(&self, subject: &Subject, source: &FieldPath) -> bool {
        let next = match self.rule_on(source) {
            Some(position) => position + 1,
            None => place_for(subject, &self.rules, source),
        };
        next < self.rules.len()
    }

    /// The outcome of a call with nothing the matter.
    pub fn usual_outcome<'a>(&'a self, subject: &'a Subject) -> &'a str {
        let named = self
            .rules
            .last()
            .and_then(|last| last.calm_outcome(subject, self.hints));
        named.unwrap_or(self.default_outcome(&subject.capability))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::review::testing::{object, path, review, subject};
    use crate::review::{Arm, Decision, Review};

    fn confirmed(fields: Value, order: &[&str]) -> Review {
        let subject = subject(object(fields));
        let mut review = review(json!({}));
        for source in order {
            review.decide(&subject, &Decision::Confirm(path(source)));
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
        let subject = subject(object(fields.clone()));
        let mut review = confirmed(fields, &["success", "has_more"]);
        assert_eq!(review.rules[0].outcome(Arm::Case(0)), None);
        assert_eq!(review.usual_outcome(&subject), "done");

        review.swap_rules(&subject, 0, 1);
        assert_eq!(sources(&review), ["has_more", "success"]);
        assert_eq!(review.usual_outcome(&subject), "success");
        assert_eq!(review.unreachable(&subject), []);

        review.decide(&subject, &Decision::Reject(path("success")));
        assert_eq!(review.rules[0].outcome(Arm::Case(1)), Some("done"));
    }
}

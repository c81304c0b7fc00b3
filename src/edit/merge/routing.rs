//! Joins the answers to "route on this field?".

use indexmap::IndexSet;

use super::Merge;
use crate::edit::Editor;
use crate::hints::Subject;
use crate::review::{Review, Rule};
use crate::schema::FieldPath;

#[derive(PartialEq)]
enum RouteAnswer {
    Open,
    Rejected,
    /// Usually one. A review written by hand can have several on a field.
    Rules(Vec<Rule>),
}

/// A rule changes when another is added after it, and that is no answer about its own field.
/// So rules are compared as they would be with nothing after them.
fn answer(review: &Review, path: &FieldPath, subject: &Subject) -> RouteAnswer {
    let mut rules: Vec<Rule> = review
        .rules
        .iter()
        .filter(|rule| rule.source == *path)
        .cloned()
        .collect();
    for rule in &mut rules {
        rule.map_every_value(subject);
    }
    if !rules.is_empty() {
        RouteAnswer::Rules(rules)
    } else if review.rejected.contains(path) {
        RouteAnswer::Rejected
    } else {
        RouteAnswer::Open
    }
}

fn ruled_fields(review: &Review) -> IndexSet<&FieldPath> {
    review.rules.iter().map(|rule| &rule.source).collect()
}

impl Merge<'_> {
    pub(super) fn join_routing(&self, joined: &mut Review) {
        let is_unchanged =
            |side: &Review| side.rules == self.base.rules && side.rejected == self.base.rejected;
        let start = if is_unchanged(self.earlier) {
            self.later
        } else {
            self.earlier
        };
        joined.rules = start.rules.clone();
        joined.rejected = start.rejected.clone();
        if is_unchanged(self.earlier) || is_unchanged(self.later) {
            return;
        }
        let mut asked = IndexSet::new();
        for review in [self.later, self.base] {
            asked.extend(ruled_fields(review).into_iter().chain(&review.rejected));
        }
        for path in asked {
            let later = answer(self.later, path, self.subject);
            if later != answer(self.base, path, self.subject) {
                self.give_answer(joined, path, later);
            }
        }
        self.follow_later_order(joined);
    }

    fn give_answer(&self, joined: &mut Review, path: &FieldPath, answer: RouteAnswer) {
        match answer {
            RouteAnswer::Rules(mut rules) if rules.len() == 1 => {
                Editor::new(joined, self.subject).put_rule(rules.remove(0))
            }
            RouteAnswer::Rules(rules) => {
                Editor::new(joined, self.subject).reopen_route(path);
                Editor::new(joined, self.subject).reorder(|all| all.extend(rules));
            }
            RouteAnswer::Rejected => {
                Editor::new(joined, self.subject).reopen_route(path);
                joined.rejected.insert(path.clone());
            }
            RouteAnswer::Open => Editor::new(joined, self.subject).reopen_route(path),
        }
    }

    /// If the later side moved rules, its rules take the places that they hold in its order.
    fn follow_later_order(&self, joined: &mut Review) {
        let (before, after) = (ruled_fields(self.base), ruled_fields(self.later));
        if before.intersection(&after).eq(after.intersection(&before)) {
            return;
        }
        Editor::new(joined, self.subject).reorder(|rules| {
            let is_known_later = |rule: &Rule| after.contains(&rule.source);
            let mut moved: Vec<Rule> = rules
                .iter()
                .filter(|rule| is_known_later(rule))
                .cloned()
                .collect();
            moved.sort_by_key(|rule| after.get_index_of(&rule.source));
            let places = rules.iter_mut().filter(|rule| is_known_later(rule));
            for (place, rule) in places.zip(moved) {
                *place = rule;
            }
        });
    }
}

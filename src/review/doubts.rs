//! What a review is allowed to say, but probably does not mean.

use std::collections::HashSet;

use super::Review;
use crate::hints::Subject;
use crate::schema::{FieldPath, Start};

impl Review {
    /// A warning for each.
    pub fn doubts(&self, subject: &Subject) -> Vec<String> {
        let mut doubts = Vec::new();
        for mention in self.mentions() {
            if mention.path.start() == Start::Output && subject.field(&mention.path).is_none() {
                doubts.push(format!(
                    "{}: the schema does not declare {}, so it may never be there",
                    mention.key,
                    mention.path.source()
                ));
            }
        }
        let kept: HashSet<&FieldPath> = self
            .outputs
            .iter()
            .flatten()
            .map(|output| &output.source)
            .collect();
        for path in &self.dropped {
            if let Some(holder) = path.ancestry().rev().find(|holder| kept.contains(holder)) {
                doubts.push(format!(
                    "dropped: {} is still returned, because {} is kept whole",
                    path.source(),
                    holder.source()
                ));
            }
        }
        for outcome in self.unknown_failures(subject) {
            doubts.push(format!("failures: {outcome} is no outcome of this wrapper"));
        }
        doubts.extend(self.unreachable(subject).iter().map(ToString::to_string));
        doubts
    }
}

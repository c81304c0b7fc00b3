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
        doubts.extend(self.described_but_withdrawn(subject).map(|input| {
            format!("description: it names {input}, which is no input of the wrapper")
        }));
        doubts.extend(self.unreachable(subject).iter().map(ToString::to_string));
        doubts
    }

    /// The inputs that a client is told of by name, and cannot give. A name counts only in quotes,
    /// since it is often a plain word too.
    pub fn described_but_withdrawn(&self, subject: &Subject) -> impl Iterator<Item = &String> {
        let description = match &self.description {
            _ if self.runs_on.is_wf() || self.inputs.is_empty() => String::new(),
            Some(own) => own.clone(),
            None => self.tool_claims(&subject.capability).description,
        };
        self.inputs.keys().filter(move |input| {
            let is_named = |quote: &char| description.contains(&format!("{quote}{input}{quote}"));
            ['`', '\'', '"'].iter().any(is_named)
        })
    }
}

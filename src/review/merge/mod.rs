//! Joins two sets of changes to one review, question by question.
//!
//! What only one side changed is kept. Where both answered one question, the later answer stands,
//! whichever keys of the file the two answers are written under.

mod outputs;
mod routing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};

use super::{Pinned, Review, RunsOn};
use crate::hints::Subject;
use crate::text::free_name;

pub struct Merge<'a> {
    /// The review that both sides went on from.
    pub base: &'a Review,
    pub earlier: &'a Review,
    pub later: &'a Review,
    pub subject: &'a Subject,
}

impl Merge<'_> {
    /// The schemas that the result records as reviewed are the later side's.
    pub fn joined(&self) -> Review {
        let mut joined = Review {
            capability: self.pick(|review| &review.capability),
            source_id: self.pick(|review| &review.source_id),
            name: self.pick(|review| &review.name),
            description: self.pick(|review| &review.description),
            runs_on: self.pick(|review| &review.runs_on),
            parse: self.pick(|review| &review.parse),
            failures: self.pick(|review| &review.failures),
            default_outcome: self.pick(|review| &review.default_outcome),
            on_error: self.pick(|review| &review.on_error),
            retry: self.pick(|review| &review.retry),
            timeout_seconds: self.pick(|review| &review.timeout_seconds),
            inputs: self.pick_by_key(|review| &review.inputs),
            seen: self.pick_by_key(|review| &review.seen),
            samples: self.samples(),
            reopened: self.pick_members(|review| &review.reopened),
            ..self.later.clone()
        };
        self.join_routing(&mut joined);
        self.join_outputs(&mut joined);
        self.settle_input_names(&mut joined);
        self.keep_what_is_needed(&mut joined);
        joined
    }

    /// The later side's value if it changed it, and otherwise the earlier side's.
    fn pick<T: PartialEq + Clone>(&self, part: impl Fn(&Review) -> &T) -> T {
        let is_changed_later = part(self.later) != part(self.base);
        part(if is_changed_later {
            self.later
        } else {
            self.earlier
        })
        .clone()
    }

    fn pick_by_key<K: Ord + Clone, V: PartialEq + Clone>(
        &self,
        part: impl Fn(&Review) -> &BTreeMap<K, V>,
    ) -> BTreeMap<K, V> {
        let (base, later) = (part(self.base), part(self.later));
        let mut joined = part(self.earlier).clone();
        joined.retain(|key, _| !base.contains_key(key) || later.contains_key(key));
        for (key, value) in later {
            if base.get(key) != Some(value) {
                joined.insert(key.clone(), value.clone());
            }
        }
        joined
    }

    /// The members that either side added, and those that neither removed. The later side's come first.
    fn pick_members<T: PartialEq + Clone>(&self, part: impl Fn(&Review) -> &Vec<T>) -> Vec<T> {
        let (base, earlier, later) = (part(self.base), part(self.earlier), part(self.later));
        let of_later = later
            .iter()
            .filter(|member| !base.contains(member) || earlier.contains(member));
        let of_earlier = earlier
            .iter()
            .filter(|member| !base.contains(member) && !later.contains(member));
        of_later.chain(of_earlier).cloned().collect()
    }

    /// Two sides can pin different results under one name, or one result with different endings.
    fn samples(&self) -> Vec<Pinned> {
        let mut joined: Vec<Pinned> = Vec::new();
        let mut names = HashSet::new();
        for mut pinned in self.pick_members(|review| &review.samples) {
            if joined.iter().all(|other| other.result != pinned.result) {
                pinned.name = free_name(&pinned.name, |name| names.contains(name));
                names.insert(pinned.name.clone());
                joined.push(pinned);
            }
        }
        joined
    }

    /// One side may have stopped parsing, or gone back to wf, while the other built on it.
    fn keep_what_is_needed(&self, joined: &mut Review) {
        let sides = [self.later, self.earlier];
        if joined.parse.is_none() && joined.reads_parsed() {
            joined.parse = sides.iter().find_map(|side| side.parse.clone());
        }
        let went_on_with_serve =
            |side: &&Review| side.runs_on == RunsOn::Serve && *side != self.base;
        if sides.iter().any(went_on_with_serve) {
            joined.runs_on = RunsOn::Serve;
        }
    }

    /// Each side may have renamed another input to the same name. The earlier one is then taken back.
    fn settle_input_names(&self, joined: &mut Review) {
        for (name, shaping) in &self.earlier.inputs {
            let is_earlier_alone = self.later.inputs.get(name) != Some(shaping)
                && joined.inputs.get(name) == Some(shaping);
            let is_made_faulty = joined.input_fault(self.subject, name, shaping).is_some()
                && self
                    .earlier
                    .input_fault(self.subject, name, shaping)
                    .is_none();
            if is_earlier_alone && is_made_faulty {
                joined.inputs.remove(name);
            }
        }
    }
}

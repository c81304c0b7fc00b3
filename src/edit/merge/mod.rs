//! Joins two sets of changes to one review, question by question.
//!
//! What only one side changed is kept. Where both answered one question, the later answer stands,
//! whichever keys of the file the two answers are written under.

mod outputs;
mod routing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use super::Editor;
use crate::hints::Subject;
use crate::judge::Judge;
use crate::review::{Review, RunsOn};
use crate::schema::Start;

pub struct Merge<'a> {
    /// The review that both sides went on from.
    pub base: &'a Review,
    pub earlier: &'a Review,
    pub later: &'a Review,
    pub subject: &'a Subject,
}

/// The members that either side added, and those that neither removed. The later side's come first.
fn joined_members<T: PartialEq + Clone>(base: &[T], earlier: &[T], later: &[T]) -> Vec<T> {
    let of_later = later
        .iter()
        .filter(|member| !base.contains(member) || earlier.contains(member));
    let of_earlier = earlier
        .iter()
        .filter(|member| !base.contains(member) && !later.contains(member));
    of_later.chain(of_earlier).cloned().collect()
}

impl Merge<'_> {
    /// The schemas that the result records as reviewed are the later side's.
    pub fn joined(&self) -> Review {
        let mut joined = Review {
            schema_location: self.pick(|review| &review.schema_location),
            capability: self.pick(|review| &review.capability),
            source_id: self.pick(|review| &review.source_id),
            name: self.pick(|review| &review.name),
            description: self.pick(|review| &review.description),
            runs_on: self.pick(|review| &review.runs_on),
            unchanged: self.pick(|review| &review.unchanged),
            parse: self.pick(|review| &review.parse),
            describe_outcomes: self.pick(|review| &review.describe_outcomes),
            blocks: self.pick(|review| &review.blocks),
            pages: self.pick(|review| &review.pages),
            default_outcome: self.pick(|review| &review.default_outcome),
            error_cases: self.pick(|review| &review.error_cases),
            on_error: self.pick(|review| &review.on_error),
            retry: self.pick(|review| &review.retry),
            timeout_seconds: self.pick(|review| &review.timeout_seconds),
            inputs: self.pick_by_key(|review| &review.inputs),
            seen: self.pick_by_key(|review| &review.seen),
            optional: self.pick_set(|review| &review.optional),
            reopened: self.pick_members(|review| &review.reopened),
            unanswered: self.pick_set(|review| &review.unanswered),
            hints: self.pick(|review| &review.hints),
            usual_outcome: self.pick(|review| &review.usual_outcome),
            // These five are joined below. With no `..` here, a new key does not compile until it is joined.
            rules: Vec::new(),
            rejected: BTreeSet::new(),
            outputs: None,
            dropped: BTreeSet::new(),
            failures: None,
            tool_description: self.later.tool_description.clone(),
            tool_annotations: self.later.tool_annotations.clone(),
            origin: self.later.origin.clone(),
            reviewed: self.later.reviewed.clone(),
        };
        joined.inherit_tool_claims(self.earlier);
        self.join_routing(&mut joined);
        self.join_outputs(&mut joined);
        self.settle_input_names(&mut joined);
        self.join_failures(&mut joined);
        self.join_parsing(&mut joined);
        self.stay_on_serve_if_built_on(&mut joined);
        // If one side wraps the tool and the other passes it on, the decisions are kept.
        joined.unchanged &= joined.key_about_results().is_none();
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

    fn pick_members<T: PartialEq + Clone>(&self, part: impl Fn(&Review) -> &Vec<T>) -> Vec<T> {
        joined_members(part(self.base), part(self.earlier), part(self.later))
    }

    fn pick_set<T: Ord + Clone>(&self, part: impl Fn(&Review) -> &BTreeSet<T>) -> BTreeSet<T> {
        let [base, earlier, later] =
            [self.base, self.earlier, self.later].map(|side| Vec::from_iter(part(side)));
        joined_members(&base, &earlier, &later)
            .into_iter()
            .cloned()
            .collect()
    }

    /// Whether an outcome is a failure is a question of its own.
    fn join_failures(&self, joined: &mut Review) {
        if self.earlier.failures == self.base.failures || self.later.failures == self.base.failures
        {
            joined.failures = self.pick(|review| &review.failures);
            return;
        }
        let [base, earlier, later] =
            [self.base, self.earlier, self.later].map(Review::listed_failures);
        let failures = joined_members(&base, &earlier, &later);
        Editor::new(joined, self.subject).list_failures(failures.into_iter().collect());
    }

    /// Parsing and declining to are two answers to one question, under two keys. A side that only
    /// took its answer back gives way to one that built on the parsed text.
    fn join_parsing(&self, joined: &mut Review) {
        let is_answered_later = self.later.parse != self.base.parse
            || self.later.declines_parse() != self.base.declines_parse();
        if is_answered_later && self.later.declines_parse() {
            // What is kept in place of the parsed data depends on what it was parsed from.
            joined.parse.clone_from(&self.earlier.parse);
            return Editor::new(joined, self.subject).decline_parse();
        }
        if joined.parse.is_none() && joined.reads_parsed() {
            let sides = [self.later, self.earlier];
            joined.parse = sides.iter().find_map(|side| side.parse.clone());
        }
        if joined.parse.is_some() && self.earlier.declines_parse() {
            joined.dropped.remove(&Start::Parsed.whole());
        }
    }

    /// One side may have gone back to wf while the other decided what wf may not be able to say.
    fn stay_on_serve_if_built_on(&self, joined: &mut Review) {
        let base = self.base;
        let builds_on_serve = |side: &Review| {
            side.runs_on == RunsOn::Serve
                && (side.parse != base.parse
                    || side.pages != base.pages
                    || side.inputs != base.inputs
                        && side.inputs.values().any(|input| {
                            input.as_open().is_some_and(|open| open.default.is_some())
                        })
                    || side.rules != base.rules
                    || side.outputs != base.outputs
                    || side.error_cases != base.error_cases
                    || side.on_error != base.on_error)
        };
        if builds_on_serve(self.earlier) || builds_on_serve(self.later) {
            joined.runs_on = RunsOn::Serve;
        }
    }

    /// Each side may have renamed another input to the same name. The earlier one is then taken back.
    fn settle_input_names(&self, joined: &mut Review) {
        for (name, shaping) in &self.earlier.inputs {
            let is_earlier_alone = self.later.inputs.get(name) != Some(shaping)
                && joined.inputs.get(name) == Some(shaping);
            let is_made_faulty = Judge::new(joined, self.subject)
                .input_fault(name, shaping)
                .is_some()
                && Judge::new(self.earlier, self.subject)
                    .input_fault(name, shaping)
                    .is_none();
            if is_earlier_alone && is_made_faulty {
                joined.inputs.remove(name);
            }
        }
    }
}

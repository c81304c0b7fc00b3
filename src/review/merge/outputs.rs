//! Joins the answers to "keep or drop this field?". Two answers are about one question when
//! their fields overlap, as keeping `data` whole and dropping `data.debug` are.

use std::collections::HashSet;

use super::Merge;
use crate::review::{Output, Review};
use crate::schema::FieldPath;

impl Merge<'_> {
    pub(super) fn join_outputs(&self, joined: &mut Review) {
        let is_unchanged =
            |side: &Review| side.outputs == self.base.outputs && side.dropped == self.base.dropped;
        let start = if is_unchanged(self.earlier) {
            self.later
        } else {
            self.earlier
        };
        joined.outputs = start.outputs.clone();
        joined.dropped = start.dropped.clone();
        if is_unchanged(self.earlier) || is_unchanged(self.later) {
            return;
        }
        for path in self.base.dropped.difference(&self.later.dropped) {
            joined.dropped.remove(path);
        }
        if self.earlier.outputs.is_some() || self.later.outputs.is_some() {
            self.join_kept(joined);
        }
        for path in self.later.dropped.difference(&self.base.dropped) {
            joined.drop_output(self.subject, path);
        }
    }

    fn join_kept(&self, joined: &mut Review) {
        let base = self.named_outputs(self.base);
        let later = self.named_outputs(self.later);
        let added: Vec<&Output> = later
            .iter()
            .filter(|output| !base.contains(output))
            .collect();
        let is_answered_later =
            |path: &FieldPath| added.iter().any(|output| output.source.overlaps(path));

        let mut outputs = self.named_outputs(self.earlier);
        outputs.retain(|output| {
            if base.contains(output) {
                later.contains(output)
            } else {
                !is_answered_later(&output.source)
            }
        });
        // The later side keeps the names that it chose.
        let mut taken: HashSet<String> = added
            .iter()
            .map(|output| output.name().to_owned())
            .collect();
        for output in &mut outputs {
            output.take_free_name(&mut taken);
        }
        outputs.extend(added.iter().copied().cloned());
        joined.outputs = Some(outputs);
        joined
            .dropped
            .retain(|path| self.later.dropped.contains(path) || !is_answered_later(path));
    }

    /// Saving writes out every name, which must not look like a change.
    fn named_outputs(&self, review: &Review) -> Vec<Output> {
        let mut outputs = review.kept(self.subject);
        outputs.iter_mut().for_each(Output::spell_out);
        outputs
    }
}

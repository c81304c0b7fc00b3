//! Joins the answers to "keep or drop this field?". Two answers are about one question when
//! their fields overlap, as keeping `data` whole and dropping `data.debug` are.

use super::Merge;
use crate::edit::Editor;
use crate::review::{Output, Review, names_of};
use crate::schema::FieldPath;

/// The outputs of the wrapper, or those of one list's items, as each side has them.
#[derive(Clone, Copy)]
struct OutputSides<'a> {
    base: &'a [Output],
    earlier: &'a [Output],
    later: &'a [Output],
}

fn version_of<'a>(outputs: &'a [Output], sought: &Output) -> Option<&'a Output> {
    outputs.iter().find(|output| output.is_version_of(sought))
}

impl OutputSides<'_> {
    fn added_later(&self) -> impl Iterator<Item = &Output> {
        let later = self.later.iter();
        later.filter(|output| !self.base.contains(output))
    }

    fn is_answered_later(&self, path: &FieldPath) -> bool {
        self.added_later()
            .any(|output| output.source.overlaps(path) && !output.is_computed())
    }

    fn joined(self) -> Vec<Output> {
        let mut outputs = self.earlier.to_vec();
        outputs.retain(|output| {
            if self.base.contains(output) {
                self.later.contains(output)
            } else if output.is_computed() {
                !self.added_later().any(|later| later.is_version_of(output))
            } else {
                !self.is_answered_later(&output.source)
            }
        });
        let added: Vec<Output> = self
            .added_later()
            .map(|output| self.with_earlier_trimming(output))
            .collect();
        // The later side keeps the names that it chose.
        let mut taken = names_of(&added);
        for output in &mut outputs {
            output.take_free_name(&mut taken);
        }
        outputs.extend(added);
        outputs
    }

    /// A list's expression, its limit, and each field of its items, is a question of its own.
    fn with_earlier_trimming(&self, later: &Output) -> Output {
        let earlier = version_of(self.earlier, later);
        let Some(earlier) = earlier.filter(|_| later.extract.is_none()) else {
            return later.clone();
        };
        let whole = Output::whole(later.source.clone());
        let base = version_of(self.base, later).unwrap_or(&whole);
        let mut joined = later.clone();
        // To keep a list whole that was not kept before is an answer about all that is in it.
        if !later.trims() && version_of(self.base, later).is_none() {
            return joined;
        }
        if later.jq == base.jq && !later.is_computed() {
            joined.jq.clone_from(&earlier.jq);
        }
        if later.limit == base.limit {
            joined.limit = earlier.limit;
        }
        if later.each == base.each {
            joined.each.clone_from(&earlier.each);
        } else if let (Some(earlier), Some(later)) = (&earlier.each, &later.each) {
            let base = base.each.as_deref().unwrap_or_default();
            let fields = OutputSides {
                base,
                earlier,
                later,
            }
            .joined();
            // Each side may have dropped the field that the other kept.
            joined.each = Some(if fields.is_empty() {
                later.clone()
            } else {
                fields
            });
        }
        joined
    }
}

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
            Editor::new(joined, self.subject).drop_output(path);
        }
    }

    fn join_kept(&self, joined: &mut Review) {
        let [base, earlier, later] =
            [self.base, self.earlier, self.later].map(|review| self.named_outputs(review));
        let sides = OutputSides {
            base: &base,
            earlier: &earlier,
            later: &later,
        };
        joined.outputs = Some(sides.joined());
        joined
            .dropped
            .retain(|path| self.later.dropped.contains(path) || !sides.is_answered_later(path));
    }

    /// Saving writes out every name, which must not look like a change.
    fn named_outputs(&self, review: &Review) -> Vec<Output> {
        let mut outputs = review.kept(self.subject);
        outputs.iter_mut().for_each(Output::spell_out);
        outputs
    }
}

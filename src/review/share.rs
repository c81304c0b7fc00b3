//! Whether a decision about one capability can be offered to another.

use serde_json::Value;

use super::{Decision, Output, Review};
use crate::hints::Subject;
use crate::schema::{Field, FieldPath};

impl Decision {
    /// Whether `to` has the same field as `from`, and its `review` has not decided on it.
    pub fn carries_over(&self, from: &Subject, to: &Subject, review: &Review) -> bool {
        let path = self.path();
        let (Some(ours), Some(theirs)) = (from.field(path), to.field(path)) else {
            return false;
        };
        if !is_same_field(ours, theirs) || from.is_raw_content(path) != to.is_raw_content(path) {
            return false;
        }
        match self {
            Self::Confirm(_) | Self::Reject(_) => {
                to.candidate(path).is_some() && !review.has_routed(path)
            }
            Self::Route(_) => !review.has_routed(path),
            _ if path.is_root() => from.is_untyped() && to.is_untyped() && review.outputs.is_none(),
            Self::Unwrap(_) => theirs.member_count() > 0 && !review.has_shaped(path, theirs),
            Self::Keep(_) | Self::Drop(_) => !review.has_shaped(path, theirs),
        }
    }
}

/// The same type and the same values, null aside.
fn is_same_field(one: Field, other: Field) -> bool {
    let all_in = |some: &[Value], all: &[Value]| {
        some.iter()
            .all(|value| value.is_null() || all.contains(value))
    };
    let has_same_values = match (one.node.values(), other.node.values()) {
        (Some(these), Some(those)) => all_in(these, those) && all_in(those, these),
        (these, those) => these == those,
    };
    has_same_values && one.types().without_null() == other.types().without_null()
}

impl Review {
    fn has_routed(&self, path: &FieldPath) -> bool {
        self.rule_on(path).is_some() || self.rejected.contains(path)
    }

    /// Whether the field, something in it or something around it was kept or dropped.
    fn has_shaped(&self, path: &FieldPath, field: Field) -> bool {
        // A top-level scalar is kept by default, so being kept under its own name is no decision.
        let is_kept_by_default = |output: &Output| {
            path.top_level_name().is_some()
                && !field.is_nested()
                && output.source == *path
                && Some(output.name()) == path.last()
        };
        let mut outputs = self.outputs.iter().flatten();
        self.dropped.iter().any(|dropped| dropped.overlaps(path))
            || outputs.any(|output| output.source.overlaps(path) && !is_kept_by_default(output))
    }
}

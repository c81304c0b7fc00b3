//! Whether a decision about one capability can be offered to another.

use std::collections::HashSet;

use serde_json::Value;

use super::{Case, Decision, Output, Review, kept_fields};
use crate::capability::CONTENT;
use crate::hints::Subject;
use crate::schema::{Field, FieldPath, Start};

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
        // Beside a structured result, the text is only a copy of it or a remark on it.
        let answers_alike =
            from.capability.returns_raw_content() == to.capability.returns_raw_content();
        if path.start() == Start::Text && !answers_alike {
            return false;
        }
        if self.needs_serve() && !to.capability.kind.may_be_mcp() {
            return false;
        }
        match self {
            Self::Parse(parse) => {
                let proposed = to.proposed_parse.as_ref();
                proposed.is_some_and(|learned| learned.proposal == *parse)
                    && review.parse.is_none()
                    && !review.declines_parse()
            }
            Self::Confirm(_) | Self::Reject(_) => {
                to.candidate(path).is_some() && !review.has_routed(path)
            }
            Self::Route(_) => !review.has_routed(path),
            _ if path.is_root() => from.is_untyped() && to.is_untyped() && review.outputs.is_none(),
            _ if review.has_shaped(path, theirs) || review.has_chosen_content(to, path) => false,
            Self::Unwrap(_) => theirs.member_count() > 0,
            Self::Keep(output) => has_all_picked(output, from, to),
            Self::Drop(_) => true,
        }
    }

    /// Whether it reaches into a list or searches in a string.
    fn needs_serve(&self) -> bool {
        let searches = |case: &Case| case.test.equal_to().is_none() && case.test.bound().is_none();
        match self {
            Self::Route(rule) => rule.cases.iter().any(searches),
            Self::Keep(output) if output.trims() => true,
            _ => self.path().is_in_list(),
        }
    }
}

/// Whether `to` has each field that the output picks from a list's items.
fn has_all_picked(output: &Output, from: &Subject, to: &Subject) -> bool {
    kept_fields(std::slice::from_ref(output))
        .iter()
        .all(|kept| {
            let both = from.field(&kept.path).zip(to.field(&kept.path));
            both.is_some_and(|(ours, theirs)| is_same_field(ours, theirs))
        })
}

fn without_null(values: &[Value]) -> HashSet<&Value> {
    values.iter().filter(|value| !value.is_null()).collect()
}

/// The same type and the same values, null aside.
fn is_same_field(one: Field, other: Field) -> bool {
    let has_same_values = match (one.node.values(), other.node.values()) {
        (Some(these), Some(those)) => without_null(these) == without_null(those),
        (these, those) => these == those,
    };
    has_same_values && one.types().without_null() == other.types().without_null()
}

impl Review {
    fn has_routed(&self, path: &FieldPath) -> bool {
        self.rule_on(path).is_some() || self.rejected.contains(path)
    }

    /// Whether `path` is one form of raw content, and the review keeps another or drops it.
    fn has_chosen_content(&self, subject: &Subject, path: &FieldPath) -> bool {
        let is_content = |path: &FieldPath| {
            subject.is_raw_content(path)
                || subject.capability.returns_raw_content() && path.start() != Start::Output
        };
        let mut outputs = self.outputs.iter().flatten();
        is_content(path)
            && (self.dropped.contains(&FieldPath::of(CONTENT))
                || outputs.any(|output| is_content(&output.source)))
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

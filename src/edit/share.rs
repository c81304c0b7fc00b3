//! Whether a decision about one capability can be offered to another.

use std::collections::HashSet;

use serde_json::Value;

use super::Decision;
use crate::capability::{CONTENT, Paging};
use crate::hints::ToolAnalysis;
use crate::jq::Expression;
use crate::review::{Case, Output, Review, kept_fields};
use crate::schema::{Field, FieldPath, Start};

/// How deep the fields that an expression names are compared. A schema can be recursive.
const LEVELS_READ: usize = 4;

impl Decision {
    /// Whether `to` has the same field as `from`, and its `review` has not decided on it.
    pub fn carries_over(&self, from: &ToolAnalysis, to: &ToolAnalysis, review: &Review) -> bool {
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
        self.is_open_in(review, to, theirs)
            && match self {
                Self::Parse(parse) => {
                    let proposed = to.parse_hint.as_ref();
                    proposed.is_some_and(|hint| hint.value == *parse)
                }
                Self::Pages(paging) => to.paging_hints().contains(&Paging {
                    max: None,
                    ..paging.clone()
                }),
                Self::Confirm(_) | Self::Reject(_) => to.candidate(path).is_some(),
                Self::Route(rule) => rule
                    .jq
                    .as_ref()
                    .is_none_or(|jq| has_all_read_by(jq, ours, theirs, LEVELS_READ)),
                _ if path.is_root() => from.is_untyped() && to.is_untyped(),
                Self::Unwrap(_) => theirs.member_count() > 0,
                Self::Keep(output) | Self::Compute(output) => has_all_picked(output, from, to),
                Self::Drop(_) => true,
            }
    }

    /// Whether the review has yet to answer the question that this decision answers.
    fn is_open_in(&self, review: &Review, analysis: &ToolAnalysis, field: Field) -> bool {
        // Every key is named, so that a new one does not compile until it is dealt with here.
        let Review {
            parse,
            pages,
            rules,
            rejected,
            outputs,
            // It is read through `declines_parse` and `has_shaped`.
            dropped: _,
            // These are chosen for each wrapper, and are not shared.
            name: _,
            description: _,
            describe_outcomes: _,
            blocks: _,
            kind,
            default_outcome: _,
            failures: _,
            error_cases: _,
            on_error: _,
            new_inputs: _,
            inputs: _,
            read_only: _,
            retry: _,
            timeout_seconds: _,
            // These are records, and not decisions.
            schema_location: _,
            capability: _,
            source_id: _,
            seen: _,
            optional: _,
            renamed: _,
            reopened: _,
            unanswered: _,
            hints: _,
            usual_outcome: _,
            tool_description: _,
            tool_annotations: _,
            origin: _,
            reviewed: _,
        } = review;
        if kind.is_passed_on() {
            return false;
        }
        let path = self.path();
        match self {
            Self::Parse(_) => parse.is_none() && !review.declines_parse(),
            Self::Pages(_) => pages.is_none(),
            Self::Confirm(_) | Self::Reject(_) | Self::Route(_) => {
                !rejected.contains(path) && rules.iter().all(|rule| rule.source != *path)
            }
            Self::Keep(_) | Self::Compute(_) | Self::Unwrap(_) | Self::Drop(_)
                if path.is_root() =>
            {
                outputs.is_none()
            }
            Self::Keep(_) | Self::Compute(_) | Self::Unwrap(_) | Self::Drop(_) => {
                !has_shaped(review, path, field) && !has_chosen_content(review, analysis, path)
            }
        }
    }

    /// Whether it computes, reaches into a list, or searches in a string.
    fn needs_serve(&self) -> bool {
        let searches = |case: &Case| case.test.equal_to().is_none() && case.test.bound().is_none();
        match self {
            Self::Route(rule) => rule.jq.is_some() || rule.cases.iter().any(searches),
            Self::Keep(output) | Self::Compute(output) if output.trims() => true,
            _ => self.path().is_in_list(),
        }
    }
}

/// Whether `to` has each field that the output picks from a list's items.
fn has_all_picked(output: &Output, from: &ToolAnalysis, to: &ToolAnalysis) -> bool {
    kept_fields(std::slice::from_ref(output))
        .iter()
        .all(|kept| {
            let both = from.field(&kept.path).zip(to.field(&kept.path));
            let jq = kept.output.jq.as_ref();
            both.is_some_and(|(ours, theirs)| {
                is_same_field(ours, theirs)
                    && jq.is_none_or(|jq| has_all_read_by(jq, ours, theirs, LEVELS_READ))
            })
        })
}

/// Whether `theirs` has each field inside `ours` that the expression names.
fn has_all_read_by(jq: &Expression, ours: Field, theirs: Field, levels: usize) -> bool {
    let (ours, theirs) = (
        ours.items().unwrap_or(ours),
        theirs.items().unwrap_or(theirs),
    );
    let mut named = ours.members().filter(|(name, _)| jq.names(name));
    levels == 0
        || named.all(|(name, member)| {
            theirs.member(name).is_some_and(|other| {
                is_same_field(member, other) && has_all_read_by(jq, member, other, levels - 1)
            })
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

/// Whether `path` is one form of raw content, and the review keeps another or drops it.
fn has_chosen_content(review: &Review, analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    let is_content = |path: &FieldPath| {
        analysis.is_raw_content(path)
            || analysis.capability.returns_raw_content() && path.start() != Start::Output
    };
    let mut outputs = review.outputs.iter().flatten();
    is_content(path)
        && (review.dropped.contains(&FieldPath::of(CONTENT))
            || outputs.any(|output| is_content(&output.source)))
}

/// Whether the field, something in it or something around it was kept or dropped.
fn has_shaped(review: &Review, path: &FieldPath, field: Field) -> bool {
    // A top-level scalar is kept by default, so being kept under its own name is no decision.
    let is_kept_by_default = |output: &Output| {
        path.top_level_name().is_some()
            && !field.is_nested()
            && output.source == *path
            && Some(output.name()) == path.last()
    };
    let mut outputs = review.outputs.iter().flatten();
    review.dropped.iter().any(|dropped| dropped.overlaps(path))
        || outputs.any(|output| output.source.overlaps(path) && !is_kept_by_default(output))
}

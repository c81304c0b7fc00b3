//! Compares an output field as it was with what it is now.

use std::collections::HashSet;

use super::faults::check_path;
use super::{Concern, Drift, DriftKind};
use crate::capability::CONTENT;
use crate::hints::Subject;
use crate::json::brief;
use crate::schema::{Field, FieldPath, JsonType, Node};

/// Adds to `found` what has changed in the field at `path` that bears on `concern`.
pub(super) fn compare(
    then: &Subject,
    now: &Subject,
    concern: &Concern,
    path: &FieldPath,
    found: &mut Vec<Drift>,
) {
    Comparison {
        concern,
        visited: HashSet::new(),
        found,
    }
    .path(then, now, path);
}

/// Compares one routed or kept field, and all that a kept one holds.
struct Comparison<'a> {
    concern: &'a Concern,
    visited: HashSet<(*const Node, *const Node)>,
    found: &'a mut Vec<Drift>,
}

impl Comparison<'_> {
    fn note(&mut self, kind: DriftKind, field: &str, before: Option<Field>, after: Option<Field>) {
        let [before, after] =
            [before, after].map(|field| field.map_or("not there".to_owned(), Field::summary));
        self.found.push(kind.of(self.concern, field, before, after));
    }

    fn path(&mut self, then: &Subject, now: &Subject, path: &FieldPath) {
        // A projection drops `required` and raw content at the top, which is no change in the tool.
        let projected = now.capability.projected;
        let (before, after) = match (then.declared(path), now.declared(path)) {
            (Some(before), Some(after)) if !(projected && path.is_root()) => (before, after),
            (Some(before), None) if !(projected && path.names() == [CONTENT]) => {
                return self.note(DriftKind::FieldGone, &path.source(), Some(before), None);
            }
            (None, None) if check_path(then, path).is_ok() && check_path(now, path).is_err() => {
                return self.found.push(DriftKind::FieldGone.of(
                    self.concern,
                    path.source(),
                    "allowed",
                    "ruled out",
                ));
            }
            _ => return,
        };
        for step in (1..=path.depth()).map(|depth| path.head(depth)) {
            let (Some(old), Some(new)) = (then.declared(&step), now.declared(&step)) else {
                continue;
            };
            if is_newly_optional(old, new, projected && step.depth() == 1) {
                return self.note(
                    DriftKind::FieldOptional,
                    &step.source(),
                    Some(old),
                    Some(new),
                );
            }
        }
        self.field(path.source(), before, after);
    }

    fn field(&mut self, name: String, before: Field, after: Field) {
        let mut pending = vec![(name, before, after)];
        while let Some((name, before, after)) = pending.pop() {
            if !self.visited.insert((before.node, after.node)) {
                continue;
            }
            if !before
                .node
                .types
                .without_null()
                .includes(after.node.types.without_null())
            {
                self.note(DriftKind::FieldRetyped, &name, Some(before), Some(after));
                continue;
            }
            if let Some(old) = before.node.values().filter(|old| {
                after.node.values().is_none_or(|new| {
                    new.iter()
                        .any(|value| !value.is_null() && !old.contains(value))
                })
            }) {
                let list = |values: &[serde_json::Value]| {
                    values.iter().map(brief).collect::<Vec<_>>().join(", ")
                };
                self.found.push(DriftKind::NewEnumValue.of(
                    self.concern,
                    &name,
                    list(old),
                    after.node.values().map_or("any value".to_owned(), list),
                ));
            }
            if !matches!(self.concern, Concern::Output(_)) {
                continue;
            }
            for (member, old) in before.members() {
                let inner = FieldPath::of(member).under(&name);
                match after.member(member).filter(|new| !new.is_seen()) {
                    None => self.note(DriftKind::FieldGone, &inner, Some(old), None),
                    Some(new) if is_newly_optional(old, new, false) => {
                        self.note(DriftKind::FieldOptional, &inner, Some(old), Some(new))
                    }
                    Some(new) => pending.push((inner, old, new)),
                }
            }
            // The saved wrapper's output schema is as closed as the old one, so it would refuse the new member.
            for (member, new) in after
                .members()
                .filter(|(member, _)| before.node.closed && before.member(member).is_none())
            {
                self.note(
                    DriftKind::FieldAdded,
                    &FieldPath::of(member).under(&name),
                    None,
                    Some(new),
                );
            }
            pending.extend(
                before
                    .items()
                    .zip(after.items())
                    .map(|(old, new)| (format!("{name}[]"), old, new)),
            );
        }
    }
}

fn is_newly_optional(before: Field, after: Field, ignore_required: bool) -> bool {
    let takes_null = |field: Field| field.node.types.has(JsonType::Null);
    before.required && !after.required && !ignore_required
        || takes_null(after) && !takes_null(before)
}

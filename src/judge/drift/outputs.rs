//! Compares a routed or kept field as it was with what it is now.

use std::collections::HashSet;

use super::renamed::successor;
use crate::capability::CONTENT;
use crate::hints::ToolAnalysis;
use crate::judge::faults::allows;
use crate::review::{Change, Concern, Drift, Place, WrapperKind};
use crate::schema::{Field, FieldPath, JsonType, Node, Projection, Start, widening};

/// A capability as it was reviewed and as it is now.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub then: &'a ToolAnalysis,
    pub now: &'a ToolAnalysis,
    pub kind: WrapperKind,
}

/// How much of a field a decision depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reliance {
    /// As a rule does, which looks at the value as a whole.
    OnTheValue,
    /// As a field that is kept whole does, which promises all that is in it.
    OnAllInside,
}

impl Versions<'_> {
    /// What has changed in the field at `path` that bears on `concern`.
    pub fn field_drift(self, concern: Concern, path: &FieldPath, reliance: Reliance) -> Vec<Drift> {
        let mut comparison = Comparison {
            then: self.then,
            now: self.now,
            kind: self.kind,
            concern,
            reliance,
            visited: HashSet::new(),
            found: Vec::new(),
        };
        comparison.start_at(path);
        comparison.found
    }

    /// On wf, the wrapper's output schema is a copy of the kept field's, with every bound in it.
    /// `serve` promises only the types.
    pub fn widening(self, path: &FieldPath) -> Option<Drift> {
        const NAME: &str = "kept";
        let is_projected = self.then.capability.projected || self.now.capability.projected;
        let is_raw = self.then.is_raw_content(path) || self.now.is_raw_content(path);
        if !self.kind.is_on_wf() || is_raw || is_projected && path.is_root() {
            return None;
        }
        let as_kept = |analysis: &ToolAnalysis| {
            let schema = &analysis.capability.output_schema;
            let mut projection = Projection::new(schema, &analysis.outputs);
            projection.keep(NAME, analysis.declared(path), false);
            projection.finish()
        };
        let found = widening(&as_kept(self.then), &as_kept(self.now))?;
        Some(Drift {
            concern: Concern::Output(path.clone()),
            place: Place::Field(path.join(&found.at.tail(1))),
            change: Change::Widened(found.relaxed),
        })
    }
}

struct Comparison<'a> {
    then: &'a ToolAnalysis,
    now: &'a ToolAnalysis,
    kind: WrapperKind,
    concern: Concern,
    reliance: Reliance,
    /// The pairs of nodes compared so far. A recursive schema would otherwise never end.
    visited: HashSet<(*const Node, *const Node)>,
    found: Vec<Drift>,
}

/// One field in both schemas.
struct FieldPair<'a> {
    path: FieldPath,
    before: Field<'a>,
    after: Field<'a>,
}

impl<'a> Comparison<'a> {
    fn note(&mut self, path: &FieldPath, change: Change) {
        self.found.push(Drift {
            concern: self.concern.clone(),
            place: Place::Field(path.clone()),
            change,
        });
    }

    fn pair_at(&self, path: FieldPath) -> Option<FieldPair<'a>> {
        Some(FieldPair {
            before: self.then.declared(&path)?,
            after: self.now.declared(&path)?,
            path,
        })
    }

    fn start_at(&mut self, path: &FieldPath) {
        if path.start() == Start::Text {
            return self.note_if_text_is_lost();
        }
        // A projection has its own root and leaves out raw content, which is no change in the tool.
        if self.now.capability.projected
            && (path.is_root()
                || *path == FieldPath::of(CONTENT) && self.now.declared(path).is_none())
        {
            return;
        }
        let Some(pair) = self.pair_at(path.clone()) else {
            return self.note_if_gone(path);
        };
        if let Some(optional) = self.first_newly_optional(path) {
            self.note(&optional.path, optional.as_optional());
        }
        self.walk(pair);
    }

    /// wf hands over the content blocks only of a tool that has no output schema.
    fn note_if_text_is_lost(&mut self) {
        let now = &self.now.capability;
        let has_gained_a_schema = self.then.capability.returns_raw_content()
            && !now.returns_raw_content()
            && !now.projected;
        if has_gained_a_schema && self.kind.is_on_wf() {
            let content = FieldPath::of(CONTENT);
            let before = self.then.declared(&content).map(Field::outline);
            self.note(&content, Change::Gone { before });
        }
    }

    fn note_if_gone(&mut self, path: &FieldPath) {
        if self.now.declared(path).is_some() {
            return;
        }
        let before = self.then.declared(path).map(Field::outline);
        let is_newly_ruled_out =
            || allows(self.then, self.kind, path) && !allows(self.now, self.kind, path);
        match (before, successor(self.then, self.now, path)) {
            (Some(before), Some(to)) => self.note(path, Change::Renamed { before, to }),
            (None, _) if !is_newly_ruled_out() => {}
            (before, _) => self.note(path, Change::Gone { before }),
        }
    }

    /// A field is missing whenever an object on the way to it is.
    fn first_newly_optional(&self, path: &FieldPath) -> Option<FieldPair<'a>> {
        let mut on_the_way = path
            .ancestry()
            .rev()
            .skip(1)
            .filter_map(|step| self.pair_at(step));
        on_the_way.find(|pair| {
            // A projection does not say which top-level fields are required.
            let knows_required = !self.now.capability.projected || pair.path.depth() > 1;
            pair.newly_takes_null() || knows_required && pair.is_newly_omissible()
        })
    }

    fn walk(&mut self, first: FieldPair<'a>) {
        let mut pending = vec![first];
        while let Some(pair) = pending.pop() {
            if !self.visited.insert((pair.before.node, pair.after.node)) {
                continue;
            }
            if let Some(retyped) = pair.retyped() {
                self.note(&pair.path, retyped);
                continue;
            }
            if let Some(new_values) = pair.new_values() {
                self.note(&pair.path, new_values);
            }
            if self.reliance == Reliance::OnAllInside {
                pending.extend(self.compare_members(&pair));
                pending.extend(pair.items());
            }
        }
    }

    /// Notes the members that came, went or turned optional, and gives those in both to look into.
    fn compare_members(&mut self, holder: &FieldPair<'a>) -> Vec<FieldPair<'a>> {
        let mut still_there = Vec::new();
        for (name, before) in holder.before.members() {
            let path = holder.path.child(name);
            let Some(after) = holder.after.member(name).filter(|after| !after.is_seen()) else {
                self.note(
                    &path,
                    Change::Gone {
                        before: Some(before.outline()),
                    },
                );
                continue;
            };
            let pair = FieldPair {
                path,
                before,
                after,
            };
            if pair.newly_takes_null() || pair.is_newly_omissible() {
                self.note(&pair.path, pair.as_optional());
            }
            still_there.push(pair);
        }
        // The saved wrapper's output schema is as closed as the old one, so it would refuse a new member.
        for (name, after) in holder.after.members() {
            if holder.before.node.closed && holder.before.member(name).is_none() {
                self.note(
                    &holder.path.child(name),
                    Change::Added {
                        after: after.outline(),
                    },
                );
            }
        }
        still_there
    }
}

impl FieldPair<'_> {
    fn is_newly_omissible(&self) -> bool {
        self.before.required && !self.after.required
    }

    fn newly_takes_null(&self) -> bool {
        self.after.node.types.has(JsonType::Null) && !self.before.node.types.has(JsonType::Null)
    }

    fn as_optional(&self) -> Change {
        Change::Optional {
            before: self.before.outline(),
            after: self.after.outline(),
        }
    }

    /// A narrower type is no change: every value that can come now could come before.
    fn retyped(&self) -> Option<Change> {
        let before = self.before.node.types.without_null();
        let after = self.after.node.types.without_null();
        (!before.includes(after)).then(|| Change::Retyped {
            before: self.before.outline(),
            after: self.after.outline(),
        })
    }

    fn new_values(&self) -> Option<Change> {
        let before = self.before.node.values()?;
        let after = self.after.node.values();
        let known: HashSet<_> = before.iter().collect();
        let has_new = after.is_none_or(|after| {
            after
                .iter()
                .any(|value| !value.is_null() && !known.contains(value))
        });
        has_new.then(|| Change::NewValues {
            before: before.to_vec(),
            after: after.map(<[_]>::to_vec),
        })
    }

    fn items(&self) -> Option<Self> {
        Some(Self {
            path: self.path.items(),
            before: self.before.items()?,
            after: self.after.items()?,
        })
    }
}

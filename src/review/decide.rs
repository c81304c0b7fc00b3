//! The decisions that can be made about one field, here or across a catalog.

use std::collections::HashSet;

use super::{Extract, Output, Review, Rule};
use crate::hints::Subject;
use crate::schema::FieldPath;

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    /// Route on a candidate as proposed.
    Confirm(FieldPath),
    Route(Rule),
    Reject(FieldPath),
    Keep(Output),
    /// Keep each member of an object in place of the object.
    Unwrap(FieldPath),
    Drop(FieldPath),
}

impl Decision {
    /// Keeps the field as the checklist proposes: raw content as text, anything else whole.
    pub fn keep(subject: &Subject, source: FieldPath) -> Self {
        Self::Keep(Output {
            extract: subject.is_raw_content(&source).then_some(Extract::Text),
            rename: None,
            source,
        })
    }

    pub fn path(&self) -> &FieldPath {
        match self {
            Self::Route(Rule { source, .. }) | Self::Keep(Output { source, .. }) => source,
            Self::Confirm(path) | Self::Reject(path) | Self::Unwrap(path) | Self::Drop(path) => {
                path
            }
        }
    }

    /// Whether it is about routing, and not about outputs.
    pub fn is_routing(&self) -> bool {
        matches!(self, Self::Confirm(_) | Self::Route(_) | Self::Reject(_))
    }

    /// `route on success`, `keep data`.
    pub fn describe(&self) -> String {
        let verb = match self {
            Self::Confirm(_) | Self::Route(_) => "route on",
            Self::Reject(_) => "do not route on",
            Self::Keep(Output {
                extract: Some(_), ..
            }) => "extract the text of",
            Self::Keep(_) => "keep",
            Self::Unwrap(_) => "unwrap",
            Self::Drop(_) => "drop",
        };
        format!("{verb} {}", self.path())
    }

    /// Whether this decision on `from` can be offered to `to`: the same field, and not decided there.
    pub fn carries_over(&self, from: &Subject, to: &Subject, review: &Review) -> bool {
        let path = self.path();
        let (Some(ours), Some(theirs)) = (from.outputs.get(path), to.outputs.get(path)) else {
            return false;
        };
        let same_values = match (ours.node.values(), theirs.node.values()) {
            (Some(a), Some(b)) => [(a, b), (b, a)].iter().all(|(some, all)| {
                some.iter()
                    .all(|value| value.is_null() || all.contains(value))
            }),
            (a, b) => a == b,
        };
        let same_field = ours.types().without_null() == theirs.types().without_null()
            && same_values
            && from.is_raw_content(path) == to.is_raw_content(path);
        let unrouted = || review.rule_on(path).is_none() && !review.rejected.contains(path);
        let unshaped = || {
            let touches = |other: &FieldPath| path.covers(other) || other.covers(path);
            // A top-level scalar is kept by default. Being kept under its own name is no decision.
            let is_default = |output: &Output| {
                path.depth() == 1
                    && !theirs.is_nested()
                    && output.source == *path
                    && Some(output.name()) == path.last()
            };
            let mut outputs = review.outputs.iter().flatten();
            !review.dropped.iter().any(touches)
                && !outputs.any(|output| touches(&output.source) && !is_default(output))
        };
        same_field
            && match self {
                Self::Confirm(_) | Self::Reject(_) => to.candidate(path).is_some() && unrouted(),
                Self::Route(_) => unrouted(),
                _ if path.is_root() => {
                    from.is_untyped() && to.is_untyped() && review.outputs.is_none()
                }
                Self::Unwrap(_) => theirs.member_count() > 0 && unshaped(),
                Self::Keep(_) | Self::Drop(_) => unshaped(),
            }
    }
}

impl Review {
    pub fn decide(&mut self, subject: &Subject, decision: &Decision) {
        let path = decision.path();
        match decision {
            Decision::Confirm(_) => {
                if let Some(candidate) = subject.candidate(path) {
                    self.put_rule(subject, Rule::proposed(subject, candidate));
                }
            }
            Decision::Route(rule) => self.put_rule(subject, rule.clone()),
            Decision::Reject(_) => {
                self.remove_rules(subject, path);
                self.rejected.extend(
                    subject
                        .candidate(path)
                        .map(|candidate| candidate.source.clone()),
                );
            }
            Decision::Keep(output) => {
                self.dropped
                    .retain(|dropped| !path.covers(dropped) && !dropped.covers(path));
                self.replace_outputs(subject, |old| old.source == *path, vec![output.clone()]);
            }
            Decision::Unwrap(_) => {
                self.dropped.retain(|dropped| !dropped.covers(path));
                self.unwrap(subject, path);
            }
            Decision::Drop(_) => self.drop_output(subject, path),
        }
    }

    /// Takes back what was decided about routing on a field.
    pub fn reopen_route(&mut self, subject: &Subject, path: &FieldPath) {
        self.remove_rules(subject, path);
        self.rejected.remove(path);
    }

    /// Takes back what was decided about keeping a field or anything in it.
    pub fn reopen_output(&mut self, path: &FieldPath) {
        self.dropped.retain(|dropped| !path.covers(dropped));
        match &mut self.outputs {
            Some(outputs) if !path.is_root() => {
                outputs.retain(|output| !path.covers(&output.source))
            }
            outputs => *outputs = None,
        }
    }

    fn unwrap(&mut self, subject: &Subject, path: &FieldPath) {
        let kept = self.kept(subject);
        let decided: HashSet<&FieldPath> = kept
            .iter()
            .map(|output| &output.source)
            .chain(&self.dropped)
            .collect();
        let members = subject
            .outputs
            .get(path)
            .into_iter()
            .flat_map(|field| field.members())
            .map(|(name, _)| path.child(name));
        let new = members
            .filter(|member| !decided.contains(member))
            .map(Output::whole)
            .collect();
        self.replace_outputs(subject, |old| old.source == *path, new);
    }

    /// wf cannot take a member out of an object, so a kept object that holds the field is unwrapped first.
    fn drop_output(&mut self, subject: &Subject, path: &FieldPath) {
        for holder in (0..path.depth()).map(|depth| path.head(depth)) {
            if self
                .outputs
                .iter()
                .flatten()
                .any(|output| output.source == holder)
            {
                self.unwrap(subject, &holder);
            }
        }
        if self.outputs.is_some() || path.is_root() {
            self.replace_outputs(subject, |old| path.covers(&old.source), Vec::new());
        }
        self.dropped.retain(|dropped| !path.covers(dropped));
        if !path.is_root() {
            self.dropped.insert(path.clone());
        }
    }

    /// Puts `new` where the first output that goes was, each under a name that is free.
    fn replace_outputs(
        &mut self,
        subject: &Subject,
        goes: impl Fn(&Output) -> bool,
        mut new: Vec<Output>,
    ) {
        let mut outputs = self.kept(subject);
        let place = outputs.iter().position(&goes).unwrap_or(outputs.len());
        outputs.retain(|output| !goes(output));
        let mut taken: HashSet<String> = outputs
            .iter()
            .map(|output| output.name().to_owned())
            .collect();
        for output in &mut new {
            let qualified = output.source.names().join("_");
            let numbered = (2..).map(|n| format!("{}_{n}", output.name()));
            let mut names = [output.name().to_owned(), qualified]
                .into_iter()
                .chain(numbered);
            output.rename = names.find(|name| !name.is_empty() && taken.insert(name.clone()));
        }
        outputs.splice(place..place, new);
        self.outputs = Some(outputs);
    }
}

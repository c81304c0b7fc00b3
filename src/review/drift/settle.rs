//! Settling drift: going on with a decision, or taking it back.

use std::collections::HashSet;

use serde_json::Value;

use super::{Change, Drift, DriftKind, Place};
use crate::hints::Subject;
use crate::review::faults::{allows, can_be_a_message};
use crate::review::{Case, Concern, Input, OnError, Review, outcome_named};
use crate::schema::FieldPath;

impl Review {
    /// Keeps each decision that the change affects, adjusted to it, or takes it back where it cannot stand.
    pub fn accept(&mut self, now: &Subject, change: &Drift) {
        let affected = self
            .reopened
            .iter()
            .filter(|drift| drift.is_same_change(change));
        for drift in affected.cloned().collect::<Vec<_>>() {
            if self.cannot_stand(now, &drift) {
                self.withdraw(now, &drift);
                continue;
            }
            if let (Concern::Rule(path), DriftKind::NewEnumValue) = (&drift.concern, drift.kind()) {
                self.add_new_cases(now, path, &drift.change);
            }
            self.reopened.retain(|other| *other != drift);
        }
    }

    /// Gives each new value a case: the rule's `otherwise`, or else an outcome of its own name.
    fn add_new_cases(&mut self, now: &Subject, path: &FieldPath, change: &Change) {
        let old_values: HashSet<&Value> = match change {
            Change::NewValues { before, .. } => before.iter().collect(),
            _ => HashSet::new(),
        };
        let values = now
            .declared(path)
            .and_then(|field| field.node.values())
            .unwrap_or_default();
        for rule in self.rules.iter_mut().filter(|rule| rule.source == *path) {
            for value in values {
                if value.is_null() || old_values.contains(value) || rule.case_for(value).is_some() {
                    continue;
                }
                let outcome = rule
                    .otherwise
                    .clone()
                    .unwrap_or_else(|| outcome_named(value));
                rule.cases.push(Case::ending(value.clone(), &outcome));
            }
        }
    }

    /// Whether the change leaves nothing of the decision to keep.
    pub fn cannot_stand(&self, now: &Subject, drift: &Drift) -> bool {
        let is_gone = drift.kind() == DriftKind::FieldGone;
        match &drift.concern {
            Concern::Rule(path) => is_gone && drift.place == Place::Field(path.clone()),
            Concern::Output(path) => {
                let mut outputs = self.outputs.iter().flatten();
                let extracts =
                    outputs.any(|output| output.source == *path && output.extract.is_some());
                let has_no_blocks = extracts && !now.can_hold_blocks(path);
                drift.place == Place::Field(path.clone()) && (is_gone || has_no_blocks)
            }
            Concern::Input(name) => {
                let shaping = self.inputs.get(name);
                shaping.is_some_and(|shaping| self.input_fault(now, name, shaping).is_some())
            }
            Concern::OnError => match &self.on_error {
                OnError::FailWith(path) => is_gone || !can_be_a_message(now, path),
                OnError::Outcome(_) | OnError::Fail(_) => false,
            },
            Concern::Parse => self.check_parse(now).is_err(),
            Concern::Call | Concern::Sample(_) => false,
        }
    }

    /// Takes back the decision that the change affects.
    pub fn withdraw(&mut self, now: &Subject, drift: &Drift) {
        match &drift.concern {
            Concern::Rule(path) => self.reopen_route(now, path),
            Concern::Output(path) => self.take_back_output(path),
            Concern::Parse => self.set_parse(now, None),
            Concern::Input(name) => _ = self.inputs.remove(name),
            Concern::OnError => self.on_error = OnError::default(),
            Concern::Sample(name) => self.samples.retain(|pinned| pinned.name != *name),
            Concern::Call => {}
        }
        self.reopened.retain(|other| other.concern != drift.concern);
    }

    /// A field that was turned down and has since gone needs no decision any more.
    pub(super) fn forget_what_is_gone(&mut self, now: &Subject) {
        let runs_on = self.runs_on;
        self.rejected.retain(|path| allows(now, runs_on, path));
        self.dropped.retain(|path| allows(now, runs_on, path));
        let is_declared = |name: &str| now.inputs.root().member(name).is_some();
        self.inputs
            .retain(|name, shaping| *shaping != Input::Hide || is_declared(name));
    }
}

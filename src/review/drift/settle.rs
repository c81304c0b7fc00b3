//! Settling drift: going on with a decision, or taking it back.

use std::collections::HashSet;

use serde_json::Value;

use super::{Change, Drift, DriftKind, Place};
use crate::hints::{Subject, status_outcomes};
use crate::json::ValueKey;
use crate::review::faults::{allows, can_be_a_message};
use crate::review::{
    Arm, Case, CaseIndex, Concern, Input, OnError, Output, Review, Rule, outcome_named,
};
use crate::schema::{FieldPath, JsonType};

/// An outcome for each value. Strings are named together, so that `A+` and `A-` stay apart.
fn outcomes_named(values: &[Value]) -> Vec<String> {
    let strings = values.iter().filter_map(Value::as_str);
    let strings: Vec<String> = strings.map(str::to_owned).collect();
    let mut of_strings = status_outcomes(&strings).into_iter();
    let name = |value: &Value| {
        let of_string = value.as_str().and_then(|_| of_strings.next());
        of_string.unwrap_or_else(|| outcome_named(value))
    };
    values.iter().map(name).collect()
}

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
            match (&drift.concern, &drift.change) {
                (concern, Change::Renamed { before, to }) => {
                    self.follow(concern, to);
                    if let (Concern::Rule(_), Some(old_values)) = (concern, before.values()) {
                        self.add_new_cases(now, to, old_values);
                    }
                }
                (Concern::Rule(path), Change::NewValues { before, .. }) => {
                    self.add_new_cases(now, path, before);
                }
                (Concern::Rule(path), _) if drift.kind() == DriftKind::NewEnumValue => {
                    self.add_new_cases(now, path, &[]);
                }
                _ => {}
            }
            self.reopened.retain(|other| *other != drift);
        }
    }

    /// Gives each new value a case: the rule's `otherwise`, or else an outcome of its own name.
    fn add_new_cases(&mut self, now: &Subject, path: &FieldPath, old_values: &[Value]) {
        let old_values: HashSet<&Value> = old_values.iter().collect();
        let values = now
            .declared(path)
            .and_then(|field| field.node.values())
            .unwrap_or_default();
        let mut named = Rule::on(path.clone());
        for rule in self.rules.iter_mut().filter(|rule| rule.source == *path) {
            let cases = CaseIndex::of(rule);
            let mut added = Vec::new();
            let mut seen = HashSet::new();
            for (value, own_name) in values.iter().zip(outcomes_named(values)) {
                let is_new = !old_values.contains(value) && seen.insert(ValueKey(value));
                if !is_new || cases.arm_for(value) != Arm::Otherwise {
                    continue;
                }
                let outcome = rule.otherwise.as_ref().unwrap_or(&own_name);
                let case = Case::ending(value.clone(), outcome);
                if rule.otherwise.is_none() {
                    named.cases.push(case.clone());
                }
                added.push(case);
            }
            rule.cases.extend(added);
        }
        if let Some(candidate) = now.candidate(path) {
            self.list_failures_of(&named, &candidate.meaning);
        }
    }

    /// Whether the change leaves nothing of the decision to keep.
    pub fn cannot_stand(&self, now: &Subject, drift: &Drift) -> bool {
        if let Change::Renamed { to, .. } = &drift.change {
            return now.declared(to).is_none();
        }
        let is_gone = drift.kind() == DriftKind::FieldGone;
        match &drift.concern {
            Concern::Rule(path) => is_gone && drift.place == Place::Field(path.clone()),
            Concern::Output(path) => {
                let is_unfit = |output: Output| {
                    output.extract.is_some() && !now.can_hold_blocks(path)
                        || output.trims() && !now.types_at(path).has(JsonType::Array)
                };
                drift.place == Place::Field(path.clone())
                    && (is_gone || self.output_at(now, path).is_some_and(is_unfit))
            }
            Concern::Input(name) => {
                let shaping = self.inputs.get(name);
                shaping.is_some_and(|shaping| self.input_fault(now, name, shaping).is_some())
            }
            Concern::OnError => match &self.on_error {
                OnError::FailWith(path) => is_gone || !can_be_a_message(now, path),
                OnError::Outcome(_) | OnError::Fail(_) => false,
            },
            Concern::Parse => is_gone || self.check_parse(now).is_err(),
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

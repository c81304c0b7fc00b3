//! Settling drift: going on with a decision, or taking it back.

use std::collections::HashSet;

use serde_json::Value;

use super::Editor;
use crate::hints::status_outcomes;
use crate::json::ValueKey;
use crate::review::{
    Arm, Case, CaseIndex, Change, Concern, Drift, OnError, Output, Place, Rule, as_written,
    outcome_named,
};
use crate::schema::{FieldPath, Start};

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

impl Editor<'_> {
    /// Keeps each decision that the change affects, adjusted to it, or takes it back where it cannot stand.
    pub fn accept(&mut self, change: &Drift) {
        let affected = self
            .review
            .reopened
            .iter()
            .filter(|drift| drift.is_same_change(change));
        for drift in affected.cloned().collect::<Vec<_>>() {
            if self.judge().cannot_stand(&drift) {
                self.withdraw(&drift);
                continue;
            }
            match (&drift.concern, &drift.change) {
                (Concern::Pages, Change::Renamed { to, .. }) => {
                    self.follow_in_pages(&drift.place, to)
                }
                (concern, Change::Renamed { before, to }) => {
                    self.follow(concern, to);
                    if let (Concern::Rule(_), Some(old_values)) = (concern, before.values()) {
                        self.add_new_cases(to, old_values);
                    }
                }
                (Concern::Rule(path), Change::NewValues { before, .. }) => {
                    self.add_new_cases(path, before);
                }
                _ => {}
            }
            self.review.reopened.retain(|other| *other != drift);
        }
    }

    /// Gives each new value a case: the rule's `otherwise`, or else an outcome of its own name.
    fn add_new_cases(&mut self, path: &FieldPath, old_values: &[Value]) {
        let old_values: HashSet<&Value> = old_values.iter().collect();
        let values = self
            .analysis
            .declared(path)
            .and_then(|field| field.node.values())
            .unwrap_or_default();
        let mut named = Rule::on(path.clone());
        for rule in self
            .review
            .rules
            .iter_mut()
            .filter(|rule| rule.source == *path && rule.jq.is_none())
        {
            let cases = CaseIndex::of(rule);
            let mut added = Vec::new();
            let mut seen = HashSet::new();
            for (value, own_name) in values.iter().zip(outcomes_named(values)) {
                let is_new = !old_values.contains(value) && seen.insert(ValueKey(value));
                if !is_new || cases.arm_for(value) != Arm::Otherwise {
                    continue;
                }
                let outcome = rule.otherwise.as_ref().unwrap_or(&own_name);
                let case = Case::to(value.clone(), outcome);
                if rule.otherwise.is_none() {
                    named.cases.push(case.clone());
                }
                added.push(case);
            }
            rule.cases.extend(added);
        }
        if let Some(candidate) = self.analysis.candidate(path) {
            self.list_failures_of(&named, &candidate.meaning);
        }
    }

    /// Takes back the decision that the change affects.
    pub fn withdraw(&mut self, drift: &Drift) {
        match &drift.concern {
            Concern::Rule(path) => self.reopen_route(path),
            Concern::Output(path) => self.take_back_output(path),
            Concern::Parse => self.set_parse(None),
            Concern::Pages => self.review.pages = None,
            Concern::Input(name) => self.review.shape_input(name, None),
            Concern::OnError => self.review.on_error = OnError::default(),
            Concern::Call => {}
        }
        self.review
            .reopened
            .retain(|other| other.concern != drift.concern);
    }

    /// The decision goes on as it was, with the field at `to`. It replaces any that was made there.
    fn follow(&mut self, concern: &Concern, to: &FieldPath) {
        match concern {
            Concern::Rule(from) => {
                self.review.rejected.remove(to);
                self.review.rules.retain(|rule| rule.source != *to);
                let moved = self
                    .review
                    .rules
                    .iter_mut()
                    .filter(|rule| rule.source == *from);
                moved.for_each(|rule| rule.source = to.clone());
            }
            Concern::Output(from) => {
                self.review.dropped.remove(to);
                self.take_back_output(to);
                move_output(
                    self.review.outputs.as_deref_mut().unwrap_or_default(),
                    from,
                    to,
                );
            }
            Concern::OnError => self.review.on_error = OnError::FailWith(to.clone()),
            Concern::Parse => self
                .review
                .parse
                .iter_mut()
                .for_each(|parse| parse.source = to.clone()),
            Concern::Input(from) => self.move_input(from, to.first().unwrap_or_default()),
            Concern::Pages | Concern::Call => {}
        }
    }

    fn follow_in_pages(&mut self, from: &Place, to: &FieldPath) {
        let Some(paging) = &mut self.review.pages else {
            return;
        };
        match from {
            Place::Field(from) => paging
                .paths_mut()
                .filter(|path| *path == from)
                .for_each(|path| *path = to.clone()),
            _ => to.first().unwrap_or_default().clone_into(&mut paging.input),
        }
    }

    fn move_input(&mut self, from: &str, to: &str) {
        let Some(shaping) = self.review.inputs.remove(from) else {
            return;
        };
        // A new input that is required cannot be hidden, and keeps its own row.
        if self.judge().input_fault(to, &shaping).is_none() {
            self.review.inputs.insert(to.to_owned(), shaping);
            let concern = Concern::Input(to.to_owned());
            self.review
                .reopened
                .retain(|drift| drift.concern != concern);
        }
        self.review.shape_input(from, None);
    }
}

/// The output keeps the name that callers know it by. `from` is its source as seen from here.
fn move_output(outputs: &mut [Output], from: &FieldPath, to: &FieldPath) {
    for output in outputs {
        let items = output.source.items();
        if output.source == *from {
            output.rename = Some(output.name().to_owned());
            output.source = as_written(to);
        } else if let Some(each) = output.each.as_mut().filter(|_| items.covers(from)) {
            move_output(each, &from.tail(items.depth()).starting_at(Start::Item), to);
        }
    }
}

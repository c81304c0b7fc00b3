//! A draft drawn as a tree, from the steps that are exported.

use serde_json::Value;

use super::Wrapper;
use super::draft::{CALL, Condition, Operand, Pair, StepId};
use super::helpers::Helper;
use super::simulator::Run;
use crate::capability::OK;
use crate::json::brief;
use crate::text::clip;
use indexmap::IndexMap;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FlowLine {
    /// The tree's lines to the left of the text.
    pub rail: String,
    pub text: String,
    /// The outcome in which a run that gets here ends.
    pub outcome: Option<String>,
    step: StepId,
    /// The step that follows, for a line that is one branch.
    then: Option<StepId>,
}

impl FlowLine {
    pub fn is_on(&self, run: &Run) -> bool {
        run.steps.iter().any(|visit| {
            visit.step == self.step && (self.then.is_none() || visit.next == self.then)
        })
    }
}

pub fn flow(wrapper: &Wrapper) -> Vec<FlowLine> {
    let mut drawing = Drawing {
        wrapper,
        lines: Vec::new(),
    };
    drawing.chain(wrapper.draft.start.clone(), "");
    let lanes = wrapper.draft.routes.get(CALL).into_iter().flatten();
    let count = lanes.clone().count();
    for (n, (outcome, first)) in (1..).zip(lanes) {
        let (fork, rail) = if n == count {
            ("└ ", "  ")
        } else {
            ("├ ", "│ ")
        };
        drawing.push(fork, outcome.clone(), CALL, Some(first));
        drawing.chain(first.clone(), rail);
    }
    drawing.lines
}

struct Drawing<'a> {
    wrapper: &'a Wrapper,
    lines: Vec<FlowLine>,
}

impl Drawing<'_> {
    fn push(&mut self, rail: &str, text: String, step: &str, then: Option<&StepId>) {
        let outcome = then
            .and_then(|then| self.wrapper.draft.outcome_at(then))
            .map(str::to_owned);
        self.lines.push(FlowLine {
            rail: rail.to_owned(),
            text,
            outcome,
            step: step.to_owned(),
            then: then.cloned(),
        });
    }

    /// Draws steps until the call or an end. A wrapper's lanes never fork for longer than one step.
    fn chain(&mut self, first: StepId, rail: &str) {
        let mut id = first.clone();
        let draft = &self.wrapper.draft;
        let mut is_guarded = false;
        while let (Some(step), Some(purpose), None) = (
            draft.steps.get(&id),
            self.wrapper.purposes.get(&id),
            draft.outcome_at(&id),
        ) {
            let next = match step.branches() {
                // A guard: follow the way on which the value is there.
                Some((clauses, default)) if purpose.label.is_empty() => {
                    is_guarded = true;
                    Some(if let [only] = &clauses[..] {
                        only.then.clone()
                    } else {
                        default.clone()
                    })
                }
                Some((clauses, default)) => {
                    self.push(rail, format!("{}?", purpose.label), &id, None);
                    let mut branches: IndexMap<&StepId, Vec<String>> = IndexMap::new();
                    clauses.iter().for_each(|clause| {
                        branches
                            .entry(&clause.then)
                            .or_default()
                            .push(describe(&clause.test))
                    });
                    branches.shift_remove(default);
                    branches.insert(default, vec![purpose.default_label.clone()]);
                    for (n, (then, values)) in (1..).zip(&branches) {
                        let fork = if n == branches.len() { "└ " } else { "├ " };
                        let onward = if draft.outcome_at(then).is_none() {
                            " ↓"
                        } else {
                            ""
                        };
                        self.push(
                            &format!("{rail}{fork}"),
                            format!("{}{onward}", values.join(", ")),
                            &id,
                            Some(then),
                        );
                    }
                    branches
                        .into_keys()
                        .find(|then| draft.outcome_at(then).is_none())
                        .cloned()
                }
                None => {
                    let fails = Helper::of(step) == Some(Helper::RuntimeError);
                    let next = draft
                        .routes
                        .get(&id)
                        .and_then(|routes| routes.get(OK))
                        .filter(|_| id != CALL && !fails);
                    let label = if purpose.label.is_empty() {
                        "start with no output"
                    } else {
                        &purpose.label
                    };
                    self.push(
                        rail,
                        format!(
                            "{}{label}",
                            if std::mem::take(&mut is_guarded) {
                                "if there, "
                            } else {
                                ""
                            }
                        ),
                        &id,
                        None,
                    );
                    if let Some(end) = next.filter(|next| draft.outcome_at(next).is_some()) {
                        // A guard can skip the last step, so this line is lit by the lane's first.
                        let outcome = draft.outcome_at(end).map(str::to_owned);
                        self.lines.push(FlowLine {
                            rail: rail.to_owned(),
                            text: "then".to_owned(),
                            outcome,
                            step: first.clone(),
                            then: None,
                        });
                    }
                    next.cloned()
                }
            };
            let Some(next) = next else { return };
            id = next;
        }
    }
}

fn describe(test: &Condition) -> String {
    match test {
        Condition::Eq(Pair {
            right: Operand::Value(value),
            ..
        }) => value_label(value),
        _ => "absent".to_owned(),
    }
}

/// A string without its quotes, where it can do without.
pub(super) fn value_label(value: &Value) -> String {
    value
        .as_str()
        .filter(|text| !text.trim().is_empty())
        .map_or_else(|| brief(value), |text| clip(text, 40).into_owned())
}

//! Whether a decision can be kept after a change to the capability.

use crate::jq::Expression;
use crate::judge::{Judge, can_be_a_message};
use crate::plan::OutputPlan;
use crate::review::{Change, Concern, Drift, DriftKind, OnError, Output, Place, kept_fields};

impl Judge<'_> {
    /// Whether the change leaves nothing of the decision to keep.
    pub fn cannot_stand(&self, drift: &Drift) -> bool {
        if let Change::Renamed { to, .. } = &drift.change {
            return match drift.place {
                Place::Input(_) => self.analysis.inputs.get(to).is_none(),
                _ => self.analysis.declared(to).is_none(),
            };
        }
        let is_gone = drift.kind() == DriftKind::FieldGone;
        if is_gone && self.is_read_by_jq(drift) {
            return true;
        }
        match &drift.concern {
            Concern::Rule(path) => is_gone && drift.place == Place::Field(path.clone()),
            Concern::Output(path) => {
                // A limit on items must not become one on characters, or the reverse.
                let is_unfit = |output: Output| {
                    output.limit.is_some() && drift.kind() == DriftKind::FieldRetyped
                        || OutputPlan::new(self.analysis, &output).check().is_err()
                };
                drift.place == Place::Field(path.clone())
                    && (is_gone
                        || self
                            .review
                            .output_at(self.analysis, path)
                            .is_some_and(is_unfit))
            }
            Concern::Input(name) => {
                let shaping = self.review.inputs.get(name);
                drift.kind() == DriftKind::PinUnfit
                    || shaping.is_some_and(|shaping| self.input_fault(name, shaping).is_some())
            }
            Concern::OnError => match &self.review.on_error {
                OnError::FailWith(path) => is_gone || !can_be_a_message(self.analysis, path),
                OnError::Outcome(_) | OnError::Fail(_) => false,
            },
            Concern::Parse => is_gone || self.check_parse().is_err(),
            Concern::Pages => is_gone || self.check_pages().is_err(),
            Concern::Call => false,
        }
    }

    /// A filter on a field that is gone would match nothing, and report success.
    fn is_read_by_jq(&self, drift: &Drift) -> bool {
        let Place::Field(field) = &drift.place else {
            return false;
        };
        let reads_it = |jq: &Option<Expression>| {
            jq.as_ref()
                .zip(field.last())
                .is_some_and(|(jq, name)| jq.names(name))
        };
        match &drift.concern {
            Concern::Rule(path) => self
                .review
                .rules
                .iter()
                .any(|rule| rule.source == *path && reads_it(&rule.jq)),
            Concern::Output(path) => {
                let outputs = self.review.kept(self.analysis);
                kept_fields(&outputs)
                    .iter()
                    .any(|kept| kept.path == *path && reads_it(&kept.output.jq))
            }
            _ => false,
        }
    }
}

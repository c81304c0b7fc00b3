//! Which hints a review must answer. Any other is only offered, so better hints never reopen it.

use std::collections::BTreeSet;

use super::Review;
use crate::hints::{Basis, Candidate, ToolAnalysis};
use crate::schema::{FieldPath, JsonType};

/// The fields that the tool's schema raises a candidate for.
pub(super) fn raised_by_schema(analysis: &ToolAnalysis) -> impl Iterator<Item = &Candidate> {
    let all = analysis.candidates.iter();
    all.filter(|candidate| !analysis.rests_on_samples(candidate))
}

impl Review {
    /// The fields that need a rule or a no. A listed flag counts even without a candidate, for it may
    /// have been raised by another person's settings.
    pub fn asked_fields(&self, analysis: &ToolAnalysis) -> BTreeSet<FieldPath> {
        let Some(listed) = &self.hints else {
            let for_everyone =
                raised_by_schema(analysis).filter(|found| found.basis == Basis::Fields);
            return for_everyone.map(|found| found.source.clone()).collect();
        };
        let can_be_asked = |path: &&FieldPath| {
            let is_flag = analysis
                .declared(path)
                .is_some_and(|field| field.types().is(JsonType::Boolean));
            is_flag || analysis.candidate(path).is_some()
        };
        listed.iter().filter(can_be_asked).cloned().collect()
    }

    /// After a change to the capability, its new candidates are asked too. Those that only a
    /// personal setting raises are not, since they would differ from one person to the next.
    pub fn ask_new_candidates(&mut self, then: &ToolAnalysis, now: &ToolAnalysis) {
        let Some(paths) = &mut self.hints else { return };
        paths.retain(|path| {
            now.declared(path).is_some()
                && (then.candidate(path).is_none() || now.candidate(path).is_some())
        });
        let is_new = |candidate: &&Candidate| {
            candidate.basis == Basis::Fields && then.candidate(&candidate.source).is_none()
        };
        let new = raised_by_schema(now).filter(is_new);
        paths.extend(new.map(|candidate| candidate.source.clone()));
    }
}

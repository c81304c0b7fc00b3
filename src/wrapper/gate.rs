//! The one way from a review to something that may be exported.

use super::Wrapper;
use crate::hints::Subject;
use crate::review::{Blocked, Concern, Drift, DriftKind, Review};
use crate::wf::Export;

/// The pinned samples that no longer end as the review expects.
pub fn changed_samples(review: &Review, wrapper: &Wrapper) -> Vec<Drift> {
    let mut changed = Vec::new();
    for pinned in &review.samples {
        let ending = wrapper
            .run(&wrapper.made_up_input(), &pinned.result)
            .ending();
        if ending != pinned.expect {
            changed.push(DriftKind::SampleChanged.of(
                &Concern::Sample(pinned.name.clone()),
                format!("sample {}", pinned.name),
                pinned.expect.to_string(),
                ending.to_string(),
            ));
        }
    }
    changed
}

pub fn export(review: &Review, subject: &Subject) -> Result<Export, Blocked> {
    let ready = review.resolve(subject)?;
    let changed = changed_samples(
        ready.review(),
        &Wrapper::new(ready.review(), ready.subject()),
    );
    let export = Export::new(ready).map_err(|unsayable| Blocked::Invalid(unsayable.problem()))?;
    if changed.is_empty() {
        Ok(export)
    } else {
        Err(Blocked::Drifted(changed))
    }
}

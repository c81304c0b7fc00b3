//! Everything that may leave the program, behind the gate.

use serde_json::Value;

use super::simulator::{Given, run};
use super::{Wrapper, patch, scaffold};
use crate::capability::Capability;
use crate::hints::Subject;
use crate::json::to_value;
use crate::problem::{Result, problem};
use crate::review::{Blocked, Concern, Drift, DriftKind, Ready, Review};

/// The wrapper of a resolved review whose pinned samples all end as expected.
#[derive(Debug, Clone)]
pub struct Export {
    ready: Ready,
    wrapper: Wrapper,
}

/// The pinned samples that no longer end as the review expects.
pub fn changed_samples(review: &Review, subject: &Subject, wrapper: &Wrapper) -> Vec<Drift> {
    let changed = review.samples.iter().filter_map(|pinned| {
        let ending = run(
            &wrapper.draft,
            subject,
            &Given::placeholder(&wrapper.draft),
            &pinned.result,
        )
        .ending();
        let concern = Concern::Sample(pinned.name.clone());
        (ending != pinned.expect).then(|| {
            DriftKind::SampleChanged.of(
                &concern,
                format!("sample {}", pinned.name),
                pinned.expect.to_string(),
                ending.to_string(),
            )
        })
    });
    changed.collect()
}

impl Export {
    pub fn new(review: &Review, subject: &Subject) -> Result<Self, Blocked> {
        let ready = review.resolve(subject)?;
        let wrapper = Wrapper::new(ready.review(), ready.subject());
        let changed = changed_samples(ready.review(), ready.subject(), &wrapper);
        if changed.is_empty() {
            Ok(Self { ready, wrapper })
        } else {
            Err(Blocked::Drifted(changed))
        }
    }

    pub fn subject(&self) -> &Subject {
        self.ready.subject()
    }

    pub fn capability(&self) -> &Capability {
        &self.ready.subject().capability
    }

    pub fn review(&self) -> &Review {
        self.ready.review()
    }

    pub fn wrapper(&self) -> &Wrapper {
        &self.wrapper
    }

    pub fn patch(&self) -> Value {
        to_value(patch(&self.wrapper, &scaffold::base(self.capability())))
    }

    pub fn draft(&self) -> Result<Value> {
        match self.wrapper.wf_name {
            Some(_) => Ok(to_value(&self.wrapper.draft)),
            None => Err(problem!(
                "a whole draft needs the id of the wf source that serves {}",
                self.capability().name
            )
            .next("Give it with --source-id, as in --source-id demo.personal.")),
        }
    }

    /// What the patch would replace in the draft that the source carries.
    pub fn replaced_edits(&self) -> Vec<String> {
        let capability = self.capability();
        capability
            .workspace
            .iter()
            .flat_map(|workspace| scaffold::edits(&self.wrapper, capability, &workspace.draft))
            .collect()
    }
}

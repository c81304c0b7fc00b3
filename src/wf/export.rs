//! Everything that may leave the program for wf, behind the gate.

use std::collections::HashSet;
use std::sync::Arc;

use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use super::patch::is_stored_as;
use super::served::{lower_served, served_capability, served_outcomes};
use super::{Lowered, NoScaffold, base_draft, lower, no_scaffold, patch, replaced_edits};
use crate::capability::Capability;
use crate::json::to_value;
use crate::judge::Ready;
use crate::plan::Plan;
use crate::problem::{Result, problem};
use crate::review::Review;

/// The draft of a review that is ready. Nothing else can be saved, printed, copied or applied.
#[derive(Debug, Clone)]
pub struct Export {
    review: Review,
    called: Arc<Capability>,
    lowered: Lowered,
}

pub fn refuse_passed_on(review: &Review) -> Result<()> {
    if !review.kind.is_passed_on() {
        return Ok(());
    }
    Err(
        problem!("this tool is passed on as it is, so it has no wrapper and no patch")
            .next("Offer it with `serve`, or remove \"unchanged\"."),
    )
}

impl Export {
    pub fn new(ready: Ready) -> Result<Self> {
        refuse_passed_on(ready.review())?;
        let plan = Plan::new(ready.review(), ready.analysis());
        let review = ready.review().clone();
        if !review.kind.is_on_wf() {
            return Self::around(review, served_capability(&plan));
        }
        Ok(Self {
            lowered: lower(&plan).map_err(|reason| reason.problem())?,
            called: plan.analysis.capability,
            review,
        })
    }

    /// For a review that runs on `serve`, and the tool that wf lists for it. wf has only the
    /// served tool to show, and that it is served proves that the review passed the gate.
    pub fn of_listed(review: Review, listed: Capability) -> Result<Self> {
        refuse_passed_on(&review)?;
        let outcomes: HashSet<_> = served_outcomes(&listed)?.into_iter().collect();
        let rules = review.rules.iter();
        let mut named = rules.flat_map(|rule| rule.arms().filter_map(|arm| rule.outcome(arm)));
        if let Some(lacking) = named.find(|name| !outcomes.contains(*name)) {
            return Err(problem!("{} has no outcome {lacking}", listed.name));
        }
        Self::around(review, listed)
    }

    /// Whether wf lists the served tool as this review makes it.
    pub fn is_listed_as(&self, listed: &Capability) -> bool {
        is_stored_as(&self.called.input_schema, &listed.input_schema)
            && is_stored_as(&self.called.output_schema, &listed.output_schema)
    }

    fn around(review: Review, served: Capability) -> Result<Self> {
        Ok(Self {
            lowered: lower_served(&review, &served)?,
            called: Arc::new(served),
            review,
        })
    }

    /// What the draft calls: the capability itself, or the tool that `serve` makes of it.
    pub fn capability(&self) -> &Capability {
        &self.called
    }

    pub fn review(&self) -> &Review {
        &self.review
    }

    pub fn lowered(&self) -> &Lowered {
        &self.lowered
    }

    /// Why the patch has nothing to apply to, so that the whole draft is needed.
    pub fn no_scaffold(&self) -> Option<NoScaffold> {
        no_scaffold(self.capability())
    }

    pub fn patch(&self) -> Value {
        to_value(patch(&self.lowered, &base_draft(self.capability())))
    }

    pub fn draft(&self) -> Result<Value> {
        if self.lowered.wf_name.is_some() {
            return Ok(to_value(&self.lowered.draft));
        }
        let tool = &self.capability().name;
        Err(
            problem!("a whole draft needs the id of the wf source that serves {tool}")
                .next("Give it with --source-id, as in --source-id demo.personal."),
        )
    }

    /// What the patch would replace in the draft that the source carries.
    pub fn replaced_edits(&self) -> Vec<PointerBuf> {
        let capability = self.capability();
        match &capability.workspace {
            Some(workspace) => replaced_edits(&self.lowered, capability, &workspace.draft),
            None => Vec::new(),
        }
    }
}

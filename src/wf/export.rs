//! Everything that may leave the program for wf, behind the gate.

use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use super::{
    Lowered, NoScaffold, Unsayable, base_draft, lower, no_scaffold, patch, replaced_edits,
};
use crate::capability::Capability;
use crate::json::to_value;
use crate::plan::Plan;
use crate::problem::{Result, problem};
use crate::review::{Ready, Review};

/// The draft of a review that is ready. Nothing else can be saved, printed, copied or applied.
#[derive(Debug, Clone)]
pub struct Export {
    ready: Ready,
    lowered: Lowered,
}

impl Export {
    pub fn new(ready: Ready) -> Result<Self, Unsayable> {
        let lowered = lower(&Plan::new(ready.review(), ready.subject()))?;
        Ok(Self { ready, lowered })
    }

    pub fn capability(&self) -> &Capability {
        &self.ready.subject().capability
    }

    pub fn review(&self) -> &Review {
        self.ready.review()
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

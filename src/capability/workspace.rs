//! The draft workspace that a capability can arrive in.

use serde_json::Value;

use super::ArtifactVersion;
use crate::json::{take, text_at, typed};
use crate::problem::{Result, problem};

/// A wf draft workspace as it was when read.
#[derive(Debug, Clone, PartialEq)]
pub struct Workspace {
    pub id: String,
    pub revision: u64,
    pub draft: Value,
}

impl Workspace {
    /// Takes the draft out of a reply that describes a workspace.
    pub fn read(reply: &mut Value) -> Result<Self> {
        let draft = take(reply, "draft");
        match (text_at(reply, "workspace_id"), reply["revision"].as_u64()) {
            (Some(id), Some(revision)) if draft.is_object() => Ok(Self {
                id: id.to_owned(),
                revision,
                draft,
            }),
            _ => Err(problem!("this workspace lacks its id, revision or draft")
                .next("Save `wf draft inspect ID --include-draft`.")),
        }
    }

    /// The capability that the draft's `call` step uses.
    pub fn capability_name(&self) -> Result<String> {
        let call = &self.draft["steps"]["call"];
        if let Some(name) = text_at(call, "use") {
            return Ok(name.to_owned());
        }
        match typed::<ArtifactVersion>(call["subgraph"]["workflow"].clone()) {
            Ok(saved) => Ok(saved.name()),
            Err(_) => Err(problem!(
                "the draft in workspace {} has no step `call` to wrap",
                self.id
            )
            .next("Open the capability itself.")),
        }
    }
}

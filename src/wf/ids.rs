//! The ids by which wf knows workspaces and artifacts.

use serde::Serialize;
use serde_json::Value;

use super::Export;
use crate::capability::Capability;
use crate::json::to_value;
use crate::problem::{Result, problem};
use crate::schema::is_bare;
use crate::text::{fingerprint, slug};

/// The revision of a workspace that has just been created.
const FIRST_REVISION: u64 = 1;

/// A workspace at one revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct WorkspaceRef {
    pub workspace_id: String,
    pub revision: u64,
}

/// Checks the id of a source, a workspace or an artifact.
pub fn check_id(id: &str) -> Result<()> {
    if id.split('.').all(is_bare) {
        return Ok(());
    }
    Err(problem!(
        "wf takes only letters, digits, _, - and inner dots in an id"
    ))
}

/// The id that the wrapper is published under, unless the person gives one or another wrapper has it.
pub fn artifact_id(export: &Export) -> String {
    let capability = export.capability();
    if let Some(name) = &export.review().name {
        return slug(name);
    }
    if capability.is_saved_wrapper() {
        let inner = capability.name.trim_start_matches("workflow.");
        return slug(&format!("{inner}_wrapper"));
    }
    slug(capability.name.rsplit('.').next().unwrap_or_default())
}

/// The id for a wrapper whose usual one is another's. It is the same at every publish.
pub fn spare_id(usual: &str, export: &Export) -> String {
    let identity = format!(
        "{}\n{}",
        export.capability().name,
        export.lowered().draft.name
    );
    format!("{usual}_{}", fingerprint(&identity))
}

impl WorkspaceRef {
    /// The workspace that the capability came from, or else the one that `wf draft create` would make.
    pub fn of(capability: &Capability) -> Self {
        match &capability.workspace {
            Some(workspace) => Self {
                workspace_id: workspace.id.clone(),
                revision: workspace.revision,
            },
            None => Self {
                workspace_id: slug(&capability.name),
                revision: FIRST_REVISION,
            },
        }
    }

    /// The parameters of `draft_workspaces.patch`.
    pub fn request(&self, patch: Value) -> Value {
        let mut request = to_value(self);
        request["patch"] = patch;
        request
    }
}

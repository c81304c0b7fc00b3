//! The `next_actions` payload: wf's advisory guidance. It gates nothing.

use serde::Serialize;
use serde_json::{Value, json};

use super::report::{MissingDecision, MissingKind};
use super::{Confidence, Subject};
use crate::capability::Capability;
use crate::problem::{Result, problem};
use crate::schema::is_bare;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(
    not(test),
    expect(
        dead_code,
        reason = "wf's payload defines these tools; hints recommend only the first two"
    )
)]
pub enum WfTool {
    #[serde(rename = "wf.workflow.validate_draft_workspace")]
    ValidateDraftWorkspace,
    #[serde(rename = "wf.workflow.patch_draft_workspace")]
    PatchDraftWorkspace,
    #[serde(rename = "wf.workflow.validate_deployment")]
    ValidateDeployment,
    #[serde(rename = "wf.workflow.run_deployment")]
    RunDeployment,
    #[serde(rename = "wf.workflow.resume_run")]
    ResumeRun,
    #[serde(rename = "wf.workflow.read_run_trace")]
    ReadRunTrace,
}

/// A workspace at one revision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct WorkspaceRef {
    pub workspace_id: String,
    pub revision: u64,
}

/// Checks the id of a workspace or an artifact.
pub fn check_id(id: &str) -> Result<()> {
    if id.split('.').all(is_bare) {
        Ok(())
    } else {
        Err(problem!(
            "wf takes only letters, digits, _, - and inner dots in an id"
        ))
    }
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
                workspace_id: crate::text::slug(&capability.name),
                revision: 1,
            },
        }
    }

    /// The parameters of `draft_workspaces.patch`.
    pub fn request(&self, patch: Value) -> Value {
        let mut request = crate::json::to_value(self);
        request["patch"] = patch;
        request
    }
}

#[derive(Debug, Serialize)]
struct PatchExample {
    description: &'static str,
    tool: WfTool,
    request: Value,
}

#[derive(Debug, Serialize)]
pub struct NextActions {
    can_continue: bool,
    can_save_now: bool,
    pub recommended_next_tool: WfTool,
    pub reason: &'static str,
    patch_examples: Vec<PatchExample>,
    warnings: Vec<String>,
}

impl NextActions {
    pub fn new(
        subject: &Subject,
        missing: &[MissingDecision],
        notes: &[String],
        workspace: &WorkspaceRef,
    ) -> Self {
        let can_save_now = subject.confidence() == Confidence::High;
        let lacks = |kinds: &[MissingKind]| {
            missing
                .iter()
                .any(|decision| kinds.contains(&decision.kind))
        };
        let example = |description, patch| PatchExample {
            description,
            tool: WfTool::PatchDraftWorkspace,
            request: workspace.request(patch),
        };
        let examples = [
            // This path matches wf's own payload. wf refuses it, so exports never use it.
            lacks(&[
                MissingKind::ChooseOutputFields,
                MissingKind::ReviewNestedOutput,
            ])
            .then(|| {
                example(
                    "Put in the output bindings that the wrapper needs.",
                    json!([{"op": "replace", "path": "/draft/steps/call/output", "value": []}]),
                )
            }),
            lacks(&[MissingKind::ConfirmBooleanOutcomes]).then(|| {
                example(
                    "Add a route for a boolean only once you have confirmed it.",
                    json!([]),
                )
            }),
        ];
        Self {
            can_continue: true,
            can_save_now,
            recommended_next_tool: if can_save_now {
                WfTool::ValidateDraftWorkspace
            } else {
                WfTool::PatchDraftWorkspace
            },
            reason: match (can_save_now, missing.is_empty()) {
                (true, _) => "The hints have high confidence and nothing is missing.",
                (false, false) => "Settle the missing wrapper decisions first.",
                (false, true) => {
                    "There are no missing wrapper decisions, but confidence is low: look the draft over."
                }
            },
            patch_examples: examples.into_iter().flatten().collect(),
            warnings: if can_save_now {
                Vec::new()
            } else {
                notes.to_vec()
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::WfTool::*;

    #[test]
    fn run_tools_have_the_names_that_wf_gives_them() {
        let names = [
            "validate_deployment",
            "run_deployment",
            "resume_run",
            "read_run_trace",
        ]
        .map(|name| format!("wf.workflow.{name}"));
        assert_eq!(
            crate::json::to_value([ValidateDeployment, RunDeployment, ResumeRun, ReadRunTrace]),
            serde_json::json!(names)
        );
    }
}

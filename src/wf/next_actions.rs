//! The `next_actions` payload: wf's advisory guidance. It gates nothing.

use serde::Serialize;
use serde_json::{Value, json};

use super::WorkspaceRef;
use crate::hints::{Confidence, Hints, MissingKind};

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
    pub fn new(hints: &Hints, workspace: &WorkspaceRef) -> Self {
        if hints.confidence == Confidence::High {
            return Self {
                can_continue: true,
                can_save_now: true,
                recommended_next_tool: WfTool::ValidateDraftWorkspace,
                reason: "The hints have high confidence and nothing is missing.",
                patch_examples: Vec::new(),
                warnings: Vec::new(),
            };
        }
        let reason = if hints.missing_decisions.is_empty() {
            "There are no missing wrapper decisions, but confidence is low: look the draft over."
        } else {
            "Settle the missing wrapper decisions first."
        };
        Self {
            can_continue: true,
            can_save_now: false,
            recommended_next_tool: WfTool::PatchDraftWorkspace,
            reason,
            patch_examples: patch_examples(hints, workspace),
            warnings: hints.notes.clone(),
        }
    }
}

fn patch_examples(hints: &Hints, workspace: &WorkspaceRef) -> Vec<PatchExample> {
    let lacks = |kind| {
        hints
            .missing_decisions
            .iter()
            .any(|missing| missing.kind == kind)
    };
    let example = |description, patch| PatchExample {
        description,
        tool: WfTool::PatchDraftWorkspace,
        request: workspace.request(patch),
    };
    let mut examples = Vec::new();
    if lacks(MissingKind::ChooseOutputFields) || lacks(MissingKind::ReviewNestedOutput) {
        // This path matches wf's own payload. wf refuses it, so exports never use it.
        let patch = json!([{"op": "replace", "path": "/draft/steps/call/output", "value": []}]);
        examples.push(example(
            "Put in the output bindings that the wrapper needs.",
            patch,
        ));
    }
    if lacks(MissingKind::ConfirmBooleanOutcomes) {
        let description = "Add a route for a boolean only once you have confirmed it.";
        examples.push(example(description, json!([])));
    }
    examples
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

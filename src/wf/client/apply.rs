//! Sends a resolved review to a workspace, without overwriting what the person has not seen.

use serde_json::{Value, json};

use super::{Client, Fault};
use crate::capability::Workspace;
use crate::hints::{ControlNames, Subject, WorkspaceRef};
use crate::json::{text_at, to_value};
use crate::problem::{Problem, Result, problem};
use crate::review::{Blocked, Concern, Review};
use crate::wf::{Export, Wrapper, changes, edits, obstacle, patch, same};

#[derive(Debug, Clone)]
pub struct Order {
    /// Its `capability` must be the name that wf knows.
    pub review: Review,
    pub control_names: ControlNames,
    /// By default, one named after the capability.
    pub workspace_id: Option<String>,
    /// The revision that the person last saw, and its draft if known.
    pub seen: Option<(u64, Option<Value>)>,
    pub replace_edits: bool,
    /// The artifact to save the wrapper as.
    pub publish: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Applied {
    pub workspace: Workspace,
    /// The saved wrapper's name.
    pub published: Option<String>,
}

/// Every verdict but `Applied` leaves the workspace's draft as it was.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Applied(Applied),
    Blocked(Blocked),
    /// wf's diagnostics, each with the decision that it concerns.
    Invalid(Vec<(Concern, String)>),
    /// The workspace has edits that the wrapper would replace.
    Edited {
        workspace: Workspace,
        replaced: Vec<String>,
    },
    Conflict {
        workspace: Workspace,
        changes: Vec<String>,
    },
}

impl Verdict {
    /// A heading, and a line for each detail.
    pub fn explain(&self) -> (String, Vec<String>) {
        match self {
            Self::Applied(Applied {
                workspace,
                published,
            }) => {
                let published = published
                    .as_ref()
                    .map(|name| format!(", and published as {name}"))
                    .unwrap_or_default();
                (
                    format!(
                        "Applied to workspace {} at revision {}{published}",
                        workspace.id, workspace.revision
                    ),
                    Vec::new(),
                )
            }
            Self::Blocked(blocked) => {
                let (heading, reasons) = blocked.explain();
                (format!("On this wf server, {heading}"), reasons)
            }
            Self::Invalid(found) => (
                "wf rejects the draft".to_owned(),
                found
                    .iter()
                    .map(|(concern, said)| format!("{concern}: {said}"))
                    .collect(),
            ),
            Self::Edited {
                workspace,
                replaced,
            } => (
                format!(
                    "Workspace {} has edits that this would replace",
                    workspace.id
                ),
                replaced.clone(),
            ),
            Self::Conflict { workspace, changes } => (
                format!(
                    "Conflict: workspace {} is now at revision {}",
                    workspace.id, workspace.revision
                ),
                changes.clone(),
            ),
        }
    }
}

impl Client<'_> {
    pub async fn apply(&self, order: Order) -> Result<Verdict> {
        let name = &order.review.capability;
        let Some(capability) = self.capability(name).await? else {
            return Ok(Verdict::Blocked(Blocked::Drifted(vec![
                order.review.gone(),
            ])));
        };
        // The gate again, on the schemas that this server has now.
        let export = match Export::new(
            &order.review,
            &Subject::new(capability, &order.control_names)?,
        ) {
            Ok(export) => export,
            Err(blocked) => return Ok(Verdict::Blocked(blocked)),
        };
        let validated = self
            .rpc("drafts.validate", json!({"draft": export.draft()?}))
            .await?;
        if validated["status"] != "valid" {
            return Ok(Verdict::Invalid(diagnostics(&validated, export.wrapper())));
        }

        let id = order
            .workspace_id
            .clone()
            .unwrap_or_else(|| WorkspaceRef::of(export.capability()).workspace_id);
        let mut workspace = match self.workspace(&id).await? {
            Some(existing) => existing,
            None => self.create(&id, &export).await?,
        };
        if !holds(&workspace, export.wrapper()) {
            if let Some(objection) = objection(&order, &export, &workspace) {
                return Ok(objection);
            }
            match self.write(&workspace, &export).await? {
                Verdict::Applied(applied) => workspace = applied.workspace,
                other => return Ok(other),
            }
        }
        let published = match &order.publish {
            Some(artifact) => Some(
                self.publish(&workspace, artifact, &export.wrapper().draft)
                    .await
                    .map_err(|problem| {
                        problem.at(format_args!("applied to {id}, but not published"))
                    })?,
            ),
            None => None,
        };
        Ok(Verdict::Applied(Applied {
            workspace,
            published,
        }))
    }

    /// Makes wf's scaffold, or an empty workspace where wf cannot.
    async fn create(&self, id: &str, export: &Export) -> Result<Workspace> {
        let capability = export.capability();
        let scaffolded = match obstacle(capability) {
            Some(why) => Err(Fault::Refused(Problem::new(why))),
            None => {
                self.rpc(
                    "draft_workspaces.create_from_capability",
                    json!({"workspace_id": id, "capability_name": capability.name}),
                )
                .await
            }
        };
        let created = match scaffolded {
            Err(Fault::Refused(_)) => {
                self.rpc(
                    "draft_workspaces.create_empty",
                    json!({"workspace_id": id, "name": export.wrapper().draft.name}),
                )
                .await
            }
            other => other,
        };
        // Looking covers a lost reply, and someone else creating it at the same moment.
        match (self.workspace(id).await, created) {
            (Ok(Some(workspace)), _) => Ok(workspace),
            (_, Err(fault)) => Err(fault.into()),
            (Ok(None), _) => Err(problem!("did not keep the workspace {id} that it created")),
            (Err(problem), _) => Err(problem),
        }
    }

    async fn write(&self, before: &Workspace, export: &Export) -> Result<Verdict> {
        let at = WorkspaceRef {
            workspace_id: before.id.clone(),
            revision: before.revision,
        };
        let written = if is_empty(before) {
            let mut params = to_value(&at);
            params["draft"] = export.draft()?;
            self.rpc("draft_workspaces.replace_document", params).await
        } else {
            self.rpc(
                "draft_workspaces.patch",
                at.request(to_value(patch(export.wrapper(), &before.draft))),
            )
            .await
        };
        let lost = match written {
            Ok(reply) if reply["status"] == "invalid" => {
                return Ok(Verdict::Invalid(diagnostics(&reply, export.wrapper())));
            }
            Ok(mut reply) if reply["status"] == "valid" => match Workspace::read(&mut reply) {
                Ok(workspace) => {
                    return Ok(Verdict::Applied(Applied {
                        workspace,
                        published: None,
                    }));
                }
                Err(problem) => problem,
            },
            Ok(reply) => problem!("did not store the draft (status {})", reply["status"]),
            Err(Fault::Lost(problem)) => problem,
            Err(refusal) => return Err(refusal.into()),
        };
        // A conflict or a lost reply: see what is there, and never send the write again.
        match self.workspace(&before.id).await {
            Ok(Some(workspace)) if holds(&workspace, export.wrapper()) => {
                Ok(Verdict::Applied(Applied {
                    workspace,
                    published: None,
                }))
            }
            Ok(Some(workspace)) if workspace.revision != before.revision => Ok(Verdict::Conflict {
                changes: changes(&before.draft, &workspace.draft),
                workspace,
            }),
            Ok(_) => Err(lost.next("The workspace is unchanged so far. Apply again.")),
            Err(_) => {
                Err(lost
                    .next("The write may have happened. Applying again looks before it writes."))
            }
        }
    }
}

fn is_empty(workspace: &Workspace) -> bool {
    workspace.draft["steps"]
        .as_object()
        .is_none_or(|steps| steps.is_empty())
}

/// Whether the workspace has this wrapper already.
fn holds(workspace: &Workspace, wrapper: &Wrapper) -> bool {
    let mut draft = workspace.draft.clone();
    json_patch::patch(&mut draft, &patch(wrapper, &workspace.draft)).is_ok()
        && same(&draft, &workspace.draft)
}

/// Why the workspace must not be written to yet.
fn objection(order: &Order, export: &Export, workspace: &Workspace) -> Option<Verdict> {
    let capability = export.capability();
    let replaced = || {
        if is_empty(workspace) {
            Vec::new()
        } else {
            edits(export.wrapper(), capability, &workspace.draft)
        }
    };
    let conflict = |changes| {
        Some(Verdict::Conflict {
            workspace: workspace.clone(),
            changes,
        })
    };
    match (&order.seen, workspace.capability_name()) {
        (Some((revision, Some(draft))), _) if *revision != workspace.revision => {
            conflict(changes(draft, &workspace.draft))
        }
        (Some((revision, None)), _) if *revision != workspace.revision => conflict(
            replaced()
                .iter()
                .map(|part| format!("{part} differs from the scaffold"))
                .collect(),
        ),
        (_, Ok(other)) if other != capability.name => {
            conflict(vec![format!("it wraps {other}, not {}", capability.name)])
        }
        _ => Some(replaced())
            .filter(|replaced| !replaced.is_empty() && !order.replace_edits)
            .map(|replaced| Verdict::Edited {
                workspace: workspace.clone(),
                replaced,
            }),
    }
}

fn diagnostics(reply: &Value, wrapper: &Wrapper) -> Vec<(Concern, String)> {
    let read = |diagnostic: &Value| {
        let path = text_at(diagnostic, "path").unwrap_or_default();
        let step = text_at(diagnostic, "step_id")
            .or(path
                .strip_prefix("steps.")
                .and_then(|rest| rest.split('.').next()))
            .unwrap_or_default();
        // wf numbers the clauses of a deciding step.
        let purpose = wrapper
            .purposes
            .get(step)
            .or_else(|| wrapper.purposes.get(step.rsplit_once('_')?.0));
        let message = text_at(diagnostic, "message").unwrap_or("no reason given");
        (
            purpose.map_or(Concern::Call, |purpose| purpose.concern.clone()),
            if path.is_empty() {
                message.to_owned()
            } else {
                format!("{message} (at {path})")
            },
        )
    };
    let listed: Vec<_> = reply["diagnostics"]
        .as_array()
        .into_iter()
        .flatten()
        .map(read)
        .collect();
    if listed.is_empty() {
        vec![read(&Value::Null)]
    } else {
        listed
    }
}

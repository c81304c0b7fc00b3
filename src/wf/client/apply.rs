//! Sends an export to a workspace, without overwriting what the person has not seen.

use serde_json::{Map, Value, json};

use super::{Applied, Client, Publication, RpcFailure, Verdict};
use crate::capability::Workspace;
use crate::json::to_value;
use crate::problem::{Problem, Result, problem};
use crate::wf::edits::has_name_of;
use crate::wf::ids::spare_id;
use crate::wf::patch::{changes, is_stored_as};
use crate::wf::{Export, Lowered, WorkspaceRef, patch, replaced_edits};

/// Where an export is to go.
#[derive(Debug, Clone)]
pub struct Destination {
    /// By default, one named after the capability, made unique if another wrapper has that.
    pub workspace_id: Option<String>,
    pub last_seen: Option<LastSeen>,
    pub replace_edits: bool,
    pub publish: Option<Publication>,
}

/// The workspace as the person last saw it.
#[derive(Debug, Clone)]
pub struct LastSeen {
    pub revision: u64,
    pub draft: Option<Value>,
}

impl Client<'_> {
    /// The export must have been made from the schemas that this server has.
    pub async fn apply(&self, export: &Export, destination: &Destination) -> Result<Verdict> {
        // wf stores even a patch that makes its draft invalid, so it is asked first.
        let validated = self
            .rpc("drafts.validate", json!({"draft": export.draft()?}))
            .await?;
        if validated["status"] != "valid" {
            return Ok(Verdict::invalid(&validated));
        }
        match &destination.publish {
            Some(publication) => {
                self.store_and_publish(export, destination, publication)
                    .await
            }
            None => self.store(export, destination).await,
        }
    }

    async fn store_and_publish(
        &self,
        export: &Export,
        destination: &Destination,
        publication: &Publication,
    ) -> Result<Verdict> {
        let place = self.place_for(export, publication).await?;
        if let Some(capability) = place.other_capability.clone() {
            let artifact = place.id().to_owned();
            return Ok(Verdict::Taken {
                artifact,
                capability,
            });
        }
        let workspace = match self.store(export, destination).await? {
            Verdict::Applied(applied) => applied.workspace,
            refusal => return Ok(refusal),
        };
        let published = self
            .publish(&workspace, place, &export.lowered().draft)
            .await;
        let unpublished = |problem: Problem| {
            problem.at(format_args!(
                "applied to {}, but not published",
                workspace.id
            ))
        };
        Ok(Verdict::Applied(Applied {
            published: Some(published.map_err(unpublished)?),
            workspace,
        }))
    }

    async fn store(&self, export: &Export, destination: &Destination) -> Result<Verdict> {
        let workspace = match &destination.workspace_id {
            Some(id) => self.open_or_create(id, export).await?,
            None => self.own_workspace(export).await?,
        };
        if has_this_wrapper(&workspace, export.lowered()) {
            return Ok(Verdict::stored(workspace));
        }
        match objection(destination, export, &workspace) {
            Some(Verdict::Edited { .. }) if self.is_as_last_published(&workspace).await? => {}
            Some(objection) => return Ok(objection),
            None => {}
        }
        self.write(&workspace, export).await
    }

    /// The one with the usual id, or a spare one if that holds another wrapper.
    async fn own_workspace(&self, export: &Export) -> Result<Workspace> {
        let usual_id = WorkspaceRef::of(export.capability()).workspace_id;
        let spare_id = spare_id(&usual_id, export);
        if let Some(spare) = self.workspace(&spare_id).await? {
            return Ok(spare);
        }
        let usual = self.open_or_create(&usual_id, export).await?;
        if has_another_wrapper(&usual, export) {
            return self.create(&spare_id, export).await;
        }
        Ok(usual)
    }

    async fn open_or_create(&self, id: &str, export: &Export) -> Result<Workspace> {
        match self.workspace(id).await? {
            Some(existing) => Ok(existing),
            None => self.create(id, export).await,
        }
    }

    async fn create(&self, id: &str, export: &Export) -> Result<Workspace> {
        let created = self.scaffold_or_start_empty(id, export).await;
        // Looking covers a lost reply, and someone else creating it at the same moment.
        let found = self.workspace(id).await;
        if let Ok(Some(workspace)) = found {
            return Ok(workspace);
        }
        created?;
        found?;
        Err(problem!("did not keep the workspace {id} that it created"))
    }

    async fn scaffold_or_start_empty(
        &self,
        id: &str,
        export: &Export,
    ) -> Result<Value, RpcFailure> {
        if export.no_scaffold().is_none() {
            let params = json!({"workspace_id": id, "capability_name": export.capability().name});
            match self
                .rpc("draft_workspaces.create_from_capability", params)
                .await
            {
                Err(RpcFailure::Refused(_)) => {}
                settled => return settled,
            }
        }
        let params = json!({"workspace_id": id, "name": export.lowered().draft.name});
        self.rpc("draft_workspaces.create_empty", params).await
    }

    async fn write(&self, before: &Workspace, export: &Export) -> Result<Verdict> {
        let doubt = match self.send_draft(before, export).await? {
            Ok(reply) if reply["status"] == "invalid" => {
                return Ok(Verdict::invalid(&reply));
            }
            Ok(mut reply) if reply["status"] == "valid" => match Workspace::read(&mut reply) {
                Ok(workspace) => return Ok(Verdict::stored(workspace)),
                Err(problem) => problem,
            },
            Ok(reply) => problem!("did not store the draft (status {})", reply["status"]),
            Err(RpcFailure::Lost(problem)) => problem,
            Err(refusal) => return Err(refusal.into()),
        };
        self.look_after_writing(before, export, doubt).await
    }

    /// The outer error is ours, and the inner one is what became of the request.
    async fn send_draft(
        &self,
        before: &Workspace,
        export: &Export,
    ) -> Result<Result<Value, RpcFailure>> {
        let target = WorkspaceRef {
            workspace_id: before.id.clone(),
            revision: before.revision,
        };
        if is_empty(before) {
            let mut params = to_value(&target);
            params["draft"] = export.draft()?;
            return Ok(self.rpc("draft_workspaces.replace_document", params).await);
        }
        let params = target.request(to_value(patch(export.lowered(), &before.draft)));
        Ok(self.rpc("draft_workspaces.patch", params).await)
    }

    /// After a conflict or a lost reply: sees what is there, and never sends the write again.
    async fn look_after_writing(
        &self,
        before: &Workspace,
        export: &Export,
        doubt: Problem,
    ) -> Result<Verdict> {
        match self.workspace(&before.id).await {
            Ok(Some(workspace)) if has_this_wrapper(&workspace, export.lowered()) => {
                Ok(Verdict::stored(workspace))
            }
            Ok(Some(workspace)) if workspace.revision != before.revision => Ok(Verdict::Conflict {
                changes: changes(&before.draft, &workspace.draft),
                workspace,
            }),
            Ok(_) => Err(doubt.next("The workspace is unchanged so far. Apply again.")),
            Err(_) => {
                Err(doubt
                    .next("The write may have happened. Applying again looks before it writes."))
            }
        }
    }
}

fn is_empty(workspace: &Workspace) -> bool {
    workspace.draft["steps"]
        .as_object()
        .is_none_or(Map::is_empty)
}

/// Whether the workspace has this wrapper already.
fn has_this_wrapper(workspace: &Workspace, lowered: &Lowered) -> bool {
    let mut patched = workspace.draft.clone();
    json_patch::patch(&mut patched, &patch(lowered, &workspace.draft)).is_ok()
        && is_stored_as(&patched, &workspace.draft)
}

/// Whether it has a wrapper of another capability, or another wrapper of this one.
fn has_another_wrapper(workspace: &Workspace, export: &Export) -> bool {
    let (capability, lowered) = (export.capability(), export.lowered());
    match workspace.capability_name() {
        Ok(wrapped) if wrapped == capability.name => {
            !has_name_of(lowered, capability, &workspace.draft)
                && !replaced_edits(lowered, capability, &workspace.draft).is_empty()
        }
        Ok(_) => true,
        Err(_) => false,
    }
}

/// Why the workspace must not be written to yet.
fn objection(destination: &Destination, export: &Export, workspace: &Workspace) -> Option<Verdict> {
    let capability = export.capability();
    let conflict = |changes| Verdict::Conflict {
        workspace: workspace.clone(),
        changes,
    };
    let replaced = if is_empty(workspace) {
        Vec::new()
    } else {
        replaced_edits(export.lowered(), capability, &workspace.draft)
    };
    if let Some(seen) = &destination.last_seen
        && seen.revision != workspace.revision
    {
        return Some(conflict(match &seen.draft {
            Some(draft) => changes(draft, &workspace.draft),
            None => replaced
                .iter()
                .map(|part| format!("{part} differs from the scaffold"))
                .collect(),
        }));
    }
    if let Ok(other) = workspace.capability_name()
        && other != capability.name
    {
        return Some(conflict(vec![format!(
            "it wraps {other}, not {}",
            capability.name
        )]));
    }
    let needs_consent = !replaced.is_empty() && !destination.replace_edits;
    needs_consent.then(|| Verdict::Edited {
        workspace: workspace.clone(),
        replaced,
    })
}

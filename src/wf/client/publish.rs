//! Saves a workspace as a wrapper. wf would overwrite an existing version without a word, so this looks first.

use serde_json::{Value, json};

use super::{Client, RpcFailure};
use crate::capability::{ArtifactVersion, Workspace};
use crate::json::text_at;
use crate::problem::{Problem, Result, problem};
use crate::wf::Draft;

/// How many taken versions past the newest listed one are looked at.
const MAX_PROBES: usize = 1000;

impl Client<'_> {
    /// Gives the name of the new wrapper.
    pub(super) async fn publish(
        &self,
        workspace: &Workspace,
        artifact: &str,
        draft: &Draft,
    ) -> Result<String> {
        let saved = ArtifactVersion {
            artifact_id: artifact.to_owned(),
            version: self.free_version(artifact).await?,
        };
        let params = json!({
            "workspace_id": workspace.id,
            "artifact_id": artifact,
            "version": saved.version,
            "title": draft.name,
            "outcomes": draft.outcomes,
        });
        match self.rpc("draft_workspaces.create_wrapper", params).await {
            Ok(reply) if reply["saved"] == false || reply["status"] == "invalid" => {
                let reason =
                    text_at(&reply["diagnostics"][0], "message").unwrap_or("no reason given");
                return Err(problem!("did not save the wrapper: {reason}"));
            }
            Ok(_) => {}
            Err(RpcFailure::Lost(lost)) => self.look_after_publishing(&saved, lost).await?,
            Err(refusal) => return Err(refusal.into()),
        }
        Ok(saved.name())
    }

    /// After a lost reply: succeeds if the wrapper was saved all the same.
    async fn look_after_publishing(&self, saved: &ArtifactVersion, lost: Problem) -> Result<()> {
        let version = saved.version;
        match self.artifact(&saved.artifact_id, version).await {
            Ok(Some(_)) => Ok(()),
            Ok(None) => Err(lost.next("Nothing is saved so far. Publish again.")),
            Err(_) => Err(lost.next(format_args!(
                "Version {version} may have been saved: look before you publish again."
            ))),
        }
    }

    async fn artifact(&self, id: &str, version: u64) -> Result<Option<Value>> {
        self.look_up(
            "artifacts.inspect",
            json!({"artifact_id": id, "version": version}),
        )
        .await
    }

    /// The catalog lists wrappers only, so each version after the newest there is looked up too.
    async fn free_version(&self, artifact: &str) -> Result<u64> {
        let prefix = format!("workflow.{artifact}.v");
        let rows = self.rows(json!({"source_id": "workflow"})).await?;
        let newest: Option<u64> = rows
            .iter()
            .filter_map(|row| text_at(row, "name")?.strip_prefix(&prefix)?.parse().ok())
            .max();
        for version in (newest.unwrap_or(0).saturating_add(1)..u64::MAX).take(MAX_PROBES) {
            if self.artifact(artifact, version).await?.is_none() {
                return Ok(version);
            }
        }
        Err(
            problem!("has no free version of {artifact} among the next {MAX_PROBES}")
                .next("Publish under another name."),
        )
    }
}

//! Saves a workspace as a wrapper. wf would overwrite an existing version without a word, so this looks first.

use std::collections::BTreeMap;

use serde_json::json;

use super::artifacts::Artifact;
use super::{Client, Published, RpcFailure};
use crate::capability::{ArtifactVersion, Workspace};
use crate::json::text_at;
use crate::problem::{Problem, Result, problem};
use crate::wf::ids::spare_id;
use crate::wf::{Draft, Export, artifact_id};

/// The artifact that a wrapper is to be saved as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Publication {
    /// Its own name, made unique if another wrapper has that.
    UnderOwnName,
    As(String),
}

/// An artifact that can take the wrapper.
pub struct ArtifactPlace {
    id: String,
    newest: Option<Artifact>,
    /// The capability that the artifact wraps, if that is another tool than the export's.
    pub other_capability: Option<String>,
}

impl ArtifactPlace {
    pub fn id(&self) -> &str {
        &self.id
    }

    fn is_own(&self, export: &Export) -> bool {
        self.newest.as_ref().is_some_and(|newest| {
            self.other_capability.is_none() && newest.title() == Some(&export.lowered().draft.name)
        })
    }
}

impl Client<'_> {
    pub(super) async fn place_for(
        &self,
        export: &Export,
        publication: &Publication,
    ) -> Result<ArtifactPlace> {
        let listed = self.listed_wrappers().await?;
        let look_at = async |id: String| -> Result<ArtifactPlace> {
            let newest = self.newest_artifact(&id, &listed).await?;
            let wrapped = newest.as_ref().and_then(Artifact::wrapped);
            let other_capability = match wrapped {
                Some(name) if !self.is_same_tool_as(export, &name).await? => Some(name),
                _ => None,
            };
            Ok(ArtifactPlace {
                id,
                newest,
                other_capability,
            })
        };
        if let Publication::As(id) = publication {
            return look_at(id.clone()).await;
        }
        let usual = look_at(artifact_id(export)).await?;
        if usual.is_own(export) {
            return Ok(usual);
        }
        // A wrapper that once had to take the spare id stays there.
        let spare = look_at(spare_id(&usual.id, export)).await?;
        let are_both_free = usual.newest.is_none() && spare.newest.is_none();
        Ok(if are_both_free { usual } else { spare })
    }

    /// A tool has a new name in wf once it is renamed, or once `serve` stands in front of it. Then
    /// its source no longer has the old one.
    async fn is_same_tool_as(&self, export: &Export, wf_name: &str) -> Result<bool> {
        let name = &export.capability().name;
        if name == wf_name {
            return Ok(true);
        }
        let [source, old_source] = [name, wf_name].map(|name| Some(name.rsplit_once('.')?.0));
        Ok(source == old_source && self.capability(wf_name).await?.is_none())
    }

    /// Makes no version if the newest says the same.
    pub(super) async fn publish(
        &self,
        workspace: &Workspace,
        place: ArtifactPlace,
        draft: &Draft,
    ) -> Result<Published> {
        if let Some(newest) = &place.newest
            && let Some(compiled) = self.compile(workspace).await?
            && newest.is_same_as(&compiled)
        {
            return Ok(Published {
                saved: newest.saved.clone(),
                is_new: false,
            });
        }
        let saved = ArtifactVersion {
            artifact_id: place.id,
            version: place.newest.map_or(1, |newest| newest.saved.version + 1),
        };
        self.save_wrapper(workspace, &saved, draft).await?;
        Ok(Published {
            saved,
            is_new: true,
        })
    }

    async fn save_wrapper(
        &self,
        workspace: &Workspace,
        saved: &ArtifactVersion,
        draft: &Draft,
    ) -> Result<()> {
        // Some time has passed since the version was found free.
        if self.artifact(saved.clone()).await?.is_some() {
            return Err(
                problem!("{} was published by someone else just now", saved.name())
                    .next("Publish again."),
            );
        }
        let params = json!({
            "workspace_id": workspace.id,
            "artifact_id": saved.artifact_id,
            "version": saved.version,
            "title": draft.name,
            "outcomes": draft.outcomes,
        });
        match self.rpc("draft_workspaces.create_wrapper", params).await {
            Ok(reply) if reply["saved"] == false || reply["status"] == "invalid" => {
                let reason =
                    text_at(&reply["diagnostics"][0], "message").unwrap_or("no reason given");
                Err(problem!("did not save the wrapper: {reason}"))
            }
            Ok(_) => Ok(()),
            Err(RpcFailure::Lost(lost)) => self.look_after_publishing(saved, lost).await,
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// After a lost reply: succeeds if the wrapper was saved all the same.
    async fn look_after_publishing(&self, saved: &ArtifactVersion, lost: Problem) -> Result<()> {
        let version = saved.version;
        match self.artifact(saved.clone()).await {
            Ok(Some(_)) => Ok(()),
            Ok(None) => Err(lost.next("Nothing is saved so far. Publish again.")),
            Err(_) => Err(lost.next(format_args!(
                "Version {version} may have been saved. Publishing again looks first."
            ))),
        }
    }

    /// Whether the workspace holds just what was last published from it, so that replacing its
    /// draft loses nobody's work. Our versions have the draft's name for a title.
    pub(super) async fn is_as_last_published(&self, workspace: &Workspace) -> Result<bool> {
        let mut newest_versions = BTreeMap::new();
        for row in self.listed_wrappers().await? {
            if workspace.draft["name"] == row.title {
                let newest = newest_versions.entry(row.saved.artifact_id).or_default();
                *newest = row.saved.version.max(*newest);
            }
        }
        if newest_versions.is_empty() {
            return Ok(false);
        }
        let Some(compiled) = self.compile(workspace).await? else {
            return Ok(false);
        };
        for (artifact_id, version) in newest_versions {
            let artifact = self
                .artifact(ArtifactVersion {
                    artifact_id,
                    version,
                })
                .await?;
            if artifact.is_some_and(|artifact| artifact.has_plan_of(&compiled)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

//! Looks up the wrappers that wf has saved.

use serde_json::{Value, json};

use super::{Client, RpcFailure};
use crate::capability::{ArtifactVersion, Workspace};
use crate::json::{text_at, typed};
use crate::problem::{Result, problem};
use crate::wf::draft::CALL;

/// How many taken versions past the newest listed one are looked at.
const MAX_PROBES: usize = 1000;

/// One version of an artifact, as wf describes it.
pub struct Artifact {
    pub saved: ArtifactVersion,
    described: Value,
}

/// A row of the catalog for a saved wrapper.
pub struct ListedWrapper {
    pub saved: ArtifactVersion,
    pub title: String,
}

/// What wf would save of a workspace.
pub struct Compiled(Value);

impl Artifact {
    pub fn title(&self) -> Option<&str> {
        text_at(&self.described, "title")
    }

    /// The capability that its `call` step uses, if it has such a step.
    pub fn wrapped(&self) -> Option<String> {
        let nodes = self.described["plan"]["nodes"].as_array()?;
        let call = nodes.iter().find(|node| node["id"] == CALL)?;
        let inner = || typed::<ArtifactVersion>(call["workflow"].clone()).ok();
        let named = text_at(call, "node").map(str::to_owned);
        named.or_else(|| Some(inner()?.name()))
    }

    fn requirements(&self) -> impl Iterator<Item = &Value> {
        let listed = self.described["required_capabilities"].as_array();
        listed.into_iter().flatten()
    }

    /// The sources that a deployment of it must bind.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.requirements()
            .filter_map(|required| text_at(&required["ref"], "source"))
    }

    /// The saved wrappers that it calls.
    pub fn dependencies(&self) -> impl Iterator<Item = ArtifactVersion> {
        let nodes = self.described["plan"]["nodes"].as_array();
        let nodes = nodes.into_iter().flatten();
        nodes.filter_map(|node| typed(node.get("workflow")?.clone()).ok())
    }

    pub fn has_plan_of(&self, compiled: &Compiled) -> bool {
        let plan = &self.described["plan"];
        !plan.is_null() && *plan == compiled.0["compiled_plan"]
    }

    /// A deployment refuses to run once the schemas differ from those that were saved with the
    /// plan, so the same plan on other schemas is worth a version.
    pub fn is_same_as(&self, compiled: &Compiled) -> bool {
        let now = compiled.0["required_capabilities"].as_object();
        let is_unchanged = |now: &Value| {
            let keys = ["ref", "input_schema_hash", "output_schema_hash"];
            self.requirements()
                .any(|saved| keys.iter().all(|key| saved[key] == now[key]))
        };
        self.has_plan_of(compiled) && now.into_iter().flatten().all(|(_, now)| is_unchanged(now))
    }
}

impl Client<'_> {
    pub(super) async fn listed_wrappers(&self) -> Result<Vec<ListedWrapper>> {
        let listed = |row: &Value| {
            Some(ListedWrapper {
                saved: ArtifactVersion::from_name(text_at(row, "name")?)?,
                title: text_at(row, "title").unwrap_or_default().to_owned(),
            })
        };
        let rows = self.rows(json!({"source_id": "workflow"})).await?;
        Ok(rows.iter().filter_map(listed).collect())
    }

    pub(super) async fn artifact(&self, saved: ArtifactVersion) -> Result<Option<Artifact>> {
        let params = json!({"artifact_id": saved.artifact_id, "version": saved.version});
        let described = self.look_up("artifacts.inspect", params).await?;
        Ok(described.map(|described| Artifact { saved, described }))
    }

    /// The catalog lists wrappers only, so each version after the newest there is looked up too.
    pub(super) async fn newest_artifact(
        &self,
        id: &str,
        listed: &[ListedWrapper],
    ) -> Result<Option<Artifact>> {
        let own = listed.iter().filter(|row| row.saved.artifact_id == id);
        let newest_listed = own.map(|row| row.saved.version).max();
        let mut newest = None;
        for version in (newest_listed.unwrap_or(1)..u64::MAX).take(MAX_PROBES) {
            let artifact_id = id.to_owned();
            match self
                .artifact(ArtifactVersion {
                    artifact_id,
                    version,
                })
                .await?
            {
                Some(found) => newest = Some(found),
                None if Some(version) == newest_listed => {
                    return Err(
                        problem!("lists version {version} of {id}, and does not have it")
                            .next("Publish again, or under another name."),
                    );
                }
                None => return Ok(newest),
            }
        }
        Err(
            problem!("has no free version of {id} among the next {MAX_PROBES}")
                .next("Publish under another name."),
        )
    }

    /// None if wf cannot compile it.
    pub(super) async fn compile(&self, workspace: &Workspace) -> Result<Option<Compiled>> {
        let params = json!({"workspace_id": workspace.id});
        match self.rpc("draft_workspaces.compile", params).await {
            Ok(compiled) => Ok(Some(Compiled(compiled))),
            Err(RpcFailure::Lost(problem)) => Err(problem),
            Err(_) => Ok(None),
        }
    }
}

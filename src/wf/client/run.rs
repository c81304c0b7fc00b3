//! Runs a published wrapper. Calling it as a capability gives only the run's status, so this goes
//! through a deployment, which gives the outcome.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;

use serde_json::{Map, Value, json};

use super::artifacts::Artifact;
use super::{Client, RpcFailure};
use crate::capability::ArtifactVersion;
use crate::json::{take, text_at};
use crate::problem::{Problem, Result, problem};
use crate::text::nearest_name;
use crate::wf::{WfAnswer, check_id};

/// Starts the id of each deployment that is made here, so that none is taken for a person's own.
const DEPLOYMENT_PREFIX: &str = "wrapwright";

/// How a person names a published wrapper.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WrapperName {
    Version(ArtifactVersion),
    /// The newest version of this artifact.
    Newest(String),
}

#[derive(Debug, Clone)]
pub struct RealRun {
    pub wrapper: ArtifactVersion,
    pub run_id: Option<String>,
    /// A failure is in wf's words.
    pub result: Result<WfAnswer, String>,
}

impl FromStr for WrapperName {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self> {
        check_id(name)?;
        let version = ArtifactVersion::from_name(name);
        Ok(version.map_or_else(|| Self::Newest(name.to_owned()), Self::Version))
    }
}

impl RealRun {
    fn read(wrapper: ArtifactVersion, mut reply: Value) -> Self {
        let result = match (text_at(&reply, "status"), text_at(&reply, "outcome")) {
            (Some("completed"), Some(outcome)) => Ok(WfAnswer {
                outcome: outcome.to_owned(),
                output: take(&mut reply, "output"),
            }),
            _ => Err(why_it_did_not_complete(&reply)),
        };
        Self {
            wrapper,
            run_id: text_at(&reply, "run_id").map(str::to_owned),
            result,
        }
    }

    pub fn to_json(&self) -> Value {
        let mut json = match &self.result {
            Ok(WfAnswer { outcome, output }) => {
                json!({"status": "completed", "outcome": outcome, "output": output})
            }
            Err(error) => json!({"status": "failed", "error": error}),
        };
        json["wrapper"] = self.wrapper.name().into();
        json["run_id"] = self.run_id.clone().into();
        json
    }
}

fn why_it_did_not_complete(reply: &Value) -> String {
    let diagnostic = || text_at(&reply["diagnostics"][0], "message");
    match text_at(reply, "error").or_else(diagnostic) {
        Some(said) => said.to_owned(),
        None => format!("the run ended with the status {}", reply["status"]),
    }
}

impl Client<'_> {
    pub async fn run(&self, name: WrapperName, input: Map<String, Value>) -> Result<RealRun> {
        let artifact = self.published(name).await?;
        let wrapper = artifact.saved.clone();
        let deployment = self.deploy(artifact).await?;
        let params = json!({"deployment_id": deployment, "workflow_input": input});
        match self.rpc("runs.start", params).await {
            Ok(reply) => Ok(RealRun::read(wrapper, reply)),
            Err(RpcFailure::Lost(lost)) => Err(lost.next("The tool may have run all the same.")),
            Err(refusal) => Err(refusal.into()),
        }
    }

    async fn published(&self, name: WrapperName) -> Result<Artifact> {
        let listed = self.listed_wrappers().await?;
        let (found, written) = match name {
            WrapperName::Version(saved) => (self.artifact(saved.clone()).await?, saved.name()),
            WrapperName::Newest(id) => (self.newest_artifact(&id, &listed).await?, id),
        };
        found.ok_or_else(|| {
            let ids = listed.iter().map(|row| row.saved.artifact_id.as_str());
            let problem = problem!("has no published wrapper {written}");
            match nearest_name(&written, ids) {
                Some(near) => problem.next(format_args!("Did you mean {}?", near.name)),
                None => problem.next("Publish it with `wrapwright apply --publish-all`."),
            }
        })
    }

    /// Gives the id of this version's deployment, which is made the first time.
    async fn deploy(&self, artifact: Artifact) -> Result<String> {
        let ArtifactVersion {
            artifact_id,
            version,
        } = artifact.saved.clone();
        let id = format!("{DEPLOYMENT_PREFIX}.{artifact_id}.v{version}");
        let params = json!({"deployment_id": id});
        match self.look_up("deployments.inspect", params).await? {
            Some(old)
                if old["artifact_id"] == artifact_id && old["artifact_version"] == version => {}
            Some(_) => {
                return Err(problem!("has a deployment {id} of another wrapper")
                    .next("Delete that deployment, or run it with wf."));
            }
            None => {
                let deployment = json!({
                    "id": id,
                    "artifact_id": artifact_id,
                    "artifact_version": version,
                    "bindings": self.bindings(artifact).await?,
                });
                self.rpc("deployments.save", json!({"deployment": deployment}))
                    .await?;
            }
        }
        Ok(id)
    }

    /// Binds each source to itself: those of the wrapper, and those of the wrappers inside it.
    async fn bindings(&self, outermost: Artifact) -> Result<BTreeMap<String, String>> {
        let mut bindings = BTreeMap::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![outermost];
        while let Some(artifact) = waiting.pop() {
            let sources = artifact.sources();
            bindings.extend(sources.map(|source| (source.to_owned(), source.to_owned())));
            let inner: Vec<ArtifactVersion> = artifact.dependencies().collect();
            for saved in inner {
                if seen.insert(saved.name()) {
                    waiting.extend(self.artifact(saved).await?);
                }
            }
        }
        Ok(bindings)
    }
}

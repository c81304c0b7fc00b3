//! What came of applying a wrapper.

use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use crate::capability::{ArtifactVersion, Workspace};
use crate::json::text_at;
use crate::wf::Unserved;

#[derive(Debug, Clone, PartialEq)]
pub struct Applied {
    pub workspace: Workspace,
    pub published: Option<Published>,
}

/// The version that has the wrapper.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Published {
    pub saved: ArtifactVersion,
    /// False if it said the same already, so that no version was made.
    pub is_new: bool,
}

/// Every verdict but `Applied` leaves the workspace's draft as it was.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Applied(Applied),
    /// With wf's reasons.
    Invalid(Vec<String>),
    Unserved(Unserved),
    /// The artifact that the person named holds the wrapper of another capability.
    Taken {
        artifact: String,
        capability: String,
    },
    /// The workspace has edits that the wrapper would replace.
    Edited {
        workspace: Workspace,
        replaced: Vec<PointerBuf>,
    },
    Conflict {
        workspace: Workspace,
        changes: Vec<String>,
    },
}

impl Verdict {
    pub(super) fn stored(workspace: Workspace) -> Self {
        Self::Applied(Applied {
            workspace,
            published: None,
        })
    }

    /// From a reply in which wf calls the draft invalid.
    pub(super) fn invalid(reply: &Value) -> Self {
        let diagnostics = reply["diagnostics"].as_array().into_iter().flatten();
        Self::Invalid(diagnostics.map(in_words).collect())
    }

    pub fn heading(&self) -> String {
        match self {
            Self::Applied(Applied {
                workspace,
                published,
            }) => {
                let (id, revision) = (&workspace.id, workspace.revision);
                let applied = format!("Applied to workspace {id} at revision {revision}");
                match published {
                    Some(Published {
                        saved,
                        is_new: true,
                    }) => {
                        format!("{applied}, and published as {}", saved.name())
                    }
                    Some(Published { saved, .. }) => format!(
                        "Unchanged: it is published as {} already, so no new version was made",
                        saved.name()
                    ),
                    None => applied,
                }
            }
            Self::Invalid(_) => "wf rejects the draft".to_owned(),
            Self::Unserved(unserved) => unserved.heading(),
            Self::Taken {
                artifact,
                capability,
            } => format!("The artifact {artifact} wraps {capability}"),
            Self::Edited { workspace, .. } => {
                format!(
                    "Workspace {} has edits that this would replace",
                    workspace.id
                )
            }
            Self::Conflict { workspace, .. } => {
                format!(
                    "Conflict: workspace {} is now at revision {}",
                    workspace.id, workspace.revision
                )
            }
        }
    }

    pub fn details(&self) -> Vec<String> {
        match self {
            Self::Applied(_) => Vec::new(),
            Self::Invalid(reasons) => reasons.clone(),
            Self::Unserved(unserved) => unserved.advice(),
            Self::Taken { .. } => {
                vec!["Two tools never share one. Publish under another name.".to_owned()]
            }
            Self::Edited { replaced, .. } => replaced.iter().map(PointerBuf::to_string).collect(),
            Self::Conflict { changes, .. } => changes.clone(),
        }
    }
}

fn in_words(diagnostic: &Value) -> String {
    let reason = text_at(diagnostic, "message").unwrap_or("no reason given");
    let path = text_at(diagnostic, "path").filter(|path| !path.is_empty());
    match path.or(text_at(diagnostic, "step_id")) {
        Some(place) => format!("{place}: {reason}"),
        None => reason.to_owned(),
    }
}

//! What came of applying a wrapper.

use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use crate::capability::{ArtifactVersion, Workspace};
use crate::json::text_at;
use crate::review::Concern;
use crate::wf::{Lowered, Unserved};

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

/// One of wf's reasons for rejecting a draft, and the decision that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub concern: Concern,
    pub message: String,
}

/// Every verdict but `Applied` leaves the workspace's draft as it was.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Applied(Applied),
    Invalid(Vec<Diagnostic>),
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
    pub(super) fn invalid(reply: &Value, lowered: &Lowered) -> Self {
        let listed = reply["diagnostics"]
            .as_array()
            .filter(|listed| !listed.is_empty());
        // A rejection without a reason is still shown as one.
        let listed = listed.map_or(&[Value::Null][..], Vec::as_slice);
        Self::Invalid(
            listed
                .iter()
                .map(|said| Diagnostic::read(said, lowered))
                .collect(),
        )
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
            Self::Invalid(diagnostics) => {
                let line = |found: &Diagnostic| format!("{}: {}", found.concern, found.message);
                diagnostics.iter().map(line).collect()
            }
            Self::Unserved(unserved) => unserved.advice(),
            Self::Taken { .. } => {
                vec!["Two tools never share one. Publish under another name.".to_owned()]
            }
            Self::Edited { replaced, .. } => replaced.iter().map(PointerBuf::to_string).collect(),
            Self::Conflict { changes, .. } => changes.clone(),
        }
    }
}

impl Diagnostic {
    fn read(said: &Value, lowered: &Lowered) -> Self {
        let path = text_at(said, "path").filter(|path| !path.is_empty());
        let step_in_path = || path?.strip_prefix("steps.")?.split('.').next();
        let step = text_at(said, "step_id").or_else(step_in_path);
        let reason = text_at(said, "message").unwrap_or("no reason given");
        Self {
            concern: step
                .and_then(|step| concern_of(step, lowered))
                .unwrap_or(Concern::Call),
            message: match path {
                Some(path) => format!("{reason} (at {path})"),
                None => reason.to_owned(),
            },
        }
    }
}

fn concern_of(step: &str, lowered: &Lowered) -> Option<Concern> {
    // wf numbers the clauses of a deciding step, as in `route_ok_2`.
    let unnumbered = || lowered.concerns.get(step.rsplit_once('_')?.0);
    lowered.concerns.get(step).or_else(unnumbered).cloned()
}

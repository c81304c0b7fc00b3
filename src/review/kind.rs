//! The three kinds of wrapper.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A file spells it with two keys, `runs_on` and `unchanged`. This reads and writes the first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "RunsOn", into = "RunsOn")]
pub enum WrapperKind {
    /// Its patch does all the work, in steps of wf.
    #[default]
    OnWf,
    /// `serve` does the work. Its patch calls that served tool.
    Served,
    /// `serve` may shape its inputs, and hands on its results as they are. It has no patch.
    PassedOn,
}

/// The place where a wrapper runs.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum RunsOn {
    Wf,
    Serve,
}

impl WrapperKind {
    /// The name of the place where it runs.
    pub fn place(self) -> &'static str {
        if self.is_on_wf() { "wf" } else { "serve" }
    }

    pub fn is_on_wf(&self) -> bool {
        *self == Self::OnWf
    }

    pub fn is_passed_on(self) -> bool {
        self == Self::PassedOn
    }
}

impl From<RunsOn> for WrapperKind {
    fn from(place: RunsOn) -> Self {
        match place {
            RunsOn::Wf => Self::OnWf,
            RunsOn::Serve => Self::Served,
        }
    }
}

impl From<WrapperKind> for RunsOn {
    fn from(kind: WrapperKind) -> Self {
        if kind.is_on_wf() {
            Self::Wf
        } else {
            Self::Serve
        }
    }
}

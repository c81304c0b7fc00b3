//! What the screen is opened on. The arguments are validated into these types once, and moved from here.

use std::path::PathBuf;
use std::time::Duration;

use super::Keymap;
use crate::capability::RecordedCall;
use crate::hints::ControlNames;
use crate::review::WrapperKind;
use crate::source::{Server, Source};
use crate::store::Library;

pub struct Launch {
    /// None for the start screen.
    pub source: Option<Source>,
    pub opening: Opening,
    pub options: Options,
    pub library: Library,
    pub keymap: Keymap,
}

/// What is to happen once the source has loaded.
#[derive(Default)]
pub struct Opening {
    /// A draft workspace to open, on a wf source.
    pub workspace: Option<String>,
    /// The capability to go straight to.
    pub tool: Option<String>,
    /// The name in the review that the person gave.
    pub reviewed_name: Option<String>,
    /// A bare result is for the first review that is opened. Calls that name their tool stay, for
    /// every list that is loaded.
    pub calls: Vec<RecordedCall>,
}

/// What holds for as long as the screen is open.
pub struct Options {
    /// Whether the person came without a source, and so has a start screen to go back to.
    pub has_start: bool,
    pub control_names: ControlNames,
    /// Where a new review runs, if the person has said so or has named a wf.
    pub kind: Option<WrapperKind>,
    pub wf_url: String,
    pub wf_headers: Vec<(String, String)>,
    pub source_id: Option<String>,
    pub config: Option<PathBuf>,
    pub token_folder: Option<PathBuf>,
    pub timeout: Duration,
}

impl Options {
    /// Where a new review from this source runs. Someone who comes with an MCP server may have no wf.
    pub fn default_kind(&self, server: Option<&Server>) -> WrapperKind {
        let is_mcp_server = server.is_some_and(|server| !server.is_wf());
        self.kind.unwrap_or(if is_mcp_server {
            WrapperKind::Served
        } else {
            WrapperKind::OnWf
        })
    }
}

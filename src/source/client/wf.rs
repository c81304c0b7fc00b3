//! How wf is to start `serve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::launch::Launch;
use super::written::WrittenServer;
use crate::json::text_at;
use crate::source::{Server, absolute, find_configured, read_json};
use crate::wf::ServeTransport;

const WF_CONFIGURATION: &str = "wf.config.json";
/// Stands for a server that is not known, because the tools came from a file or from wf.
const UNKNOWN_SERVER: &str = "SERVER_COMMAND";

/// The reviews that `serve` would offer to wf, and the server behind them.
#[derive(Debug, Clone)]
pub struct ServedFrom {
    pub reviews: PathBuf,
    pub server: Option<Arc<Server>>,
}

impl ServedFrom {
    /// Without an MCP server, it takes the one that wf's configuration in this folder has under `source_id`.
    pub(in crate::source) fn transport(&self, source_id: Option<&str>) -> ServeTransport {
        let options = || vec!["--review".to_owned(), absolute(&self.reviews)];
        let launch = |server| Launch::new(None, options(), server).ok();
        let given = self
            .server
            .as_ref()
            .and_then(|server| server.as_written().ok());
        let configured = || {
            let entry = find_configured(source_id?, Some(WF_CONFIGURATION.as_ref())).ok()?;
            entry.as_written().ok()
        };
        let unknown = || {
            let mut launch = launch(WrittenServer::command(UNKNOWN_SERVER, &[]))?;
            launch.notes.push(format!(
                "Write the server's command in place of {UNKNOWN_SERVER}."
            ));
            Some(launch)
        };
        let found = given.and_then(launch).or_else(|| launch(configured()?));
        let launch = found.or_else(unknown).unwrap_or_default();
        ServeTransport {
            command: json!({"command": launch.command, "args": launch.args, "env": launch.env}),
            store_root: self.store_root(),
            notes: launch.notes,
        }
    }

    /// Where wf keeps its lists of tools, if its configuration is at hand and says so.
    fn store_root(&self) -> Option<String> {
        let own = self
            .server
            .as_ref()
            .and_then(|server| server.config.as_deref());
        let root_in = |file: &Path| {
            let server = &read_json(file, Ok).ok()?["server"];
            let stores = [&server["stores"]["catalog_cache"], &server["store"]];
            stores
                .into_iter()
                .find_map(|store| text_at(store, "root"))
                .map(str::to_owned)
        };
        own.and_then(root_in)
            .or_else(|| root_in(WF_CONFIGURATION.as_ref()))
    }
}

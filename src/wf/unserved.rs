//! What to tell a person whose wf does not have the tool that `serve` makes of their review.

use serde_json::json;

use crate::json::{FILE_WIDTH, pretty};

/// Stands for a source id that nobody has chosen yet.
const UNKNOWN_SOURCE: &str = "PROVIDER.ACCOUNT";
/// wf reads a source's tools from its store, and only as it starts.
const REFRESH: &str = "Then run `wf-mcp refresh` for that source, restart wf, and apply again.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unserved {
    /// The served tool's name, with the source id in front if that is known.
    pub wf_name: String,
    pub shortfall: Shortfall,
    /// The arguments with which wf is to start this program.
    pub serve_arguments: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortfall {
    NotListed,
    /// wf has a tool of that name, straight from its server.
    NotThroughServe,
    /// wf lists the tool as another version of the review made it.
    Stale,
}

impl Unserved {
    pub fn heading(&self) -> String {
        let name = &self.wf_name;
        match self.shortfall {
            Shortfall::NotListed => {
                format!("The review runs on serve, and wf does not list {name}")
            }
            Shortfall::NotThroughServe => {
                format!("The review runs on serve, and wf has {name} straight from its server")
            }
            Shortfall::Stale => format!("wf lists {name} as another version of the review made it"),
        }
    }

    pub fn advice(&self) -> Vec<String> {
        if self.shortfall == Shortfall::Stale {
            return vec![
                "Save the review where serve reads it.".to_owned(),
                REFRESH.to_owned(),
            ];
        }
        let mut lines = vec!["Put this under server.sources in wf's configuration:".to_owned()];
        lines.extend(self.source_entry().lines().map(str::to_owned));
        lines.push(REFRESH.to_owned());
        lines
    }

    fn source_entry(&self) -> String {
        // A served name has no dot, so all before the last one is the source id.
        let id = self
            .wf_name
            .rsplit_once('.')
            .map_or(UNKNOWN_SOURCE, |(id, _)| id);
        let (provider, account) = id.split_once('.').unwrap_or((id, "default"));
        let entry = json!({
            "kind": "mcp",
            "id": id,
            "provider": provider,
            "account": account,
            "transport": {
                "kind": "stdio",
                "command": env!("CARGO_PKG_NAME"),
                "args": self.serve_arguments,
            },
        });
        pretty(&entry, FILE_WIDTH)
    }
}

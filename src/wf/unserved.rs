//! What to tell a person whose wf does not have the tool that `serve` makes of their review.

use serde_json::{Value, json};

use crate::json::{FILE_WIDTH, pretty};

/// Stands for a source id that nobody has chosen yet.
const UNKNOWN_SOURCE: &str = "PROVIDER.ACCOUNT";
const DEFAULT_STORE: &str = ".wf_store";
/// wf reads a source's tools from its store, and only as it starts. The command that fills the
/// store cannot read wf's configuration, and needs a file of its own.
const REFRESH: &str =
    "Run `wf-mcp --config connections.json refresh`, restart wf, and apply again.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unserved {
    /// The served tool's name, with the source id in front if that is known.
    pub wf_name: String,
    pub shortfall: Shortfall,
    pub transport: Box<ServeTransport>,
}

/// How wf is to start `serve`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServeTransport {
    /// An object with `command`, `args` and `env`.
    pub command: Value,
    pub store_root: Option<String>,
    /// What the person must still fill in.
    pub notes: Vec<String>,
}

/// A served name has no dot, so all before the last one is the source id.
pub fn source_id_of(wf_name: &str) -> Option<&str> {
    Some(wf_name.rsplit_once('.')?.0)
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
        let id = source_id_of(&self.wf_name).unwrap_or(UNKNOWN_SOURCE);
        if self.shortfall == Shortfall::Stale {
            return vec![
                "Save the review where serve reads it.".to_owned(),
                format!("{REFRESH} That is the file with which you added {id}."),
            ];
        }
        let [source, connections] = self.entries(id).map(|entry| pretty(&entry, FILE_WIDTH));
        let mut lines = vec![format!(
            "1. Put this under server.sources in wf's configuration, in place of any {id}:"
        )];
        lines.extend(source.lines().map(str::to_owned));
        lines.push("2. Save this beside it as connections.json. store_root must be wf's server.store.root:".to_owned());
        lines.extend(connections.lines().map(str::to_owned));
        lines.push(format!("3. {REFRESH}"));
        lines.extend(self.transport.notes.iter().cloned());
        lines
    }

    /// The same source for wf, and for `wf-mcp`.
    fn entries(&self, id: &str) -> [Value; 2] {
        let (provider, account) = id.split_once('.').unwrap_or((id, "default"));
        let over_stdio = |key: &str| {
            let mut transport = json!({key: "stdio"});
            json_patch::merge(&mut transport, &self.transport.command);
            transport
        };
        let source = json!({
            "kind": "mcp", "id": id, "provider": provider, "account": account,
            "transport": over_stdio("kind"),
        });
        let connection = json!({
            "id": id, "server": provider, "account": account, "metadata": over_stdio("transport"),
        });
        let store_root = self
            .transport
            .store_root
            .as_deref()
            .unwrap_or(DEFAULT_STORE);
        [
            source,
            json!({"store_root": store_root, "connections": [connection]}),
        ]
    }
}

//! An entry with its variables not expanded, for the entry that is to replace it.

use serde_json::Value;

use super::env_file::read_env_file;
use super::expand::{Expander, Variables};
use super::{Configured, Program};
use crate::json::text_at;
use crate::problem::Result;
use crate::source::client::template::Reference;
use crate::source::client::{EnvFile, McpClient, OldEntry, WrittenEndpoint, WrittenServer};

impl Configured {
    pub fn as_written(&self) -> Result<WrittenServer> {
        let mut expander = Expander::new(&self.context, Variables::ByName);
        let endpoint = self.endpoint(&mut expander);
        let mut endpoint = endpoint.map_err(|problem| self.in_place(problem))?;
        if let WrittenEndpoint::Command(command) = &mut endpoint {
            command.folder = command.folder.take().or(self.context.project.clone());
            for name in self.forwarded_by_codex() {
                let if_set = Reference {
                    name,
                    default: Some(""),
                };
                command
                    .env
                    .entry(name.to_owned())
                    .or_insert(if_set.as_template());
            }
        }
        let old_entry = OldEntry {
            name: self.name.clone(),
            file: self.file.clone(),
            client: self.client(),
            keys: self.entry.as_object().cloned().unwrap_or_default(),
            inputs: self.context.inputs.as_array().cloned().unwrap_or_default(),
            env_file: self.env_file(),
        };
        Ok(WrittenServer {
            endpoint,
            old_entry: Some(old_entry),
        })
    }

    fn forwarded_by_codex(&self) -> impl Iterator<Item = &str> {
        fn name_of(variable: &Value) -> Option<&str> {
            variable.as_str().or(text_at(variable, "name"))
        }
        self.entry["env_vars"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(name_of)
    }

    fn client(&self) -> Option<McpClient> {
        Some(match self.context.program {
            Program::ClaudeCode => McpClient::ClaudeCode,
            Program::ClaudeDesktop => McpClient::ClaudeDesktop,
            Program::Codex => McpClient::Codex,
            Program::Copilot => McpClient::Copilot,
            Program::Opencode => McpClient::Opencode,
            Program::Cursor => McpClient::Cursor,
            Program::Gemini => McpClient::Gemini,
            Program::VsCode => McpClient::VsCode,
            Program::Wf | Program::Windsurf | Program::Zed | Program::Unknown => return None,
        })
    }

    fn env_file(&self) -> Option<EnvFile> {
        let path = self.env_file_at(text_at(&self.entry, "envFile")?).ok()?;
        let names = read_env_file(&path).ok()?.into_keys();
        let names = names
            .filter(|name| self.entry["env"].get(name).is_none())
            .collect();
        Some(EnvFile { path, names })
    }
}

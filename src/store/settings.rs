//! The optional settings file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::Folders;
use crate::json::typed;
use crate::problem::Result;
use crate::source::{Server, read_json};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Keys by action name, in place of that action's own.
    pub keys: BTreeMap<String, Vec<String>>,
    pub control_fields: Vec<String>,
    wf_url: Option<String>,
    #[serde(skip)]
    pub file: PathBuf,
}

impl Settings {
    pub fn load(folders: &Folders) -> Result<Self> {
        let Some(file) = folders
            .config
            .as_ref()
            .map(|folder| folder.join("settings.json"))
            .filter(|file| file.exists())
        else {
            return Ok(Self::default());
        };
        read_json(&file, |value| {
            let settings: Self =
                typed(value).map_err(|problem| problem.next("Correct or remove it."))?;
            Server::wf(settings.wf_url(), &[]).map_err(|problem| problem.at("wf_url"))?;
            Ok(Self {
                file: file.clone(),
                ..settings
            })
        })
    }

    pub fn wf_url(&self) -> &str {
        self.wf_url
            .as_deref()
            .unwrap_or("http://127.0.0.1:8765/rpc")
    }
}

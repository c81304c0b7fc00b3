//! The optional settings file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::Folders;
use crate::hints::ControlNames;
use crate::json::typed;
use crate::problem::Result;
use crate::review::WrapperKind;
use crate::source::{Server, read_json};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Keys by action name, in place of that action's own.
    pub keys: BTreeMap<String, Vec<String>>,
    control_fields: Vec<String>,
    wf_url: Option<String>,
    /// Where a new review of an MCP tool runs.
    #[serde(rename = "runs_on")]
    kind: Option<WrapperKind>,
    #[serde(skip)]
    pub file: PathBuf,
    /// Where sign-ins are kept.
    #[serde(skip)]
    pub token_folder: Option<PathBuf>,
}

impl Settings {
    pub fn load(folders: &Folders) -> Result<Self> {
        let file = folders
            .config
            .as_ref()
            .map(|folder| folder.join("settings.json"));
        let mut settings = Self::default();
        if let Some(file) = file.filter(|file| file.exists()) {
            settings = read_json(&file, Self::from_json)?;
            settings.file = file;
        }
        settings.token_folder = folders.data.as_ref().map(|folder| folder.join("tokens"));
        Ok(settings)
    }

    fn from_json(value: Value) -> Result<Self> {
        let settings: Self =
            typed(value).map_err(|problem| problem.next("Correct or remove it."))?;
        Server::wf(settings.wf_url(), &[]).map_err(|problem| problem.at("wf_url"))?;
        Ok(settings)
    }

    pub fn control_names(&self) -> ControlNames {
        self.control_fields.as_slice().into()
    }

    /// Where new reviews run, if the settings say so or name a wf server.
    pub fn chosen_kind(&self) -> Option<WrapperKind> {
        self.kind
            .or(self.wf_url.as_ref().map(|_| WrapperKind::OnWf))
    }

    pub fn wf_url(&self) -> &str {
        self.wf_url
            .as_deref()
            .unwrap_or("http://127.0.0.1:8765/rpc")
    }
}

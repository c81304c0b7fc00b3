//! Where a capability comes from. With its name, that is its identity. Nothing here is secret.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Capability;
use crate::json::compact;
use crate::text::fingerprint;

/// One tool of one server or file.
#[derive(Debug, Clone)]
pub struct Tool {
    pub origin: Arc<Origin>,
    pub capability: Arc<Capability>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Names it in messages.
    pub label: String,
    pub address: Address,
    /// Whether the person named its folder, and not the file itself.
    #[serde(skip)]
    pub is_found_in_folder: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Address {
    Examples,
    /// By its canonical path.
    File(PathBuf),
    Server(ServerAddress),
    /// Standard input or a pipe, or a server of which only a label was recorded.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerAddress {
    /// A digest of how it is reached and of what it calls itself.
    pub key: String,
    /// Where its command runs.
    pub folder: Option<PathBuf>,
}

/// An origin as a saved review records it. Reviews are shared and moved together with their
/// project, so the path in it is relative to the review's folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OriginStamp {
    /// Names the file or the server in messages.
    pub label: String,
    /// A digest of the address without its path. None if the origin could not be known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    /// The file, or the folder that the server runs in, from the review's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

impl Address {
    /// The file, or the folder that the server runs in.
    fn path(&self) -> Option<&Path> {
        match self {
            Self::File(file) => Some(file),
            Self::Server(server) => server.folder.as_deref(),
            Self::Examples | Self::Unknown => None,
        }
    }

    fn key_without_path(&self) -> Option<String> {
        let described = match self {
            Self::Examples => compact(self),
            Self::File(file) => compact(&file.file_name()?.to_string_lossy()),
            Self::Server(server) => return Some(server.key.clone()),
            Self::Unknown => return None,
        };
        Some(fingerprint(&described))
    }
}

impl Origin {
    pub fn new(label: String, address: Address) -> Self {
        Self {
            label,
            address,
            is_found_in_folder: false,
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.address {
            Address::File(file) => Some(file),
            _ => None,
        }
    }

    /// The key of a server of which only the label is known.
    pub fn key_for_label(label: &str) -> String {
        fingerprint(&compact(&("label", label)))
    }

    fn has_key(&self, key: &str) -> bool {
        let is_server = matches!(self.address, Address::Server(_));
        self.address
            .key_without_path()
            .is_some_and(|own| own == key)
            || is_server && key == Self::key_for_label(&self.label)
    }

    /// Whether an address that was recorded is this one.
    pub fn is_at(&self, recorded: &Address) -> bool {
        recorded.path() == self.address.path()
            && recorded
                .key_without_path()
                .is_some_and(|key| self.has_key(&key))
    }

    /// For a review in `folder`, which is canonical.
    pub fn stamp(&self, folder: &Path) -> OriginStamp {
        let path = self.address.path().map(|path| relative(path, folder));
        OriginStamp {
            // A file's label is its path as it was typed, which would change the review for no reason.
            label: path
                .clone()
                .filter(|_| self.file().is_some())
                .unwrap_or_else(|| self.label.clone()),
            key: self.address.key_without_path(),
            path,
        }
    }
}

impl OriginStamp {
    pub fn is_known(&self) -> bool {
        self.key.is_some()
    }

    /// Whether it names this file or server, if perhaps in another place.
    pub fn is_like(&self, origin: &Origin) -> bool {
        self.key.as_ref().is_some_and(|key| origin.has_key(key))
    }

    /// Whether a review in `folder` with this stamp is from exactly this origin.
    pub fn is_of(&self, origin: &Origin, folder: &Path) -> bool {
        self.is_like(origin)
            && self.path == origin.address.path().map(|path| relative(path, folder))
    }

    /// The file or folder that it names, for a review in `folder`.
    pub fn place(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.join(self.path.as_ref()?))
    }
}

/// With forward slashes, so that every system writes the same.
fn relative(path: &Path, folder: &Path) -> String {
    let relative = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.to_owned());
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}

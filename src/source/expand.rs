//! Expands the variables in a server's configuration and in headers.

use std::path::{Path, PathBuf};

use directories::BaseDirs;

use super::secrets::SecretFinder;
use crate::problem::{Result, problem};

/// Expands `${VAR}`, `${env:VAR}`, `${VAR:-default}`, `${workspaceFolder}` and `${userHome}`.
pub(super) struct Expander<'a> {
    /// The configuration that the text is from, which decides the workspace folder.
    pub file: Option<&'a Path>,
    /// Sees each variable, since its name may be the only sign that its value is a secret.
    pub finder: &'a mut SecretFinder,
}

impl Expander<'_> {
    pub fn expand(&mut self, text: &str) -> Result<String> {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, opened)) = rest.split_once("${")
            && let Some((reference, after)) = opened.split_once('}')
        {
            expanded.push_str(before);
            expanded.push_str(&self.value_of(reference)?);
            rest = after;
        }
        Ok(expanded + rest)
    }

    fn value_of(&mut self, reference: &str) -> Result<String> {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        let name = name.strip_prefix("env:").unwrap_or(name);
        if name.starts_with("input:") {
            return Err(problem!("asks its editor for ${{{name}}}")
                .next("Use an environment variable, as in ${env:NAME}."));
        }
        let found = match name {
            "workspaceFolder" => self
                .workspace_folder()
                .map(|path| path.display().to_string()),
            "userHome" => BaseDirs::new().map(|folders| folders.home_dir().display().to_string()),
            _ => std::env::var(name).ok(),
        };
        // As in a shell, a default also stands in for a value that is empty.
        let value = match default {
            Some(default) if found.as_deref().is_none_or(str::is_empty) => default.to_owned(),
            _ => found.ok_or_else(|| {
                problem!("the variable {name} is not set").next("Set it and try again.")
            })?,
        };
        self.finder.configured(name, &value);
        Ok(value)
    }

    /// The folder that holds `.vscode` or `.cursor`, or else the current one.
    fn workspace_folder(&self) -> Option<PathBuf> {
        if let Some(file) = self.file
            && let Ok(file) = std::path::absolute(file)
            && let Some(folder) = file.parent()
            && (folder.ends_with(".vscode") || folder.ends_with(".cursor"))
        {
            return folder.parent().map(Path::to_owned);
        }
        std::env::current_dir().ok()
    }
}

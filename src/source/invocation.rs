//! How `serve` is started and reached, for all that tells a person so.

use std::path::Path;

use super::server::{Endpoint, Server};

pub const SERVE_PATH: &str = "/mcp";
/// Holds the token that clients of `serve` must show. No server that is started may see it.
pub const SERVE_TOKEN_VARIABLE: &str = "WRAPWRIGHT_SERVE_TOKEN";
/// Stands for a server that is not known, because the tools came from a file or from wf.
const UNKNOWN_SERVER: [&str; 2] = ["--", "SERVER_COMMAND"];

pub fn serve_token() -> Option<String> {
    let token = std::env::var(SERVE_TOKEN_VARIABLE).ok()?;
    Some(token.trim().to_owned()).filter(|token| !token.is_empty())
}

/// The arguments after the program's name. Secrets in them are hidden.
pub fn serve_arguments(reviews: &Path, server: Option<&Server>) -> Vec<String> {
    let mut words = vec!["serve".to_owned(), "--review".to_owned(), absolute(reviews)];
    let naming = server.and_then(Server::naming_arguments);
    words.extend(naming.unwrap_or_else(|| UNKNOWN_SERVER.map(str::to_owned).into()));
    words
}

pub fn absolute(path: &Path) -> String {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute.to_string_lossy().into_owned()
}

impl Server {
    /// None for wf, which `serve` cannot stand in front of.
    pub(super) fn naming_arguments(&self) -> Option<Vec<String>> {
        if let (Some(entry), Some(file)) = (&self.entry, &self.config) {
            let words = ["--server", entry, "--config", &absolute(file)];
            return Some(words.map(str::to_owned).into());
        }
        let mut words = Vec::new();
        match &self.endpoint {
            Endpoint::Wf(_) => return None,
            Endpoint::Stdio(command) => {
                words.extend(["--".to_owned(), command.program.clone()]);
                words.extend(command.args.iter().cloned());
            }
            Endpoint::Mcp(http) => {
                words.extend(["--mcp".to_owned(), http.url.to_string()]);
                for (name, value) in &http.headers {
                    let value = String::from_utf8_lossy(value.as_bytes());
                    words.extend(["--header".to_owned(), format!("{name}: {value}")]);
                }
            }
        }
        Some(words.iter().map(|word| self.secrets.hide(word)).collect())
    }
}

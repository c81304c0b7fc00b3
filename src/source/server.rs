//! How to reach a live server.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::config::expand_typed;
use super::secrets::{SecretFinder, Secrets};
use super::sign_in::SignInOptions;
use crate::http::Http;
use crate::problem::{Problem, Result, problem};

#[derive(Debug, Clone, PartialEq)]
pub struct Server {
    /// Names it in messages, so it holds nothing secret.
    pub label: String,
    pub source_id: Option<String>,
    /// Its name in the configuration that it came from.
    pub(super) entry: Option<String>,
    /// The file of that configuration.
    pub(super) config: Option<PathBuf>,
    /// What to warn of, about how its entry was chosen and read.
    pub notes: Vec<Problem>,
    /// The reviews, and folders of them, that its entry already serves in front of it.
    pub served_reviews: Vec<PathBuf>,
    /// That entry has `--pass-through`.
    pub is_passed_through: bool,
    pub secrets: Secrets,
    pub sign_in: SignInOptions,
    pub(super) token_folder: Option<PathBuf>,
    pub(super) endpoint: Endpoint,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Endpoint {
    Stdio(StdioCommand),
    Mcp(Http),
    Wf(Http),
}

/// The command that starts an MCP server as a child process.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct StdioCommand {
    pub program: String,
    pub args: Vec<String>,
    /// The variables that it gets on top of those it inherits.
    pub env: BTreeMap<String, String>,
    /// Those that it must not inherit.
    pub unset: Vec<String>,
    pub folder: Option<PathBuf>,
}

impl StdioCommand {
    /// None unless it is this program's `serve`, if perhaps behind another such as `env`.
    pub fn arguments_of_serve(&self) -> Option<&[String]> {
        let own_path = std::env::current_exe().unwrap_or_default();
        let is_this_program = |word: &String| {
            Path::new(word) == own_path
                || Path::new(word).file_stem() == Some(env!("CARGO_PKG_NAME").as_ref())
        };
        let mut pairs = [&self.program]
            .into_iter()
            .chain(&self.args)
            .zip(&self.args);
        let position =
            pairs.position(|(before, word)| is_this_program(before) && word == "serve")?;
        self.args.get(position + 1..)
    }
}

/// For a server that `serve` cannot stand in front of, because it is that very `serve`.
pub fn leads_back() -> Problem {
    problem!("leads back to serve itself")
        .next("Name the real server: its command after --, or an entry of its own.")
}

/// Splits each `Name: value`, and expands `${VAR}` in the value.
pub fn parse_headers<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Vec<(String, String)>> {
    let expand = |(name, value): (String, String)| Ok((name, expand_typed(&value)?));
    split_headers(lines)?.into_iter().map(expand).collect()
}

pub(super) fn split_headers<'a>(
    lines: impl Iterator<Item = &'a str>,
) -> Result<Vec<(String, String)>> {
    let mut headers = Vec::new();
    for line in lines.filter(|line| !line.trim().is_empty()) {
        let (name, value) = line
            .split_once(':')
            .ok_or_else(|| problem!("a header has no colon").next("Write it as 'Name: value'."))?;
        headers.push((name.trim().to_owned(), value.trim().to_owned()));
    }
    Ok(headers)
}

impl Server {
    /// The MCP server that a program and its arguments start.
    pub fn command(words: &[String]) -> Result<Self> {
        let (program, args) = words
            .split_first()
            .ok_or_else(|| problem!("no command follows --"))?;
        let command = StdioCommand {
            program: program.clone(),
            args: args.to_vec(),
            ..StdioCommand::default()
        };
        let mut server = Self::stdio(command, SecretFinder::from_environment());
        // `npx` or `python` alone would not tell servers apart.
        let could_name_it =
            |arg: &&String| !arg.starts_with('-') && !arg.contains("://") && !arg.contains('\n');
        if let Some(what) = args.iter().find(could_name_it) {
            server.label = format!("{program} {}", server.secrets.hide_in_label(what));
        }
        Ok(server)
    }

    pub(super) fn stdio(command: StdioCommand, mut finder: SecretFinder) -> Self {
        for (name, value) in &command.env {
            finder.configured(name, value);
        }
        finder.arguments(&command.args);
        Self::new(
            command.program.clone(),
            Endpoint::Stdio(command),
            finder.finish(),
        )
    }

    fn new(label: String, endpoint: Endpoint, secrets: Secrets) -> Self {
        Self {
            label,
            source_id: None,
            entry: None,
            config: None,
            notes: Vec::new(),
            served_reviews: Vec::new(),
            is_passed_through: false,
            secrets,
            sign_in: SignInOptions::default(),
            token_folder: None,
            endpoint,
        }
    }

    pub fn mcp(url: &str, headers: &[(String, String)]) -> Result<Self> {
        Self::http(
            Endpoint::Mcp,
            url,
            headers,
            SecretFinder::from_environment(),
        )
    }

    pub fn wf(url: &str, headers: &[(String, String)]) -> Result<Self> {
        Self::http(Endpoint::Wf, url, headers, SecretFinder::from_environment())
    }

    pub(super) fn http(
        endpoint: fn(Http) -> Endpoint,
        written_url: &str,
        headers: &[(String, String)],
        mut finder: SecretFinder,
    ) -> Result<Self> {
        let url = http_url(written_url)?;
        // Parsing may escape a secret differently from how it was written.
        finder.url(written_url);
        finder.url(url.as_str());
        for (name, value) in headers {
            finder.configured(name, value);
        }
        let secrets = finder.finish();
        let address = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let headers = header_map(headers)?;
        Ok(Self::new(
            secrets.hide_in_label(&address),
            endpoint(Http { url, headers }),
            secrets,
        ))
    }

    pub fn is_wf(&self) -> bool {
        matches!(self.endpoint, Endpoint::Wf(_))
    }

    /// Where it is reached, unless it is started as a command.
    pub fn url(&self) -> Option<&Url> {
        match &self.endpoint {
            Endpoint::Stdio(_) => None,
            Endpoint::Mcp(http) | Endpoint::Wf(http) => Some(&http.url),
        }
    }

    /// Whether it is an entry of a configuration in which `serve` has taken the server's place.
    pub fn is_an_entry_for_serve(&self) -> bool {
        self.entry.is_some()
            && matches!(&self.endpoint, Endpoint::Stdio(command) if command.arguments_of_serve().is_some())
    }

    /// Gives its command a variable, whose value may be a secret.
    pub fn set_variable(&mut self, name: &str, value: String) {
        if let Endpoint::Stdio(command) = &mut self.endpoint {
            self.secrets.learn_variable(name, &value);
            command.env.insert(name.to_owned(), value);
        }
    }

    /// The value that the server gets in this variable is hidden from now on.
    pub fn treat_as_secret(&self, variable: &str) {
        let own = match &self.endpoint {
            Endpoint::Stdio(command) => command.env.get(variable).cloned(),
            Endpoint::Mcp(_) | Endpoint::Wf(_) => None,
        };
        if let Some(value) = own.or_else(|| std::env::var(variable).ok()) {
            self.secrets.learn_variable("secret", &value);
        }
    }

    /// Gives its command a variable that is no secret, however random it looks.
    pub fn marked_with(mut self, name: &str, value: String) -> Self {
        if let Endpoint::Stdio(command) = &mut self.endpoint {
            command.env.insert(name.to_owned(), value);
        }
        self
    }

    /// Has its command run in `folder`, if one is given.
    pub fn started_in(mut self, folder: Option<PathBuf>) -> Self {
        if let Endpoint::Stdio(command) = &mut self.endpoint {
            command.folder = folder.or(command.folder.take());
        }
        self
    }

    /// Names this server in a problem, and takes its secrets out.
    pub fn blame(&self, mut problem: Problem) -> Problem {
        if let Some(scopes) = problem.scopes_to_sign_in_for() {
            let step = self.how_to_sign_in(scopes);
            problem = problem.next(step);
        }
        problem.map(|text| self.secrets.hide(text)).at(&self.label)
    }
}

fn http_url(written: &str) -> Result<Url> {
    match Url::parse(written) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err(problem!("the server's address is not an http or https URL")
            .next("Write it like http://127.0.0.1:8765/rpc.")),
    }
}

fn header_map(headers: &[(String, String)]) -> Result<HeaderMap> {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        let name = HeaderName::try_from(name)
            .map_err(|_| problem!("a header's name has characters that HTTP forbids"))?;
        let mut value = HeaderValue::try_from(value).map_err(|_| {
            problem!("the value of the header {name} has characters that HTTP forbids")
        })?;
        value.set_sensitive(true);
        map.insert(name, value);
    }
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_headers_with_credentials_are_secrets() {
        let lines = "Accept: application/json\nX-Region: eu-north-1\nX-Api-Key: open-sesame";
        let headers = parse_headers(lines.lines()).unwrap();
        let server = Server::mcp("https://example.test/mcp", &headers).unwrap();
        assert_eq!(
            server.secrets.hide(lines),
            lines.replace("open-sesame", "[hidden]")
        );
    }
}

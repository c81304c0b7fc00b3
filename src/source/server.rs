//! How to reach a live server.

use std::path::PathBuf;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use super::Origin;
use super::secrets::{Secrets, sounds_secret};
use crate::http::Http;
use crate::problem::{Problem, Result, problem};

#[derive(Debug, Clone, PartialEq)]
pub struct Server {
    /// Names it in messages, so it holds nothing secret.
    pub label: String,
    pub source_id: Option<String>,
    pub secrets: Secrets,
    pub(super) endpoint: Endpoint,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Endpoint {
    Stdio(Launch),
    Mcp(Http),
    Wf(Http),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Launch {
    pub program: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub folder: Option<PathBuf>,
}

/// Splits each `Name: value`, and expands `${VAR}` in the value.
pub fn parse_headers<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Vec<(String, String)>> {
    let parse = |line: &str| {
        let (name, value) = line
            .split_once(':')
            .ok_or(problem!("a header has no colon").next("Write it as 'Name: value'."))?;
        Ok((
            name.trim().to_owned(),
            super::config::expand(value.trim(), None, &mut Secrets::default())?,
        ))
    };
    lines
        .filter(|line| !line.trim().is_empty())
        .map(parse)
        .collect()
}

impl Server {
    pub fn command(words: &[String]) -> Result<Self> {
        let (program, args) = words
            .split_first()
            .ok_or(problem!("no command follows --"))?;
        let launch = Launch {
            program: program.clone(),
            args: args.to_vec(),
            env: Vec::new(),
            folder: None,
        };
        let server = Self::stdio(launch, Secrets::from_environment());
        // `npx` or `python` alone would not tell servers apart.
        let what = args
            .iter()
            .find(|arg| !arg.starts_with('-') && !arg.contains("://") && !arg.contains('\n'));
        let label = what.map_or(program.clone(), |what| {
            format!("{program} {}", server.secrets.hide(what))
        });
        Ok(Self { label, ..server })
    }

    pub(super) fn stdio(launch: Launch, mut secrets: Secrets) -> Self {
        launch.env.iter().for_each(|(_, value)| secrets.add(value));
        for (before, arg) in [&launch.program]
            .into_iter()
            .chain(&launch.args)
            .zip(&launch.args)
        {
            secrets.add_from_url(arg);
            match arg.split_once('=') {
                Some((name, value)) if sounds_secret(name) => secrets.add(value),
                _ if before.starts_with('-') && !before.contains('=') && sounds_secret(before) => {
                    secrets.add(arg)
                }
                _ => {}
            }
        }
        Self {
            label: launch.program.clone(),
            source_id: None,
            secrets,
            endpoint: Endpoint::Stdio(launch),
        }
    }

    pub fn mcp(url: &str, headers: &[(String, String)]) -> Result<Self> {
        Self::http(Endpoint::Mcp, url, headers, Secrets::from_environment())
    }

    pub fn wf(url: &str, headers: &[(String, String)]) -> Result<Self> {
        Self::http(Endpoint::Wf, url, headers, Secrets::from_environment())
    }

    pub(super) fn http(
        kind: fn(Http) -> Endpoint,
        url: &str,
        listed: &[(String, String)],
        mut secrets: Secrets,
    ) -> Result<Self> {
        secrets.add_from_url(url);
        let url = Url::parse(url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or(
            problem!("the server's address is not an http or https URL")
                .next("Write it like http://127.0.0.1:8765/rpc."),
        )?;
        let mut headers = HeaderMap::new();
        for (name, value) in listed {
            secrets.add(value);
            let name = HeaderName::try_from(name)
                .map_err(|_| problem!("a header's name has characters that HTTP forbids"))?;
            let mut value = HeaderValue::try_from(value).map_err(|_| {
                problem!("the value of the header {name} has characters that HTTP forbids")
            })?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let label = secrets.hide(&format!(
            "{}{}",
            url.origin().ascii_serialization(),
            url.path()
        ));
        Ok(Self {
            label,
            source_id: None,
            secrets,
            endpoint: kind(Http { url, headers }),
        })
    }

    pub fn is_wf(&self) -> bool {
        matches!(self.endpoint, Endpoint::Wf(_))
    }

    pub fn origin(&self) -> Origin {
        // Without secrets, so that unfinished work is found again after a token changes.
        let identity = match &self.endpoint {
            Endpoint::Stdio(launch) => format!("{} {}", launch.program, launch.args.join(" ")),
            Endpoint::Mcp(http) | Endpoint::Wf(http) => http.url.to_string(),
        };
        Origin::new(&self.label, &self.secrets.hide(&identity))
    }

    /// Names this server in a problem, and takes its secrets out.
    pub(super) fn blame(&self, problem: Problem) -> Problem {
        problem.map(|text| self.secrets.hide(text)).at(&self.label)
    }
}

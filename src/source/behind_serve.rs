//! Finds the real server behind an entry that starts `serve`, and that entry's reviews.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::config::{expand_with, find_configured};
use super::secrets::SecretFinder;
use super::server::{Endpoint, Server, StdioCommand, split_headers};
use crate::problem::{Result, problem};

/// The words after `serve`: its options, and the server's command.
struct ServeLine<'a> {
    options: &'a [String],
    command: &'a [String],
}

impl<'a> ServeLine<'a> {
    fn new(words: &'a [String]) -> Self {
        let mut parts = words.splitn(2, |word| word == "--");
        Self {
            options: parts.next().unwrap_or_default(),
            command: parts.next().unwrap_or_default(),
        }
    }

    /// As in `--review FILE` and `--review=FILE`.
    fn values_of(&self, option: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let options = self.options;
        options
            .iter()
            .enumerate()
            .filter_map(move |(position, word)| match word.strip_prefix(option)? {
                "" => options.get(position + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            })
    }
}

impl Server {
    /// This server, unless it is an entry for `serve`. Then the one that `serve` would start or reach.
    pub fn behind_serve(self) -> Result<Self> {
        let (Some(_), Endpoint::Stdio(outer)) = (&self.entry, &self.endpoint) else {
            return Ok(self);
        };
        let Some(line) = outer.arguments_of_serve().map(ServeLine::new) else {
            return Ok(self);
        };
        let in_folder = |path: &str| outer.folder.clone().unwrap_or_default().join(path);
        let mut inner =
            inner_server(&line, outer, in_folder).map_err(|problem| problem.at(&self.label))?;
        for variable in line
            .values_of("--secret")
            .filter_map(|name| outer.env.get(name))
        {
            inner.secrets.learn_variable("secret", variable);
        }
        inner.secrets.learn_all(self.secrets.all());
        inner.served_reviews = line.values_of("--review").map(in_folder).collect();
        // Reviews know it by the entry's name, which it had before `serve` took its place.
        inner.entry = inner.entry.or(self.entry);
        inner.config = inner.config.or(self.config);
        Ok(Self {
            label: self.label,
            notes: self.notes,
            token_folder: self.token_folder,
            ..inner
        })
    }
}

fn inner_server(
    line: &ServeLine,
    outer: &StdioCommand,
    in_folder: impl Fn(&str) -> PathBuf,
) -> Result<Server> {
    let expand = |text: &str| expand_with(text, &outer.env);
    let expands_all = line.options.iter().any(|word| word == "--expand");
    let word = |text: &str| {
        if expands_all {
            expand(text)
        } else {
            Ok(text.to_owned())
        }
    };
    if let Some(name) = line.values_of("--server").next() {
        let file = line.values_of("--config").next().map(&in_folder);
        return find_configured(name, file.as_deref())?.resolve();
    }
    if let Some(url) = line.values_of("--mcp").next() {
        let headers = split_headers(line.values_of("--header").chain(line.values_of("-H")))?;
        let expanded = headers
            .into_iter()
            .map(|(name, value)| Ok((name, expand(&value)?)));
        return Server::mcp(&word(url)?, &expanded.collect::<Result<Vec<_>>>()?);
    }
    let (program, args) = line.command.split_first().ok_or_else(|| {
        problem!("starts serve, and names no server for it")
            .next("Add -- COMMAND, --mcp URL or --server NAME to the entry.")
    })?;
    let mut env: BTreeMap<String, String> = outer.env.clone();
    for (name, value) in line
        .values_of("--env")
        .filter_map(|pair| pair.split_once('='))
    {
        env.insert(name.to_owned(), expand(value)?);
    }
    let folder = line.values_of("--cwd").next().map(word).transpose()?;
    let command = StdioCommand {
        program: word(program)?,
        args: args.iter().map(|text| word(text)).collect::<Result<_>>()?,
        env,
        unset: outer.unset.clone(),
        folder: folder.as_deref().map(in_folder).or(outer.folder.clone()),
    };
    Ok(Server::stdio(command, SecretFinder::from_environment()))
}

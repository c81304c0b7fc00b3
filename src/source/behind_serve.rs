//! Finds the real server behind an entry that starts `serve`, and that entry's reviews.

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

    fn has(&self, flag: &str) -> bool {
        self.options.iter().any(|word| word == flag)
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
        for name in line.values_of("--secret") {
            inner.treat_as_secret(name);
            // A server that is reached over HTTP gets no variables, and its headers may still hold this one.
            outer
                .env
                .get(name)
                .into_iter()
                .for_each(|value| inner.secrets.learn_variable("secret", value));
        }
        inner.secrets.learn_all(self.secrets.all());
        inner.served_reviews = line.values_of("--review").map(in_folder).collect();
        inner.is_passed_through = line.has("--pass-through");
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
    let expands_all = line.has("--expand");
    let word = |text: &str| {
        if expands_all {
            expand(text)
        } else {
            Ok(text.to_owned())
        }
    };
    let mut server = match line.values_of("--server").next() {
        Some(name) => {
            let file = line.values_of("--config").next().map(&in_folder);
            find_configured(name, file.as_deref())?.resolve()?
        }
        None => written_out(line, outer, word)?,
    };
    // The server inherits the variables and the folder of `serve`.
    if let Endpoint::Stdio(command) = &mut server.endpoint {
        for (name, value) in &outer.env {
            command
                .env
                .entry(name.clone())
                .or_insert_with(|| value.clone());
        }
        command.unset.extend_from_slice(&outer.unset);
        command.folder = command.folder.take().or(outer.folder.clone());
    }
    for (name, value) in line
        .values_of("--env")
        .filter_map(|pair| pair.split_once('='))
    {
        server.set_variable(name, expand(value)?);
    }
    let folder = line.values_of("--cwd").next().map(word).transpose()?;
    Ok(server.started_in(folder.as_deref().map(in_folder)))
}

/// The server of a line that has its address or its command. `word` expands a word as `serve` would.
fn written_out(
    line: &ServeLine,
    outer: &StdioCommand,
    word: impl Fn(&str) -> Result<String>,
) -> Result<Server> {
    if let Some(url) = line.values_of("--mcp").next() {
        let headers = split_headers(line.values_of("--header").chain(line.values_of("-H")))?;
        let expanded = headers
            .into_iter()
            .map(|(name, value)| Ok((name, expand_with(&value, &outer.env)?)));
        return Server::mcp(&word(url)?, &expanded.collect::<Result<Vec<_>>>()?);
    }
    let (program, args) = line.command.split_first().ok_or_else(|| {
        problem!("starts serve, and names no server for it")
            .next("Add -- COMMAND, --mcp URL or --server NAME to the entry.")
    })?;
    let command = StdioCommand {
        program: word(program)?,
        args: args.iter().map(|text| word(text)).collect::<Result<_>>()?,
        ..StdioCommand::default()
    };
    Ok(Server::stdio(command, SecretFinder::from_environment()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn behind(line: &str, env: &[(&str, &str)]) -> Server {
        let words = Vec::from_iter(line.split(' ').map(str::to_owned));
        let mut entry = Server::command(&words).unwrap();
        for (name, value) in env {
            entry.set_variable(name, value.to_string());
        }
        entry.entry = Some("shop".to_owned());
        entry.behind_serve().unwrap()
    }

    #[test]
    fn the_entrys_variables_beat_those_of_this_program() {
        let line = "wrapwright serve --env PLACE=${PATH} -- shop";
        let Endpoint::Stdio(command) = behind(line, &[("PATH", "/shop")]).endpoint else {
            panic!("it is a command");
        };
        assert_eq!(command.program, "shop");
        assert_eq!([&command.env["PLACE"], &command.env["PATH"]], ["/shop"; 2]);
    }

    #[test]
    fn only_the_options_of_serve_say_that_it_passes_through() {
        assert!(behind("wrapwright serve --pass-through -- shop", &[]).is_passed_through);
        assert!(!behind("wrapwright serve -- shop --pass-through", &[]).is_passed_through);
    }

    #[test]
    fn a_named_secret_is_hidden_wherever_its_value_comes_from() {
        // cargo gives a test this variable.
        let inherited = behind(
            "wrapwright serve --secret CARGO_PKG_DESCRIPTION -- shop",
            &[],
        );
        assert_eq!(
            inherited.secrets.hide(env!("CARGO_PKG_DESCRIPTION")),
            "[hidden]"
        );
        let given = behind(
            "wrapwright serve --secret HANDLE --env HANDLE=blue-teapot -- shop",
            &[],
        );
        assert_eq!(given.secrets.hide("blue-teapot"), "[hidden]");
    }
}

//! A server as a person wrote it, made fit to be started from any folder by another program.
//!
//! The result is printed and pasted, so it names variables and never holds their values.

use std::path::Path;

use indexmap::IndexMap;
use reqwest::Url;

use super::invocation::absolute;
use super::secrets::{SHORTEST, SecretFinder, is_evident_secret, is_stock_password};
use super::server::{StdioCommand, leads_back, split_headers};
use crate::problem::Result;

/// Its variables are not expanded.
pub struct WrittenServer {
    /// Its name in the configuration that it came from.
    pub(super) entry: Option<String>,
    pub(super) endpoint: WrittenEndpoint,
}

pub(super) enum WrittenEndpoint {
    Command(StdioCommand),
    Url {
        url: String,
        headers: Vec<(String, String)>,
    },
}

pub struct PortableServer {
    /// What to call it in a configuration.
    pub name: String,
    /// The arguments of `serve` that name it.
    pub arguments: Vec<String>,
    pub folder: Option<String>,
    /// The variables that it needs, each with a reference in place of its value.
    pub variables: IndexMap<String, String>,
}

impl WrittenServer {
    pub fn command(program: String, args: Vec<String>) -> Self {
        let command = StdioCommand {
            program,
            args,
            ..StdioCommand::default()
        };
        Self {
            entry: None,
            endpoint: WrittenEndpoint::Command(command),
        }
    }

    pub fn url(url: String, header_lines: &[String]) -> Result<Self> {
        let headers = split_headers(header_lines.iter().map(String::as_str))?;
        Ok(Self {
            entry: None,
            endpoint: WrittenEndpoint::Url { url, headers },
        })
    }

    /// An entry of a configuration is spelled out, since `serve` is to take that entry's place.
    pub fn portable(self) -> Result<PortableServer> {
        let mut portable = match &self.endpoint {
            WrittenEndpoint::Command(command) => {
                if let Some(entry) = self.entry.as_ref().filter(|_| command.is_serve()) {
                    return Err(leads_back().at(entry));
                }
                portable_command(command)
            }
            WrittenEndpoint::Url { url, headers } => portable_url(url, headers),
        };
        portable.name = self.entry.unwrap_or(portable.name);
        portable.name_the_secrets();
        Ok(portable)
    }
}

fn portable_command(command: &StdioCommand) -> PortableServer {
    let mut arguments = vec!["--".to_owned(), found_program(command)];
    let mut previous = "";
    for argument in &command.args {
        // The server finds its own way from a folder that it is given.
        arguments.push(match command.folder {
            Some(_) => argument.clone(),
            None => with_absolute_path(argument, previous),
        });
        previous = argument;
    }
    let by_name = |(name, written): (&String, &String)| {
        let is_reference =
            written.starts_with("${") && written.ends_with('}') && !written.contains(":-");
        (
            name.clone(),
            if is_reference {
                written.clone()
            } else {
                reference(name)
            },
        )
    };
    PortableServer {
        name: name_of_command(command),
        arguments,
        folder: command
            .folder
            .as_deref()
            .map(|folder| match folder.to_str() {
                Some(written) if written.starts_with("${") => written.to_owned(),
                _ => absolute(folder),
            }),
        variables: command.env.iter().map(by_name).collect(),
    }
}

fn portable_url(url: &str, headers: &[(String, String)]) -> PortableServer {
    let mut arguments = vec!["--mcp".to_owned(), url.to_owned()];
    let mut variables = IndexMap::new();
    for (name, value) in headers {
        let header = format!("{name}: {value}");
        arguments.extend(["--header".to_owned(), header.clone()]);
        // `serve` expands these itself, where a client does not.
        for opened in header.split("${").skip(1) {
            let name = opened.trim_start_matches("env:").split(['}', ':']).next();
            variables.extend(name.map(|name| (name.to_owned(), reference(name))));
        }
    }
    let host = Url::parse(url)
        .ok()
        .and_then(|url| url.host_str().map(crate::text::slug));
    PortableServer {
        name: host.unwrap_or_else(|| "server".to_owned()),
        arguments,
        folder: None,
        variables,
    }
}

impl PortableServer {
    /// Puts a variable in place of each secret among the arguments: the one that holds it, if any.
    fn name_the_secrets(&mut self) {
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            if value.len() < SHORTEST
                || is_stock_password(&value)
                || !is_evident_secret(&name, &value)
            {
                continue;
            }
            for argument in self
                .arguments
                .iter_mut()
                .filter(|argument| argument.contains(&*value))
            {
                *argument = argument.replace(&*value, &reference(&name));
                self.variables.insert(name.to_string(), reference(&name));
            }
        }
        let mut finder = SecretFinder::default();
        finder.arguments(&self.arguments);
        let secrets = finder.finish_for_unexpanded();
        let mut count = 0;
        for argument in &mut self.arguments {
            *argument = secrets.replace(argument, |_| {
                count += 1;
                let name = format!("SERVER_SECRET_{count}");
                self.variables.insert(name.clone(), reference(&name));
                reference(&name)
            });
        }
    }
}

fn reference(variable: &str) -> String {
    format!("${{{variable}}}")
}

/// A client that is started from a desktop does not have the shell's `PATH`.
fn found_program(command: &StdioCommand) -> String {
    let program = Path::new(&command.program);
    if command.program.starts_with("${") {
        return command.program.clone();
    }
    if program.components().count() > 1 {
        return absolute(&command.folder.clone().unwrap_or_default().join(program));
    }
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = std::env::split_paths(&search_path).map(|folder| folder.join(program));
    places
        .find(|place| place.is_file())
        .map_or_else(|| command.program.clone(), |place| absolute(&place))
}

/// Nothing says which arguments are paths. One counts as a path if it starts like one, or if it
/// names something that is here and is not the module that Python is to run.
fn with_absolute_path(argument: &str, previous: &str) -> String {
    if let Some((option, value)) = argument
        .split_once('=')
        .filter(|_| argument.starts_with("--"))
    {
        return format!("{option}={}", with_absolute_path(value, option));
    }
    let path = Path::new(argument);
    let starts_like_one = path.starts_with(".") || path.starts_with("..");
    if starts_like_one || path.exists() && previous != "-m" {
        return absolute(path);
    }
    argument.to_owned()
}

/// `npx` or `python` would not tell one server from another.
fn name_of_command(command: &StdioCommand) -> String {
    let stem_of = |word: &String| Some(Path::new(word).file_stem()?.to_string_lossy().into_owned());
    let words = [&command.program].into_iter().chain(&command.args);
    let mut stems = words
        .filter(|word| !word.contains([':', '=']))
        .filter_map(stem_of);
    let telling = stems
        .find(|stem| !stem.starts_with('-') && (stem.contains("mcp") || stem.contains("server")));
    let name = telling
        .or_else(|| stem_of(&command.program))
        .unwrap_or_default();
    name.split('@')
        .find(|part| !part.is_empty())
        .unwrap_or("server")
        .to_owned()
}

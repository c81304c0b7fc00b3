//! Text that refers to variables, before it is known how the client spells them.
//!
//! `${NAME}` could not mark a reference, since some clients pass that to the server as it is. So a
//! reference stands between two NUL characters, which no argument or variable can hold.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::source::McpClient;

const MARK: char = '\0';
const BEFORE_A_DEFAULT: &str = ":-";

static IN_BRACES: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\{(?:env:)?([A-Za-z_]\w*(?::-[^}]*)?)\}").ok());

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference<'a> {
    pub name: &'a str,
    pub default: Option<&'a str>,
}

impl<'a> Reference<'a> {
    pub fn to(name: &'a str) -> Self {
        Self {
            name,
            default: None,
        }
    }

    /// The reference, if the template is nothing else.
    pub fn alone_in(template: &'a str) -> Option<Self> {
        let inside = template.strip_prefix(MARK)?.strip_suffix(MARK)?;
        (!inside.contains(MARK)).then(|| Self::read(inside))
    }

    fn read(inside: &'a str) -> Self {
        match inside.split_once(BEFORE_A_DEFAULT) {
            Some((name, default)) => Self {
                name,
                default: Some(default),
            },
            None => Self::to(inside),
        }
    }

    pub fn as_template(self) -> String {
        format!("{MARK}{}{MARK}", self.inside())
    }

    /// As a shell, Claude Code and `serve` itself spell it.
    pub fn in_braces(self) -> String {
        format!("${{{}}}", self.inside())
    }

    /// Claude Desktop expands nothing, so there it marks a place for the person to fill in.
    pub fn spelled_for(self, client: McpClient) -> String {
        let name = self.name;
        match client {
            McpClient::ClaudeCode | McpClient::Codex | McpClient::Copilot | McpClient::Gemini => {
                self.in_braces()
            }
            McpClient::Cursor | McpClient::VsCode => format!("${{env:{name}}}"),
            McpClient::Opencode => format!("{{env:{name}}}"),
            McpClient::ClaudeDesktop => format!("<{name}>"),
        }
    }

    fn inside(self) -> String {
        match self.default {
            Some(default) => format!("{}{BEFORE_A_DEFAULT}{default}", self.name),
            None => self.name.to_owned(),
        }
    }
}

/// The template of a word from the command line, in which `${NAME}` is a reference.
pub fn of_typed(word: &str) -> String {
    let marked = |found: &Captures| Reference::read(&found[1]).as_template();
    match &*IN_BRACES {
        Some(in_braces) => in_braces.replace_all(word, marked).into_owned(),
        None => word.to_owned(),
    }
}

pub fn has_references(template: &str) -> bool {
    template.contains(MARK)
}

pub fn starts_with_a_reference(template: &str) -> bool {
    template.starts_with(MARK)
}

/// Replaces each reference.
pub fn fill(template: &str, mut value_of: impl FnMut(Reference) -> String) -> String {
    let part = |(position, text): (usize, &str)| match position % 2 {
        0 => text.to_owned(),
        _ => value_of(Reference::read(text)),
    };
    template.split(MARK).enumerate().map(part).collect()
}

/// Rewrites the text between the references.
pub fn map_text(template: &str, mut rewrite: impl FnMut(&str) -> String) -> String {
    let part = |(position, text): (usize, &str)| match position % 2 {
        0 => rewrite(text),
        _ => Reference::read(text).as_template(),
    };
    template.split(MARK).enumerate().map(part).collect()
}

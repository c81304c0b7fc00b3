//! A capability's name, and which capability a written name means.
//!
//! A dot does not say where a source id ends: `files.delete` can be the tool `delete` of the
//! source `files`, or a tool of that whole name. So the two parts are kept apart wherever they are
//! known, and a name that was written down says how far it can be trusted.

use std::fmt::{self, Display};

use super::{Capability, Kind};
use crate::problem::{Problem, Result, problem};
use crate::text::{nearest_name, some_of};

/// A message names no more matching capabilities than this.
const MATCHES_NAMED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ToolName<'a> {
    pub source_id: Option<&'a str>,
    /// The name within its source.
    pub own: &'a str,
    /// An MCP tool's source id is the person's choice, while a node's is part of what it is.
    pub is_source_id_chosen: bool,
}

/// A name as a review has it.
#[derive(Debug, Clone, Copy)]
pub struct WrittenName<'a> {
    pub text: &'a str,
    pub prefix: Prefix<'a>,
}

/// What may stand before the tool's own name in a [`WrittenName`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefix<'a> {
    Nothing,
    /// This source id, unless it was left out.
    Stated(&'a str),
    /// The id of an MCP server in wf, which always has the form `server.account`.
    WfSource,
    /// Whatever a person put there.
    Anything,
}

/// How well a written name fits a capability. Later variants are better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The same tool name under another source id.
    OtherSource,
    /// The tool's name is what is left after a prefix. The more of it is left, the better.
    AfterPrefix {
        own_length: usize,
    },
    /// The same name, with a source id on one side only.
    SameOwnName,
    Same,
}

impl Capability {
    pub fn tool_name(&self) -> ToolName<'_> {
        let source_id = self.source_id.as_deref();
        match self.kind {
            Kind::McpTool => ToolName {
                source_id,
                own: &self.name,
                is_source_id_chosen: true,
            },
            Kind::Node(_) | Kind::SavedWrapper(_) => ToolName::of_node(&self.name, source_id),
        }
    }
}

impl<'a> ToolName<'a> {
    /// `name` has the source id in front. Where that is not known, it ends at the last dot, as in wf.
    pub fn of_node(name: &'a str, source_id: Option<&'a str>) -> Self {
        let stated = source_id.and_then(|id| Some((id, without_prefix(name, id)?)));
        let parts = stated.or_else(|| name.rsplit_once('.'));
        Self {
            source_id: parts.map(|(source_id, _)| source_id),
            own: parts.map_or(name, |(_, own)| own),
            is_source_id_chosen: false,
        }
    }
}

impl Display for ToolName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source_id {
            Some(source_id) => write!(f, "{source_id}.{}", self.own),
            None => f.write_str(self.own),
        }
    }
}

impl<'a> WrittenName<'a> {
    /// Every own name that a capability must have for this to mean it.
    pub fn own_names(self) -> impl Iterator<Item = &'a str> {
        let after_dots = self
            .text
            .match_indices('.')
            .map(move |(dot, _)| &self.text[dot + 1..]);
        [self.text].into_iter().chain(after_dots)
    }

    /// With the source id in front, where that is stated beside the name.
    pub fn in_full(self) -> String {
        match self.prefix {
            Prefix::Stated(source_id) if without_prefix(self.text, source_id).is_none() => {
                format!("{source_id}.{}", self.text)
            }
            _ => self.text.to_owned(),
        }
    }

    pub fn likeness(self, name: ToolName) -> Option<Likeness> {
        let prefix = prefix_of(self.text, name.own);
        if prefix.is_none() && self.text != name.own {
            return None;
        }
        let written_source = match self.prefix {
            Prefix::Stated(source_id) if prefix.is_none_or(|prefix| prefix == source_id) => {
                Some(source_id)
            }
            _ if prefix.is_none() || prefix == name.source_id => prefix,
            Prefix::Stated(_) | Prefix::Nothing => return None,
            Prefix::WfSource if !prefix?.contains('.') => return None,
            Prefix::WfSource | Prefix::Anything if name.source_id.is_none() => {
                return Some(Likeness::AfterPrefix {
                    own_length: name.own.len(),
                });
            }
            Prefix::WfSource | Prefix::Anything => prefix,
        };
        match (written_source, name.source_id) {
            (written, actual) if written == actual => Some(Likeness::Same),
            (None, _) | (_, None) => Some(Likeness::SameOwnName),
            _ => name.is_source_id_chosen.then_some(Likeness::OtherSource),
        }
    }
}

fn without_prefix<'a>(full: &'a str, prefix: &str) -> Option<&'a str> {
    full.strip_prefix(prefix)?.strip_prefix('.')
}

/// What stands before `.name` in `full`.
pub fn prefix_of<'a>(full: &'a str, name: &str) -> Option<&'a str> {
    let prefix = full.strip_suffix(name)?.strip_suffix('.')?;
    (!prefix.is_empty()).then_some(prefix)
}

/// Whether a name that a person typed could mean this one, with or without a source id on either side.
pub fn answers_to(name: &str, typed: &str) -> bool {
    closeness(name, typed).is_some()
}

/// How near a typed name comes. Later variants are nearer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    TypedLess,
    TypedMore { name_length: usize },
    Exact,
}

fn closeness(name: &str, typed: &str) -> Option<Closeness> {
    if name == typed {
        Some(Closeness::Exact)
    } else if prefix_of(typed, name).is_some() {
        Some(Closeness::TypedMore {
            name_length: name.len(),
        })
    } else {
        prefix_of(name, typed).map(|_| Closeness::TypedLess)
    }
}

/// The positions of the names that come nearest to the one that a person typed. Twins all do.
pub fn nearest_to_typed(typed: &str, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let rate = |position: usize| closeness(names[position].as_ref(), typed);
    let Some(best) = (0..names.len()).filter_map(rate).max() else {
        return Err(no_such_capability(typed, names.iter().map(AsRef::as_ref)));
    };
    Ok((0..names.len())
        .filter(|position| rate(*position).as_ref() == Some(&best))
        .collect())
}

/// The position of the one name that a person's typed name means.
pub fn pick(typed: &str, names: &[impl AsRef<str>]) -> Result<usize> {
    match nearest_to_typed(typed, names)?[..] {
        [only] => Ok(only),
        ref several => Err(matches_several(
            typed,
            several.iter().map(|position| names[*position].as_ref()),
        )),
    }
}

pub fn no_such_capability<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Problem {
    fn last_word(name: &str) -> &str {
        name.rsplit('.').next().unwrap_or(name)
    }
    let missing = problem!("no capability is named {wanted}");
    match nearest_name(last_word(wanted), names.map(last_word)) {
        Some(near) => missing.next(format_args!(
            "The nearest is {}; `wrapwright list` shows them all.",
            near.name
        )),
        None => missing,
    }
}

pub fn matches_several(wanted: &str, matches: impl Iterator<Item = impl Display>) -> Problem {
    problem!(
        "{wanted} matches several capabilities ({})",
        some_of(matches, MATCHES_NAMED)
    )
    .next("Give the full name, or the one file that has it.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_names_match_with_or_without_the_prefix() {
        let names = ["search", "files.search", "demo.x.read", "other.x.read"];
        let picked = |typed| pick(typed, &names).map_err(|problem| problem.to_string());
        assert_eq!(picked("search"), Ok(0));
        assert_eq!(picked("demo.personal.files.search"), Ok(1));
        assert_eq!(picked("demo.x.read"), Ok(2));
        assert!(picked("read").unwrap_err().contains("several"));
        assert!(picked("serch").unwrap_err().contains("nearest is search"));
    }

    #[test]
    fn a_written_name_means_another_tool_only_as_far_as_its_prefix_can_be_a_source_id() {
        use Likeness::*;
        use Prefix::*;
        let tool = |source_id, own| ToolName {
            source_id,
            own,
            is_source_id_chosen: true,
        };
        let node = |name| ToolName::of_node(name, None);
        let cases = [
            (
                "files.delete",
                Nothing,
                tool(None, "files.delete"),
                Some(Same),
            ),
            ("files.delete", Nothing, tool(None, "delete"), None),
            ("files.delete", WfSource, tool(None, "delete"), None),
            ("delete", Anything, tool(None, "files.delete"), None),
            (
                "a.b.files.delete",
                Stated("a.b"),
                tool(None, "delete"),
                None,
            ),
            (
                "a.b.delete",
                WfSource,
                tool(None, "delete"),
                Some(AfterPrefix { own_length: 6 }),
            ),
            (
                "a.delete",
                Anything,
                tool(None, "delete"),
                Some(AfterPrefix { own_length: 6 }),
            ),
            (
                "a.b.delete",
                Stated("a.b"),
                tool(None, "delete"),
                Some(SameOwnName),
            ),
            (
                "a.b.delete",
                Stated("a.b"),
                tool(Some("c.d"), "delete"),
                Some(OtherSource),
            ),
            ("delete", Stated("a.b"), node("a.b.delete"), Some(Same)),
            ("delete", Nothing, node("a.b.delete"), Some(SameOwnName)),
            ("a.b.delete", Anything, node("c.d.delete"), None),
        ];
        for (text, prefix, name, expected) in cases {
            assert_eq!(
                WrittenName { text, prefix }.likeness(name),
                expected,
                "{text}, {prefix:?}, {name}"
            );
        }
    }
}

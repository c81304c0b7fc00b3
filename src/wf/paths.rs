//! The two kinds of path in a draft.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::problem::{Problem, Result, problem};
use crate::schema::FieldPath;

/// A place in a call's input or output. The whole payload is written `.`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct LocalPath(pub FieldPath);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Store {
    Input,
    State,
}

/// A place in the run's input or state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GraphPath {
    pub store: Store,
    pub path: FieldPath,
}

impl LocalPath {
    pub fn whole() -> Self {
        Self(FieldPath::root())
    }

    pub fn of(name: &str) -> Self {
        Self(FieldPath::of(name))
    }
}

impl GraphPath {
    pub fn input() -> Self {
        Self {
            store: Store::Input,
            path: FieldPath::root(),
        }
    }

    pub fn state(name: &str) -> Self {
        Self {
            store: Store::State,
            path: FieldPath::of(name),
        }
    }

    pub fn child(&self, name: &str) -> Self {
        self.join(&FieldPath::of(name))
    }

    pub fn join(&self, rest: &FieldPath) -> Self {
        Self {
            store: self.store,
            path: self.path.join(rest),
        }
    }
}

impl Display for LocalPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_root() {
            f.write_str(".")
        } else {
            self.0.fmt(f)
        }
    }
}

impl Display for GraphPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path.under(if self.store == Store::Input {
            "input"
        } else {
            "state"
        }))
    }
}

impl From<LocalPath> for String {
    fn from(path: LocalPath) -> Self {
        path.to_string()
    }
}

impl From<GraphPath> for String {
    fn from(path: GraphPath) -> Self {
        path.to_string()
    }
}

impl TryFrom<String> for LocalPath {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self> {
        if text == "." {
            Ok(Self::whole())
        } else {
            parse_names(&text).map(Self)
        }
    }
}

impl TryFrom<String> for GraphPath {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self> {
        let whole = parse_names(&text)?;
        let store = match whole.first() {
            Some("input") => Store::Input,
            Some("state") => Store::State,
            _ => return Err(problem!("the path {text} must start at input or state")),
        };
        Ok(Self {
            store,
            path: whole.tail(1),
        })
    }
}

fn parse_names(text: &str) -> Result<FieldPath> {
    let path = FieldPath::parse(text)?;
    if path.is_in_list() {
        return Err(problem!(
            "{text:?} is not a path of wf's, which cannot reach into a list"
        ));
    }
    Ok(path)
}

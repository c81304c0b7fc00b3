//! Field paths, spelled as wf spells them: TOML dotted keys.

use std::fmt::{self, Display};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use crate::problem::{Result, problem};

/// A route through nested objects. In files it is written from `output`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldPath(Vec<String>);

/// Whether a name needs no quotes.
pub fn is_bare(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_bare_char)
}

fn is_bare_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Whether wf can write the name in a path at all.
pub fn is_spellable(name: &str) -> bool {
    !name.trim().is_empty() && !name.chars().any(|c| c.is_ascii_control())
}

impl FieldPath {
    pub fn root() -> Self {
        Self::default()
    }

    pub fn of(name: &str) -> Self {
        Self(vec![name.to_owned()])
    }

    pub fn parse(text: &str) -> Result<Self> {
        let bad = |why: &str| problem!("{text:?} is not a field path: {why}");
        let mut names = Vec::new();
        let mut rest = text;
        loop {
            let (name, after) = split_name(rest.trim_start_matches(' '))
                .ok_or_else(|| bad("a name is missing or badly quoted"))?;
            if !is_spellable(&name) {
                return Err(bad("wf cannot spell a blank name or a control character"));
            }
            names.push(name);
            rest = after.trim_start_matches(' ');
            match rest.strip_prefix('.') {
                Some(after) => rest = after,
                None if rest.is_empty() => return Ok(Self(names)),
                None if rest.starts_with('[') => return Err(bad("wf cannot reach into a list")),
                None => {
                    return Err(bad(
                        "a name with other characters than A-Z, 0-9, _ and - needs double quotes",
                    ));
                }
            }
        }
    }

    /// Parses `output` or `output.…`.
    pub fn parse_output(text: &str) -> Result<Self> {
        match Self::parse(text)?.split_first() {
            Some(("output", rest)) => Ok(rest),
            _ => Err(problem!("{text:?} does not start at the result")
                .next(format_args!("Write output.{text}"))),
        }
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn first(&self) -> Option<&str> {
        self.0.first().map(String::as_str)
    }

    /// The names with `separator` between them, and none of them quoted.
    pub fn joined(&self, separator: &str) -> String {
        self.0.join(separator)
    }

    /// What is left after the first `depth` names.
    pub fn tail(&self, depth: usize) -> Self {
        Self(self.0.iter().skip(depth).cloned().collect())
    }

    /// This path and each one that holds it, from the inside out. The root comes last.
    pub fn ancestry(&self) -> impl DoubleEndedIterator<Item = Self> {
        (0..=self.depth()).rev().map(|depth| self.head(depth))
    }

    pub fn last(&self) -> Option<&str> {
        self.0.last().map(String::as_str)
    }

    pub fn split_first(&self) -> Option<(&str, Self)> {
        self.0
            .split_first()
            .map(|(first, rest)| (first.as_str(), Self(rest.to_vec())))
    }

    pub fn child(&self, name: &str) -> Self {
        Self([&self.0[..], &[name.to_owned()]].concat())
    }

    pub fn join(&self, rest: &Self) -> Self {
        Self([&self.0[..], &rest.0[..]].concat())
    }

    /// The first `depth` names.
    pub fn head(&self, depth: usize) -> Self {
        Self(self.0.iter().take(depth).cloned().collect())
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        self.head(self.depth().saturating_sub(1))
    }

    /// Whether `other` is this field or lies inside it.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    pub fn find<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        self.0
            .iter()
            .try_fold(value, |at, name| at.as_object()?.get(name))
    }

    /// `root.a.b`, or just `root`.
    pub fn under(&self, root: &str) -> String {
        if self.is_root() {
            root.to_owned()
        } else {
            format!("{root}.{self}")
        }
    }

    /// `output.a.b`.
    pub fn source(&self) -> String {
        self.under("output")
    }
}

fn split_name(text: &str) -> Option<(String, &str)> {
    if let Some(literal) = text.strip_prefix('\'') {
        return literal
            .split_once('\'')
            .map(|(name, rest)| (name.to_owned(), rest));
    }
    if text.starts_with('"') {
        let mut escaped = false;
        let (end, _) = text.char_indices().skip(1).find(|&(_, c)| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        })?;
        let (quoted, rest) = text.split_at(end + 1);
        return Some((serde_json::from_str(quoted).ok()?, rest));
    }
    let (name, rest) = text.split_at(text.find(|c| !is_bare_char(c)).unwrap_or(text.len()));
    (!name.is_empty()).then(|| (name.to_owned(), rest))
}

/// `a.b`, without a root.
impl Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_root() {
            return f.write_str("the whole result");
        }
        for (n, name) in self.0.iter().enumerate() {
            if n > 0 {
                f.write_str(".")?;
            }
            if is_bare(name) {
                f.write_str(name)?
            } else {
                write!(f, "{}", Value::from(name.as_str()))?
            }
        }
        Ok(())
    }
}

impl Serialize for FieldPath {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        sink.serialize_str(&self.source())
    }
}

impl<'de> Deserialize<'de> for FieldPath {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::parse_output(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_are_quoted_and_read_back() {
        let path = FieldPath::of("@odata.next")
            .child("a-1")
            .child("say \"é\\\"");
        assert_eq!(path.source(), r#"output."@odata.next".a-1."say \"é\\\"""#);
        assert_eq!(FieldPath::parse_output(&path.source()).unwrap(), path);
        assert_eq!(
            FieldPath::parse("a . 'b.c'").unwrap(),
            FieldPath::of("a").child("b.c")
        );
    }

    #[test]
    fn what_wf_cannot_spell_is_refused() {
        for text in [
            "", "a.", ".a", "a..b", "a[0]", "a b", "\"\"", "\" \"", "\"\\n\"", "\"a", "'a", "é",
            "\"a\\",
        ] {
            assert!(FieldPath::parse(text).is_err(), "{text}");
        }
    }
}

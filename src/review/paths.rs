//! The paths into a result that a review names.

use super::{OnError, Review, kept_fields};
use crate::capability::Paging;
use crate::hints::Subject;
use crate::schema::{FieldPath, JsonType, Seen, Start, Types};

/// A path that a review names, and the key of the file that it stands under.
pub struct Mention {
    pub key: &'static str,
    pub path: FieldPath,
}

impl Review {
    /// Every path into a result that the file names. Those inside `each` are given from the top.
    pub fn mentions(&self) -> impl Iterator<Item = Mention> {
        let turned_down = [("rejected", &self.rejected), ("dropped", &self.dropped)];
        let unused = turned_down.into_iter().flat_map(|(key, paths)| {
            paths.iter().map(move |path| Mention {
                key,
                path: path.clone(),
            })
        });
        self.uses().into_iter().chain(unused)
    }

    /// The mentions of what the wrapper reads.
    pub fn uses(&self) -> Vec<Mention> {
        let mut uses = Vec::new();
        let mut add = |key, path: &FieldPath| {
            uses.push(Mention {
                key,
                path: path.clone(),
            })
        };
        if let Some(parse) = &self.parse {
            add("parse", &parse.source);
        }
        for path in self.pages.iter().flat_map(Paging::paths) {
            add("pages", path);
        }
        for rule in &self.rules {
            add("rules", &rule.source);
        }
        if let OnError::FailWith(path) = &self.on_error {
            add("on_error", path);
        }
        for kept in kept_fields(self.outputs.as_deref().unwrap_or_default()) {
            add("outputs", &kept.path);
        }
        uses
    }

    /// Records the type of each undeclared field that a decision names, and forgets the others.
    pub fn note_seen(&mut self, subject: &Subject) {
        let mut seen = Seen::new();
        for mention in self
            .mentions()
            .filter(|mention| mention.path.start() != Start::Text)
        {
            if let Some(field) = subject.field(&mention.path).filter(|field| field.is_seen()) {
                let types = match field.node.types {
                    Types::ANY => JsonType::Null.into(),
                    types => types,
                };
                seen.insert(mention.path, types);
            }
        }
        self.seen = seen;
    }

    pub fn reads_parsed(&self) -> bool {
        self.uses()
            .iter()
            .any(|used| used.path.start() == Start::Parsed)
    }

    pub fn declines_parse(&self) -> bool {
        self.parse.is_none() && self.dropped.contains(&Start::Parsed.whole())
    }
}

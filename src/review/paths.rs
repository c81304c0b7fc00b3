//! The paths into a result that a review names.

use super::{OnError, Review, kept_fields};
use crate::capability::Paging;
use crate::schema::{FieldPath, Start};

/// A path that a review names, and the key of the file that it stands under.
pub struct Mention {
    pub key: &'static str,
    pub path: FieldPath,
}

impl Mention {
    /// Whether it only records a decision not to use the field.
    pub fn is_turned_down(&self) -> bool {
        matches!(self.key, "rejected" | "dropped")
    }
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

    /// Forgets what samples showed at these paths, since the text is now read in another way.
    pub fn forget_seen(&mut self, is_outdated: impl Fn(&FieldPath) -> bool) {
        self.seen.retain(|path, _| !is_outdated(path));
        self.optional.retain(|path| !is_outdated(path));
    }

    pub fn declines_parse(&self) -> bool {
        self.parse.is_none() && self.dropped.contains(&Start::Parsed.whole())
    }
}

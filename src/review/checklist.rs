//! The questions that a review must answer.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::Review;
use super::rule::rank;
use crate::hints::Subject;
use crate::schema::FieldPath;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// Route on this field? A rule on a field that was not proposed is listed too.
    Route(FieldPath),
    /// Keep or drop this top-level object or list? The root stands for a result without declared fields.
    Keep(FieldPath),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub question: Question,
    pub resolved: bool,
}

impl Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Route(path) => write!(
                f,
                "{}: give it a rule, or list it in \"rejected\"",
                path.source()
            ),
            Self::Keep(path) if path.is_root() => {
                write!(
                    f,
                    "output: the schema names no fields, so choose the \"outputs\""
                )
            }
            Self::Keep(path) => {
                write!(
                    f,
                    "{}: keep it or a part of it in \"outputs\", or list it in \"dropped\"",
                    path.source()
                )
            }
        }
    }
}

impl Review {
    /// Routing questions first, with those that have rules in the order that the rules run.
    pub fn checklist(&self, subject: &Subject) -> Vec<Item> {
        let ruled: indexmap::IndexSet<&FieldPath> =
            self.rules.iter().map(|rule| &rule.source).collect();
        let unruled = subject
            .candidates
            .iter()
            .map(|candidate| &candidate.source)
            .filter(|path| !ruled.contains(path));
        let mut routes: Vec<&FieldPath> = ruled.iter().copied().chain(unruled).collect();
        routes.sort_by_cached_key(|path| (rank(subject, path), *path));
        let mut in_running_order = ruled.iter().copied();
        let routes = routes.into_iter().map(|path| {
            match ruled
                .contains(path)
                .then(|| in_running_order.next())
                .flatten()
            {
                Some(path) => Item {
                    question: Question::Route(path.clone()),
                    resolved: true,
                },
                None => Item {
                    question: Question::Route(path.clone()),
                    resolved: self.rejected.contains(path),
                },
            }
        });

        let reached: HashSet<Option<&String>> = self
            .outputs
            .iter()
            .flatten()
            .map(|output| output.source.names().first())
            .collect();
        let untyped = subject.is_untyped().then(|| Item {
            question: Question::Keep(FieldPath::root()),
            resolved: self.outputs.is_some(),
        });
        let nested = subject.nested().map(|path| {
            let resolved = reached.contains(&None)
                || reached.contains(&path.names().first())
                || self.dropped.contains(&path);
            Item {
                question: Question::Keep(path),
                resolved,
            }
        });
        routes.chain(untyped).chain(nested).collect()
    }

    pub fn open_questions(&self, subject: &Subject) -> Vec<Question> {
        self.checklist(subject)
            .into_iter()
            .filter(|item| !item.resolved)
            .map(|item| item.question)
            .collect()
    }
}

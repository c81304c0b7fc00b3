//! The questions that a review must answer.

use std::fmt::{self, Display};

use indexmap::IndexSet;

use super::order::rank;
use super::{Change, Concern, Drift, Place, Review};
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

impl Question {
    /// An open question in a review that was saved, which therefore is new.
    pub(super) fn as_drift(&self) -> Drift {
        let (concern, path) = match self {
            Self::Route(path) => (Concern::Rule(path.clone()), path),
            Self::Keep(path) => (Concern::Output(path.clone()), path),
        };
        Drift {
            concern,
            place: Place::Field(path.clone()),
            change: Change::Undecided,
        }
    }
}

/// How to answer it in the review file.
impl Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, how) = match self {
            Self::Route(path) => (path, r#"give it a rule, or list it in "rejected""#),
            Self::Keep(path) if path.is_root() => (
                path,
                r#"the schema names no fields, so choose the "outputs""#,
            ),
            Self::Keep(path) => (
                path,
                r#"keep it or a part of it in "outputs", or list it in "dropped""#,
            ),
        };
        write!(f, "{}: {how}", path.source())
    }
}

impl Review {
    /// Routing questions first, then those about outputs.
    pub fn checklist(&self, subject: &Subject) -> Vec<Item> {
        let mut items = self.routing_items(subject);
        items.extend(self.output_items(subject));
        items
    }

    pub(super) fn open_questions(&self, subject: &Subject) -> Vec<Question> {
        let open = self
            .checklist(subject)
            .into_iter()
            .filter(|item| !item.resolved);
        open.map(|item| item.question).collect()
    }

    /// Each question stands where its rule is proposed to go, so that answering it moves no row.
    /// The places that belong to rules are then filled in the order in which the rules really run.
    fn routing_items(&self, subject: &Subject) -> Vec<Item> {
        let ruled: IndexSet<&FieldPath> = self.rules.iter().map(|rule| &rule.source).collect();
        let mut places = ruled.clone();
        places.extend(subject.candidates.iter().map(|candidate| &candidate.source));
        places.sort_by_cached_key(|path| (rank(subject, path), *path));

        let mut in_running_order = ruled.iter().copied();
        let mut items = Vec::new();
        for place in places {
            let has_rule = ruled.contains(place);
            let path = if has_rule {
                in_running_order.next().unwrap_or(place)
            } else {
                place
            };
            items.push(Item {
                question: Question::Route(path.clone()),
                resolved: has_rule || self.rejected.contains(path),
            });
        }
        items
    }

    fn output_items(&self, subject: &Subject) -> Vec<Item> {
        if subject.is_untyped() {
            return vec![Item {
                question: Question::Keep(FieldPath::root()),
                resolved: self.outputs.is_some(),
            }];
        }
        let outputs = self.outputs.iter().flatten();
        let reached: IndexSet<FieldPath> = outputs.map(|output| output.source.head(1)).collect();
        let keeps_everything = reached.contains(&FieldPath::root());
        let item = |path: FieldPath| Item {
            resolved: keeps_everything || reached.contains(&path) || self.dropped.contains(&path),
            question: Question::Keep(path),
        };
        subject.nested().map(item).collect()
    }
}

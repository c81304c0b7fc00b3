//! The questions that a review must answer.

use std::fmt::{self, Display};

use indexmap::IndexSet;

use super::Judge;
use crate::capability::CONTENT;
use crate::hints::{Basis, Candidate};
use crate::review::{Change, Concern, Drift, Place, rank};
use crate::schema::{FieldPath, Start};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// Read data out of the text?
    Parse,
    /// Route on this field? A rule on a field that was not proposed is listed too.
    Route(FieldPath),
    /// Keep or drop this top-level object or list? The root stands for a result without declared fields.
    Keep(FieldPath),
    /// Pass on the images and files that samples show?
    Blocks,
    /// Fetch all pages? It is only ever offered.
    Pages,
    /// Name the outcomes in the description? It is only ever offered.
    Outcomes,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub question: Question,
    pub resolved: bool,
    /// It may stay open: the review is older than the hint, or the samples behind it are its own.
    pub is_optional: bool,
}

impl Item {
    pub fn is_in_the_way(&self) -> bool {
        !self.resolved && !self.is_optional
    }
}

impl Question {
    /// An open question in a review that was saved, which therefore is new.
    pub(super) fn as_drift(&self) -> Drift {
        let (concern, path) = match self {
            Self::Parse => (Concern::Parse, &Start::Parsed.whole()),
            Self::Route(path) => (Concern::Rule(path.clone()), path),
            Self::Keep(path) => (Concern::Output(path.clone()), path),
            Self::Blocks | Self::Pages | Self::Outcomes => (Concern::Call, &FieldPath::of(CONTENT)),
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
            Self::Parse => (
                &Start::Parsed.whole(),
                r#"give the review a "parse", or list it in "dropped""#,
            ),
            Self::Blocks => return f.write_str(r#"blocks: write "keep" or "drop""#),
            Self::Pages => return f.write_str("pages: say how to fetch them, or leave it out"),
            Self::Outcomes => return f.write_str("describe_outcomes: write true, or leave it out"),
            Self::Route(path) => (path, r#"give it a rule, or list it in "rejected""#),
            Self::Keep(path) if path.is_root() => (
                path,
                r#"the schema names no fields, so choose the "outputs""#,
            ),
            Self::Keep(path) if *path == FieldPath::of(CONTENT) => (
                path,
                r#"keep it or a part of it in "outputs", where a tool's text is "text" and its data is "parsed". To return none of it, list it in "dropped""#,
            ),
            Self::Keep(path) => (
                path,
                r#"keep it or a part of it in "outputs", or list it in "dropped""#,
            ),
        };
        write!(f, "{}: {how}", path.source())
    }
}

impl Judge<'_> {
    /// Parsing first, then routing, then the questions about outputs.
    pub fn checklist(&self) -> Vec<Item> {
        if self.review.kind.is_passed_on() {
            return Vec::new();
        }
        let mut items = Vec::from_iter(self.parse_item());
        items.extend(self.routing_items());
        items.extend(self.output_items());
        items.extend(self.serving_items());
        items
    }

    pub fn open_questions(&self) -> Vec<Question> {
        let open = self.checklist().into_iter().filter(Item::is_in_the_way);
        open.map(|item| item.question).collect()
    }

    /// Whether the field has a hint to route on it that the person has yet to answer.
    pub fn has_open_hint(&self, source: &FieldPath) -> bool {
        self.analysis.candidate(source).is_some() && !self.is_routing_decided(source)
    }

    fn is_routing_decided(&self, path: &FieldPath) -> bool {
        let review = self.review;
        let is_still_open =
            review.unanswered.contains(path) && self.analysis.candidate(path).is_some();
        !is_still_open && (review.rule_on(path).is_some() || review.rejected.contains(path))
    }

    /// What samples suggest must be decided only while they are new.
    fn is_raised_by_new_samples(&self, candidate: &Candidate) -> bool {
        self.analysis.has_fresh_samples
            && self.analysis.rests_on_samples(candidate)
            && candidate.basis != Basis::Settings
            && !candidate.is_a_precaution(self.review.parse.as_ref())
    }

    fn parse_item(&self) -> Option<Item> {
        let resolved = self.review.parse.is_some() || self.review.declines_parse();
        let hint = self.analysis.parse_hint.as_ref();
        (resolved || hint.is_some()).then_some(Item {
            question: Question::Parse,
            resolved,
            is_optional: !self.analysis.has_fresh_samples || self.analysis.is_parse_needless,
        })
    }

    /// Each question stands where its rule is proposed to go, so that answering it moves no row.
    /// The places that belong to rules are then filled in the order in which the rules really run.
    fn routing_items(&self) -> Vec<Item> {
        let ruled: IndexSet<&FieldPath> =
            self.review.rules.iter().map(|rule| &rule.source).collect();
        let mut places = ruled.clone();
        places.extend(
            self.analysis
                .candidates
                .iter()
                .map(|candidate| &candidate.source),
        );
        let asked = self.review.asked_fields(self.analysis);
        places.extend(&asked);
        places.sort_by_cached_key(|path| (rank(self.analysis, path), *path));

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
                resolved: self.is_routing_decided(path),
                is_optional: self.analysis.candidate(path).is_some_and(|candidate| {
                    !asked.contains(path) && !self.is_raised_by_new_samples(candidate)
                }),
            });
        }
        items
    }

    /// The questions that only `serve` gives a meaning to.
    fn serving_items(&self) -> impl Iterator<Item = Item> {
        let (review, analysis) = (self.review, self.analysis);
        let is_served = !review.kind.is_on_wf();
        let has_own_outcomes =
            !review.rules.is_empty() || !review.error_cases.is_empty() || review.pages.is_some();
        let item = |question, is_raised: bool, resolved: bool, is_optional| {
            (is_raised || resolved).then_some(Item {
                question,
                resolved,
                is_optional,
            })
        };
        let items = [
            item(
                Question::Blocks,
                is_served && analysis.has_media,
                review.blocks.is_some(),
                !self.analysis.has_fresh_samples,
            ),
            item(
                Question::Pages,
                !analysis.paging_hints().is_empty(),
                review.pages.is_some(),
                true,
            ),
            item(
                Question::Outcomes,
                is_served && has_own_outcomes,
                review.describe_outcomes,
                true,
            ),
        ];
        items.into_iter().flatten()
    }

    fn output_items(&self) -> Vec<Item> {
        if self.analysis.is_untyped() {
            return vec![Item {
                question: Question::Keep(FieldPath::root()),
                resolved: self.review.outputs.is_some(),
                is_optional: false,
            }];
        }
        let outputs = self.review.outputs.iter().flatten();
        let reached: IndexSet<FieldPath> = outputs.map(|output| output.source.head(1)).collect();
        let keeps_everything = reached.contains(&FieldPath::root());
        // The text is what raw content holds. A review that reads it and lists its outputs has chosen.
        let reads_text = self
            .review
            .uses()
            .iter()
            .any(|used| used.path.start() != Start::Output);
        let keeps_text = reached.iter().any(|path| path.start() != Start::Output);
        let has_chosen_text =
            keeps_text || reads_text && self.review.outputs.as_ref().is_some_and(Vec::is_empty);
        let item = |path: FieldPath| Item {
            resolved: keeps_everything
                || reached.contains(&path)
                || self.review.dropped.contains(&path)
                || has_chosen_text && self.analysis.is_raw_content(&path),
            is_optional: false,
            question: Question::Keep(path),
        };
        self.analysis.nested().map(item).collect()
    }
}

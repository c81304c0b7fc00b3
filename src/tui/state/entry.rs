//! One capability of the catalog, with its review.

use serde_json::{Map, Value};

use super::EntryIndex;
use super::results::{NamedOutcome, SharedCalls};
use crate::capability::{Reply, Workspace};
use crate::hints::Subject;
use crate::review::{Arm, Blocked, Decision, Parse, Review, Rule, Sample};
use crate::schema::FieldPath;
use crate::source::bundled_calls;
use crate::store::{Paired, Saved, Tracking, Unclaimed};
use crate::tui::event::Keeping;
use crate::wf::Diagnostic;
use crate::wrapper::{judge, live_arms};

/// How far a review has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    New,
    Underway,
    Ready,
    Saved,
    Drifted,
}

impl Progress {
    pub const ALL: [Self; 5] = [
        Self::New,
        Self::Underway,
        Self::Ready,
        Self::Saved,
        Self::Drifted,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Underway => "in progress",
            Self::Ready => "ready",
            Self::Saved => "saved",
            Self::Drifted => "drifted",
        }
    }

    pub fn needs_a_person(self) -> bool {
        !matches!(self, Self::Ready | Self::Saved)
    }
}

/// A workspace as it was last seen on wf.
#[derive(Clone)]
pub struct KnownWorkspace {
    pub workspace: Workspace,
    /// This review wrote its draft, so replacing the draft loses nobody's edits.
    pub is_ours: bool,
}

impl KnownWorkspace {
    pub fn ours(workspace: Workspace) -> Self {
        Self {
            workspace,
            is_ours: true,
        }
    }

    pub fn theirs(workspace: Workspace) -> Self {
        Self {
            workspace,
            is_ours: false,
        }
    }
}

pub struct CatalogEntry {
    /// As the schemas declare it.
    pub(super) declared: Subject,
    /// With the fields that samples showed.
    pub subject: Subject,

    pub review: Review,
    /// The decisions made on it in this sitting, which can be offered to others.
    pub made: Vec<Decision>,
    pub tracking: Tracking,
    /// The last write to the shelf failed.
    pub is_unkept: bool,
    pub saved: Option<Saved>,
    pub unclaimed: Option<Unclaimed>,
    /// Samples that are not pinned. They are never written anywhere.
    pub samples: Vec<Sample>,
    /// The outcomes that samples were given in this sitting.
    pub(super) named: Vec<NamedOutcome>,
    pub(super) shared_calls: SharedCalls,
    /// For the tool, as typed into the form.
    pub arguments: Map<String, Value>,
    pub workspace: Option<KnownWorkspace>,
    pub diagnostics: Vec<Diagnostic>,
    pub progress: Progress,
    /// What keeps it from being saved. Empty if nothing does.
    pub blocked: Blocked,
}

impl CatalogEntry {
    pub fn new(paired: Paired) -> Self {
        let Paired {
            subject,
            mut tracking,
            mut saved,
            unclaimed,
        } = paired;
        let saved_review = saved.as_mut().map(|saved| &mut saved.review);
        for review in saved_review.into_iter().chain([&mut tracking.review]) {
            review.rebase(&review.view(&subject, &[]));
        }
        let workspace = subject.capability.workspace.as_deref().cloned();
        let mut entry = Self {
            declared: subject.clone(),
            subject,
            review: tracking.review.clone(),
            made: Vec::new(),
            tracking,
            is_unkept: false,
            saved,
            unclaimed,
            samples: Vec::new(),
            named: Vec::new(),
            shared_calls: SharedCalls::default(),
            arguments: Map::new(),
            workspace: workspace.map(KnownWorkspace::theirs),
            diagnostics: Vec::new(),
            progress: Progress::New,
            blocked: Blocked::default(),
        };
        entry.add_samples(&bundled_calls(&entry.tracking.tool), "result");
        entry.refresh();
        entry
    }

    /// Goes on from another review of the same tool, with the samples and arguments of this sitting.
    pub fn start_from(&mut self, other: Self) {
        *self = Self {
            declared: self.declared.clone(),
            samples: std::mem::take(&mut self.samples),
            shared_calls: std::mem::take(&mut self.shared_calls),
            arguments: std::mem::take(&mut self.arguments),
            ..other
        };
    }

    pub fn keeping(&self, index: EntryIndex) -> Keeping {
        Keeping {
            index,
            tracking: self.tracking.clone(),
            subject: self.subject.clone(),
            review: self.review.clone(),
        }
    }

    fn is_saved_as(&self, review: &Review) -> bool {
        self.saved
            .as_ref()
            .is_some_and(|saved| saved.review == *review)
    }

    /// A review with nothing decided, but the source id kept.
    pub fn fresh_review(&self) -> Review {
        let mut fresh = Review::new(&self.subject.capability);
        fresh.set_source_id(&self.subject.capability, self.review.source_id.clone());
        fresh
    }

    /// The rule on a field, or the one that confirming it would give.
    pub fn rule_for(&self, path: &FieldPath) -> Rule {
        let mut review = std::borrow::Cow::Borrowed(&self.review);
        if review.rule_on(path).is_none() && self.subject.candidate(path).is_some() {
            review
                .to_mut()
                .decide(&self.subject, &Decision::Confirm(path.clone()));
        }
        review.rule_on(path).map_or_else(
            || Rule::blank(&self.subject, path.clone()),
            |index| review.rules[index].clone(),
        )
    }

    /// How the review parses, or else how it is proposed to.
    pub fn parse_in_view(&self) -> Option<Parse> {
        let proposed = self.subject.proposed_parse.as_ref();
        self.review
            .parse
            .clone()
            .or(proposed.map(|learned| Parse::from(&learned.proposal)))
    }

    /// The pinned and the supplied samples.
    pub fn real_replies(&self) -> Vec<&Reply> {
        let pinned = self.review.samples.iter().map(|pinned| &*pinned.result);
        pinned
            .chain(self.samples.iter().map(|sample| &*sample.reply))
            .collect()
    }

    /// The arms worth showing: every case, and the others if a result can take them or they have an outcome.
    pub fn arms(&self, rule: &Rule) -> Vec<Arm> {
        let live = live_arms(rule, &self.subject, self.review.runs_on);
        rule.arms()
            .filter(|arm| {
                matches!(arm, Arm::Case(_)) || live.contains(arm) || rule.outcome(*arm).is_some()
            })
            .collect()
    }

    /// Notes a decision for sharing, in place of earlier answers to the same question.
    pub fn remember(&mut self, decision: Decision) {
        self.made.retain(|made| {
            made.is_routing() != decision.is_routing() || made.path() != decision.path()
        });
        self.made.push(decision);
    }

    pub fn reopen_route(&mut self, path: &FieldPath) {
        self.review.reopen_route(&self.subject, path);
        self.made
            .retain(|made| !made.is_routing() || made.path() != path);
    }

    /// Takes back the decisions on this output and on all that is inside it.
    pub fn reopen_output(&mut self, path: &FieldPath) {
        self.review.reopen_output(path);
        self.made
            .retain(|made| made.is_routing() || !path.covers(made.path()));
    }

    /// How many questions and changes wait for the person.
    pub fn open(&self) -> usize {
        self.blocked.decisions()
    }

    /// Works out again what follows from the review and the samples.
    pub fn refresh(&mut self) {
        let (own, others) = (self.supplied_replies(), self.shared_calls.other_replies());
        self.subject = self.review.view_among(&self.declared, &own, &others);
        let standing = judge(&self.review, &self.subject);
        let has_its_patch = self.saved.as_ref().is_some_and(|saved| saved.has_its_patch);
        self.progress = match &standing {
            Ok(ready) if has_its_patch && self.is_saved_as(ready.review()) => Progress::Saved,
            Ok(_) => Progress::Ready,
            Err(blocked) => self.progress_while(blocked),
        };
        self.blocked = standing.err().unwrap_or_default();
    }

    fn progress_while(&self, blocked: &Blocked) -> Progress {
        // A saved review that nobody has touched is blocked only if the capability has changed.
        if !blocked.drift.is_empty() || self.is_saved_as(&self.review) {
            Progress::Drifted
        } else if self.review == self.fresh_review() {
            Progress::New
        } else {
            Progress::Underway
        }
    }
}

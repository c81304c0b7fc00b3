//! One capability of the catalog, with its review.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::capability::Workspace;
use crate::hints::Subject;
use crate::review::{Decision, Drift, Question, Review, Sample};
use crate::source::Origin;
use crate::store::Held;
use crate::tui::event::Stocked;
use crate::wrapper::{Wrapper, changed_samples};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    New,
    InProgress,
    Ready,
    Saved,
    Drifted,
}

impl State {
    pub const ALL: [Self; 5] = [
        Self::New,
        Self::InProgress,
        Self::Ready,
        Self::Saved,
        Self::Drifted,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::InProgress => "in progress",
            Self::Ready => "ready",
            Self::Saved => "saved",
            Self::Drifted => "drifted",
        }
    }

    pub fn needs_a_person(self) -> bool {
        !matches!(self, Self::Ready | Self::Saved)
    }
}

pub struct Entry {
    /// As the schemas declare it.
    declared: Subject,
    /// With the fields that samples showed.
    pub subject: Subject,
    pub origin: Arc<Origin>,
    pub stem: String,
    pub review: Review,
    /// The decisions made on it in this sitting, which can be offered to others.
    pub made: Vec<Decision>,
    pub held: Held,
    /// The last write to the shelf failed.
    pub is_unkept: bool,
    pub saved: Option<Review>,
    /// Samples that are not pinned. They are never written anywhere.
    pub samples: Vec<Sample>,
    /// For the tool, as typed into the form.
    pub arguments: Map<String, Value>,
    /// The workspace as last seen on wf, and whether this review wrote it.
    pub workspace: Option<(Workspace, bool)>,
    pub diagnostics: Vec<crate::wf::Diagnostic>,
    pub state: State,
    /// The unanswered questions, and their number together with the changes to look at.
    pub waiting: Vec<Question>,
    pub open: usize,
}

impl Entry {
    pub fn new(
        Stocked {
            subject,
            origin,
            stem,
            mut review,
            held,
            mut saved,
        }: Stocked,
    ) -> Self {
        review.adopt(&subject.capability);
        for review in saved.iter_mut().chain([&mut review]) {
            review.rebase(&review.view(&subject, &[]));
        }
        let mut entry = Self {
            workspace: subject
                .capability
                .workspace
                .as_deref()
                .map(|workspace| (workspace.clone(), false)),
            declared: subject.clone(),
            subject,
            origin,
            stem,
            review,
            made: Vec::new(),
            held,
            is_unkept: false,
            saved,
            samples: Vec::new(),
            arguments: Map::new(),
            diagnostics: Vec::new(),
            state: State::New,
            waiting: Vec::new(),
            open: 0,
        };
        entry.refresh();
        entry
    }

    /// A review with nothing decided, but the source id kept.
    pub fn fresh_review(&self) -> Review {
        let mut fresh = Review::new(&self.subject.capability);
        fresh.set_source_id(&self.subject.capability, self.review.source_id.clone());
        fresh
    }

    /// Works out again what follows from the review and the samples.
    pub fn refresh(&mut self) {
        self.subject = self.review.view(&self.declared, &self.samples);
        let (review, subject) = (&self.review, &self.subject);
        let changed = if review.samples.is_empty() {
            0
        } else {
            changed_samples(review, &Wrapper::new(review, subject)).len()
        };

        self.waiting = review.open_questions(subject);
        self.open = Drift::distinct(&review.reopened).count() + changed + self.waiting.len();
        let is_outgrown = self.saved.as_ref().is_some_and(|saved| saved == review);
        self.state = match self.open {
            0 if self.saved.as_ref().is_some_and(|saved| {
                review
                    .resolve(subject)
                    .is_ok_and(|ready| ready.review() == saved)
            }) =>
            {
                State::Saved
            }
            0 => State::Ready,
            _ if !review.reopened.is_empty() || is_outgrown => State::Drifted,
            _ if *review == self.fresh_review() => State::New,
            _ => State::InProgress,
        };
    }
}

//! The one way from a review to something that may be exported.

use super::{Drift, Question, Review};
use crate::hints::Subject;
use crate::problem::Problem;

/// A review that fits its capability and has no decision open. Only [`Review::resolve`] makes one.
#[derive(Debug, Clone)]
pub struct Ready {
    subject: Subject,
    review: Review,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Blocked {
    /// The review says something impossible.
    Invalid(Problem),
    Drifted(Vec<Drift>),
    Open(Vec<Question>),
}

impl Review {
    pub fn resolve(&self, subject: &Subject) -> Result<Ready, Blocked> {
        let subject = self.view(subject, &[]);
        let drift = self.drift(&subject);
        if !drift.is_empty() {
            return Err(Blocked::Drifted(drift));
        }
        let mut review = self.clone();
        review.rebase(&subject);
        review.check(&subject).map_err(Blocked::Invalid)?;
        let open = review.open_questions(&subject);
        if !open.is_empty() {
            return Err(Blocked::Open(open));
        }
        // Spelled out, so that a field that the tool gains later does not slip into the output.
        let mut outputs = review.kept(&subject);
        outputs
            .iter_mut()
            .for_each(|output| output.rename = Some(output.name().to_owned()));
        review.outputs = Some(outputs);
        Ok(Ready { subject, review })
    }
}

impl Ready {
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// As it is saved: with its outputs and the schemas reviewed.
    pub fn review(&self) -> &Review {
        &self.review
    }
}

impl Blocked {
    /// A heading, and a line for each thing in the way.
    pub fn explain(&self) -> (&'static str, Vec<String>) {
        match self {
            Self::Invalid(problem) => ("the review is not valid", vec![problem.to_string()]),
            Self::Drifted(drift) => (
                "the capability has changed since the review",
                Drift::distinct(drift).map(Drift::to_string).collect(),
            ),
            Self::Open(open) => (
                "decisions are still open",
                open.iter().map(Question::to_string).collect(),
            ),
        }
    }
}

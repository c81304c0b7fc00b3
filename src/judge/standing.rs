//! The one judgement of where a review stands. The gate, `check` and the screen all show its answer.

use super::drift::input_drift;
use super::{Judge, Question};
use crate::hints::ToolAnalysis;
use crate::problem::Problem;
use crate::review::{Change, Concern, Drift, Output, Place, Review};
use crate::schema::Start;

/// What the judgement must ask of the place where a wrapper runs.
pub trait Runtime {
    /// Why the review cannot run there at all.
    fn refusal(&self, review: &Review, analysis: &ToolAnalysis) -> Option<Problem>;
}

/// A review that fits its capability and has nothing open. Only [`Judge::standing`] makes one.
#[derive(Debug, Clone)]
pub struct Ready {
    analysis: ToolAnalysis,
    review: Review,
}

/// All that stands between a review and its export. At least one of these is there.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Blocked {
    /// Changes to the capability that the person has yet to look at.
    pub drift: Vec<Drift>,
    pub fault: Option<Box<Fault>>,
    pub open: Vec<Question>,
}

/// The review says something impossible.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub problem: Problem,
    /// The changes to the capability that would explain it, had the review recorded its schemas.
    pub as_drift: Vec<Drift>,
}

impl Judge<'_> {
    pub fn standing(&self, runtime: &impl Runtime) -> Result<Ready, Blocked> {
        let mut review = self.rebased();
        let rebased = Judge::new(&review, self.analysis);
        let drift: Vec<Drift> = Drift::distinct(&review.reopened).cloned().collect();
        // Drift breaks a review in many ways, and each is mended by settling the drift.
        let mut fault = drift.is_empty().then(|| rebased.fault(runtime)).flatten();
        // With its schemas recorded and no drift, a review's fault is its own, such as a typing slip.
        if let Some(fault) = fault.as_mut().filter(|_| self.review.reviewed.is_some()) {
            fault.as_drift.clear();
        }
        let blocked = Blocked {
            drift,
            fault,
            open: rebased.open_questions(),
        };
        if blocked != Blocked::default() {
            return Err(blocked);
        }
        // Listing the outputs keeps a field that the tool gains later from slipping into them.
        let mut outputs = review.kept(self.analysis);
        outputs.iter_mut().for_each(Output::spell_out);
        review.outputs = (!review.kind.is_passed_on()).then_some(outputs);
        review.unanswered.clear();
        review.hints = (!review.kind.is_passed_on()).then(|| review.asked_fields(self.analysis));
        let usual = review.usual_outcome(self.analysis).to_owned();
        review.usual_outcome = (!review.rules.is_empty()).then_some(usual);
        review.record_tool_claims(&self.analysis.capability);
        review.record_promise(self.analysis);
        Ok(Ready {
            analysis: self.analysis.clone(),
            review,
        })
    }

    fn fault(&self, runtime: &impl Runtime) -> Option<Box<Fault>> {
        let problem = self
            .check()
            .err()
            .or_else(|| runtime.refusal(self.review, self.analysis))?;
        let ruled_out = self
            .review
            .mentions()
            .filter(|mention| mention.path.start() == Start::Output && !self.allows(&mention.path));
        let gone = ruled_out.map(|mention| Drift {
            concern: Concern::Output(mention.path.clone()),
            place: Place::Field(mention.path.clone()),
            change: Change::Gone { before: None },
        });
        let as_drift = gone
            .chain(input_drift(self.review, self.analysis, self.analysis))
            .collect();
        Some(Box::new(Fault { problem, as_drift }))
    }
}

impl Ready {
    pub fn analysis(&self) -> &ToolAnalysis {
        &self.analysis
    }

    /// As it is saved: with its outputs and the schemas reviewed.
    pub fn review(&self) -> &Review {
        &self.review
    }
}

impl Blocked {
    /// For a review whose capability is not to be found.
    pub fn gone(review: &Review) -> Self {
        Self {
            drift: vec![Drift::of_gone_capability(review)],
            ..Self::default()
        }
    }

    pub fn by_fault(problem: Problem) -> Self {
        let as_drift = Vec::new();
        Self {
            fault: Some(Box::new(Fault { problem, as_drift })),
            ..Self::default()
        }
    }

    /// How many decisions a person has to make.
    pub fn decisions(&self) -> usize {
        self.drift.len() + self.open.len()
    }

    /// For `check`, to which a review that was once saved and is now blocked has drifted.
    /// Fails on a fault that no change to the capability explains.
    pub fn as_drift(&self) -> Result<Vec<Drift>, Problem> {
        let mut drift = self.drift.clone();
        if let Some(fault) = &self.fault {
            if fault.as_drift.is_empty() {
                return Err(fault.problem.clone());
            }
            drift.extend(Drift::distinct(&fault.as_drift).cloned());
        }
        drift.extend(self.open.iter().map(Question::as_drift));
        Ok(drift)
    }

    pub fn heading(&self) -> &'static str {
        if self.fault.is_some() {
            "the review is not valid"
        } else if self.drift.is_empty() && !self.open.is_empty() {
            "decisions are still open"
        } else {
            "the tool has changed since the review"
        }
    }

    /// A line for each thing in the way.
    pub fn reasons(&self) -> Vec<String> {
        if let Some(fault) = &self.fault {
            return vec![fault.problem.to_string()];
        }
        let drift = self.drift.iter().map(Drift::to_string);
        let open = self.open.iter().map(Question::to_string);
        drift.chain(open).collect()
    }
}

//! Where a review stands: its open decisions, its faults and its drift.

mod checklist;
mod doubts;
mod drift;
mod faults;
mod inputs;
mod pages;
mod reach;
mod standing;

pub use checklist::{Item, Question};
pub use faults::{can_be_a_message, check_name, name_clash};
pub use inputs::InputFault;
#[cfg(test)]
pub use reach::Unreachable;
pub use standing::{Blocked, Ready, Runtime};

use crate::hints::ToolAnalysis;
use crate::review::Review;

/// A review, held against its capability. It changes nothing.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    review: &'a Review,
    analysis: &'a ToolAnalysis,
}

impl<'a> Judge<'a> {
    /// `analysis` has the fields that samples showed: see [`crate::samples::view`].
    pub fn new(review: &'a Review, analysis: &'a ToolAnalysis) -> Self {
        Self { review, analysis }
    }
}

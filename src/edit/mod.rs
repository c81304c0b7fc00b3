//! Changes to a review: making a decision, settling drift, and sharing decisions between tools.

mod content;
mod decide;
mod draft;
mod expressions;
mod failures;
mod items;
mod only_failures;
mod order;
mod outputs;
mod parse;
mod rename_field;
mod settle;
mod share;
#[cfg(test)]
mod tests;

pub use content::field_to_keep;
pub use decide::Decision;
pub use expressions::{ListStep, is_from_the_menu};
pub use outputs::check_output_name;
pub use rename_field::Rename;

use crate::hints::ToolAnalysis;
use crate::judge::Judge;
use crate::review::Review;

/// Changes a review, and keeps its parts consistent with each other.
pub struct Editor<'a> {
    pub review: &'a mut Review,
    pub analysis: &'a ToolAnalysis,
}

impl<'a> Editor<'a> {
    pub fn new(review: &'a mut Review, analysis: &'a ToolAnalysis) -> Self {
        Self { review, analysis }
    }

    pub fn judge(&self) -> Judge<'_> {
        Judge::new(self.review, self.analysis)
    }
}

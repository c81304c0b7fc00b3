//! How a command that goes through a folder of reviews ends.

use super::output::{BAD_INPUT, NO};
use super::{Done, Stop, tell};
use crate::problem::problem;

/// The reviews that a command could not deal with.
#[derive(Default)]
pub struct LeftOut {
    count: usize,
    has_bad_input: bool,
}

impl LeftOut {
    /// Reports why one review was left out. Only a signal stops the command.
    pub fn add(&mut self, stop: Stop) -> Done {
        if let Stop::Interrupted(_) = stop {
            return Err(stop);
        }
        let status = stop.report();
        self.count += usize::from(status >= NO);
        self.has_bad_input |= status >= BAD_INPUT;
        Ok(())
    }

    /// `done` is what became of the others, as in "exported".
    pub fn conclude(self, reviews: usize, done: &str) -> Done {
        let summary = format!("{} of {reviews} reviews were not {done}", self.count);
        if self.has_bad_input {
            return Err(problem!("{summary}").into());
        }
        if self.count == 0 {
            return Ok(());
        }
        tell(summary);
        Err(Stop::No)
    }
}

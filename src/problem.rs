//! The error that a person reads: where, why, and what to do next.

use std::fmt::{self, Display};

use crate::text::visible;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    place: Vec<String>,
    cause: String,
    next: Option<String>,
}

impl Problem {
    pub fn new(cause: impl Display) -> Self {
        Self {
            place: Vec::new(),
            cause: cause.to_string(),
            next: None,
        }
    }

    /// Adds a place around those already named: the path first, then the file.
    pub fn at(mut self, place: impl Display) -> Self {
        let place = place.to_string();
        if !place.is_empty() {
            self.place.insert(0, place);
        }
        self
    }

    /// Adds to the cause.
    pub fn and(mut self, more: &str) -> Self {
        self.cause.push_str(more);
        self
    }

    pub fn next(mut self, step: impl Display) -> Self {
        self.next = Some(step.to_string());
        self
    }

    /// Rewrites every part, as when secrets are taken out.
    pub fn map(self, rewrite: impl Fn(&str) -> String) -> Self {
        Self {
            place: self.place.iter().map(|place| rewrite(place)).collect(),
            cause: rewrite(&self.cause),
            next: self.next.as_deref().map(&rewrite),
        }
    }
}

/// Always one line, and safe for a terminal.
impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in &self.place {
            write!(f, "{}: ", visible(place))?;
        }
        match &self.next {
            Some(next) => write!(
                f,
                "{}. {}",
                visible(self.cause.trim_end_matches('.')),
                visible(next)
            ),
            None => write!(f, "{}", visible(&self.cause)),
        }
    }
}

impl std::error::Error for Problem {}

/// Builds a [`Problem`] from a format string.
macro_rules! problem {
    ($($part:tt)*) => { $crate::problem::Problem::new(format_args!($($part)*)) };
}
pub(crate) use problem;

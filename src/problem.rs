//! The error that a person reads: where, why, and what to do next.

use std::error::Error;
use std::fmt::{self, Display};
use std::sync::Arc;

use crate::text::visible;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Problem {
    /// From the widest to the narrowest, such as a file and then a line.
    places: Vec<String>,
    cause: String,
    next: Option<String>,
    /// Set if signing in would end it, with any scopes that the server has asked for.
    sign_in: Option<Box<[String]>>,
    /// The error that led to this one. It is shared because most errors cannot be cloned.
    source: Option<Arc<dyn Error + Send + Sync>>,
}

impl Problem {
    pub fn new(cause: impl Display) -> Self {
        Self {
            places: Vec::new(),
            cause: cause.to_string(),
            next: None,
            sign_in: None,
            source: None,
        }
    }

    /// A problem in the error's own words, with the error as its source.
    pub fn from_error(error: impl Error + Send + Sync + 'static) -> Self {
        Self::new(&error).because(error)
    }

    /// Keeps the underlying error for [`Error::source`]. The message stays as it is.
    ///
    /// A source can hold a stranger's text, so whoever prints one must pass it through [`visible`].
    pub fn because(mut self, error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        self.source = Some(Arc::from(error.into()));
        self
    }

    /// Adds a place around those already named: the path first, then the file.
    pub fn at(mut self, place: impl Display) -> Self {
        let place = place.to_string();
        if !place.is_empty() {
            self.places.insert(0, place);
        }
        self
    }

    /// For a person who is looking at the place already.
    pub fn without_place(mut self) -> Self {
        self.places.clear();
        self
    }

    /// The places and the cause, for a reader who cannot take the next step.
    pub fn cause_in_place(&self) -> String {
        let mut parts = self.places.clone();
        parts.push(self.cause.clone());
        parts.join(": ")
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

    pub fn asking_to_sign_in(mut self, scopes: Vec<String>) -> Self {
        self.sign_in = Some(scopes.into());
        self
    }

    pub fn scopes_to_sign_in_for(&self) -> Option<&[String]> {
        self.sign_in.as_deref()
    }

    /// Rewrites every part, as when secrets are taken out.
    ///
    /// An underlying error can hold a secret in any of its fields, so each one is dropped, and
    /// only its rewritten message stays in the chain.
    pub fn map(self, rewrite: impl Fn(&str) -> String) -> Self {
        let source = self
            .source()
            .map(|error| RewrittenError::of(error, &rewrite));
        Self {
            places: self.places.iter().map(|place| rewrite(place)).collect(),
            cause: rewrite(&self.cause),
            next: self.next.as_deref().map(&rewrite),
            sign_in: self.sign_in,
            source: source.map(|error| Arc::new(error) as _),
        }
    }
}

/// Two problems are equal if they say the same. Their sources cannot be compared.
impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        self.places == other.places && self.cause == other.cause && self.next == other.next
    }
}

impl Eq for Problem {}

/// Always one line, and safe for a terminal.
impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in &self.places {
            write!(f, "{}: ", visible(place))?;
        }
        let Some(next) = &self.next else {
            return write!(f, "{}", visible(&self.cause));
        };
        let cause = self.cause.trim_end_matches('.');
        write!(f, "{}. {}", visible(cause), visible(next))
    }
}

impl Error for Problem {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// What [`Problem::map`] leaves of an underlying error.
#[derive(Debug)]
struct RewrittenError {
    message: String,
    source: Option<Box<Self>>,
}

impl RewrittenError {
    fn of(error: &(dyn Error + 'static), rewrite: &dyn Fn(&str) -> String) -> Self {
        // Displaying a problem spells out hidden characters, after which a secret that has one
        // would not be recognised. So its parts are rewritten first.
        let message = match error.downcast_ref::<Problem>() {
            Some(problem) => Problem {
                source: None,
                ..problem.clone()
            }
            .map(rewrite)
            .to_string(),
            None => rewrite(&error.to_string()),
        };
        let source = error
            .source()
            .map(|inner| Box::new(Self::of(inner, rewrite)));
        Self { message, source }
    }
}

impl Display for RewrittenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible(&self.message))
    }
}

impl Error for RewrittenError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Builds a [`Problem`] from a format string.
macro_rules! problem {
    ($($part:tt)*) => { $crate::problem::Problem::new(format_args!($($part)*)) };
}
pub(crate) use problem;

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn the_source_is_the_error_itself_and_changes_nothing_else() {
        let bare = problem!("cannot be read").at("a.json").next("Check it.");
        let sourced = bare
            .clone()
            .because(io::Error::from(io::ErrorKind::NotFound));
        let source = sourced.source().unwrap().downcast_ref::<io::Error>();
        assert_eq!(source.unwrap().kind(), io::ErrorKind::NotFound);
        assert_eq!(sourced.to_string(), "a.json: cannot be read. Check it.");
        assert_eq!(sourced, bare);
    }

    #[test]
    fn rewriting_reaches_the_whole_chain() {
        let secret = "open\tsesame";
        let inner =
            problem!("{secret} was refused").because(io::Error::other(format!("bad key {secret}")));
        let outer = problem!("sent {secret}").because(inner);
        let cleaned = outer.map(|text| text.replace(secret, "***"));
        let chain = std::iter::successors(Some(&cleaned as &dyn Error), |&error| error.source());
        let messages: Vec<String> = chain.map(ToString::to_string).collect();
        assert_eq!(messages, ["sent ***", "*** was refused", "bad key ***"]);
        assert!(!format!("{cleaned:?}").contains("sesame"));
    }
}

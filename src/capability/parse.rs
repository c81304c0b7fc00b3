//! Which string of a result holds data, and in which format.

use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::parse::{Format, ParseError};
use crate::schema::{FieldPath, Start};

/// Every format can be tried on a result, while someone who types a template makes a new `Parse`
/// with each key.
const MOST_CACHED: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parse {
    /// The text, or a string field of the structured result.
    pub source: FieldPath,
    #[serde(rename = "as")]
    pub format: Format,
}

/// The data in a text, or why it does not parse.
pub type Parsed = Result<Arc<Value>, ParseError>;

impl Parse {
    pub fn of_text(format: Format) -> Self {
        Self {
            source: Start::Text.whole(),
            format,
        }
    }

    /// `text` is None if the result has no string at the source.
    pub fn read(&self, text: Option<&str>) -> Parsed {
        self.format.read(text.unwrap_or_default()).map(Arc::new)
    }
}

/// The latest ways in which one result was parsed.
#[derive(Debug, Default)]
pub(super) struct ParseCache(Mutex<Vec<(Parse, Parsed)>>);

impl ParseCache {
    pub fn get_or_read(&self, parse: &Parse, read: impl FnOnce() -> Parsed) -> Parsed {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let parsed = match known.iter().position(|(other, _)| other == parse) {
            Some(position) => known.remove(position).1,
            None => read(),
        };
        known.truncate(MOST_CACHED - 1);
        known.insert(0, (parse.clone(), parsed.clone()));
        parsed
    }
}

/// A copy of a result starts with nothing parsed.
impl Clone for ParseCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

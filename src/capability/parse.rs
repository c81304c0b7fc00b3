//! Which string of a result holds data, and in which format.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ToolResult;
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
    pub fn new(source: FieldPath, format: Format) -> Self {
        Self { source, format }
    }

    pub fn of_text(format: Format) -> Self {
        Self::new(Start::Text.whole(), format)
    }

    /// `text` is None if the result has no string at the source.
    pub fn read(&self, text: Option<&str>) -> Parsed {
        self.format.read(text.unwrap_or_default()).map(Arc::new)
    }
}

impl ToolResult {
    /// The format in which the string at `source` was written as data on purpose, if there is one.
    /// The work is done once for each source.
    pub fn format_at(&self, source: &FieldPath) -> Option<Format> {
        let text = self.string_at(source)?;
        let is_written_in = |format: &Format| {
            let parsed = self.parsed(&Parse::new(source.clone(), *format));
            parsed.is_ok_and(|value| format.is_deliberate(text, &value))
        };
        let mut formats = lock(&self.parses.formats);
        let recognise = || Format::ALL.into_iter().find(is_written_in);
        *formats.entry(source.clone()).or_insert_with(recognise)
    }
}

/// What has been worked out about the strings of one result.
#[derive(Debug, Default)]
pub(super) struct ParseCache {
    /// The most recently used comes first.
    parses: Mutex<Vec<(Parse, Parsed)>>,
    formats: Mutex<BTreeMap<FieldPath, Option<Format>>>,
}

impl ParseCache {
    pub fn get_or_read(&self, parse: &Parse, read: impl FnOnce() -> Parsed) -> Parsed {
        let mut known = lock(&self.parses);
        let entry = match known.iter().position(|(other, _)| other == parse) {
            Some(position) => known.remove(position),
            None => (parse.clone(), read()),
        };
        let parsed = entry.1.clone();
        known.truncate(MOST_CACHED - 1);
        known.insert(0, entry);
        parsed
    }
}

/// A cache is never left half changed, so it is still good after a panic.
fn lock<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A copy of a result starts with nothing parsed.
impl Clone for ParseCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

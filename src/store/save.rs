//! The files that a wrapper is saved as.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::{Home, Tracking};
use crate::json::{self, MAX_BYTES, file_text};
use crate::judge::Ready;
use crate::problem::{Problem, Result};
use crate::review::Review;
use crate::samples::{Sample, file as sample_file};
use crate::source::read_with;
use crate::wf::{Export, NoScaffold};

/// A file that is yet to be written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JsonFile {
    pub path: PathBuf,
    text: String,
}

/// The text of a file, unless it would be refused when it is read again.
fn readable_text(value: &Value) -> Result<String> {
    let text = file_text(value);
    if text.len() > MAX_BYTES {
        let size = text.len() >> 20;
        return Err(json::too_large().and(&format!(
            " (it would be {size} MiB), so it could not be opened again"
        )));
    }
    json::check_stored_depth(value)?;
    Ok(text)
}

impl JsonFile {
    pub fn new(path: PathBuf, value: &Value) -> Result<Self> {
        let unreadable = |problem: Problem| problem.at(path.display()).next("Keep less.");
        let text = readable_text(value).map_err(unreadable)?;
        Ok(Self { path, text })
    }

    /// For text that is laid out already, such as JSON Lines.
    pub fn of_text(path: PathBuf, text: String) -> Result<Self> {
        if text.len() > MAX_BYTES {
            let problem = json::too_large().and(", so it could not be opened again");
            return Err(problem.at(path.display()).next("Remove a sample."));
        }
        Ok(Self { path, text })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Whether the file on disk says the same, however a checkout or a formatter has laid it out.
    pub fn is_on_disk(&self) -> bool {
        let Some(old) = self
            .path
            .is_file()
            .then(|| fs::read(&self.path).ok())
            .flatten()
        else {
            return false;
        };
        let parsed = || json::decode(&old).and_then(|text| json::parse_stored(&text));
        old == self.text.as_bytes()
            || parsed().is_ok_and(|old| json::parse_stored(&self.text) == Ok(old))
    }

    pub fn would_replace_another(&self) -> bool {
        fs::symlink_metadata(&self.path).is_ok() && !self.is_on_disk()
    }
}

/// The files of one wrapper.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bundle {
    /// The patch comes first. A tool that is passed on has none.
    pub files: Vec<JsonFile>,
    /// Why there is a whole draft among them.
    pub no_scaffold: Option<NoScaffold>,
}

impl Bundle {
    /// The patch, and the whole draft where wf cannot scaffold. That needs a source id.
    pub fn without_review(export: &Export, home: &Home) -> Result<Self> {
        let no_scaffold = export.no_scaffold();
        let mut files = vec![JsonFile::new(home.file("patch"), &export.patch())?];
        if let Some(why) = &no_scaffold {
            let draft = export.draft().map_err(|problem| problem.at(why))?;
            files.push(JsonFile::new(home.file("draft"), &draft)?);
        }
        Ok(Self { files, no_scaffold })
    }

    /// With the review, and with those of `samples` that have an expected answer.
    pub fn new(ready: &Ready, tracking: &Tracking, samples: &[Sample]) -> Result<Self> {
        let (home, origin) = (&tracking.home, &tracking.tool.origin);
        let review = Review {
            origin: Some(origin.stamp(home.canonical_folder())),
            ..ready.review().clone()
        };
        let mut bundle = match review.kind.is_passed_on() {
            true => Self::default(),
            false => Self::without_review(&Export::new(ready.clone())?, home)?,
        };
        bundle
            .files
            .push(JsonFile::new(home.file("review"), &review.to_json())?);
        let named = Vec::from_iter(samples.iter().filter(|sample| sample.expected.is_some()));
        let saved = &tracking.saved_samples;
        if let Some(damage) = saved
            .damage
            .clone()
            .filter(|_| !saved.from_review.is_empty())
        {
            return Err(damage.next(
                "Mend or remove the file, so that the samples inside the review can move there.",
            ));
        }
        // A tool that is passed on has no tests. Those of its former wrapper stay as they are.
        if !review.kind.is_passed_on()
            && saved.damage.is_none()
            && (saved.exists() || !named.is_empty())
        {
            let path = home.samples_file();
            if !path.exists() || !saved.holds(named.iter().copied()) {
                let tool = &tracking.tool.capability.name;
                let text = match path.exists() {
                    true => read_with(&path, |old| sample_file::rewrite(old, tool, named))?,
                    false => sample_file::write(tool, named),
                };
                bundle.files.push(JsonFile::of_text(path, text)?);
            }
        }
        Ok(bundle)
    }
}

//! Follows the two files that hold a wrapper's samples: the saved one beside its review, and the one
//! beside its unfinished work. What others write to either is joined with the samples on screen.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::compact;
use crate::problem::Problem;
use crate::samples::file::{self, Lines};
use crate::samples::{Expected, Sample};
use crate::source::read_with;
use crate::text::fingerprint;

/// One file of samples, as it was last read or written.
#[derive(Debug, Clone, Default)]
pub struct SampleFile {
    pub samples: Vec<Sample>,
    /// What it had when the samples on screen were last joined with it.
    pub(super) since: SampleDigests,
    /// Saved samples that came with the review, and that this file is yet to get.
    pub from_review: Vec<Sample>,
    /// Why it cannot be read. Such a file is never written over.
    pub damage: Option<Problem>,
    /// A file can hold megabytes, so it is read again only when this changes.
    stamp: Option<FileStamp>,
}

/// Which calls a file had, and the answer that each expected. Unfinished work records this, so that
/// a sample which the person has removed can be told from one which the file has gained.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SampleDigests(BTreeMap<String, String>);

impl SampleDigests {
    pub(super) fn of(samples: &[Sample]) -> Self {
        let digests = |sample| (digest_of_call(sample), digest_of_answer(sample));
        Self(samples.iter().map(digests).collect())
    }

    pub(super) fn has(&self, sample: &Sample) -> bool {
        self.0.contains_key(&digest_of_call(sample))
    }

    /// A sample that the file did not have is unchanged while it expects nothing.
    fn is_unchanged(&self, sample: &Sample) -> bool {
        match self.0.get(&digest_of_call(sample)) {
            Some(answer) => *answer == digest_of_answer(sample),
            None => sample.expected.is_none(),
        }
    }
}

fn digest_of_call(sample: &Sample) -> String {
    digest(json!([
        sample.arguments,
        sample.result,
        sample.result.later_pages
    ]))
}

fn digest_of_answer(sample: &Sample) -> String {
    digest(sample.expected.as_ref().map(Expected::to_json).into())
}

fn digest(mut value: Value) -> String {
    value.sort_all_objects();
    fingerprint(&compact(&value))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FileStamp {
    modified: SystemTime,
    length: u64,
}

impl FileStamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path)
            .ok()
            .filter(|metadata| metadata.is_file())?;
        Some(Self {
            modified: metadata.modified().ok()?,
            length: metadata.len(),
        })
    }
}

impl SampleFile {
    /// For a file that was just written with these samples.
    pub(super) fn written(path: &Path, samples: Vec<Sample>) -> Self {
        Self {
            since: SampleDigests::of(&samples),
            samples,
            from_review: Vec::new(),
            damage: None,
            stamp: FileStamp::of(path),
        }
    }

    pub fn exists(&self) -> bool {
        self.stamp.is_some()
    }

    /// Brings into `ours` what has changed in the file since the last look. A file that has gone
    /// takes no sample with it.
    pub(super) fn catch_up(&mut self, path: &Path, allowed: Lines, ours: &mut Vec<Sample>) {
        let stamp = FileStamp::of(path);
        if stamp == self.stamp {
            return;
        }
        self.stamp = stamp;
        self.damage = None;
        if stamp.is_none() {
            self.since = SampleDigests::default();
            return self.samples.clear();
        }
        match read_with(path, |text| file::read(text, allowed)) {
            Ok(theirs) => {
                join(&self.since, &theirs, ours);
                self.since = SampleDigests::of(&theirs);
                self.samples = theirs;
            }
            Err(problem) => self.damage = Some(problem),
        }
    }

    pub(super) fn has(&self, sample: &Sample) -> bool {
        twin(&self.samples, sample).is_some()
    }

    pub(super) fn is_saved(&self, sample: &Sample) -> bool {
        self.has(sample) || twin(&self.from_review, sample).is_some()
    }

    /// Whether it has just these samples, with the same expected answers, in any order.
    pub fn holds<'a>(&self, samples: impl IntoIterator<Item = &'a Sample>) -> bool {
        let samples = Vec::from_iter(samples);
        let is_held = |sample: &&Sample| {
            self.samples
                .iter()
                .any(|held| held.is_same_call(sample) && held.expected == sample.expected)
        };
        samples.iter().all(is_held)
            && self
                .samples
                .iter()
                .all(|held| samples.iter().any(|sample| sample.is_same_call(held)))
    }
}

/// Adds each sample that `ours` lacks, and gives its answer to any other that has none. One without
/// arguments is any that has its result.
pub(super) fn add_missing<'s>(
    samples: impl IntoIterator<Item = &'s Sample>,
    ours: &mut Vec<Sample>,
) {
    for sample in samples {
        let is_it = |own: &&mut Sample| {
            own.is_same_call(sample) || sample.arguments.is_none() && own.result == sample.result
        };
        match ours.iter_mut().find(is_it) {
            Some(own) => own.expected = own.expected.take().or(sample.expected.clone()),
            None => ours.push(sample.clone()),
        }
    }
}

fn twin<'a>(samples: &'a [Sample], of: &Sample) -> Option<&'a Sample> {
    samples.iter().find(|sample| sample.is_same_call(of))
}

/// Makes in `ours` the changes that lead from `base` to `theirs`, except where `ours` has its own.
fn join(base: &SampleDigests, theirs: &[Sample], ours: &mut Vec<Sample>) {
    ours.retain_mut(|own| {
        let is_as_written =
            |their: &&Sample| their.is_same_call(own) && their.own_keys == own.own_keys;
        let Some(their) = theirs
            .iter()
            .find(is_as_written)
            .or_else(|| twin(theirs, own))
        else {
            return !(base.has(own) && base.is_unchanged(own));
        };
        if base.is_unchanged(own) {
            own.expected.clone_from(&their.expected);
        }
        // These are edited only in a file.
        if own.own_keys != their.own_keys {
            own.own_keys.clone_from(&their.own_keys);
            own.name.clone_from(&their.name);
        }
        true
    });
    // A file may have one call twice, each time with a comment of its own.
    let is_new = |their: &&Sample| !base.has(their) && twin(ours, their).is_none();
    let new = Vec::from_iter(theirs.iter().filter(is_new).cloned());
    ours.extend(new);
}

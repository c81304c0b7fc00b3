//! Where a wrapper's files are saved, under a name that cannot steer the path.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::source::{REVIEW_ENDING, SAMPLES_ENDING};
use crate::text::{fingerprint, is_hidden};

const LONGEST_STEM: usize = 120;
const DIGEST_LENGTH: usize = 6;
/// Windows reserves these for devices, also with a digit or an extension after them.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredHome", into = "StoredHome")]
pub struct Home {
    /// As the person gave it, for messages and commands.
    folder: PathBuf,
    canonical_folder: PathBuf,
    pub stem: String,
}

/// Unfinished work can be resumed from any folder, so only the canonical path is stored.
#[derive(Serialize, Deserialize)]
struct StoredHome {
    folder: String,
    stem: String,
}

impl Home {
    pub fn new(folder: &Path, stem: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            canonical_folder: canonical_folder(folder),
            stem: stem.to_owned(),
        }
    }

    /// The home of a file named `STEM.review.json`.
    pub fn of_review(file: &Path) -> Option<Self> {
        let stem = file.file_name()?.to_str()?.strip_suffix(REVIEW_ENDING)?;
        Some(Self::new(file.parent()?, stem))
    }

    pub fn with_stem(&self, stem: &str) -> Self {
        Self {
            stem: stem.to_owned(),
            ..self.clone()
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn canonical_folder(&self) -> &Path {
        &self.canonical_folder
    }

    /// `STEM.KIND.json`.
    pub fn file(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{}.{kind}.json", self.stem))
    }

    pub fn samples_file(&self) -> PathBuf {
        self.folder.join(format!("{}{SAMPLES_ENDING}", self.stem))
    }

    pub fn canonical_review_file(&self) -> PathBuf {
        self.canonical_folder
            .join(format!("{}{REVIEW_ENDING}", self.stem))
    }
}

impl From<StoredHome> for Home {
    fn from(stored: StoredHome) -> Self {
        Self {
            folder: stored.folder.clone().into(),
            canonical_folder: stored.folder.into(),
            stem: stored.stem,
        }
    }
}

impl From<Home> for StoredHome {
    fn from(home: Home) -> Self {
        Self {
            folder: home.canonical_folder.to_string_lossy().into_owned(),
            stem: home.stem,
        }
    }
}

/// The same before and after the folder is created.
fn canonical_folder(folder: &Path) -> PathBuf {
    let absolute =
        std::path::absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned());
    let through = |existing: &Path| {
        let rest = absolute.strip_prefix(existing).ok()?;
        Some(
            fs::canonicalize(existing)
                .ok()?
                .join(rest)
                .components()
                .collect(),
        )
    };
    absolute
        .ancestors()
        .find_map(through)
        .unwrap_or_else(|| absolute.clone())
}

pub fn canonical_folder_of(file: &Path) -> PathBuf {
    canonical_folder(file.parent().unwrap_or(file))
}

/// A link is not followed: the file is known by the name that it is given under.
pub fn canonical_file(file: &Path) -> PathBuf {
    canonical_folder_of(file).join(file.file_name().unwrap_or_default())
}

/// The stems in one folder that are spoken for. Some file systems ignore case, so this does too.
#[derive(Default)]
pub struct Stems(HashSet<String>);

impl Stems {
    /// False if it was spoken for already.
    pub fn take(&mut self, stem: &str) -> bool {
        self.0.insert(stem.to_lowercase())
    }

    /// Takes `stem`, or else the first free of `stem~2`, `stem~3` and so on.
    pub fn take_free(&mut self, stem: &str) -> String {
        let mut free = stem.to_owned();
        let mut number = 1;
        while !self.take(&free) {
            number += 1;
            free = format!("{stem}~{number}");
        }
        free
    }
}

/// A file name for a capability. Where the name had to change, a digest keeps it apart from others.
pub fn file_stem(name: &str) -> String {
    let mut stem = String::new();
    for (offset, c) in name
        .char_indices()
        .take_while(|(offset, _)| *offset < LONGEST_STEM)
    {
        // A leading dot would hide the file, and a leading dash would look like an option.
        let is_safe = c.is_alphanumeric() && !is_hidden(c)
            || c == '_'
            || offset > 0 && matches!(c, '-' | '.');
        stem.push(if is_safe { c } else { '_' });
    }
    let stem = stem.replace("..", "__");
    if cfg!(windows) && is_device(&stem) {
        format!("_{stem}")
    } else if stem == name {
        stem
    } else {
        format!("{stem}-{}", &fingerprint(name)[..DIGEST_LENGTH])
    }
}

fn is_device(stem: &str) -> bool {
    let first_word = stem.split('.').next().unwrap_or_default();
    let letters = first_word.trim_end_matches(|c: char| c.is_ascii_digit());
    DEVICES
        .iter()
        .any(|device| letters.eq_ignore_ascii_case(device))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_steer_the_path() {
        assert_eq!(
            file_stem("demo.personal.get-note_é"),
            "demo.personal.get-note_é"
        );
        let long = "é".repeat(400);
        for name in [
            "../../etc/x",
            "/abs",
            "a\\b",
            "..",
            "-rf",
            ".hidden",
            "C:x",
            "a\nb",
            &long,
        ] {
            let stem = file_stem(name);
            assert!(stem.len() < 140, "{stem}");
            assert!(
                !stem.contains(['/', '\\', ':', '\n']) && !stem.starts_with(['.', '-']),
                "{stem}"
            );
        }
        assert_ne!(file_stem("a/b"), file_stem("a:b"));
    }
}

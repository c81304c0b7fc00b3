//! Saves a review and its patch: whole or not at all, under a name that cannot steer the path.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde_json::Value;

use crate::json::file_text;
use crate::problem::{Result, problem};
use crate::text::{fingerprint, visible};
use crate::wf::{Export, NoScaffold, WrapperFile, wf_commands};

const LONGEST_STEM: usize = 120;

/// A file name for a capability. Where the name had to change, a digest keeps it apart from others.
pub fn file_stem(name: &str) -> String {
    let is_safe = |at: usize, c: char| {
        c.is_alphanumeric() && !crate::text::is_hidden(c)
            || c == '_'
            || at > 0 && matches!(c, '-' | '.')
    };
    let kept = name.char_indices().take_while(|(at, _)| *at < LONGEST_STEM);
    let stem: String = kept
        .map(|(at, c)| if is_safe(at, c) { c } else { '_' })
        .collect::<String>()
        .replace("..", "__");
    let first_word = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit());
    let is_device = cfg!(windows)
        && ["con", "prn", "aux", "nul", "com", "lpt"]
            .iter()
            .any(|device| first_word.eq_ignore_ascii_case(device));
    match (stem == name, is_device) {
        (_, true) => format!("_{stem}"),
        (true, _) => stem,
        (false, _) => format!("{stem}-{}", &fingerprint(name)[..6]),
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub path: PathBuf,
    text: String,
}

impl File {
    pub fn json(path: PathBuf, value: &Value) -> Self {
        Self {
            path,
            text: file_text(value),
        }
    }

    pub fn would_replace_another(&self) -> bool {
        fs::symlink_metadata(&self.path).is_ok()
            && !(self.path.is_file()
                && fs::read(&self.path).is_ok_and(|old| old == self.text.as_bytes()))
    }
}

/// Writes every file in full before any takes the place of an old one.
pub fn write_all(files: &[File]) -> Result<()> {
    let failed = |file: &File, error: io::Error| {
        problem!("cannot be written: {error}")
            .at(file.path.display())
            .next("Make room or choose another place, then save again.")
    };
    let prepare = |file: &File| {
        let path = fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut pending = AtomicWriteFile::open(path)?;
        pending.write_all(file.text.as_bytes())?;
        Ok(pending)
    };
    let pending: Vec<_> = files
        .iter()
        .map(|file| prepare(file).map_err(|error| failed(file, error)))
        .collect::<Result<_>>()?;
    pending
        .into_iter()
        .zip(files)
        .try_for_each(|(pending, file)| pending.commit().map_err(|error| failed(file, error)))
}

/// The files of one wrapper, and what to tell the person about them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundle {
    pub files: Vec<File>,
    /// Why there is a whole draft among them.
    pub obstacle: Option<NoScaffold>,
    commands: Vec<String>,
    has_placeholder: bool,
}

impl Bundle {
    pub fn review_path(folder: &Path, stem: &str) -> PathBuf {
        folder.join(format!("{stem}.review.json"))
    }

    /// The patch, and the whole draft where wf cannot scaffold. That needs a source id.
    pub fn without_review(export: &Export, folder: &Path, stem: &str) -> Result<Self> {
        let obstacle = export.no_scaffold();
        let mut files = vec![File::json(
            folder.join(format!("{stem}.patch.json")),
            &export.patch(),
        )];
        if let Some(why) = &obstacle {
            files.push(File::json(
                folder.join(format!("{stem}.draft.json")),
                &export.draft().map_err(|problem| problem.at(why))?,
            ));
        }
        let to_load = files
            .last()
            .map(|file| file.path.display().to_string())
            .unwrap_or_default();
        let commands = wf_commands(
            export,
            if obstacle.is_some() {
                WrapperFile::WholeDraft(&to_load)
            } else {
                WrapperFile::Patch(&to_load)
            },
        );
        let has_placeholder = export.lowered().wf_name.is_none();
        Ok(Self {
            files,
            obstacle,
            commands,
            has_placeholder,
        })
    }

    pub fn new(export: &Export, folder: &Path, stem: &str) -> Result<Self> {
        let mut bundle = Self::without_review(export, folder, stem)?;
        bundle.files.push(File::json(
            Self::review_path(folder, stem),
            &export.review().to_json(),
        ));
        Ok(bundle)
    }

    /// What was saved and how to apply it. Every line is a comment or a command, so all can be pasted.
    pub fn summary(&self) -> Vec<String> {
        let paths: Vec<String> = self
            .files
            .iter()
            .map(|file| file.path.display().to_string())
            .collect();
        let notes = [
            Some(format!("Saved {}", paths.join(", "))),
            self.obstacle
                .as_ref()
                .map(|why| format!("{why}, so load the whole draft.")),
            self.has_placeholder
                .then(|| "Replace SOURCE_ID with the id of this server in wf.".to_owned()),
        ];
        notes
            .into_iter()
            .flatten()
            .map(|note| format!("# {}", visible(&note)))
            .chain(self.commands.iter().cloned())
            .collect()
    }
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
        for name in [
            "../../etc/x",
            "/abs",
            "a\\b",
            "..",
            "-rf",
            ".hidden",
            "C:x",
            "a\nb",
            &"é".repeat(400),
        ] {
            let stem = file_stem(name);
            assert!(
                stem.len() < 140
                    && !stem.contains(['/', '\\', ':', '\n'])
                    && !stem.starts_with(['.', '-']),
                "{stem}"
            );
        }
        assert_ne!(file_stem("a/b"), file_stem("a:b"));
    }
}

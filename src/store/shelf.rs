//! Keeps unfinished reviews in the data folder, one file for each capability.
//!
//! A write goes to a temporary file that is then renamed, under a lock that all running copies
//! share. A file that cannot be understood is never touched: work goes on in a numbered one beside it.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Folders, file_stem};
use crate::capability::{Capability, read_one};
use crate::hints::Subject;
use crate::json::{self, take, to_value, typed};
use crate::problem::{Problem, Result, problem};
use crate::review::{Review, Reviewed};
use crate::source::{Origin, json_files};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Record<O, R> {
    format: u64,
    origin: O,
    /// Without its schemas and outcomes, which the review has.
    capability: Value,
    /// See [`Held::since`].
    since: Option<R>,
    review: R,
}

/// Where one capability's unfinished review goes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Slot(String);

/// A review as this copy last read or wrote it. A difference on disk is another copy's work.
#[derive(Debug, Clone)]
pub struct Held {
    pub review: Review,
    /// The decisions of the saved review that this work went on from. If the saved one differs now, it has news.
    pub since: Option<Review>,
    text: Option<Arc<Vec<u8>>>,
}

#[derive(Debug, Clone)]
pub struct Recent {
    pub origin: Origin,
    /// As it was last seen.
    pub capability: Capability,
}

pub struct Shelf {
    folder: Option<PathBuf>,
    /// Files written and not yet forced to disk.
    unsynced: Vec<PathBuf>,
    /// The schemas last written, and their text. They are most of a file and change least.
    schemas: (Option<Reviewed>, Vec<u8>),
}

impl Slot {
    pub fn new(origin: &Origin, name: &str) -> Self {
        // The digest of the name keeps `Get` and `get` apart on file systems that do not.
        Self(format!(
            "{}-{}",
            file_stem(name),
            crate::text::fingerprint(&format!("{}{name}", origin.key))
        ))
    }

    fn file_name(&self, number: usize) -> String {
        if number == 1 {
            format!("{}.json", self.0)
        } else {
            format!("{}.{number}.json", self.0)
        }
    }
}

impl Held {
    /// A review that is not on the shelf.
    pub fn unshelved(review: Review) -> Self {
        Self {
            review,
            since: None,
            text: None,
        }
    }

    /// Notes the saved review that there now is.
    pub fn after(self, saved: Option<&Review>) -> Self {
        Self {
            since: saved.map(Review::decisions),
            ..self
        }
    }

    /// The review, joined with whatever was saved since this work began.
    pub fn joined_with(&self, saved: &Review, subject: &Subject) -> Review {
        let since = self
            .since
            .clone()
            .unwrap_or_else(|| Review::new(&subject.capability).decisions());
        if since == saved.decisions() {
            self.review.clone()
        } else {
            crate::review::Merge {
                base: &since,
                earlier: saved,
                later: &self.review,
                subject,
            }
            .joined()
        }
    }
}

fn parse(bytes: &[u8]) -> Result<Record<Origin, Review>> {
    let mut value = json::parse_stored(&json::decode(bytes)?)?;
    match value["format"].as_u64() {
        Some(newer) if newer > FORMAT => {
            Err(problem!("a newer wrapwright wrote this (format {newer})"))
        }
        _ => {
            let review = Review::from_json(take(&mut value, "review"))?;
            let Record::<Origin, Value> {
                format,
                origin,
                capability,
                since,
                ..
            } = typed(value)?;
            let since = since.map(Review::from_json).transpose()?;
            Ok(Record {
                format,
                origin,
                capability,
                review,
                since,
            })
        }
    }
}

fn left_alone(problem: Problem, path: &Path) -> Problem {
    problem
        .at(path.display())
        .next("This unfinished review is left as it is.")
}

/// The first of a slot's files that is free or readable, and what it holds.
fn find(
    folder: &Path,
    slot: &Slot,
    known: Option<&Held>,
    problems: &mut Vec<Problem>,
) -> io::Result<(PathBuf, Option<Held>)> {
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(slot.file_name(number));
        let text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((path, None)),
            read => read?,
        };
        if let Some(known) = known.filter(|known| known.text.as_deref() == Some(&text)) {
            return Ok((path, Some(Held::unshelved(known.review.clone()))));
        }
        match parse(&text) {
            Ok(record) => {
                return Ok((
                    path,
                    Some(Held {
                        review: record.review,
                        since: record.since,
                        text: Some(Arc::new(text)),
                    }),
                ));
            }
            Err(problem) => problems.push(left_alone(problem, &path)),
        }
    }
}

impl Shelf {
    pub fn new(folders: &Folders) -> Self {
        Self {
            folder: folders.data.as_ref().map(|data| data.join("unfinished")),
            unsynced: Vec::new(),
            schemas: (None, b"null".into()),
        }
    }

    /// A look-up for many capabilities, which reads the folder once.
    pub fn reader(&self) -> impl Fn(&Slot, &mut Vec<Problem>) -> Option<Held> {
        let entries = self
            .folder
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let names: HashSet<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        move |slot, problems| {
            let folder = self
                .folder
                .as_ref()
                .filter(|_| !names.is_empty() && names.contains(&slot.file_name(1)))?;
            let found = find(folder, slot, None, problems);
            found
                .map_err(|error| {
                    problems.push(left_alone(
                        Problem::new(error),
                        &folder.join(slot.file_name(1)),
                    ))
                })
                .ok()?
                .1
        }
    }

    /// The newest unfinished reviews.
    pub fn recent(&self, most: usize, problems: &mut Vec<Problem>) -> Vec<Recent> {
        let mut files = self
            .folder
            .as_deref()
            .and_then(|folder| json_files(folder).ok())
            .unwrap_or_default();
        files.sort_by_cached_key(|file| {
            std::cmp::Reverse(
                fs::metadata(file)
                    .and_then(|metadata| metadata.modified())
                    .ok(),
            )
        });
        let read = |file: &PathBuf| {
            let Record {
                origin,
                mut capability,
                review,
                ..
            } = parse(&fs::read(file).map_err(Problem::new)?)?;
            if let (Some(described), Value::Object(reviewed)) =
                (capability.as_object_mut(), to_value(&review.reviewed))
            {
                described.extend(reviewed);
            }
            // The path as it was typed may have been relative to another folder.
            let label = origin
                .file
                .as_ref()
                .map_or(origin.label.clone(), |file| file.display().to_string());
            Ok(Recent {
                origin: Origin { label, ..origin },
                capability: read_one(capability)?,
            })
        };
        files
            .iter()
            .filter_map(|file| {
                read(file)
                    .map_err(|problem| problems.push(left_alone(problem, file)))
                    .ok()
            })
            .take(most)
            .collect()
    }

    /// Stores `review`, joined with whatever another copy has stored since `held`. Gives what is now stored.
    pub fn keep(
        &mut self,
        origin: &Origin,
        subject: &Subject,
        held: &Held,
        review: &Review,
    ) -> Result<Held> {
        let slot = &Slot::new(origin, &subject.capability.name);
        if self.schemas.0 != review.reviewed {
            self.schemas = (
                review.reviewed.clone(),
                json::compact(&review.reviewed).into_bytes(),
            );
        }
        let (path, kept) = self.locked(|folder| {
            let (path, stored) = find(folder, slot, Some(held), &mut Vec::new())?;
            let review = match stored.filter(|stored| stored.review != held.review) {
                Some(theirs) => crate::review::Merge {
                    base: &held.review,
                    earlier: &theirs.review,
                    later: review,
                    subject,
                }
                .joined(),
                None => review.clone(),
            };
            let capability = subject.capability.identity_json();
            let record = serde_json::to_vec(&Record {
                format: FORMAT,
                origin,
                capability,
                since: held.since.as_ref().map(Review::to_json),
                review: review.decisions().to_json(),
            })?;
            // The review is the record's last member, so its schemas go in before the two closing braces.
            let text = [
                &record[..record.len() - 2],
                br#","reviewed":"#,
                &self.schemas.1,
                b"}}",
            ]
            .concat();
            let temporary = folder.join(".writing");
            fs::write(&temporary, &text)
                .and_then(|()| fs::rename(&temporary, &path))
                .inspect_err(|_| _ = fs::remove_file(&temporary))?;
            Ok((
                path,
                Held {
                    review,
                    since: held.since.clone(),
                    text: Some(Arc::new(text)),
                },
            ))
        })?;
        self.unsynced.push(path);
        Ok(kept)
    }

    /// Removes the file, unless another copy has added to it.
    pub fn clear(&mut self, slot: &Slot, held: &Held) -> Result<()> {
        self.locked(
            |folder| match find(folder, slot, Some(held), &mut Vec::new())? {
                (path, Some(stored)) if stored.review == held.review => fs::remove_file(path),
                _ => Ok(()),
            },
        )
    }

    /// Forces recent writes to disk, on another thread. They already outlive the process; this is for power loss.
    pub fn sync(&mut self) {
        let files = std::mem::take(&mut self.unsynced);
        if !files.is_empty() {
            let sync = move || {
                files.iter().for_each(|file| {
                    _ = File::options()
                        .append(true)
                        .open(file)
                        .and_then(|file| file.sync_all())
                })
            };
            _ = std::thread::Builder::new().spawn(sync);
        }
    }

    fn locked<T>(&self, action: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
        let folder = self.folder.as_deref().ok_or(problem!(
            "there is no home folder to keep unfinished work in"
        ))?;
        let run = || {
            let mut builder = DirBuilder::new();
            // Pinned samples can hold private data.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(folder)?;
            let lock = File::options()
                .create(true)
                .append(true)
                .open(folder.join(".lock"))?;
            lock.lock()?;
            action(folder)
        };
        run().map_err(|error| problem!("cannot keep unfinished work: {error}").at(folder.display()))
    }
}

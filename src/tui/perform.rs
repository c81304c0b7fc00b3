//! Performs effects. Everything that the screen does to the outside world happens here or in the host.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::event::{
    Arrival, Effect, Event, FoundReviews, Keeping, Overwrite, SaveAttempt, Saving, StartItems,
    StartingReview,
};
use crate::capability::{Reply, answers_to};
use crate::hints::{ControlNames, Subject};
use crate::problem::{Problem, Result, problem};
use crate::review::Review;
use crate::source::{
    Loaded, Local, Notice, Origin, Remote, configured_servers, json_files, read_json, read_review,
};
use crate::store::{Bundle, Held, Recent, Shelf, Slot, file_stem, write_all};

const RECENT: usize = 6;

/// What only a terminal can do.
pub trait Host {
    fn copy(&mut self, text: &str) -> Result<()>;
    fn edit(&mut self, text: &str) -> Result<String>;
}

/// A review given on the command line.
pub struct GivenReview {
    pub review: Review,
    pub file: PathBuf,
    /// Save under this name, so that the file is updated.
    pub stem: Option<String>,
}

pub struct Performer {
    pub shelf: Shelf,
    pub out_dir: PathBuf,
    pub config: Option<PathBuf>,
    pub source_id: Option<String>,
    pub given: Option<GivenReview>,
    pub control_names: ControlNames,
    pub timeout: Duration,
    pub notify: Arc<dyn Fn(Notice) + Send + Sync>,
    /// Started by the first request.
    pub remote: Option<Remote>,
    pub has_quit: bool,
}

impl Performer {
    pub fn perform(&mut self, effect: Effect, host: &mut dyn Host) -> Option<Event> {
        match effect {
            Effect::FindStartItems => {
                let (servers, mut problems) = configured_servers(self.config.as_deref());
                Some(Event::StartItemsFound(StartItems {
                    recent: self.shelf.recent(RECENT, &mut problems),
                    servers,
                    problems,
                }))
            }
            Effect::FindReviews(loaded, arrival) => {
                Some(Event::ReviewsFound(self.find_reviews(loaded), arrival))
            }
            Effect::Resume(recent) => {
                let label = recent.origin.label.clone();
                Some(Event::ReviewsFound(
                    self.find_reviews(as_it_is_now(*recent)),
                    Arrival::Catalog {
                        label,
                        server: None,
                    },
                ))
            }
            Effect::Keep(keeping) => {
                let Keeping {
                    index,
                    origin,
                    subject,
                    held,
                    review,
                } = *keeping;
                Some(Event::Kept(
                    index,
                    self.shelf
                        .keep(&origin, &subject, &held, &review)
                        .map(Box::new),
                ))
            }
            // What stays behind is a copy of what was saved, so a failure here loses nothing.
            Effect::Clear(slot, held) => self.shelf.clear(&slot, &held).ok().and(None),
            Effect::Save(savings, overwrite) => Some(save(savings, overwrite)),
            Effect::ReadSample(path) => Some(read_sample(&path)),
            Effect::Edit(text) => Some(Event::Edited(host.edit(&text))),
            Effect::Copy(text) => host.copy(&text).err().map(Event::Failed),
            Effect::Ask(job, server, request) => match self.remote() {
                Ok(remote) => {
                    remote.send(job, server, request);
                    None
                }
                Err(problem) => Some(Event::Remote(Notice::Done(job, Err(problem)))),
            },
            Effect::Cancel => {
                self.remote.iter().for_each(Remote::cancel);
                None
            }
            Effect::Quit => {
                self.has_quit = true;
                None
            }
        }
    }

    fn remote(&mut self) -> Result<&Remote> {
        let notify = self.notify.clone();
        let remote = self.remote.take().map_or_else(
            || Remote::start(self.timeout, move |notice| notify(notice)),
            Ok,
        )?;
        Ok(self.remote.insert(remote))
    }

    fn find_reviews(&self, loaded: Loaded) -> FoundReviews {
        let Loaded {
            capabilities,
            mut problems,
        } = loaded.with_source_id(self.source_id.as_deref());
        let on_shelf = self.shelf.reader();
        let out_dir = PathBuf::from(".").join(&self.out_dir);
        let in_out_dir: HashSet<_> = json_files(&out_dir)
            .unwrap_or_default()
            .iter()
            .filter_map(|file| file.file_name().map(ToOwned::to_owned))
            .collect();
        let mut stems: HashMap<String, usize> = HashMap::new();
        let mut items = Vec::with_capacity(capabilities.len());
        let given = self.given.as_ref().and_then(|given| {
            let index = crate::capability::pick(
                &given.review.capability,
                capabilities
                    .iter()
                    .map(|(capability, _)| capability.name.as_str()),
            );
            Some((index.ok()?, given))
        });
        for (index, (capability, mut origin)) in capabilities.into_iter().enumerate() {
            let subject = match Subject::new(capability, &self.control_names) {
                Ok(subject) => subject,
                Err(problem) => {
                    problems.push(problem.at(&origin.label));
                    continue;
                }
            };
            let name = &subject.capability.name;
            let given = given.filter(|(at, _)| *at == index).map(|(_, given)| given);
            // Several servers can have a tool of one name, and some file systems ignore case.
            let mut stem = given
                .and_then(|given| given.stem.clone())
                .unwrap_or_else(|| file_stem(name));
            let uses = stems
                .entry(stem.to_lowercase())
                .and_modify(|uses| *uses += 1)
                .or_insert(1);
            if *uses > 1 {
                stem = format!("{stem}~{uses}");
            }
            let is_there = |ending| {
                !in_out_dir.is_empty()
                    && in_out_dir.contains(std::ffi::OsStr::new(&format!("{stem}.{ending}.json")))
            };
            let beside = is_there("review")
                .then(|| usable(&Bundle::review_path(&self.out_dir, &stem), &subject));
            let beside =
                beside.and_then(|read| read.map_err(|problem| problems.push(problem)).ok());
            let start = match given {
                Some(given) => {
                    // Work on a given file is shelved apart, so that neither it nor other unfinished work hides the other.
                    let identity = format!("{}{}", origin.key, given.review.to_json());
                    origin = Arc::new(Origin {
                        key: crate::text::fingerprint(&identity),
                        ..Origin::clone(&origin)
                    });
                    fits(given.review.clone(), &subject)
                        .map_err(|problem| problems.push(problem.at(given.file.display())))
                        .ok()
                }
                None => beside.clone(),
            };
            let shelved = on_shelf(&Slot::new(&origin, name), &mut problems);
            let review = match (&shelved, &beside) {
                (Some(held), Some(saved)) if given.is_none() => held.joined_with(saved, &subject),
                (Some(held), _) => held.review.clone(),
                (None, _) => start.unwrap_or_else(|| Review::new(&subject.capability)),
            };
            let held = shelved
                .unwrap_or_else(|| Held::unshelved(review.clone()))
                .after(beside.as_ref());
            items.push(StartingReview {
                saved: beside.filter(|_| is_there("patch")),
                subject,
                origin,
                stem,
                review,
                held,
            });
        }
        FoundReviews { items, problems }
    }
}

fn usable(file: &std::path::Path, subject: &Subject) -> Result<Review> {
    let review = read_review(file)?;
    if !answers_to(&subject.capability.name, &review.capability) {
        return Err(
            problem!("is a review of {}, so it was not opened", review.capability)
                .at(file.display()),
        );
    }
    fits(review, subject).map_err(|problem| problem.at(file.display()))
}

/// Drift can be settled on screen. A review that was never right cannot.
pub fn fits(review: Review, subject: &Subject) -> Result<Review, Problem> {
    match crate::wrapper::judge(&review, &review.view(subject, &[])) {
        Err(crate::review::Blocked {
            fault: Some(fault), ..
        }) => Err(fault.problem),
        _ => Ok(review),
    }
}

/// A recent review's capability from its file, or as it was last seen if that cannot be had.
fn as_it_is_now(recent: Recent) -> Loaded {
    let Recent {
        origin,
        capability: last_seen,
    } = recent;
    let in_file = origin
        .file
        .clone()
        .and_then(|file| Local::Path(file).load().ok())
        .into_iter()
        .flat_map(|loaded| loaded.capabilities);
    let now = in_file
        .map(|(capability, _)| capability)
        .find(|capability| capability.name == last_seen.name);
    let problems = now.is_none().then(|| {
        problem!("{} is opened as it was last seen", last_seen.name)
            .at(&origin.label)
            .next("Open its source to see changes.")
    });
    Loaded {
        capabilities: vec![(now.unwrap_or(last_seen), Arc::new(origin))],
        problems: problems.into_iter().collect(),
    }
}

fn save(savings: Vec<Saving>, overwrite: Overwrite) -> Event {
    let files = savings.iter().flat_map(|saving| &saving.bundle.files);
    let others: Vec<PathBuf> = files
        .filter(|file| overwrite == Overwrite::AskFirst && file.would_replace_another())
        .map(|file| file.path.clone())
        .collect();
    if !others.is_empty() {
        return Event::WouldReplace(others, savings);
    }
    let write = |saving: Saving| {
        let result = write_all(&saving.bundle.files);
        SaveAttempt { saving, result }
    };
    Event::Saved(savings.into_iter().map(write).collect())
}

fn read_sample(path: &std::path::Path) -> Event {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let read = if path.is_file() {
        read_json(path, Reply::try_from)
    } else {
        Err(problem!("is not a file")
            .at(path.display())
            .next("Check the path."))
    };
    Event::SampleRead(name.into_owned(), read)
}

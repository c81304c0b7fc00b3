//! Performs effects. Everything that the screen does to the outside world happens here or in the host.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::event::{Arrival, Effect, Event, Keeping, Overwrite, SaveAttempt, Saving, StartItems};
use super::requests::{JobId, Notice, Request, Requester};
use super::{Message, Options};
use crate::capability::Tool;
use crate::problem::{Result, problem};
use crate::source::{
    ClientEntry, Configured, Loaded, Local, Server, configured_servers, read_calls,
};
use crate::store::{JsonFile, Library, Recent, write_groups};

/// What only a terminal can do.
pub trait Host {
    fn copy(&mut self, text: &str) -> Result<()>;
    /// It may do nothing, so the address must be on the screen too.
    fn browse(&mut self, address: &str);
    fn edit(&mut self, text: &str) -> Result<String>;
}

pub struct Performer {
    pub library: Library,
    options: Arc<Options>,
    messages: SyncSender<Message>,
    /// Started by the first request.
    requester: Option<Requester>,
    pub has_quit: bool,
}

impl Performer {
    pub(super) fn new(
        library: Library,
        options: Arc<Options>,
        messages: SyncSender<Message>,
    ) -> Self {
        Self {
            library,
            options,
            messages,
            requester: None,
            has_quit: false,
        }
    }

    pub fn perform(&mut self, effect: Effect, host: &mut dyn Host) -> Option<Event> {
        match effect {
            Effect::FindStartItems => Some(self.find_start_items()),
            Effect::FindReviews(loaded, arrival) => Some(self.find_reviews(loaded, arrival)),
            Effect::ResolveServer(configured) => Some(self.resolve(&configured)),
            Effect::Resume(recent) => Some(self.resume(&recent)),
            Effect::Claim(claiming) => {
                let claimed =
                    self.library
                        .claim(claiming.unclaimed, &claiming.tracking, &claiming.subject);
                Some(Event::Claimed(claiming.index, claimed.map(Box::new)))
            }
            Effect::StartAnother(starting) => {
                let paired =
                    self.library
                        .start_another(&starting.tracking, starting.subject, starting.name);
                Some(Event::Started(starting.beside, Box::new(paired)))
            }
            Effect::Keep(keeping) => Some(self.keep(*keeping)),
            Effect::FindReplaced(all) => Some(Event::ReplacedFound(replaced_by(&all.ready), all)),
            Effect::Save(savings, overwrite) => Some(self.save(savings, overwrite)),
            Effect::ReadSample(path) => Some(read_sample(&path)),
            Effect::MakeClientEntry(client, options, server) => {
                let entry = server
                    .as_written()
                    .and_then(|server| ClientEntry::new(client, options, server));
                Some(
                    entry.map_or_else(Event::Failed, |entry| Event::ClientEntryMade(client, entry)),
                )
            }
            Effect::Edit(text) => Some(Event::Edited(host.edit(&text))),
            Effect::Copy(text) => host.copy(&text).err().map(Event::Failed),
            Effect::Browse(address) => {
                host.browse(&address);
                None
            }
            Effect::Ask(job, server, request) => {
                let failure = self.ask(job, server, request).err()?;
                Some(Event::Remote(Notice::Done(job, Err(failure))))
            }
            Effect::Cancel => {
                self.requester.as_mut()?.cancel();
                None
            }
            Effect::Quit => {
                self.has_quit = true;
                None
            }
        }
    }

    fn ask(&mut self, job: JobId, server: Arc<Server>, request: Request) -> Result<()> {
        let requester = match self.requester.take() {
            Some(running) => running,
            None => Requester::new(self.options.timeout, self.messages.clone())?,
        };
        self.requester.insert(requester).send(job, server, request);
        Ok(())
    }

    fn resolve(&self, configured: &Configured) -> Event {
        let token_folder = self.options.token_folder.clone();
        match configured.resolve() {
            Ok(server) => Event::ServerResolved(Arc::new(server.with_tokens_in(token_folder))),
            Err(problem) => Event::Failed(problem),
        }
    }

    fn find_start_items(&self) -> Event {
        let (servers, mut problems) = configured_servers(self.options.config.as_deref());
        let recent = self.library.recent(&mut problems);
        Event::StartItemsFound(StartItems {
            recent,
            servers,
            problems,
        })
    }

    fn find_reviews(&mut self, loaded: Loaded, arrival: Arrival) -> Event {
        if matches!(arrival, Arrival::Catalog { .. }) {
            self.library.start_catalog();
        }
        let loaded = loaded.with_source_id(self.options.source_id.as_deref());
        let mut pairings = self.library.pair(&loaded.tools);
        pairings.problems.splice(..0, loaded.problems);
        Event::ReviewsFound(pairings, arrival)
    }

    fn resume(&mut self, recent: &Recent) -> Event {
        let last_seen = &recent.tool;
        let now = as_it_is_now(last_seen);
        let stale = now.is_none().then(|| {
            problem!(
                "{} is opened as it was last seen",
                last_seen.capability.name
            )
            .at(&last_seen.origin.label)
            .next("Open its source to see changes.")
        });
        let mut pairings = self
            .library
            .resume(recent, now.unwrap_or_else(|| last_seen.clone()));
        pairings.problems.extend(stale);
        let label = last_seen.origin.label.clone();
        Event::ReviewsFound(
            pairings,
            Arrival::Catalog {
                label,
                server: None,
            },
        )
    }

    fn keep(&mut self, keeping: Keeping) -> Event {
        let kept = self
            .library
            .store
            .keep(keeping.tracking.clone(), keeping.work());
        Event::Kept(keeping.index, kept.map(Box::new))
    }

    fn save(&mut self, savings: Vec<Saving>, overwrite: Overwrite) -> Event {
        // Another copy may have given a later answer, which must be seen before anything is saved.
        let store = self.library.store.view();
        for Saving { work, .. } in &savings {
            if let Some(joined) = store.news(&work.tracking, work.work()) {
                // A data folder that cannot be written must not stand in the way of the next save.
                let kept = self.library.store.keep(work.tracking.clone(), work.work());
                return Event::ChangedBeforeSaving(work.index, Box::new(kept.unwrap_or(joined)));
            }
        }
        if overwrite == Overwrite::AskFirst {
            let others = replaced_by(&savings);
            if !others.is_empty() {
                return Event::WouldReplace(others, savings);
            }
        }
        Event::Saved(self.write(savings))
    }

    fn write(&self, savings: Vec<Saving>) -> Vec<SaveAttempt> {
        let groups: Vec<&[JsonFile]> = savings.iter().map(|saving| &*saving.bundle.files).collect();
        let results = write_groups(&groups);
        let store = self.library.store.view();
        let finish = |(saving, written): (Saving, Result<()>)| {
            let work = &saving.work;
            let result = written
                .map(|()| store.finish(work.tracking.clone(), saving.after.work(), &saving.review));
            SaveAttempt { saving, result }
        };
        savings.into_iter().zip(results).map(finish).collect()
    }
}

/// The files that exist with other content.
fn replaced_by(savings: &[Saving]) -> Vec<PathBuf> {
    let files = savings.iter().flat_map(|saving| &saving.bundle.files);
    files
        .filter(|file| file.would_replace_another())
        .map(|file| file.path.clone())
        .collect()
}

/// The tool from its file. A server is not started just to resume a review.
fn as_it_is_now(last_seen: &Tool) -> Option<Tool> {
    let loaded = Local::Path(last_seen.origin.file()?.to_owned())
        .load()
        .ok()?;
    let tools = loaded
        .with_source_id(last_seen.capability.source_id.as_deref())
        .tools;
    tools
        .into_iter()
        .find(|tool| tool.capability.name == last_seen.capability.name)
}

fn read_sample(path: &Path) -> Event {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    // Reading a pipe or a terminal would block the screen.
    let read = if path.is_file() {
        read_calls(path)
    } else {
        Err(problem!("is not a file")
            .at(path.display())
            .next("Check the path."))
    };
    Event::SampleRead(name.into_owned(), read)
}

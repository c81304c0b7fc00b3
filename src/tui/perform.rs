//! Performs effects. Everything that the screen does to the outside world happens here or in the host.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::event::{Arrival, Effect, Event, Look, Overwrite, SaveAttempt, Saving, StartItems};
use super::requests::{JobId, Notice, Request, Requester};
use super::state::{CatalogEntry, CatalogList, EntryIndex};
use super::{Message, Options};
use crate::capability::Tool;
use crate::problem::{Result, problem};
use crate::source::{
    ClientEntry, Configured, Loaded, Local, Server, configured_servers, read_calls,
};
use crate::store::{Library, Recent, StoreView, Tracking, write_all};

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

    pub fn perform(
        &mut self,
        effect: Effect,
        catalog: &CatalogList,
        host: &mut dyn Host,
    ) -> Option<Event> {
        match effect {
            Effect::FindStartItems => Some(self.find_start_items()),
            Effect::FindReviews(loaded, arrival) => Some(self.find_reviews(loaded, arrival)),
            Effect::ResolveServer(configured) => Some(self.resolve(&configured)),
            Effect::Resume(recent) => Some(self.resume(&recent)),
            Effect::Claim(index) => {
                let entry = catalog.entry(index)?;
                let claimed =
                    self.library
                        .claim(entry.unclaimed.clone()?, &entry.tracking, &entry.analysis);
                Some(Event::Claimed(index, claimed.map(Box::new)))
            }
            Effect::StartAnother(beside, name) => {
                let entry = catalog.entry(beside)?;
                let paired =
                    self.library
                        .start_another(&entry.tracking, entry.declared().clone(), name);
                Some(Event::Started(beside, Box::new(paired)))
            }
            Effect::Keep(index) => {
                let entry = catalog.entry(index)?;
                let kept = self
                    .library
                    .store
                    .keep(entry.tracking.clone(), entry.work());
                Some(Event::Kept(index, kept.map(Box::new)))
            }
            Effect::Look(index) => {
                let entry = catalog.entry(index)?;
                self.library.store.hold_open(&entry.tracking);
                Some(Event::Looked(self.look(
                    index,
                    entry,
                    &self.library.store.view(),
                )))
            }
            Effect::Release => {
                self.library.store.release();
                None
            }
            Effect::SetAside(index, chosen) => {
                let entry = catalog.entry(index)?;
                let file = self
                    .library
                    .store
                    .set_aside(&entry.tracking, &entry.review, chosen);
                Some(Event::SetAside(index, chosen, file))
            }
            Effect::SetSamplesAside(index, samples) => {
                let file = self
                    .library
                    .store
                    .set_samples_aside(&catalog.entry(index)?.tracking, &samples);
                Some(file.map_or_else(Event::Failed, |file| {
                    Event::SamplesSetAside(samples.len(), file)
                }))
            }
            Effect::FindReplaced(all) => Some(match self.look_before_saving(&all.ready, catalog) {
                Ok(trackings) => Event::ReplacedFound(replaced_by(&all.ready, &trackings), all),
                Err(look) => Event::ChangedBeforeSaving(look),
            }),
            Effect::Save(savings, overwrite) => Some(self.save(savings, overwrite, catalog)),
            Effect::ReadSample(path) => Some(read_sample(&path)),
            Effect::MakeClientEntry(client, options, renamed, server) => {
                let entry = server
                    .as_written()
                    .and_then(|server| ClientEntry::new(client, options, server, &renamed));
                Some(
                    entry.map_or_else(Event::Failed, |entry| Event::ClientEntryMade(client, entry)),
                )
            }
            Effect::HandOver(index) => {
                let entry = catalog.entry(index)?;
                let folder = self.library.store.hand_over(
                    &entry.tracking.home,
                    &entry.analysis.capability,
                    &entry.samples,
                );
                Some(folder.map_or_else(Event::Failed, Event::HandedOver))
            }
            Effect::TurnDownDraft(index, shown) => {
                let home = &catalog.entry(index)?.tracking.home;
                self.library
                    .store
                    .turn_down_draft(home, &shown)
                    .err()
                    .map(Event::Failed)
            }
            Effect::RemoveDraftFolder(index, taken) => {
                let home = &catalog.entry(index)?.tracking.home;
                self.library
                    .store
                    .remove_draft_folder(home, *taken)
                    .err()
                    .map(Event::Failed)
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
        match configured.resolve().and_then(Server::behind_serve) {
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
        if let Arrival::Catalog { server, .. } = &arrival {
            self.library
                .start_catalog(server.as_ref().map_or(&[], |server| &server.served_reviews));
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

    fn look(&self, index: EntryIndex, entry: &CatalogEntry, store: &StoreView) -> Box<Look> {
        let mut tracking = entry.tracking.clone();
        Box::new(Look {
            index,
            has_news: store.look(&mut tracking, entry.work()),
            is_open_elsewhere: self.library.store.is_open_elsewhere(&tracking),
            draft: self.library.store.draft(&tracking.home),
            tracking,
        })
    }

    /// How each review's files are now, or the first look that stands in the way. A review file that
    /// cannot be read does not, since saving asks before it replaces one.
    fn look_before_saving(
        &self,
        savings: &[Saving],
        catalog: &CatalogList,
    ) -> Result<Vec<Tracking>, Box<Look>> {
        let store = self.library.store.view();
        let looks = savings.iter().filter_map(|saving| {
            Some(self.look(saving.index, catalog.entry(saving.index)?, &store))
        });
        let cleared = |look: Box<Look>| {
            let is_unreadable = matches!(look.tracking.changed_file, Some(Err(_)));
            match look.is_open_elsewhere || look.has_news && !is_unreadable {
                true => Err(look),
                false => Ok(look.tracking),
            }
        };
        looks.map(cleared).collect()
    }

    fn save(&mut self, savings: Vec<Saving>, overwrite: Overwrite, catalog: &CatalogList) -> Event {
        let trackings = match self.look_before_saving(&savings, catalog) {
            Ok(trackings) => trackings,
            Err(look) => return Event::ChangedBeforeSaving(look),
        };
        if overwrite == Overwrite::AskFirst {
            let others = replaced_by(&savings, &trackings);
            if !others.is_empty() {
                return Event::WouldReplace(others, savings);
            }
        }
        let written = Vec::from_iter(savings.iter().map(|saving| write_all(&saving.bundle.files)));
        let written = written.into_iter().zip(trackings);
        let finish = |(saving, (written, tracking)): (Saving, (Result<()>, Tracking))| {
            let result = written.map(|()| {
                self.library
                    .store
                    .finish(tracking, &saving.review, &saving.samples)
            });
            SaveAttempt { saving, result }
        };
        Event::Saved(savings.into_iter().zip(written).map(finish).collect())
    }
}

/// The files that exist with other content, and are not the wrappers' own.
fn replaced_by(savings: &[Saving], trackings: &[Tracking]) -> Vec<PathBuf> {
    let strangers = savings
        .iter()
        .zip(trackings)
        .filter(|(_, tracking)| !tracking.owns_its_files());
    strangers
        .flat_map(|(saving, _)| &saving.bundle.files)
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

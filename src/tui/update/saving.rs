//! Saving and copying, both behind the gate.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::PathBuf;

use super::gate::BeforeSaving;
use crate::json::file_text;
use crate::problem::{Result, problem};
use crate::review::Review;
use crate::samples::Sample;
use crate::source::{ServedFrom, serve_arguments};
use crate::store::{Bundle, Saved, Tracking, write_all};
use crate::text::count;
use crate::tui::dialogs::Page;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, EntryIndex, Progress, Text, TextLine, Tone};
use crate::wrapper::can_be_served;

/// The files of one review, ready to write.
pub struct Saving {
    pub index: EntryIndex,
    /// Each named sample expects the answer that it gets now.
    samples: Vec<Sample>,
    bundle: Bundle,
    /// The review as it is saved.
    review: Review,
}

impl Saving {
    pub fn of(index: EntryIndex, entry: &CatalogEntry) -> Result<Self> {
        let (ready, samples) = (entry.ready()?, entry.samples_as_saved());
        Ok(Self {
            index,
            bundle: Bundle::new(&ready, &entry.tracking, &samples)?,
            review: ready.review().clone(),
            samples,
        })
    }

    /// For the status line.
    fn report(&self, tracking: &Tracking) -> String {
        let kind = if self.review.kind.is_passed_on() {
            "review"
        } else {
            "patch"
        };
        let mut report = format!("Saved {}", tracking.home.file(kind).display());
        if self.bundle.no_scaffold.is_some() {
            report += " and the whole draft, since wf cannot scaffold it";
        }
        report + "."
    }
}

impl App {
    pub fn save(&mut self) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        if entry.has_two_versions() && !entry.is_open_elsewhere {
            return self.ask_which_version();
        }
        match entry.questions_before_saving() {
            Ok(questions) => self.save_after(questions.into()),
            Err(problem) => self.show_lock(problem),
        }
    }

    pub fn save_after(&mut self, mut questions: VecDeque<BeforeSaving>) {
        if let Some(question) = questions.pop_front() {
            return question.ask(self, |app| app.save_after(questions));
        }
        let Some((work, entry)) = self.open() else {
            return;
        };
        let savings = match Saving::of(work.index, entry) {
            Ok(saving) => vec![saving],
            Err(problem) => return self.complain(problem),
        };
        match self.replaced_by(&savings) {
            None => {}
            Some(files) if files.is_empty() => self.write(savings),
            Some(files) => {
                let title = format!("Replace {}?", count(files.len(), "file"));
                self.ask_before_saving(&title, replaced_files_text(&files), |app| {
                    app.write(savings)
                });
            }
        }
    }

    /// The files that exist with other content, and are not the wrappers' own. None, with the reason
    /// said, if nothing can be saved now.
    pub fn replaced_by(&mut self, savings: &[Saving]) -> Option<Vec<PathBuf>> {
        if !self.look_before_saving(savings.iter().map(|saving| saving.index)) {
            return None;
        }
        let is_stranger = |saving: &&Saving| {
            let entry = self.catalog.entry(saving.index);
            entry.is_some_and(|entry| !entry.tracking.owns_its_files())
        };
        let files = savings
            .iter()
            .filter(is_stranger)
            .flat_map(|saving| &saving.bundle.files);
        let replacing = files.filter(|file| file.would_replace_another());
        Some(replacing.map(|file| file.path.clone()).collect())
    }

    pub fn copy(&mut self) {
        let Some(export) = self.gate() else { return };
        let patch = file_text(&export.patch());
        let copy = move |app: &mut Self| app.copy_text("patch", &patch);
        match BeforeSaving::replaced_by(&export) {
            Some(question) => question.ask(self, copy),
            None => copy(self),
        }
    }

    pub fn copy_text(&mut self, what: &str, text: &str) {
        match self.host.copy(text) {
            Ok(()) => self.say(
                Tone::Good,
                format_args!("Sent the {what} to the terminal's clipboard (OSC 52)."),
            ),
            Err(problem) => self.complain(problem),
        }
    }

    pub fn ask_before_saving(
        &mut self,
        title: &str,
        text: Text,
        save: impl FnOnce(&mut Self) + 'static,
    ) {
        Page::new(title, text)
            .on_yes(save)
            .on_no(|app| app.say(Tone::Warning, "Nothing was saved."))
            .open(self);
    }

    /// The files may have changed while the person read a question, so it looks at them again.
    pub fn write(&mut self, savings: Vec<Saving>) {
        if !self.look_before_saving(savings.iter().map(|saving| saving.index)) {
            return;
        }
        let (mut reports, mut failures, mut note) = (Vec::new(), Vec::new(), None);
        for saving in savings {
            match self.write_one(&saving) {
                Ok(tracking) => {
                    reports.push(saving.report(&tracking));
                    note = note.or(samples_note(&saving.bundle, &tracking));
                    self.note_saved(saving, tracking);
                }
                Err(problem) => failures.push(problem),
            }
        }
        match self.work {
            None => self.catalog.relist(),
            Some(_) => self.refresh(),
        }
        let report = match &reports[..] {
            [only] => only.clone(),
            all => format!("Saved {}.", count(all.len(), "wrapper")),
        };
        match &failures[..] {
            [] => {
                let offer = self.offer_to_keep_tests();
                let sentences = [Some(report), note, offer, Some(self.what_follows_saving())];
                self.say(
                    Tone::Good,
                    Vec::from_iter(sentences.into_iter().flatten()).join(" "),
                );
            }
            [problem] if reports.is_empty() => self.complain(format_args!("Not saved. {problem}")),
            [problem, ..] => self.complain(format_args!(
                "{report} Not saved: {} more. {problem}",
                failures.len()
            )),
        }
    }

    /// Gives where the work stands once its files are written.
    fn write_one(&mut self, saving: &Saving) -> Result<Tracking> {
        let entry = self.catalog.entry(saving.index);
        let tracking = entry
            .ok_or_else(|| problem!("its schemas are not fetched"))?
            .tracking
            .clone();
        write_all(&saving.bundle.files)?;
        Ok(self
            .library
            .store
            .finish(tracking, &saving.review, &saving.samples))
    }

    fn note_saved(&mut self, saving: Saving, tracking: Tracking) {
        self.farewell
            .note_saved(tracking.home.file("review"), &saving.bundle);
        self.catalog.change(saving.index, |entry| {
            entry.review = saving.review.clone();
            entry.saved = Some(Saved {
                review: saving.review,
                has_its_patch: true,
            });
            entry.samples = saving.samples;
            entry.is_unkept = false;
            entry.tracking = tracking;
        });
        self.note_how_to_use(saving.index);
    }

    /// For the commands that are printed on leaving.
    fn note_how_to_use(&mut self, index: EntryIndex) {
        let entry = self.catalog.entry(index);
        self.farewell.mentions_wf |=
            entry.is_some_and(CatalogEntry::is_wf_in_play) || self.wf_server().is_some();
        let is_served = self
            .catalog
            .server
            .as_ref()
            .is_some_and(|server| !server.served_reviews.is_empty());
        if !is_served && entry.is_some_and(|entry| can_be_served(&entry.analysis)) {
            let ServedFrom { reviews, server } = self.served_from(index);
            self.farewell
                .note_servable(serve_arguments(&reviews, server.as_deref()));
        }
        if let Some(server) = self.wf_server() {
            self.farewell.wf_url = Some(server.label.clone());
        }
    }

    /// The folder in which this entry is saved, and its server.
    pub fn served_from(&self, index: EntryIndex) -> ServedFrom {
        let entry = self.catalog.entry(index);
        let folder = entry.map(|entry| entry.tracking.home.canonical_folder());
        ServedFrom {
            reviews: folder.unwrap_or(".".as_ref()).to_owned(),
            server: self.catalog.server.clone(),
        }
    }

    fn what_follows_saving(&self) -> String {
        let key = |action| self.keymap.first(action);
        let next = self
            .open_index()
            .and_then(|index| self.catalog.undecided_after(index));
        let entry = match self.can_make_client_entry() {
            true => format!(
                "{} shows the entry for your MCP client.",
                key(Action::ClientEntry)
            ),
            false => format!("{} quits and prints the next steps.", key(Action::Quit)),
        };
        match next {
            Some(next) => format!(
                "{entry} {} goes on to {}.",
                key(Action::Next),
                self.catalog[next].label()
            ),
            None if self.catalog.count(Progress::Ready) > 0 => self.all_decided(),
            None => entry,
        }
    }
}

pub fn replaced_files_text(files: &[PathBuf]) -> Text {
    let paths = files.iter().map(|file| file.display());
    warning_with_list("These files exist, with other content:", paths)
}

pub fn warning_with_list(heading: &str, items: impl IntoIterator<Item = impl Display>) -> Text {
    let mut text = vec![TextLine::warning(heading)];
    for item in items {
        text.push(TextLine::plain(format!("  {item}")));
    }
    text
}

/// What the person should know of the samples file.
fn samples_note(bundle: &Bundle, tracking: &Tracking) -> Option<String> {
    let path = tracking.home.samples_file();
    let name = path.file_name()?.display();
    if tracking.saved_samples.damage.is_some() {
        return Some(format!("{name} is damaged, and was left as it is."));
    }
    let is_written = bundle.files.iter().any(|file| file.path == path)
        && !tracking.saved_samples.samples.is_empty();
    is_written.then(|| format!("{name} holds real data: read it before you commit it."))
}

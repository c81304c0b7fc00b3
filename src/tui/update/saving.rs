//! Saving and copying, both behind the gate.

use std::fmt::Display;
use std::path::PathBuf;

use crate::json::file_text;
use crate::judge::{Blocked, Ready};
use crate::problem::{Problem, Result, problem};
use crate::source::{ServedFrom, serve_arguments};
use crate::store::{Bundle, Saved, Tracking};
use crate::text::count;
use crate::tui::dialogs::Page;
use crate::tui::event::{Effect, Overwrite, SaveAttempt, Saving};
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::state::{
    App, CatalogEntry, ChangedAnswer, EntryIndex, Progress, Text, TextLine, Tone,
};
use crate::wf::Export;
use crate::wrapper::{can_be_served, judge};

/// A review whose files have been written.
struct SavedWrapper {
    /// What was written, for the status line.
    description: String,
    samples_note: Option<String>,
}

impl App {
    /// The open review's export, or else the cursor on what is in the way.
    pub fn gate(&mut self) -> Option<Export> {
        Export::new(self.ready()?)
            .map_err(|problem| self.complain(problem))
            .ok()
    }

    fn ready(&mut self) -> Option<Ready> {
        let (_, entry) = self.open()?;
        let open = entry.open();
        match judge(&entry.review, &entry.analysis) {
            Ok(ready) if entry.surprises.is_empty() => return Some(ready),
            Err(Blocked {
                fault: Some(fault), ..
            }) => self.complain(fault.problem),
            _ => {
                self.show(Pane::Decisions);
                self.go_to_first_open();
                self.say(
                    Tone::Warning,
                    format_args!(
                        "Locked: {} still open. The cursor is on the first.",
                        count(open, "decision")
                    ),
                );
            }
        }
        None
    }

    /// As `gate`, but first asks about edits that the patch would replace in the source's draft.
    fn gate_and_ask(
        &mut self,
        edits: Overwrite,
        on_yes: fn(&mut Self, Overwrite),
    ) -> Option<Export> {
        let export = self.gate()?;
        let replaced = export.replaced_edits();
        if edits == Overwrite::Agreed || replaced.is_empty() {
            return Some(export);
        }
        let text = warning_with_list(
            "The workspace's draft has been edited. This patch replaces:",
            replaced,
        );
        self.question("Replace those edits?", text, move |app| {
            on_yes(app, Overwrite::Agreed)
        });
        None
    }

    /// First shows any difference in the samples' answers.
    pub fn save(&mut self, edits: Overwrite) {
        if self
            .open()
            .is_some_and(|(_, entry)| entry.has_two_versions() && !entry.is_open_elsewhere)
        {
            return self.ask_which_version();
        }
        let (Some(_), Some((work, entry))) = (self.ready(), self.open()) else {
            return;
        };
        if entry.review.kind.is_passed_on() {
            return self.write_files(work.index);
        }
        let changed = entry.changed_answers();
        if changed.is_empty() {
            return self.save_with_answers(edits);
        }
        let title = format!(
            "Save, and expect the new answer of {}?",
            count(changed.len(), "sample")
        );
        self.ask_before_saving(&title, differences_text(&changed), move |app| {
            app.save_with_answers(edits)
        });
    }

    pub fn save_with_answers(&mut self, edits: Overwrite) {
        let Some(index) = self.open_index() else {
            return;
        };
        let Some(export) = self.gate_and_ask(edits, Self::save_with_answers) else {
            return;
        };
        if let Some(why) = export.no_scaffold()
            && export.lowered().wf_name.is_none()
        {
            let why = format!("{why}. A whole draft needs this server's id in wf");
            return self.ask_for_source_id(
                &why,
                Some(Box::new(move |app| app.save_with_answers(edits))),
            );
        }
        self.write_files(index);
    }

    fn write_files(&mut self, index: EntryIndex) {
        match self.saving(index) {
            Ok(saving) => self
                .effects
                .push(Effect::Save(vec![saving], Overwrite::AskFirst)),
            Err(problem) => self.complain(problem),
        }
    }

    pub fn saving(&self, index: EntryIndex) -> Result<Saving> {
        let entry = self
            .catalog
            .entry(index)
            .ok_or_else(|| problem!("its schemas are not fetched"))?;
        let samples = entry.samples_as_saved();
        let ready = judge(&entry.review, &entry.analysis)
            .map_err(|blocked| Problem::new(blocked.heading()))?;
        Ok(Saving {
            index,
            bundle: Bundle::new(&ready, &entry.tracking, &samples)?,
            review: ready.review().clone(),
            samples,
        })
    }

    pub fn copy(&mut self, edits: Overwrite) {
        if let Some(export) = self.gate_and_ask(edits, Self::copy) {
            self.copy_text("patch", file_text(&export.patch()));
        }
    }

    pub fn copy_text(&mut self, what: &str, text: String) {
        self.say(
            Tone::Good,
            format_args!("Sent the {what} to the terminal's clipboard (OSC 52)."),
        );
        self.effects.push(Effect::Copy(text));
    }

    pub fn ask_to_replace(&mut self, files: &[PathBuf], savings: Vec<Saving>) {
        let text = replaced_files_text(files);
        let title = format!("Replace {}?", count(files.len(), "file"));
        self.ask_before_saving(&title, text, |app| {
            app.effects.push(Effect::Save(savings, Overwrite::Agreed))
        });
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

    pub fn saved(&mut self, attempts: Vec<SaveAttempt>) {
        let mut written = Vec::new();
        let mut failures = Vec::new();
        for attempt in attempts {
            match attempt.result {
                Ok(tracking) => written.push(self.note_saved(attempt.saving, tracking)),
                Err(problem) => failures.push(problem),
            }
        }
        if self.work.is_none() {
            self.catalog.relist();
        } else {
            self.refresh();
        }
        let only = written.first().filter(|_| written.len() == 1);
        let what = match only {
            Some(only) => only.description.clone(),
            None => count(written.len(), "wrapper"),
        };
        match &failures[..] {
            [] => {
                let notes = written
                    .iter()
                    .filter_map(|saved| saved.samples_note.as_deref());
                let report = format!("Saved {what}.{}", notes.take(1).collect::<String>());
                let offer = self
                    .offer_to_keep_tests()
                    .map(|offer| offer + " ")
                    .unwrap_or_default();
                let advice = offer + &self.what_follows_saving();
                self.say(Tone::Good, format_args!("{report} {advice}"));
            }
            [problem] if written.is_empty() => self.complain(format_args!("Not saved. {problem}")),
            [problem, ..] => self.complain(format_args!(
                "Saved {what}, but not {} more. {problem}",
                failures.len()
            )),
        }
    }

    fn note_saved(&mut self, saving: Saving, tracking: Tracking) -> SavedWrapper {
        let Saving {
            index,
            samples,
            bundle,
            review,
        } = saving;
        let samples_note = samples_note(&bundle, &tracking);
        let main_file = tracking.home.file(if review.kind.is_passed_on() {
            "review"
        } else {
            "patch"
        });
        let mut description = main_file.display().to_string();
        self.farewell
            .note_saved(tracking.home.file("review"), &bundle);
        self.catalog.change(index, |entry| {
            entry.review = review.clone();
            entry.saved = Some(Saved {
                review,
                has_its_patch: true,
            });
            entry.samples = samples;
            entry.is_unkept = false;
            entry.tracking = tracking;
        });
        self.note_how_to_use(index);
        if bundle.no_scaffold.is_some() {
            description += " and the whole draft, since wf cannot scaffold it";
        }
        SavedWrapper {
            description,
            samples_note,
        }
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

/// What the person should know of the samples file, as a sentence with a space before it.
fn samples_note(bundle: &Bundle, tracking: &Tracking) -> Option<String> {
    let path = tracking.home.samples_file();
    let name = path.file_name()?.display();
    if tracking.saved_samples.damage.is_some() {
        return Some(format!(" {name} is damaged, and was left as it is."));
    }
    let is_written = bundle.files.iter().any(|file| file.path == path)
        && !tracking.saved_samples.samples.is_empty();
    is_written.then(|| format!(" {name} holds real data: read it before you commit it."))
}

fn differences_text(changed: &[ChangedAnswer]) -> Text {
    let mut text = Text::new();
    for ChangedAnswer {
        sample,
        differences,
    } in changed
    {
        text.push(TextLine::strong(sample));
        for difference in differences {
            text.push(TextLine::bad(format!(
                "  - {}: {}",
                difference.place, difference.before
            )));
            text.push(TextLine::good(format!(
                "  + {}: {}",
                difference.place, difference.after
            )));
        }
    }
    text
}

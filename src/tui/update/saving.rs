//! Saving and copying, both behind the gate.

use std::fmt::Display;
use std::path::PathBuf;

use crate::json::file_text;
use crate::judge::Blocked;
use crate::problem::{Problem, Result, problem};
use crate::source::{ServedFrom, serve_arguments};
use crate::store::{Bundle, Saved, Tracking};
use crate::text::{count, some_of};
use crate::tui::event::{Effect, Overwrite, SaveAll, SaveAttempt, Saving};
use crate::tui::keys::Action;
use crate::tui::state::{
    App, CatalogEntry, ChangedAnswer, EntryIndex, FollowUp, Pane, Progress, Text, TextLine, Tone,
};
use crate::wf::Export;
use crate::wrapper::can_be_served;

/// The question before saving everything names no more wrappers than this.
const READY_NAMES_SHOWN: usize = 12;

/// A review whose files have been written.
struct SavedWrapper {
    index: EntryIndex,
    /// What was written, for the status line.
    description: String,
    samples_note: Option<String>,
}

impl App {
    /// The open review's export, or else the cursor on what is in the way.
    pub(super) fn gate(&mut self) -> Option<Export> {
        let (_, entry) = self.open()?;
        let open = entry.open();
        match crate::wrapper::export(&entry.review, &entry.subject) {
            Ok(export) => return Some(export),
            Err(Blocked {
                fault: Some(fault), ..
            }) => self.complain(fault.problem),
            Err(_) => {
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
    fn gate_and_ask(&mut self, edits: Overwrite, on_yes: FollowUp) -> Option<Export> {
        let export = self.gate()?;
        let replaced = export.replaced_edits();
        if edits == Overwrite::Agreed || replaced.is_empty() {
            return Some(export);
        }
        let text = warning_with_list(
            "The workspace's draft has been edited. This patch replaces:",
            replaced,
        );
        self.question("Replace those edits?", text, on_yes);
        None
    }

    /// First shows any difference in the samples' answers.
    pub(super) fn save(&mut self, edits: Overwrite) {
        let (Some(_), Some((_, entry))) = (self.gate(), self.open()) else {
            return;
        };
        let changed = entry.changed_answers();
        if changed.is_empty() {
            return self.save_with_answers(edits);
        }
        let title = format!(
            "Save, and expect the new answer of {}?",
            count(changed.len(), "sample")
        );
        self.question(
            &title,
            differences_text(&changed),
            FollowUp::SaveNewAnswers(edits),
        );
    }

    pub(super) fn save_with_answers(&mut self, edits: Overwrite) {
        let Some(index) = self.open_index() else {
            return;
        };
        let Some(export) = self.gate_and_ask(edits, FollowUp::SaveNewAnswers(Overwrite::Agreed))
        else {
            return;
        };
        if let Some(why) = export.no_scaffold()
            && export.lowered().wf_name.is_none()
        {
            let why = format!("{why}. A whole draft needs this server's id in wf");
            return self.ask_for_source_id(&why, Some(FollowUp::SaveNewAnswers(edits)));
        }
        match self.saving(index) {
            Ok(saving) => self
                .effects
                .push(Effect::Save(vec![saving], Overwrite::AskFirst)),
            Err(problem) => self.complain(problem),
        }
    }

    fn saving(&self, index: EntryIndex) -> Result<Saving> {
        let entry = self
            .catalog
            .entry(index)
            .ok_or_else(|| problem!("its schemas are not fetched"))?;
        let after = entry.as_saved(index);
        let export = crate::wrapper::export(&after.review, &after.subject)
            .map_err(|blocked| Problem::new(blocked.heading()))?;
        Ok(Saving {
            work: entry.keeping(index),
            bundle: Bundle::new(&export, &entry.tracking, &after.samples)?,
            review: export.review().clone(),
            after,
        })
    }

    pub(super) fn copy(&mut self, edits: Overwrite) {
        if let Some(export) = self.gate_and_ask(edits, FollowUp::Copy(Overwrite::Agreed)) {
            self.say(
                Tone::Good,
                "Sent the patch to the terminal's clipboard (OSC 52).",
            );
            self.effects.push(Effect::Copy(file_text(&export.patch())));
        }
    }

    pub(super) fn save_all(&mut self) {
        let mut ready = Vec::new();
        let mut locked = Vec::new();
        for (index, listing) in self.catalog.listings() {
            if listing.progress() == Progress::Saved {
                continue;
            }
            match self.saving_without_questions(index) {
                Ok(saving) => ready.push(saving),
                Err(why) => locked.push(format!("{}: {why}", listing.label())),
            }
        }
        self.effects
            .push(Effect::FindReplaced(SaveAll { ready, locked }));
    }

    pub(super) fn ask_to_save_all(&mut self, all: SaveAll, replaced: &[PathBuf]) {
        let SaveAll { ready, locked } = all;
        let mut title = format!("Save {}", count(ready.len(), "wrapper"));
        let mut text = vec![self.ready_line(&ready)];
        let mut overwrite = Overwrite::AskFirst;
        if !replaced.is_empty() {
            title += &format!(" and replace {}", count(replaced.len(), "file"));
            text.extend(replaced_files_text(replaced));
            overwrite = Overwrite::Agreed;
        }
        if !locked.is_empty() {
            let heading = format!("Locked, and not saved ({}):", locked.len());
            text.extend(warning_with_list(&heading, locked));
        }
        if ready.is_empty() {
            return self.page("Nothing new to save", text);
        }
        self.question(
            &format!("{title}?"),
            text,
            FollowUp::Write(ready, overwrite),
        );
    }

    /// An entry's files, or else a few words on why it cannot be saved along with the others.
    fn saving_without_questions(&self, index: EntryIndex) -> Result<Saving, String> {
        let entry = self.catalog.entry(index).ok_or("not fetched")?;
        let export = match crate::wrapper::export(&entry.review, &entry.subject) {
            Ok(export) => export,
            Err(Blocked {
                fault: Some(fault), ..
            }) => return Err(fault.problem.to_string()),
            Err(_) => return Err(format!("{} open", entry.open())),
        };
        if !entry.changed_answers().is_empty() {
            return Err("a sample gets another answer; save it by itself".to_owned());
        }
        if !export.replaced_edits().is_empty() {
            return Err("would replace edits; save it by itself".to_owned());
        }
        if export.no_scaffold().is_some() && export.lowered().wf_name.is_none() {
            return Err("needs a source id; save it by itself".to_owned());
        }
        self.saving(index).map_err(|problem| problem.to_string())
    }

    fn ready_line(&self, savings: &[Saving]) -> TextLine {
        if savings.is_empty() {
            return TextLine::good("Ready: none");
        }
        let names = savings
            .iter()
            .map(|saving| self.catalog[saving.work.index].label());
        TextLine::good(format!("Ready: {}", some_of(names, READY_NAMES_SHOWN)))
    }

    pub(super) fn ask_to_replace(&mut self, files: &[PathBuf], savings: Vec<Saving>) {
        let text = replaced_files_text(files);
        let title = format!("Replace {}?", count(files.len(), "file"));
        self.question(&title, text, FollowUp::Write(savings, Overwrite::Agreed));
    }

    pub(super) fn saved(&mut self, attempts: Vec<SaveAttempt>) {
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
                self.move_on(&report, only.map(|only| only.index));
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
            work,
            after,
            bundle,
            review,
        } = saving;
        let samples_note = samples_note(&bundle, &tracking);
        let mut description = tracking.home.file("patch").display().to_string();
        self.farewell
            .note_saved(tracking.home.file("review"), &bundle);
        self.catalog.change(work.index, |entry| {
            entry.saved = Some(Saved {
                review,
                has_its_patch: true,
            });
            entry.review = after.review;
            entry.samples = after.samples;
            entry.is_unkept = false;
            entry.tracking = tracking;
        });
        self.note_how_to_use(work.index);
        if bundle.no_scaffold.is_some() {
            description += " and the whole draft, since wf cannot scaffold it";
        }
        SavedWrapper {
            index: work.index,
            description,
            samples_note,
        }
    }

    /// For the commands that are printed on leaving.
    fn note_how_to_use(&mut self, index: EntryIndex) {
        let entry = self.catalog.entry(index);
        self.farewell.mentions_wf |=
            entry.is_some_and(CatalogEntry::is_wf_in_play) || self.wf_server().is_some();
        if entry.is_some_and(|entry| can_be_served(&entry.subject)) {
            let ServedFrom { reviews, server } = self.served_from(index);
            self.farewell
                .note_servable(serve_arguments(&reviews, server.as_deref()));
        }
        if let Some(server) = self.wf_server() {
            self.farewell.wf_url = Some(server.label.clone());
        }
    }

    /// The folder in which this entry is saved, and its server.
    pub(super) fn served_from(&self, index: EntryIndex) -> ServedFrom {
        let entry = self.catalog.entry(index);
        let folder = entry.map(|entry| entry.tracking.home.canonical_folder());
        ServedFrom {
            reviews: folder.unwrap_or(".".as_ref()).to_owned(),
            server: self.catalog.server.clone(),
        }
    }

    /// Reports the save. If it finished the open review, the next one that has open decisions is opened.
    fn move_on(&mut self, report: &str, only_saved: Option<EntryIndex>) {
        let finished =
            only_saved.filter(|index| self.open_index() == Some(*index) && !self.options.stays);
        let next = finished.and_then(|index| self.catalog.undecided_after(index));
        let advice = match next {
            Some(next) => format!("Now on to {}.", self.catalog[next].label()),
            None if finished.is_some() && self.catalog.count(Progress::Ready) > 0 => {
                self.all_decided()
            }
            None => format!(
                "{} quits and prints the next steps.",
                self.keymap.first(Action::Quit)
            ),
        };
        self.say(Tone::Good, format_args!("{report} {advice}"));
        if let Some(next) = next {
            self.open_entry(next);
        }
    }
}

fn replaced_files_text(files: &[PathBuf]) -> Text {
    let paths = files.iter().map(|file| file.display());
    warning_with_list("These files exist, with other content:", paths)
}

fn warning_with_list(heading: &str, items: impl IntoIterator<Item = impl Display>) -> Text {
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

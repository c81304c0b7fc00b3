//! Saving every review that is ready, after one question.

use std::path::PathBuf;

use super::saving::{replaced_files_text, warning_with_list};
use crate::judge::Blocked;
use crate::problem::Result;
use crate::text::{count, some_of};
use crate::tui::event::{Effect, Overwrite, SaveAll, Saving};
use crate::tui::state::{App, EntryIndex, Progress, TextLine};
use crate::wf::Export;
use crate::wrapper::judge;

/// The question before saving everything names no more wrappers than this.
const READY_NAMES_SHOWN: usize = 12;

impl App {
    pub fn save_all(&mut self) {
        let mut ready = Vec::new();
        let mut locked = Vec::new();
        for (index, listing) in self.catalog.listings() {
            if listing.progress() == Progress::Saved || self.catalog.is_hidden(listing) {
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

    pub fn ask_to_save_all(&mut self, all: SaveAll, replaced: &[PathBuf]) {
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
        self.ask_before_saving(&format!("{title}?"), text, move |app| {
            app.effects.push(Effect::Save(ready, overwrite))
        });
    }

    /// An entry's files, or else a few words on why it cannot be saved along with the others.
    fn saving_without_questions(&self, index: EntryIndex) -> Result<Saving, String> {
        let entry = self.catalog.entry(index).ok_or("not fetched")?;
        if entry.has_two_versions() {
            return Err("its file has changed too; open it to choose".to_owned());
        }
        let export = match judge(&entry.review, &entry.analysis) {
            Ok(_) if entry.review.kind.is_passed_on() => {
                return self.saving(index).map_err(|problem| problem.to_string());
            }
            Ok(ready) => Export::new(ready).map_err(|problem| problem.to_string())?,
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
            .map(|saving| self.catalog[saving.index].label());
        TextLine::good(format!("Ready: {}", some_of(names, READY_NAMES_SHOWN)))
    }
}

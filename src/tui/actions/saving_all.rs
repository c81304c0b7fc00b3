//! Saving every review that is ready, after one question.

use super::saving::{
    Saving, ask_before_saving, replaced_by, replaced_files_text, warning_with_list, write_files,
};
use crate::problem::{Result, problem};
use crate::text::{count, some_of};
use crate::tui::state::{App, EntryIndex, Listing, Progress, TextLine};

/// The question before saving everything names no more wrappers than this.
const READY_NAMES_SHOWN: usize = 12;

pub fn save_all(app: &mut App) {
    let mut ready = Vec::new();
    let mut locked = Vec::new();
    for (index, listing) in app.catalog.listings() {
        if listing.progress() == Progress::Saved || app.catalog.is_hidden(listing) {
            continue;
        }
        match saving_without_questions(app, index, listing) {
            Ok(saving) => ready.push(saving),
            Err(why) => locked.push(format!("{}: {why}", listing.label())),
        }
    }
    let Some(replaced) = replaced_by(app, &ready) else {
        return;
    };
    let mut title = format!("Save {}", count(ready.len(), "wrapper"));
    let mut text = vec![ready_line(app, &ready)];
    if !replaced.is_empty() {
        title += &format!(" and replace {}", count(replaced.len(), "file"));
        text.extend(replaced_files_text(&replaced));
    }
    if !locked.is_empty() {
        let heading = format!("Locked, and not saved ({}):", locked.len());
        text.extend(warning_with_list(&heading, locked));
    }
    if ready.is_empty() {
        return app.page("Nothing new to save", text);
    }
    ask_before_saving(app, &format!("{title}?"), text, move |app| {
        write_files(app, ready)
    });
}

fn ready_line(app: &App, savings: &[Saving]) -> TextLine {
    if savings.is_empty() {
        return TextLine::good("Ready: none");
    }
    let names = savings
        .iter()
        .map(|saving| app.catalog[saving.index].label());
    TextLine::good(format!("Ready: {}", some_of(names, READY_NAMES_SHOWN)))
}

/// An entry's files, or else a few words on why it cannot be saved along with the others.
fn saving_without_questions(app: &App, index: EntryIndex, listing: &Listing) -> Result<Saving> {
    let entry = listing.entry().ok_or_else(|| problem!("not fetched"))?;
    if app.library.store.is_open_elsewhere(&entry.tracking) {
        return Err(problem!("open in another window"));
    }
    if entry.has_two_versions() {
        return Err(problem!("its file has changed too; open it to choose"));
    }
    match entry.questions_before_saving()?.first() {
        Some(question) => Err(problem!("{}; save it by itself", question.in_brief())),
        None => Saving::of(index, entry),
    }
}

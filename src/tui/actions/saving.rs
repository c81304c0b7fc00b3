//! Saving and copying, both behind the gate.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::PathBuf;

use super::applying::wf_server;
use super::client_entry::can_make_client_entry;
use super::gate::{BeforeSaving, gate, show_lock};
use super::keeping_tests::offer_to_keep_tests;
use crate::json::file_text;
use crate::problem::{Result, problem};
use crate::review::Review;
use crate::samples::Sample;
use crate::source::{ServedFrom, serve_arguments};
use crate::store::{Bundle, Saved, Tracking, write_groups};
use crate::text::count;
use crate::tui::dialogs::Page;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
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

pub fn save(open: &mut OpenReview) {
    let entry = open.entry();
    if entry.has_two_versions() && !entry.is_open_elsewhere {
        return open.app.ask_which_version();
    }
    match entry.questions_before_saving() {
        Ok(questions) => save_after(open, questions.into()),
        Err(problem) => show_lock(open, problem),
    }
}

pub fn save_after(open: &mut OpenReview, mut questions: VecDeque<BeforeSaving>) {
    if let Some(question) = questions.pop_front() {
        return question.ask(open, |open| save_after(open, questions));
    }
    let (work, entry) = open.parts();
    let savings = match Saving::of(work.index, entry) {
        Ok(saving) => vec![saving],
        Err(problem) => return open.complain(problem),
    };
    match replaced_by(open.app, &savings) {
        None => {}
        Some(files) if files.is_empty() => write_files(open.app, savings),
        Some(files) => {
            let title = format!("Replace {}?", count(files.len(), "file"));
            ask_before_saving(open.app, &title, replaced_files_text(&files), |app| {
                write_files(app, savings)
            });
        }
    }
}

/// The files that exist with other content, and are not the wrappers' own. None, with the reason
/// said, if nothing can be saved now.
pub fn replaced_by(app: &mut App, savings: &[Saving]) -> Option<Vec<PathBuf>> {
    if !app.look_before_saving(savings.iter().map(|saving| saving.index)) {
        return None;
    }
    let is_stranger = |saving: &&Saving| {
        let entry = app.catalog.entry(saving.index);
        entry.is_some_and(|entry| !entry.tracking.owns_its_files())
    };
    let files = savings
        .iter()
        .filter(is_stranger)
        .flat_map(|saving| &saving.bundle.files);
    let replacing = files.filter(|file| file.would_replace_another());
    Some(replacing.map(|file| file.path.clone()).collect())
}

pub fn copy(open: &mut OpenReview) {
    let Some(export) = gate(open) else { return };
    let patch = file_text(&export.patch());
    let copy = move |open: &mut OpenReview| copy_text(open.app, "patch", &patch);
    match BeforeSaving::replaced_by(&export) {
        Some(question) => question.ask(open, copy),
        None => copy(open),
    }
}

pub fn copy_text(app: &mut App, what: &str, text: &str) {
    match app.host.copy(text) {
        Ok(()) => app.say(
            Tone::Good,
            format_args!("Sent the {what} to the terminal's clipboard (OSC 52)."),
        ),
        Err(problem) => app.complain(problem),
    }
}

pub fn ask_before_saving(
    app: &mut App,
    title: &str,
    text: Text,
    save: impl FnOnce(&mut App) + 'static,
) {
    Page::new(title, text)
        .on_yes(save)
        .on_no(|app| app.say(Tone::Warning, "Nothing was saved."))
        .open(app);
}

/// The files may have changed while the person read a question, so it looks at them again.
pub fn write_files(app: &mut App, savings: Vec<Saving>) {
    if !app.look_before_saving(savings.iter().map(|saving| saving.index)) {
        return;
    }
    let (mut reports, mut failures, mut note) = (Vec::new(), Vec::new(), None);
    let groups = Vec::from_iter(savings.iter().map(|saving| &saving.bundle.files[..]));
    for (written, saving) in write_groups(&groups).into_iter().zip(savings) {
        match written.and_then(|()| finish(app, &saving)) {
            Ok(tracking) => {
                reports.push(saving.report(&tracking));
                note = note.or(samples_note(&saving.bundle, &tracking));
                note_saved(app, saving, tracking);
            }
            Err(problem) => failures.push(problem),
        }
    }
    match app.work {
        None => app.catalog.relist(),
        Some(_) => app.refresh(),
    }
    let report = match &reports[..] {
        [only] => only.clone(),
        all => format!("Saved {}.", count(all.len(), "wrapper")),
    };
    match &failures[..] {
        [] => {
            let offer = offer_to_keep_tests(app);
            let sentences = [Some(report), note, offer, Some(what_follows_saving(app))];
            app.say(
                Tone::Good,
                Vec::from_iter(sentences.into_iter().flatten()).join(" "),
            );
        }
        [problem] if reports.is_empty() => app.complain(format_args!("Not saved. {problem}")),
        [problem, ..] => app.complain(format_args!(
            "{report} Not saved: {} more. {problem}",
            failures.len()
        )),
    }
}

/// Gives where the work stands once its files are written.
fn finish(app: &mut App, saving: &Saving) -> Result<Tracking> {
    let entry = app.catalog.entry(saving.index);
    let tracking = entry
        .ok_or_else(|| problem!("its schemas are not fetched"))?
        .tracking
        .clone();
    Ok(app
        .library
        .store
        .finish(tracking, &saving.review, &saving.samples))
}

fn note_saved(app: &mut App, saving: Saving, tracking: Tracking) {
    app.farewell
        .note_saved(tracking.home.file("review"), &saving.bundle);
    app.catalog.change(saving.index, |entry| {
        entry.review = saving.review.clone();
        entry.saved = Some(Saved {
            review: saving.review,
            has_its_patch: true,
        });
        entry.samples = saving.samples;
        entry.is_unkept = false;
        entry.tracking = tracking;
    });
    note_how_to_use(app, saving.index);
}

/// For the commands that are printed on leaving.
fn note_how_to_use(app: &mut App, index: EntryIndex) {
    let entry = app.catalog.entry(index);
    app.farewell.mentions_wf |=
        entry.is_some_and(CatalogEntry::is_wf_in_play) || wf_server(app).is_some();
    if !app.catalog.is_behind_serve() && entry.is_some_and(|entry| can_be_served(&entry.analysis)) {
        let ServedFrom { reviews, server } = served_from(app, index);
        app.farewell
            .note_servable(serve_arguments(&reviews, server.as_deref()));
    }
    if let Some(server) = wf_server(app) {
        app.farewell.wf_url = Some(server.label.clone());
    }
}

/// The folder in which this entry is saved, and its server.
pub fn served_from(app: &App, index: EntryIndex) -> ServedFrom {
    let entry = app.catalog.entry(index);
    let folder = entry.map(|entry| entry.tracking.home.canonical_folder());
    ServedFrom {
        reviews: folder.unwrap_or(".".as_ref()).to_owned(),
        server: app.catalog.server.clone(),
    }
}

fn what_follows_saving(app: &App) -> String {
    let key = |action| app.keymap.first(action);
    let next = app
        .open_index()
        .and_then(|index| app.catalog.undecided_after(index));
    let entry = match can_make_client_entry(app) {
        true => format!(
            "{} shows the entry for your MCP client.",
            key(Action::ClientEntry)
        ),
        false if app.catalog.is_behind_serve() => format!("{} quits.", key(Action::Quit)),
        false => format!("{} quits and prints the next steps.", key(Action::Quit)),
    };
    match next {
        Some(next) => format!(
            "{entry} {} goes on to {}.",
            key(Action::Next),
            app.catalog[next].label()
        ),
        None if app.catalog.count(Progress::Ready) > 0 => app.all_decided(),
        None => entry,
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

//! What happens when another window has the open review, or its files change on disk.

use crate::problem::Result;
use crate::store::{StoreView, Tracking, Version};
use crate::tui::actions::hand_over::show_any_draft;
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, EntryIndex, Snapshot, TextLine, Tone, UndoStep, Work};

/// What a look at a review's files has found.
struct Look {
    index: EntryIndex,
    tracking: Tracking,
    /// The files have something that the screen does not show.
    has_news: bool,
    is_open_elsewhere: bool,
}

impl App {
    /// Holds the open review for this window, and takes in what has changed on disk.
    pub fn look(&mut self) {
        let entry = self
            .open_index()
            .and_then(|index| Some((index, self.catalog.entry(index)?)));
        let Some((index, entry)) = entry else {
            return self.library.store.release();
        };
        self.library.store.hold_open(&entry.tracking);
        let look = self.look_at(index, entry, &self.library.store.view());
        self.take_look(look);
        self.in_review(show_any_draft);
    }

    fn look_at(&self, index: EntryIndex, entry: &CatalogEntry, store: &StoreView) -> Look {
        let mut tracking = entry.tracking.clone();
        Look {
            index,
            has_news: store.look(&mut tracking, entry.work()),
            is_open_elsewhere: self.library.store.is_open_elsewhere(&tracking),
            tracking,
        }
    }

    /// False, with the reason said, if the person must first see a change to one of these. A review
    /// file that cannot be read is no such change, since saving asks before it replaces one.
    pub fn look_before_saving(&mut self, indexes: impl Iterator<Item = EntryIndex>) -> bool {
        let store = self.library.store.view();
        let look = |index| Some(self.look_at(index, self.catalog.entry(index)?, &store));
        for look in Vec::from_iter(indexes.filter_map(look)) {
            let is_unreadable = matches!(look.tracking.changed_file, Some(Err(_)));
            if look.is_open_elsewhere || look.has_news && !is_unreadable {
                self.changed_before_saving(look);
                return false;
            }
            if let Some(entry) = self.catalog.entry_mut(look.index) {
                entry.tracking = look.tracking;
            }
        }
        true
    }

    fn take_look(&mut self, look: Look) {
        let Some(entry) = self.catalog.entry_mut(look.index) else {
            return;
        };
        let was_open_elsewhere =
            std::mem::replace(&mut entry.is_open_elsewhere, look.is_open_elsewhere);
        let is_deleted = entry.tracking.has_base_file() && !look.tracking.has_base_file();
        if look.has_news {
            self.take_news(look.index, look.tracking);
        } else {
            entry.tracking = look.tracking;
        }
        if is_deleted {
            self.take_deletion(look.index);
        }
        match (was_open_elsewhere, look.is_open_elsewhere) {
            (false, true) => self.say(
                Tone::Warning,
                "This review is open in another window. You can change it once that one leaves it.",
            ),
            (true, false) => self.say(
                Tone::Good,
                "The other window has left this review, so you can change it now.",
            ),
            _ => {}
        }
        self.has_news |= look.has_news || was_open_elsewhere != look.is_open_elsewhere;
    }

    fn take_deletion(&mut self, index: EntryIndex) {
        self.catalog.change(index, |entry| entry.saved = None);
        self.refresh();
        self.has_news = true;
        self.say(
            Tone::Warning,
            "The review's file is gone. Saving writes it again.",
        );
    }

    fn take_news(&mut self, index: EntryIndex, tracking: Tracking) {
        let unreadable = tracking.changed_file.clone().and_then(Result::err);
        let trouble = unreadable.or(tracking.saved_samples.damage.clone());
        self.take_stored(index, tracking);
        let Some(entry) = self.catalog.entry(index) else {
            return;
        };
        if entry.has_two_versions() {
            self.ask_which_version();
        } else if entry.tracking.file_version().is_some() {
            let file = entry.tracking.base_file();
            self.load_file_version(index);
            let name = file.file_name().unwrap_or_default().display();
            self.say(
                Tone::Plain,
                format_args!("Loaded {name} again, since it has changed."),
            );
        }
        if let Some(problem) = trouble {
            self.complain(problem);
        }
    }

    /// Shows the review and the samples that the store has.
    fn take_stored(&mut self, index: EntryIndex, tracking: Tracking) {
        let entry = self.catalog.entry(index);
        if entry.is_some_and(|entry| entry.tracking.review != tracking.review) {
            // Undo must not bring back a review without the other window's decisions.
            self.history.forget(index);
        }
        self.catalog
            .change(index, |entry| entry.take_stored(tracking));
        self.refresh();
    }

    /// Takes back a change that the store has refused.
    pub fn refused(&mut self, index: EntryIndex, tracking: Tracking) {
        self.history.forget(index);
        self.catalog
            .change(index, |entry| entry.go_back_to(tracking));
        self.refresh();
        let name = self.catalog[index].label().to_string();
        let why = format!("Not changed: {name} is being edited in another window.");
        self.alert = Some(TextLine::warning(why));
    }

    fn changed_before_saving(&mut self, look: Look) {
        let name = self.catalog[look.index].label().to_string();
        let why = match &look.tracking.saved_samples.damage {
            _ if look.is_open_elsewhere => format!("{name} is open in another window."),
            Some(damage) => format!("{damage} Save again to save all but the samples."),
            None => format!("The files of {name} have changed. Look at it, and save again."),
        };
        self.take_look(look);
        self.say(Tone::Warning, format_args!("Nothing is saved. {why}"));
    }

    /// Asks only if the open review's file has changed while it has unsaved decisions.
    pub fn ask_which_version(&mut self) {
        let open = self
            .open()
            .filter(|(_, entry)| entry.has_two_versions() && !entry.is_open_elsewhere);
        let Some((_, entry)) = open else {
            return;
        };
        let file = entry.tracking.base_file();
        let name = file.file_name().unwrap_or_default().display();
        let item = |label, version, note| {
            MenuItem::anywhere(label, move |app| app.choose_version(version)).with_note(note)
        };
        let items = vec![
            item(
                "Load the file",
                Version::InFile,
                "Your unsaved decisions go to a file of their own.",
            ),
            item(
                "Keep my decisions",
                Version::OnScreen,
                "Saving replaces the file, and a copy of it is kept.",
            ),
        ];
        self.menu(
            format!("{name} has changed, and you have unsaved decisions"),
            items,
        );
    }

    /// The other version is kept in a file of its own.
    fn choose_version(&mut self, chosen: Version) {
        let Some((&Work { index, .. }, entry)) = self.open() else {
            return;
        };
        let file = match self
            .library
            .store
            .set_aside(&entry.tracking, &entry.review, chosen)
        {
            Ok(file) => file,
            Err(problem) => return self.complain(problem),
        };
        let done = match chosen {
            Version::InFile => {
                self.load_file_version(index);
                format!(
                    "Loaded the file. {} brings your version back, which is also",
                    self.keymap.first(Action::Undo)
                )
            }
            Version::OnScreen => {
                self.catalog
                    .change(index, |entry| _ = entry.accept_changed_file());
                self.keep(index);
                "Kept your decisions. The file's version is".to_owned()
            }
        };
        self.say(Tone::Plain, format_args!("{done} in {}", file.display()));
    }

    /// It can be undone as a decision can, but is no unfinished work by itself.
    fn load_file_version(&mut self, index: EntryIndex) {
        let mut snapshots = Vec::new();
        self.catalog.change(index, |entry| {
            let before = Snapshot::of(index, entry);
            entry.load_changed_file();
            snapshots.extend(before.if_changed(entry));
        });
        self.history.record(UndoStep {
            label: "load the changed file".to_owned(),
            acted_on: index,
            row: 0,
            snapshots,
        });
        let has_own_work =
            |entry: &CatalogEntry| entry.tracking.is_stored() && !entry.is_open_elsewhere;
        if self.catalog.entry(index).is_some_and(has_own_work) {
            self.keep(index);
        }
        self.refresh();
    }
}

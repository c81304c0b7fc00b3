//! Several wrappers for one tool, which their names tell apart.

use crate::plan::served_name;
use crate::problem::{Problem, Result, problem};
use crate::tui::dialogs::Prompt;
use crate::tui::state::{App, CatalogEntry, EntryIndex, ListRow, Tone};

impl App {
    pub fn ask_for_another_wrapper(&mut self) {
        let selected = match self.catalog.selected() {
            Some(ListRow::Capability(index)) => Some(index),
            _ => None,
        };
        let index = self.open_index().or(selected);
        let Some((index, entry)) =
            index.and_then(|index| Some((index, self.catalog.entry(index)?)))
        else {
            return self.say(Tone::Plain, "Open a tool first.");
        };
        let title = format!("Another wrapper for {}", entry.analysis.capability.name);
        let prompt = Prompt::new(
            title,
            move |app, text| app.name_for_another(index, text),
            move |app, name| app.start_another(index, name),
        );
        self.prompt(prompt.with_hint("Its name, which its files get too."));
    }

    pub fn name_for_another(&self, index: EntryIndex, text: &str) -> Result<String> {
        let name = text.trim();
        // It may become the name of a served tool, and MCP clients take only these.
        if name.is_empty() || served_name(name) != name {
            return Err(problem!("expected 1 to 64 of A-Z, a-z, 0-9, _ and -"));
        }
        self.check_name_is_free(name, index, None)?;
        Ok(name.to_owned())
    }

    /// Whether the open review can be given this name, or have none.
    pub fn check_new_name(&self, name: Option<&str>) -> Result<()> {
        let Some((work, entry)) = self.open() else {
            return Ok(());
        };
        let name = name.unwrap_or(&entry.analysis.capability.name);
        if name == entry.wrapper_name() {
            return Ok(());
        }
        self.check_name_is_free(name, work.index, Some(work.index))
    }

    /// One `serve` offers all wrappers of a server, so no two of them may be served under one name.
    fn check_name_is_free(
        &self,
        name: &str,
        beside: EntryIndex,
        renamed: Option<EntryIndex>,
    ) -> Result<()> {
        let served = served_name(name);
        let mut neighbours = self.catalog.of_same_origin(beside);
        let clash = neighbours.find(|(index, other)| {
            Some(*index) != renamed && served_name(other.wrapper_name()) == served
        });
        clash.map_or(Ok(()), |(_, other)| Err(name_is_taken(other)))
    }

    fn start_another(&mut self, beside: EntryIndex, name: String) {
        let Some(first) = self.catalog.entry(beside) else {
            return;
        };
        let paired = self
            .library
            .start_another(&first.tracking, first.declared.clone(), name);
        let mut entry = CatalogEntry::new(paired, self.default_kind());
        entry.learn_from(first);
        let file = entry.tracking.home.file("review");
        let index = self.catalog.add_beside(beside, entry);
        self.keep(index);
        self.say(
            Tone::Good,
            format_args!(
                "Started another wrapper. It will be saved as {}.",
                file.display()
            ),
        );
        self.open_entry(index);
    }
}

fn name_is_taken(other: &CatalogEntry) -> Problem {
    let tool = &other.analysis.capability.name;
    problem!(
        "a wrapper of {tool} is named {} already",
        other.wrapper_name()
    )
    .next("Choose another name.")
}

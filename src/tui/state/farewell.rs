//! What is printed on leaving. Every line is a comment or a command, so all can be pasted, and no
//! command can overwrite anything.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::{CatalogList, Progress};
use crate::source::McpClient;
use crate::store::Bundle;
use crate::text::{shell_line, some_of};

const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// A reminder names no more unsaved reviews than this.
const UNSAVED_NAMED: usize = 5;

#[derive(Default)]
pub struct Farewell {
    /// By review file.
    saved: IndexMap<PathBuf, String>,
    applied: IndexSet<String>,
    /// The arguments of `serve` for each folder that was saved to.
    serving: IndexSet<Vec<String>>,
    /// The client whose entry the person has looked at.
    pub client: Option<McpClient>,
    /// Whether any saved wrapper is meant for wf.
    pub mentions_wf: bool,
    /// The wf server that was in use, if any.
    pub wf_url: Option<String>,
}

impl Farewell {
    pub fn note_saved(&mut self, review_file: PathBuf, bundle: &Bundle) {
        let paths = bundle.files.iter().map(|file| file.path.to_string_lossy());
        let paths: Vec<_> = paths.collect();
        self.saved.insert(review_file, paths.join(", "));
    }

    pub fn note_servable(&mut self, serve_arguments: Vec<String>) {
        self.serving.insert(serve_arguments);
    }

    pub fn note_applied(&mut self, heading: &str) {
        self.applied.insert(heading.to_owned());
    }

    /// What was saved, applied or left unfinished.
    pub fn lines(&self, catalog: &CatalogList) -> Vec<String> {
        let saved = self.saved.values().map(|paths| format!("# Saved {paths}"));
        let applied = self.applied.iter().map(|heading| format!("# {heading}"));
        let mut lines: Vec<String> = saved.chain(applied).collect();
        if !self.serving.is_empty() {
            lines.push(
                "# For an MCP client, this prints the entry to paste into its configuration:"
                    .into(),
            );
            lines.extend(
                self.serving
                    .iter()
                    .map(|words| self.print_config_command(words)),
            );
        }
        if self.mentions_wf {
            lines.push("# For wf, this publishes what has changed, as a new version:".into());
            let places = self.places_to_apply();
            lines.extend(places.iter().map(|place| self.apply_command(place)));
        }
        lines.extend(reminders(catalog));
        lines
    }

    /// The review itself where only one was saved in a folder, and otherwise the folder.
    fn places_to_apply(&self) -> Vec<&Path> {
        let mut by_folder: IndexMap<&Path, &Path> = IndexMap::new();
        for file in self.saved.keys() {
            let folder = file.parent().filter(|folder| *folder != "");
            let folder = folder.unwrap_or(Path::new("."));
            let place = by_folder.entry(folder);
            place.and_modify(|place| *place = folder).or_insert(file);
        }
        by_folder.into_values().collect()
    }

    fn print_config_command(&self, serve_arguments: &[String]) -> String {
        let mut options = vec!["--print-config"];
        options.extend(
            self.client
                .iter()
                .flat_map(|client| ["--client", client.id()]),
        );
        let mut words: Vec<&str> = serve_arguments.iter().map(String::as_str).collect();
        words.splice(1..1, options);
        words.insert(0, PROGRAM);
        shell_line(words)
    }

    fn apply_command(&self, place: &Path) -> String {
        let mut place = place.to_string_lossy().into_owned();
        if place.starts_with('-') {
            place.insert_str(0, "./");
        }
        let mut words = vec![PROGRAM, "apply", "--review", &place, "--publish-all"];
        words.extend(self.wf_url.iter().flat_map(|url| ["--wf", url]));
        shell_line(words)
    }
}

fn reminders(catalog: &CatalogList) -> Vec<String> {
    let (mut behind, mut unfinished) = (Vec::new(), Vec::new());
    let shown = catalog
        .entries()
        .filter(|(index, _)| !catalog.is_hidden(&catalog[*index]));
    for (_, entry) in shown {
        if entry.saved.is_some() && entry.progress != Progress::Saved {
            behind.push(&entry.tracking.home.stem);
        } else if entry.saved.is_none()
            && entry.tracking.is_stored()
            && !entry.is_unkept
            && !entry.review.only_gives_values()
        {
            unfinished.push(entry.label());
        }
    }
    let mut lines = Vec::new();
    if !behind.is_empty() {
        let behind = some_of(behind, UNSAVED_NAMED);
        lines.push(format!(
            "# Not all files of {behind} are up to date. Open it again to save them."
        ));
    }
    if !unfinished.is_empty() {
        let unfinished = some_of(unfinished, UNSAVED_NAMED);
        lines.push(format!(
            "# Your unfinished work on {unfinished} is kept. Open the same source again to go on."
        ));
    }
    lines
}

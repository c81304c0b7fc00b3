//! The review screen. `update` changes the state and returns effects, `perform` carries them out,
//! and `view` only reads. Keys, answers and signals all arrive on one channel.

mod dialogs;
mod event;
mod headless;
mod keys;
mod launch;
mod panes;
mod perform;
mod requests;
mod state;
mod terminal;
mod update;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use event::{Arrival, Effect, Event};
pub use headless::Headless;
pub use keys::Keymap;
pub use launch::{Launch, Opening, Options};
use perform::{Host, Performer};
use requests::Notice;
use state::{App, CatalogList, Progress};
pub use terminal::run;

use crate::capability::{Tool, nearest_to_typed};
use crate::hints::ToolAnalysis;
use crate::problem::Result;
use crate::source::Source;
use crate::text::some_of;

/// How many messages can wait. A server's log lines beyond that are dropped.
const BACKLOG: usize = 4096;
/// The reminder on exit names no more unsaved reviews than this.
const UNSAVED_NAMED: usize = 5;

enum Message {
    /// Everything that was typed. The reader then waits to be told to go on, so that an editor gets the keys.
    Input(Vec<crossterm::event::Event>),
    Remote(Notice),
    /// A signal came, or the terminal is gone. Holds the exit status.
    Stop(u8),
}

/// The state, and what carries out its effects.
struct ReviewScreen {
    app: App,
    performer: Performer,
}

/// Fails if the capability that the screen would open at once cannot be read.
fn check_openable(tools: &[Tool], opening: &Opening, options: &Options) -> Result<()> {
    let names: Vec<&str> = tools
        .iter()
        .map(|tool| tool.capability.name.as_str())
        .collect();
    let opened = match (&opening.tool, tools) {
        (Some(typed), _) => &tools[nearest_to_typed(typed, &names)?[0]],
        (None, [only]) => only,
        (None, _) => return Ok(()),
    };
    ToolAnalysis::new(opened.capability.clone(), &options.control_names).map(drop)
}

impl ReviewScreen {
    /// Reads a local source now, so that bad input is reported before the screen opens.
    fn new(launch: Launch, messages: SyncSender<Message>) -> Result<Self> {
        let options = Arc::new(launch.options);
        let mut app = App::new(launch.keymap, options.clone(), launch.opening);
        match launch.source {
            None => app.go_to_start(),
            Some(Source::Local(local)) => {
                let label = local.label();
                let loaded = local.load()?.with_source_id(options.source_id.as_deref());
                check_openable(&loaded.tools, &app.opening, &options)
                    .map_err(|problem| problem.at(&label))?;
                launch.library.check_given(&loaded.tools)?;
                let arrival = Arrival::Catalog {
                    label,
                    server: None,
                };
                app.effects.push(Effect::FindReviews(loaded, arrival));
            }
            Some(Source::Live(server)) => {
                app.catalog =
                    CatalogList::new(server.label.clone(), Some(server.clone()), Vec::new());
                match launch.workspace {
                    Some(id) => app.open_workspace(server, id),
                    None => app.connect(server),
                }
            }
        }
        Ok(Self {
            app,
            performer: Performer::new(launch.library, options, messages),
        })
    }

    /// Handles an event, and all that its effects lead to. Decisions are in the store when this returns.
    fn handle(&mut self, event: Event, host: &mut dyn Host) {
        let mut effects = VecDeque::from(self.app.update(event));
        while let Some(effect) = effects.pop_front() {
            if let Some(event) = self.performer.perform(effect, &self.app.catalog, host) {
                effects.extend(self.app.update(event));
            }
        }
    }

    /// Gives the screen its size. The first time, that also sets the opening effects going.
    fn resize(&mut self, size: ratatui::layout::Size, host: &mut dyn Host) {
        self.handle(
            Event::Terminal(crossterm::event::Event::Resize(size.width, size.height)),
            host,
        );
    }

    fn draw(&mut self, frame: &mut ratatui::Frame) {
        self.app.size = frame.area();
        self.app.settle();
        view::draw(&self.app, frame);
    }

    /// What was saved, applied or left unfinished, to print on exit.
    fn summary(&self) -> Vec<String> {
        let mut lines = self.app.farewell.lines();
        let (mut behind, mut unfinished) = (Vec::new(), Vec::new());
        let catalog = &self.app.catalog;
        for (_, entry) in catalog
            .entries()
            .filter(|(index, _)| !catalog.is_hidden(&catalog[*index]))
        {
            if entry.saved.is_some() && entry.progress != Progress::Saved {
                behind.push(&entry.tracking.home.stem);
            } else if entry.tracking.is_stored()
                && !entry.is_unkept
                && !entry.review.only_gives_values()
            {
                unfinished.push(entry.label());
            }
        }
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
}

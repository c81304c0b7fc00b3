//! The review screen. `update` changes the state and returns effects, `perform` carries them out,
//! and `view` only reads. Keys, answers and signals all arrive on one channel.

mod event;
mod headless;
mod keys;
mod perform;
mod state;
mod terminal;
mod update;
mod view;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use event::{Arrival, Effect, Event};
pub use headless::Headless;
pub use keys::Keymap;
use perform::{GivenReview, Host, Performer, fits};
use ratatui::layout::Rect;
use state::{App, CatalogList, Options, Progress};
pub use terminal::run;

use crate::capability::{Reply, pick};
use crate::hints::{ControlNames, Subject};
use crate::problem::Result;
use crate::source::{Loaded, Notice, Source, read_json, read_review};
use crate::store::{Folders, Settings, Shelf};
use crate::text::some_of;

/// How many messages can wait. A server's log lines beyond that are dropped.
const BACKLOG: usize = 4096;
/// The reminder on exit names no more unsaved reviews than this.
const UNSAVED_NAMED: usize = 5;

/// What the screen is opened on.
pub struct Launch {
    pub source: Option<Source>,
    pub tool: Option<String>,
    pub review: Option<PathBuf>,
    pub result: Option<PathBuf>,
    pub workspace: Option<String>,
    pub out_dir: Option<PathBuf>,
    pub config: Option<PathBuf>,
    pub source_id: Option<String>,
    pub timeout: Duration,
    pub keymap: Keymap,
    pub settings: Settings,
    pub folders: Folders,
}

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

/// Fails if the capability that the screen would open at once, or the given review, cannot be used.
fn check_openable(
    loaded: &Loaded,
    label: &str,
    options: &Options,
    given: Option<&GivenReview>,
) -> Result<()> {
    let names = || {
        loaded
            .capabilities
            .iter()
            .map(|(capability, _)| capability.name.as_str())
    };
    let subject = |name: &str| {
        pick(name, names())
            .and_then(|index| {
                Subject::new(loaded.capabilities[index].0.clone(), &options.control_names)
            })
            .map_err(|problem| problem.at(label))
    };
    let only = names().next().filter(|_| loaded.capabilities.len() == 1);
    if let Some(name) = options.tool.as_deref().or(only) {
        subject(name)?;
    }
    if let Some(given) = given {
        fits(given.review.clone(), &subject(&given.review.capability)?)
            .map_err(|problem| problem.at(given.file.display()))?;
    }
    Ok(())
}

impl ReviewScreen {
    /// Reads a local source now, so that bad input is reported before the screen opens.
    fn new(launch: Launch, messages: SyncSender<Message>) -> Result<Self> {
        let Launch {
            source,
            tool,
            review,
            result,
            workspace,
            out_dir,
            config,
            source_id,
            timeout,
            keymap,
            settings,
            folders,
        } = launch;
        let own_stem = review
            .as_deref()
            .and_then(|file| file.file_name()?.to_str()?.strip_suffix(".review.json"))
            .filter(|_| out_dir.is_none())
            .map(str::to_owned);
        let beside_review = review
            .as_deref()
            .filter(|_| own_stem.is_some())
            .and_then(Path::parent)
            .map(Path::to_owned);
        let out_dir = out_dir.or(beside_review).unwrap_or_default();
        let given = review
            .map(|file| {
                read_review(&file).map(|review| GivenReview {
                    review,
                    file,
                    stem: own_stem,
                })
            })
            .transpose()?;
        let tool = tool.or(given.as_ref().map(|given| given.review.capability.clone()));
        let control_names: ControlNames = settings.control_fields.clone().into();
        let options = Options {
            out_dir: out_dir.clone(),
            stays: tool.is_some(),
            sample: result
                .map(|file| read_json(&file, Reply::try_from))
                .transpose()?,
            tool,
            has_start: source.is_none(),
            control_names: control_names.clone(),
            wf_url: settings.wf_url().to_owned(),
            wf: None,
            source_id: source_id.clone().unwrap_or_default(),
        };
        let mut app = App::new(keymap, options, Rect::default());
        match source {
            None => app.go_to_start(),
            Some(Source::Local(local)) => {
                let loaded = local.load()?;
                check_openable(&loaded, &local.label(), &app.options, given.as_ref())?;
                app.effects.push(Effect::FindReviews(
                    loaded,
                    Arrival::Catalog {
                        label: local.label(),
                        server: None,
                    },
                ));
            }
            Some(Source::Live(server)) => {
                app.catalog =
                    CatalogList::new(server.label.clone(), Some(server.clone()), Vec::new());
                match workspace {
                    Some(id) => app.open_workspace(server, id),
                    None => app.connect(server),
                }
            }
        }
        let notify = Arc::new(move |notice| match notice {
            Notice::Log(_) => _ = messages.try_send(Message::Remote(notice)),
            Notice::Done(..) => _ = messages.send(Message::Remote(notice)),
        });
        let shelf = Shelf::new(&folders);
        Ok(Self {
            app,
            performer: Performer {
                shelf,
                out_dir,
                config,
                source_id,
                given,
                control_names,
                timeout,
                notify,
                remote: None,
                has_quit: false,
            },
        })
    }

    /// Handles an event, and all that its effects lead to. Decisions are on the shelf when this returns.
    fn handle(&mut self, event: Event, host: &mut dyn Host) {
        let mut effects = VecDeque::from(self.app.update(event));
        while let Some(effect) = effects.pop_front() {
            if let Some(event) = self.performer.perform(effect, host) {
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

    /// What was saved or applied, to print on exit.
    fn summary(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.app.summary.values().flatten().cloned().collect();
        let mut behind = Vec::new();
        for (_, entry) in self.app.catalog.entries() {
            if entry.saved.is_some() && entry.progress != Progress::Saved {
                behind.push(&entry.stem);
            }
        }
        if !behind.is_empty() {
            let behind = some_of(behind, UNSAVED_NAMED);
            lines.push(format!(
                "# The saved files are behind the review of {behind}. Open it again to save."
            ));
        }
        lines
    }
}

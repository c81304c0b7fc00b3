//! The review screen. `update` changes the state for each event, and `view` only reads. Keys, servers'
//! answers and signals all arrive on one channel.

mod actions;
mod dialogs;
mod headless;
mod keys;
mod launch;
mod open_review;
mod panes;
mod state;
mod terminal;
mod update;
mod view;

use crate::problem::Result;
use crate::tui::state::Notice;

pub use headless::Headless;
pub use keys::Keymap;
pub use launch::{Launch, Opening, Options};
pub use terminal::run;

/// How many messages can wait. A server's log lines beyond that are dropped.
const BACKLOG: usize = 4096;
enum Message {
    /// Everything that was typed. The reader then waits to be told to go on, so that an editor gets the keys.
    Input(Vec<crossterm::event::Event>),
    Remote(Notice),
    /// A signal came, or the terminal is gone. Holds the exit status.
    Stop(u8),
}

/// What only a terminal can do.
trait Host {
    fn copy(&self, text: &str) -> Result<()>;
    /// It may do nothing, so the address must be on the screen too.
    fn browse(&self, address: &str);
    fn edit(&self, text: &str) -> Result<String>;
}

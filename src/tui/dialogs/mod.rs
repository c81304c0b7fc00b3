//! What stands over the screen. Each kind of dialog has its state, its keys and its view in one file.
//!
//! Whoever opens a dialog gives it a closure for what its answer does, so a new question is written
//! in one place. A dialog is taken down while it handles a key, since its answer may open another,
//! and one that stays puts itself back.

mod frame;
mod menu;
mod page;
mod prompt;
mod share;
pub mod typed;

use crossterm::event::KeyEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::Keymap;
use super::keys::{Action, Scope};
use super::state::{App, Move, Text};
use super::view::{Areas, KeyHint};

pub use menu::{Menu, MenuItem};
pub use page::Page;
pub use prompt::{Prompt, typed_character};
pub use share::{OfferedDecision, ShareOffers};

/// What an answer does.
type Then = Box<dyn FnOnce(&mut App)>;

pub enum Dialog {
    Prompt(Prompt),
    Menu(Menu),
    Share(ShareOffers),
    Page(Page),
}

impl Dialog {
    pub fn on_key(self, key: KeyEvent, app: &mut App) {
        let action = app.keymap.action(Scope::Dialog, key.into());
        match self {
            Self::Prompt(prompt) => prompt.on_key(key, app),
            Self::Menu(menu) => menu.on_key(key, action, app),
            Self::Share(share) => share.on_action(action, app),
            Self::Page(page) => page.on_action(action, app),
        }
    }

    /// Tells whether it has anything to move in.
    pub fn go(&mut self, how: Move, screen: Rect) -> bool {
        match self {
            Self::Prompt(_) => return false,
            Self::Menu(menu) => menu.go(how),
            Self::Share(share) => share.go(how),
            Self::Page(page) => page.go(how, screen),
        }
        true
    }

    /// Gives the place for the terminal's cursor, if there is text to type.
    pub fn draw(&self, buffer: &mut Buffer, areas: &Areas, app: &App) -> Option<Position> {
        match self {
            Self::Prompt(prompt) => return Some(prompt.draw(buffer, areas.status, app.size)),
            Self::Menu(menu) => menu.draw(buffer, app.size),
            Self::Share(share) => share.draw(buffer, app),
            Self::Page(page) => page.draw(buffer, app.size),
        }
        None
    }

    /// For the footer.
    pub fn key_hints(&self, keymap: &Keymap) -> Vec<KeyHint> {
        match self {
            Self::Prompt(prompt) => prompt.key_hints(),
            Self::Menu(menu) => menu.key_hints(keymap),
            Self::Share(_) => KeyHint::of(keymap, &[Action::Yes, Action::No, Action::Toggle]),
            Self::Page(page) => page.key_hints(keymap),
        }
    }
}

impl App {
    pub fn prompt(&mut self, prompt: Prompt) {
        prompt.open(self);
    }

    pub fn menu(&mut self, title: impl Into<String>, items: Vec<MenuItem>) {
        Menu::new(title, items).open(self);
    }

    pub fn page(&mut self, title: &str, text: Text) {
        Page::new(title, text).open(self);
    }

    pub fn question(&mut self, title: &str, text: Text, on_yes: impl FnOnce(&mut Self) + 'static) {
        Page::new(title, text).on_yes(on_yes).open(self);
    }
}

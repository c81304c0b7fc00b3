//! The review screen without a terminal, for scripted tests and benchmarks.

use std::sync::mpsc::{self, Receiver};

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use unicode_width::UnicodeWidthStr;

use super::keys::Key;
use super::state::{App, Notice};
use super::update::Event;
use super::{BACKLOG, Host, Launch, Message};
use crate::problem::{Result, problem};
use crate::tui::view;

/// The review screen, drawn into memory. It reads and writes real files and talks to real servers.
pub struct Headless {
    /// Dropped first, so that the network thread is never left waiting to send.
    messages: Receiver<Message>,
    app: App,
    terminal: Terminal<TestBackend>,
}

struct NoTerminal;

impl Host for NoTerminal {
    fn copy(&self, _: &str) -> Result<()> {
        Err(problem!("there is no terminal to copy through"))
    }

    fn browse(&self, _: &str) {}

    fn edit(&self, _: &str) -> Result<String> {
        Err(problem!("there is no terminal for an editor"))
    }
}

impl Headless {
    pub(crate) fn launch(launch: Launch) -> Result<Self> {
        let (sender, messages) = mpsc::sync_channel(BACKLOG);
        let Ok(terminal) = Terminal::new(TestBackend::new(80, 24));
        let mut screen = Self {
            messages,
            app: App::new(launch, &NoTerminal, sender)?,
            terminal,
        };
        screen.send(Event::Started);
        Ok(screen)
    }

    /// Presses keys that are separated by spaces and named as in the settings, and draws a frame after
    /// each. A word that names no key is typed out. With no keys, it only draws.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace().flat_map(keys_of) {
            self.send(Event::Terminal(crossterm::event::Event::Key(key.event())));
        }
        if keys.is_empty() {
            self.send(Event::Tick);
        }
        self
    }

    /// Waits until no request to a server is under way, or until one needs the person to sign in.
    /// It also looks at the open review's files, as the real screen does from time to time.
    pub fn wait(&mut self) -> &mut Self {
        self.send(Event::LookDue);
        while self.app.jobs.is_busy()
            && let Ok(Message::Remote(notice)) = self.messages.recv()
        {
            let needs_the_person = matches!(notice, Notice::SignInAt(..));
            self.send(Event::Remote(notice));
            if needs_the_person {
                break;
            }
        }
        self
    }

    /// Changes the size, which starts as 80 by 24.
    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.press("")
    }

    /// The last frame, as text.
    pub fn screen(&self) -> String {
        let buffer = self.terminal.backend().buffer();
        let row = |cells: &[ratatui::buffer::Cell]| {
            let mut text = String::new();
            let mut column = 0;
            while let Some(cell) = cells.get(column) {
                text += cell.symbol();
                column += cell.symbol().width().max(1);
            }
            format!("{}\n", text.trim_end())
        };
        buffer
            .content
            .chunks(buffer.area.width.max(1).into())
            .map(row)
            .collect()
    }

    fn send(&mut self, event: Event) {
        self.app.update(event);
        let Ok(_) = self.terminal.draw(|frame| view::draw(&mut self.app, frame));
    }
}

/// The key that a word names, or else a key for each of its characters.
fn keys_of(word: &str) -> Vec<Key> {
    match Key::parse(word) {
        Ok(key) => vec![key],
        Err(_) => word
            .chars()
            .filter_map(|character| Key::parse(&character.to_string()).ok())
            .collect(),
    }
}

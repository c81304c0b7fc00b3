//! Text to read, or a question to answer yes or no.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::frame::{centred, open_box, rows_for};
use super::{Dialog, Then};
use crate::tui::Keymap;
use crate::tui::keys::Action;
use crate::tui::state::{App, Move, Text};
use crate::tui::view::{KeyHint, paint};

pub struct Page {
    title: String,
    text: Text,
    scroll: usize,
    /// Only a question has this.
    on_yes: Option<Then>,
    /// What closing it without a yes does.
    on_no: Option<Then>,
}

impl Page {
    pub fn new(title: &str, text: Text) -> Self {
        Self {
            title: title.to_owned(),
            text,
            scroll: 0,
            on_yes: None,
            on_no: None,
        }
    }

    pub fn on_yes(self, then: impl FnOnce(&mut App) + 'static) -> Self {
        Self {
            on_yes: Some(Box::new(then)),
            ..self
        }
    }

    pub fn on_no(self, then: impl FnOnce(&mut App) + 'static) -> Self {
        Self {
            on_no: Some(Box::new(then)),
            ..self
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn open(self, app: &mut App) {
        app.dialog = Some(Dialog::Page(self));
    }

    /// A question waits for yes or no, while any action closes a page that is only to be read.
    pub(super) fn on_action(mut self, action: Option<Action>, app: &mut App) {
        if let Some(how) = action.and_then(|action| app.movement(action)) {
            self.go(how, app.size);
            return self.open(app);
        }
        let is_question = self.on_yes.is_some();
        match action {
            Some(Action::Yes) if is_question => self.on_yes.into_iter().for_each(|then| then(app)),
            Some(action) if !is_question || matches!(action, Action::No | Action::Back) => {
                self.on_no.into_iter().for_each(|then| then(app))
            }
            _ => self.open(app),
        }
    }

    pub(super) fn go(&mut self, how: Move, screen: Rect) {
        let last = paint::last_top(&self.text, paint::inside(self.area(screen)));
        self.scroll = how.from(self.scroll, last + 1);
    }

    pub(super) fn key_hints(&self, keymap: &Keymap) -> Vec<KeyHint> {
        match self.on_yes {
            Some(_) => KeyHint::of(keymap, &[Action::Yes, Action::No]),
            None => KeyHint::of(keymap, &[Action::Back, Action::Down, Action::Up]),
        }
    }

    fn area(&self, screen: Rect) -> Rect {
        centred(screen, rows_for(screen, &self.text))
    }

    pub(super) fn draw(&self, buffer: &mut Buffer, screen: Rect) {
        let area = self.area(screen);
        let inner = open_box(buffer, area, &self.title);
        if paint::paragraph(
            buffer,
            inner,
            self.text.get(self.scroll..).unwrap_or_default(),
        ) {
            paint::footnote(buffer, area, "↓ more");
        }
    }
}

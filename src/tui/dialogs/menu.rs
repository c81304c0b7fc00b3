//! A list to pick from. Typing narrows it.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::Span;

use super::frame::{MOST_NOTE_ROWS, centred, open_box, rows_for};
use super::{Dialog, Then, typed_character};
use crate::tui::Keymap;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{App, Cursor, Move, Text, TextLine, Tone, fuzzy};
use crate::tui::view::KeyHint;
use crate::tui::view::paint::{self, BORDERS, Focus, SplitLine, span};

pub struct Menu {
    title: String,
    items: Vec<MenuItem>,
    kind: MenuKind,
    query: String,
    /// The positions in `items` of those that the query finds, best first.
    found: Vec<usize>,
    cursor: Cursor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MenuKind {
    /// Until something is typed, the letters for up and down move.
    Choices,
    /// The same, and the key for ticking chooses too.
    Ticks,
    /// It is too long to move through, so every letter is typed.
    Search,
}

pub struct MenuItem {
    label: String,
    /// Shown under the menu while the item is marked.
    note: Option<String>,
    /// A key that chooses it at once.
    shortcut: Option<char>,
    /// The keys that do the same without the menu.
    keys: Option<String>,
    /// Another word by which a search finds it.
    synonym: &'static str,
    then: Then,
}

impl MenuItem {
    pub fn new(label: impl Into<String>, then: impl FnOnce(&mut OpenReview) + 'static) -> Self {
        Self::anywhere(label, |app| app.in_review(then))
    }

    /// For an item that needs no open review.
    pub fn anywhere(label: impl Into<String>, then: impl FnOnce(&mut App) + 'static) -> Self {
        Self {
            label: label.into(),
            note: None,
            shortcut: None,
            keys: None,
            synonym: "",
            then: Box::new(then),
        }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self {
            note: Some(note.into()),
            ..self
        }
    }

    pub fn with_shortcut(self, key: char) -> Self {
        Self {
            shortcut: Some(key),
            ..self
        }
    }

    pub fn with_keys(self, keys: String, synonym: &'static str) -> Self {
        Self {
            keys: Some(keys),
            synonym,
            ..self
        }
    }

    pub fn run(self, app: &mut App) {
        (self.then)(app);
    }

    fn line(&self) -> SplitLine<'_> {
        let shortcut = self.shortcut.map(|key| format!("{key}  "));
        let keys = shortcut.or(self.keys.as_ref().map(|keys| format!("{keys:<8}")));
        let keys = keys.map(|keys| span(Tone::Strong, keys));
        SplitLine::left(keys.into_iter().chain([Span::raw(&self.label)]).collect())
    }

    fn note(&self) -> Text {
        Text::from_iter(self.note.as_ref().map(TextLine::plain))
    }
}

impl Menu {
    pub fn new(title: impl Into<String>, items: Vec<MenuItem>) -> Self {
        Self {
            title: title.into(),
            found: (0..items.len()).collect(),
            items,
            kind: MenuKind::Choices,
            query: String::new(),
            cursor: Cursor::default(),
        }
    }

    pub fn with_ticks(self) -> Self {
        Self {
            kind: MenuKind::Ticks,
            ..self
        }
    }

    pub fn for_searching(self) -> Self {
        Self {
            kind: MenuKind::Search,
            ..self
        }
    }

    pub fn open(self, app: &mut App) {
        app.dialog = Some(Dialog::Menu(self));
    }

    pub(super) fn on_key(mut self, key: KeyEvent, action: Option<Action>, app: &mut App) {
        let typed = typed_character(key);
        let mut items = self.items.iter();
        let by_shortcut = items.position(|item| typed.is_some() && item.shortcut == typed);
        if let Some(position) = by_shortcut.filter(|_| self.query.is_empty()) {
            return self.choose(position, app);
        }
        let action = action.filter(|action| typed.is_none() || self.takes_letter_for(*action));
        match (action, self.found.get(self.cursor.at).copied()) {
            (Some(Action::Back), _) => return,
            (Some(Action::Choose | Action::Toggle), Some(marked)) => {
                return self.choose(marked, app);
            }
            (Some(action), _) => self.go(app.movement(action).unwrap_or(Move::STAY)),
            (None, _) => self.type_key(key),
        }
        self.open(app);
    }

    fn takes_letter_for(&self, action: Action) -> bool {
        let is_moving = self.query.is_empty() && matches!(action, Action::Down | Action::Up);
        match self.kind {
            MenuKind::Choices => is_moving,
            MenuKind::Ticks => is_moving || action == Action::Toggle,
            MenuKind::Search => false,
        }
    }

    fn choose(mut self, position: usize, app: &mut App) {
        self.items.swap_remove(position).run(app);
    }

    fn type_key(&mut self, key: KeyEvent) {
        match typed_character(key) {
            Some(character) => self.query.push(character),
            None if key.code == KeyCode::Backspace => _ = self.query.pop(),
            None => return,
        }
        self.search();
    }

    /// Finds the items that have every word of the query, or failing that, its letters in order.
    fn search(&mut self) {
        let words = |item: &MenuItem| {
            format!("{} {}", item.synonym, item.label)
                .trim()
                .to_lowercase()
        };
        let texts: Vec<String> = self.items.iter().map(words).collect();
        let query = self.query.to_lowercase();
        let has_all = |position: &usize| {
            query
                .split_whitespace()
                .all(|word| texts[*position].contains(word))
        };
        self.found = (0..texts.len()).filter(has_all).collect();
        self.found
            .sort_by_key(|position| !texts[*position].starts_with(query.trim()));
        if self.found.is_empty() {
            self.found = fuzzy(&query, &texts);
        }
        self.cursor = Cursor::default();
    }

    pub(super) fn go(&mut self, how: Move) {
        self.cursor.over(self.found.len()).go(how);
    }

    pub(super) fn key_hints(&self, keymap: &Keymap) -> Vec<KeyHint> {
        let choose = match self.kind {
            MenuKind::Ticks => Action::Toggle,
            MenuKind::Choices | MenuKind::Search => Action::Choose,
        };
        let mut hints = KeyHint::of(keymap, &[choose, Action::Back]);
        hints.extend([
            KeyHint::new("↑ ↓", "move"),
            KeyHint::new("type", "to search"),
        ]);
        hints
    }

    /// The box keeps its size as the cursor moves and the search narrows the list.
    pub(super) fn draw(&self, buffer: &mut Buffer, screen: Rect) {
        let note_heights = self.items.iter().map(|item| rows_for(screen, &item.note()));
        let note_height = match note_heights.max().unwrap_or_default() {
            0 => 0,
            rows => rows.min(MOST_NOTE_ROWS) + BORDERS,
        };
        let whole = centred(
            screen,
            (self.items.len() as u16).saturating_add(note_height),
        );
        let [area, below] = Layout::vertical([Fill(1), Length(note_height)]).areas(whole);
        if let Some(marked) = self.found.get(self.cursor.at).filter(|_| note_height > 0) {
            let inner = open_box(buffer, below, "What it does");
            paint::paragraph(buffer, inner, &self.items[*marked].note());
        }
        let inner = match self.query.as_str() {
            "" => open_box(buffer, area, &self.title),
            query => open_box(buffer, area, &format!("/{query} · {}", self.title)),
        };
        if self.found.is_empty() {
            paint::line(buffer, inner, &[span(Tone::Quiet, " Nothing matches.")]);
        }
        let line = |row: usize| self.items[self.found[row]].line();
        paint::list(
            buffer,
            area,
            self.cursor,
            self.found.len(),
            Focus::Here,
            line,
        );
    }
}

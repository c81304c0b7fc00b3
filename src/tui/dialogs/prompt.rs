//! A line to type. It is checked at every key, by the same code that reads it at the end.

use std::ops::Range;
use std::rc::Rc;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};
use serde_json::Value;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::Dialog;
use super::frame::{MOST_NOTE_ROWS, centred, dialog_width, open_box, rows_for};
use crate::problem::{Result, problem};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::result::readable::data_lines;
use crate::tui::state::{App, Move, Text, TextLine, Tone};
use crate::tui::view::KeyHint;
use crate::tui::view::paint::{self, span};

const TYPING_ROWS: u16 = 1;
const DATA_ROWS: usize = 7;
const DATA_NOTE_ROWS: u16 = 13;
const SEARCH_MARK: &str = " /";
/// Typed text scrolls to leave these columns for the cursor and an ellipsis.
const ROOM_FOR_CURSOR: u16 = 2;

type Check = Box<dyn Fn(&mut App, &str) -> Result<()>>;
type Accept = Box<dyn FnOnce(&mut App, &str)>;
type Preview = Box<dyn Fn(&OpenReview, &str) -> Text>;
/// It gives the prompt back if the key is none of its own.
type KeyHandler = Rc<dyn Fn(Prompt, KeyEvent, &mut OpenReview) -> Option<Prompt>>;

pub struct Prompt {
    title: String,
    hint: String,
    kind: PromptKind,
    pub input: Input,
    /// The bytes of the text that typing replaces, such as a suggestion. The cursor is at their end.
    pub marked: Option<Range<usize>>,
    check: Check,
    accept: Accept,
    /// What is wrong with the text so far.
    objection: Option<String>,
    preview: Option<Preview>,
    /// What the text so far would do.
    previewed: Text,
    own_keys: Option<KeyHandler>,
    own_key_hints: Vec<KeyHint>,
}

#[derive(Clone, Copy)]
enum PromptKind {
    Line,
    /// Its box keeps its size while data appears in it, so that the line being typed stays in place.
    Data,
    /// JSON that does not parse yet may go on in the next line. A paste is the whole answer.
    Json,
    /// It is typed on the status line, and narrows a list at every key.
    Search(fn(&mut App, &str)),
}

impl Prompt {
    /// `read` says what a text means or what is wrong with it, and `act` takes that once it is accepted.
    pub fn new<T>(
        title: impl Into<String>,
        read: impl Fn(&OpenReview, &str) -> Result<T> + 'static,
        act: impl FnOnce(&mut OpenReview, T) + 'static,
    ) -> Self {
        let read = move |app: &mut App, text: &str| {
            read(
                &app.review().ok_or_else(|| problem!("no review is open"))?,
                text,
            )
        };
        Self::anywhere(title, read, |app, answer| {
            app.in_review(|open| act(open, answer))
        })
    }

    /// For a prompt that needs no open review.
    pub fn anywhere<T>(
        title: impl Into<String>,
        read: impl Fn(&mut App, &str) -> Result<T> + 'static,
        act: impl FnOnce(&mut App, T) + 'static,
    ) -> Self {
        let read = Rc::new(read);
        let check = read.clone();
        Self {
            title: title.into(),
            hint: String::new(),
            kind: PromptKind::Line,
            input: Input::default(),
            marked: None,
            check: Box::new(move |app, text| check(app, text).map(drop)),
            accept: Box::new(move |app, text| {
                if let Ok(answer) = read(app, text) {
                    act(app, answer);
                }
            }),
            objection: None,
            preview: None,
            previewed: Text::new(),
            own_keys: None,
            own_key_hints: Vec::new(),
        }
    }

    pub fn search(query: &str, narrow: fn(&mut App, &str), on_enter: fn(&mut App)) -> Self {
        let prompt = Self::anywhere("", |_, _| Ok(()), move |app, ()| on_enter(app));
        Self {
            kind: PromptKind::Search(narrow),
            ..prompt.suggesting(query)
        }
    }

    pub fn followed_by(self, next: fn(&mut OpenReview)) -> Self {
        let accept = self.accept;
        Self {
            accept: Box::new(move |app, text| {
                accept(app, text);
                app.in_review(next);
            }),
            ..self
        }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: hint.into(),
            ..self
        }
    }

    /// Typing replaces this text.
    pub fn suggesting(self, text: impl Into<String>) -> Self {
        let prompt = self.editing(text);
        let marked = Some(0..prompt.text().len()).filter(|all| !all.is_empty());
        Self { marked, ..prompt }
    }

    /// Typing adds to this text.
    pub fn editing(self, text: impl Into<String>) -> Self {
        Self {
            input: Input::new(text.into()),
            ..self
        }
    }

    pub fn for_json(self) -> Self {
        Self {
            kind: PromptKind::Json,
            ..self
        }
    }

    pub fn with_preview(self, preview: impl Fn(&OpenReview, &str) -> Text + 'static) -> Self {
        Self {
            preview: Some(Box::new(preview)),
            ..self
        }
    }

    /// For a preview that is made with [`Self::data_preview`].
    pub fn showing_data(self, preview: impl Fn(&OpenReview, &str) -> Text + 'static) -> Self {
        Self {
            kind: PromptKind::Data,
            ..self.with_preview(preview)
        }
    }

    /// The start of some data, to fit under a prompt.
    pub fn data_preview(value: &Value, screen: Rect) -> Text {
        let lines = data_lines(None, value, dialog_width(screen).into(), DATA_ROWS);
        lines.take(DATA_ROWS).map(TextLine::good).collect()
    }

    pub fn with_keys(
        self,
        hints: Vec<KeyHint>,
        handler: impl Fn(Self, KeyEvent, &mut OpenReview) -> Option<Self> + 'static,
    ) -> Self {
        Self {
            own_keys: Some(Rc::new(handler)),
            own_key_hints: hints,
            ..self
        }
    }

    /// Tab and Shift-Tab lead to another form of the same question: `step` gets 1 or -1.
    pub fn with_tab(
        self,
        label: &'static str,
        step: impl Fn(Self, isize, &mut OpenReview) + 'static,
    ) -> Self {
        self.with_keys(
            vec![KeyHint::new("tab", label)],
            move |prompt, key, open| {
                match key.code {
                    KeyCode::Tab => step(prompt, 1, open),
                    KeyCode::BackTab => step(prompt, -1, open),
                    _ => return Some(prompt),
                }
                None
            },
        )
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    /// The text before the cursor, and the text after it.
    pub fn split_at_cursor(&self) -> (&str, &str) {
        let cursor = self.text().char_indices().nth(self.input.cursor());
        self.text()
            .split_at(cursor.map_or(self.text().len(), |(at, _)| at))
    }

    pub fn mark(&mut self, range: Range<usize>) {
        let cursor = self.text()[..range.end].chars().count();
        self.input.handle(InputRequest::SetCursor(cursor));
        self.marked = Some(range);
    }

    /// Puts text at the cursor, or in place of what is marked.
    pub fn insert(&mut self, text: &str) {
        let start = self.marked.take().map(|marked| marked.start);
        let (before, after) = self.split_at_cursor();
        let head = format!("{}{text}", &before[..start.unwrap_or(before.len())]);
        self.input = Input::new(format!("{head}{after}")).with_cursor(head.chars().count());
    }

    pub fn open(mut self, app: &mut App) {
        if let Some((preview, open)) = self.preview.as_ref().zip(app.review()) {
            self.previewed = preview(&open, self.text());
        }
        app.dialog = Some(Dialog::Prompt(self));
    }

    /// Opens it again, and checks its text.
    pub fn changed(mut self, app: &mut App) {
        let problem = (self.check)(app, self.text())
            .err()
            .filter(|_| !self.text().is_empty());
        self.objection = problem.map(|problem| problem.to_string());
        if let PromptKind::Search(narrow) = self.kind {
            narrow(app, self.text());
        }
        self.open(app);
    }

    /// Its keys are fixed, since any other key may be text.
    pub(super) fn on_key(self, key: KeyEvent, app: &mut App) {
        match (key.code, self.kind) {
            (KeyCode::Esc, PromptKind::Search(narrow)) => narrow(app, ""),
            (KeyCode::Esc, _) | (KeyCode::Tab, PromptKind::Search(_)) => {}
            (KeyCode::Up | KeyCode::Down, PromptKind::Search(_)) => {
                app.go(if key.code == KeyCode::Up {
                    Move::UP
                } else {
                    Move::DOWN
                });
                self.open(app);
            }
            _ if is_line_break(key) => self.submit(app),
            _ => {
                let left = match self.own_keys.clone().zip(app.review()) {
                    Some((handler, mut open)) => handler(self, key, &mut open),
                    None => Some(self),
                };
                left.into_iter()
                    .for_each(|prompt| prompt.type_key(key, app));
            }
        }
    }

    fn type_key(mut self, key: KeyEvent, app: &mut App) {
        if typed_character(key).is_some() {
            self.insert("");
        }
        self.marked = None;
        self.input.handle_event(&Event::Key(key));
        self.changed(app);
    }

    pub fn on_paste(mut self, text: &str, app: &mut App) {
        if matches!(self.kind, PromptKind::Json) && (self.check)(app, text).is_ok() {
            return (self.accept)(app, text);
        }
        self.insert(text.trim_end_matches('\n'));
        self.changed(app);
    }

    fn submit(mut self, app: &mut App) {
        let Err(problem) = (self.check)(app, self.text()) else {
            return (self.accept)(app, self.input.value());
        };
        if matches!(self.kind, PromptKind::Json) {
            self.input.handle(InputRequest::InsertChar('\n'));
        }
        self.objection = Some(problem.to_string());
        self.open(app);
    }

    pub(super) fn key_hints(&self) -> Vec<KeyHint> {
        let mut hints = vec![
            KeyHint::new("enter", "accept"),
            KeyHint::new("esc", "cancel"),
        ];
        if matches!(self.kind, PromptKind::Search(_)) {
            hints.push(KeyHint::new("tab", "go to the list"));
        }
        hints.extend(self.own_key_hints.iter().cloned());
        hints
    }

    /// Gives the place for the terminal's cursor.
    pub(super) fn draw(&self, buffer: &mut Buffer, status: Rect, screen: Rect) -> Position {
        let note = match &self.objection {
            Some(objection) => vec![TextLine::bad(format!("✗ {objection}"))],
            None => [&[TextLine::quiet(&self.hint)], &self.previewed[..]].concat(),
        };
        let note_rows = match self.kind {
            PromptKind::Search(_) => return self.draw_search(buffer, status),
            PromptKind::Data => DATA_NOTE_ROWS,
            PromptKind::Line | PromptKind::Json => rows_for(screen, &note).min(MOST_NOTE_ROWS),
        };
        let inner = open_box(
            buffer,
            centred(screen, TYPING_ROWS + note_rows),
            &self.title,
        );
        let [typing, below] = Layout::vertical([Length(TYPING_ROWS), Fill(1)]).areas(inner);
        paint::paragraph(buffer, below, &note);
        self.draw_typed(buffer, typing)
    }

    fn draw_search(&self, buffer: &mut Buffer, status: Rect) -> Position {
        let [mark, typing] =
            Layout::horizontal([Length(SEARCH_MARK.len() as u16), Fill(1)]).areas(status);
        Clear.render(status, buffer);
        paint::line(buffer, mark, &[span(Tone::Strong, SEARCH_MARK)]);
        self.draw_typed(buffer, typing)
    }

    fn draw_typed(&self, buffer: &mut Buffer, area: Rect) -> Position {
        let (before, after) = self.split_at_cursor();
        let (unmarked, marked) = before.split_at(
            self.marked
                .as_ref()
                .map_or(before.len(), |marked| marked.start),
        );
        let room = area.width.saturating_sub(ROOM_FOR_CURSOR);
        let marked = Span::raw(paint::tail(marked, room)).reversed();
        let room = room.saturating_sub(paint::width(std::slice::from_ref(&marked)));
        let before = [Span::raw(paint::tail(unmarked, room)), marked];
        let cursor = Position::new(area.x + paint::width(&before), area.y);
        paint::line(buffer, area, &[&before[..], &[Span::raw(after)]].concat());
        cursor
    }
}

/// A terminal without bracketed paste sends a sample's line breaks as Ctrl-J.
fn is_line_break(key: KeyEvent) -> bool {
    key.code == KeyCode::Enter
        || key.code == KeyCode::Char('j') && key.modifiers == KeyModifiers::CONTROL
}

pub fn typed_character(key: KeyEvent) -> Option<char> {
    key.code
        .as_char()
        .filter(|_| (key.modifiers - KeyModifiers::SHIFT).is_empty())
}

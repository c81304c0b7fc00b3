//! Typing into a prompt. What the text means is in `answers`.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use serde_json::Value;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

use super::calls::parse_calls;
use crate::tui::state::{App, Ask, Dialog, Move, Prompt, Text, TextLine, data_lines};
use crate::tui::view::dialog_width;

const PREVIEW_ROWS: usize = 7;

impl App {
    pub(super) fn prompt(
        &mut self,
        ask: Ask,
        title: impl Into<String>,
        hint: impl Into<String>,
        suggestion: impl Into<String>,
    ) {
        let input = Input::new(suggestion.into());
        self.dialog = Some(Dialog::Prompt(Prompt {
            preview: self.preview(&ask, input.value()),
            ask,
            title: title.into(),
            hint: hint.into(),
            marked: Some(0..input.value().len()).filter(|all| !all.is_empty()),
            input,
            objection: None,
        }));
    }

    /// As [`App::prompt`], but typing adds to the text, and does not replace it.
    pub(super) fn prompt_to_edit(
        &mut self,
        ask: Ask,
        title: impl Into<String>,
        hint: &str,
        text: String,
    ) {
        self.prompt(ask, title, hint, text);
        if let Some(Dialog::Prompt(prompt)) = &mut self.dialog {
            prompt.marked = None;
        }
    }

    pub(super) fn on_prompt_key(&mut self, key: KeyEvent) {
        let Some(Dialog::Prompt(prompt)) = self.dialog.take() else {
            return;
        };
        match key.code {
            KeyCode::Esc => self.search(&prompt.ask, ""),
            KeyCode::Up if prompt.ask.is_search() => self.move_among_matches(prompt, Move::UP),
            KeyCode::Down if prompt.ask.is_search() => self.move_among_matches(prompt, Move::DOWN),
            KeyCode::Tab if matches!(prompt.ask, Ask::Search) => {}
            _ if is_line_break(key) => self.submit(prompt),
            _ if matches!(prompt.ask, Ask::Template(_)) => self.on_template_key(prompt, key),
            KeyCode::Tab => self.step_prompt(prompt, 1),
            KeyCode::BackTab => self.step_prompt(prompt, -1),
            _ => self.type_key(prompt, key),
        }
    }

    /// Goes to another form of the same question, if it has any.
    fn step_prompt(&mut self, mut prompt: Prompt, by: isize) {
        if let Ask::CallArgument(name) = prompt.ask.clone() {
            return self.step_call_argument(prompt, &name, by);
        }
        self.step_test_kind(&mut prompt, by);
        self.text_changed(prompt);
    }

    fn preview(&self, ask: &Ask, text: &str) -> Text {
        match ask {
            Ask::Case(draft) => Text::from_iter(self.matches_so_far(draft, text)),
            Ask::Template(draft) => self.records_so_far(draft, text),
            Ask::ParseOption(parse, option) => self.parsed_so_far(parse, *option, text),
            Ask::Jq(target) => self.computed_so_far(target, text),
            _ => Text::new(),
        }
    }

    /// The start of some data, to fit under a prompt.
    pub(super) fn preview_of(&self, value: &Value) -> Text {
        let (width, rows) = (dialog_width(self.size).into(), PREVIEW_ROWS);
        data_lines(None, value, width, rows)
            .take(rows)
            .map(TextLine::good)
            .collect()
    }

    fn move_among_matches(&mut self, prompt: Prompt, how: Move) {
        self.go(how);
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    fn submit(&mut self, mut prompt: Prompt) {
        match self.interpret(&prompt.ask, prompt.input.value()) {
            Ok(on_accept) => on_accept(self),
            Err(problem) => {
                // JSON that does not parse yet may go on in the next line.
                if matches!(prompt.ask, Ask::SampleText | Ask::Arguments) {
                    prompt.input.handle(InputRequest::InsertChar('\n'));
                }
                prompt.objection = Some(problem.to_string());
                self.dialog = Some(Dialog::Prompt(prompt));
            }
        }
    }

    pub(super) fn type_key(&mut self, mut prompt: Prompt, key: KeyEvent) {
        if typed_character(key).is_some() {
            prompt.insert("");
        }
        prompt.marked = None;
        prompt.input.handle_event(&Event::Key(key));
        self.text_changed(prompt);
    }

    pub(super) fn text_changed(&mut self, mut prompt: Prompt) {
        let text = prompt.input.value();
        prompt.objection = match self.interpret(&prompt.ask, text) {
            Err(problem) if !text.is_empty() => Some(problem.to_string()),
            _ => None,
        };
        prompt.preview = self.preview(&prompt.ask, text);
        self.search(&prompt.ask, text);
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    /// Pasted text goes into the prompt. With none open, it is taken as a sample, and never as keys.
    pub(super) fn on_paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match self.dialog.take() {
            None => self.paste_sample(&text),
            Some(Dialog::Prompt(prompt)) if matches!(prompt.ask, Ask::SampleText) => {
                self.paste_sample(&text)
            }
            Some(Dialog::Prompt(mut prompt)) => {
                prompt.insert(text.trim_end_matches('\n'));
                self.text_changed(prompt);
            }
            other => self.dialog = other,
        }
    }

    fn paste_sample(&mut self, text: &str) {
        if self.work.is_some() {
            let calls = parse_calls(text).map_err(|problem| problem.at("the pasted sample"));
            self.add_calls("pasted", calls);
        }
    }

    /// Narrows the list that the prompt searches, if it is a search.
    fn search(&mut self, ask: &Ask, query: &str) {
        match ask {
            Ask::Search => self.catalog.search(query),
            Ask::FindField => {
                if let Some((work, entry)) = self.open_mut() {
                    work.tree.search(&entry.subject, query);
                }
            }
            _ => {}
        }
    }
}

/// A terminal without bracketed paste sends a sample's line breaks as Ctrl-J.
fn is_line_break(key: KeyEvent) -> bool {
    key.code == KeyCode::Enter
        || key.code == KeyCode::Char('j') && key.modifiers == KeyModifiers::CONTROL
}

pub(super) fn typed_character(key: KeyEvent) -> Option<char> {
    key.code
        .as_char()
        .filter(|_| (key.modifiers - KeyModifiers::SHIFT).is_empty())
}

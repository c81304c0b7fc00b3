//! Teaching a template by example: the person types a name over each part of a line that varies.

use std::ops::Range;

use crossterm::event::{KeyCode, KeyEvent};
use tui_input::InputRequest;

use super::answers::{OnAccept, on_accept};
use super::prompts::typed_character;
use crate::parse::{FittedLine, Template, must_be_told};
use crate::problem::{Result, problem};
use crate::text::{clip, count};
use crate::tui::state::{
    App, Ask, Choice, Dialog, MenuItem, ParseChoice, Prompt, TemplateDraft, TemplateUse,
    TemplateWords, Text, TextLine,
};

const UNFIT_LINES_SHOWN: usize = 2;
const LONGEST_LINE_SHOWN: usize = 70;

impl App {
    pub(super) fn ask_for_template(&mut self, draft: TemplateDraft) {
        let (title, hint) = match draft.purpose {
            TemplateUse::Record => (
                "A template for one record",
                "Type a name over each part that varies. Backspace leaves a part out.",
            ),
            TemplateUse::Skip => (
                "A template for lines to skip",
                "Press Backspace on each part that varies.",
            ),
        };
        let line = Template::escape(&draft.line);
        let first_word = TemplateWords::of(&line).after(0);
        self.prompt_to_edit(Ask::Template(Box::new(draft)), title, hint, line);
        if let (Some(Dialog::Prompt(prompt)), Some(word)) = (&mut self.dialog, first_word) {
            prompt.mark(word);
        }
    }

    pub(super) fn on_template_key(&mut self, mut prompt: Prompt, key: KeyEvent) {
        if let (Ask::Template(draft), KeyCode::Up | KeyCode::Down) = (&prompt.ask, key.code) {
            return self.ask_for_template(draft.step(if key.code == KeyCode::Up { -1 } else { 1 }));
        }
        if let Some(range) = next_mark(&prompt, key.code) {
            prompt.mark(range);
            return self.text_changed(prompt);
        }
        let starts_a_name = typed_character(key).is_some_and(char::is_alphanumeric);
        match key.code {
            _ if prompt.marked.is_none() => {}
            KeyCode::Backspace | KeyCode::Delete => {
                prompt.insert("{_}");
                return self.text_changed(prompt);
            }
            _ if starts_a_name => {
                prompt.insert("{}");
                prompt.input.handle(InputRequest::GoToPrevChar);
            }
            _ => {}
        }
        self.type_key(prompt, key);
    }

    pub(super) fn records_so_far(&self, draft: &TemplateDraft, text: &str) -> Text {
        let Ok(draft) = draft.clone().with_template(text) else {
            return Text::new();
        };
        let fit = draft.fit();
        let mut lines = Text::new();
        if draft.purpose == TemplateUse::Skip {
            lines.push(TextLine::warning(format!(
                "It skips {}.",
                count(fit.skipped, "line")
            )));
        }
        if !fit.records.is_empty() {
            lines.extend(self.preview_of(&fit.records.into()));
        }
        if !fit.unfit.is_empty() {
            lines.push(TextLine::warning(format!(
                "No template fits {}:",
                count(fit.unfit.len(), "line")
            )));
        }
        let unfit = fit.unfit.iter().take(UNFIT_LINES_SHOWN);
        lines.extend(
            unfit.map(|line| TextLine::plain(format!("  {}", clip(line, LONGEST_LINE_SHOWN)))),
        );
        lines
    }

    /// Each template is a step of its own, so leaving the next question loses nothing.
    pub(super) fn take_templates(&mut self, mut draft: TemplateDraft) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let mut parse = draft.parse.clone();
        if !parse.options.templates.is_empty() && parse.options.types.is_empty() {
            parse = parse.with_guessed_types(&entry.real_results(), false);
        }
        self.set_parse(parse);
        if let Some(line) = draft.next_unfit_line() {
            self.ask_about_unfit_line(&draft, &line);
        }
    }

    fn ask_about_unfit_line(&mut self, draft: &TemplateDraft, line: &FittedLine) {
        let item = |label: &str, choice| MenuItem::new(label, Choice::Parse(Box::new(choice)));
        let teach = |purpose| ParseChoice::Teach(draft.for_line(&line.text, purpose));
        let skip = match draft.skipping(&line.text) {
            Some(skipping) => {
                let template = skipping
                    .parse
                    .options
                    .skip
                    .last()
                    .map(Template::to_string)
                    .unwrap_or_default();
                item("Skip it: it is no data", ParseChoice::GoOn(skipping))
                    .with_note(format!("No caller sees a line that fits: {template}"))
            }
            None => item("Skip it: it is no data…", teach(TemplateUse::Skip)).with_note(
                "Lines like it would take records with them, so you write the template.",
            ),
        };
        let note = draft.noting(&line.text).map(|noting| {
            let template = noting
                .parse
                .options
                .notes
                .last()
                .map(Template::to_string)
                .unwrap_or_default();
            item(
                "Make it a note: the caller should see it",
                ParseChoice::GoOn(noting),
            )
            .with_note(format!("For each line that fits: {template}"))
            .with_shortcut('n')
        });
        let mut items = vec![
            skip.with_shortcut('s'),
            item("Make another template of it…", teach(TemplateUse::Record))
                .with_note("For a record that is written in another way.")
                .with_shortcut('t'),
            item("Leave it: such a text is an error", ParseChoice::GoOn(draft.without_this_text()))
                .with_note("The wrapper then answers `error` and names the line, unless a rule on the text gives an outcome.")
                .with_shortcut('e'),
        ];
        // A count must not be skipped by a hasty Enter.
        let place = usize::from(!must_be_told(&line.text));
        items.splice(place..place, note);
        self.menu(
            format!(
                "Line {} does not fit: {}",
                line.number,
                clip(line.text.trim(), LONGEST_LINE_SHOWN)
            ),
            items,
        );
    }
}

/// What is marked after this key, if it is one that moves the mark.
fn next_mark(prompt: &Prompt, key: KeyCode) -> Option<Range<usize>> {
    let words = TemplateWords::of(prompt.input.value());
    let cursor = prompt.split_at_cursor().0.len();
    match (key, prompt.marked.clone()) {
        (KeyCode::Tab, _) => words.after(cursor),
        (KeyCode::BackTab, marked) => words.before(marked.map_or(cursor, |marked| marked.start)),
        (KeyCode::Right, Some(marked)) => Some(words.with_one_more(marked)),
        (KeyCode::Left, Some(marked)) => words.with_one_less(marked),
        (KeyCode::End, Some(marked)) => Some(words.with_the_rest(marked)),
        _ => None,
    }
}

pub(super) fn template_answer(text: &str, draft: TemplateDraft) -> Result<OnAccept> {
    if draft.purpose == TemplateUse::Record && text == Template::escape(&draft.line) {
        return Err(problem!("this fits only the one line")
            .next("Type a name over the marked word, or press Tab to mark another."));
    }
    let draft = draft.with_template(text)?;
    on_accept(|app| app.take_templates(draft))
}

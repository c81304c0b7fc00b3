//! Teaching a template by example: the person types a name over each part of a line that varies.

use crossterm::event::{KeyCode, KeyEvent};

use super::keys::set_parse;
use super::template_draft::{TemplateDraft, TemplateUse};
use super::template_words::PLAIN_WORDS;
use crate::parse::{FittedLine, Template, must_be_told};
use crate::problem::{Result, problem};
use crate::text::{clip, count};
use crate::tui::dialogs::{MenuItem, Prompt};
use crate::tui::open_review::OpenReview;
use crate::tui::state::{Text, TextLine};
use crate::tui::view::KeyHint;

const UNFIT_LINES_SHOWN: usize = 2;
const LONGEST_LINE_SHOWN: usize = 70;

pub fn ask_for_template(open: &mut OpenReview, draft: TemplateDraft) {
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
    let key_hints = vec![
        KeyHint::new("tab", "next word"),
        KeyHint::new("→ end", "mark more"),
        KeyHint::new("↑ ↓", "other line"),
    ];
    let (read, shown) = (draft.clone(), draft.clone());
    let prompt = Prompt::new(
        title,
        move |_, text| read_template(text, &read),
        take_templates,
    )
    .with_hint(hint)
    .editing(line)
    .showing_data(move |open, text| records_so_far(open, &shown, text))
    .with_keys(key_hints, move |prompt, key, open| {
        on_template_key(open, prompt, key, &draft)
    });
    open.prompt(prompt.mark_first(&PLAIN_WORDS));
}

/// Gives the prompt back if the key is to be typed.
fn on_template_key(
    open: &mut OpenReview,
    mut prompt: Prompt,
    key: KeyEvent,
    draft: &TemplateDraft,
) -> Option<Prompt> {
    let is_marked = prompt.marked.is_some();
    match key.code {
        KeyCode::Up => ask_for_template(open, draft.step(-1)),
        KeyCode::Down => ask_for_template(open, draft.step(1)),
        code if prompt.move_mark(code, &PLAIN_WORDS) => prompt.changed(open.app),
        KeyCode::Backspace | KeyCode::Delete if is_marked => {
            prompt.insert("{_}");
            prompt.changed(open.app);
        }
        _ => {
            prompt.start_field(key, "{", "}");
            return Some(prompt);
        }
    }
    None
}

fn records_so_far(open: &OpenReview, draft: &TemplateDraft, text: &str) -> Text {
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
        lines.extend(Prompt::data_preview(&fit.records.into(), open.app.size));
    }
    if !fit.unfit.is_empty() {
        lines.push(TextLine::warning(format!(
            "No template fits {}:",
            count(fit.unfit.len(), "line")
        )));
    }
    let unfit = fit.unfit.iter().take(UNFIT_LINES_SHOWN);
    lines
        .extend(unfit.map(|line| TextLine::plain(format!("  {}", clip(line, LONGEST_LINE_SHOWN)))));
    lines
}

/// Each template is a step of its own, so leaving the next question loses nothing.
fn take_templates(open: &mut OpenReview, mut draft: TemplateDraft) {
    let entry = open.entry();
    let mut parse = draft.parse.clone();
    if !parse.options.templates.is_empty() && parse.options.types.is_empty() {
        parse = parse.with_guessed_types(&entry.real_results(), false);
    }
    set_parse(open, parse);
    if let Some(line) = draft.next_unfit_line() {
        ask_about_unfit_line(open, &draft, &line);
    }
}

fn ask_about_unfit_line(open: &mut OpenReview, draft: &TemplateDraft, line: &FittedLine) {
    let going_on = |label: &str, draft| MenuItem::new(label, |open| take_templates(open, draft));
    let teaching = |label: &str, purpose| {
        let draft = draft.for_line(&line.text, purpose);
        MenuItem::new(label, |open| ask_for_template(open, draft))
    };
    let skip = match draft.skipping(&line.text) {
        Some(skipping) => {
            let template = skipping
                .parse
                .options
                .skip
                .last()
                .map(Template::to_string)
                .unwrap_or_default();
            going_on("Skip it: it is no data", skipping)
                .with_note(format!("No caller sees a line that fits: {template}"))
        }
        None => teaching("Skip it: it is no data…", TemplateUse::Skip)
            .with_note("Lines like it would take records with them, so you write the template."),
    };
    let note = draft.noting(&line.text).map(|noting| {
        let template = noting
            .parse
            .options
            .notes
            .last()
            .map(Template::to_string)
            .unwrap_or_default();
        going_on("Make it a note: the caller should see it", noting)
            .with_note(format!("For each line that fits: {template}"))
            .with_shortcut('n')
    });
    let mut items = vec![
        skip.with_shortcut('s'),
        teaching("Make another template of it…", TemplateUse::Record)
            .with_note("For a record that is written in another way.")
            .with_shortcut('t'),
        going_on("Leave it: such a text is an error", draft.without_this_text())
            .with_note("The wrapper then answers `error` and names the line, unless a rule on the text gives an outcome.")
            .with_shortcut('e'),
    ];
    // A count must not be skipped by a hasty Enter.
    let place = usize::from(!must_be_told(&line.text));
    items.splice(place..place, note);
    open.menu(
        format!(
            "Line {} does not fit: {}",
            line.number,
            clip(line.text.trim(), LONGEST_LINE_SHOWN)
        ),
        items,
    );
}

fn read_template(text: &str, draft: &TemplateDraft) -> Result<TemplateDraft> {
    if draft.purpose == TemplateUse::Record && text == Template::escape(&draft.line) {
        return Err(problem!("this fits only the one line")
            .next("Type a name over the marked word, or press Tab to mark another."));
    }
    draft.clone().with_template(text)
}

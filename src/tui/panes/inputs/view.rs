//! The list of inputs, as the Inputs pane and the Arguments pane show it.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::building::trial_lines;
use crate::building::ArgumentTemplate;
use crate::json::brief;
use crate::review::{Input, OpenInput};
use crate::schema::FieldPath;
use crate::tui::Keymap;
use crate::tui::dialogs::typed::text_of;
use crate::tui::panes::Pane;
use crate::tui::state::{CatalogEntry, TextLine, Tone, Work};
use crate::tui::view::detail::{Detail, description, summary};
use crate::tui::view::paint::{self, Focus, SplitLine, span};

pub fn draw(buffer: &mut Buffer, area: Rect, work: &Work, entry: &CatalogEntry) {
    let title = match work.pane {
        Pane::Inputs => "Inputs · ? optional",
        _ => "Arguments · ? optional",
    };
    let inner = paint::titled_frame(buffer, area, title, Focus::Here);
    let names = work.inputs.names();
    if names.is_empty() {
        return paint::line(
            buffer,
            inner,
            &[span(Tone::Quiet, " It declares no inputs.")],
        );
    }
    let line = |row: usize| input_line(&names[row], &work.pane, entry);
    paint::list(
        buffer,
        area,
        work.inputs.cursor,
        names.len(),
        Focus::Here,
        line,
    );
}

fn input_line<'a>(name: &'a str, pane: &Pane, entry: &CatalogEntry) -> SplitLine<'a> {
    let field = entry.input_field(name);
    let typed = entry.typed_value(name).filter(|_| *pane == Pane::Arguments);
    let value = match entry.review.inputs.get(name) {
        Some(Input::Pin(value)) => span(Tone::Good, format!("pinned {}", brief(value))),
        Some(Input::Hide) => span(Tone::Warning, "hidden"),
        Some(Input::Built(_)) if *pane == Pane::Inputs || !entry.is_given_by_callers(name) => {
            span(Tone::Good, "built")
        }
        Some(Input::Open(open)) if *pane == Pane::Inputs => span(Tone::Good, changes_to(open)),
        _ => match typed {
            Some(value) => span(Tone::Good, brief(value)),
            None => span(
                Tone::Quiet,
                field.map(|field| field.type_name()).unwrap_or_default(),
            ),
        },
    };
    let indent = if entry.is_only_new(name) { "  + " } else { "" };
    let mut left = vec![span(Tone::Good, indent), Span::raw(name)];
    if !field.is_some_and(|field| field.required) {
        left.push(span(Tone::Warning, "?"));
    }
    SplitLine {
        left,
        right: vec![value],
    }
}

/// Such as `as most, default 50`.
fn changes_to(open: &OpenInput) -> String {
    let changes = [
        open.rename.as_ref().map(|name| format!("as {name}")),
        open.default
            .as_ref()
            .map(|value| format!("default {}", brief(value))),
        open.description.as_ref().map(|_| "described".to_owned()),
    ];
    Vec::from_iter(changes.into_iter().flatten()).join(", ")
}

pub fn detail(_: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let Some(name) = work.inputs.selected() else {
        return Detail::default();
    };
    if let Some(Input::Built(built)) = entry.review.inputs.get(name) {
        return built_detail(name, built, work, entry);
    }
    let field = entry.input_field(name);
    let mut text = vec![TextLine::plain(
        summary(field).replace("may be absent", "optional"),
    )];
    if work.pane == Pane::Inputs {
        text.push(TextLine::quiet(match entry.review.inputs.get(name) {
            Some(Input::Pin(_)) => "Always sent with this value. No caller can change it.",
            Some(Input::Hide) => "Never sent.",
            Some(Input::Open(open)) if open.default.is_some() => {
                "Callers may leave it out, and the default is then sent."
            }
            Some(Input::Open(open)) if open.rename.is_some() => {
                "Callers give it under its new name."
            }
            _ if entry.is_only_new(name) => {
                "A new input. Its value is checked, and put into the template."
            }
            _ => "Reaches the tool as the caller gives it.",
        }));
    }
    let own = entry.review.open_input(name).description;
    text.extend(
        own.map(|own| TextLine::plain(format!("“{own}”")))
            .or(description(field)),
    );
    Detail::new(FieldPath::of(name).under("input"), text)
}

fn built_detail(name: &str, built: &ArgumentTemplate, work: &Work, entry: &CatalogEntry) -> Detail {
    let inputs = &work.wrapper.plan.inputs;
    let typed = entry.typed_input(inputs);
    let argument = inputs
        .call_for(&typed)
        .map(|mut call| call.arguments.shift_remove(name).unwrap_or_default());
    let mut text = vec![TextLine::strong(text_of(&built.template))];
    text.extend(trial_lines(&typed, argument));
    Detail::new(FieldPath::of(name).under("input"), text)
}

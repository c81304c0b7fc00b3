//! Prompts, menus and pages, drawn over the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::Areas;
use super::paint::{self, Row, span};
use crate::text::{count, some_of};
use crate::tui::state::{App, Ask, Dialog, Prompt, Text, Tone};

const WIDEST: u16 = 100;

fn columns(screen: Rect) -> u16 {
    screen.width.saturating_sub(2).min(WIDEST)
}

/// A box in the middle of the screen with this many rows inside, clear of the header and the footer.
fn centred(screen: Rect, rows: u16) -> Rect {
    let (width, height) = (
        columns(screen),
        rows.saturating_add(2).min(screen.height.saturating_sub(2)),
    );
    Rect {
        x: (screen.width - width) / 2,
        y: (screen.height - height) / 2,
        width,
        height,
    }
}

pub fn page_area(screen: Rect, text: &Text) -> Rect {
    centred(
        screen,
        paint::height(text, columns(screen).saturating_sub(2), screen.height),
    )
}

fn open(buffer: &mut Buffer, area: Rect, title: &str) -> Rect {
    // A column more on each side, so that no half of a wide character is left at the edge.
    Clear.render(
        Rect {
            x: area.x.saturating_sub(1),
            width: area.width + 2,
            ..area
        }
        .intersection(buffer.area),
        buffer,
    );
    paint::frame(buffer, area, &[span(Tone::Strong, title)], true)
}

/// Gives the place for the terminal's cursor, if there is text to type.
pub fn draw(buffer: &mut Buffer, areas: &Areas, app: &App, dialog: &Dialog) -> Option<Position> {
    match dialog {
        Dialog::Prompt(prompt) if matches!(prompt.ask, Ask::Search | Ask::FindField) => {
            Clear.render(areas.status, buffer);
            paint::line(buffer, areas.status, &[span(Tone::Strong, " /")]);
            return Some(typed(
                buffer,
                Rect {
                    x: 2,
                    width: areas.status.width - 2,
                    ..areas.status
                },
                prompt,
            ));
        }
        Dialog::Prompt(prompt) => {
            let note = vec![
                prompt
                    .objection
                    .clone()
                    .map_or((Tone::Quiet, prompt.hint.clone()), |objection| {
                        (Tone::Bad, format!("✗ {objection}"))
                    }),
            ];
            let inner = open(
                buffer,
                centred(app.size, 1 + paint::height(&note, columns(app.size) - 2, 4)),
                &prompt.title,
            );
            paint::paragraph(
                buffer,
                Rect {
                    y: inner.y + 1,
                    height: inner.height - 1,
                    ..inner
                },
                &note,
            );
            return Some(typed(buffer, inner, prompt));
        }
        Dialog::Menu {
            title,
            choices,
            cursor,
        } => {
            let area = centred(app.size, choices.len() as u16);
            open(buffer, area, title);
            paint::list(buffer, area, *cursor, choices.len(), true, |row| Row {
                left: vec![Span::raw(&choices[row].0)],
                right: Vec::new(),
            });
        }
        Dialog::Share { offers, cursor } => {
            let names = offers
                .get(cursor.at)
                .into_iter()
                .flat_map(|offer| &offer.targets)
                .map(|index| app.catalog.listings[*index].name());
            let which = vec![(Tone::Plain, some_of(names, 120))];
            let rows = offers.len().min(usize::from(app.size.height) / 3) as u16;
            let whole = centred(
                app.size,
                rows + 2 + paint::height(&which, columns(app.size) - 2, app.size.height),
            );
            let (upper, lower) = (
                Rect {
                    height: rows + 2,
                    ..whole
                },
                Rect {
                    y: whole.y + rows + 2,
                    height: whole.height - rows - 2,
                    ..whole
                },
            );
            open(buffer, upper, "Make the same decisions elsewhere?");
            paint::list(buffer, upper, *cursor, offers.len(), true, |row| Row {
                left: vec![
                    Span::raw(if offers[row].is_ticked {
                        "[x] "
                    } else {
                        "[ ] "
                    }),
                    Span::raw(offers[row].decision.describe()),
                ],
                right: vec![Span::raw(count(offers[row].targets.len(), "capability"))],
            });
            let inner = open(buffer, lower, "Where the marked one is still open");
            if paint::paragraph(buffer, inner, &which) {
                paint::footnote(buffer, lower, "and more");
            }
        }
        Dialog::Page {
            title,
            text,
            scroll,
            ..
        } => {
            let area = page_area(app.size, text);
            let inner = open(buffer, area, title);
            if paint::paragraph(buffer, inner, text.get(*scroll..).unwrap_or_default()) {
                paint::footnote(buffer, area, "↓ more");
            }
        }
    }
    None
}

fn typed(buffer: &mut Buffer, area: Rect, prompt: &Prompt) -> Position {
    let text = prompt.input.value();
    let (before, after) = text.split_at(
        text.char_indices()
            .nth(prompt.input.cursor())
            .map_or(text.len(), |(at, _)| at),
    );
    let before = Span::raw(paint::tail(before, area.width.saturating_sub(2)));
    let x = area.x + paint::width(std::slice::from_ref(&before));
    paint::line(
        buffer,
        area,
        &[
            if prompt.is_suggestion {
                before.reversed()
            } else {
                before
            },
            Span::raw(after),
        ],
    );
    Position::new(x, area.y)
}

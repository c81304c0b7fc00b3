//! The catalog and the start screen.

use ratatui::buffer::Buffer;
use ratatui::text::Span;

use super::Areas;
use super::paint::{self, Row, badge, span};
use crate::review::{Drift, Question};
use crate::text::{clip, count, one_line};
use crate::tui::state::{App, Filter, ListRow, Listing, State, Text, Tone};

/// A preview names no more open decisions than this.
const PREVIEWED: usize = 8;

fn tone_of(state: State) -> Tone {
    match state {
        State::New => Tone::Quiet,
        State::InProgress => Tone::Warning,
        State::Ready | State::Saved => Tone::Good,
        State::Drifted => Tone::Bad,
    }
}

pub fn draw(buffer: &mut Buffer, areas: &Areas, app: &App) {
    let catalog = &app.catalog;
    let mut right = Vec::new();
    for state in [State::Drifted, State::InProgress, State::Ready]
        .into_iter()
        .filter(|state| catalog.count(*state) > 0)
    {
        right.extend([
            span(
                tone_of(state),
                format!("{} {}", catalog.count(state), state.name()),
            ),
            Span::raw(" · "),
        ]);
    }
    right.push(Span::raw(format!(
        "{} of {} saved ",
        catalog.count(State::Saved),
        catalog.listings.len()
    )));
    let label = match catalog.start {
        Some(_) => "pick something to wrap".to_owned(),
        None => paint::tail(
            &catalog.label,
            areas.header.width.saturating_sub(paint::width(&right) + 14),
        ),
    };
    Row {
        left: vec![span(Tone::Strong, " wrapwright "), Span::raw(label)],
        right,
    }
    .draw(buffer, areas.header);

    let mut title = vec![span(
        Tone::Strong,
        if catalog.start.is_some() {
            "Start"
        } else {
            "Capabilities"
        },
    )];
    title.extend(
        (catalog.filter != Filter::All).then(|| Span::raw(format!(" · {}", catalog.filter.name()))),
    );
    title.extend((!catalog.query.is_empty()).then(|| Span::raw(format!(" · /{}", catalog.query))));
    title.push(span(Tone::Quiet, " · ○ open decisions"));
    let inner = paint::frame(buffer, areas.list, &title, true);
    if catalog.rows.is_empty() && !catalog.listings.is_empty() {
        paint::line(buffer, inner, &[span(Tone::Quiet, " Nothing matches.")]);
    }
    paint::list(
        buffer,
        areas.list,
        catalog.cursor,
        catalog.rows.len(),
        true,
        |row| match (catalog.rows[row], &catalog.start) {
            (ListRow::Capability(index), _) => capability_row(&catalog.listings[index]),
            (ListRow::Heading(heading), _) => Row {
                left: vec![span(Tone::Strong, heading)],
                right: Vec::new(),
            },
            (ListRow::Recent(n), Some(start)) => {
                let origin = paint::tail(&start.recent[n].origin.label, inner.width / 2);
                Row {
                    left: vec![Span::raw(" "), Span::raw(&start.recent[n].capability.name)],
                    right: vec![span(Tone::Quiet, origin)],
                }
            }
            (ListRow::Server(n), Some(start)) => Row {
                left: vec![Span::raw(" "), Span::raw(&start.servers[n].name)],
                right: vec![span(Tone::Quiet, start.servers[n].shown())],
            },
            _ => Row::default(),
        },
    );
}

fn capability_row(listing: &Listing) -> Row<'_> {
    let left = vec![Span::raw(" "), Span::raw(listing.name())];
    let Some(entry) = listing.entry() else {
        return Row {
            left,
            right: Vec::new(),
        };
    };
    let standing = match entry.open {
        0 => entry.state.name().to_owned(),
        open => format!("{} ○ {open}", entry.state.name()),
    };
    let badge = badge(entry.subject.confidence());
    let padding = Span::raw(" ".repeat(9 - badge.width()));
    Row {
        left,
        right: vec![span(tone_of(entry.state), standing), padding, badge],
    }
}

pub fn preview(app: &App) -> (String, Text) {
    let catalog = &app.catalog;
    let prose = |text: &str| (Tone::Plain, one_line(&clip(text, 900)));
    let gap = || (Tone::Plain, String::new());
    match (catalog.selected(), &catalog.start) {
        (Some(ListRow::Capability(index)), _) => {
            let text = match &catalog.listings[index] {
                Listing::Summary(summary) => vec![
                    (
                        Tone::Quiet,
                        "Its schemas are fetched when you open it.".to_owned(),
                    ),
                    gap(),
                    prose(&summary.description),
                ],
                Listing::Loaded(entry) => {
                    let mut text = vec![(
                        tone_of(entry.state),
                        format!("{} open", count(entry.open, "decision")),
                    )];
                    text.extend(Drift::distinct(&entry.review.reopened).take(PREVIEWED).map(
                        |drift| {
                            (
                                Tone::Bad,
                                format!("Δ {} {}", drift.field, drift.kind.phrase()),
                            )
                        },
                    ));
                    text.extend(entry.waiting.iter().take(PREVIEWED).map(
                        |question| match question {
                            Question::Route(path) => (Tone::Plain, format!("○ Route on {path}?")),
                            Question::Keep(path) => (Tone::Plain, format!("○ Keep {path}?")),
                        },
                    ));
                    text.extend([gap(), prose(&entry.subject.capability.description)]);
                    text
                }
            };
            (catalog.listings[index].name().to_owned(), text)
        }
        (Some(ListRow::Recent(n)), Some(start)) => {
            let recent = &start.recent[n];
            (
                recent.capability.name.clone(),
                vec![
                    (
                        Tone::Plain,
                        format!("An unfinished review, from {}.", recent.origin.label),
                    ),
                    gap(),
                    prose(&recent.capability.description),
                ],
            )
        }
        (Some(ListRow::Server(n)), Some(start)) => {
            let server = &start.servers[n];
            let text = vec![
                (Tone::Warning, "Opening it runs or contacts:".to_owned()),
                (Tone::Strong, server.shown()),
                gap(),
                (Tone::Quiet, format!("From {}", server.file.display())),
            ];
            (server.name.clone(), text)
        }
        _ => (
            String::new(),
            app.failure
                .iter()
                .map(|problem| (Tone::Bad, problem.to_string()))
                .collect(),
        ),
    }
}

//! The catalog and the start screen.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use crate::judge::Question;
use crate::source::Configured;
use crate::store::Recent;
use crate::text::{clip, count, one_line};
use crate::tui::keys::Action;
use crate::tui::panes::decisions::serving;
use crate::tui::panes::decisions::surprise;
use crate::tui::state::{
    App, CatalogEntry, CatalogList, Filter, ListRow, Listing, Progress, Text, TextLine, Tone,
    Treatment, wrapper_label,
};
use crate::tui::view::detail::Detail;
use crate::tui::view::paint::{self, Focus, SplitLine, badge, span};
use crate::wf::Summary;

/// A preview names no more open decisions than this.
const PREVIEWED: usize = 8;
const LONGEST_DESCRIPTION: usize = 900;
/// The widest badge and a space before it, so that what stands before the badges lines up.
const BADGE_COLUMNS: usize = 9;

pub fn tone_of(progress: Progress) -> Tone {
    match progress {
        Progress::New => Tone::Quiet,
        Progress::Underway => Tone::Warning,
        Progress::Ready | Progress::Saved => Tone::Good,
        Progress::Drifted => Tone::Bad,
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, catalog: &CatalogList) {
    let inner = paint::frame(buffer, area, &title(catalog), Focus::Here);
    let rows = catalog.rows();
    if rows.is_empty() && !catalog.is_empty() {
        paint::line(buffer, inner, &[span(Tone::Quiet, " Nothing matches.")]);
    }
    let line = |row| row_line(catalog, rows[row], inner.width);
    paint::list(buffer, area, catalog.cursor, rows.len(), Focus::Here, line);
}

fn title(catalog: &CatalogList) -> Vec<Span<'static>> {
    let name = match catalog.start() {
        Some(_) => "Start",
        None if catalog.is_wf() => "Capabilities",
        None => "Tools",
    };
    let mut title = vec![span(Tone::Strong, name)];
    if catalog.filter() != Filter::All {
        title.push(Span::raw(format!(" · {}", catalog.filter().name())));
    }
    if !catalog.query().is_empty() {
        title.push(Span::raw(format!(" · /{}", catalog.query())));
    }
    title.push(span(Tone::Quiet, " · ○ open decisions"));
    title
}

fn row_line(catalog: &CatalogList, row: ListRow, columns: u16) -> SplitLine<'_> {
    match (row, catalog.start()) {
        (ListRow::Capability(index), _) => capability_line(&catalog[index], catalog),
        (ListRow::Heading(heading), _) => SplitLine::left(vec![span(Tone::Strong, heading)]),
        (ListRow::Recent(n), Some(start)) => recent_line(&start.recent[n], columns),
        (ListRow::MoreRecent(more), _) => {
            SplitLine::left(vec![span(Tone::Quiet, format!(" … and {more} more"))])
        }
        (ListRow::Server(n), Some(start)) => server_line(&start.servers[n]),
        _ => SplitLine::default(),
    }
}

fn name_line<'a>(name: impl Into<Cow<'a, str>>) -> SplitLine<'a> {
    SplitLine::left(vec![Span::raw(" "), Span::raw(name)])
}

fn capability_line<'a>(listing: &'a Listing, catalog: &CatalogList) -> SplitLine<'a> {
    let mut line = name_line(listing.label());
    if catalog.is_choosing() {
        line.left.insert(
            0,
            match catalog.treatment(listing) {
                Treatment::Wrap => span(Tone::Good, "wrap"),
                Treatment::PassOn => span(Tone::Plain, "pass"),
                Treatment::Hide => span(Tone::Quiet, "  · "),
            },
        );
    }
    if catalog.is_hidden(listing) {
        line.right.push(span(Tone::Quiet, Treatment::Hide.name()));
        return line;
    }
    let Some(entry) = listing.entry() else {
        return line;
    };
    let (samples, usage) = (
        entry.samples.len(),
        catalog.usage.of(&entry.analysis.capability),
    );
    if usage.calls > 0 {
        let tone = if usage.hidden_failures > 0 {
            Tone::Warning
        } else {
            Tone::Good
        };
        line.left.push(span(tone, format!("  {usage}")));
    } else if samples > 0 {
        line.left
            .push(span(Tone::Good, format!("  {}", count(samples, "sample"))));
    }
    let standing = match entry.open() {
        0 => entry.progress.name().to_owned(),
        open => format!("{} ○ {open}", entry.progress.name()),
    };
    let badge = entry.confidence_in_hints().map(badge).unwrap_or_default();
    let padding = Span::raw(" ".repeat(BADGE_COLUMNS - badge.width()));
    line.right = vec![span(tone_of(entry.progress), standing), padding, badge];
    line
}

fn recent_line(recent: &Recent, columns: u16) -> SplitLine<'_> {
    let mut line = name_line(wrapper_label(&recent.tool.capability.name, recent.review()));
    let origin = paint::tail(&recent.tool.origin.label, columns / 2);
    line.right.push(span(Tone::Quiet, origin));
    line
}

fn server_line(server: &Configured) -> SplitLine<'_> {
    let mut line = name_line(&server.name);
    line.right.push(span(Tone::Quiet, server.shown()));
    line
}

/// Describes the selected row, or says why there are no rows.
pub fn preview(app: &App) -> Detail {
    let catalog = &app.catalog;
    match (catalog.selected(), catalog.start()) {
        (Some(ListRow::Capability(index)), _) => listing_preview(&catalog[index]),
        (Some(ListRow::Recent(n)), Some(start)) => recent_preview(&start.recent[n]),
        (Some(ListRow::MoreRecent(_)), _) => {
            let open = app.keymap.first(Action::Open);
            let advice = format!("{open} lists all unfinished reviews. A search finds them too.");
            Detail::new("Unfinished", vec![TextLine::plain(advice)])
        }
        (Some(ListRow::Server(n)), Some(start)) => server_preview(&start.servers[n]),
        _ => match &app.failure {
            Some(problem) => Detail::new("", vec![TextLine::bad(problem.to_string())]),
            None if catalog.is_narrowed() => {
                let back = app.keymap.first(Action::Back);
                Detail::new(
                    "",
                    vec![TextLine::plain(format!("{back} shows everything again."))],
                )
            }
            None => Detail::default(),
        },
    }
}

fn description(text: &str) -> TextLine {
    TextLine::plain(one_line(&clip(text, LONGEST_DESCRIPTION)))
}

fn listing_preview(listing: &Listing) -> Detail {
    let text = match listing {
        Listing::Summary(summary) => summary_text(summary),
        Listing::Loaded(entry) => entry_text(entry),
    };
    Detail::new(listing.label(), text)
}

fn summary_text(summary: &Summary) -> Text {
    vec![
        TextLine::quiet("Its schemas are fetched when you open it."),
        TextLine::blank(),
        description(&summary.description),
    ]
}

fn entry_text(entry: &CatalogEntry) -> Text {
    let open = match entry.review.kind.is_passed_on() {
        true if entry.open() == 0 => "Passed on as it is".to_owned(),
        _ => format!("{} open", count(entry.open(), "decision")),
    };
    let mut text = vec![TextLine::new(tone_of(entry.progress), open)];
    for drift in entry.blocked.drift.iter().take(PREVIEWED) {
        text.push(TextLine::bad(format!(
            "Δ {} {}",
            drift.place,
            drift.kind().phrase()
        )));
    }
    for found in entry.surprises.iter().take(PREVIEWED) {
        text.push(TextLine::bad(format!("Δ {}", surprise::headline(found))));
    }
    for question in entry.blocked.open.iter().take(PREVIEWED) {
        text.push(TextLine::plain(match question {
            Question::Parse => "○ Parse the text?".to_owned(),
            Question::Route(path) => format!("○ Route on {path}?"),
            Question::Keep(path) if entry.analysis.is_raw_content(path) => {
                "○ Return the text?".to_owned()
            }
            Question::Keep(path) => format!("○ Keep {path}?"),
            Question::Blocks | Question::Pages | Question::Outcomes => {
                format!("○ {}?", serving::topic(question))
            }
        }));
    }
    if let Some(confidence) = entry.confidence_in_hints() {
        let badge = confidence.name().to_uppercase();
        let reason = entry.analysis.badge_explained();
        text.push(TextLine::quiet(format!("{badge}: {reason}")));
    }
    text.push(TextLine::blank());
    let own = entry.review.description.as_deref();
    text.push(description(
        own.unwrap_or(&entry.analysis.capability.description),
    ));
    text
}

fn recent_preview(recent: &Recent) -> Detail {
    let mut text = vec![TextLine::plain(format!(
        "An unfinished review, from {}.",
        recent.tool.origin.label
    ))];
    text.extend(
        recent
            .folder()
            .map(|folder| TextLine::quiet(format!("It will be saved in {}", folder.display()))),
    );
    text.extend([
        TextLine::blank(),
        description(&recent.tool.capability.description),
    ]);
    Detail::new(&recent.tool.capability.name, text)
}

fn server_preview(server: &Configured) -> Detail {
    let text = vec![
        TextLine::warning("Opening it runs or contacts:"),
        TextLine::strong(server.shown()),
        TextLine::blank(),
        TextLine::quiet(format!("From {}", server.file.display())),
    ];
    Detail::new(&server.name, text)
}

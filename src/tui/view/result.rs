//! The pane with what the tool said.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::paint::{self, Focus, span};
use crate::capability::ERROR;
use crate::text::byte_size;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, LineMark, Marker, Tone, Work, Zoom};

/// The column for a line's mark, which says in a sign what the colour says too.
pub const GUTTER: u16 = 1;

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App, work: &Work, entry: &CatalogEntry) {
    let Some(shown) = work.result.shown().filter(|_| !area.is_empty()) else {
        return;
    };
    let mut title = vec![span(Tone::Strong, "The tool said")];
    if shown.result.outcome(&entry.subject.capability) == ERROR {
        title.push(span(Tone::Bad, " · an error"));
    }
    if !shown.result.later_pages.is_empty() {
        title.push(span(
            Tone::Quiet,
            format!(" · page 1 of {}", shown.result.pages().count()),
        ));
    }
    title.push(span(Tone::Quiet, format!(" · {}", byte_size(shown.size))));
    let inner = paint::frame(
        buffer,
        area,
        &title,
        Focus::here_if(work.zoom == Some(Zoom::Result)),
    );
    let marker = Marker {
        entry,
        kept: &work.kept,
        shown,
        spotlight: work.spotlight.as_ref(),
    };
    let has_failed = work
        .samples
        .selected()
        .and_then(|tried| tried.outcome())
        .is_none_or(|outcome| entry.review.is_failure(outcome));
    let mut notes = Vec::new();
    for (line, place) in shown
        .lines
        .iter()
        .skip(work.result.scroll())
        .zip(inner.rows())
    {
        let mark = match marker.mark(line) {
            // A failure's words are returned as its message.
            LineMark::Dropped if has_failed => LineMark::None,
            mark => mark,
        };
        if mark == LineMark::Dropped && notes.is_empty() {
            notes.push("× dropped".to_owned());
        }
        paint::line(buffer, place, &marked(&line.text, mark));
    }
    if shown.lines.len() > usize::from(inner.height) {
        let [up, down, zoom] = [Action::ResultUp, Action::ResultDown, Action::ZoomResult]
            .map(|action| app.keymap.first(action));
        notes.push(format!("{up} {down} scroll · {zoom} zoom"));
    }
    if !notes.is_empty() {
        paint::footnote(buffer, area, &notes.join(" · "));
    }
}

fn marked(text: &str, mark: LineMark) -> Vec<Span<'_>> {
    match mark {
        LineMark::None => vec![Span::raw(" "), Span::raw(text)],
        LineMark::Dropped => vec![span(Tone::Quiet, "×"), span(Tone::Quiet, text)],
        LineMark::Matched(found) => {
            let part = |range| text.get(range).unwrap_or_default();
            vec![
                span(Tone::Warning, "»"),
                Span::raw(part(0..found.start)),
                span(Tone::Warning, part(found.clone())).bold().underlined(),
                Span::raw(part(found.end..text.len())),
            ]
        }
    }
}

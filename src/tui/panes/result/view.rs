//! The pane with what the tool said.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Span;

use super::line_use::LineUse;
use super::marks::{LineMark, Marker};
use crate::capability::ERROR;
use crate::text::byte_size;
use crate::tui::keys::Action;
use crate::tui::state::{App, CatalogEntry, Tone, Work, Zoom};
use crate::tui::view::paint::{self, Focus, span};

/// The column for a line's mark, which says in a sign what the colour says too.
pub const GUTTER: u16 = 1;
pub fn draw(buffer: &mut Buffer, area: Rect, app: &App, work: &Work, entry: &CatalogEntry) {
    let Some(shown) = work.result.shown().filter(|_| !area.is_empty()) else {
        return;
    };
    let mut title = vec![span(Tone::Strong, "The tool said")];
    if shown.result.outcome(&entry.analysis.capability) == ERROR {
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
    let is_error = shown.result.outcome(&entry.analysis.capability) == ERROR;
    let mut marks = Vec::new();
    let lines = shown.lines.iter().enumerate().skip(work.result.scroll());
    for ((position, line), place) in lines.zip(inner.rows()) {
        let mark = match marker.mark(line) {
            // A failure's words are returned as its message.
            LineMark::Dropped if has_failed => LineMark::None,
            LineMark::None if !is_error => shown
                .use_at(position)
                .map_or(LineMark::None, LineMark::Used),
            mark => mark,
        };
        paint::line(buffer, place, &marked(&line.text, &mark));
        if work.result.picked() == Some(position) {
            buffer.set_style(place, Style::new().reversed());
        }
        marks.push(mark);
    }
    let mut notes = legend(&marks);
    if marks.iter().any(|mark| matches!(mark, LineMark::Used(_))) {
        notes.push(format!("{} change", app.keymap.first(Action::ChangeLine)));
    }
    if shown.lines.len() > usize::from(inner.height) {
        let [up, down, zoom] = [Action::ResultUp, Action::ResultDown, Action::ZoomResult]
            .map(|action| app.keymap.first(action));
        notes.push(format!("{up} {down} scroll · {zoom} zoom"));
    }
    paint::footnotes(buffer, area, &notes);
}

/// What each sign in view means.
fn legend(marks: &[LineMark]) -> Vec<String> {
    let uses = LineUse::ALL
        .into_iter()
        .filter(|used| marks.contains(&LineMark::Used(*used)));
    let dropped = marks
        .contains(&LineMark::Dropped)
        .then(|| "× dropped".to_owned());
    uses.map(|used| format!("{} {}", used.sign(), used.name()))
        .chain(dropped)
        .collect()
}

fn marked<'t>(text: &'t str, mark: &LineMark) -> Vec<Span<'t>> {
    match mark {
        LineMark::Used(used) => {
            let (of_sign, of_text) = match used {
                LineUse::Data => (Tone::Good, Tone::Plain),
                LineUse::Note => (Tone::Warning, Tone::Warning),
                LineUse::Skipped => (Tone::Quiet, Tone::Quiet),
                LineUse::Unread => (Tone::Bad, Tone::Bad),
            };
            vec![span(of_sign, used.sign()), span(of_text, text)]
        }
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

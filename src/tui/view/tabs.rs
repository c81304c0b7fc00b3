//! The live views: Flow, Patch, Hints, Schema and Try.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::paint::{self, Row, span};
use crate::tui::keys::Action;
use crate::tui::state::{App, Tab, Tone, Work};

/// The tab whose name is at this place on the view's upper edge.
pub fn tab_at(view: Rect, at: Position) -> Option<Tab> {
    let mut x = view.x + 2;
    Tab::ALL
        .into_iter()
        .filter(|_| view.contains(at) && at.y == view.y)
        .find(|tab| {
            x += tab.name().len() as u16 + 2;
            at.x < x
        })
}

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App, work: &Work) {
    let name = |tab: Tab| {
        if tab == work.tab {
            format!("[{}]", tab.name()).bold()
        } else {
            span(Tone::Quiet, format!(" {} ", tab.name()))
        }
    };
    let inner = paint::frame(buffer, area, &Tab::ALL.map(name), work.is_zoomed);
    let has_more = match work.tab {
        Tab::Flow => flow(buffer, inner, work),
        _ => paint::paragraph(
            buffer,
            inner,
            work.text.0.get(work.scroll..).unwrap_or_default(),
        ),
    };
    if has_more || work.scroll > 0 {
        let [up, down, zoom] =
            [Action::ViewUp, Action::ViewDown, Action::Zoom].map(|action| app.keymap.first(action));
        paint::footnote(buffer, area, &format!("{up} {down} scroll · {zoom} zoom"));
    }
}

/// The steps that the selected sample takes are marked and bold.
fn flow(buffer: &mut Buffer, area: Rect, work: &Work) -> bool {
    let lines = work.flow.get(work.scroll..).unwrap_or_default();
    for (line, place) in lines.iter().zip(area.rows()) {
        let is_on = work
            .sample()
            .is_some_and(|(_, run)| line.is_on(run.trace.as_ref()));
        let left = vec![
            span(Tone::Good, if is_on { "●" } else { " " }),
            span(Tone::Quiet, &line.rail),
            span(if is_on { Tone::Strong } else { Tone::Plain }, &line.text),
        ];
        let right: Vec<Span> = line
            .outcome
            .iter()
            .map(|outcome| span(Tone::Good, format!("──▶ {outcome}")))
            .map(|outcome| if is_on { outcome.bold() } else { outcome })
            .collect();
        // Outcomes line up in a column where there is room, and otherwise keep to the right edge.
        let wanted = (paint::width(&left) + 1)
            .max(18)
            .saturating_add(paint::width(&right));
        Row { left, right }.draw(
            buffer,
            Rect {
                width: place.width.min(wanted),
                ..place
            },
        );
    }
    lines.len() > area.height.into()
}

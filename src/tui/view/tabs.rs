//! The live views: Flow, Patch, Hints, Schema and Try.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;

use super::paint::{self, Focus, SplitLine, span};
use crate::plan::FlowLine;
use crate::tui::keys::Action;
use crate::tui::state::{App, LiveView, SampleList, Tab, Tone};

/// The first tab's name starts after the box's corner and a space.
const TITLE_INDENT: u16 = 2;
/// Each name has a bracket or a space on both sides.
const NAME_PADDING: u16 = 2;
/// Outcomes line up in this column where there is room, and otherwise keep to the right edge.
const OUTCOME_COLUMN: u16 = 18;

/// The tab whose name is at this place on the view's upper edge.
pub fn tab_at(view: Rect, at: Position) -> Option<Tab> {
    if !view.contains(at) || at.y != view.y {
        return None;
    }
    let mut end = view.x + TITLE_INDENT;
    for tab in Tab::ALL {
        end += tab.name().len() as u16 + NAME_PADDING;
        if at.x < end {
            return Some(tab);
        }
    }
    None
}

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App, view: &LiveView, samples: &SampleList) {
    let name = |tab: Tab| {
        if tab == view.tab() {
            format!("[{}]", tab.name()).bold()
        } else {
            span(Tone::Quiet, format!(" {} ", tab.name()))
        }
    };
    let inner = paint::frame(
        buffer,
        area,
        &Tab::ALL.map(name),
        Focus::here_if(view.is_zoomed),
    );
    let top = view.scroll();
    let has_more = match view.tab() {
        Tab::Flow => flow(buffer, inner, view, samples),
        _ => paint::paragraph(buffer, inner, view.text().get(top..).unwrap_or_default()),
    };
    if has_more || top > 0 {
        let [up, down, zoom] =
            [Action::ViewUp, Action::ViewDown, Action::Zoom].map(|action| app.keymap.first(action));
        paint::footnote(buffer, area, &format!("{up} {down} scroll · {zoom} zoom"));
    } else if view.preview().is_some() {
        let yes = app.keymap.first(Action::Confirm);
        paint::footnote(buffer, area, &format!("+ what {yes} would add"));
    } else if view.tab() == Tab::Flow && samples.real().next().is_some() {
        paint::footnote(buffer, area, "✓ reached by a real result");
    }
}

/// Draws the lines that fit, and says whether there are more.
fn flow(buffer: &mut Buffer, area: Rect, view: &LiveView, samples: &SampleList) -> bool {
    let lines = view.flow().iter().enumerate().skip(view.scroll());
    for ((number, line), mut place) in lines.zip(area.rows()) {
        let trace = samples.selected().map(|tried| tried.run.trace.as_ref());
        // A sample has run through the rules as they are, and says nothing of a preview's.
        let row = match view.preview() {
            Some(preview) if preview.adds(number) => flow_row(line, LineMark::Added, samples),
            None if trace.is_some_and(|trace| line.is_on(trace)) => {
                flow_row(line, LineMark::Taken, samples)
            }
            _ => flow_row(line, LineMark::None, samples),
        };
        let outcome_column = (paint::width(&row.left) + 1).max(OUTCOME_COLUMN);
        place.width = place
            .width
            .min(outcome_column.saturating_add(paint::width(&row.right)));
        row.draw(buffer, place);
    }
    view.flow().len() > view.scroll() + usize::from(area.height)
}

/// What stands out about a line of the flow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineMark {
    None,
    /// The selected sample passes it.
    Taken,
    /// A yes to the question under the cursor would add it.
    Added,
}

/// An outcome has a tick once a real result has reached it.
fn flow_row<'a>(line: &'a FlowLine, mark: LineMark, samples: &SampleList) -> SplitLine<'a> {
    let (sign, text_tone, arrow_tone) = match mark {
        LineMark::None => (" ", Tone::Plain, Tone::Good),
        LineMark::Taken => ("●", Tone::Strong, Tone::Good),
        LineMark::Added => ("+", Tone::Warning, Tone::Warning),
    };
    let mut row = SplitLine::left(vec![
        span(arrow_tone, sign),
        span(Tone::Quiet, &line.rail),
        span(text_tone, &line.text),
    ]);
    if let Some(outcome) = &line.outcome {
        let arrow = span(arrow_tone, format!("──▶ {outcome}"));
        row.right.push(if mark == LineMark::Taken {
            arrow.bold()
        } else {
            arrow
        });
        if samples.real().any(|tried| tried.outcome() == Some(outcome)) {
            row.right.push(span(Tone::Good, " ✓"));
        }
    }
    row
}

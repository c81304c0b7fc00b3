//! The live views: Text, Answer, Flow, Patch, Hints and Tool.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::state::LiveView;
use super::text::Tab;
use crate::plan::FlowLine;
use crate::tui::keys::Action;
use crate::tui::panes::samples::list::{SampleList, TriedSample};
use crate::tui::state::{App, Tone, Work, Zoom};
use crate::tui::view::paint::{self, Focus, SplitLine, span};

/// The first tab's name starts after the box's corner and a space.
const TITLE_INDENT: u16 = 2;
/// Outcomes line up in this column where there is room, and otherwise keep to the right edge.
const OUTCOME_COLUMN: u16 = 18;

/// The tab whose name is at this place on the view's upper edge.
pub fn tab_at(view: Rect, at: Position, shown: Tab) -> Option<Tab> {
    if !view.contains(at) || at.y != view.y {
        return None;
    }
    let mut end = view.x + TITLE_INDENT;
    for tab in Tab::ALL {
        end += label(tab, shown).width() as u16;
        if at.x < end {
            return Some(tab);
        }
    }
    None
}

/// With the space that parts it from the name before.
fn label(tab: Tab, shown: Tab) -> Span<'static> {
    let gap = if tab == Tab::ALL[0] { "" } else { " " };
    match tab == shown {
        true => format!("{gap}[{}]", tab.name()).bold(),
        false => span(Tone::Quiet, format!("{gap}{}", tab.name())),
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App, work: &Work) {
    let (view, samples) = (&work.view, &work.samples);
    let inner = paint::frame(
        buffer,
        area,
        &Tab::ALL.map(|tab| label(tab, view.tab())),
        Focus::here_if(work.zoom == Some(Zoom::View)),
    );
    let top = view.scroll();
    let has_more = match view.tab() {
        Tab::Flow if !work.wrapper.plan.kind.is_passed_on() => flow(buffer, inner, view, samples),
        _ => paint::paragraph(buffer, inner, view.text().get(top..).unwrap_or_default()),
    };
    let mut notes = Vec::new();
    if view.tab().shows_a_sample() && !work.wrapper.plan.kind.is_passed_on() {
        notes.extend(match samples.has_real() {
            true => work.answer_sizes.map(|sizes| sizes.to_string()),
            false => Some("of a made-up sample".to_owned()),
        });
    }
    if has_more || top > 0 {
        let [up, down, zoom] =
            [Action::ViewUp, Action::ViewDown, Action::Zoom].map(|action| app.keymap.first(action));
        notes.push(format!("{up} {down} scroll · {zoom} zoom"));
    } else if view.preview().is_some() {
        notes.push(format!(
            "+ what {} would add",
            app.keymap.first(Action::Confirm)
        ));
    } else if view.tab() == Tab::Flow && samples.has_real() {
        notes.push("✓ taken by a real result".to_owned());
    }
    paint::footnotes(buffer, area, &notes);
}

/// Draws the lines that fit, and says whether there are more.
fn flow(buffer: &mut Buffer, area: Rect, view: &LiveView, samples: &SampleList) -> bool {
    let lines = view.flow().iter().enumerate().skip(view.scroll());
    for ((number, line), mut place) in lines.zip(area.rows()) {
        let trace = samples.selected().map(|tried| tried.run.trace.as_ref());
        // A sample has run through the rules as they are, and says nothing of a preview's.
        let mark = match view.preview() {
            Some(preview) if preview.adds(number) => LineMark::Added,
            None if trace.is_some_and(|trace| line.is_on(trace)) => LineMark::Taken,
            _ => LineMark::None,
        };
        let mut row = flow_row(line, mark);
        let is_taken = |tried: &TriedSample| {
            line.outcome.as_deref() == tried.outcome() && line.is_on(tried.run.trace.as_ref())
        };
        if line.outcome.is_some() && view.preview().is_none() && samples.real().any(is_taken) {
            row.right.push(span(Tone::Good, " ✓"));
        }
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

fn flow_row(line: &FlowLine, mark: LineMark) -> SplitLine<'_> {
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
    }
    row
}

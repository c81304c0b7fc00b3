//! The Samples pane. It lies under the others, and is in view while they have the focus.

pub mod evidence;
pub mod keys;
pub mod list;
pub mod teaching;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::samples::list::TriedSample;
use super::{Pane, PaneDefinition, decisions};
use crate::samples::SampleKind;
use crate::tui::Keymap;
use crate::tui::keys::Action::*;
use crate::tui::keys::Scope;
use crate::tui::state::{App, CatalogEntry, Progress, Tone, Work};
use crate::tui::view::detail::Detail;
use crate::tui::view::footer::OfferedActions;
use crate::tui::view::paint::{self, Focus, SplitLine, span};

pub const DEFINITION: PaneDefinition = PaneDefinition {
    scope: Scope::Samples,
    on_action: keys::on_samples,
    draw: decisions::draw,
    detail,
    offered,
};

pub fn draw(buffer: &mut Buffer, area: Rect, work: &Work) {
    let focus = Focus::here_if(work.pane == Pane::Samples);
    let legend = match work.samples.real().any(|tried| tried.named.is_some()) {
        true => " · ✓ kept as a test",
        false if work.samples.has_real() => "",
        false => " · ~ made up",
    };
    let title = [span(Tone::Strong, "Samples"), span(Tone::Quiet, legend)];
    paint::frame(buffer, area, &title, focus);
    let samples = work.samples.all();
    let line = |row: usize| match work.wrapper.plan.kind.is_passed_on() {
        true => SplitLine::left(vec![Span::raw(&samples[row].sample.name)]),
        false => sample_line(&samples[row]),
    };
    paint::list(
        buffer,
        area,
        work.samples.cursor,
        samples.len(),
        focus,
        line,
    );
}

fn sample_line(tried: &TriedSample) -> SplitLine<'_> {
    let mark = match tried.sample.kind {
        SampleKind::Generated => span(Tone::Quiet, "~ "),
        _ if tried.doubt.is_some() => span(Tone::Warning, "! "),
        _ if !tried.differences.is_empty() => span(Tone::Warning, "Δ "),
        _ if tried.sample.expected.is_some() => span(Tone::Good, "✓ "),
        _ => Span::raw("  "),
    };
    let outcome = tried.run.outcome_words();
    let tone = match tried.run.outcome() {
        None => Tone::Bad,
        _ if tried.doubt.is_some() => Tone::Warning,
        _ => Tone::Good,
    };
    SplitLine {
        left: vec![mark, Span::raw(&tried.sample.name)],
        right: vec![span(tone, format!("→ {outcome}"))],
    }
}

fn detail(keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let selected = work.samples.selected();
    selected
        .map(|tried| evidence::sample(tried, keymap, entry))
        .unwrap_or_default()
}

fn offered(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    OfferedActions::default()
        .then_if(
            work.samples.has_real() && !entry.review.kind.is_passed_on(),
            NameSample,
        )
        .then_if(app.catalog.server.is_some(), QuickCall)
        .then(&[Back])
        .then_if(entry.progress == Progress::Ready, Save)
        .then_if(entry.progress == Progress::Saved, Quit)
        .then(&[LoadSample, PasteSample])
}

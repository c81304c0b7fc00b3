//! The headers and the status line.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;

use super::paint;
use super::paint::{RIGHT_SIDE, SplitLine, badge, span, width};
use crate::text::{byte_size, count};
use crate::tui::keys::Action;
use crate::tui::panes::samples::evidence::{doubt_note, no_result_note};
use crate::tui::panes::tools::view::tone_of;
use crate::tui::state::{
    App, CatalogEntry, CatalogList, Job, Progress, Text, TextLine, Tone, Treatment, Work,
    wrapper_label,
};

const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
const PROGRAM: &str = " wrapwright ";
/// The columns that are left free between the source's label and the tally.
const GAP: u16 = 2;

pub fn list_header(buffer: &mut Buffer, area: Rect, catalog: &CatalogList) {
    if catalog.is_choosing() {
        return choosing_header(buffer, area, catalog);
    }
    let right = tally(catalog);
    let room = area
        .width
        .saturating_sub(PROGRAM.len() as u16 + GAP + width(&right));
    let label = match catalog.start() {
        Some(_) => "pick something to wrap".to_owned(),
        None => paint::tail(&catalog.label, room),
    };
    let left = vec![span(Tone::Strong, PROGRAM), Span::raw(label)];
    SplitLine { left, right }.draw(buffer, area);
}

fn choosing_header(buffer: &mut Buffer, area: Rect, catalog: &CatalogList) {
    let counts = Treatment::ALL
        .map(|treatment| format!("{} {}", catalog.count_treated(treatment), treatment.name()));
    let sizes = catalog.sizes();
    let sizes = format!(
        " · list {} → {}",
        byte_size(sizes.before),
        byte_size(sizes.after)
    );
    let left = vec![
        Span::raw(" "),
        span(Tone::Strong, counts.join(" · ")),
        Span::raw(sizes),
    ];
    let mut line = SplitLine {
        left,
        right: tally(catalog),
    };
    // The rows show what the tally says, but only the header has the sizes.
    while !line.fits(area.width) && !line.right.is_empty() {
        line.right.drain(..line.right.len().min(2));
    }
    line.draw(buffer, area);
}

fn tally(catalog: &CatalogList) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    for progress in [Progress::Drifted, Progress::Underway, Progress::Ready] {
        let gone = if progress == Progress::Drifted {
            catalog.reviews_of_gone_tools
        } else {
            0
        };
        let number = catalog.count(progress) + gone;
        if number > 0 {
            spans.push(span(
                tone_of(progress),
                format!("{number} {}", progress.name()),
            ));
            spans.push(Span::raw(" · "));
        }
    }
    let saved = catalog.count(Progress::Saved);
    spans.push(Span::raw(format!(
        "{saved} of {} saved ",
        catalog.count_offered()
    )));
    spans
}

pub fn review_header(
    buffer: &mut Buffer,
    area: Rect,
    app: &App,
    work: &Work,
    entry: &CatalogEntry,
) {
    let questions = work.decisions.questions();
    let decided = questions.saturating_sub(entry.open());
    let mut line = SplitLine {
        left: vec![
            Span::raw(" "),
            span(
                Tone::Strong,
                wrapper_label(&entry.review.capability, &entry.review),
            ),
        ],
        right: vec![
            Span::raw(format!(" {decided} of {questions} decided · ")),
            standing(entry),
            Span::raw(" "),
        ],
    };
    let all = app.catalog.count_offered();
    if all > 1 {
        let settled = app.catalog.count(Progress::Ready) + app.catalog.count(Progress::Saved);
        let left = all - settled;
        line.left
            .push(span(Tone::Quiet, format!("  {left} left to review  ")));
        if !line.fits(area.width) {
            line.left.pop();
        }
    }
    if let Some(confidence) = entry.confidence_in_hints() {
        let reason = entry.analysis.badge_reason().in_brief();
        line.right.splice(
            ..0,
            [span(Tone::Quiet, format!("{reason} ")), badge(confidence)],
        );
        if !line.fits(area.width) {
            line.right.remove(0);
        }
    }
    // On a narrow screen, whether it can be saved matters most.
    if !line.fits(area.width) && width(&line.right) > RIGHT_SIDE.of(area.width) {
        line.right = vec![standing(entry), Span::raw(" ")];
    }
    line.draw(buffer, area);
}

fn standing(entry: &CatalogEntry) -> Span<'static> {
    match entry.progress {
        _ if entry.is_open_elsewhere => span(Tone::Warning, "open in another window"),
        _ if entry.is_unkept => span(Tone::Bad, "NOT KEPT"),
        Progress::Saved => span(Tone::Good, "saved"),
        Progress::Ready => span(Tone::Good, "ready to save"),
        Progress::Drifted => span(Tone::Bad, "drifted · save locked"),
        Progress::New | Progress::Underway => span(Tone::Warning, "save locked"),
    }
}

pub fn status(app: &App) -> Text {
    let mut text = Text::new();
    text.extend(app.jobs.current().map(|job| job_line(app, job)));
    text.extend(
        app.alert
            .clone()
            .or_else(|| app.message.clone())
            .or_else(|| doubt_note(app))
            .or_else(|| offer_to_share(app))
            .or_else(|| no_result_note(app)),
    );
    text
}

fn job_line(app: &App, job: &Job) -> TextLine {
    let spinner = SPINNER[job.ticks % SPINNER.len()];
    let cancel = app.keymap.first(Action::Back);
    TextLine::strong(format!("{spinner} {}… {cancel} cancels", job.label))
}

fn offer_to_share(app: &App) -> Option<TextLine> {
    let shareable = app.work.as_ref()?.shareable;
    if shareable == 0 || app.dialog.is_some() {
        return None;
    }
    let others = count(shareable, "other tool");
    let share = app.keymap.first(Action::Share);
    Some(TextLine::warning(format!(
        "The same decision fits {others}: {share} shows which, and asks."
    )))
}

//! The header, the status line and the footer of keys that work now.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::paint::{Row as Line, badge, span, width};
use crate::review::{Item, Question};
use crate::text::count;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Dialog, Entry, Pane, Row, State, Text, Tone, Work};

const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

pub fn review_header(buffer: &mut Buffer, area: Rect, app: &App, work: &Work, entry: &Entry) {
    let standing = match entry.state {
        _ if entry.is_unkept => span(Tone::Bad, "NOT KEPT"),
        State::Saved => span(Tone::Good, "saved"),
        State::Ready => span(Tone::Good, "ready to save"),
        State::Drifted => span(Tone::Bad, "drifted · save locked"),
        _ => span(Tone::Warning, "save locked"),
    };
    let mut right = vec![badge(entry.subject.confidence())];
    right.extend([
        Span::raw(format!(
            " {} of {} decided · ",
            work.questions.saturating_sub(entry.open),
            work.questions
        )),
        standing,
        Span::raw(" "),
    ]);
    let mut left = vec![Span::raw(" "), span(Tone::Strong, &entry.review.capability)];
    let all = app.catalog.listings.len();
    if all > 1 {
        left.push(span(
            Tone::Quiet,
            format!(
                "  {}/{all} done",
                app.catalog.count(State::Ready) + app.catalog.count(State::Saved)
            ),
        ));
    }
    if width(&left).saturating_add(width(&right)) >= area.width {
        left.truncate(2);
    }
    // On a narrow screen, whether it can be saved matters most.
    if width(&right) > area.width * 11 / 20
        && width(&left).saturating_add(width(&right)) >= area.width
    {
        right.drain(..2);
    }
    Line { left, right }.draw(buffer, area);
}

pub fn status(app: &App) -> Text {
    let key = |action| app.keymap.first(action);
    let job = app.job.as_ref().map(|job| {
        (
            Tone::Strong,
            format!(
                "{} {}… {} cancels",
                SPINNER[job.ticks % SPINNER.len()],
                job.label,
                key(Action::Back)
            ),
        )
    });
    let offer = app
        .work
        .as_ref()
        .filter(|work| work.shareable > 0 && app.message.is_none() && app.dialog.is_none())
        .map(|work| {
            (
                Tone::Warning,
                format!(
                    "The same is still open in {}: {} shows which, and shares.",
                    count(work.shareable, "other capability"),
                    key(Action::Share)
                ),
            )
        });
    job.into_iter()
        .chain(app.message.clone())
        .chain(offer)
        .collect()
}

/// The actions to mention, most useful first.
fn offered(app: &App) -> Vec<Action> {
    use Action::*;
    let when = |applies: bool, action| applies.then_some(action);
    let Some((work, entry)) = app.open() else {
        let catalog = &app.catalog;
        if catalog.listings.is_empty() {
            return vec![Fetch, Log];
        }
        let can_go_back =
            !catalog.query.is_empty() || app.options.has_start && catalog.start.is_none();
        let maybe = [
            when(can_go_back, Back),
            when(catalog.count(State::Ready) > 0, SaveAll),
            when(catalog.is_wf(), OpenWorkspace),
            when(catalog.is_wf(), Fetch),
        ];
        return [Open, Search, Filter]
            .into_iter()
            .chain(maybe.into_iter().flatten())
            .chain([Next])
            .chain(when(!app.log.is_empty(), Log))
            .collect();
    };
    let is_done = entry.open == 0;
    let own = match (&work.pane, work.row()) {
        _ if work.is_zoomed => return vec![Zoom, NextView, Down, Up, Copy],
        (Pane::Decisions, Some(Row::Question(Item { question, resolved }))) => match question {
            Question::Route(_) if *resolved => vec![Edit, Reject, Swap],
            Question::Route(_) => vec![Confirm, Reject, Edit],
            Question::Keep(path) => {
                let is_object = entry
                    .subject
                    .outputs
                    .get(path)
                    .is_some_and(|field| field.member_count() > 0);
                [Confirm, Reject]
                    .into_iter()
                    .chain(when(is_object, Unwrap))
                    .chain([Edit])
                    .collect()
            }
        },
        (Pane::Decisions, Some(Row::Drift(_))) => vec![Confirm, Reject, Edit],
        (Pane::Decisions, Some(Row::Setting(_))) => vec![Edit],
        (Pane::Decisions, _) => Vec::new(),
        (Pane::Outputs, _) => {
            return vec![
                Back,
                Keep,
                Drop,
                Rename,
                UnwrapField,
                AddRule,
                FindField,
                Expand,
                Undo,
                Save,
            ];
        }
        (Pane::Inputs, _) => return vec![Back, Pin, Hide, RenameInput, PassOn, Undo, Save],
        (Pane::Rule(_), _) => {
            return vec![
                FinishRule,
                NameOutcome,
                AddValue,
                Group,
                GroupAll,
                RemoveValue,
                Back,
                Undo,
            ];
        }
        (Pane::Samples, _) => {
            return vec![
                Back,
                Arguments,
                LoadSample,
                PasteSample,
                EditSample,
                PinSample,
                Zoom,
                NextView,
            ];
        }
        (Pane::Form, _) => {
            return [Back, SetArgument]
                .into_iter()
                .chain(when(app.catalog.server.is_some(), Call))
                .chain([RawArguments, ClearArgument])
                .collect();
        }
    };
    let first = [
        when(is_done, Save),
        when(is_done && app.catalog.is_wf(), Publish),
        when(work.shareable > 0, Share),
    ];
    let then = [
        when(!app.undo.is_empty(), Undo),
        when(!is_done, Save),
        Some(OpenSamples),
        Some(NextView),
        Some(OpenOutputs),
        Some(OpenInputs),
    ];
    let last = [
        when(app.catalog.listings.len() > 1, Back),
        when(entry.review.rules.len() > 1, RuleUp),
        when(is_done, Apply),
        Some(Zoom),
    ];
    first
        .into_iter()
        .flatten()
        .chain(own)
        .chain(then.into_iter().chain(last).flatten())
        .collect()
}

pub fn footer(buffer: &mut Buffer, area: Rect, app: &App) {
    let hint = |key: String, label: &'static str| {
        vec![
            Span::raw(" "),
            key.bold(),
            span(Tone::Quiet, format!(" {label} ")),
        ]
    };
    let of = |action: Action| hint(app.keymap.first(action), action.binding().label);
    let (wanted, always): (Vec<_>, Vec<_>) = match &app.dialog {
        Some(Dialog::Prompt(prompt)) => {
            let verb = if matches!(prompt.ask, Ask::Search) {
                "open"
            } else {
                "accept"
            };
            (
                vec![hint("enter".into(), verb), hint("esc".into(), "cancel")],
                Vec::new(),
            )
        }
        Some(Dialog::Page { then: Some(_), .. }) => {
            ([Action::Yes, Action::No].map(of).into(), Vec::new())
        }
        Some(Dialog::Page { .. }) => (
            [Action::Back, Action::Down, Action::Up].map(of).into(),
            Vec::new(),
        ),
        Some(Dialog::Menu { .. }) => ([Action::Choose, Action::Back].map(of).into(), Vec::new()),
        Some(Dialog::Share { .. }) => (
            [Action::Yes, Action::No, Action::Toggle].map(of).into(),
            Vec::new(),
        ),
        None => (
            offered(app).into_iter().map(of).collect(),
            [Action::Help, Action::Quit].map(of).concat(),
        ),
    };
    let mut room = area.width.saturating_sub(width(&always));
    let fitting = wanted.into_iter().take_while(|hint| {
        room.checked_sub(width(hint))
            .inspect(|left| room = *left)
            .is_some()
    });
    super::paint::line(
        buffer,
        area,
        &fitting.flatten().chain(always).collect::<Vec<_>>(),
    );
}

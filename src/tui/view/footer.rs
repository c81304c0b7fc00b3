//! The footer, which names the keys that work now. The most useful come first, and as many as fit are shown.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::paint::{self, span, width};
use crate::judge::{Item, Question};
use crate::schema::{Field, JsonType, Types};
use crate::tui::keys::Action::*;
use crate::tui::keys::Action::{self};
use crate::tui::state::{
    App, Ask, CatalogEntry, DecisionRow, Dialog, Pane, Progress, Prompt, Tone, Work,
    holder_of_children,
};
use crate::wrapper::can_be_served;

const ALWAYS: &[Action] = &[Help, Quit];
const WHEN_ZOOMED: &[Action] = &[Zoom, NextView, Down, Up, Copy];
const IN_INPUTS: &[Action] = &[Back, Pin, Hide, RenameInput, PassOn, Undo, Save];
const IN_RULE: &[Action] = &[
    FinishRule,
    NameOutcome,
    AddValue,
    ChangeTest,
    RemoveValue,
    Group,
    GroupAll,
    CaseUp,
    Back,
    Undo,
];
const IN_SAMPLES: &[Action] = &[
    LoadSample,
    PinSample,
    PasteSample,
    Arguments,
    EditSample,
    ToggleFailure,
    Zoom,
    NextView,
];

/// A key and its label.
type KeyHint = [Span<'static>; 3];

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App) {
    let wanted = match &app.dialog {
        Some(Dialog::Prompt(prompt)) => prompt_hints(prompt),
        Some(Dialog::Page(page)) if page.on_yes.is_some() => hints(app, &[Yes, No]),
        Some(Dialog::Page(_)) => hints(app, &[Back, Down, Up]),
        Some(Dialog::Menu(menu)) if menu.has_ticks() => hints(app, &[Toggle, Back]),
        Some(Dialog::Menu(_)) => hints(app, &[Choose, Back]),
        Some(Dialog::Share(_)) => hints(app, &[Yes, No, Toggle]),
        None => hints(app, &offered(app).0),
    };
    let always = match app.dialog {
        Some(_) => Vec::new(),
        None => hints(app, ALWAYS).concat(),
    };
    let mut room = area.width.saturating_sub(width(&always));
    let mut spans = Vec::new();
    for hint in wanted {
        let Some(left) = room.checked_sub(width(&hint)) else {
            break;
        };
        room = left;
        spans.extend(hint);
    }
    spans.extend(always);
    paint::line(buffer, area, &spans);
}

fn hint(key: String, label: &str) -> KeyHint {
    [
        Span::raw(" "),
        key.bold(),
        span(Tone::Quiet, format!(" {label} ")),
    ]
}

fn hints(app: &App, actions: &[Action]) -> Vec<KeyHint> {
    let hint_for = |action: &Action| hint(app.keymap.first(*action), action.binding().label);
    actions.iter().map(hint_for).collect()
}

/// A prompt's keys are fixed, since any other key may be text.
fn prompt_hints(prompt: &Prompt) -> Vec<KeyHint> {
    let verb = match prompt.ask {
        Ask::Search => "open",
        _ => "accept",
    };
    let mut hints = vec![hint("enter".into(), verb), hint("esc".into(), "cancel")];
    match prompt.ask {
        Ask::Case(_) => hints.push(hint("tab".into(), "another kind of test")),
        Ask::CallArgument(_) => hints.push(hint("tab".into(), "another argument")),
        _ => {}
    }
    hints
}

/// The actions to mention, in order.
#[derive(Default)]
struct OfferedActions(Vec<Action>);

impl OfferedActions {
    fn of(actions: &[Action]) -> Self {
        Self(actions.to_vec())
    }

    fn then(mut self, actions: &[Action]) -> Self {
        self.0.extend(actions);
        self
    }

    fn then_if(self, applies: bool, action: Action) -> Self {
        if applies { self.then(&[action]) } else { self }
    }
}

fn offered(app: &App) -> OfferedActions {
    let Some((work, entry)) = app.open() else {
        return in_list(app);
    };
    match work.pane {
        _ if work.view.is_zoomed => OfferedActions::of(WHEN_ZOOMED),
        Pane::Decisions => in_decisions(app, work, entry),
        Pane::Outputs => in_outputs(work, entry),
        Pane::Inputs => OfferedActions::of(IN_INPUTS),
        Pane::Rule(_) => OfferedActions::of(IN_RULE),
        Pane::Samples => in_samples(app, work),
        Pane::Form => in_form(app),
    }
}

fn in_list(app: &App) -> OfferedActions {
    let catalog = &app.catalog;
    if catalog.is_empty() {
        return OfferedActions::of(&[Fetch, Log]);
    }
    let has_left_start = app.options.has_start && catalog.start().is_none();
    OfferedActions::of(&[Open, Search, Filter])
        .then_if(!catalog.query().is_empty() || has_left_start, Back)
        .then_if(catalog.count(Progress::Ready) > 0, SaveAll)
        .then_if(catalog.is_wf(), OpenWorkspace)
        .then_if(catalog.is_wf(), Fetch)
        .then(&[Next])
        .then_if(!app.log.is_empty(), Log)
        .then(&[AnotherWrapper])
}

fn in_outputs(work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let subject = &entry.subject;
    let Some(path) = work.tree.selected() else {
        return OfferedActions::of(&[Back, FindField]);
    };
    let types = subject.field(path).map_or(Types::ANY, Field::types);
    let holder = holder_of_children(subject, path);
    let is_servable = can_be_served(subject);
    OfferedActions::of(&[Back, Keep, Drop, Rename])
        .then_if(holder.is_some() && !work.tree.is_expanded(path), Expand)
        .then_if(
            is_servable && (types.is(JsonType::Array) || path.is_in_list()),
            Limit,
        )
        .then_if(holder.as_ref() == Some(path), UnwrapField)
        .then_if(!path.is_in_list(), AddRule)
        .then(&[FindField])
        .then_if(
            is_servable && types.is(JsonType::String) && !path.is_in_list(),
            ParseField,
        )
        .then(&[Undo, Save])
}

fn in_samples(app: &App, work: &Work) -> OfferedActions {
    let is_real = work.samples.selected().is_some_and(|tried| tried.is_real());
    OfferedActions::of(&[Back])
        .then_if(is_real, NameSample)
        .then_if(app.catalog.server.is_some(), QuickCall)
        .then(IN_SAMPLES)
}

fn in_form(app: &App) -> OfferedActions {
    OfferedActions::of(&[Back, SetArgument])
        .then_if(app.catalog.server.is_some(), Call)
        .then(&[RawArguments, ClearArgument])
}

fn in_decisions(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let is_done = entry.open() == 0;
    OfferedActions::default()
        .then_if(is_done, Save)
        .then_if(is_done && app.catalog.is_wf(), Publish)
        .then_if(work.shareable > 0, Share)
        .then(on_selected_row(work, entry))
        .then_if(app.history.can_undo(), Undo)
        .then_if(!is_done, Save)
        .then(&[OpenSamples, NextView, OpenOutputs, OpenInputs])
        .then_if(app.catalog.len() > 1, Back)
        .then_if(entry.review.rules.len() > 1, RuleUp)
        .then_if(is_done, Apply)
        .then(&[Zoom, AnotherWrapper])
}

fn on_selected_row(work: &Work, entry: &CatalogEntry) -> &'static [Action] {
    match work.decisions.selected() {
        Some(DecisionRow::Question(item)) => on_question(item, entry),
        Some(DecisionRow::Drift(_)) => &[Confirm, Reject, Edit],
        Some(DecisionRow::Setting(_)) => &[Edit],
        Some(DecisionRow::Warning(warning))
            if warning.kind.is_of_wf() && can_be_served(&entry.subject) =>
        {
            &[SwitchRunsOn]
        }
        Some(DecisionRow::Warning(_) | DecisionRow::Gap) | None => &[],
    }
}

fn on_question(item: &Item, entry: &CatalogEntry) -> &'static [Action] {
    let is_object = |path| {
        let field = entry.subject.field(path);
        field.is_some_and(|field| field.member_count() > 0)
    };
    let is_parsed_content =
        |path| entry.review.parse.is_some() && entry.subject.is_raw_content(path);
    match &item.question {
        Question::Route(_) if item.resolved => &[Edit, Reject, Swap],
        Question::Keep(path) if is_parsed_content(path) => &[Confirm, RenameOutput, Edit, Reject],
        Question::Keep(path) if is_object(path) => &[Confirm, Reject, Unwrap, Edit],
        Question::Parse | Question::Route(_) | Question::Keep(_) => &[Confirm, Reject, Edit],
    }
}

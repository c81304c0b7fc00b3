//! The footer, which names the few keys that are most useful now. The menu of actions has the rest.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::paint;
use super::paint::{span, width};
use crate::schema::{Field, JsonType, Types};
use crate::tui::Keymap;
use crate::tui::keys::Action::{self, *};
use crate::tui::state::{
    App, CatalogEntry, DecisionRow, Pane, Progress, Tone, Work, holder_of_children,
};
use crate::wrapper::can_be_served;

/// Beside the key for the menu of actions.
const MOST_KEYS: usize = 5;
const IN_RULE: &[Action] = &[FinishRule, NameOutcome, AddValue, RemoveValue, Back];

#[derive(Clone)]
pub struct KeyHint {
    key: String,
    label: &'static str,
}

impl KeyHint {
    pub fn new(key: impl Into<String>, label: &'static str) -> Self {
        Self {
            key: key.into(),
            label,
        }
    }

    pub fn of(keymap: &Keymap, actions: &[Action]) -> Vec<Self> {
        let hint = |action: &Action| Self::new(keymap.first(*action), action.binding().label);
        actions.iter().map(hint).collect()
    }

    fn spans(self) -> [Span<'static>; 3] {
        [
            Span::raw(" "),
            self.key.bold(),
            span(Tone::Quiet, format!(" {} ", self.label)),
        ]
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App) {
    let (wanted, always) = match &app.dialog {
        Some(dialog) => (dialog.key_hints(&app.keymap), Vec::new()),
        None => (
            KeyHint::of(&app.keymap, &offered(app).0),
            KeyHint::of(&app.keymap, &[Help]),
        ),
    };
    let always = Vec::from_iter(always.into_iter().flat_map(KeyHint::spans));
    let mut room = area.width.saturating_sub(width(&always));
    let mut spans = Vec::new();
    for hint in wanted.into_iter().take(MOST_KEYS).map(KeyHint::spans) {
        let Some(left) = room.checked_sub(width(&hint)) else {
            break;
        };
        room = left;
        spans.extend(hint);
    }
    spans.extend(always);
    paint::line(buffer, area, &spans);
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
        _ if work.result.picked().is_some() => {
            OfferedActions::of(&[ChangeLine, Down, Up, Back, Undo])
        }
        _ if work.zoom.is_some() => OfferedActions::of(&[Back, Down, Up, NextView]),
        Pane::Decisions => in_decisions(app, work, entry),
        Pane::Outputs => in_outputs(work, entry),
        Pane::Inputs => in_inputs(app, work, entry),
        Pane::Rule(_) => OfferedActions::of(IN_RULE),
        Pane::Samples => in_samples(app, work, entry),
        Pane::Form => in_form(app),
    }
}

fn in_list(app: &App) -> OfferedActions {
    let catalog = &app.catalog;
    if catalog.is_empty() {
        return OfferedActions::of(&[Fetch, Log, Quit]);
    }
    let has_left_start = app.options.has_start && catalog.start().is_none();
    let marks: &[Action] = if app.can_choose_tools() {
        &[MarkToWrap, MarkToPassOn]
    } else {
        &[]
    };
    OfferedActions::of(&[Open, Search])
        .then(marks)
        .then_if(catalog.is_narrowed(), Back)
        .then_if(catalog.count(Progress::Ready) > 0, SaveAll)
        .then_if(app.can_make_client_entry(), Action::ClientEntry)
        .then_if(has_left_start && !catalog.is_narrowed(), Back)
        .then(&[Quit, Filter])
}

fn in_outputs(work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let analysis = &entry.analysis;
    let Some(path) = work.tree.selected() else {
        return OfferedActions::of(&[Back, FindField]);
    };
    let types = analysis.field(path).map_or(Types::ANY, Field::types);
    let holder = holder_of_children(analysis, path);
    let is_servable = can_be_served(analysis);
    OfferedActions::of(&[Keep, Drop])
        .then_if(holder.is_some() && !work.tree.is_expanded(path), Expand)
        .then(&[Back])
        .then_if(
            is_servable && (types.is(JsonType::Array) || path.is_in_list()),
            Compute,
        )
        .then_if(!path.is_in_list(), AddRule)
        .then(&[Rename, FindField])
}

fn in_samples(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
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

fn in_inputs(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let shaping = work
        .inputs
        .selected()
        .and_then(|name| entry.review.inputs.get(name));
    let has_value = shaping.is_some_and(|shaping| shaping.own_value().is_some());
    OfferedActions::default()
        .then_if(has_value && app.catalog.len() > 1, GiveToAll)
        .then_if(shaping.is_some(), PassOn)
        .then(&[Pin, SetDefault, Back, Hide, RenameInput])
}

fn in_form(app: &App) -> OfferedActions {
    OfferedActions::of(&[Back, SetArgument])
        .then_if(app.catalog.server.is_some(), Call)
        .then(&[RawArguments, ClearArgument])
}

fn in_decisions(app: &App, work: &Work, entry: &CatalogEntry) -> OfferedActions {
    let is_done = entry.open() == 0;
    let needs_a_call = app.catalog.server.is_some() && !work.samples.has_real();
    let on_row = on_selected_row(work, entry);
    let others_are_ready = app.catalog.is_choosing() && app.catalog.count(Progress::Ready) > 0;
    OfferedActions::default()
        .then_if(
            entry.progress == Progress::Saved && others_are_ready,
            SaveAll,
        )
        .then_if(
            entry.progress == Progress::Saved && app.can_make_client_entry(),
            Action::ClientEntry,
        )
        .then_if(entry.progress == Progress::Saved, Quit)
        .then_if(entry.progress == Progress::Ready, Save)
        .then_if(is_done && app.catalog.is_wf(), Publish)
        .then_if(is_done && work.shareable > 0, Share)
        .then(if is_done { &[Edit] } else { on_row })
        .then(&[if needs_a_call { QuickCall } else { OpenSamples }])
        .then_if(!is_done, Save)
        .then(&[if entry.review.kind.is_passed_on() {
            OpenInputs
        } else {
            OpenOutputs
        }])
        .then_if(app.history.can_undo(), Undo)
        .then(&[NextView])
}

fn on_selected_row(work: &Work, entry: &CatalogEntry) -> &'static [Action] {
    match work.decisions.selected() {
        Some(DecisionRow::Question(_) | DecisionRow::Drift(_)) => &[Confirm, Reject, Edit],
        Some(DecisionRow::Settings | DecisionRow::Setting(_)) => &[Edit],
        Some(DecisionRow::Warning(warning))
            if warning.kind.is_of_wf() && can_be_served(&entry.analysis) =>
        {
            &[SwitchRunsOn]
        }
        Some(DecisionRow::Warning(_)) | None => &[],
    }
}

//! The menu of all that can be done here.

use super::client_entry::can_make_client_entry;
use crate::judge::Question;
use crate::tui::dialogs::{Menu, MenuItem};
use crate::tui::keys::{Action, KeyBinding, Scope, TABLE};
use crate::tui::panes::Pane;
use crate::tui::panes::decisions::rows::DecisionRow;
use crate::tui::panes::tools::choosing::{can_choose_tools, needs_a_wrapper};
use crate::tui::state::{App, Tone};
use crate::wrapper::can_be_served;

/// Those that work here come first, and then those of the panes that one key opens.
pub fn show_actions(app: &mut App) {
    let here = app.scope();
    let mut bindings = Vec::from_iter(
        TABLE
            .iter()
            .filter(|binding| is_possible(app, binding.action)),
    );
    bindings.sort_by_key(|binding| (binding.scope != here, !here.includes(binding.scope)));
    let items = bindings
        .into_iter()
        .filter_map(|binding| action_item(app, binding))
        .collect();
    Menu::new("What do you want to do? Type to search", items)
        .for_searching()
        .open(app);
}

fn action_item(app: &App, binding: &'static KeyBinding) -> Option<MenuItem> {
    let action = binding.action;
    let key = app
        .keymap
        .keys(action)
        .first()
        .map(ToString::to_string)
        .unwrap_or_default();
    if app.scope().includes(binding.scope) {
        return Some(
            MenuItem::anywhere(binding.help, move |app| app.act(action))
                .with_keys(key, binding.label),
        );
    }
    let (pane, opener, row) = match binding.scope {
        Scope::Samples => (Pane::Samples, Action::OpenSamples, None),
        Scope::Fields => (Pane::Fields, Action::OpenOutputs, Some("a field")),
        Scope::Inputs => (Pane::Inputs, Action::OpenInputs, Some("an input")),
        _ => return None,
    };
    let keys = format!("{} {key}", app.keymap.first(opener));
    // The selected sample is in view already, but no field or input is acted on unseen.
    let go_there = move |app: &mut App| {
        app.in_review(|open| open.show(pane));
        match row {
            Some(row) => app.say(Tone::Plain, format_args!("Move to {row}, and press {key}.")),
            None => app.act(action),
        }
    };
    let can_open = app.work.is_some() && is_possible(app, opener);
    can_open.then(|| MenuItem::anywhere(binding.help, go_there).with_keys(keys, binding.label))
}

fn is_possible(app: &App, action: Action) -> bool {
    use Action::*;
    let open = app.open();
    let row = open.and_then(|(work, _)| work.decisions.selected());
    let question = row.and_then(DecisionRow::question);
    let has_real_sample = open.is_some_and(|(work, _)| work.samples.has_real());
    match action {
        _ if needs_a_wrapper(app, action) => false,
        MarkToWrap | MarkToPassOn | MarkToHide | MarkAll => can_choose_tools(app),
        ClientEntry => can_make_client_entry(app),
        Help | Interrupt | Down | Up | PageDown | PageUp | First | Last => false,
        Confirm | Reject => {
            question.is_some()
                || matches!(row, Some(DecisionRow::Drift(_) | DecisionRow::Surprise(_)))
        }
        Swap | RuleUp | RuleDown => matches!(question, Some(Question::Route(_))),
        Unwrap | RenameOutput | ComputeOutput => matches!(question, Some(Question::Keep(_))),
        Apply | Publish | RunOnWf => open.is_some_and(|(_, entry)| entry.is_wf_in_play()),
        ParseText => open.is_some_and(|(_, entry)| can_be_served(&entry.analysis)),
        OnlyFailures => open.is_some_and(|(_, entry)| entry.answers_in_text()),
        HandOver => open.is_some_and(|(_, entry)| entry.can_be_handed_over()),
        OpenWorkspace => app.catalog.is_wf(),
        Fetch => app.catalog.is_wf() || app.catalog.is_empty(),
        Call | QuickCall => app.catalog.server.is_some(),
        NameSample | PinSample | RemoveSample | ResultDown | ResultUp | ZoomResult => {
            has_real_sample
        }
        TakeOver => open.is_some_and(|(_, entry)| entry.unclaimed.is_some()),
        Share => open.is_some_and(|(work, _)| work.shareable > 0),
        _ => true,
    }
}

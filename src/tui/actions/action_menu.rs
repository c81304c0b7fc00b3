//! The menu of all that can be done here.

use super::refusal::refusal;
use crate::judge::Question;
use crate::tui::dialogs::{Menu, MenuItem};
use crate::tui::keys::{Action, KeyBinding, Scope, TABLE};
use crate::tui::panes::Pane;
use crate::tui::panes::decisions::rows::DecisionRow;
use crate::tui::state::{App, Tone};

/// Those that work here come first, and then those of the panes that one key opens.
pub fn show_actions(app: &mut App) {
    let here = app.scope();
    let mut bindings = Vec::from_iter(
        TABLE
            .iter()
            .filter(|binding| is_listed(app, binding.action)),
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
    let can_open = app.work.is_some() && is_listed(app, opener);
    can_open.then(|| MenuItem::anywhere(binding.help, go_there).with_keys(keys, binding.label))
}

/// Whether it is worth a row. Some that are not can still be pressed, such as those for wf.
fn is_listed(app: &App, action: Action) -> bool {
    use Action::*;
    let open = app.open();
    let row = open.and_then(|(work, _)| work.decisions.selected());
    let question = row.and_then(DecisionRow::question);
    match action {
        _ if refusal(app, action).is_some() => false,
        Help | Interrupt | Down | Up | PageDown | PageUp | First | Last => false,
        Confirm | Reject => {
            question.is_some()
                || matches!(row, Some(DecisionRow::Drift(_) | DecisionRow::Surprise(_)))
        }
        Swap | RuleUp | RuleDown => matches!(question, Some(Question::Route(_))),
        Unwrap | RenameOutput | ComputeOutput => matches!(question, Some(Question::Keep(_))),
        Apply | Publish | RunOnWf => open.is_some_and(|(_, entry)| entry.is_wf_in_play()),
        Fetch => app.catalog.is_wf() || app.catalog.is_empty(),
        NameSample | PinSample | RemoveSample | ResultDown | ResultUp | ZoomResult => {
            open.is_some_and(|(work, _)| work.samples.has_real())
        }
        _ => true,
    }
}

//! Keys on the rows of the Decisions pane.

use super::blocks::on_blocks;
use super::drift::on_drift;
use super::pages::on_pages;
use super::rows::{DecisionRow, Setting};
use super::surprise::on_surprise;
use super::too_long::FittingLimit;
use super::warnings::WarningKind;
use crate::edit::{Decision, Editor, field_to_keep};
use crate::judge::Question;
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::fields::computing::choose_computing;
use crate::tui::panes::fields::keys::{ask_for_limit, ask_for_output_name, unwrap};
use crate::tui::panes::parsing::formats::choose_parse;
use crate::tui::panes::parsing::keys::on_parse;
use crate::tui::panes::rule::keys::swap;
use crate::tui::panes::settings::keys::{choose_setting, edit_setting, on_setting};
use crate::tui::state::Tone;

pub fn on_decisions(open: &mut OpenReview, action: Action) {
    if action == Action::ParseText {
        return choose_parse(open);
    }
    let Some(row) = open.work().decisions.selected().cloned() else {
        return;
    };
    match row {
        DecisionRow::Question(item) => match item.question {
            Question::Parse => on_parse(open, action),
            Question::Route(path) => on_route(open, action, path),
            Question::Keep(path) => on_keep(open, action, path),
            Question::Blocks => on_blocks(open, action),
            Question::Pages => on_pages(open, action),
            Question::Outcomes => on_outcomes_sentence(open, action),
        },
        DecisionRow::Drift(drift) => on_drift(open, action, &drift),
        DecisionRow::Surprise(surprise) => on_surprise(open, action, *surprise),
        DecisionRow::Setting(setting) => on_setting(open, action, setting),
        DecisionRow::Warning(warning) if warning.kind == WarningKind::TooLong => offer_limit(open),
        DecisionRow::Warning(_) => {
            open.say(Tone::Plain, "This is a warning, with nothing to decide.")
        }
        DecisionRow::Settings if action == Action::Edit => choose_setting(open),
        DecisionRow::Settings => {
            let edit = open.key(Action::Edit);
            open.say(
                Tone::Plain,
                format_args!("Nothing has to be decided here. {edit} lists the settings."),
            );
        }
    }
}

fn decide_and_advance(open: &mut OpenReview, decision: &Decision) {
    open.decide(decision);
    open.advance();
}

fn on_route(open: &mut OpenReview, action: Action, path: FieldPath) {
    let entry = open.entry();
    match action {
        // The rule may have been edited, and a second yes must not throw that away.
        Action::Confirm
            if entry.review.rule_on(&path).is_some() && !entry.judge().has_open_hint(&path) =>
        {
            open.advance()
        }
        Action::Confirm => decide_and_advance(open, &Decision::Confirm(path)),
        Action::Reject => decide_and_advance(open, &Decision::Reject(path)),
        Action::Edit => open.show(Pane::Rule(path)),
        Action::Swap => swap(open, &path),
        Action::RuleUp => move_rule(open, &path, -1),
        Action::RuleDown => move_rule(open, &path, 1),
        Action::Reopen => open.change(format!("reopen {path}"), |entry| entry.reopen_route(&path)),
        _ => say_not_for_this_row(open),
    }
}

fn move_rule(open: &mut OpenReview, path: &FieldPath, by: isize) {
    let entry = open.entry();
    let Some(from) = entry.review.rule_on(path) else {
        return open.say(Tone::Plain, "Confirm it first: only rules have an order.");
    };
    let Some(to) = from
        .checked_add_signed(by)
        .filter(|to| *to < entry.review.rules.len())
    else {
        return open.say(
            Tone::Plain,
            if by < 0 {
                "This rule runs first already."
            } else {
                "This rule runs last already."
            },
        );
    };
    open.edit(format!("move the rule on {path}"), |review, analysis| {
        Editor::new(review, analysis).swap_rules(from, to)
    });
}

fn on_keep(open: &mut OpenReview, action: Action, path: FieldPath) {
    let (work, entry) = open.parts();
    let field = field_to_keep(&entry.review, &entry.analysis, &path);
    match action {
        Action::Confirm if work.kept.contains(&field) => open.advance(),
        Action::Confirm => decide_and_advance(open, &Decision::keep(&entry.analysis, field)),
        Action::Reject => drop_in_every_form(open, path),
        Action::Edit => open.show(Pane::Fields),
        Action::RenameOutput => ask_for_output_name(open, field),
        Action::ComputeOutput => choose_computing(open, &field),
        Action::Unwrap => {
            if unwrap(open, field) {
                open.advance();
            }
        }
        Action::Reopen => open.change(format!("reopen {path}"), |entry| entry.reopen_output(&path)),
        _ => say_not_for_this_row(open),
    }
}

/// Raw content may be kept as its text or as the parsed data, and a no is to all of them.
fn drop_in_every_form(open: &mut OpenReview, path: FieldPath) {
    let decision = Decision::Drop(path.clone());
    open.change(decision.describe(), |entry| {
        if entry.analysis.is_raw_content(&path) {
            entry.reopen_output(&path);
        }
        entry.decide(&decision);
        entry.remember(decision.clone());
    });
    open.advance();
}

fn on_outcomes_sentence(open: &mut OpenReview, action: Action) {
    match action {
        Action::Confirm | Action::Reject | Action::Reopen => {
            open.edit(
                "change whether the description names the outcomes",
                |review, _| review.describe_outcomes = action == Action::Confirm,
            );
            open.advance();
        }
        Action::Edit => edit_setting(open, Setting::Description),
        _ => say_not_for_this_row(open),
    }
}

pub fn say_not_for_this_row(open: &mut OpenReview) {
    let help = open.key(Action::Help);
    open.say(
        Tone::Plain,
        format_args!("That key is not for this row. {help} lists those that are."),
    );
}

fn offer_limit(open: &mut OpenReview) {
    if let Some(limit) = FittingLimit::find(open.entry(), &open.work().samples) {
        ask_for_limit(open, limit.source, Some(limit.most));
    }
}

//! Keys in the rule editor.

use super::cases::{ask_for_value, ask_to_change_test, move_case};
use crate::edit::Decision;
use crate::review::{Arm, Rule};
use crate::schema::FieldPath;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::fields::expressions::{JqTarget, ask_for_expression};
use crate::tui::state::{Move, Tone};

pub fn on_rule(open: &mut OpenReview, action: Action) {
    let (work, entry) = open.parts();
    let Pane::Rule(path) = work.pane.clone() else {
        return;
    };
    let rule = entry.rule_for(&path);
    let arms = entry.arms(&rule);
    let row = work.rule_cursor.at;
    match action {
        Action::AddValue => ask_for_value(open, &path),
        Action::TestExpression => ask_for_expression(open, JqTarget::Rule(path)),
        Action::SwapValues => swap(open, &path),
        Action::FinishRule => finish_rule(open, path),
        _ if row >= arms.len() => {}
        Action::NameOutcome => ask_for_outcome(open, &rule, arms[row]),
        Action::ChangeTest => ask_to_change_test(open, &rule, arms[row]),
        Action::CaseUp => move_case(open, &rule, arms[row], -1),
        Action::CaseDown => move_case(open, &rule, arms[row], 1),
        Action::RemoveValue => remove_arm(open, &path, arms[row]),
        Action::Group if row > 0 => copy_outcome(open, &rule, arms[row - 1], arms[row]),
        Action::GroupAll => give_all_cases(open, &path, rule.outcome(arms[row])),
        _ => {}
    }
}

/// Only a case can be removed. Any other arm is always there, and loses just its outcome.
fn remove_arm(open: &mut OpenReview, path: &FieldPath, arm: Arm) {
    edit_rule(open, path, |rule| match arm {
        Arm::Case(place) => _ = rule.cases.remove(place),
        _ => rule.set_outcome(arm, None),
    });
}

fn copy_outcome(open: &mut OpenReview, rule: &Rule, from: Arm, to: Arm) {
    let outcome = rule.outcome(from).map(str::to_owned);
    edit_rule(open, &rule.source, |edited| {
        edited.set_outcome(to, outcome.clone())
    });
    open.go(Move::DOWN);
}

fn give_all_cases(open: &mut OpenReview, path: &FieldPath, outcome: Option<&str>) {
    edit_rule(open, path, |rule| {
        for case in &mut rule.cases {
            case.outcome = outcome.map(str::to_owned);
        }
    });
}

/// Leaves the editor. A candidate that was not changed there is confirmed as it was shown.
fn finish_rule(open: &mut OpenReview, path: FieldPath) {
    let entry = open.entry();
    if entry.review.rule_on(&path).is_none() && entry.analysis.candidate(&path).is_some() {
        open.decide(&Decision::Confirm(path));
    }
    open.show(Pane::Decisions);
    open.advance();
}

pub fn ask_for_outcome(open: &mut OpenReview, rule: &Rule, arm: Arm) {
    let title = match arm {
        Arm::Case(place) if rule.cases[place].test.equal_to().is_none() => {
            format!("Outcome when {} {}", rule.tested(), rule.label(arm))
        }
        _ => format!("Outcome when {} is {}", rule.tested(), rule.label(arm)),
    };
    let hint = "Values with one outcome are grouped. Empty lets the next rule run.";
    let source = rule.source.clone();
    let name_it = move |open: &mut OpenReview, outcome: Option<String>| {
        edit_rule(open, &source, |rule| rule.set_outcome(arm, outcome.clone()));
        open.go(Move::DOWN);
    };
    let prompt = Prompt::new(title, |_, text| typed::optional(text, typed::name), name_it);
    open.prompt(
        prompt
            .with_hint(hint)
            .suggesting(rule.outcome(arm).unwrap_or_default()),
    );
}

/// Changes the rule on a field exactly as asked. If there was none, that confirms it.
pub fn edit_rule(open: &mut OpenReview, path: &FieldPath, change: impl Fn(&mut Rule)) {
    open.change(format!("edit the rule on {path}"), |entry| {
        let mut rule = entry.rule_for(path);
        if entry.review.rule_on(path).is_none() {
            entry.editor().decide(&Decision::Route(rule.clone()));
        }
        change(&mut rule);
        if let Some(place) = entry.review.rule_on(path) {
            entry.review.rules[place] = rule.clone();
        }
        entry.remember(Decision::Route(rule));
    });
    open.work_mut()
        .decisions
        .select(|row| row.is_route_on(path));
}

pub fn swap(open: &mut OpenReview, path: &FieldPath) {
    let entry = open.entry();
    let can_swap = entry.rule_for(path).swap();
    if can_swap {
        edit_rule(open, path, |rule| _ = rule.swap());
    } else {
        open.say(Tone::Plain, "Only a rule on true and false can be swapped.");
    }
}

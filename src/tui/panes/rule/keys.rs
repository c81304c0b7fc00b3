//! Keys in the rule editor.

use crate::edit::Decision;
use crate::review::{Arm, Rule};
use crate::schema::FieldPath;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::panes::fields::expressions::JqTarget;
use crate::tui::state::{App, Move, Tone};

impl App {
    pub fn on_rule(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Pane::Rule(path) = work.pane.clone() else {
            return;
        };
        let rule = entry.rule_for(&path);
        let arms = entry.arms(&rule);
        let row = work.rule_cursor.at;
        match action {
            Action::AddValue => self.ask_for_value(&path),
            Action::TestExpression => self.ask_for_expression(JqTarget::Rule(path)),
            Action::SwapValues => self.swap(&path),
            Action::FinishRule => self.finish_rule(path),
            _ if row >= arms.len() => {}
            Action::NameOutcome => self.ask_for_outcome(&rule, arms[row]),
            Action::ChangeTest => self.ask_to_change_test(&rule, arms[row]),
            Action::CaseUp => self.move_case(&rule, arms[row], -1),
            Action::CaseDown => self.move_case(&rule, arms[row], 1),
            Action::RemoveValue => self.remove_arm(&path, arms[row]),
            Action::Group if row > 0 => self.copy_outcome(&rule, arms[row - 1], arms[row]),
            Action::GroupAll => self.give_all_cases(&path, rule.outcome(arms[row])),
            _ => {}
        }
    }

    /// Only a case can be removed. Any other arm is always there, and loses just its outcome.
    fn remove_arm(&mut self, path: &FieldPath, arm: Arm) {
        self.edit_rule(path, |rule| match arm {
            Arm::Case(place) => _ = rule.cases.remove(place),
            _ => rule.set_outcome(arm, None),
        });
    }

    fn copy_outcome(&mut self, rule: &Rule, from: Arm, to: Arm) {
        let outcome = rule.outcome(from).map(str::to_owned);
        self.edit_rule(&rule.source, |edited| {
            edited.set_outcome(to, outcome.clone())
        });
        self.go(Move::DOWN);
    }

    fn give_all_cases(&mut self, path: &FieldPath, outcome: Option<&str>) {
        self.edit_rule(path, |rule| {
            for case in &mut rule.cases {
                case.outcome = outcome.map(str::to_owned);
            }
        });
    }

    /// Leaves the editor. A candidate that was not changed there is confirmed as it was shown.
    fn finish_rule(&mut self, path: FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        if entry.review.rule_on(&path).is_none() && entry.analysis.candidate(&path).is_some() {
            self.decide(&Decision::Confirm(path));
        }
        self.show(Pane::Decisions);
        self.advance();
    }

    pub fn ask_for_outcome(&mut self, rule: &Rule, arm: Arm) {
        let title = match arm {
            Arm::Case(place) if rule.cases[place].test.equal_to().is_none() => {
                format!("Outcome when {} {}", rule.tested(), rule.label(arm))
            }
            _ => format!("Outcome when {} is {}", rule.tested(), rule.label(arm)),
        };
        let hint = "Values with one outcome are grouped. Empty lets the next rule run.";
        let source = rule.source.clone();
        let name_it = move |app: &mut Self, outcome: Option<String>| {
            app.edit_rule(&source, |rule| rule.set_outcome(arm, outcome.clone()));
            app.go(Move::DOWN);
        };
        let prompt = Prompt::new(title, |_, text| typed::optional(text, typed::name), name_it);
        self.prompt(
            prompt
                .with_hint(hint)
                .suggesting(rule.outcome(arm).unwrap_or_default()),
        );
    }

    /// Changes the rule on a field exactly as asked. If there was none, that confirms it.
    pub fn edit_rule(&mut self, path: &FieldPath, change: impl Fn(&mut Rule)) {
        self.change_entry(format!("edit the rule on {path}"), |entry| {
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
        if let Some(work) = &mut self.work {
            work.decisions.select(|row| row.is_route_on(path));
        }
    }

    pub fn swap(&mut self, path: &FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let can_swap = entry.rule_for(path).swap();
        if can_swap {
            self.edit_rule(path, |rule| _ = rule.swap());
        } else {
            self.say(Tone::Plain, "Only a rule on true and false can be swapped.");
        }
    }
}

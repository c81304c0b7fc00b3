//! Keys in the rule editor.

use crate::review::{Arm, Decision, Rule};
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Pane, Tone};

impl App {
    pub(super) fn on_rule(&mut self, action: Action) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let Pane::Rule(path) = work.pane.clone() else {
            return;
        };
        let rule = entry.rule_for(&path);
        let arms = entry.arms(&rule);
        let (arm, above) = (
            arms.get(work.inner.at).copied(),
            work.inner
                .at
                .checked_sub(1)
                .and_then(|row| arms.get(row).copied()),
        );
        match (action, arm) {
            (Action::NameOutcome, Some(arm)) => self.ask_for_outcome(&rule, arm),
            (Action::AddValue, _) => self.prompt(
                Ask::NewValue(path.clone()),
                format!("When {path} is"),
                "Text as it is; anything else as JSON, like 0, true or [].",
                "",
            ),
            (Action::RemoveValue, Some(Arm::Case(n))) => {
                self.edit_rule(&path, |rule| _ = rule.cases.remove(n))
            }
            (Action::RemoveValue, Some(arm)) => {
                self.edit_rule(&path, |rule| rule.set_outcome(arm, None))
            }
            (Action::Group, Some(arm)) => {
                if let Some(above) = above {
                    self.edit_rule(&path, |edited| {
                        edited.set_outcome(arm, rule.outcome(above).map(str::to_owned))
                    });
                    self.act(Action::Down);
                }
            }
            (Action::GroupAll, Some(arm)) => {
                let outcome = rule.outcome(arm).map(str::to_owned);
                self.edit_rule(&path, |rule| {
                    rule.cases
                        .iter_mut()
                        .for_each(|case| case.outcome.clone_from(&outcome))
                });
            }
            (Action::SwapValues, _) => self.swap(&path),
            (Action::FinishRule, _) => {
                if entry.review.rule_on(&path).is_none() && entry.subject.candidate(&path).is_some()
                {
                    self.decide(&Decision::Confirm(path));
                }
                self.show(Pane::Decisions);
                self.advance();
            }
            _ => {}
        }
    }

    pub(super) fn ask_for_outcome(&mut self, rule: &Rule, arm: Arm) {
        let title = format!("Outcome when {} is {}", rule.source, rule.label(arm));
        let hint = "Values with one outcome are grouped. Empty lets the next rule run.";
        self.prompt(
            Ask::Outcome(rule.source.clone(), arm),
            title,
            hint,
            rule.outcome(arm).unwrap_or_default().to_owned(),
        );
    }

    /// Changes the rule on a field exactly as asked. If there was none, that confirms it.
    pub(super) fn edit_rule(&mut self, path: &FieldPath, change: impl Fn(&mut Rule)) {
        self.change_entry(format!("edit the rule on {path}"), |entry| {
            let mut rule = entry.rule_for(path);
            if entry.review.rule_on(path).is_none() {
                entry
                    .review
                    .decide(&entry.subject, &Decision::Route(rule.clone()));
            }
            change(&mut rule);
            entry
                .review
                .rules
                .iter_mut()
                .filter(|old| old.source == *path)
                .take(1)
                .for_each(|old| *old = rule.clone());
            entry.remember(Decision::Route(rule));
        });
        self.select_route(path);
    }

    pub(super) fn swap(&mut self, path: &FieldPath) {
        match self
            .open()
            .is_some_and(|(_, entry)| entry.rule_for(path).swap())
        {
            true => self.edit_rule(path, |rule| _ = rule.swap()),
            false => self.say(Tone::Plain, "Only a rule on true and false can be swapped."),
        }
    }
}

//! Keys on the rows of the Decisions pane.

use super::rows::{DecisionRow, Setting};
use super::too_long::FittingLimit;
use super::warnings::WarningKind;
use crate::edit::{Decision, Editor, field_to_keep};
use crate::judge::Question;
use crate::schema::FieldPath;
use crate::tui::keys::Action;
use crate::tui::panes::Pane;
use crate::tui::state::{App, Tone};

impl App {
    pub fn on_decisions(&mut self, action: Action) {
        if action == Action::ParseText {
            return self.choose_parse();
        }
        let Some(row) = self
            .work
            .as_ref()
            .and_then(|work| work.decisions.selected().cloned())
        else {
            return;
        };
        match row {
            DecisionRow::Question(item) => match item.question {
                Question::Parse => self.on_parse(action),
                Question::Route(path) => self.on_route(action, path),
                Question::Keep(path) => self.on_keep(action, path),
                Question::Blocks => self.on_blocks(action),
                Question::Pages => self.on_pages(action),
                Question::Outcomes => self.on_outcomes_sentence(action),
            },
            DecisionRow::Drift(drift) => self.on_drift(action, &drift),
            DecisionRow::Surprise(surprise) => self.on_surprise(action, *surprise),
            DecisionRow::Setting(setting) => self.on_setting(action, setting),
            DecisionRow::Warning(warning) if warning.kind == WarningKind::TooLong => {
                self.offer_limit()
            }
            DecisionRow::Warning(_) => {
                self.say(Tone::Plain, "This is a warning, with nothing to decide.")
            }
            DecisionRow::Settings if action == Action::Edit => self.choose_setting(),
            DecisionRow::Settings => {
                let edit = self.keymap.first(Action::Edit);
                self.say(
                    Tone::Plain,
                    format_args!("Nothing has to be decided here. {edit} lists the settings."),
                );
            }
        }
    }

    /// Goes on to the next open row.
    pub fn advance(&mut self) {
        if let Some(work) = &mut self.work {
            work.decisions.go_to_next_open();
        }
    }

    pub fn go_to_first_open(&mut self) {
        if let Some(work) = &mut self.work {
            work.decisions.go_to_first_open();
        }
    }

    fn decide_and_advance(&mut self, decision: &Decision) {
        self.decide(decision);
        self.advance();
    }

    fn on_route(&mut self, action: Action, path: FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        match action {
            // The rule may have been edited, and a second yes must not throw that away.
            Action::Confirm
                if entry.review.rule_on(&path).is_some() && !entry.judge().has_open_hint(&path) =>
            {
                self.advance()
            }
            Action::Confirm => self.decide_and_advance(&Decision::Confirm(path)),
            Action::Reject => self.decide_and_advance(&Decision::Reject(path)),
            Action::Edit => self.show(Pane::Rule(path)),
            Action::Swap => self.swap(&path),
            Action::RuleUp => self.move_rule(&path, -1),
            Action::RuleDown => self.move_rule(&path, 1),
            Action::Reopen => {
                self.change_entry(format!("reopen {path}"), |entry| entry.reopen_route(&path))
            }
            Action::RenameOutput | Action::ComputeOutput => self.say(
                Tone::Plain,
                "That key is for outputs, and this row is about a rule.",
            ),
            _ => self.say(Tone::Plain, "Only an object can be unwrapped."),
        }
    }

    fn move_rule(&mut self, path: &FieldPath, by: isize) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let Some(from) = entry.review.rule_on(path) else {
            return self.say(Tone::Plain, "Confirm it first: only rules have an order.");
        };
        let Some(to) = from
            .checked_add_signed(by)
            .filter(|to| *to < entry.review.rules.len())
        else {
            return self.say(
                Tone::Plain,
                if by < 0 {
                    "This rule runs first already."
                } else {
                    "This rule runs last already."
                },
            );
        };
        self.edit(format!("move the rule on {path}"), |review, analysis| {
            Editor::new(review, analysis).swap_rules(from, to)
        });
    }

    fn on_keep(&mut self, action: Action, path: FieldPath) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let field = field_to_keep(&entry.review, &entry.analysis, &path);
        match action {
            Action::Confirm if work.kept.contains(&field) => self.advance(),
            Action::Confirm => self.decide_and_advance(&Decision::keep(&entry.analysis, field)),
            Action::Reject => self.drop_in_every_form(path),
            Action::Edit => self.show(Pane::Fields),
            Action::RenameOutput => self.ask_for_output_name(field),
            Action::ComputeOutput => self.choose_computing(&field),
            Action::Unwrap => {
                if self.unwrap(field) {
                    self.advance();
                }
            }
            Action::Reopen => {
                self.change_entry(format!("reopen {path}"), |entry| entry.reopen_output(&path))
            }
            _ => self.say(
                Tone::Plain,
                "That key is for rules, and this row is about an output.",
            ),
        }
    }

    /// Raw content may be kept as its text or as the parsed data, and a no is to all of them.
    fn drop_in_every_form(&mut self, path: FieldPath) {
        let decision = Decision::Drop(path.clone());
        self.change_entry(decision.describe(), |entry| {
            if entry.analysis.is_raw_content(&path) {
                entry.reopen_output(&path);
            }
            entry.decide(&decision);
            entry.remember(decision.clone());
        });
        self.advance();
    }

    fn on_outcomes_sentence(&mut self, action: Action) {
        match action {
            Action::Confirm | Action::Reject | Action::Reopen => {
                self.edit(
                    "change whether the description names the outcomes",
                    |review, _| review.describe_outcomes = action == Action::Confirm,
                );
                self.advance();
            }
            Action::Edit => self.edit_setting(Setting::Description),
            _ => self.say_not_for_this_row(),
        }
    }

    pub fn say_not_for_this_row(&mut self) {
        self.say(Tone::Plain, "That key is for rules and outputs.");
    }

    fn offer_limit(&mut self) {
        let open = self.open();
        if let Some(limit) = open.and_then(|(work, entry)| FittingLimit::find(entry, &work.samples))
        {
            self.ask_for_limit(limit.source, Some(limit.most));
        }
    }
}

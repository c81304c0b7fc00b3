//! Keys on the rows of the Decisions pane.

use crate::review::{Concern, Decision, Drift, Item, OnError, Question};
use crate::schema::{FieldPath, JsonType};
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Choice, Cursor, Dialog, Move, Pane, Row, Setting, Tone};

impl App {
    pub(super) fn on_decisions(&mut self, action: Action) {
        let Some(row) = self.work.as_ref().and_then(|work| work.row().cloned()) else {
            return;
        };
        match row {
            Row::Question(Item {
                question: Question::Route(path),
                ..
            }) => self.on_route(action, path),
            Row::Question(Item {
                question: Question::Keep(path),
                ..
            }) => self.on_keep(action, path),
            Row::Drift(drift) => self.on_drift(action, &drift),
            Row::Setting(setting) if action == Action::Edit => self.edit_setting(setting),
            Row::Setting(setting) if action == Action::Reopen => self.reset_setting(setting),
            Row::Setting(_) => self.say(
                Tone::Plain,
                format_args!(
                    "This needs no decision. {} changes it.",
                    self.keymap.first(Action::Edit)
                ),
            ),
            Row::Warning(_) | Row::Gap => {
                self.say(Tone::Plain, "This is a warning, with nothing to decide.")
            }
        }
    }

    /// Goes on to the next open row.
    pub(super) fn advance(&mut self) {
        if let Some(work) = &mut self.work {
            work.go_to_open(work.decisions.at);
        }
    }

    pub(super) fn go_to_first_open(&mut self) {
        if let Some(work) = &mut self.work {
            work.go_to_open(0);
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
            Action::Confirm if entry.review.rule_on(&path).is_some() => self.advance(),
            Action::Confirm => self.decide_and_advance(&Decision::Confirm(path)),
            Action::Reject => self.decide_and_advance(&Decision::Reject(path)),
            Action::Edit => self.show(Pane::Rule(path)),
            Action::Swap => self.swap(&path),
            Action::RuleUp | Action::RuleDown => {
                self.move_rule(&path, if action == Action::RuleUp { -1 } else { 1 })
            }
            Action::Reopen => self.change_entry(format!("reopen {path}"), |entry| {
                entry.review.reopen_route(&entry.subject, &path);
                entry.forget(&path, true);
            }),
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
        self.edit(format!("move the rule on {path}"), |review, subject| {
            review.swap_rules(subject, from, to)
        });
    }

    pub(super) fn select_route(&mut self, path: &FieldPath) {
        if let Some(work) = &mut self.work {
            let row = work.rows.iter().position(
                |row| matches!(row, Row::Question(Item { question: Question::Route(own), .. }) if own == path),
            );
            work.go_to_row(row.map_or(Move::By(0), Move::To));
        }
    }

    fn on_keep(&mut self, action: Action, path: FieldPath) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        match action {
            Action::Confirm if work.kept.contains_key(&path) => self.advance(),
            Action::Confirm => self.decide_and_advance(&Decision::keep(&entry.subject, path)),
            Action::Reject => self.decide_and_advance(&Decision::Drop(path)),
            Action::Edit => self.show(Pane::Outputs),
            Action::Unwrap => {
                if self.unwrap(path) {
                    self.advance();
                }
            }
            Action::Reopen => self.change_entry(format!("reopen {path}"), |entry| {
                entry.review.reopen_output(&path);
                entry
                    .made
                    .retain(|made| made.is_routing() || !path.covers(made.path()));
            }),
            _ => self.say(
                Tone::Plain,
                "That key is for rules, and this row is about an output.",
            ),
        }
    }

    fn on_drift(&mut self, action: Action, drift: &Drift) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let pinned = |name: &String| {
            entry
                .review
                .samples
                .iter()
                .position(|pinned| pinned.name == *name)
        };
        match (action, &drift.concern) {
            (Action::Confirm | Action::Edit, Concern::Sample(name)) => {
                let Some((index, ending)) = pinned(name)
                    .and_then(|index| Some((index, work.samples.get(index)?.1.ending())))
                else {
                    return;
                };
                if action == Action::Edit {
                    self.show(Pane::Samples);
                    return self.go(Move::To(index));
                }
                self.edit(format!("expect {ending} of {name}"), |review, _| {
                    review.samples[index].expect = ending.clone()
                });
            }
            (Action::Confirm, _) => self.edit(
                format!("accept the change to {}", drift.field),
                |review, subject| review.accept(subject, drift),
            ),
            (Action::Reject | Action::Reopen, _) => self
                .edit(format!("take back {}", drift.concern), |review, subject| {
                    review.withdraw(subject, drift)
                }),
            (Action::Edit, Concern::Rule(path))
                if !entry.review.cannot_stand(&entry.subject, drift) =>
            {
                return self.show(Pane::Rule(path.clone()));
            }
            (Action::Edit, Concern::Input(_)) => return self.show(Pane::Inputs),
            (Action::Edit, _) => return self.show(Pane::Outputs),
            _ => return,
        }
        self.go_to_first_open();
    }

    fn edit_setting(&mut self, setting: Setting) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let review = &entry.review;
        let number =
            |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
        match setting {
            Setting::Outputs => self.show(Pane::Outputs),
            Setting::Inputs => self.show(Pane::Inputs),
            Setting::OnError => self.choose_error_handling(),
            Setting::DefaultOutcome => {
                let current = review.default_outcome(&entry.subject.capability).to_owned();
                self.prompt(
                    Ask::DefaultOutcome,
                    "Default outcome",
                    "Where a run ends when no rule ends it.",
                    current,
                );
            }
            Setting::Name => self.prompt(
                Ask::Name,
                "The wrapper's name",
                "Empty for the name that wf gives it.",
                crate::wf::draft_name(&work.wrapper.plan),
            ),
            Setting::Retries => self.prompt(
                Ask::Retries,
                "Retries",
                "A whole number, or empty for none.",
                number(review.retry),
            ),
            Setting::Timeout => self.prompt(
                Ask::Timeout,
                "Timeout",
                "Whole seconds, or empty for none.",
                number(review.timeout_seconds.map(Into::into)),
            ),
            Setting::SourceId => self.ask_for_source_id("The id of this server in wf", None),
        }
    }

    fn reset_setting(&mut self, setting: Setting) {
        self.change_entry(
            format!("reset {}", setting.name().to_lowercase()),
            |entry| {
                let review = &mut entry.review;
                match setting {
                    Setting::Outputs => {
                        review.reopen_output(&FieldPath::root());
                        entry.made.retain(Decision::is_routing);
                    }
                    Setting::Inputs => review.inputs.clear(),
                    Setting::OnError => review.on_error = OnError::default(),
                    Setting::DefaultOutcome => review.default_outcome = None,
                    Setting::Name => review.name = None,
                    Setting::Retries => review.retry = None,
                    Setting::Timeout => review.timeout_seconds = None,
                    Setting::SourceId => review.set_source_id(&entry.subject.capability, None),
                }
            },
        );
    }

    /// Offers the text fields near the top. Any other can be picked in the output tree.
    fn choose_error_handling(&mut self) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let subject = &entry.subject;
        let top = subject
            .outputs
            .root()
            .members()
            .map(|(name, field)| (FieldPath::of(name), field));
        let near_top = top.flat_map(|(path, field)| {
            field
                .members()
                .map(|(name, inner)| (path.child(name), inner))
                .chain([(path.clone(), field)])
                .collect::<Vec<_>>()
        });
        let mut texts: Vec<FieldPath> = near_top
            .filter(|(path, field)| {
                field.types().is(JsonType::String) || subject.is_raw_content(path)
            })
            .map(|(path, _)| path)
            .collect();
        texts.sort_by_cached_key(|path| {
            (
                !["message", "error"]
                    .iter()
                    .any(|word| path.to_string().to_lowercase().contains(word)),
                path.depth(),
            )
        });
        let fields = texts.into_iter().take(8).map(|path| {
            (
                format!("Fail the run with the text of {path}"),
                Choice::ErrorField(path),
            )
        });
        let fixed = [
            ("End in an outcome…", Choice::ErrorOutcome),
            ("Fail the run with a fixed message…", Choice::ErrorMessage),
        ];
        let choices = fixed
            .into_iter()
            .map(|(label, choice)| (label.to_owned(), choice))
            .chain(fields)
            .collect();
        self.dialog = Some(Dialog::Menu {
            title: "When the tool reports an error",
            choices,
            cursor: Cursor::default(),
        });
    }
}

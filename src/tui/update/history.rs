//! Every change to a review goes through here, so that each can be undone and none is lost.

use crate::hints::Subject;
use crate::problem::Result;
use crate::review::{Decision, Review, Rule};
use crate::schema::FieldPath;
use crate::store::Held;
use crate::tui::event::{Effect, Keeping};
use crate::tui::keys::Action;
use crate::tui::state::{App, Dialog, Entry, Move, Pane, Step, Then, Tone, open_mut};

impl App {
    /// Changes several entries as one step.
    pub(super) fn change_many(
        &mut self,
        label: String,
        indexes: &[usize],
        mut change: impl FnMut(usize, &mut Entry),
    ) {
        let focus = self
            .work
            .as_ref()
            .map(|work| (work.index, work.decisions.at))
            .unwrap_or_default();
        let mut reviews = Vec::new();
        for &index in indexes {
            let before = self.catalog.change(index, |entry| {
                let before = (index, entry.review.clone(), entry.made.clone());
                change(index, entry);
                entry.review.note_seen(&entry.subject);
                (entry.review != before.1).then_some(before)
            });
            reviews.extend(before.flatten());
        }
        if !reviews.is_empty() {
            reviews.iter().for_each(|(index, ..)| self.changed(*index));
            self.undo.push(Step {
                label,
                focus,
                reviews,
            });
            self.redo.clear();
        }
        self.refresh();
    }

    pub(super) fn change_entry(&mut self, label: String, mut change: impl FnMut(&mut Entry)) {
        if let Some(index) = self.work.as_ref().map(|work| work.index) {
            self.change_many(label, &[index], |_, entry| change(entry));
        }
    }

    /// Changes the open review.
    pub(super) fn edit(
        &mut self,
        label: impl Into<String>,
        change: impl Fn(&mut Review, &Subject),
    ) {
        self.change_entry(label.into(), |entry| {
            change(&mut entry.review, &entry.subject)
        });
    }

    pub(super) fn decide(&mut self, decision: &Decision) {
        let mut lost_name = None;
        self.change_entry(decision.describe(), |entry| {
            let usual = |entry: &Entry| entry.review.usual_outcome(&entry.subject).to_owned();
            let is_typed = |rule: &&Rule| {
                rule.source != *decision.path()
                    && entry
                        .made
                        .iter()
                        .any(|made| matches!(made, Decision::Route(edited) if edited.source == rule.source))
            };
            let (before, edited) =
                (usual(entry), entry.review.rules.last().filter(is_typed).map(|rule| rule.source.clone()));
            entry.review.decide(&entry.subject, decision);
            entry.remember(decision.clone());
            lost_name = edited.filter(|_| usual(entry) != before).map(|path| {
                format!(
                    "{path} now goes on to the next rule, so such a call ends in {} and not in {before}.",
                    usual(entry)
                )
            });
        });
        if let Some(note) = lost_name {
            self.say(Tone::Warning, note);
        }
    }

    pub(super) fn start_afresh(&mut self) {
        self.change_entry("start afresh".to_owned(), |entry| {
            (entry.review, entry.made) = (entry.fresh_review(), Vec::new())
        });
        self.show(Pane::Decisions);
        self.go_to_first_open();
        self.say(
            Tone::Plain,
            format_args!(
                "Started afresh. {} brings the decisions back.",
                self.keymap.first(Action::Undo)
            ),
        );
    }

    /// Undoes or redoes.
    pub(super) fn travel(&mut self, action: Action) {
        let is_undo = action == Action::Undo;
        let Some(mut step) = (if is_undo {
            self.undo.pop()
        } else {
            self.redo.pop()
        }) else {
            return self.say(
                Tone::Plain,
                format_args!("Nothing to {}.", action.binding().label),
            );
        };
        for (index, review, made) in &mut step.reviews {
            self.catalog.change(*index, |entry| {
                std::mem::swap(&mut entry.review, review);
                std::mem::swap(&mut entry.made, made);
            });
            self.changed(*index);
        }
        let (index, row) = step.focus;
        match &self.work {
            Some(work) if work.index != index => self.open_entry(index),
            Some(_) => self.refresh(),
            None => self.catalog.list(),
        }
        if let Some(work) = &mut self.work {
            work.go_to_row(Move::To(row));
        }
        self.say(
            Tone::Plain,
            format_args!(
                "{}: {}",
                if is_undo { "Undone" } else { "Redone" },
                step.label
            ),
        );
        if is_undo {
            self.redo.push(step)
        } else {
            self.undo.push(step)
        }
    }

    fn changed(&mut self, index: usize) {
        self.catalog
            .entry_mut(index)
            .into_iter()
            .for_each(|entry| entry.diagnostics.clear());
        self.keep(index);
    }

    pub(super) fn keep(&mut self, index: usize) {
        if let Some(Entry {
            origin,
            subject,
            held,
            review,
            ..
        }) = self.catalog.entry(index)
        {
            let keeping = Keeping {
                index,
                origin: origin.clone(),
                subject: subject.clone(),
                held: held.clone(),
                review: review.clone(),
            };
            self.effects.push(Effect::Keep(Box::new(keeping)));
        }
    }

    pub(super) fn kept(&mut self, index: usize, held: Result<Box<Held>>) {
        let Some(entry) = self.catalog.entry_mut(index) else {
            return;
        };
        let was_unkept = std::mem::replace(&mut entry.is_unkept, held.is_err());
        match held {
            Err(problem) => {
                return self.complain(problem.next(
                    "Your decisions are still on screen: make room there, or save before you quit.",
                ));
            }
            Ok(held) => entry.held = *held,
        }
        if entry.held.review != entry.review {
            // Undo must take back this copy's decisions only.
            let joined = entry.held.review.clone();
            let earlier = self
                .undo
                .iter_mut()
                .chain(&mut self.redo)
                .flat_map(|step| &mut step.reviews)
                .filter(|(at, ..)| *at == index);
            earlier.for_each(|(_, review, _)| {
                *review = review.merge(&entry.review, &joined, &entry.subject)
            });
            self.catalog.change(index, |entry| entry.review = joined);
            self.refresh();
            self.say(
                Tone::Warning,
                "Another wrapwright is working on this too. Its decisions have been joined with yours.",
            );
        }
        if was_unkept {
            self.retry_unkept();
        }
    }

    /// The shelf works again, so what it missed is written now.
    fn retry_unkept(&mut self) {
        let next = self
            .catalog
            .entries()
            .find(|(_, entry)| entry.is_unkept)
            .map(|(index, _)| index);
        match (next, &self.dialog) {
            (Some(index), _) => self.keep(index),
            (
                None,
                Some(Dialog::Page {
                    then: Some(Then::Quit),
                    ..
                }),
            ) => self.effects.push(Effect::Quit),
            _ => {}
        }
    }

    /// Works out again what the open review shows.
    pub(super) fn refresh(&mut self) {
        if let Some((work, entry)) = open_mut(&mut self.work, &self.catalog) {
            work.refresh(entry);
        }
        self.count_shareable();
    }
}

impl Entry {
    /// Notes a decision for sharing, in place of earlier answers to the same question.
    pub(super) fn remember(&mut self, decision: Decision) {
        self.forget(decision.path(), decision.is_routing());
        self.made.push(decision);
    }

    pub(super) fn forget(&mut self, path: &FieldPath, routing: bool) {
        self.made
            .retain(|made| made.is_routing() != routing || made.path() != path);
    }
}

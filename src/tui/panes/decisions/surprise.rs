//! A row about a result that the saved wrapper did not expect: its words, and its keys.

use crate::edit::{Rename, is_from_the_menu};
use crate::plan::Plan;
use crate::review::kept_fields;
use crate::samples::Sample;
use crate::schema::FieldPath;
use crate::teach::{ResultChange, Surprise};
use crate::text::count;
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::{Action, Keymap};
use crate::tui::panes::fields::expressions::JqTarget;
use crate::tui::state::{App, CatalogEntry, TextLine, Tone};
use crate::tui::view::detail::Detail;

fn name_of(path: &FieldPath) -> &str {
    path.last().unwrap_or_default()
}

pub fn headline(surprise: &Surprise) -> String {
    match &surprise.change {
        ResultChange::Gone { field, successors } => match successors.first() {
            Some(new) => format!("Is {} now {}?", name_of(field), name_of(new)),
            None => format!("May {} be absent?", name_of(field)),
        },
        ResultChange::Other(_) => format!("Unexpected: {}", surprise.sample.name),
    }
}

pub fn detail(surprise: &Surprise, keymap: &Keymap) -> Detail {
    let [yes, no] = [Action::Confirm, Action::Reject].map(|action| keymap.first(action));
    let (choice, cause) = match &surprise.change {
        ResultChange::Gone { field, successors } => (
            match successors.first() {
                Some(new) => format!(
                    "{yes} reads {} in its place, and sets the samples with the old name aside. Callers see no change.",
                    name_of(new)
                ),
                None => format!("{yes} marks it optional."),
            },
            format!("A new result has no {field}."),
        ),
        ResultChange::Other(complaint) => (
            format!(
                "{yes} names this result's outcome. If you name a success, callers get its data as it now comes."
            ),
            complaint.clone(),
        ),
    };
    let text = vec![
        TextLine::bad(cause),
        TextLine::strong(format!("{choice} {no} lists other ways.")),
    ];
    Detail::new("The tool's results have changed", text)
}

impl CatalogEntry {
    /// The expression that reads this field, if the person has typed one.
    fn typed_expression_on(&self, field: &FieldPath) -> Option<JqTarget> {
        let is_typed = |source: &FieldPath, jq: &Option<_>| {
            jq.as_ref()
                .is_some_and(|jq| !is_from_the_menu(jq) && jq.reads(source, field))
        };
        let kept = kept_fields(self.review.outputs.as_deref().unwrap_or_default());
        let output = kept
            .iter()
            .find(|kept| is_typed(&kept.path, &kept.output.jq));
        let rule = self
            .review
            .rules
            .iter()
            .find(|rule| is_typed(&rule.source, &rule.jq));
        let of_output = output.map(|kept| JqTarget::Field(kept.with_whole_path()));
        of_output.or(rule.map(|rule| JqTarget::Rule(rule.source.clone())))
    }
}

impl App {
    pub fn on_surprise(&mut self, action: Action, surprise: Surprise) {
        let ways = ways_to_mend(surprise);
        match action {
            Action::Confirm => ways.into_iter().take(1).for_each(|way| way.run(self)),
            Action::Reject | Action::Edit | Action::Reopen => self.menu("What has happened?", ways),
            _ => self.say_not_for_this_row(),
        }
    }

    fn follow_rename(&mut self, from: &FieldPath, to: &FieldPath) {
        let Some((_, entry)) = self.open() else {
            return;
        };
        let (tracking, was_typed) = (
            entry.tracking.clone(),
            entry.typed_expression_on(from).is_some(),
        );
        let mut outdated = Vec::new();
        self.change_entry(format!("read {to} in place of {from}"), |entry| {
            // They are of the tool as it was, and no wrapper can fit both.
            let plan = Plan::new(&entry.review, &entry.analysis);
            let has_old_name =
                |sample: &mut Sample| !plan.reading(&sample.result).all_at(from).is_empty();
            outdated.extend(entry.samples.extract_if(.., has_old_name));
            entry.editor().rename_field(&Rename { from, to });
        });
        if !outdated.is_empty() {
            let samples = count(outdated.len(), "sample");
            match self.library.store.set_samples_aside(&tracking, &outdated) {
                Ok(file) => self.say(
                    Tone::Plain,
                    format_args!("Moved {samples} with the old name to {}", file.display()),
                ),
                Err(problem) => self.complain(problem),
            }
        }
        self.go_to_first_open();
        let entry = self.open().map(|(_, entry)| entry).filter(|_| was_typed);
        let typed = entry.and_then(|entry| {
            entry
                .typed_expression_on(to)
                .or(entry.typed_expression_on(from))
        });
        typed
            .into_iter()
            .for_each(|target| self.ask_for_expression(target));
    }
}

/// The likeliest first.
fn ways_to_mend(surprise: Surprise) -> Vec<MenuItem> {
    let mut ways = Vec::new();
    if let ResultChange::Gone { field, successors } = surprise.change {
        for new in successors {
            let old = field.clone();
            ways.push(MenuItem::new(
                format!("It is now {}", name_of(&new)),
                move |app| app.follow_rename(&old, &new),
            ));
        }
        ways.push(MenuItem::new("A good result may lack it", move |app| {
            app.edit(format!("mark {field} optional"), |review, _| {
                _ = review.optional.insert(field.clone())
            });
            app.go_to_first_open();
        }));
    }
    ways.push(MenuItem::new(
        "Give this result an outcome",
        App::ask_for_sample_outcome,
    ));
    ways.push(MenuItem::new("Remove this sample", |app| {
        app.on_samples(Action::RemoveSample)
    }));
    ways
}

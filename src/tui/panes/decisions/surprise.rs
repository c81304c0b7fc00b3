//! A row about a result that the saved wrapper did not expect: its words, and its keys.

use super::keys::say_not_for_this_row;
use crate::edit::{Rename, is_from_the_menu};
use crate::plan::Plan;
use crate::review::kept_fields;
use crate::samples::Sample;
use crate::schema::FieldPath;
use crate::teach::{ResultChange, Surprise};
use crate::text::count;
use crate::tui::dialogs::MenuItem;
use crate::tui::keys::{Action, Keymap};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::fields::expressions::{JqTarget, ask_for_expression};
use crate::tui::panes::samples::keys::on_samples;
use crate::tui::panes::samples::teaching::ask_for_sample_outcome;
use crate::tui::state::{CatalogEntry, TextLine, Tone};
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

pub fn on_surprise(open: &mut OpenReview, action: Action, surprise: Surprise) {
    // Keys can come faster than frames, which select it too.
    open.work_mut().samples.select(&surprise.sample);
    let ways = ways_to_mend(surprise);
    match action {
        Action::Confirm => ways.into_iter().take(1).for_each(|way| way.run(open.app)),
        Action::Reject | Action::Edit | Action::Reopen => open.menu("What has happened?", ways),
        _ => say_not_for_this_row(open),
    }
}

fn follow_rename(open: &mut OpenReview, from: &FieldPath, to: &FieldPath) {
    let entry = open.entry();
    let (tracking, was_typed) = (
        entry.tracking.clone(),
        entry.typed_expression_on(from).is_some(),
    );
    let mut outdated = Vec::new();
    open.change(format!("read {to} in place of {from}"), |entry| {
        // They are of the tool as it was, and no wrapper can fit both.
        let plan = Plan::new(&entry.review, &entry.analysis);
        let has_old_name =
            |sample: &mut Sample| !plan.reading(&sample.result).all_at(from).is_empty();
        outdated.extend(entry.samples.extract_if(.., has_old_name));
        entry.editor().rename_field(&Rename { from, to });
    });
    if !outdated.is_empty() {
        let samples = count(outdated.len(), "sample");
        match open
            .app
            .library
            .store
            .set_samples_aside(&tracking, &outdated)
        {
            Ok(file) => open.say(
                Tone::Plain,
                format_args!("Moved {samples} with the old name to {}", file.display()),
            ),
            Err(problem) => open.complain(problem),
        }
    }
    open.go_to_first_open();
    let entry = Some(open.entry()).filter(|_| was_typed);
    let typed = entry.and_then(|entry| {
        entry
            .typed_expression_on(to)
            .or(entry.typed_expression_on(from))
    });
    typed
        .into_iter()
        .for_each(|target| ask_for_expression(open, target));
}

/// The likeliest first.
fn ways_to_mend(surprise: Surprise) -> Vec<MenuItem> {
    let mut ways = Vec::new();
    if let ResultChange::Gone { field, successors } = surprise.change {
        for new in successors {
            let old = field.clone();
            ways.push(MenuItem::new(
                format!("It is now {}", name_of(&new)),
                move |open| follow_rename(open, &old, &new),
            ));
        }
        ways.push(MenuItem::new("A good result may lack it", move |open| {
            open.edit(format!("mark {field} optional"), |review, _| {
                _ = review.optional.insert(field.clone())
            });
            open.go_to_first_open();
        }));
    }
    ways.push(MenuItem::new(
        "Give this result an outcome",
        ask_for_sample_outcome,
    ));
    ways.push(MenuItem::new("Remove this sample", |open| {
        on_samples(open, Action::RemoveSample)
    }));
    ways
}

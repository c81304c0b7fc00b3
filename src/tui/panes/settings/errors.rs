//! Deciding where the tool's own errors end.

use crate::capability::ERROR;
use crate::edit::Editor;
use crate::hints::ToolAnalysis;
use crate::matching::Test;
use crate::review::{ErrorCase, OnError, error_that};
use crate::schema::{FieldPath, JsonType};
use crate::tui::dialogs::{MenuItem, Prompt, typed};
use crate::tui::open_review::OpenReview;
use crate::tui::panes::rule::case_draft::CaseDraft;
use crate::tui::panes::rule::cases::ask_for_test;
use crate::wrapper::can_be_served;

/// The menu of error handling offers no more fields than this. Any other can be picked in the output tree.
const MESSAGE_FIELDS_OFFERED: usize = 8;

pub fn set_on_error(open: &mut OpenReview, on_error: OnError) {
    open.edit("change the error handling", |review, _| {
        review.on_error = on_error.clone()
    });
}

pub fn choose_error_handling(open: &mut OpenReview) {
    let entry = open.entry();
    let mut items = vec![
        MenuItem::new("End in an outcome…", ask_for_error_outcome),
        MenuItem::new("Fail the run with a fixed message…", ask_for_error_message),
    ];
    for path in message_fields(&entry.analysis) {
        let label = format!("Fail the run with the text of {path}");
        items.push(MenuItem::new(label, |open| {
            set_on_error(open, OnError::FailWith(path))
        }));
    }
    if can_be_served(&entry.analysis) {
        let label = "Give errors with certain words an outcome of their own…";
        items.push(MenuItem::new(label, |open| {
            ask_for_test(open, CaseDraft::for_errors(), "")
        }));
    }
    for (position, case) in entry.review.error_cases.iter().enumerate() {
        let label = format!("Remove: {case}");
        items.push(MenuItem::new(label, move |open| {
            remove_error_case(open, position)
        }));
    }
    open.menu("When the tool reports an error", items);
}

pub fn ask_for_error_case_outcome(open: &mut OpenReview, test: Test) {
    let title = format!("An {} ends in", error_that(&test));
    let add = |open: &mut OpenReview, outcome| {
        let case = ErrorCase { test, outcome };
        open.edit("add a case of error", |review, analysis| {
            Editor::new(review, analysis).add_error_case(case.clone())
        });
    };
    open.prompt(
        Prompt::new(title, |_, text| typed::name(text), add).with_hint("An outcome's name."),
    );
}

fn remove_error_case(open: &mut OpenReview, position: usize) {
    open.edit("remove a case of error", |review, _| {
        if position < review.error_cases.len() {
            review.error_cases.remove(position);
        }
    });
}

fn ask_for_error_outcome(open: &mut OpenReview) {
    let entry = open.entry();
    let current = match &entry.review.on_error {
        OnError::Outcome(name) => name.clone(),
        _ => ERROR.to_owned(),
    };
    let prompt = Prompt::new(
        "On error, end in",
        |_, text| typed::name(text).map(OnError::Outcome),
        set_on_error,
    );
    open.prompt(prompt.with_hint("An outcome's name.").suggesting(current));
}

fn ask_for_error_message(open: &mut OpenReview) {
    let entry = open.entry();
    let current = match &entry.review.on_error {
        OnError::Fail(message) => message.clone(),
        _ => String::new(),
    };
    let prompt = Prompt::new(
        "On error, fail with",
        |_, text| typed::name(text).map(OnError::Fail),
        set_on_error,
    );
    open.prompt(
        prompt
            .with_hint("The run's error message.")
            .suggesting(current),
    );
}

/// The text fields in the top two levels, those that are named like a message first.
fn message_fields(analysis: &ToolAnalysis) -> Vec<FieldPath> {
    let mut paths = Vec::new();
    for (name, field) in analysis.outputs.root().members() {
        let outer = FieldPath::of(name);
        let inner = field
            .members()
            .map(|(name, member)| (outer.child(name), member));
        for (path, field) in inner.chain([(outer.clone(), field)]) {
            if field.types().is(JsonType::String) || analysis.is_raw_content(&path) {
                paths.push(path);
            }
        }
    }
    paths.sort_by_cached_key(|path| (!is_named_like_a_message(path), path.depth()));
    paths.truncate(MESSAGE_FIELDS_OFFERED);
    paths
}

fn is_named_like_a_message(path: &FieldPath) -> bool {
    let name = path.to_string().to_lowercase();
    name.contains("message") || name.contains("error")
}

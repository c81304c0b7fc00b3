//! Keys in the output tree.

use super::computing::choose_computing;
use super::tree::holder_of_children;
use crate::edit::{Decision, check_output_name};
use crate::hints::ToolAnalysis;
use crate::judge::can_be_a_message;
use crate::review::{Extract, OnError, Output, Review};
use crate::schema::{FieldPath, JsonType};
use crate::text::some_of;
use crate::tui::dialogs::{Prompt, typed};
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::parsing::keys::parse_field;
use crate::tui::panes::rule::cases::ask_for_value;
use crate::tui::panes::settings::errors::set_on_error;
use crate::tui::state::{CatalogEntry, Move, Tone};
use crate::wrapper::can_be_served;

/// The note after unwrapping names no more renamed fields than this.
const RENAMES_SHOWN: usize = 3;

pub fn on_fields(open: &mut OpenReview, action: Action) {
    let (work, entry) = open.parts_mut();
    if action == Action::FindField {
        let prompt = Prompt::search(
            work.tree.query(),
            |app, query| app.in_review(|open| search_fields(open, query)),
            |_| (),
        );
        return open.prompt(prompt);
    }
    let Some(path) = work.tree.selected().cloned() else {
        return;
    };
    let changes_what_is_kept = !matches!(action, Action::Expand | Action::Collapse);
    if path.is_in_list() && changes_what_is_kept && !can_be_served(&entry.analysis) {
        return open.say(
            Tone::Plain,
            "wf cannot reach into a list, and only an MCP tool can run on serve.",
        );
    }
    match action {
        Action::Expand => work.tree.expand(&entry.analysis, &path),
        Action::Collapse => work.tree.collapse(&entry.analysis, &path),
        Action::Keep => keep_field(open, path),
        Action::Drop => drop_field(open, path),
        Action::Rename => ask_for_output_name(open, path),
        Action::UnwrapField => _ = unwrap(open, path),
        Action::AddRule => route_on(open, path),
        Action::ToggleOptional => toggle_optional(open, path),
        Action::Extract => toggle_extract(open, path),
        Action::Limit => ask_for_limit(open, path, None),
        Action::Compute => choose_computing(open, &path),
        Action::ParseField => parse_field(open, path),
        Action::FailWith => fail_with(open, path),
        _ => {}
    }
}

fn search_fields(open: &mut OpenReview, query: &str) {
    let (work, entry) = open.parts_mut();
    work.tree.search(&entry.analysis, query);
}

fn keep_field(open: &mut OpenReview, path: FieldPath) {
    let (work, entry) = open.parts();
    match work.kept.get(&path) {
        // Keeping it again would lose a name that it has been given.
        Some(kept) if kept.each.is_none() => {}
        Some(list) => shape_output(
            open,
            Decision::Keep(Output {
                each: None,
                ..list.clone()
            }),
        ),
        None => shape_output(open, Decision::keep(&entry.analysis, path)),
    }
    open.go(Move::DOWN);
}

fn drop_field(open: &mut OpenReview, path: FieldPath) {
    shape_output(open, Decision::Drop(path));
    open.go(Move::DOWN);
}

/// Makes the decision, and says so if it took apart an object that was kept whole.
pub fn shape_output(open: &mut OpenReview, decision: Decision) {
    let path = decision.path();
    let around = open.work().kept.around(path);
    let holder = around.map(|output| output.source.clone());
    open.decide(&decision);
    let kept = &open.work().kept;
    let is_unwrapped = |holder: &FieldPath| !kept.contains(holder) && kept.has_inside(holder);
    let Some(holder) = holder.filter(is_unwrapped) else {
        return;
    };
    let mut note = match decision {
        Decision::Drop(_) => {
            format!("An object is returned whole, so {holder} is now unwrapped, without {path}.")
        }
        _ => format!("An object is returned whole, so {holder} is now unwrapped."),
    };
    // The same decision may have moved the wrapper to serve.
    if let Some(earlier) = open.app.message.take() {
        note = format!("{note} {}", earlier.text);
    }
    open.say(Tone::Warning, note);
}

pub fn ask_for_output_name(open: &mut OpenReview, path: FieldPath) {
    let (work, entry) = open.parts();
    let kept = work.kept.or_proposed(&entry.analysis, &path);
    let current = kept.name().to_owned();
    let title = format!("Return {path} as");
    let hint = if path.is_in_list() {
        "Its name in each item."
    } else {
        "Its name in the wrapper's output."
    };
    let read = move |open: &OpenReview, text: &str| {
        let (name, entry) = (typed::name(text)?, open.entry());
        check_output_name(&entry.review, &entry.analysis, &path, &name).map(|()| Some(name))
    };
    let is_a_decision = work.pane == Pane::Decisions;
    let rename = move |open: &mut OpenReview, rename| {
        shape_output(open, Decision::Keep(Output { rename, ..kept }));
        if is_a_decision {
            open.advance();
        }
    };
    open.prompt(
        Prompt::new(title, read, rename)
            .with_hint(hint)
            .suggesting(current),
    );
}

pub fn ask_for_limit(open: &mut OpenReview, path: FieldPath, suggested: Option<usize>) {
    let (work, entry) = open.parts();
    // From one of an item's fields, the limit is that of the list around it.
    let list = match path.in_list() {
        _ if is_list(&entry.analysis, &path) => path,
        // A short string in a list is more likely to be a way to point at the list.
        Some(inside) if !has_long_text(&path, entry) => inside.list,
        _ if entry
            .analysis
            .field(&path)
            .is_some_and(|field| field.types().has(JsonType::String)) =>
        {
            path
        }
        _ => return open.say(Tone::Plain, "Only a list or a text can have a limit."),
    };
    let kept = work.kept.or_proposed(&entry.analysis, &list);
    let is_text = !is_list(&entry.analysis, &list) || kept.extract.is_some();
    let current = suggested
        .or(kept.limit)
        .map(|limit| limit.to_string())
        .unwrap_or_default();
    let title = format!(
        "Most {} of {list} to return",
        if is_text { "characters" } else { "items" }
    );
    let set_limit = move |open: &mut OpenReview, limit| {
        if limit != kept.limit {
            shape_output(open, Decision::Keep(Output { limit, ..kept }));
        }
    };
    let prompt = Prompt::new(
        title,
        |_, text| typed::optional(text, typed::whole_number),
        set_limit,
    );
    open.prompt(
        prompt
            .with_hint(
                "A whole number, or empty for all. The caller is told how many were left out.",
            )
            .suggesting(current),
    );
}

fn route_on(open: &mut OpenReview, path: FieldPath) {
    let entry = open.entry();
    if path.is_root() {
        return open.say(Tone::Plain, "Pick a field to route on.");
    }
    if path.is_in_list() {
        return open.say(Tone::Plain, "A rule looks at one value, and a list has many. Route on the list itself, as for when it is empty.");
    }
    let types = match entry.analysis.field(&path) {
        Some(field) => field.node.types,
        None => entry.analysis.types_at(&path),
    };
    // Free text has no values to list, so the editor would open with nothing to route on.
    let needs_a_value = entry.review.rule_on(&path).is_none()
        && entry.rule_for(&path).cases.is_empty()
        && types.is(JsonType::String);
    open.show(Pane::Rule(path.clone()));
    if needs_a_value {
        ask_for_value(open, &path);
    }
}

fn toggle_optional(open: &mut OpenReview, path: FieldPath) {
    let (work, entry) = open.parts();
    let promise = &work.wrapper.plan.promise;
    if entry.analysis.declared(&path).is_some() {
        return open.say(
            Tone::Plain,
            "The tool's schema says whether a result may lack this field.",
        );
    }
    if path.depth() == 0 || !promise.seen.contains_key(&path) {
        return open.say(
            Tone::Plain,
            format_args!("The wrapper does not ask for {path}, so it need not be optional."),
        );
    }
    let was_optional = promise.optional.contains(&path);
    open.edit(format!("change whether {path} is optional"), |review, _| {
        match was_optional {
            true => review.optional.remove(&path),
            false => review.optional.insert(path.clone()),
        };
    });
    let words = match open.work().wrapper.plan.promise.optional.contains(&path) {
        true if was_optional => "stays optional, since a good sample lacks it",
        true => "is optional: a result may lack it without an error or a note",
        false => "is expected: the caller is told if a result lacks it",
    };
    open.say(Tone::Plain, format_args!("{path} {words}."));
}

fn toggle_extract(open: &mut OpenReview, path: FieldPath) {
    let (work, entry) = open.parts();
    if !entry.analysis.can_hold_blocks(&path) || !is_list(&entry.analysis, &path) {
        return open.say(
            Tone::Plain,
            "Only a list of content blocks has text to extract.",
        );
    }
    let extract = match work.kept.get(&path).and_then(|output| output.extract) {
        Some(_) => None,
        None => Some(Extract::Text),
    };
    open.decide(&Decision::Keep(Output {
        extract,
        ..Output::whole(path)
    }));
}

fn fail_with(open: &mut OpenReview, path: FieldPath) {
    let entry = open.entry();
    let analysis = &entry.analysis;
    if !analysis.capability.can_error() {
        open.say(Tone::Plain, "This tool never reports an error.");
    } else if path.is_in_list() {
        open.say(Tone::Plain, "A message is one value, and a list has many.");
    } else if can_be_a_message(analysis, &path) {
        set_on_error(open, OnError::FailWith(path));
    } else {
        open.say(Tone::Plain, "A message has to be text.");
    }
}

/// False, with the reason shown, if the field has no known members.
pub fn unwrap(open: &mut OpenReview, path: FieldPath) -> bool {
    let holder = holder_of_children(&open.entry().analysis, &path);
    if holder.as_ref().is_some_and(|holder| *holder != path) {
        open.say(
            Tone::Plain,
            format_args!(
                "{path} is a list, and cannot be unwrapped. Open it to pick its items' fields."
            ),
        );
        return false;
    }
    if holder.is_none() {
        let samples = open.key(Action::OpenSamples);
        let note = format!(
            "No fields are known in {path}. If it is an object, a sample ({samples}) can show them."
        );
        open.say(Tone::Warning, note);
        return false;
    }
    open.decide(&Decision::Unwrap(path.clone()));
    let renamed = renamed_members(&open.entry().review, &path);
    if !renamed.is_empty() {
        open.say(
            Tone::Plain,
            format_args!("Unwrapped {path}, with {renamed}."),
        );
    }
    true
}

fn has_long_text(path: &FieldPath, entry: &CatalogEntry) -> bool {
    const LONG_TEXT: usize = 100;
    entry
        .values_at(path)
        .iter()
        .any(|value| value.as_str().is_some_and(|text| text.len() > LONG_TEXT))
}

fn is_list(analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    let field = analysis.field(path);
    field.is_some_and(|field| field.types().has(JsonType::Array))
}

/// Names the members of an unwrapped object that are not returned under their own names.
fn renamed_members(review: &Review, object: &FieldPath) -> String {
    let outputs = review.outputs.iter().flatten();
    let renamed = outputs.filter(|output| {
        output.source.parent() == *object && output.source.last() != Some(output.name())
    });
    some_of(
        renamed.map(|output| format!("{} as {}", output.source, output.name())),
        RENAMES_SHOWN,
    )
}

//! What the detail pane says about keeping a field.

use super::tree::holder_of_children;
use crate::edit::field_to_keep;
use crate::hints::ToolAnalysis;
use crate::plan::OutputPlan;
use crate::review::Output;
use crate::schema::{FieldPath, JsonType, Start};
use crate::text::some_of;
use crate::tui::keys::{Action, Keymap};
use crate::tui::state::{CatalogEntry, TextLine, Work};
use crate::tui::view::detail::Detail;
use crate::wrapper::can_be_served;

const MEMBERS_SHOWN: usize = 6;
/// The detail is made for every frame, so a huge object's members are not all counted.
const MEMBERS_COUNTED: usize = 200;

/// For a row of the checklist.
pub fn question(path: &FieldPath, keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let analysis = &entry.analysis;
    let field = field_to_keep(&entry.review, analysis, path);
    let mut lines = match work.kept.get(&field) {
        Some(output) => vec![
            TextLine::strong(returned(output, analysis)),
            TextLine::plain(changes(keymap)),
        ],
        None => vec![TextLine::strong(choices(&field, keymap, analysis))],
    };
    if analysis.is_raw_content(path) && entry.lacks_a_format() {
        let key = keymap.first(Action::HandOver);
        lines.push(TextLine::plain(format!(
            "No hint reads this text. {key} asks your coding agent for a draft."
        )));
    }
    lines.extend(computed_lines(&field, work, analysis));
    lines.extend(member_names(&field, analysis).map(TextLine::quiet));
    Detail::of_output(&field, entry, lines)
}

fn changes(keymap: &Keymap) -> String {
    let [pick, rename, no] =
        [Action::Edit, Action::RenameOutput, Action::Reject].map(|action| keymap.first(action));
    format!("{pick} picks its fields, {rename} renames it, {no} drops it.")
}

fn choices(path: &FieldPath, keymap: &Keymap, analysis: &ToolAnalysis) -> String {
    let [yes, no, pick, unwrap, rename] = [
        Action::Confirm,
        Action::Reject,
        Action::Edit,
        Action::Unwrap,
        Action::RenameOutput,
    ]
    .map(|action| keymap.first(action));
    let name = Output::proposed(analysis, path.clone()).name().to_owned();
    match holder_of_children(analysis, path) {
        _ if analysis.is_raw_content(path) => {
            let parse = keymap.first(Action::ParseText);
            format!(
                "{yes} returns the tool's text as `{name}`. {parse} reads records out of it. {no} returns only the outcome."
            )
        }
        _ if path.is_root() => {
            let samples = keymap.first(Action::OpenSamples);
            format!(
                "The schema names no fields. {yes} returns it whole as `{name}`; {no} returns nothing. A sample ({samples}) can show its fields."
            )
        }
        Some(_) if path.start() == Start::Parsed => format!(
            "{yes} returns all of it as `{name}`. {pick} picks fields, {rename} renames it, {no} returns only the outcome."
        ),
        Some(holder) if holder == *path => format!(
            "{yes} keeps it whole, {unwrap} keeps its fields, {pick} picks some, {no} drops it."
        ),
        Some(_) if can_be_served(analysis) => format!(
            "{yes} keeps it whole, {pick} picks its items' fields or sets a limit, {no} drops it."
        ),
        _ => format!("{yes} keeps it whole, {no} drops it."),
    }
}

fn member_names(path: &FieldPath, analysis: &ToolAnalysis) -> Option<String> {
    let holder = holder_of_children(analysis, path)?;
    let members = analysis.field(&holder)?.members().take(MEMBERS_COUNTED);
    let names = some_of(members.map(|(name, _)| name), MEMBERS_SHOWN);
    Some(if holder == *path {
        format!("Holds {names}")
    } else {
        format!("Each item holds {names}")
    })
}

/// For a row of the output tree.
pub fn field(keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let Some(path) = work.tree.selected() else {
        return Detail::default();
    };
    let mut lines = vec![TextLine::strong(standing(path, work, &entry.analysis))];
    lines.extend(computed_lines(path, work, &entry.analysis));
    lines.extend(advice(path, keymap, work, &entry.analysis).map(TextLine::quiet));
    lines.extend(optionality(path, keymap, work).map(TextLine::quiet));
    Detail::of_output(path, entry, lines)
}

/// For a field that only samples show, and that every call is checked for.
fn optionality(path: &FieldPath, keymap: &Keymap, work: &Work) -> Option<String> {
    let (promise, key) = (
        &work.wrapper.plan.promise,
        keymap.first(Action::ToggleOptional),
    );
    if path.depth() == 0 || !promise.seen.contains_key(path) {
        return None;
    }
    Some(match promise.optional.contains(path) {
        true => format!("A good result may lack it (?). {key} changes that."),
        false => format!("Every good sample has it. {key} marks it optional."),
    })
}

fn computed_lines<'a>(
    path: &FieldPath,
    work: &'a Work,
    analysis: &'a ToolAnalysis,
) -> impl Iterator<Item = TextLine> + use<'a> {
    work.kept
        .computed_from(path)
        .iter()
        .map(|output| TextLine::good(returned(output, analysis)))
}

fn standing(path: &FieldPath, work: &Work, analysis: &ToolAnalysis) -> String {
    match (work.kept.get(path), work.kept.around(path)) {
        (Some(output), _) => returned(output, analysis),
        (None, Some(holder)) => format!("Returned inside {}.", holder.name()),
        _ if work.kept.has_inside(path) => "Some of its fields are returned.".to_owned(),
        _ if !work.kept.computed_from(path).is_empty() => {
            "Only what is computed from it is returned.".to_owned()
        }
        _ => "Not returned.".to_owned(),
    }
}

fn returned(output: &Output, analysis: &ToolAnalysis) -> String {
    let mut words = format!("Returned as {}", output.name());
    if output.source.is_in_list() {
        words += " in each item";
    }
    for step in OutputPlan::new(analysis, output).describe() {
        words += &format!(", {step}");
    }
    words + "."
}

/// What the row is, or what can be done with it, where the tree does not show that.
fn advice(
    path: &FieldPath,
    keymap: &Keymap,
    work: &Work,
    analysis: &ToolAnalysis,
) -> Option<String> {
    let key = |action| keymap.first(action);
    if path.is_whole(Start::Text) {
        let parse = key(Action::ParseField);
        return Some(format!(
            "The text blocks, joined with newlines. {parse} reads data out of them."
        ));
    }
    if !can_be_served(analysis) {
        return None;
    }
    let has_children = holder_of_children(analysis, path).is_some();
    let is_list = analysis.field(path)?.types().is(JsonType::Array);
    let (limit, compute) = (key(Action::Limit), key(Action::Compute));
    match path.in_list() {
        _ if is_list && has_children && !work.tree.is_expanded(path) => Some(format!(
            "{} opens its items' fields. {compute} filters, counts or sorts it. {limit} sets a limit.",
            key(Action::Expand)
        )),
        _ if is_list => Some(format!(
            "{compute} filters, counts or sorts it. {limit} sets a limit."
        )),
        Some(inside) if work.kept.is_whole(&inside.list) => Some(format!(
            "{} keeps only this of each item; {} all but this.",
            key(Action::Keep),
            key(Action::Drop)
        )),
        None if path.is_whole(Start::Parsed) && !has_children => Some(format!(
            "A sample ({}) can show its fields.",
            key(Action::OpenSamples)
        )),
        _ => None,
    }
}

//! How each row of the output tree reads.

use ratatui::text::Span;

use super::tree::holder_of_children;
use crate::jq::{Expression, ListEffect};
use crate::review::Output;
use crate::schema::{Field, FieldPath, Start};
use crate::tui::state::{CatalogEntry, Tone, Work};
use crate::tui::view::paint::{SplitLine, span};

/// Deeper fields are not indented further, so that their names stay in view.
const DEEPEST_INDENT: usize = 8;

pub fn line(
    path: &FieldPath,
    work: &Work,
    entry: &CatalogEntry,
    columns: u16,
) -> SplitLine<'static> {
    let Some(field) = entry.analysis.field(path) else {
        return SplitLine::default();
    };
    let mut line = SplitLine::left(vec![tick(path, work), Span::raw(name(path, work))]);
    if may_be_absent(path, field, work) {
        line.left.push(span(Tone::Warning, "?"));
    }
    if let Some(holder) = holder_of_children(&entry.analysis, path)
        && !work.tree.is_expanded(path)
    {
        let folded = if holder == *path { " {…}" } else { " […]" };
        line.left.push(span(Tone::Quiet, folded));
    }
    if let Some(output) = work.kept.get(path) {
        line.left.push(span(Tone::Good, shaping_in_tree(output)));
    }
    for computed in work.kept.computed_from(path) {
        line.left
            .push(span(Tone::Good, format!(" → {}", computed.name())));
    }
    if entry.review.rule_on(path).is_some() {
        line.right.push(span(Tone::Warning, "rule "));
    }
    // All that is parsed is known from samples alone.
    if field.is_seen() && path.start() == Start::Output {
        line.right.push(span(Tone::Warning, "seen "));
    }
    line.right.push(span(Tone::Quiet, short_type(field)));
    // The cursor's mark takes a column. The name matters more than the type, which the detail pane has too.
    if !line.fits(columns.saturating_sub(1)) {
        line.right.pop();
    }
    line
}

fn tick(path: &FieldPath, work: &Work) -> Span<'static> {
    if work.kept.is_whole(path) {
        span(Tone::Good, "[x] ")
    } else if work.kept.around(path).is_some() {
        span(Tone::Good, " ·  ")
    } else if work.kept.has_inside(path) {
        span(Tone::Good, "[-] ")
    } else if !work.kept.computed_from(path).is_empty() {
        span(Tone::Good, "[=] ")
    } else {
        span(Tone::Quiet, "[ ] ")
    }
}

/// In a list, what counts is whether an item has the field.
fn may_be_absent(path: &FieldPath, field: Field, work: &Work) -> bool {
    if field.is_seen() {
        work.wrapper.plan.promise.optional.contains(path)
    } else if path.is_in_list() {
        !field.required
    } else {
        !field.always
    }
}

fn name(path: &FieldPath, work: &Work) -> String {
    // The fields of the structured result stand beside its root, and those of the parsed text under theirs.
    let depth = path.names().count();
    let indent = match path.start() {
        Start::Output => depth.saturating_sub(1),
        _ => depth,
    };
    match path.last() {
        Some(_) if work.tree.is_searching() => path.to_string(),
        Some(name) => "  ".repeat(indent.min(DEEPEST_INDENT)) + name,
        None if path.is_root() => "(whole result)".to_owned(),
        None => format!("({})", path.start().name()),
    }
}

/// The tree has no other place to say that a row is returned under a name that it does not show.
fn shaping_in_tree(output: &Output) -> String {
    let words = shaping(output);
    if words.is_empty() && (output.extract.is_some() || output.source.is_root()) {
        return format!(" as {}", output.name());
    }
    words
}

/// ` as rows, first 50`, or as much of that as there is to say.
pub fn shaping(output: &Output) -> String {
    let mut words = String::new();
    let unnamed = Output {
        extract: output.extract,
        ..Output::whole(output.source.clone())
    };
    if output.name() != unnamed.name() {
        words += &format!(" as {}", output.name());
    }
    words += match output.jq.as_ref().map(Expression::effect) {
        Some(ListEffect::Filters) => ", filtered",
        Some(_) => ", with jq",
        None => "",
    };
    if let Some(limit) = output.limit {
        words += &format!(", first {limit}");
    }
    words
}

/// The type's name, without what a list holds.
fn short_type(field: Field) -> String {
    let name = field.type_name().replace(" or null", "|null");
    name.split(" of ").next().unwrap_or_default().to_owned()
}

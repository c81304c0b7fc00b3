//! How each row of the output tree reads.

use ratatui::text::Span;

use super::paint::{SplitLine, span};
use crate::schema::{Field, FieldPath};
use crate::tui::state::{CatalogEntry, Tone, Work};

/// Deeper fields are not indented further, so that their names stay in view.
const DEEPEST_INDENT: usize = 8;

pub fn line(
    path: &FieldPath,
    work: &Work,
    entry: &CatalogEntry,
    columns: u16,
) -> SplitLine<'static> {
    let Some(field) = entry.subject.outputs.get(path) else {
        return SplitLine::default();
    };
    let mut line = SplitLine::left(vec![tick(path, work), Span::raw(name(path, work))]);
    if !field.always {
        line.left.push(span(Tone::Warning, "?"));
    }
    if field.member_count() > 0 && !work.tree.is_expanded(path) {
        line.left.push(span(Tone::Quiet, " {…}"));
    }
    if let Some(output) = work.kept.get(path)
        && Some(output.name()) != path.last()
    {
        line.left
            .push(span(Tone::Good, format!(" as {}", output.name())));
    }
    if entry.review.rule_on(path).is_some() {
        line.right.push(span(Tone::Warning, "rule "));
    }
    if field.is_seen() {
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
    if work.kept.contains(path) {
        span(Tone::Good, "[x] ")
    } else if work.kept.around(path).is_some() {
        span(Tone::Good, " ·  ")
    } else if work.kept.has_inside(path) {
        span(Tone::Good, "[-] ")
    } else {
        span(Tone::Quiet, "[ ] ")
    }
}

fn name(path: &FieldPath, work: &Work) -> String {
    match path.last() {
        Some(_) if work.tree.is_searching() => path.to_string(),
        Some(name) => "  ".repeat((path.depth() - 1).min(DEEPEST_INDENT)) + name,
        None => "(whole result)".to_owned(),
    }
}

/// The type's name, without what a list holds.
fn short_type(field: Field) -> String {
    let name = field.type_name().replace(" or null", "|null");
    name.split(" of ").next().unwrap_or_default().to_owned()
}

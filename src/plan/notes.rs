//! The notes of an answer: what the tool said beside its data, and what is missing from the output.

use indexmap::IndexSet;

use super::Plan;
use crate::parse::{LineRole, OtherLine};
use crate::schema::{FieldPath, Start};
use crate::text::{clip, count};

/// How many characters of a text's lines are quoted.
const MOST_QUOTED: usize = 500;

impl Plan {
    pub(super) fn may_have_notes(&self) -> bool {
        let parse = self.parse.as_ref();
        parse.is_some_and(|parse| parse.format.allows_other_lines())
            || !self.promise.seen.is_empty()
            || self.pages.is_some()
            || self.rules.iter().any(|rule| !rule.cases.is_empty()) && self.keeps_a_field()
    }

    /// A case can excuse the absence of such an output, and of no other.
    fn keeps_a_field(&self) -> bool {
        let mut sources = self.outputs.iter().map(|output| &output.source);
        sources.any(|source| !source.is_whole(Start::Text) && !self.analysis.is_raw_content(source))
    }
}

pub fn notes_on_lines(lines: &[OtherLine]) -> Vec<String> {
    // Pages repeat their titles.
    let with_role = |role: LineRole| {
        let lines = lines.iter().filter(move |line| line.role == role);
        IndexSet::<&str>::from_iter(lines.map(|line| line.text.as_str()))
    };
    // The lines that the author asked for are not crowded out by a long rest.
    let mut notes = quoted(with_role(LineRole::Noted));
    notes.extend(quoted(with_role(LineRole::Rest)));
    for header in with_role(LineRole::BareHeader) {
        let header = clip(header, MOST_QUOTED);
        notes.push(format!("There are no rows under this header: {header}"));
    }
    let missed = lines.iter().filter(|line| line.role == LineRole::Missed);
    if let missed @ 1.. = missed.count() {
        let lines = count(missed, "line");
        notes.push(format!(
            "The output leaves out {lines} that the pattern did not match."
        ));
    }
    notes
}

/// A note for each line. Of a long text, only the start and the end are quoted.
fn quoted(lines: IndexSet<&str>) -> Vec<String> {
    let text = Vec::from_iter(lines).join("\n");
    let to_notes = |text: &str| Vec::from_iter(text.lines().map(str::to_owned));
    let left_out = text.chars().count().saturating_sub(MOST_QUOTED);
    if left_out == 0 {
        return to_notes(&text);
    }
    let offset = |characters| text.char_indices().nth(characters).map_or(0, |(at, _)| at);
    let (head_end, tail_start) = (offset(MOST_QUOTED / 2), offset(MOST_QUOTED / 2 + left_out));
    let gap = format!("({} left out here.)", count(left_out, "character"));
    [
        to_notes(&text[..head_end]),
        vec![gap],
        to_notes(text[tail_start..].trim_start()),
    ]
    .concat()
}

pub fn note_on_absent_field(path: &FieldPath) -> String {
    let path = path.source();
    format!("The tool did not send {path}, so the output may be incomplete.")
}

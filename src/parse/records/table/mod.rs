//! One table with drawn columns: Markdown, ASCII, box characters, as `psql` prints it, or HTML.

mod cells;
mod drawn;
mod html;
mod psql;

use serde_json::Value;

use super::text::{Line, numbered_lines};
use super::{Excerpt, RecordReader};
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader};

pub const DEFINITION: Definition = Definition {
    name: "table",
    gives_list: true,
    is_loose: false,
    options: &[],
    reader: Reader::Records(RecordReader {
        check: |_| Ok(()),
        read,
        guess,
    }),
};

const SECOND_TABLE: &str = "a second table starts here";
/// A table is what a sample is about if it has at least one in this many of its lines.
const MAIN_TABLE_ONE_IN: usize = 3;

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let lines = others.unlisted(text);
    let drawn = drawn::find(&lines);
    let html = lines.iter().position(|line| html::opens_table(line.text));
    let (records, after) = match (drawn, html) {
        (_, Some(html)) if drawn.is_none_or(|start| html < start.position) => {
            let after = &lines[html + html::lines_in_table(&lines)..];
            (html::read(&lines, options, others)?, after)
        }
        (Some(start), _) => drawn::read(&lines, start, options, others)?,
        (None, _) => {
            let cause = "the text has no table with a rule under its header";
            return Err(ParseError::no_data(cause));
        }
    };
    let is_html = |line: &Line| html::opens_table(line.text);
    let second = drawn::find(after).map(|start| start.position);
    if let Some(position) = second.or_else(|| after.iter().position(is_html)) {
        others.refuse_unless_dropped(after[position].error(SECOND_TABLE))?;
    }
    Ok(records)
}

/// A document may have a table in it too. So the table must be much of some sample, or two samples
/// must have the same header.
fn guess(samples: &[Excerpt]) -> Vec<Options> {
    let mut headers = Vec::new();
    let mut is_deliberate = false;
    for sample in samples {
        let lines: Vec<Line> = numbered_lines(sample.head())
            .filter(|line| !line.is_blank())
            .collect();
        let table_lines = match drawn::find(&lines) {
            Some(start) => {
                let header = lines[start.header_position()].text;
                // A grid without a header looks the same, and would lose its first row.
                if cells::has_number(header) {
                    return Vec::new();
                }
                is_deliberate |= headers.contains(&header);
                headers.push(header);
                lines
                    .iter()
                    .filter(|line| cells::has_bar(line.text))
                    .count()
                    .max(2)
            }
            None => html::lines_in_table(&lines),
        };
        is_deliberate |= table_lines > 0 && table_lines * MAIN_TABLE_ONE_IN >= lines.len();
    }
    Vec::from_iter(is_deliberate.then(Options::default))
}

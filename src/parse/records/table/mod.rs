//! The first table with drawn columns: Markdown, ASCII, box characters, as `psql` prints it, or
//! HTML. The text around it is no data.

mod cells;
mod drawn;
mod html;

use serde_json::Value;

use super::text::{Line, data_lines, numbered_lines};
use super::{Excerpt, RecordReader};
use crate::parse::{Definition, Options, ParseError, Reader};

pub const DEFINITION: Definition = Definition {
    name: "table",
    gives_list: true,
    is_loose: false,
    reader: Reader::Records(RecordReader {
        option: None,
        check: |_| Ok(()),
        read,
        guess,
    }),
};

/// A table is what a sample is about if it has at least one in this many of its lines.
const MAIN_TABLE_ONE_IN: usize = 3;

fn read(text: &str, options: &Options) -> Result<Value, ParseError> {
    let lines: Vec<Line> = data_lines(text, options).collect();
    let drawn = drawn::find(&lines);
    let before_drawn = &lines[..drawn.map_or(lines.len(), |start| start.position)];
    if let Some(position) = before_drawn
        .iter()
        .position(|line| html::opens_table(line.text))
    {
        return html::read(&lines[position..], options);
    }
    match drawn {
        Some(start) => drawn::read(&lines, start, options),
        None => {
            let has_rows = lines
                .iter()
                .filter(|line| cells::has_bar(line.text))
                .nth(1)
                .is_some();
            let cause = "the text has no table with a rule under its header";
            Err(ParseError::broken(cause).only_broken_if(has_rows))
        }
    }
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

//! Damaged and random text must never make a reader or a guess panic, or be quoted in a reason.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::{parse_of, read, seeded};
use crate::capability::{Parse, ToolResult};
use crate::hints::evidence::ResultEvidence;
use crate::parse::Format;

/// Stands for a value that the wrapper drops.
const SECRET: &str = "zq7";

const TEXTS: [&str; 15] = [
    "",
    "| a | b |\n|---|---|\n| `x` | zq7 |\n",
    "+--+--+\n|a |b |\n+==+==+\n|1 |zq7|\n|  |y |\n+--+--+\n",
    " a | b\n---+---\n 1 | zq7\n(1 row)",
    "<table><tr><th>a<th>b</tr><tr><td>1<td>zq7</table>",
    "NAME   LAST SEEN\nweb    zq7 ago\n東京   now\n",
    "a,b\n1,\"zq7,\ny\"\n2,z\nTotal: 2",
    "Log:\nid: 1\nnote: zq7\n\nmore\nid: 2\nnote: y",
    "# T\n## a\n- **b**: `1`\n- **c:** zq7\n## d\n- **b**: 2\n- **c:** y",
    "Found 3 files:\n[F] a - zq7 (n: 1, k: 2)\n[D] b - c   3 kB\n[F] [x] d - e\n",
    "1. a <b>\n2. c <zq7>\n3. d <e>",
    "a.rs:1:x\nb.rs:2:zq7\nc.rs:3:y",
    "[{'a': datetime.datetime(1, 2, 3, tzinfo=timezone(timedelta(seconds=60))), 'b': 'zq7'}]",
    "See [1]:\n```json\n{\"a\": [1, \"zq7\"]}\n```\n{\"b\": 2}",
    "a: &x [1, zq7]\nb:\n  - *x\n",
];

const MARKS: [&str; 48] = [
    "\n",
    "\n\n",
    "\r",
    "\t",
    " ",
    "  ",
    "\u{a0}",
    "\u{3000}",
    "\u{301}",
    "\u{feff}",
    "\x1b[",
    "\0",
    "é",
    "東",
    "|",
    "\\",
    "│",
    "---",
    "+",
    "┌─┐",
    ",",
    ";",
    "\"",
    "'",
    ":",
    ": ",
    "=",
    "**",
    "`",
    "```",
    "# ",
    "- ",
    "1. ",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "<td>",
    "<table>",
    "7",
    "99999999999999999999",
    "a",
    "(1 row)",
    SECRET,
];

/// One of the texts, with some stretches of it replaced by marks.
fn damaged_text() -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), 0..6_usize, vec(select(&MARKS[..]), 0..5));
    (select(&TEXTS[..]), vec(edit, 0..5)).prop_map(|(text, edits)| {
        let mut text = text.to_owned();
        for (place, length, marks) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            let end = text.floor_char_boundary(start + length);
            text.replace_range(start..end, &marks.concat());
        }
        text
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn readers(text in damaged_text(), template in vec(select(&MARKS[..]), 0..4)) {
        let template = format!("{{a}}{}{{b}}{}", template.concat(), template.concat());
        let with_options = [
            json!({"as": "lines", "templates": [template], "skip": ["T{_}"]}),
            json!({"as": "field_groups", "keys": ["id", "note"], "types": {"note": "number"}}),
            json!({"as": "csv", "delimiter": "\t"}),
            json!({"as": "pattern", "pattern": "(?P<a>[a-z]*)(?P<b>:)?"}),
        ];
        let plain = Format::usable_without_options().map(|format| json!(format));
        for written in plain.chain(with_options).filter(|written| parse_of(written).is_ok()) {
            if let Err(error) = read(&written, &text) {
                prop_assert!(!error.reason.contains(SECRET), "{}", error.reason);
            }
        }
    }

    #[test]
    fn a_hint_can_be_saved_and_reads_a_sample(texts in vec(damaged_text(), 1..3)) {
        let results: Vec<_> = texts.iter().map(|text| ToolResult::success_text(text)).collect();
        if let Some(hint) = ResultEvidence::new(&results, []).parse(false) {
            let saved: Parse = crate::json::typed(json!(hint.value)).unwrap();
            prop_assert_eq!(&saved, &hint.value);
            prop_assert!(results.iter().any(|result| result.parsed(&saved).is_ok()));
        }
    }
}

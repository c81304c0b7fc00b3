mod fuzz;
mod other_lines;
mod readers;
mod round_trips;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::capability::Parse;
use crate::parse::{ParseError, ParsedText};

/// `written` is a review's `parse` without its source, or only the name of a format.
fn parse_of(written: &Value) -> crate::problem::Result<Parse> {
    let mut written = match written {
        Value::String(format) => json!({"as": format}),
        other => other.clone(),
    };
    written["source"] = json!("text");
    crate::json::typed(written)
}

fn read(written: &Value, text: &str) -> Result<Value, ParseError> {
    Ok(Value::clone(&parsed_text(written, text)?.data))
}

fn parsed_text(written: &Value, text: &str) -> Result<ParsedText, ParseError> {
    let parse = parse_of(written).unwrap();
    parse.format.read_with(text, &parse.options)
}

/// `PROPTEST_CASES` makes a longer run.
fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Each example in the manual is three blocks: a text, a `parse`, and the data.
#[test]
fn the_manual_shows_what_each_text_becomes() {
    let manual = concat!(
        include_str!("../../../../docs/formats.md"),
        include_str!("../../../../assets/SKILL.md")
    );
    let blocks: Vec<&str> = manual.split("```").skip(1).step_by(2).collect();
    let mut formats = Vec::new();
    for example in blocks.windows(3) {
        let Some(text) = example[0].strip_prefix("text\n") else {
            continue;
        };
        let [written, data] = [example[1], example[2]]
            .map(|block| crate::json::parse(block.trim_start_matches("json")).unwrap());
        assert_eq!(read(&written, text), Ok(data), "{text}");
        formats.push(parse_of(&written).unwrap().format);
    }
    let mut all = crate::parse::Format::usable_without_options();
    assert!(all.all(|format| formats.contains(&format)));
}

//! Dry runs against runs that were recorded on a real wf.
//!
//! To record one, a scripted stdio server listed the `tool` to `wf-rpc-server` and answered its call
//! with `result`. wf scaffolded the tool, applied the patch that `export` gave for `review`, and ran
//! the wrapper on `input`. `on_wf` has its status, outcome and output, and the arguments that reached
//! the tool. Its error texts are not recorded.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::support::*;

const RUNS: &str = include_str!("recorded/runs.jsonl");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Deserialize)]
struct RecordedRun {
    about: String,
    /// A path from the root of the repository.
    tool: String,
    /// A review, or the path of one.
    review: Value,
    input: Value,
    result: Value,
    on_wf: Ending,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Ending {
    status: String,
    outcome: Option<String>,
    output: Option<Map<String, Value>>,
    /// What reached the tool. None if it was never called.
    arguments: Option<Value>,
}

impl Ending {
    /// wf writes a top-level `number` as a float, and a dry run leaves it as it is.
    fn with_floats(mut self) -> Self {
        for value in self.output.iter_mut().flat_map(Map::values_mut) {
            if let Some(number) = value.as_f64() {
                *value = number.into();
            }
        }
        self
    }
}

fn dry_run(home: &Home, run: &RecordedRun) -> Ending {
    let review = match run.review.as_str() {
        Some(path) => format!("{ROOT}/{path}"),
        None => home.put("review.json", &run.review),
    };
    let ran = home.run(&[
        "try",
        &format!("{ROOT}/{}", run.tool),
        "--review",
        &review,
        "--input",
        &home.put("input.json", &run.input),
        "--result",
        &home.put("result.json", &run.result),
        "--json",
    ]);
    let ending: Ending = serde_json::from_value(ran.json()).unwrap();
    ran.exits(if ending.status == "completed" { 0 } else { 1 });
    ending
}

#[test]
fn a_dry_run_ends_as_the_run_on_wf_did() {
    let home = Home::new();
    let mut differences = Vec::new();
    for (line, text) in (1..).zip(RUNS.lines()) {
        let run: RecordedRun = serde_json::from_str(text).unwrap();
        let tried = dry_run(&home, &run).with_floats();
        let on_wf = run.on_wf.with_floats();
        if tried != on_wf {
            differences.push(format!(
                "line {line}, {}:\n  try: {tried:?}\n  wf:  {on_wf:?}",
                run.about
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    has(RUNS, &[r#""status":"completed""#, r#""status":"failed""#]);
}

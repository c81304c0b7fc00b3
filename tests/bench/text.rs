//! A decision with one large sample in view. The sample is parsed when it is loaded, so this times
//! judging it again and running the wrapper on it. `formats.py` times the parsing itself.

use std::fmt::{self, Display};

use divan::Bencher;
use serde_json::{Value, json};
use tempfile::TempDir;
use wrapwright::Headless;

use crate::open;

const KILOBYTES: [usize; 2] = [100, 1000];

/// One way for a tool to write a list of records.
#[derive(Clone, Copy)]
struct Writing {
    format: &'static str,
    opening: &'static str,
    record: &'static str,
    closing: &'static str,
}

const WRITINGS: [Writing; 10] = [
    Writing {
        format: "json",
        opening: "[",
        record: r#"{"id": 17, "name": "Ada Lovelace"}, "#,
        closing: "{}]",
    },
    Writing {
        format: "json_lines",
        opening: "",
        record: "{\"id\": 17, \"name\": \"Ada Lovelace\"}\n",
        closing: "",
    },
    Writing {
        format: "json_in_prose",
        opening: "Found [these] rows: [",
        record: r#"{"id": 17, "name": "Ada Lovelace"}, "#,
        closing: "{}] and no more.",
    },
    Writing {
        format: "python",
        opening: "[",
        record: "{'id': 17, 'name': 'Ada Lovelace'}, ",
        closing: "]",
    },
    Writing {
        format: "yaml",
        opening: "",
        record: "- id: 17\n  name: Ada Lovelace\n",
        closing: "",
    },
    Writing {
        format: "table",
        opening: "| id | name |\n|---|---|\n",
        record: "| 17 | Ada Lovelace |\n",
        closing: "",
    },
    Writing {
        format: "columns",
        opening: "ID   NAME\n",
        record: "17   Ada Lovelace\n",
        closing: "",
    },
    Writing {
        format: "csv",
        opening: "id,name\n",
        record: "17,Ada Lovelace\n",
        closing: "",
    },
    Writing {
        format: "field_groups",
        opening: "",
        record: "Id: 17\nName: Ada Lovelace\n\n",
        closing: "",
    },
    Writing {
        format: "lines",
        opening: "",
        record: "[17] Ada Lovelace\n",
        closing: "",
    },
];

impl Display for Writing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.format)
    }
}

fn repeated(part: &str, kilobytes: usize) -> String {
    part.repeat(kilobytes * 1000 / part.len())
}

/// The screen on a review with these keys, and with the text as its sample.
fn open_with_sample(keys: Value, text: &str) -> (TempDir, Headless) {
    let home = TempDir::new().unwrap();
    let put = |name: &str, value: &Value| {
        let file = home.path().join(name);
        std::fs::write(&file, value.to_string()).unwrap();
        file.to_str().unwrap().to_owned()
    };
    let mut review = json!({"version": 2, "capability": "t", "runs_on": "serve", "outputs": []});
    json_patch::merge(&mut review, &keys);
    let tool = put("tool.json", &json!({"name": "t", "inputSchema": {}}));
    let review = put("start.json", &review);
    let result = put(
        "result.json",
        &json!({"content": [{"type": "text", "text": text}]}),
    );
    let screen = open(&home, &[&tool, "--review", &review, "--result", &result]);
    (home, screen)
}

/// Times a decision and its undoing in turn. The sample must end in `measured`, or else the work in
/// question was not done.
fn decide(bencher: Bencher, keys: Value, text: &str) {
    let (_home, mut screen) = open_with_sample(keys, text);
    let shown = screen.press(", G k k enter 9 enter").screen();
    let is_measured = |line: &str| line.starts_with("│▸") && line.contains("→ measured");
    assert!(shown.lines().any(is_measured), "{shown}");
    let mut keys = ["u", "U"].into_iter().cycle();
    bencher.bench_local(|| _ = screen.press(keys.next().unwrap()));
}

#[divan::bench(args = WRITINGS, consts = KILOBYTES, sample_count = 20)]
fn parsing<const KB: usize>(bencher: Bencher, writing: Writing) {
    let text = [
        writing.opening,
        &repeated(writing.record, KB),
        writing.closing,
    ]
    .concat();
    let keys = json!({
        "parse": {"source": "text", "as": writing.format},
        "rules": [{"source": "parsed", "otherwise": "measured"}],
    });
    decide(bencher, keys, &text);
}

/// The text fails each test only at its end. A backtracking search for the pattern would never finish.
#[divan::bench(args = ["contains", "matches"], consts = KILOBYTES, sample_count = 20)]
fn matching<const KB: usize>(bencher: Bencher, test: &str) {
    let operand = if test == "matches" {
        r"^(\w+\s?)*$"
    } else {
        "ab ab ba"
    };
    let rule = json!({"source": "text", "cases": [{test: operand, "outcome": "found"}], "otherwise": "measured"});
    decide(
        bencher,
        json!({"rules": [rule]}),
        &(repeated("ab ", KB) + "!"),
    );
}

/// Down and up again in what the tool said.
#[divan::bench(args = [10, 10_000], sample_count = 500)]
fn scrolling(bencher: Bencher, kilobytes: usize) {
    let text = repeated("17, Ada Lovelace\n", kilobytes);
    let (_home, mut screen) = open_with_sample(json!({}), &text);
    assert!(screen.press("} } }").screen().contains("Ada Lovelace"));
    let mut keys = ["}", "{"].into_iter().cycle();
    bencher.bench_local(|| _ = screen.press(keys.next().unwrap()));
}

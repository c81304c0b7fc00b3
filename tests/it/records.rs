//! Records in text, from the hint to the wrapper's output.

use serde_json::{Value, json};

use crate::support::*;

fn result(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}], "structuredContent": {"content": text}})
}

#[test]
fn a_hinted_template_reads_another_result_and_names_a_line_that_does_not_fit() {
    let home = Home::new();
    let tool = home.put(
        "ls.json",
        &tool("ls", json!({"content": {"type": "string"}})),
    );
    let sample = home.put("sample.json", &result("[DIR] a\n[FILE] b\n[FILE] c"));
    let hints = ["hints", &tool, "--result", &sample];
    home.run(&hints)
        .stdout_has(&["3 records with", r#"templates: ["[{kind}] {name}"]"#]);

    let proposals = home.run(&[&hints[..], &["--json"]].concat()).json()["proposals"].take();
    let review = json!({
        "version": 2,
        "capability": "ls",
        "runs_on": "serve",
        "parse": proposals["parse"],
        "outputs": [{"source": "parsed", "as": "files", "each": [{"source": "item.name"}]}],
    });
    let review = home.put("review.json", &review);
    let answer_to = |text| {
        let result = home.put("result.json", &result(text));
        let command = [
            "try", &tool, "--review", &review, "--result", &result, "--json",
        ];
        home.run(&command).json()
    };
    let files = json!({"files": [{"name": "price list.txt"}]});
    assert_eq!(answer_to("[FILE] price list.txt")["output"], files);
    let cut_short = answer_to("[FILE] a\n... and 9 more");
    assert_eq!(cut_short["outcome"], "error");
    has(
        &cut_short.to_string(),
        &["line 2: the line fits no template"],
    );
}

#[test]
fn a_string_that_the_text_repeats_is_returned_as_records_whether_hinted_or_taught() {
    for keys in ["y", "p j enter kind tab end name enter"] {
        let home = Home::new();
        let tool = home.put(
            "ls.json",
            &tool("ls", json!({"content": {"type": "string"}})),
        );
        let sample = home.put("sample.json", &result("[DIR] a\n[FILE] b\n[FILE] c"));
        shows(
            home.open_wide(&[&tool, "--result", &sample]).press(keys),
            "s",
            &["Saved"],
        );
        let tried = home
            .run(&[
                "try",
                &tool,
                "--review",
                "out/ls.review.json",
                "--result",
                &sample,
                "--json",
            ])
            .json();
        assert_eq!(
            tried["output"]["content"][0],
            json!({"kind": "DIR", "name": "a"})
        );
    }
}

//! Files as people save them, and files that are wrong.

use serde_json::{Map, Value, json};

use crate::support::*;

#[test]
fn every_way_of_saving_a_file_gives_the_same_hints() {
    let home = Home::new();
    let mut tool = plain("größe");
    tool["inputSchema"]["properties"]["limit"]["maximum"] = u64::MAX.into();
    let clean = serde_json::to_string_pretty(&tool).unwrap();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let variants = [
        format!("\u{feff}{clean}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.replace('\n', "\r\n").into_bytes(),
        format!(
            "// saved by hand\n{},/* last */}}",
            clean.strip_suffix('}').unwrap()
        )
        .into_bytes(),
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool]}})
            .to_string()
            .into_bytes(),
    ];
    let expected = home.run(&["hints", &home.write("clean.json", &clean), "--json"]);
    expected
        .exits(0)
        .stdout_has(&["größe", "18446744073709551615"]);
    for bytes in variants {
        assert_eq!(
            home.run(&["hints", &home.write("my tools/ü.json", bytes), "--json"])
                .out,
            expected.out
        );
    }
    let from_stdin = home.run_with(&["hints", "-", "--json"], |command| {
        command.stdin(std::fs::File::open(home.path("clean.json")).unwrap())
    });
    assert_eq!(from_stdin.out, expected.out);
}

#[test]
fn a_file_of_the_wrong_kind_is_named_with_its_cause() {
    let home = Home::new();
    let cases: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (
            b"{\n \"name\": \"a\",\n \"name\": \"b\"\n}",
            "duplicate key \"name\"",
        ),
        (b"{\n \"name\": }", "line 2"),
        (b"{\"name\": \"caf\xe9\"}", "not UTF-8"),
        (
            br#"{"capabilities": [{"name": "a.b", "input_fields": []}]}"#,
            "a summary without schemas",
        ),
        (
            br#"{"jsonrpc": "2.0", "id": 1, "error": {"code": 1, "message": "no such source"}}"#,
            "an error reply: no such source",
        ),
        (
            br#"{"name": "left-pad", "version": "1.0.0"}"#,
            "has no inputSchema",
        ),
        (br#"{"mcpServers": {}}"#, "--server"),
        (b"[]", "holds no capabilities"),
    ];
    for (bytes, said) in cases {
        assert_eq!(
            home.run(&["list", &home.write("bad.json", bytes)])
                .exits(2)
                .stderr_has(&["bad.json: ", said])
                .out,
            ""
        );
    }
    home.run(&["list", "nowhere.json"])
        .exits(2)
        .stderr_has(&["nowhere.json: cannot be read"]);
}

#[test]
fn one_bad_line_or_file_costs_only_itself() {
    let home = Home::new();
    home.write(
        "all/a.jsonl",
        format!("{}\n{{oops}}\n{}\n", plain("one"), plain("two")),
    );
    home.write("all/b.json", "{");
    home.put("all/c.json", &plain("three"));
    home.put("all/three.review.json", &plain_review("three"));
    let ran = home.run(&["list", "all"]);
    ran.exits(0)
        .stdout_has(&["one", "two", "three"])
        .stderr_has(&["a.jsonl: line 2, column 2", "b.json: line 1"]);
    assert_eq!(ran.err.lines().count(), 2);
}

#[test]
fn each_limit_is_refused_by_name() {
    let home = Home::new();
    std::fs::File::create(home.path("big.json"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    home.run(&["list", "big.json"])
        .exits(2)
        .stderr_has(&["limit of 64 MiB"]);
    home.run(&["list", &home.write("deep.json", "[".repeat(129))])
        .exits(2)
        .stderr_has(&["limit of 128"]);
    let many = vec![r#"{"name":"t","inputSchema":{}}"#; 50_001].join(",");
    home.run(&["list", &home.write("many.json", format!("[{many}]"))])
        .exits(2)
        .stderr_has(&["limit of 50,000"]);
    let wide: Map<_, _> = (0..100_001)
        .map(|n| (format!("f{n}"), json!(true)))
        .collect();
    home.run(&[
        "list",
        &home.put(
            "wide.json",
            &json!({"name": "t", "inputSchema": {"properties": wide}}),
        ),
    ])
    .exits(2)
    .stderr_has(&["limit of 100,000"]);
}

#[test]
fn references_that_double_at_forty_levels_open_and_save() {
    let shapes: [fn(Value) -> Value; 3] = [
        |next| json!({"type": "object", "properties": {"a": next, "b": next}, "required": ["a", "b"]}),
        |next| json!({"allOf": [next, next]}),
        |next| json!({"anyOf": [next, next]}),
    ];
    for shape in shapes {
        let mut levels: Map<_, _> = (0..40)
            .map(|n| {
                (
                    format!("l{n}"),
                    shape(json!({"$ref": format!("#/$defs/l{}", n + 1)})),
                )
            })
            .collect();
        levels.insert(
            "l40".into(),
            json!({"type": "object", "properties": {"n": {"type": "integer"}}}),
        );
        let mut tool = tool("deep", json!({"tree": {"$ref": "#/$defs/l0"}}));
        tool["outputSchema"]["$defs"] = levels.into();
        shows(&mut Home::new().review(&tool), "y s", &["Saved"]);
    }
}

#[test]
fn a_strangers_text_stays_text() {
    let home = Home::new();
    let mut tool = plain("../a\u{1b}[31m $(x)");
    tool["description"] = "\u{1b}]0;title\u{7} \u{202e}evil\u{200b} 日本語".into();
    let source = home.put("t.json", &json!([tool, plain("日本語")]));
    let mut screen = home.open(&[&source]);
    let outputs = [
        home.run(&["list", &source]).out,
        home.run(&["hints", &source]).out,
        home.run(&["hints", &source, "--json"]).out,
        screen.screen(),
    ];
    for text in &outputs {
        assert!(
            !text.contains(['\u{1b}', '\u{7}', '\u{202e}', '\u{200b}']),
            "{text}"
        );
    }
    has(&outputs[0], &["<U+001B>[31m", "<U+202E>evil<U+200B>"]);
    let widths: Vec<_> = outputs[3]
        .lines()
        .skip(1)
        .take(20)
        .map(unicode_width::UnicodeWidthStr::width)
        .collect();
    assert_eq!(widths, [80; 20]);
    screen.press("enter y s");
    assert_eq!(home.files("out").len(), 2);
    assert_eq!(home.files("."), ["data", "out", "t.json"]);
}

#[test]
fn settings_change_keys_and_candidates_and_mistakes_are_reported() {
    let home = Home::new();
    home.write(
        "config/settings.json",
        r#"{"keys": {"confirm": ["space"]}, /* ours */ "control_fields": ["on_hold"]}"#,
    );
    let mut screen = home.review(&tool("t", json!({"onHold": {"type": "boolean"}})));
    shows(&mut screen, "y", &["space yes", "0 of 1 decided"]);
    shows(&mut screen, "space", &["1 of 1 decided"]);
    let mistakes = [
        (
            r#"{"keys": {"confrim": ["y"]}}"#,
            "keys.confrim: there is no such action. The nearest is confirm",
        ),
        (
            r#"{"keys": {"confirm": ["s"], "save": ["s"]}}"#,
            "s would mean both confirm and save",
        ),
        (r#"{"keys": {"confirm": ["yes"]}}"#, "is not a key"),
        (r#"{"wf_url": "localhost"}"#, "wf_url: "),
        (r#"{"wf": ""}"#, "unknown field `wf`"),
    ];
    for (settings, said) in mistakes {
        home.write("config/settings.json", settings);
        has(
            &wrapwright::Headless::open(&[ASSETS], Some(home.dir()))
                .err()
                .unwrap(),
            &["settings.json: ", said],
        );
    }
}

#[test]
fn a_program_or_a_folder_of_reviews_as_the_source_is_named_as_that() {
    let home = Home::new();
    let script = home.write("server", "#!/bin/sh\nexec some-server\n");
    home.run(&["list", &script])
        .exits(2)
        .stderr_has(&["is a program", "put -- before it"]);

    let home = Home::new();
    home.put("send.review.json", &plain_review("send"));
    home.run(&["check", ".", &format!("{ASSETS}/geocode.json")])
        .exits(2)
        .stderr_has(&["holds saved reviews", "first"]);
}

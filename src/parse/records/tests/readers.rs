use serde_json::{Value, json};

use super::{parse_of, read};
use crate::parse::{LineFit, fit_lines};

#[track_caller]
fn reads(written: Value, text: &str, expected: Value) {
    assert_eq!(read(&written, text), Ok(expected), "{text}");
}

/// Each text is broken data, and its reason starts as given.
#[track_caller]
fn breaks(written: Value, cases: &[(&str, &str)]) {
    for (text, reason) in cases {
        let error = read(&written, text).expect_err(text);
        assert!(error.reason.starts_with(reason), "{text}: {error:?}");
        assert!(error.is_broken_data(), "{text}");
    }
}

#[test]
fn every_way_to_draw_a_table_gives_the_same_rows() {
    for text in [
        "a | b\n--|--\n`x \\| y` | **1**\n- | -",
        "  a   | b \n------+---\n x | y| 1\n -    | -\n(2 rows)\n",
        "+-----+-+\n|a    |b|\n+-----+-+\n|x | y|1|\n|-    | -|\n+-----+-+\n2 rows in set",
        "┌───┬───┐\n│ a │ b │\n│ text │ int │\n├───┼───┤\n│ x | y │ 1 │\n│ - │ - │\n└───┴───┘",
        "<p>Rows\n<TABLE><tr><th>a<th>b\n<tr><td><b>x</b> &#124;\n y<td>1<tr><td>-<td>-</table>",
    ] {
        let rows = json!([{"a": "x | y", "b": "1"}, {"a": "-", "b": "-"}]);
        reads(json!("table"), text, rows);
    }
    let grid = "+---+---+\n| a | b |\n+===+===+\n| 1 | x |\n|   | y |\n+---+---+";
    reads(json!("table"), grid, json!([{"a": "1", "b": "x\ny"}]));
    let one_column = " n \n---\n 3\n(1 row)";
    reads(json!("table"), one_column, json!([{"n": "3"}]));
    let repeated_name = "| id | id | |\n|-|-|-|\n| 1 | 2 | 3 |";
    let renamed = json!([{"id": "1", "id_2": "2", "column_3": "3"}]);
    reads(json!("table"), repeated_name, renamed);
}

#[test]
fn a_table_loses_no_row_and_makes_none_up() {
    breaks(
        json!("table"),
        &[
            ("|a|b|\n|-|-|\n|1|", "line 3: the row has 1 cell,"),
            (
                "+-+-+\n|a|b|\n+-+-+\n|1|2\n+-+-+",
                "line 4: the row lacks the bar",
            ),
            ("|a|b|\n|-|-|\n|1|2|\n|a|b|", "line 4: the header comes"),
            ("|a|b|\n|-|-|\n|1|2|\n\n|3|4|", "line 5: this row is parted"),
            ("|a|b|\n|-|-|\n|...|...|", "line 3: a row of dots"),
            ("+-+-+\n|a|b|\n+-+-+\n|1|2|", "line 4: the table ends"),
            ("+-+-+\n|1|2|\n|3|4|\n+-+-+", "line 2: no rule parts"),
            (
                " a | b\n---+---\n 1 | x+\n 2 | y",
                "line 3: a cell is marked",
            ),
            (
                " a | b\n---+--\n 1 | x+\n   | y\n(1 row)",
                "line 5: the text counts",
            ),
            (
                "<table><tr><th>a\n<tr><td>1",
                "line 2: the table is not closed",
            ),
            (
                "<table><tr><td>1<tr><td>2</table>",
                "line 1: the table has no header",
            ),
        ],
    );
}

#[test]
fn columns_are_cut_where_every_line_is_blank() {
    let text = "Disks\n  PID TTY       SIZE   LAST SEEN\n    7 a b      12 kB   an hour ago\n12345 c        10 MB";
    let rows = json!([
        {"PID": "7", "TTY": "a b", "SIZE": "12 kB", "LAST SEEN": "an hour ago"},
        {"PID": "12345", "TTY": "c", "SIZE": "10 MB", "LAST SEEN": ""},
    ]);
    reads(json!("columns"), text, rows);
    // One program pads by the width on the screen, and another by the count of characters.
    for row in ["東京都   1   x", "東京都      1   x"] {
        let rows = json!([{"CITY": "東京都", "N": "1", "K": "x"}]);
        reads(json!("columns"), &format!("CITY     N   K\n{row}"), rows);
    }
    reads(json!("columns"), "NAME   AGE\n", json!([]));
    breaks(
        json!("columns"),
        &[
            ("NAME     AGE\nweb      3\n1 pod", "line 3: the line is not"),
            (
                "NAME  AGE\nweb   3\n\nJOB   N",
                "line 4: more columns follow",
            ),
            ("NAME  AGE\nweb   3\nvery-long  4", "line 3: a cell runs"),
        ],
    );
}

#[test]
fn csv_keeps_quoted_lines_and_refuses_a_loose_quote() {
    let skipping = json!({"as": "csv", "skip": ["Total {_}"]});
    let text = "a,b\n\n1,\"x\nTotal 1\"\nTotal 1";
    reads(skipping, text, json!([{"a": "1", "b": "x\nTotal 1"}]));
    reads(json!("csv"), "count(*)\n3\n", json!([{"count(*)": "3"}]));
    reads(json!("csv"), "a,b\n", json!([]));
    breaks(
        json!("csv"),
        &[
            ("a,b\n1,\"x\n2,y", "line 2: a quote is not closed"),
            ("a,b\n1,\"x\" y", "line 2: a quote is not closed"),
            ("a,b\n1,\"x\ny\"\n2", "line 4: the row has 1 cell"),
            ("a,b\n1,2\n\na,b", "line 4: the header comes"),
        ],
    );
}

#[test]
fn fields_take_the_lines_that_follow() {
    let text = "Kiln 4\n📅 **Lit:** `noon`\nNotes:\n-----\nsee https://x.test\n  Heat: low\n";
    let fields = json!({"Lit": "noon", "Notes": "see https://x.test\n  Heat: low"});
    reads(json!("fields"), text, fields);
    let aligned = "Kiln:\n   Name: a\n Colour: b\n    Age: 3";
    let fields = json!({"Name": "a", "Colour": "b", "Age": "3"});
    reads(json!("fields"), aligned, fields);
    breaks(json!("fields"), &[("a: 1\na: 2", "line 2: a key comes")]);
}

#[test]
fn a_title_or_a_heading_in_a_value_starts_no_group() {
    for text in [
        "Kilns:\nid: 1\nheat: 2\n---\nid: 3\n",
        "id: 1\nheat: 2\n\nid: 3",
    ] {
        let groups = json!([{"id": "1", "heat": "2"}, {"id": "3"}]);
        reads(json!("field_groups"), text, groups);
    }
    for text in [
        "# Kilns\nCount: 2\n## a\nid: 1\n## b\nid: 2",
        "Found these\n1. **a**\n   id: 1\n2. b\n   id: 2",
    ] {
        let groups = json!([{"heading": "a", "id": "1"}, {"heading": "b", "id": "2"}]);
        reads(json!("field_groups"), text, groups);
    }
    let keyed = json!({"as": "field_groups", "keys": ["id", "note"]});
    let groups = json!([{"id": "1", "note": "x\n## Why"}, {"id": "2"}]);
    reads(keyed.clone(), "id: 1\nnote: x\n## Why\nid: 2", groups);
    breaks(
        keyed,
        &[("id: 1\nnote: x\nnote: y", "line 3: a group starts")],
    );
}

#[test]
fn a_template_takes_the_shortest_text_for_each_field() {
    for (template, line, item) in [
        (
            "{a} - {b}",
            " x  -\ty - z ",
            json!({"a": "x", "b": "y - z"}),
        ),
        ("{a} ({b})", "x (y) (z)", json!({"a": "x", "b": "y) (z"})),
        ("{{{a}}} {_}", "{x} y", json!({"a": "x"})),
        ("{a}\t{b}", "x y   3 kB", json!({"a": "x y", "b": "3 kB"})),
        ("/{_}", "/tmp/a b", json!("/tmp/a b")),
    ] {
        let written = json!({"as": "lines", "templates": [template]});
        reads(written, line, json!([item]));
    }
}

#[test]
fn each_line_is_told_apart_for_a_person_who_writes_a_template() {
    let written =
        json!({"as": "lines", "templates": ["#{n}"], "skip": ["All:"], "types": {"n": "number"}});
    let lines = fit_lines("All:\n\nx\n#y\n#1", &parse_of(&written).unwrap().options);
    let fits: Vec<_> = lines.iter().map(|line| (line.number, &line.fit)).collect();
    assert!(matches!(
        fits[..],
        [
            (1, LineFit::NoData),
            (3, LineFit::Unfit),
            (4, LineFit::Faulty(_)),
            (5, LineFit::Item(_))
        ]
    ));
    breaks(written, &[("x\n#1", "line 1: the line fits no template")]);
}

#[test]
fn a_value_must_be_of_its_type() {
    let typed = json!({"as": "csv", "types": {"n": "number", "b": "boolean"}, "nulls": ["-"]});
    let rows = json!([{"n": -1.5, "b": true}, {"n": null, "b": null}]);
    reads(typed.clone(), "n,b\n-1.5,Yes\n-,", rows);
    breaks(
        typed,
        &[
            ("n,b\n007,t", "line 2: n is not a number"),
            (
                "n,b\n18446744073709551616,t",
                "line 2: n is an integer past",
            ),
            ("n,b\n1,maybe", "line 2: b is not true or false"),
        ],
    );
}

#[test]
fn a_sentence_is_no_empty_list() {
    for written in [
        json!("table"),
        json!("columns"),
        json!("csv"),
        json!("fields"),
        json!("field_groups"),
        json!({"as": "lines", "templates": ["- {name}"]}),
        json!({"as": "pattern", "pattern": "#(?P<n>\\d+)"}),
    ] {
        for prose in [
            "Too many requests",
            "Sorry, try later",
            "Busy  today",
            "Failed\n------",
        ] {
            let error = read(&written, prose).expect_err(prose);
            assert!(!error.is_broken_data(), "{written} {prose}");
        }
        let gives_list = written != "fields";
        assert_eq!(read(&written, " \n").ok(), gives_list.then(|| json!([])));
    }
}

#[test]
fn a_long_name_counts_towards_the_limit_in_every_row() {
    let text = format!("{},b\n{}", "a".repeat(64_000), "1,2\n".repeat(1_000));
    breaks(json!("csv"), &[(&text, "the text has more values")]);
}

#[test]
fn bad_options_are_refused_with_the_place_and_a_next_step() {
    let lines = |template| json!({"as": "lines", "templates": ["{x}", template]});
    for (written, said) in [
        (
            lines("a {b"),
            "templates[1]: column 3: this brace is not closed. Write",
        ),
        (
            lines("{a}{b}"),
            "column 4: two fields have nothing between them. Make",
        ),
        (lines("{a} {a}"), "the field a comes twice. Rename"),
        (
            json!({"as": "json", "skip": ["x"]}),
            "skip: is no option of \"json\". Remove",
        ),
        (
            json!({"as": "csv", "keys": ["x"]}),
            "keys: is no option of \"csv\"",
        ),
        (
            json!({"as": "csv", "delimiter": "→"}),
            "delimiter: must be one ASCII",
        ),
        (
            json!({"as": "csv", "delimiter": "\\t"}),
            "delimiter: must be one ASCII",
        ),
        (
            json!({"as": "fields", "keys": ["a:"]}),
            "keys[0]: a key must not",
        ),
        (json!("pattern"), "pattern: is missing. Write"),
        (
            json!({"as": "pattern", "pattern": "(a)"}),
            "pattern: has no named group",
        ),
        (
            json!({"as": "pattern", "pattern": "(a"}),
            "pattern: column 1: unclosed group",
        ),
        (
            json!({"as": "fields", "keys": ["a"], "types": {"b": "number"}}),
            "types: no field is named b. Name one of a.",
        ),
    ] {
        let problem = parse_of(&written).unwrap_err().to_string();
        assert!(problem.contains(said), "{problem}");
    }
}

#[test]
fn a_header_with_single_spaces_is_not_taken_for_a_title() {
    let pods = json!([{"ID": "web", "STATUS": "Up"}, {"ID": "db", "STATUS": "Down"}]);
    for text in [
        "ID  STATUS\nweb Up\ndb  Down",
        "Two pods\nID\u{a0}\u{a0}STATUS\nweb Up\ndb  Down",
        "Pod list\nID  STATUS\nweb Up\ndb  Down",
    ] {
        reads(json!("columns"), text, pods.clone());
    }
    let disks = "Disks of this host\nNAME MAJ:MIN RO MOUNT\nvda  254:0    0 /\nvdb  254:16   1";
    let rows = json!([
        {"NAME": "vda", "MAJ:MIN": "254:0", "RO": "0", "MOUNT": "/"},
        {"NAME": "vdb", "MAJ:MIN": "254:16", "RO": "1", "MOUNT": ""},
    ]);
    reads(json!("columns"), disks, rows);
    let unclear = "Two pods\nid  status\nweb Up";
    breaks(json!("columns"), &[(unclear, "line 1: this line may be")]);
    let full_first_row = json!([{"id": "10", "name": "web"}, {"id": "9", "name": "db"}]);
    reads(json!("columns"), "id name\n10 web\n9  db", full_first_row);
}

#[test]
fn a_title_that_a_spreadsheet_filled_up_is_not_taken_for_the_header() {
    let sheet = "Stock,\n,\nid,name\n1,teapot";
    breaks(json!("csv"), &[(sheet, "line 1: only the first column")]);
    let skipping = json!({"as": "csv", "skip": ["Stock,", ","]});
    reads(skipping, sheet, json!([{"id": "1", "name": "teapot"}]));
    let counted = json!([{"name": "teapot", "column_2": "3"}]);
    reads(json!("csv"), "name,\nteapot,3", counted);
}

#[test]
fn tables_of_data_frames_keep_every_row_and_every_power() {
    let rows = json!([{"a": "x**2 + y**2"}, {"a": "2**3**4"}]);
    for text in [
        "┍━━━┑\n│ a │\n┝━━━┥\n│ x**2 + y**2 │\n├───┤\n│ 2**3**4 │\n┕━━━┙",
        "┌───┐\n│ a │\n│ --- │\n│ str │\n╞═══╡\n│ x**2 + y**2 │\n│ 2**3**4 │\n└───┘",
        "| a |\n|---|\n| x**2 + y**2 |\n| 2**3**4 |",
    ] {
        reads(json!("table"), text, rows.clone());
    }
    let without_top = "│ a │ b │\n┝━━━┿━━━┥\n│ 1 │ 2 │\n├───┼───┤\n│ 3 │ 4 │\n└───┴───┘";
    breaks(json!("table"), &[(without_top, "line 4: a second rule")]);
}

#[test]
fn a_status_or_two_sentences_are_no_csv() {
    for text in [
        "503,Service Unavailable",
        "Sorry, something went wrong\nPlease wait, then retry",
        "Found 2 rows, showing all\nid,name\n1,a\n2,b",
    ] {
        assert!(read(&json!("csv"), text).is_err(), "{text}");
    }
    reads(json!("csv"), "id,name", json!([]));
    reads(
        json!("csv"),
        "city,2025\nOslo,3",
        json!([{"city": "Oslo", "2025": "3"}]),
    );
}

#[test]
fn aligned_columns_as_programs_print_them() {
    let frame = "    city  sales\n0  Paris     10\n1   Rome     20";
    let rows = json!([
        {"column_1": "0", "city": "Paris", "sales": "10"},
        {"column_1": "1", "city": "Rome", "sales": "20"},
    ]);
    reads(json!("columns"), frame, rows);
    let grouped = "      sales  cost\ncity             \nOslo     30     3";
    breaks(json!("columns"), &[(grouped, "line 2: this line may name")]);
    let processes = "USER   PID STAT START\nroot     1 S    14:30";
    let row = json!([{"USER": "root", "PID": "1", "STAT": "S", "START": "14:30"}]);
    reads(json!("columns"), processes, row);
    let people = "Full Name  Age\nJohn Doe   30";
    reads(
        json!("columns"),
        people,
        json!([{"Full Name": "John Doe", "Age": "30"}]),
    );
    let framed = "====  =====\nname  price\n====  =====\nvase      3\n====  =====";
    reads(
        json!("columns"),
        framed,
        json!([{"name": "vase", "price": "3"}]),
    );
}

#[test]
fn each_markdown_row_may_have_or_lack_the_bars_at_its_edges() {
    let rows = json!([{"a": "1", "b": "2"}, {"a": "3", "b": "4"}, {"a": "5", "b": "6"}]);
    for header in ["| a | b |\n|---|---|", "a | b\n--|--"] {
        reads(
            json!("table"),
            &format!("{header}\n| 1 | 2\n3 | 4 |\n| 5 | 6 |"),
            rows.clone(),
        );
    }
}

#[test]
fn psql_marks_the_cells_that_go_on() {
    let rows = json!([{"a": "x\n  y", "b": "long word"}, {"a": "z", "b": "C++"}]);
    let unframed =
        "  a  |   b    \n-----+--------\n x  +| long w.\n   y |.ord\n z   | C++\n(2 rows)";
    let rule = "+-----+--------+\n";
    let framed = format!(
        "{rule}|  a  |   b    |\n{rule}| x  +| long w.|\n|   y |.ord    |\n| z   | C++    |\n{rule}"
    );
    reads(json!("table"), unframed, rows.clone());
    reads(json!("table"), &framed, rows);
}

#[test]
fn an_html_cell_has_the_text_that_a_browser_shows() {
    let cell = "<style>b {}</style><p>x</p>y<span hidden><span>1</span>2</span><!-- 3 --><script>4</script><pre>a  b</pre>";
    let table = format!("<table><tr><th>a<tr><td>{cell}</table>");
    reads(json!("table"), &table, json!([{"a": "x\ny\na  b"}]));
}

#[test]
fn csv_follows_its_quotes_and_not_the_look_of_its_words() {
    let names =
        json!([{"name": "Ada"}, {"name": "Okafor, Bo"}, {"name": "a\nb, c"}, {"name": "name"}]);
    reads(
        json!("csv"),
        "name\nAda\n\"Okafor, Bo\"\n\"a\nb, c\"\nname",
        names,
    );
    reads(json!("csv"), "error\nlate", json!([{"error": "late"}]));
    let question = "How did you first hear of the shop and its kiln?";
    reads(
        json!("csv"),
        &format!("id,{question}\n1,radio"),
        json!([{"id": "1", question: "radio"}]),
    );
    reads(
        json!("csv"),
        "a,b\n1,2\n\n3,4",
        json!([{"a": "1", "b": "2"}, {"a": "3", "b": "4"}]),
    );
}

#[test]
fn a_key_that_is_not_listed_starts_a_field_except_inside_the_last_one() {
    let keyed = json!({"as": "fields", "keys": ["id", "note"]});
    let fields = json!({"new": "a", "id": "1", "tax": "b", "note": "x\nFixes: y"});
    reads(
        keyed.clone(),
        "new: a\nid: 1\ntax: b\nnote: x\nFixes: y",
        fields,
    );
    assert!(read(&keyed, "Error: no such file").is_err());
    reads(
        json!("fields"),
        "Invalid rows: 0",
        json!({"Invalid rows": "0"}),
    );
}

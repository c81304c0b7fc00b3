use super::*;
use crate::capability::Parse;
use crate::parse::Format;
use crate::review::testing::{analysis_of, path, text_analysis};
use crate::samples::observe_successes;
use crate::schema::JsonType;
use crate::wrapper::export;

fn parse_json(from: &str) -> Decision {
    Decision::Parse(Parse::new(source(from), Format::Json))
}

#[test]
fn parsed_data_is_named_for_what_it_is() {
    let cases = [
        ("read_query", r#"[{"id": 1}]"#, "rows"),
        ("listTables", r#"[{"id": 1}]"#, "tables"),
        ("get_status", r#"[{"tags": []}]"#, "items"),
        ("list_tables", r#"{"id": 1}"#, "data"),
    ];
    for (tool, text, name) in cases {
        let declared = analysis_of(json!({"name": tool, "inputSchema": {}}));
        let analysis = view(
            &decided(&declared, &[parse_json("text")]),
            &declared,
            &[saying(text)],
        );
        assert_eq!(Output::proposed(&analysis, source("parsed")).name(), name);
    }
}

#[test]
fn parsed_data_takes_the_place_of_its_string_and_gives_it_back() {
    let string = json!({"type": "string"});
    let analysis = analysis(object(json!({"result": string, "took": string})));
    let mut review = decided(&analysis, &[parse_json("output.result")]);
    let parsing = view(&review, &analysis, &[]);
    Editor::new(&mut review, &parsing).keep_parsed_for_its_source();
    assert_eq!(leaves(&review), ["parsed as result", "took"]);
    Editor::new(&mut review, &parsing).decline_parse();
    assert_eq!(leaves(&review), ["result", "took"]);
}

#[test]
fn raw_content_is_asked_about_again_once_its_parsed_data_is_gone() {
    let declared = text_analysis();
    let extract = Decision::keep(&declared, path("content"));
    let mut review = decided(&declared, &[extract, parse_json("text")]);
    review.rules =
        serde_json::from_value(json!([{"source": "text", "if_absent": "silent"}])).unwrap();
    let analysis = view(&review, &declared, &[]);
    Editor::new(&mut review, &analysis).keep_parsed_for_its_source();
    assert_eq!(leaves(&review), ["parsed as data"]);
    assert_eq!(Judge::new(&review, &analysis).open_questions(), []);

    let mut reopened = review.clone();
    Editor::new(&mut reopened, &analysis).reopen_content();
    assert_eq!(Judge::new(&reopened, &analysis).open_questions().len(), 1);
    Editor::new(&mut review, &analysis).set_parse(None);
    assert_eq!(Judge::new(&review, &declared).open_questions().len(), 1);
}

#[test]
fn the_types_of_picked_fields_outlast_the_sample_that_showed_them() {
    let declared = text_analysis();
    let mut review = decided(&declared, &[parse_json("text")]);
    let samples = [saying(r#"[{"name": "a", "other": {"deep": 1}}]"#)];
    let mut analysis = view(&review, &declared, &samples);
    Editor::new(&mut review, &analysis).decide(&keep("parsed[].name"));
    observe_successes(&review, &mut analysis, &samples);
    review.record_promise(&analysis);
    let later = view(
        &crate::review::testing::read(review.to_json()),
        &declared,
        &[],
    );
    assert_eq!(
        later.field(&source("parsed[].name")).unwrap().type_name(),
        "string"
    );
    assert!(later.field(&source("parsed[].other.deep")).is_none());
}

#[test]
fn a_review_builds_the_same_wrapper_whatever_samples_are_in_view() {
    let declared = text_analysis();
    let mut review = decided(&declared, &[parse_json("text")]);
    let samples = [saying(r#"{"count": 2}"#), saying("[]")];
    let mut analysis = view(&review, &declared, &samples);
    Editor::new(&mut review, &analysis).decide(&keep("parsed.count"));
    observe_successes(&review, &mut analysis, &samples);
    review.rejected.insert(source("text"));
    let on_screen = export(&review, &analysis).unwrap();
    let saved = on_screen.review();
    let rebuilt = export(saved, &view(saved, &declared, &[])).unwrap();
    assert_eq!(rebuilt.patch(), on_screen.patch());
    let count = rebuilt.review().seen[&source("parsed.count")];
    assert_eq!(count, JsonType::Number.into());
}

#[test]
fn a_field_of_a_list_is_refused() {
    let review = served_review(json!({
        "parse": {"source": "text", "as": "json"},
        "outputs": [{"source": "parsed.rows.length"}],
        "seen": {"parsed.rows": "array"},
    }));
    let refusal = Judge::new(&review, &view(&review, &text_analysis(), &[]))
        .check()
        .unwrap_err();
    assert!(
        refusal
            .to_string()
            .contains("parsed.rows is array, and has no field length")
    );
}

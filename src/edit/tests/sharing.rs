use super::*;
use crate::capability::Parse;
use crate::parse::Format;
use crate::review::testing::{analysis_of, path, text_analysis};

fn carries(decision: &Decision, from: &ToolAnalysis, to: &ToolAnalysis) -> bool {
    decision.carries_over(from, to, &decided(to, &[]))
}

#[test]
fn a_trimmed_list_carries_over_only_with_all_its_picked_fields() {
    let fewer = analysis(object(
        json!({"tasks": list_of(json!({"id": {"type": "integer"}}))}),
    ));
    let list_with =
        |field| Decision::Keep(decided(&tasks(), &[keep(field)]).kept(&tasks()).remove(0));
    assert!(carries(&keep("output.tasks[].id"), &tasks(), &fewer));
    assert!(carries(&list_with("output.tasks[].id"), &tasks(), &fewer));
    assert!(!carries(&keep("output.tasks[].owner"), &tasks(), &fewer));
    assert!(!carries(
        &list_with("output.tasks[].owner"),
        &tasks(),
        &fewer
    ));
}

#[test]
fn what_needs_serve_is_not_offered_to_what_cannot_be_served() {
    let wrapper = analysis_of(json!({
        "name": "workflow.t.v1", "input_schema": {}, "output_schema": tasks_schema(), "outcomes": ["ok"],
    }));
    assert!(carries(&keep("output.tasks"), &tasks(), &wrapper));
    assert!(!carries(&keep("output.tasks[].id"), &tasks(), &wrapper));
    assert!(!carries(&limit("output.tasks", 3), &tasks(), &wrapper));
}

#[test]
fn the_text_is_offered_only_where_it_is_the_answer_and_is_not_yet_kept() {
    let text = text_analysis();
    assert!(carries(&keep("text"), &text, &text));
    assert!(!carries(&keep("text"), &text, &tasks()));
    let extracting = decided(&text, &[Decision::keep(&text, path("content"))]);
    assert!(!keep("text").carries_over(&text, &text, &extracting));
    let keeping_text = decided(&text, &[keep("text")]);
    assert!(!Decision::keep(&text, path("content")).carries_over(&text, &text, &keeping_text));
}

#[test]
fn a_parse_is_offered_where_samples_propose_the_same() {
    let parse = Decision::Parse(Parse::new(source("text"), Format::Json));
    let showing = |text| view(&served_review(json!({})), &text_analysis(), &[saying(text)]);
    let from = showing(r#"{"a": 1}"#);
    assert!(carries(&parse, &from, &showing(r#"[{"b": 2}]"#)));
    assert!(!carries(&parse, &from, &showing("[{'b': None}]")));
    assert!(!carries(&parse, &from, &text_analysis()));
    assert!(!parse.carries_over(&from, &from, &served_review(json!({"dropped": ["parsed"]}))));
}

#[test]
fn a_filter_carries_over_only_with_the_fields_that_it_reads() {
    let with_owner = |fields| {
        analysis(object(
            json!({"tasks": list_of(json!({"owner": object(fields)}))}),
        ))
    };
    assert!(carries(
        &filter_by_owner(),
        &tasks(),
        &with_owner(json!({"name": {"type": "string"}}))
    ));
    assert!(!carries(
        &filter_by_owner(),
        &tasks(),
        &with_owner(json!({"login": {"type": "string"}}))
    ));
}

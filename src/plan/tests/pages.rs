//! Following a list from page to page, against a tool that pages in each way.

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::capability::ToolResult;
use crate::json::to_value;
use crate::plan::{Answer, Fetching, Plan};
use crate::review::testing::{analysis_of, seeded, served_review, text_analysis};

/// A tool with the numbers up to `total`, of which the input `at` picks a page.
#[derive(Debug)]
struct PagedTool {
    by: &'static str,
    total: u64,
    page_size: u64,
}

impl PagedTool {
    fn call(&self, arguments: &Map<String, Value>) -> ToolResult {
        let at = arguments.get("at").and_then(Value::as_u64);
        let start = match self.by {
            "page" => (at.unwrap_or(1) - 1) * self.page_size,
            _ => at.unwrap_or(0),
        };
        let end = self.total.min(start + self.page_size);
        let page =
            json!({"rows": Vec::from_iter(start..end), "next": (end < self.total).then_some(end)});
        ToolResult::success_text(&page.to_string())
    }

    fn plan(&self, most_pages: usize, mut output: Value) -> Plan {
        let mut pages =
            json!({"items": "parsed.rows", "input": "at", "by": self.by, "max": most_pages});
        if self.by == "cursor" {
            pages["cursor"] = "parsed.next".into();
        }
        output["source"] = "parsed.rows".into();
        let decisions =
            json!({"parse": {"source": "text", "as": "json"}, "pages": pages, "outputs": [output]});
        let tool = json!({"name": "t", "inputSchema": {"type": "object", "properties": {"at": {"type": "integer"}}}});
        Plan::new(&served_review(decisions), &analysis_of(tool))
    }

    fn answer(&self, plan: &Plan, arguments: &Map<String, Value>) -> Answer {
        let mut fetching = Fetching::new(arguments.clone().into());
        loop {
            if let Some(result) = fetching.add(plan, self.call(fetching.arguments())) {
                return plan
                    .evaluate_call(&arguments.clone().into(), &result)
                    .answer;
            }
        }
    }
}

/// The answer for these pages, which are led to by the cursor in `next`.
fn answer_to(pages: &[Value], keys: Value) -> Answer {
    let mut decisions = json!({
        "parse": {"source": "text", "as": "json"},
        "pages": {"items": "parsed.rows", "input": "query", "by": "cursor", "cursor": "parsed.next", "more": "parsed.more"},
        "outputs": [{"source": "parsed.rows"}],
    });
    json_patch::merge(&mut decisions, &keys);
    let mut pages = pages
        .iter()
        .map(|page| ToolResult::success_text(&page.to_string()));
    let mut result = pages.next().unwrap();
    result.later_pages.extend(pages);
    Plan::new(&served_review(decisions), &text_analysis())
        .evaluate(&result)
        .answer
}

#[test]
fn a_later_page_fails_the_call_however_the_rule_is_written() {
    let pages = [
        json!({"ok": true, "rows": [1], "next": "b"}),
        json!({"ok": false, "rows": []}),
    ];
    for keys in [
        json!({"rules": [{"source": "parsed.ok", "cases": [{"equals": true, "outcome": "ok"}]}], "default_outcome": "failure"}),
        json!({"rules": [{"source": "parsed", "jq": ".ok", "cases": [{"equals": false, "outcome": "failure"}]}]}),
    ] {
        assert_eq!(answer_to(&pages, keys).outcome, "failure");
    }
    let on_the_list = json!({"rules": [{"source": "parsed", "jq": ".rows | length", "cases": [{"equals": 0, "outcome": "failure"}]}]});
    assert_eq!(answer_to(&pages, on_the_list).outcome, "ok");
}

#[test]
fn a_list_that_goes_on_out_of_reach_is_an_error_unless_the_answer_says_so() {
    let no_cursor = [json!({"rows": [1], "more": true})];
    assert_eq!(answer_to(&no_cursor, json!({})).outcome, "error");
    let routed = json!({"rules": [{"source": "parsed.more", "cases": [{"equals": true, "outcome": "has_more"}]}]});
    assert_eq!(answer_to(&no_cursor, routed).outcome, "has_more");

    let pages = [
        json!({"rows": [1, 2], "next": "b"}),
        json!({"rows": [3, 4], "next": "c"}),
    ];
    let highest = json!({"pages": {"max": 2}, "outputs": [{"source": "parsed.rows", "jq": "sort | reverse", "limit": 1}]});
    let of_a_part = answer_to(&pages, highest);
    assert_eq!(
        (
            of_a_part.output.len(),
            of_a_part.notes.len(),
            of_a_part.next
        ),
        (0, 1, None)
    );
    let hidden =
        json!({"inputs": {"query": "hide"}, "outputs": [{"source": "parsed.rows", "limit": 2}]});
    assert_eq!(
        to_value(answer_to(&pages, hidden).omitted),
        json!({"rows": 2})
    );
}

#[test]
fn a_count_of_some_pages_is_left_out_and_what_is_made_item_by_item_stays() {
    let outputs = json!([{"source": "parsed.rows", "jq": "map(. * 2)"}, {"source": "parsed", "as": "count", "jq": ".rows | length"}]);
    let answer = answer_to(
        &[json!({"rows": [1], "next": "b"})],
        json!({"outputs": outputs}),
    );
    assert_eq!(Value::from(answer.output), json!({"rows": [2]}));
    assert!(answer.notes[0].contains("leaves out count") && answer.next.is_some());
}

#[test]
fn a_page_that_comes_again_ends_the_fetching_and_a_cursor_that_stays_does_not() {
    let page = |rows: Value| json!({"rows": rows, "next": "b"});
    let scrolled = answer_to(
        &[page(json!([1])), page(json!([2])), page(json!([]))],
        json!({}),
    );
    assert_eq!(
        scrolled.into_json(),
        json!({"outcome": "ok", "output": {"rows": [1, 2]}})
    );
    let repeated = answer_to(&[page(json!([1])), page(json!([1]))], json!({}));
    assert_eq!(
        (&repeated.output["rows"], repeated.notes.len()),
        (&json!([1]), 1)
    );
    let with_more = json!({"rows": [1], "next": "b", "more": true});
    assert_eq!(
        answer_to(&[with_more.clone(), with_more], json!({})).outcome,
        "error"
    );
}

#[test]
fn every_kept_list_and_text_has_all_pages_unless_it_is_the_same_on_each() {
    let pages = [
        json!({"rows": [1], "users": ["a"], "columns": ["n"], "next": "b"}),
        json!({"rows": [2], "users": ["b"], "columns": ["n"], "next": "c"}),
        json!({"columns": ["n"]}),
    ];
    let answer = answer_to(
        &pages,
        json!({"outputs": [{"source": "parsed"}, {"source": "text"}]}),
    );
    assert_eq!(
        answer.output["parsed"],
        json!({"rows": [1, 2], "users": ["a", "b"], "columns": ["n"]})
    );
    assert_eq!(answer.output["text"].as_str().unwrap().lines().count(), 3);
}

#[test]
fn each_page_is_judged_and_the_first_that_meets_a_case_names_the_outcome() {
    let first = json!({"rows": [{"id": 1}], "next": "b"});
    let picking = json!({"outputs": [{"source": "parsed.rows", "each": [{"source": "item.id"}]}]});
    let renamed = answer_to(&[first.clone(), json!({"rows": [{"number": 2}]})], picking);
    assert!(renamed.message.unwrap().starts_with("Page 2 failed"));
    let rules = json!({"rules": [{"source": "parsed.cut", "cases": [{"equals": true, "outcome": "partial"}]}]});
    let pages = [
        first,
        json!({"rows": [2], "cut": true, "next": "c"}),
        json!({"rows": [3]}),
    ];
    assert_eq!(answer_to(&pages, rules).outcome, "partial");
}

fn tools() -> impl Strategy<Value = PagedTool> {
    let by = prop::sample::select(&["cursor", "page", "offset"][..]);
    (by, 0..30_u64, 1..7_u64).prop_map(|(by, total, page_size)| PagedTool {
        by,
        total,
        page_size,
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_caller_who_follows_next_gets_each_item_once(tool in tools(), most_pages in 1..5_usize) {
        let plan = tool.plan(most_pages, json!({}));
        let (mut rows, mut next) = (Vec::new(), Some(Map::new()));
        while let Some(arguments) = next {
            let answer = tool.answer(&plan, &arguments);
            prop_assert_eq!(&answer.outcome, "ok");
            rows.extend(answer.output["rows"].as_array().unwrap().clone());
            next = answer.next;
        }
        prop_assert_eq!(Value::from(rows), Value::from_iter(0..tool.total));
    }

    #[test]
    fn a_list_that_is_cut_or_unfinished_says_so(tool in tools(), limit in 1..20_usize) {
        let plan = tool.plan(40, json!({"jq": "map(select(. % 2 == 0))", "limit": limit}));
        let answer = tool.answer(&plan, &Map::new());
        let even = Vec::from_iter((0..tool.total).step_by(2));
        prop_assert_eq!(&answer.output["rows"], &json!(even[..limit.min(even.len())]));
        let (is_cut, goes_on) = (!answer.omitted.is_empty(), answer.next.is_some());
        prop_assert!(!(is_cut && goes_on));
        prop_assert!(even.len() <= limit || is_cut || goes_on);
    }
}

#[test]
fn a_later_page_with_an_error_in_place_of_its_list_fails_the_call() {
    let tool = PagedTool {
        by: "cursor",
        total: 9,
        page_size: 3,
    };
    let plan = tool.plan(5, json!({}));
    for (second, outcome) in [
        (r#"{"rows": null}"#, "ok"),
        (r#"{"rows": null, "error": "rate limited"}"#, "error"),
    ] {
        let mut result = tool.call(&Map::new());
        result.later_pages.push(ToolResult::success_text(second));
        assert_eq!(plan.evaluate(&result).answer.outcome, outcome, "{second}");
    }
}

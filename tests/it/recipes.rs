//! Runs each recipe of the manual through `serve`.

use serde_json::{Value, json};

use crate::serve::Stage;
use crate::support::text_result;

const PAGE: &str = include_str!("../../docs/recipes.md");

/// The JSON in the block that follows each line which starts with `label`.
fn blocks_after(recipe: &str, label: &str) -> Vec<Value> {
    let block = |rest: &str| {
        serde_json::from_str(rest.split("```").nth(1).unwrap().trim_start_matches("json")).unwrap()
    };
    recipe
        .split(&format!("\n{label}"))
        .skip(1)
        .map(block)
        .collect()
}

/// A recipe shows only the data, unless it is about the result's blocks.
fn as_result(shown: &Value) -> Value {
    match shown {
        Value::String(text) => text_result(text),
        _ if shown.get("content").is_some() => shown.clone(),
        _ => text_result(&shown.to_string()),
    }
}

#[test]
fn each_recipe_gives_the_answer_that_the_manual_shows() {
    let recipes = Vec::from_iter(
        PAGE.split("\n## ")
            .filter(|section| section.contains("\nThe tool says")),
    );
    assert_eq!(recipes.len(), PAGE.matches("\nThe wrapper answers").count());
    assert!(!recipes.is_empty());
    for recipe in recipes {
        let stage = Stage::new();
        let inputs = json!({"cursor": {"type": "string"}, "state": {"type": "string"}});
        stage.list(
            json!([{"name": "search", "inputSchema": {"type": "object", "properties": inputs}}]),
        );
        let pages = blocks_after(recipe, "The tool");
        stage.answer(as_result(&pages[0]));
        for pair in pages.windows(2) {
            stage.home.put(
                &format!("{}.json", pair[0]["next_cursor"].as_str().unwrap()),
                &as_result(&pair[1]),
            );
        }
        let mut review = blocks_after(recipe, "In the review").remove(0);
        review["rules"] = review.get("rules").cloned().unwrap_or(json!([]));
        if review.get("parse").is_none() && review.to_string().contains("\"parsed") {
            review["parse"] = json!({"source": "text", "as": "json"});
        }
        stage.review("search", review);

        let result = stage.serve(&[]).call("search", json!({}))["result"].take();
        assert_eq!(
            [result["structuredContent"].clone()],
            *blocks_after(recipe, "The wrapper answers"),
            "{recipe}"
        );
        assert_eq!(result["content"].as_array().unwrap().len(), 1, "{recipe}");
    }
}

#[test]
fn each_recipe_with_new_inputs_sends_what_the_manual_shows() {
    let recipes = Vec::from_iter(
        PAGE.split("\n## ")
            .filter(|section| section.contains("\nA caller gives")),
    );
    assert_eq!(recipes.len(), PAGE.matches("\"new_inputs\"").count());
    for recipe in recipes {
        let [review, input, sent] = ["In the review", "A caller gives", "The server gets"]
            .map(|label| blocks_after(recipe, label).remove(0));
        let stage = Stage::of_text(review);
        stage.list(json!([{"name": "search", "inputSchema": {"type": "object", "properties": {"query": {}, "observations": {}}}}]));
        stage.serve(&[]).call("search", input);
        assert_eq!(stage.received("tools/call")[0]["params"]["arguments"], sent);
    }
}

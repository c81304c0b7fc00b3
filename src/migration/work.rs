//! Unfinished work of older formats.

use serde_json::{Value, json};

use crate::capability::Origin;
use crate::json::take;

/// The record in today's layout. The reviews in it are migrated as any other.
pub fn upgrade_work(mut record: Value) -> Value {
    if record["format"] == 1 && record["review"].is_object() {
        record["reviewed"] = take(&mut record["review"], "reviewed");
        record["origin"] = origin_of_format_1(&record["origin"]);
    }
    let origin = &record["origin"];
    if let (Some(label), Some(_)) = (
        origin["label"].as_str(),
        origin["address"]["server"].get("words"),
    ) {
        let key = Origin::key_for_label(label);
        record["origin"]["address"]["server"]["key"] = key.into();
    }
    record
}

/// It also had a digest, which left out a server's folder and so proves nothing.
fn origin_of_format_1(old: &Value) -> Value {
    let address = match &old["file"] {
        Value::Null if old["label"] == "examples" => json!("examples"),
        Value::Null => json!("unknown"),
        file => json!({"file": file}),
    };
    json!({"label": old["label"], "address": address})
}

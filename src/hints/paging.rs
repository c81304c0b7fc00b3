//! Finds how a tool pages its list, from the names of its inputs and of its result's fields.

use super::ToolAnalysis;
use crate::capability::{PageStep, Paging};
use crate::schema::{Field, FieldPath, JsonType, Start};
use crate::text::snake_case;

// These names are in snake case, and the likeliest come first.
const CURSOR_INPUT_ENDINGS: &[&str] = &[
    "cursor",
    "page_token",
    "next_token",
    "continuation_token",
    "pagination_token",
    "scroll_id",
];
/// These are cursors only if their description says so. `after` is often a date.
const DOUBTFUL_CURSOR_INPUTS: &[&str] = &[
    "after",
    "starting_after",
    "next",
    "marker",
    "continue",
    "page",
];
const PAGE_INPUTS: &[&str] = &[
    "page",
    "page_number",
    "page_num",
    "page_no",
    "page_index",
    "current_page",
];
const OFFSET_INPUTS: &[&str] = &[
    "offset",
    "skip",
    "start_at",
    "start_index",
    "start_offset",
    "result_offset",
    "start",
];
/// A bare `cursor` may only repeat the one that was sent, so it comes last.
const NEXT_CURSORS: &[&str] = &[
    "next_cursor",
    "end_cursor",
    "next_page_token",
    "next_page_cursor",
    "next_token",
    "continuation_token",
    "next_marker",
    "scroll_id",
    "after",
    "cursor",
];
const MORE_FLAGS: &[&str] = &[
    "has_more",
    "has_next_page",
    "has_next",
    "has_more_results",
    "more_available",
    "more",
];
const LISTS: &[&str] = &[
    "items", "results", "data", "nodes", "edges", "records", "values", "rows",
];
/// The last words of lists that are about the result, and are not its data.
const NOT_THE_LIST: &[&str] = &[
    "errors", "warnings", "hints", "columns", "fields", "headers",
];
/// An object with one of these is a thing, and no page of things.
const RECORD_NAMES: &[&str] = &["id", "number", "title", "created_at"];
/// An offset that cannot get this far counts pages, whatever its name says.
const LEAST_REACH_OF_OFFSET: f64 = 50.0;
/// How deep in a result the list and the cursor are looked for.
const DEEPEST: usize = 4;
const MOST_FIELDS: usize = 2000;

/// An input that seems to say which page to give.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct PageInput {
    pub input: String,
    pub by: PageStep,
}

/// Whether a field of this name tells a caller how to get the next page, or that there is one.
pub fn leads_to_next_page(name: &str) -> bool {
    let name = snake_case(name);
    name.starts_with("next_") && (name.ends_with("page") || name.ends_with("offset"))
        || name != "after" && NEXT_CURSORS.contains(&&*name)
        || MORE_FLAGS.contains(&&*name)
}

fn step_of(name: &str, field: Field) -> Option<PageStep> {
    let (name, types) = (snake_case(name), field.types());
    let about = field
        .node
        .description
        .as_deref()
        .unwrap_or_default()
        .to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| about.contains(word));
    let is_cursor = CURSOR_INPUT_ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending))
        || DOUBTFUL_CURSOR_INPUTS.contains(&&*name) && says(&["cursor", "token"]);
    if is_cursor && types.has(JsonType::String) {
        Some(PageStep::Cursor)
    } else if !types.has(JsonType::Integer) {
        None
    } else if PAGE_INPUTS.contains(&&*name) {
        Some(PageStep::Page)
    } else {
        // An offset into a text or a file does not count items.
        let counts_items = !says(&["byte", "character", "line "])
            && (name != "start" || says(&["paginat", "offset", "index"]));
        (OFFSET_INPUTS.contains(&&*name) && counts_items).then_some(PageStep::Offset)
    }
}

impl ToolAnalysis {
    /// A cursor comes first, since it is the one way that items cannot slip between two pages.
    pub fn page_inputs(&self) -> Vec<PageInput> {
        let found = |(name, field): (&str, Field)| {
            let by = step_of(name, field).filter(|by| !self.could_skip_items(name, *by))?;
            Some(PageInput {
                input: name.to_owned(),
                by,
            })
        };
        let mut inputs: Vec<PageInput> = self.inputs.root().members().filter_map(found).collect();
        inputs.sort_by_key(|found| found.by as u8);
        inputs
    }

    fn could_skip_items(&self, input: &str, by: PageStep) -> bool {
        let most = self.capability.input_schema["properties"][input]["maximum"].as_f64();
        match by {
            PageStep::Cursor => false,
            PageStep::Page => self.may_count_from_zero(input),
            PageStep::Offset => most.is_some_and(|most| most < LEAST_REACH_OF_OFFSET),
        }
    }

    /// Without a default, the first page is taken for page 1. If it is page 0, page 1 would be skipped.
    fn may_count_from_zero(&self, input: &str) -> bool {
        let schema = &self.capability.input_schema["properties"][input];
        let about = schema["description"]
            .as_str()
            .unwrap_or_default()
            .to_lowercase();
        let says_so = [
            "0-based",
            "zero-based",
            "0-indexed",
            "zero-indexed",
            "from 0",
            "at 0",
        ]
        .iter()
        .any(|words| about.contains(words));
        schema["default"].is_null() && (says_so || schema["minimum"] == 0)
    }

    /// Each way in which the tool may be paged, the likeliest first.
    pub fn paging_hints(&self) -> Vec<Paging> {
        let inputs = self.page_inputs();
        let mut hints = Vec::new();
        if inputs.is_empty() || !self.capability.kind.may_be_mcp() {
            return hints;
        }
        for start in [Start::Parsed, Start::Output] {
            let fields = self.fields_outside_lists(start);
            let cursor = first_named(&fields, NEXT_CURSORS, JsonType::String);
            let more = first_named(&fields, MORE_FLAGS, JsonType::Boolean);
            let mut lists = self.likely_lists(&fields);
            if cursor.is_none() && more.is_none() {
                lists.retain(|list| !self.is_part_of_a_record(list));
            }
            for items in lists {
                for PageInput { input, by } in &inputs {
                    let cursor = cursor.clone().filter(|_| *by == PageStep::Cursor);
                    if *by != PageStep::Cursor || cursor.is_some() {
                        hints.push(Paging {
                            items: items.clone(),
                            input: input.clone(),
                            by: *by,
                            cursor,
                            more: more.clone(),
                            max: None,
                        });
                    }
                }
            }
        }
        hints
    }

    /// As the labels of one issue are. A tool may take a page for other things that it can fetch.
    fn is_part_of_a_record(&self, list: &FieldPath) -> bool {
        let holders = list.holders().filter_map(|holder| self.field(&holder));
        let mut names = holders
            .flat_map(Field::members)
            .map(|(name, _)| snake_case(name));
        names.any(|name| RECORD_NAMES.contains(&&*name))
    }

    /// The shallowest come first.
    fn fields_outside_lists(&self, start: Start) -> Vec<(FieldPath, Field<'_>)> {
        let mut found = Vec::from_iter(
            self.fields(start)
                .map(|fields| (start.whole(), fields.root())),
        );
        let mut next = 0;
        while let Some((path, field)) = found.get(next).cloned()
            && path.depth() < DEEPEST
            && found.len() < MOST_FIELDS
        {
            found.extend(
                field
                    .members()
                    .map(|(name, member)| (path.child(name), member)),
            );
            next += 1;
        }
        found
    }

    fn likely_lists(&self, fields: &[(FieldPath, Field)]) -> Vec<FieldPath> {
        let name_of = |path: &FieldPath| snake_case(path.last().unwrap_or_default()).into_owned();
        let mut lists = Vec::from_iter(fields.iter().filter(|(path, field)| {
            field.types().is(JsonType::Array)
                && !self.is_raw_content(path)
                && name_of(path)
                    .rsplit('_')
                    .next()
                    .is_none_or(|word| !NOT_THE_LIST.contains(&word))
        }));
        lists.sort_by_key(|(path, field)| {
            let holds_records = field
                .items()
                .is_none_or(|item| item.types().has(JsonType::Object));
            (
                !holds_records,
                path.depth(),
                !LISTS.contains(&&*name_of(path)),
            )
        });
        lists.into_iter().map(|(path, _)| path.clone()).collect()
    }
}

fn first_named(fields: &[(FieldPath, Field)], names: &[&str], kind: JsonType) -> Option<FieldPath> {
    let named = |name: &&str| {
        let is_it = |(path, field): &&(FieldPath, Field)| {
            path.last().is_some_and(|last| snake_case(last) == *name) && field.types().has(kind)
        };
        fields.iter().find(is_it)
    };
    names.iter().find_map(named).map(|(path, _)| path.clone())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::json::to_value;
    use crate::review::testing::{analysis_of, object};

    fn hint(inputs: Value, outputs: Value) -> Value {
        let tool =
            json!({"name": "t", "inputSchema": object(inputs), "outputSchema": object(outputs)});
        to_value(analysis_of(tool).paging_hints().first())
    }

    #[test]
    fn a_cursor_is_preferred_and_is_found_inside_an_envelope() {
        let inputs = json!({"page": {"type": "integer"}, "pageToken": {"type": "string"}});
        let outputs = json!({
            "agentHints": {"type": "array"},
            "data": object(json!({"files": {"type": "array"}, "nextPageToken": {"type": "string"}})),
        });
        let expected = json!({"items": "output.data.files", "input": "pageToken", "by": "cursor", "cursor": "output.data.nextPageToken"});
        assert_eq!(hint(inputs, outputs), expected);
    }

    #[test]
    fn a_list_inside_one_record_has_no_pages() {
        let issue = json!({"number": {"type": "integer"}, "labels": {"type": "array"}});
        assert_eq!(
            hint(json!({"page": {"type": "integer"}}), issue),
            Value::Null
        );
    }

    #[test]
    fn there_is_no_hint_that_could_skip_items() {
        let by = |inputs| hint(inputs, json!({"rows": {"type": "array"}}))["by"].take();
        assert_eq!(by(json!({"page": {"type": "integer"}})), "page");
        assert_eq!(by(json!({"offset": {"type": "integer"}})), "offset");
        for inputs in [
            json!({"page": {"type": "integer", "minimum": 0}}),
            json!({"offset": {"type": "integer", "maximum": 9}}),
            json!({"offset": {"type": "integer", "description": "In bytes."}}),
            json!({"after": {"type": "string", "description": "A date."}}),
        ] {
            assert_eq!(by(inputs.clone()), Value::Null, "{inputs}");
        }
    }
}

//! What a `$ref` points to. References to other documents are never followed.

use std::borrow::Cow;

use json_patch::jsonptr::{PointerBuf, Token};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::keywords::DEFINITION_KEYWORDS;
use crate::json::text_at;

/// The subschema that a reference leads to.
pub struct Referent<'a> {
    pub schema: &'a Value,
    /// The pointer as the reference spells it. Authors do not always escape a `~` in a name, so
    /// this need not be a well-formed pointer.
    spelling: Cow<'a, str>,
}

impl Referent<'_> {
    /// Where the subschema is in its document.
    pub fn pointer(&self) -> PointerBuf {
        let steps = self.spelling.split('/').skip(1);
        PointerBuf::from_tokens(steps.map(|step| {
            Token::from_encoded(step)
                .unwrap_or_else(|_| Token::new(step.replace("~1", "/").replace("~0", "~")))
        }))
    }

    /// The last step of the way there, as the reference spells it.
    pub fn last_step(&self) -> Option<&str> {
        let (_, step) = self.spelling.rsplit_once('/')?;
        (!step.is_empty()).then_some(step)
    }
}

/// Gives `None` for a lost reference: one that leads nowhere, or to another document.
pub fn follow<'a>(root: &'a Value, reference: &'a str) -> Option<Referent<'a>> {
    let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    if !document.is_empty() && Some(document) != own_id(root) {
        return None;
    }
    let fragment = percent_decode_str(fragment).decode_utf8().ok()?;
    let spelling = if fragment.is_empty() || fragment.starts_with('/') {
        fragment
    } else {
        find_anchor(root, &fragment)?.to_string().into()
    };
    let schema = root.pointer(&spelling)?;
    (schema.is_object() || schema.is_boolean()).then_some(Referent { schema, spelling })
}

pub fn is_of_a_metaschema(reference: &str) -> bool {
    [
        "http://json-schema.org/draft",
        "https://json-schema.org/draft",
    ]
    .iter()
    .any(|start| reference.starts_with(start))
}

fn own_id(root: &Value) -> Option<&str> {
    text_at(root, "$id").map(|id| id.trim_end_matches('#'))
}

/// The definition that carries this anchor. Draft 7 and earlier write an anchor as an `$id`.
fn find_anchor(root: &Value, anchor: &str) -> Option<PointerBuf> {
    let as_id = format!("#{anchor}");
    for keyword in DEFINITION_KEYWORDS {
        let Some(Value::Object(definitions)) = root.get(keyword) else {
            continue;
        };
        for (name, schema) in definitions {
            if schema["$anchor"] == anchor || schema["$id"] == as_id {
                return Some(PointerBuf::from_tokens([keyword, name.as_str()]));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_gives_a_pointer_to_the_same_subschema() {
        let root = json!({"$id": "urn:own", "$defs": {"a/b~c": {"$anchor": "here"}}});
        for reference in [
            "#/$defs/a~1b~0c",
            "#/%24defs/a~1b~c",
            "#here",
            "urn:own#here",
        ] {
            let referent = follow(&root, reference).unwrap();
            assert_eq!(referent.pointer(), "/$defs/a~1b~0c", "{reference}");
            assert_eq!(referent.schema, &root["$defs"]["a/b~c"], "{reference}");
        }
        assert!(follow(&root, "#").unwrap().pointer().is_root());
        for lost in ["#/$defs/gone", "#there", "urn:other#here", "#/$id"] {
            assert!(follow(&root, lost).is_none(), "{lost}");
        }
    }
}

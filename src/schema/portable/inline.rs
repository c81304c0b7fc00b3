//! Writes a schema's references out in place.

use std::collections::HashSet;

use indexmap::IndexMap;
use json_patch::jsonptr::PointerBuf;
use serde_json::{Map, Value, json};

use super::keywords::{is_annotation, is_sound, modernise};
use crate::schema::keywords::Applicator;
use crate::schema::reference::{Referent, follow};
use crate::schema::vocabulary::Applies;
use crate::text::slug;

/// How many subschemas writing references out may add, and how deep it may nest them.
const MOST_ADDED: usize = 5000;
const DEEPEST: usize = 40;

pub fn rewrite(root: &Value) -> Value {
    let mut inliner = Inliner::new(root, References::WriteOut);
    let written_out = inliner.document();
    if inliner.is_too_large {
        return Inliner::new(root, References::Keep).document();
    }
    written_out
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum References {
    WriteOut,
    Keep,
}

struct Inliner<'a> {
    root: &'a Value,
    references: References,
    /// The targets that are being written out, from the outermost.
    on_the_path: Vec<PointerBuf>,
    /// The targets that stay references, by their places in `root`.
    definitions: IndexMap<PointerBuf, Definition<'a>>,
    names: HashSet<String>,
    added: usize,
    is_too_large: bool,
}

#[derive(Clone)]
struct Definition<'a> {
    name: String,
    schema: &'a Value,
}

impl<'a> Inliner<'a> {
    fn new(root: &'a Value, references: References) -> Self {
        Self {
            root,
            references,
            on_the_path: Vec::new(),
            definitions: IndexMap::new(),
            names: HashSet::new(),
            added: 0,
            is_too_large: false,
        }
    }

    fn document(&mut self) -> Value {
        let mut document = as_object(self.target(PointerBuf::root(), self.root, 0));
        let mut definitions = Map::new();
        // Writing one definition can call for more, so the list grows while it is walked.
        while let Some((place, definition)) = self.definitions.get_index(definitions.len()) {
            let (place, Definition { name, schema }) = (place.clone(), definition.clone());
            definitions.insert(name, self.target(place, schema, 0));
        }
        if !definitions.is_empty() {
            document.insert("$defs".to_owned(), definitions.into());
        }
        document.into()
    }

    fn target(&mut self, place: PointerBuf, schema: &'a Value, depth: usize) -> Value {
        self.on_the_path.push(place);
        let rewritten = self.subschema(schema, depth);
        self.on_the_path.pop();
        rewritten
    }

    fn subschema(&mut self, schema: &'a Value, depth: usize) -> Value {
        if self.on_the_path.len() > 1 {
            self.added += 1;
            self.is_too_large |= self.added > MOST_ADDED || depth > DEEPEST;
        }
        let keywords = match schema {
            Value::Bool(_) => return schema.clone(),
            Value::Object(keywords) if !self.is_too_large => keywords,
            _ => return json!({}),
        };
        let mut copy = Map::new();
        for (keyword, value) in keywords {
            if let Some(value) = self.keyword(keyword, value, depth) {
                copy.insert(keyword.clone(), value);
            }
        }
        let reference = keywords.get("$ref").and_then(Value::as_str);
        if let Some(referent) = reference.and_then(|reference| follow(self.root, reference)) {
            copy = joined(as_object(self.referred(&referent, depth)), copy);
        }
        modernise(&mut copy);
        copy.into()
    }

    /// None for what is left out.
    fn keyword(&mut self, keyword: &str, value: &'a Value, depth: usize) -> Option<Value> {
        if !is_sound(keyword, value) {
            return None;
        }
        let Some(applicator) = Applicator::of(keyword) else {
            return Some(value.clone());
        };
        let rewrite = |inner: &'a Value| match applicator.applies {
            // `dependencies` can hold a list of names where a subschema would be.
            _ if inner.is_array() && keyword == "dependencies" => inner.clone(),
            // Some clients take only an object as the schema of a member.
            Applies::Named => as_object(self.subschema(inner, depth + 1)).into(),
            _ => self.subschema(inner, depth + 1),
        };
        (applicator.applies != Applies::Never).then(|| applicator.map(value, rewrite))
    }

    fn referred(&mut self, referent: &Referent<'a>, depth: usize) -> Value {
        let place = referent.pointer();
        if self.references == References::WriteOut && !self.on_the_path.contains(&place) {
            return self.target(place, referent.schema, depth + 1);
        }
        if !self.definitions.contains_key(&place) {
            let mut name = slug(referent.last_step().unwrap_or("root"));
            if !self.names.insert(name.clone()) {
                // A slug has no dash, so this name is free.
                name = format!("{name}-{}", self.definitions.len());
            }
            let definition = Definition {
                name,
                schema: referent.schema,
            };
            self.definitions.insert(place.clone(), definition);
        }
        json!({"$ref": format!("#/$defs/{}", self.definitions[&place].name)})
    }
}

/// A reference's target together with the keywords that stand beside the reference.
fn joined(mut target: Map<String, Value>, mut beside: Map<String, Value>) -> Map<String, Value> {
    let clashes = |(keyword, value): (&String, &Value)| {
        !is_annotation(keyword) && target.get(keyword).is_some_and(|other| other != value)
    };
    if !beside.iter().any(clashes) {
        target.extend(beside);
        return target;
    }
    let parts = beside.entry("allOf").or_insert_with(|| json!([]));
    if let Value::Array(parts) = parts {
        parts.push(target.into());
    }
    beside
}

/// `true` and `false`, spelled with keywords.
fn as_object(schema: Value) -> Map<String, Value> {
    match schema {
        Value::Object(keywords) => keywords,
        Value::Bool(false) => Map::from_iter([("not".to_owned(), json!({}))]),
        _ => Map::new(),
    }
}

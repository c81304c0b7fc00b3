//! Rewrites references that depend on `$id`, anchors or the dynamic scope as plain pointers.
//!
//! The jsonschema crate's resolver says where each one leads. All other code then needs only
//! [`follow`]. A schema in which `follow` already finds every target is left exactly as it is.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::error::Error;
use std::ptr;

use referencing::{Draft, Registry, Resolved, Resolver, Retrieve, Uri, uri};
use serde_json::{Map, Value, json};

use super::keywords::{Applicator, dialect};
use super::reference::{follow, is_of_a_metaschema};
use super::vocabulary::{Applies, Role};
use crate::json::compact;
use crate::text::slug;

/// The address of a schema that gives itself none.
const BASE: &str = "json-schema:///";
/// In bytes copied and anchors looked up. A schema that needs more is left as it is.
const BUDGET: usize = 16 << 20;
/// Stands for each other document, so that the rest of the schema can be resolved without it.
const NEVER_FETCHED: &str = "wrapwright: never fetched";

pub fn with_plain_references(root: Value) -> Value {
    let mut survey = Survey::default();
    survey.look_at(&root, &root);
    if !survey.has_references || !survey.has_identifiers {
        return root;
    }
    rewritten(&root, &survey.dynamic_anchors).unwrap_or(root)
}

#[derive(Default)]
struct Survey<'a> {
    has_references: bool,
    /// Other than the root's `$id`, unless a reference is relative to that.
    has_identifiers: bool,
    dynamic_anchors: BTreeSet<&'a str>,
}

impl<'a> Survey<'a> {
    /// Every schema of every tool passes through here, so it does not tell subschemas from data.
    fn look_at(&mut self, value: &'a Value, root: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.look_at(item, root)),
            Value::Object(members) => {
                for (key, member) in members {
                    match member {
                        Value::String(text) => self.note(key, text, ptr::eq(value, root)),
                        other => self.look_at(other, root),
                    }
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, key: &str, text: &'a str, is_at_the_root: bool) {
        match key {
            "$ref" => {
                self.has_references = true;
                self.has_identifiers |= !text.starts_with('#');
            }
            "$dynamicRef" | "$recursiveRef" => {
                (self.has_references, self.has_identifiers) = (true, true)
            }
            "$id" | "id" => self.has_identifiers |= !is_at_the_root,
            "$anchor" => self.has_identifiers = true,
            "$dynamicAnchor" => {
                self.has_identifiers = true;
                self.dynamic_anchors.insert(text);
            }
            _ => {}
        }
    }
}

struct Offline;

impl Retrieve for Offline {
    fn retrieve(&self, _: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        Ok(json!({"$comment": NEVER_FETCHED}))
    }
}

/// None if there is no need, or no way.
fn rewritten(root: &Value, dynamic_anchors: &BTreeSet<&str>) -> Option<Value> {
    let draft = dialect(root);
    let resource = draft.create_resource_ref(root);
    let builder = Registry::new().draft(draft).retriever(Offline);
    let registry = builder.add(BASE, resource).ok()?.prepare().ok()?;
    let resolver = registry.resolver(uri::from_str(BASE).ok()?);
    let top = Located {
        schema: root,
        resolver: resolver.in_subresource(resource).ok()?,
        draft,
    };
    let mut rewriter = Rewriter {
        top: top.clone(),
        dynamic_anchors,
        pointers: HashMap::new(),
        to_copy: VecDeque::new(),
        spent: 0,
        is_needed: false,
    };
    let identity = rewriter.identity_of(&top);
    rewriter.pointers.insert(identity, "#".to_owned());
    let mut copy = rewriter.copy(&top);
    let mut definitions = Map::new();
    while let Some((name, target)) = rewriter.to_copy.pop_front() {
        definitions.insert(name, rewriter.copy(&target));
    }
    if let Some(dialect) = root.get("$schema") {
        copy["$schema"] = dialect.clone();
    }
    if !definitions.is_empty() {
        copy["$defs"] = definitions.into();
    }
    (rewriter.is_needed && rewriter.spent <= BUDGET).then_some(copy)
}

/// A subschema, and what its references are relative to.
#[derive(Clone)]
struct Located<'r> {
    schema: &'r Value,
    resolver: Resolver<'r>,
    draft: Draft,
}

impl<'r> From<Resolved<'r>> for Located<'r> {
    fn from(resolved: Resolved<'r>) -> Self {
        let (schema, resolver, draft) = resolved.into_inner();
        Self {
            schema,
            resolver,
            draft,
        }
    }
}

impl<'r> Located<'r> {
    fn inner(&self, schema: &'r Value) -> Self {
        let entered = self
            .resolver
            .descend_into(self.draft.create_resource_ref(schema));
        Self {
            schema,
            resolver: entered.unwrap_or_else(|_| self.resolver.clone()),
            draft: self.draft,
        }
    }
}

/// One subschema means different things where its dynamic anchors lead to different places.
#[derive(PartialEq, Eq, Hash)]
struct TargetIdentity {
    schema: *const Value,
    anchors: Vec<Option<*const Value>>,
}

struct Rewriter<'r> {
    top: Located<'r>,
    dynamic_anchors: &'r BTreeSet<&'r str>,
    pointers: HashMap<TargetIdentity, String>,
    /// Targets, by the names of their new definitions.
    to_copy: VecDeque<(String, Located<'r>)>,
    spent: usize,
    /// Whether [`follow`] would have missed a target.
    is_needed: bool,
}

impl<'r> Rewriter<'r> {
    fn copy(&mut self, at: &Located<'r>) -> Value {
        let Value::Object(keywords) = at.schema else {
            return at.schema.clone();
        };
        let mut copy = Map::new();
        let mut references = Vec::new();
        for (keyword, content) in keywords {
            if self.spent > BUDGET {
                break;
            }
            self.spent += keyword.len();
            match (Applicator::of(keyword), content) {
                (Some(applicator), _) if applicator.applies == Applies::Never => {}
                (Some(applicator), _) => {
                    let inner = applicator.map(content, |inner| self.copy(&at.inner(inner)));
                    copy.insert(keyword.clone(), inner);
                }
                (None, Value::String(reference)) if is_a_reference(keyword, at.draft) => {
                    references.push(self.pointer_for(at, keyword, reference));
                }
                // No reference needs these now, and they could change what the new pointers mean.
                (None, _) if Role::of(keyword) == Some(Role::Identifier) => {}
                (None, _) => {
                    self.spent += compact(content).len();
                    copy.insert(keyword.clone(), content.clone());
                }
            }
        }
        references
            .into_iter()
            .for_each(|pointer| add_reference(&mut copy, pointer));
        copy.into()
    }

    /// A reference that leads nowhere in this document stays as it is written.
    fn pointer_for(&mut self, from: &Located<'r>, keyword: &str, reference: &'r str) -> String {
        let followed = follow(self.top.schema, reference).map(|referent| referent.schema);
        // Generators paste a schema with an `$id` into another, and still point from the outer root.
        let as_authors_mean = || {
            followed.map(|schema| Located {
                schema,
                ..self.top.clone()
            })
        };
        let Some(target) = look_up(from, keyword, reference).or_else(as_authors_mean) else {
            return reference.to_owned();
        };
        self.is_needed |=
            keyword != "$ref" || !followed.is_some_and(|schema| ptr::eq(schema, target.schema));
        let identity = self.identity_of(&target);
        let number = self.pointers.len();
        let pointer = self.pointers.entry(identity).or_insert_with(|| {
            let last_step = reference.rsplit(['/', '#']).next().unwrap_or_default();
            let name = format!("{}_{number}", slug(last_step));
            self.to_copy.push_back((name.clone(), target));
            format!("#/$defs/{name}")
        });
        pointer.clone()
    }

    fn identity_of(&mut self, target: &Located<'r>) -> TargetIdentity {
        let resolver = &target.resolver;
        let mut innermost_first = vec![resolver.base_uri().to_string()];
        innermost_first.extend(resolver.dynamic_scope().iter().map(ToString::to_string));
        self.spent += innermost_first.len() * (self.dynamic_anchors.len() + 1) * BASE.len();
        let outermost = |fragment: &str, keyword: &str, mark: Value| {
            let found = innermost_first
                .iter()
                .rev()
                .filter_map(|address| resolver.lookup(&format!("{address}#{fragment}")).ok());
            found
                .map(|found| found.contents())
                .find(|schema| schema[keyword] == mark)
                .map(ptr::from_ref)
        };
        let named = self
            .dynamic_anchors
            .iter()
            .map(|name| outermost(name, "$dynamicAnchor", json!(name)));
        TargetIdentity {
            schema: target.schema,
            anchors: named
                .chain([outermost("", "$recursiveAnchor", true.into())])
                .collect(),
        }
    }
}

fn is_a_reference(keyword: &str, draft: Draft) -> bool {
    matches!(keyword, "$ref" | "$dynamicRef" | "$recursiveRef") && draft.is_known_keyword(keyword)
}

fn look_up<'r>(from: &Located<'r>, keyword: &str, reference: &str) -> Option<Located<'r>> {
    let found = match keyword {
        "$dynamicRef" => from.resolver.lookup_dynamic_ref(reference),
        "$recursiveRef" => from.resolver.lookup_recursive_ref(),
        _ => from.resolver.lookup(reference),
    };
    let target = Located::from(found.ok()?);
    let is_a_schema = target.schema.is_object() || target.schema.is_boolean();
    let is_elsewhere = target.schema["$comment"] == NEVER_FETCHED || is_of_a_metaschema(reference);
    (is_a_schema && !is_elsewhere).then_some(target)
}

/// A subschema can have one reference of each kind, but only one `$ref`.
fn add_reference(keywords: &mut Map<String, Value>, pointer: String) {
    if !keywords.contains_key("$ref") {
        keywords.insert("$ref".to_owned(), pointer.into());
    } else if let Value::Array(all) = keywords.entry("allOf").or_insert_with(|| json!([])) {
        all.push(json!({"$ref": pointer}));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::validate;

    #[track_caller]
    fn judges(schema: Value, fitting: Value, unfit: Value) {
        let plain = with_plain_references(schema);
        assert_eq!(validate(&plain, &fitting), Ok(()), "{plain}");
        assert!(validate(&plain, &unfit).is_err(), "{plain}");
        assert_eq!(with_plain_references(plain.clone()), plain);
    }

    #[test]
    fn a_reference_is_relative_to_the_nearest_id() {
        let node = json!({"$id": "Node", "properties": {"next": {"$ref": "Node"}, "n": {"$ref": "#/$defs/n"}}, "$defs": {"n": {"type": "integer"}}});
        judges(
            json!({"properties": {"tree": node, "far": {"$ref": "https://example.test/x"}}, "$defs": {"n": false}}),
            json!({"tree": {"next": {"n": 1}}}),
            json!({"tree": {"next": {"n": "x"}}}),
        );
    }

    #[test]
    fn an_anchor_may_be_anywhere() {
        let properties =
            json!({"a": {"$anchor": "name", "type": "string"}, "b": {"$ref": "#name"}});
        judges(
            json!({"properties": properties}),
            json!({"b": "x"}),
            json!({"b": 1}),
        );
    }

    #[test]
    fn a_dynamic_reference_depends_on_the_way_to_it() {
        let list_of = |id, kind| json!({"$id": id, "$ref": "list", "$defs": {"item": {"$dynamicAnchor": "item", "type": kind}}});
        let list = json!({"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"any": {"$dynamicAnchor": "item"}}});
        let properties =
            json!({"names": list_of("names", "string"), "sizes": list_of("sizes", "integer")});
        judges(
            json!({"$id": "https://example.test/root", "properties": properties, "$defs": {"list": list}}),
            json!({"names": ["a"], "sizes": [1]}),
            json!({"names": ["a"], "sizes": ["a"]}),
        );
    }

    #[test]
    fn a_schema_that_is_read_rightly_stays_as_it_is() {
        let pasted = json!({"$id": "Inner", "properties": {"n": {"$ref": "#/$defs/n"}}});
        let schema = json!({"properties": {"inner": pasted, "lost": {"$ref": "other.json"}}, "$defs": {"n": true}});
        assert_eq!(with_plain_references(schema.clone()), schema);
    }
}

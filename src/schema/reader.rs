//! Works out what a schema allows, through references, `allOf` and unions.
//!
//! Each subschema is read once, however many references lead to it, so the cost follows the size
//! of the document and not of the tree that it describes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::keywords::{branches, follow, listed_values, pointer_step, required};
use super::types::{JsonType, Types};
use crate::json::text_at;

/// How far a chain of references and combinations is followed before it counts as unknown.
const MAX_CHAIN: usize = 128;

pub type TermId = usize;

/// The schema of one field: a place in the document, or several taken together.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Term {
    At(String),
    All(Vec<TermId>),
    Any(Vec<TermId>),
}

#[derive(Default)]
pub struct ObjectFacts<'a> {
    pub members: BTreeMap<&'a str, TermId>,
    pub required: BTreeSet<&'a str>,
}

#[derive(Clone)]
pub struct Facts<'a> {
    pub types: Types,
    pub values: Option<Arc<[Value]>>,
    pub description: Option<&'a str>,
    pub object: Option<Rc<ObjectFacts<'a>>>,
    pub closed: bool,
    pub items: Option<TermId>,
    /// A reference that leads nowhere.
    pub lost: Option<&'a str>,
}

impl Facts<'_> {
    fn of(types: Types) -> Self {
        Self { types, values: None, description: None, object: None, closed: false, items: None, lost: None }
    }
}

pub struct Reader<'a> {
    root: &'a Value,
    pub terms: Vec<Term>,
    places: Vec<Option<&'a Value>>,
    facts: Vec<Option<Facts<'a>>>,
    by_address: HashMap<*const Value, TermId>,
    combined: HashMap<Term, TermId>,
    /// Members visited while merging objects.
    pub work: usize,
}

impl<'a> Reader<'a> {
    /// The root is term 0.
    pub fn new(root: &'a Value) -> Self {
        let mut reader = Self {
            root,
            terms: Vec::new(),
            places: Vec::new(),
            facts: Vec::new(),
            by_address: HashMap::new(),
            combined: HashMap::new(),
            work: 0,
        };
        reader.at(root, String::new());
        reader
    }

    fn push(&mut self, term: Term, place: Option<&'a Value>) -> TermId {
        self.terms.push(term);
        self.places.push(place);
        self.facts.push(None);
        self.terms.len() - 1
    }

    fn at(&mut self, schema: &'a Value, pointer: String) -> TermId {
        let next = self.terms.len();
        let id = *self.by_address.entry(schema).or_insert(next);
        if id == next { self.push(Term::At(pointer), Some(schema)) } else { id }
    }

    /// One term for several. Flattened and sorted, so that recursive schemas yield finitely many.
    fn combine(&mut self, join: fn(Vec<TermId>) -> Term, ids: Vec<TermId>) -> Option<TermId> {
        let flatten = |id: TermId| match (&self.terms[id], join(Vec::new())) {
            (Term::All(inner), Term::All(_)) | (Term::Any(inner), Term::Any(_)) => inner.clone(),
            _ => vec![id],
        };
        if ids.len() < 2 {
            return ids.first().copied();
        }
        let ids: BTreeSet<TermId> = ids.into_iter().flat_map(flatten).collect();
        if ids.len() == 1 {
            return ids.first().copied();
        }
        self.work += ids.len();
        let (term, next) = (join(ids.into_iter().collect()), self.terms.len());
        let id = *self.combined.entry(term.clone()).or_insert(next);
        Some(if id == next { self.push(term, None) } else { id })
    }

    pub fn facts(&mut self, id: TermId, chain: usize) -> Facts<'a> {
        if let Some(known) = &self.facts[id] {
            return known.clone();
        }
        // What a schema that leads straight back to itself finds there.
        let anything = Facts::of(Types::ANY);
        if chain > MAX_CHAIN {
            return anything;
        }
        self.facts[id] = Some(anything.clone());
        let facts = match (self.terms[id].clone(), self.places[id]) {
            (Term::At(pointer), Some(schema)) => self.read(schema, &pointer, chain),
            (Term::At(_), None) => anything,
            (Term::All(ids), _) => {
                let parts = ids.iter().map(|&id| self.facts(id, chain + 1)).collect();
                self.intersect(parts)
            }
            (Term::Any(ids), _) => {
                let parts = ids.iter().map(|&id| self.facts(id, chain + 1)).collect();
                self.unite(parts)
            }
        };
        self.facts[id] = Some(facts.clone());
        facts
    }

    fn read(&mut self, schema: &'a Value, pointer: &str, chain: usize) -> Facts<'a> {
        let mut parts = vec![self.own_keywords(schema, pointer)];
        if let Some(reference) = text_at(schema, "$ref") {
            match follow(self.root, reference) {
                Some((pointer, target)) => {
                    let id = self.at(target, pointer);
                    parts.push(self.facts(id, chain + 1));
                }
                None => parts[0].lost = Some(reference),
            }
        }
        for keyword in ["allOf", "anyOf", "oneOf"] {
            let mut listed = Vec::new();
            for (n, branch) in branches(schema, keyword).iter().enumerate() {
                let id = self.at(branch, format!("{pointer}/{keyword}/{n}"));
                listed.push(self.facts(id, chain + 1));
            }
            match keyword {
                "allOf" => parts.append(&mut listed),
                _ if listed.is_empty() => {}
                _ => parts.push(self.unite(listed)),
            }
        }
        let mut facts = self.intersect(parts);
        if schema.get("nullable") == Some(&Value::Bool(true)) {
            facts.types = facts.types | JsonType::Null.into();
        }
        facts
    }

    fn own_keywords(&mut self, schema: &'a Value, pointer: &str) -> Facts<'a> {
        let mut facts = Facts::of(if schema == false { Types::NONE } else { Types::declared(schema) });
        facts.description = text_at(schema, "description").filter(|text| !text.is_empty());
        if let Some(values) = listed_values(schema) {
            facts.types = facts.types & values.iter().fold(Types::NONE, |all, value| all | JsonType::of(value).into());
            facts.values = Some(values.iter().filter(|value| facts.types.admits(value)).cloned().collect());
        }
        let mut object = ObjectFacts { members: BTreeMap::new(), required: required(schema).collect() };
        for (name, member) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
            object.members.insert(name, self.at(member, format!("{pointer}/properties/{}", pointer_step(name))));
        }
        if !object.members.is_empty() || !object.required.is_empty() {
            facts.object = Some(Rc::new(object));
        }
        if facts.types.has(JsonType::Object) {
            let forbids = |keyword| schema.get(keyword) == Some(&Value::Bool(false));
            facts.closed = (forbids("additionalProperties") || forbids("unevaluatedProperties"))
                && schema.get("patternProperties").is_none();
        }
        if let Some(items) = schema.get("items").filter(|items| items.is_object()) {
            facts.items = Some(self.at(items, format!("{pointer}/items")));
        }
        facts
    }

    fn intersect(&mut self, mut parts: Vec<Facts<'a>>) -> Facts<'a> {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let types = parts.iter().fold(Types::ANY, |all, part| all & part.types);
        let values = parts
            .iter()
            .filter_map(|part| part.values.clone())
            .reduce(|all, some| all.iter().filter(|value| some.contains(value)).cloned().collect());
        let objects: Vec<_> = parts.iter().filter_map(|part| part.object.clone()).collect();
        let required = || objects.iter().flat_map(|object| object.required.iter().copied()).collect();
        Facts {
            values,
            object: self.merge(&objects, Term::All, true, required),
            closed: parts.iter().any(|part| part.closed),
            ..self.shared(&parts, Term::All, types)
        }
    }

    fn unite(&mut self, parts: Vec<Facts<'a>>) -> Facts<'a> {
        let types = parts.iter().fold(Types::NONE, |all, part| all | part.types);
        let mut lists =
            parts.iter().filter(|part| part.types.without_null() != Types::NONE).map(|part| part.values.as_ref());
        let values = lists.try_fold(indexmap::IndexSet::new(), |mut all, list| {
            all.extend(list?.iter());
            Some(all)
        });
        let takes_objects: Vec<_> = parts.iter().filter(|part| part.types.has(JsonType::Object)).collect();
        let objects: Vec<_> = takes_objects.iter().filter_map(|part| part.object.clone()).collect();
        let every_branch = objects.len() == takes_objects.len();
        let required = || {
            let by_all = |name: &&str| every_branch && objects.iter().all(|object| object.required.contains(name));
            objects.iter().take(1).flat_map(|first| first.required.iter().copied()).filter(by_all).collect()
        };
        Facts {
            values: values.filter(|all| !all.is_empty()).map(|all| all.into_iter().cloned().collect()),
            object: self.merge(&objects, Term::Any, every_branch, required),
            closed: !takes_objects.is_empty() && takes_objects.iter().all(|part| part.closed),
            ..self.shared(&parts, Term::Any, types)
        }
    }

    /// What intersections and unions work out alike.
    fn shared(&mut self, parts: &[Facts<'a>], join: fn(Vec<TermId>) -> Term, types: Types) -> Facts<'a> {
        Facts {
            description: parts.iter().find_map(|part| part.description),
            items: self.combine(join, parts.iter().filter_map(|part| part.items).collect()),
            lost: parts.iter().find_map(|part| part.lost),
            ..Facts::of(types)
        }
    }

    /// Where `reuse` allows and all are one object, gives that object, which is how cycles are noticed.
    fn merge(
        &mut self,
        objects: &[Rc<ObjectFacts<'a>>],
        join: fn(Vec<TermId>) -> Term,
        reuse: bool,
        required: impl FnOnce() -> BTreeSet<&'a str>,
    ) -> Option<Rc<ObjectFacts<'a>>> {
        let first = objects.first()?;
        if reuse && objects.iter().all(|object| Rc::ptr_eq(object, first)) || self.work > super::fields::MAX_WORK {
            return Some(first.clone());
        }
        let mut by_name: BTreeMap<&str, Vec<TermId>> = BTreeMap::new();
        for (name, id) in objects.iter().flat_map(|object| &object.members) {
            by_name.entry(name).or_default().push(*id);
            self.work += 1;
        }
        let members = by_name.into_iter().filter_map(|(name, ids)| Some((name, self.combine(join, ids)?))).collect();
        Some(Rc::new(ObjectFacts { members, required: required() }))
    }
}

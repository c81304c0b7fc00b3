//! Works out what a schema allows, through references, `allOf` and unions.
//!
//! Each subschema is read once, however many references lead to it, so the cost follows the size
//! of the document and not of the tree that it describes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::keywords::{follow, listed_values, pointer_step};
use super::types::{JsonType, Types};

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
    pub fn of(types: Types) -> Self {
        Self {
            types,
            values: None,
            description: None,
            object: None,
            closed: false,
            items: None,
            lost: None,
        }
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
        if id == next {
            self.push(Term::At(pointer), Some(schema))
        } else {
            id
        }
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
        Some(if id == next {
            self.push(term, None)
        } else {
            id
        })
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
        let facts = match (&self.terms[id], self.places[id]) {
            (Term::At(_), Some(schema)) => self.read(schema, id, chain),
            (Term::At(_), None) => anything,
            (Term::All(ids), _) => {
                let parts = ids
                    .clone()
                    .into_iter()
                    .map(|id| self.facts(id, chain + 1))
                    .collect();
                self.intersect(parts)
            }
            (Term::Any(ids), _) => {
                let parts = ids
                    .clone()
                    .into_iter()
                    .map(|id| self.facts(id, chain + 1))
                    .collect();
                self.unite(parts)
            }
        };
        self.facts[id] = Some(facts.clone());
        facts
    }

    fn read(&mut self, schema: &'a Value, id: TermId, chain: usize) -> Facts<'a> {
        let mut own = Facts::of(if schema == false {
            Types::NONE
        } else {
            Types::ANY
        });
        let (mut parts, mut object, mut listed) = (Vec::new(), ObjectFacts::default(), None);
        let (mut is_nullable, mut has_patterns) = (false, false);
        // One pass, because most schemas have two or three keywords and looking for each of these costs more.
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("type", _) => own.types = Types::named(value),
                ("description", Value::String(text)) if !text.is_empty() => {
                    own.description = Some(text)
                }
                ("const" | "enum", _) => listed = listed_values(schema),
                ("required", Value::Array(names)) => {
                    object.required = names.iter().filter_map(Value::as_str).collect()
                }
                ("properties", Value::Object(members)) => {
                    object.members = members
                        .iter()
                        .map(|(name, member)| {
                            (
                                name.as_str(),
                                self.inside(id, member, &["properties", name]),
                            )
                        })
                        .collect();
                }
                ("additionalProperties" | "unevaluatedProperties", Value::Bool(false)) => {
                    own.closed = true
                }
                ("patternProperties", _) => has_patterns = true,
                ("items", Value::Object(_)) => own.items = Some(self.inside(id, value, &["items"])),
                ("nullable", Value::Bool(true)) => is_nullable = true,
                ("$ref", Value::String(reference)) => match follow(self.root, reference) {
                    Some((pointer, target)) => {
                        let target = self.at(target, pointer);
                        parts.push(self.facts(target, chain + 1));
                    }
                    None => own.lost = Some(reference),
                },
                ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) if !branches.is_empty() => {
                    let read = |(n, branch): (usize, &'a Value)| {
                        let branch = self.inside(id, branch, &[keyword, &n.to_string()]);
                        self.facts(branch, chain + 1)
                    };
                    let mut branches = branches.iter().enumerate().map(read).collect();
                    if keyword == "allOf" {
                        parts.append(&mut branches)
                    } else {
                        parts.push(self.unite(branches))
                    }
                }
                _ => {}
            }
        }
        if let Some(values) = listed {
            own.types = own.types
                & values
                    .iter()
                    .fold(Types::NONE, |all, value| all | JsonType::of(value).into());
            own.values = Some(
                values
                    .iter()
                    .filter(|value| own.types.admits(value))
                    .cloned()
                    .collect(),
            );
        }
        own.closed &= !has_patterns && own.types.has(JsonType::Object);
        own.object =
            (!object.members.is_empty() || !object.required.is_empty()).then(|| Rc::new(object));
        let mut facts = if parts.is_empty() {
            own
        } else {
            self.intersect([vec![own], parts].concat())
        };
        if is_nullable {
            facts.types = facts.types | JsonType::Null.into();
        }
        facts
    }

    /// The term for a subschema that these steps lead to from `parent`.
    fn inside(&mut self, parent: TermId, schema: &'a Value, steps: &[&str]) -> TermId {
        let mut pointer = String::with_capacity(96);
        if let Term::At(start) = &self.terms[parent] {
            pointer.push_str(start);
        }
        steps
            .iter()
            .for_each(|step| pointer.extend(["/", &pointer_step(step)]));
        self.at(schema, pointer)
    }

    fn intersect(&mut self, mut parts: Vec<Facts<'a>>) -> Facts<'a> {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let types = parts.iter().fold(Types::ANY, |all, part| all & part.types);
        let values = parts
            .iter()
            .filter_map(|part| part.values.clone())
            .reduce(|all, some| {
                all.iter()
                    .filter(|value| some.contains(value))
                    .cloned()
                    .collect()
            });
        let objects: Vec<_> = parts
            .iter()
            .filter_map(|part| part.object.clone())
            .collect();
        let required = || {
            objects
                .iter()
                .flat_map(|object| object.required.iter().copied())
                .collect()
        };
        Facts {
            values,
            object: self.merge(&objects, Term::All, true, required),
            closed: parts.iter().any(|part| part.closed),
            ..self.shared(&parts, Term::All, types)
        }
    }

    fn unite(&mut self, parts: Vec<Facts<'a>>) -> Facts<'a> {
        let types = parts.iter().fold(Types::NONE, |all, part| all | part.types);
        let mut lists = parts
            .iter()
            .filter(|part| part.types.without_null() != Types::NONE)
            .map(|part| part.values.as_ref());
        let values = lists.try_fold(indexmap::IndexSet::new(), |mut all, list| {
            all.extend(list?.iter());
            Some(all)
        });
        let takes_objects: Vec<_> = parts
            .iter()
            .filter(|part| part.types.has(JsonType::Object))
            .collect();
        let objects: Vec<_> = takes_objects
            .iter()
            .filter_map(|part| part.object.clone())
            .collect();
        let every_branch = objects.len() == takes_objects.len();
        let required = || {
            let by_all = |name: &&str| {
                every_branch && objects.iter().all(|object| object.required.contains(name))
            };
            objects
                .iter()
                .take(1)
                .flat_map(|first| first.required.iter().copied())
                .filter(by_all)
                .collect()
        };
        Facts {
            values: values
                .filter(|all| !all.is_empty())
                .map(|all| all.into_iter().cloned().collect()),
            object: self.merge(&objects, Term::Any, every_branch, required),
            closed: !takes_objects.is_empty() && takes_objects.iter().all(|part| part.closed),
            ..self.shared(&parts, Term::Any, types)
        }
    }

    /// What intersections and unions work out alike.
    fn shared(
        &mut self,
        parts: &[Facts<'a>],
        join: fn(Vec<TermId>) -> Term,
        types: Types,
    ) -> Facts<'a> {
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
        if reuse && objects.iter().all(|object| Rc::ptr_eq(object, first))
            || self.work > super::fields::MAX_WORK
        {
            return Some(first.clone());
        }
        let mut by_name: BTreeMap<&str, Vec<TermId>> = BTreeMap::new();
        for (name, id) in objects.iter().flat_map(|object| &object.members) {
            by_name.entry(name).or_default().push(*id);
            self.work += 1;
        }
        let members = by_name
            .into_iter()
            .filter_map(|(name, ids)| Some((name, self.combine(join, ids)?)))
            .collect();
        Some(Rc::new(ObjectFacts {
            members,
            required: required(),
        }))
    }
}

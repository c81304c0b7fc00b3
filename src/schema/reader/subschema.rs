//! The subschemas of a document that have been met, each under one id.

use std::collections::{BTreeSet, HashMap};

use fnv::FnvHashMap;
use json_patch::jsonptr::{PointerBuf, Token};
use serde_json::Value;

/// Ids count up in the order of meeting, which is also the order in which a combination is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SubschemaId(usize);

impl SubschemaId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0
    }
}

/// The schema of one field, in a form that outlives the document.
#[derive(Debug, Clone)]
pub enum Subschema {
    /// It stands at this place in the document.
    Written(PointerBuf),
    /// It stands nowhere, as when two branches of a union both declare the field.
    Combined(Combination),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Combination {
    pub combinator: Combinator,
    pub parts: Vec<SubschemaId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Combinator {
    AllOf,
    AnyOf,
}

impl Combinator {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::AllOf => "allOf",
            Self::AnyOf => "anyOf",
        }
    }
}

/// A subschema while its document is at hand.
pub enum SubschemaSource<'a> {
    Written {
        schema: &'a Value,
        pointer: PointerBuf,
    },
    Combined(Combination),
}

pub struct SubschemaTable<'a> {
    sources: Vec<SubschemaSource<'a>>,
    /// Two equal subschemas in different places are different, so they are told apart by address.
    written: FnvHashMap<*const Value, SubschemaId>,
    combined: HashMap<Combination, SubschemaId>,
}

impl<'a> SubschemaTable<'a> {
    pub fn new(root: &'a Value) -> Self {
        let mut table = Self {
            sources: Vec::new(),
            written: FnvHashMap::default(),
            combined: HashMap::new(),
        };
        table.add_written(root, |_| PointerBuf::root());
        table
    }

    pub fn source(&self, id: SubschemaId) -> &SubschemaSource<'a> {
        &self.sources[id.0]
    }

    /// The id of a subschema of the document. `locate` is called only the first time.
    pub fn add_written(
        &mut self,
        schema: &'a Value,
        locate: impl FnOnce(&Self) -> PointerBuf,
    ) -> SubschemaId {
        let unused = SubschemaId(self.sources.len());
        let id = *self.written.entry(schema).or_insert(unused);
        if id == unused {
            let pointer = locate(self);
            self.sources
                .push(SubschemaSource::Written { schema, pointer });
        }
        id
    }

    /// The id of the subschema that `steps` lead to from `parent`.
    pub fn add_child<'t>(
        &mut self,
        parent: SubschemaId,
        steps: impl IntoIterator<Item: Into<Token<'t>>>,
        schema: &'a Value,
    ) -> SubschemaId {
        self.add_written(schema, |table| {
            let mut pointer = match table.source(parent) {
                SubschemaSource::Written { pointer, .. } => pointer.clone(),
                SubschemaSource::Combined(_) => PointerBuf::root(),
            };
            for step in steps {
                pointer.push_back(step);
            }
            pointer
        })
    }

    pub fn add_combined(&mut self, combination: Combination) -> SubschemaId {
        let unused = SubschemaId(self.sources.len());
        let id = *self.combined.entry(combination.clone()).or_insert(unused);
        if id == unused {
            self.sources.push(SubschemaSource::Combined(combination));
        }
        id
    }

    /// The parts in order and without repeats, with each combination of the same kind opened up.
    /// A recursive schema would otherwise yield ever deeper combinations that all mean the same.
    pub fn flatten(&self, combinator: Combinator, parts: &[SubschemaId]) -> Vec<SubschemaId> {
        let mut flat = BTreeSet::new();
        for &part in parts {
            match self.source(part) {
                SubschemaSource::Combined(inner) if inner.combinator == combinator => {
                    flat.extend(&inner.parts);
                }
                _ => _ = flat.insert(part),
            }
        }
        Vec::from_iter(flat)
    }

    /// Every subschema, at the index of its id.
    pub fn finish(self) -> Vec<Subschema> {
        let detach = |source| match source {
            SubschemaSource::Written { pointer, .. } => Subschema::Written(pointer),
            SubschemaSource::Combined(combination) => Subschema::Combined(combination),
        };
        self.sources.into_iter().map(detach).collect()
    }
}

//! Prunes a schema to the parts that bear on one value.

use std::collections::HashMap;
use std::ptr;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::Misfit;
use crate::schema::keywords::Applicator;
use crate::schema::reference::{follow, is_of_a_metaschema};
use crate::schema::vocabulary::{Applies, Role};

/// How many subschemas may apply to one value. References that double at each step would
/// otherwise keep the validator busy for years.
const MAX_WEIGHT: usize = 100_000;
/// How many subschemas the walk may visit in all, and how deep it may go.
const MAX_VISITS: usize = 10 * MAX_WEIGHT;
const MAX_DEPTH: usize = 400;

/// The definition that stands in for a reference that cannot be followed.
const LOST: &str = "lost";
pub const LOST_REFERENCE: &str = "a reference that cannot be followed";
pub const DEFINITIONS: &str = "definitions";
const DEFINITION_PREFIX: &str = "#/definitions/";

/// A schema that stands on its own and judges `value` as `schema`, a part of `root`, does.
pub fn prune(root: &Value, schema: &Value, value: &Value) -> Result<Pruned, Misfit> {
    let mut pruner = Pruner {
        root,
        definitions: Map::new(),
        references: HashMap::new(),
        visits: 0,
        is_over_limit: false,
    };
    let mut pruned = pruner.prune(schema, &[value], 0);
    if pruner.is_over_limit {
        return Err(Misfit::past_the_limit());
    }
    if let Value::Object(keywords) = &mut pruned.schema
        && !pruner.definitions.is_empty()
    {
        keywords.insert(DEFINITIONS.into(), pruner.definitions.into());
    }
    Ok(pruned)
}

struct Pruner<'a> {
    root: &'a Value,
    definitions: Map<String, Value>,
    references: HashMap<ReferenceUse, ReferenceState>,
    visits: usize,
    is_over_limit: bool,
}

/// A pruned schema, or the pruned value of one keyword.
pub struct Pruned {
    pub schema: Value,
    /// How many subschemas it applies in all, with a definition counted on each way to it.
    pub work: usize,
    /// How many subschemas it applies to the value itself, as opposed to what the value holds.
    weight: usize,
}

/// A reference's target and the values that it is applied to, by address. The same target is pruned
/// differently for different values.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ReferenceUse {
    target: *const Value,
    values: Vec<*const Value>,
}

enum ReferenceState {
    BeingPruned,
    Defined(PrunedDefinition),
}

#[derive(Clone)]
struct PrunedDefinition {
    name: String,
    weight: usize,
    work: usize,
}

impl Pruned {
    fn leaf(schema: Value) -> Self {
        Self {
            schema,
            work: 1,
            weight: 1,
        }
    }
}

impl<'a> Pruner<'a> {
    /// The part of `schema` that bears on `values`. There are several where one subschema applies
    /// to every item of a list.
    fn prune(&mut self, schema: &'a Value, values: &[&Value], depth: usize) -> Pruned {
        let Value::Object(keywords) = schema else {
            return Pruned::leaf(schema.clone());
        };
        self.visits += 1;
        self.is_over_limit |= depth > MAX_DEPTH || self.visits > MAX_VISITS;
        if values.is_empty() || self.is_over_limit {
            return Pruned::leaf(json!({}));
        }
        let mut kept = Map::new();
        let (mut weight, mut work) = (1, 1_usize);
        for (keyword, content) in keywords {
            if let Some(pruned) = self.prune_keyword(keyword, content, values, depth + 1) {
                weight += pruned.weight;
                work = work.saturating_add(pruned.work);
                kept.insert(keyword.clone(), pruned.schema);
            }
        }
        self.is_over_limit |= weight > MAX_WEIGHT;
        Pruned {
            schema: kept.into(),
            work,
            weight,
        }
    }

    /// Gives `None` for a keyword that has no say in whether a value fits.
    fn prune_keyword(
        &mut self,
        keyword: &str,
        content: &'a Value,
        values: &[&Value],
        depth: usize,
    ) -> Option<Pruned> {
        if keyword == "$ref" {
            return Some(self.prune_reference(content.as_str().unwrap_or_default(), values, depth));
        }
        let Some(applicator) = Applicator::of(keyword) else {
            let is_assertion = Role::of(keyword) == Some(Role::Assertion);
            return is_assertion.then(|| Pruned {
                schema: content.clone(),
                work: 0,
                weight: 0,
            });
        };
        let applied_to = match applicator.applies {
            Applies::Never => return None,
            Applies::Named => return Some(self.prune_properties(content, values, depth)),
            Applies::InPlace => values,
            Applies::Members | Applies::Keys | Applies::Items => {
                &held_by(values, applicator.applies)
            }
        };
        let (mut weight, mut work) = (0, 0_usize);
        let schema = applicator.map(content, |inner| {
            let pruned = self.prune(inner, applied_to, depth);
            if applicator.applies == Applies::InPlace {
                weight += pruned.weight;
            }
            work = work.saturating_add(pruned.work);
            pruned.schema
        });
        Some(Pruned {
            schema,
            work,
            weight,
        })
    }

    /// Keeps only the properties that some value has.
    fn prune_properties(&mut self, declared: &'a Value, values: &[&Value], depth: usize) -> Pruned {
        let mut present: IndexMap<&str, Vec<&Value>> = IndexMap::new();
        for object in values.iter().filter_map(|value| value.as_object()) {
            for (name, member) in object {
                if declared.get(name).is_some() {
                    present.entry(name).or_default().push(member);
                }
            }
        }
        let mut kept = Map::new();
        let mut work = 0_usize;
        for (name, members) in present {
            let pruned = self.prune(&declared[name], &members, depth);
            work = work.saturating_add(pruned.work);
            kept.insert(name.to_owned(), pruned.schema);
        }
        Pruned {
            schema: kept.into(),
            work,
            weight: 0,
        }
    }

    fn prune_reference(&mut self, reference: &'a str, values: &[&Value], depth: usize) -> Pruned {
        // The validator has these built in, as wf's has.
        if is_of_a_metaschema(reference) {
            return Pruned::leaf(reference.into());
        }
        let definition = follow(self.root, reference)
            .and_then(|referent| self.define(referent.schema, values, depth))
            .unwrap_or_else(|| self.define_lost());
        Pruned {
            schema: format!("{DEFINITION_PREFIX}{}", definition.name).into(),
            work: definition.work,
            weight: definition.weight,
        }
    }

    /// Gives `None` if the target leads back to itself without going further into the value.
    fn define(
        &mut self,
        target: &'a Value,
        values: &[&Value],
        depth: usize,
    ) -> Option<PrunedDefinition> {
        let key = ReferenceUse {
            target,
            values: values.iter().copied().map(ptr::from_ref).collect(),
        };
        match self.references.get(&key) {
            Some(ReferenceState::BeingPruned) => return None,
            Some(ReferenceState::Defined(definition)) => return Some(definition.clone()),
            None => {}
        }
        let name = format!("d{}", self.references.len());
        self.references
            .insert(key.clone(), ReferenceState::BeingPruned);
        let Pruned {
            schema,
            work,
            weight,
        } = self.prune(target, values, depth);
        self.definitions.insert(name.clone(), schema);
        let definition = PrunedDefinition { name, weight, work };
        self.references
            .insert(key, ReferenceState::Defined(definition.clone()));
        Some(definition)
    }

    /// A definition that accepts nothing. The validator quotes it, so the description says why.
    fn define_lost(&mut self) -> PrunedDefinition {
        let nothing = json!({"not": {"description": LOST_REFERENCE}});
        self.definitions.insert(LOST.into(), nothing);
        PrunedDefinition {
            name: LOST.into(),
            work: 1,
            weight: 1,
        }
    }
}

/// The keys, items or members of the values.
fn held_by<'v>(values: &[&'v Value], applies: Applies) -> Vec<&'v Value> {
    /// Pruning looks only at what a value holds, so one string stands for every key.
    static ANY_KEY: Value = Value::String(String::new());
    let values = values.iter().copied();
    match applies {
        Applies::Keys => vec![&ANY_KEY],
        Applies::Items => values.filter_map(Value::as_array).flatten().collect(),
        _ => values
            .filter_map(Value::as_object)
            .flat_map(Map::values)
            .collect(),
    }
}

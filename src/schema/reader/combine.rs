//! What several subschemas allow together: all of them at once, or any one of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::subschema::{Combination, Combinator, SubschemaId};
use super::{Constraints, ObjectConstraints, SchemaReader};
use crate::schema::{JsonType, Types};

type SharedObject<'a> = Rc<ObjectConstraints<'a>>;

impl<'a> SchemaReader<'a> {
    /// What a value must be to fit every part.
    pub(super) fn intersect(&mut self, parts: &[Constraints<'a>]) -> Constraints<'a> {
        Constraints {
            types: parts.iter().fold(Types::ANY, |all, part| all & part.types),
            values: values_in_all(parts),
            description: parts.iter().find_map(|part| part.description),
            object: self.intersect_objects(parts),
            closed: parts.iter().any(|part| part.closed),
            items: self.combine_items(Combinator::AllOf, parts),
            lost_reference: parts.iter().find_map(|part| part.lost_reference),
        }
    }

    /// What a value can be if it fits at least one branch.
    pub(super) fn unite(&mut self, branches: &[Constraints<'a>]) -> Constraints<'a> {
        // A branch that takes no object, such as the null of an optional field, has no say in
        // which members an object has.
        let object_branches: Vec<_> = branches
            .iter()
            .filter(|branch| branch.types.has(JsonType::Object))
            .collect();
        Constraints {
            types: branches
                .iter()
                .fold(Types::NONE, |all, branch| all | branch.types),
            values: values_in_any(branches),
            description: branches.iter().find_map(|branch| branch.description),
            object: self.unite_objects(&object_branches),
            closed: !object_branches.is_empty()
                && object_branches.iter().all(|branch| branch.closed),
            items: self.combine_items(Combinator::AnyOf, branches),
            lost_reference: branches.iter().find_map(|branch| branch.lost_reference),
        }
    }

    fn intersect_objects(&mut self, parts: &[Constraints<'a>]) -> Option<SharedObject<'a>> {
        let objects: Vec<_> = parts
            .iter()
            .filter_map(|part| part.object.as_ref())
            .collect();
        let first = *objects.first()?;
        if are_one_object(&objects) || self.is_exhausted() {
            return Some(first.clone());
        }
        let mut required = BTreeSet::new();
        for object in &objects {
            required.extend(&object.required);
        }
        let members = self.merge_members(Combinator::AllOf, &objects);
        Some(Rc::new(ObjectConstraints { members, required }))
    }

    fn unite_objects(&mut self, branches: &[&Constraints<'a>]) -> Option<SharedObject<'a>> {
        let objects: Vec<_> = branches
            .iter()
            .filter_map(|branch| branch.object.as_ref())
            .collect();
        let first = *objects.first()?;
        // A branch that takes any object at all makes every member optional.
        let takes_any_object = objects.len() < branches.len();
        if (are_one_object(&objects) && !takes_any_object) || self.is_exhausted() {
            return Some(first.clone());
        }
        let mut required = BTreeSet::new();
        if !takes_any_object {
            required.clone_from(&first.required);
            required.retain(|name| objects.iter().all(|object| object.required.contains(name)));
        }
        let members = self.merge_members(Combinator::AnyOf, &objects);
        Some(Rc::new(ObjectConstraints { members, required }))
    }

    /// The members of all the objects. One that several declare gets a combination as its schema.
    fn merge_members(
        &mut self,
        combinator: Combinator,
        objects: &[&SharedObject<'a>],
    ) -> BTreeMap<&'a str, SubschemaId> {
        let mut declarations: BTreeMap<&str, Vec<SubschemaId>> = BTreeMap::new();
        for object in objects {
            self.merge_work += object.members.len();
            for (name, id) in &object.members {
                declarations.entry(name).or_default().push(*id);
            }
        }
        declarations
            .into_iter()
            .filter_map(|(name, ids)| Some((name, self.combine(combinator, &ids)?)))
            .collect()
    }

    fn combine_items(
        &mut self,
        combinator: Combinator,
        parts: &[Constraints<'a>],
    ) -> Option<SubschemaId> {
        let items: Vec<_> = parts.iter().filter_map(|part| part.items).collect();
        self.combine(combinator, &items)
    }

    /// One subschema that stands for all of these, or `None` if there are none.
    fn combine(&mut self, combinator: Combinator, ids: &[SubschemaId]) -> Option<SubschemaId> {
        if ids.len() < 2 {
            return ids.first().copied();
        }
        let parts = self.subschemas.flatten(combinator, ids);
        if let [only] = parts[..] {
            return Some(only);
        }
        self.merge_work += parts.len();
        Some(
            self.subschemas
                .add_combined(Combination { combinator, parts }),
        )
    }
}

/// Such objects are not merged into a copy, because a cycle is noticed by meeting an object again.
fn are_one_object(objects: &[&SharedObject]) -> bool {
    objects.windows(2).all(|pair| Rc::ptr_eq(pair[0], pair[1]))
}

/// The values that every list has, or `None` if no part lists any.
fn values_in_all(parts: &[Constraints]) -> Option<Arc<[Value]>> {
    let mut lists = parts.iter().filter_map(|part| part.values.as_ref());
    let mut common = lists.next()?.clone();
    for list in lists {
        let list: HashSet<&Value> = list.iter().collect();
        common = common
            .iter()
            .filter(|value| list.contains(value))
            .cloned()
            .collect();
    }
    Some(common)
}

/// The values of all the branches, or `None` if some branch takes values that it does not list.
fn values_in_any(branches: &[Constraints]) -> Option<Arc<[Value]>> {
    let mut all = IndexSet::new();
    for branch in branches {
        // A branch that only allows null does not stop the others from being a list of values.
        if branch.types.without_null() != Types::NONE {
            all.extend(branch.values.as_deref()?);
        }
    }
    (!all.is_empty()).then(|| all.into_iter().cloned().collect())
}

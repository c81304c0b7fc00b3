//! The keywords about the members of an object and the items of a list.

use std::collections::HashSet;

use serde_json::Value;

use super::parts::Parts;
use super::{Proof, Prover, opaque, relaxed};
use crate::schema::{FieldPath, required};

/// Whether its `items` is about every item, and not about those after a fixed start.
pub fn has_plain_items(schema: &Value) -> bool {
    !schema["items"].is_array() && schema.get("prefixItems").is_none()
}

pub fn requires_all(new: &Parts, old: &Value) -> bool {
    let still_required: HashSet<&str> = new.iter().flat_map(required).collect();
    required(old).all(|name| still_required.contains(name))
}

fn members(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

impl<'a> Prover<'a> {
    /// What `new` is sure to demand of the member with this name.
    fn member(&self, new: &Parts<'a>, name: &str) -> Parts<'a> {
        let in_part = |schema: &'a Value| {
            let has_patterns = schema.get("patternProperties").is_some();
            let other = schema.get("additionalProperties").filter(|_| !has_patterns);
            schema["properties"].get(name).or(other)
        };
        Parts::of(new.iter().filter_map(in_part), self.new_root)
    }

    pub(super) fn properties_fit(
        &mut self,
        new: &Parts<'a>,
        old: &'a Value,
        at: &FieldPath,
    ) -> Proof {
        members(old).try_for_each(|(name, schema)| {
            self.fits(&self.member(new, name), schema, &at.child(name))
        })
    }

    /// For the members that `old` does not name.
    pub(super) fn other_members_fit(
        &mut self,
        new: &Parts<'a>,
        old: &'a Value,
        at: &FieldPath,
    ) -> Proof {
        let others = &old["additionalProperties"];
        for (name, _) in new.iter().flat_map(members) {
            if old["properties"].get(name).is_none() {
                self.fits(&self.member(new, name), others, &at.child(name))?;
            }
        }
        // A pattern takes members away from `additionalProperties`.
        let leaves_the_same = |schema: &&Value| {
            schema.get("patternProperties").is_none()
                || opaque::is_same_keyword(self, schema, old, "patternProperties")
        };
        let covering = new.iter().filter(leaves_the_same);
        let unnamed = covering.filter_map(|schema| schema.get("additionalProperties"));
        let unnamed = Parts::of(unnamed, self.new_root);
        self.fits(&unnamed, others, at)
            .or_else(|_| relaxed(new, old, "additionalProperties", at))
    }

    pub(super) fn items_fit(&mut self, new: &Parts<'a>, old: &'a Value, at: &FieldPath) -> Proof {
        let plain = new.iter().filter(|schema| has_plain_items(schema));
        let items = Parts::of(
            plain.filter_map(|schema| schema.get("items")),
            self.new_root,
        );
        self.fits(&items, &old["items"], &at.items())
    }
}

//! The keywords that are not reasoned about. They hold only where the new schema has the same.

use std::collections::HashSet;

use serde_json::Value;

use super::Prover;
use super::parts::Parts;
use crate::json::{ValueKey, text_at};
use crate::schema::keywords::Applicator;
use crate::schema::reference::follow;
use crate::schema::vocabulary::{Applies, Role};
use crate::schema::{Types, required};

/// Keywords that mean something only beside each other.
const GROUPS: [&[&str]; 3] = [
    &["if", "then", "else"],
    &["contains", "minContains", "maxContains"],
    &["items", "prefixItems", "additionalItems"],
];

/// Whether the keyword can refuse a value. wf does not check `format`.
fn is_a_demand(keyword: &str) -> bool {
    match Role::of(keyword) {
        Some(Role::Applicator(applies)) => applies != Applies::Never,
        Some(Role::Assertion) => true,
        // The other kinds of reference have been turned into this one.
        _ => keyword == "$ref",
    }
}

pub fn holds(prover: &Prover, new: &Parts, old: &Value, keyword: &str) -> bool {
    if !is_a_demand(keyword) || keyword == "uniqueItems" && old[keyword] == false {
        return true;
    }
    // These depend on all that stands beside them, so only a twin has them.
    if keyword.starts_with("unevaluated") {
        return old[keyword] == true;
    }
    let alone = [keyword];
    let group = GROUPS.into_iter().find(|group| group.contains(&keyword));
    let has_the_same = |schema: &Value| {
        let mut keywords = group.unwrap_or(&alone).iter();
        keywords.all(|keyword| is_same_keyword(prover, schema, old, keyword))
    };
    new.iter().any(has_the_same)
}

/// Whether one of the parts makes the very same demands as `old`.
pub fn has_twin(prover: &Prover, new: &Parts, old: &Value) -> bool {
    new.iter()
        .any(|schema| Twins::new(prover, schema, old).are_all_alike())
}

pub fn is_same_keyword(prover: &Prover, new: &Value, old: &Value, keyword: &str) -> bool {
    let mut twins = Twins::new(prover, &Value::Null, &Value::Null);
    twins.is_alike_under(new, old, keyword) && twins.are_all_alike()
}

/// Compares subschemas of the two documents, through references and without their annotations.
struct Twins<'a> {
    new_root: &'a Value,
    old_root: &'a Value,
    /// Pairs of a new subschema and an old one.
    waiting: Vec<(&'a Value, &'a Value)>,
}

impl<'a> Twins<'a> {
    fn new(prover: &Prover<'a>, new: &'a Value, old: &'a Value) -> Self {
        Self {
            new_root: prover.new_root,
            old_root: prover.old_root,
            waiting: vec![(new, old)],
        }
    }

    fn are_all_alike(mut self) -> bool {
        let mut seen: HashSet<(*const Value, *const Value)> = HashSet::new();
        while let Some((new, old)) = self.waiting.pop() {
            if seen.insert((new, old)) && !self.is_alike(new, old) {
                return false;
            }
        }
        true
    }

    /// Leaves the subschemas of the two for later.
    fn is_alike(&mut self, new: &'a Value, old: &'a Value) -> bool {
        let (Value::Object(ours), Value::Object(theirs)) = (new, old) else {
            return new == old;
        };
        let only_old = theirs.keys().filter(|keyword| !ours.contains_key(*keyword));
        let mut demands = ours
            .keys()
            .chain(only_old)
            .filter(|keyword| is_a_demand(keyword));
        demands.all(|keyword| self.is_alike_under(new, old, keyword))
    }

    fn is_alike_under(&mut self, new: &'a Value, old: &'a Value, keyword: &str) -> bool {
        if keyword == "$ref" {
            let target = |root, schema| Some(follow(root, text_at(schema, keyword)?)?.schema);
            let targets = target(self.new_root, new).zip(target(self.old_root, old));
            self.waiting.extend(targets);
            return targets.is_some();
        }
        let (Some(applicator), Some(new), Some(old)) =
            (Applicator::of(keyword), new.get(keyword), old.get(keyword))
        else {
            return new.get(keyword) == old.get(keyword);
        };
        let pairs = applicator.pair_up(new, old);
        let has_same_shape = pairs.is_some();
        self.waiting.extend(pairs.into_iter().flatten());
        has_same_shape
    }
}

/// Whether no value can fit two of the branches, so that `oneOf` means `anyOf`.
pub fn are_disjoint(branches: &[Value], root: &Value) -> bool {
    let branches: Vec<Parts> = branches
        .iter()
        .map(|branch| Parts::of([branch], root))
        .collect();
    let Some(first) = branches.first() else {
        return false;
    };
    let mut tags = first.iter().flat_map(required);
    differ_in_type(&branches) || tags.any(|tag| differ_in_tag(&branches, tag, root))
}

fn differ_in_type(branches: &[Parts]) -> bool {
    let mut taken: Vec<Types> = Vec::new();
    branches.iter().all(|branch| {
        let types = branch.under("type").next().map_or(Types::ANY, Types::named);
        let is_apart = taken.iter().all(|other| !other.overlaps(types));
        taken.push(types);
        is_apart
    })
}

/// Whether each is an object that requires the member `tag`, with values of its own.
fn differ_in_tag(branches: &[Parts], tag: &str, root: &Value) -> bool {
    let mut taken = HashSet::new();
    branches.iter().all(|branch| {
        let members = branch
            .iter()
            .filter_map(|schema| schema["properties"].get(tag));
        let values = Parts::of(members, root).listed();
        branch.under("type").any(|name| name == "object")
            && branch.iter().flat_map(required).any(|name| name == tag)
            && values.is_some_and(|values| values.iter().all(|value| taken.insert(ValueKey(value))))
    })
}

//! Whether a schema lets a value through that an older one refuses.
//!
//! That cannot be decided in general, so this tries to prove that it does not, keyword by keyword.
//! What cannot be proved counts as wider: a needless question costs one key, and a missed one fails runs.

mod bounds;
mod holders;
mod opaque;
mod parts;

use std::collections::HashSet;

use parts::Parts;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::keywords::{list_at, listed_values};
use super::reference::follow;
use super::vocabulary::Keyword;
use super::{FieldPath, Types, validate_part};

/// How many pairs of subschemas are compared before the proof is given up. Nested unions multiply.
const MAX_STEPS: usize = 200_000;
/// How deep the comparison goes, which bounds the stack.
const MAX_DEPTH: usize = 100;

/// A demand of the old schema that the new one is not sure to make.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relaxed {
    pub keyword: String,
    pub before: Value,
    /// What the new schema has under the same keyword.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

#[derive(Debug)]
pub struct Widening {
    pub at: FieldPath,
    pub relaxed: Relaxed,
}

type Proof = Result<(), Box<Widening>>;

/// The first place where `new` may allow what `old` does not. Both are whole documents.
pub fn widening(old: &Value, new: &Value) -> Option<Widening> {
    if old == new {
        return None;
    }
    let mut prover = Prover {
        old_root: old,
        new_root: new,
        assumed: HashSet::new(),
        steps: 0,
        depth: 0,
    };
    let proof = prover.fits(&Parts::of([new], new), old, &FieldPath::root());
    proof.err().map(|widening| *widening)
}

struct Prover<'a> {
    old_root: &'a Value,
    new_root: &'a Value,
    /// The comparisons under way. Meeting one again is how a recursive schema is proved.
    assumed: HashSet<(Vec<*const Value>, *const Value)>,
    steps: usize,
    depth: usize,
}

fn relaxed(new: &Parts, old: &Value, keyword: &str, at: &FieldPath) -> Proof {
    Err(Box::new(Widening {
        at: at.clone(),
        relaxed: Relaxed {
            keyword: keyword.to_owned(),
            before: old.get(keyword).unwrap_or(old).clone(),
            after: new.under(keyword).next().cloned(),
        },
    }))
}

impl<'a> Prover<'a> {
    /// Proves that whatever fits all of `new` fits `old`.
    fn fits(&mut self, new: &Parts<'a>, old: &'a Value, at: &FieldPath) -> Proof {
        if new.allow_nothing() {
            return Ok(());
        }
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH || *old == false {
            return relaxed(new, old, "schema", at);
        }
        let comparison = (new.identity(), std::ptr::from_ref(old));
        if !self.assumed.insert(comparison.clone()) {
            return Ok(());
        }
        self.depth += 1;
        let proof = self.fits_whole_or_by_branches(new, old, at);
        self.depth -= 1;
        self.assumed.remove(&comparison);
        proof
    }

    fn fits_whole_or_by_branches(
        &mut self,
        new: &Parts<'a>,
        old: &'a Value,
        at: &FieldPath,
    ) -> Proof {
        if let Some(values) = new.listed() {
            return self.listed_values_fit(values, new, old, at);
        }
        if opaque::has_twin(self, new, old) {
            return Ok(());
        }
        let mut keywords = old.as_object().into_iter().flatten();
        let whole = keywords.try_for_each(|(keyword, _)| self.keyword_holds(new, old, keyword, at));
        if whole.is_ok() {
            return whole;
        }
        match new.branches(self.new_root) {
            Some(branches) => branches
                .iter()
                .try_for_each(|branch| self.fits(branch, old, at)),
            None => whole,
        }
    }

    /// Where the new schema lists its values, each can simply be tried.
    fn listed_values_fit(
        &self,
        values: &[Value],
        new: &Parts,
        old: &Value,
        at: &FieldPath,
    ) -> Proof {
        // Trying each of thousands of values against a list as long would take their square.
        let known: HashSet<&Value> = listed_values(old).into_iter().flatten().collect();
        let mut rest = old.clone();
        if let Some(keywords) = rest.as_object_mut() {
            keywords.shift_remove(if old.get("const").is_some() {
                "const"
            } else {
                "enum"
            });
        }
        let is_refused = |value: &&Value| {
            let schema = if known.contains(value) { &rest } else { old };
            validate_part(self.old_root, schema, value).is_err() && new.admit(value, self.new_root)
        };
        match values.iter().find(is_refused) {
            Some(_) => relaxed(new, old, "enum", at),
            None => Ok(()),
        }
    }

    fn keyword_holds(
        &mut self,
        new: &Parts<'a>,
        old: &'a Value,
        keyword: &str,
        at: &FieldPath,
    ) -> Proof {
        let checked = Keyword::of(keyword).and_then(|keyword| keyword.checks);
        if checked.is_some_and(|kind| !new.can_be(kind)) {
            return Ok(());
        }
        let holds = match keyword {
            "$ref" => {
                let target = old[keyword]
                    .as_str()
                    .and_then(|to| follow(self.old_root, to));
                return target.map_or(Ok(()), |target| self.fits(new, target.schema, at));
            }
            "allOf" => {
                let mut parts = list_at(old, keyword).iter();
                return parts.try_for_each(|part| self.fits(new, part, at));
            }
            "anyOf" => return self.fits_a_branch(new, old, keyword, at),
            "oneOf" if opaque::are_disjoint(list_at(old, keyword), self.old_root) => {
                return self.fits_a_branch(new, old, keyword, at);
            }
            "properties" => return self.properties_fit(new, old, at),
            "additionalProperties" => return self.other_members_fit(new, old, at),
            "items" if holders::has_plain_items(old) => return self.items_fit(new, old, at),
            "required" => holders::requires_all(new, old),
            "type" => {
                let before = Types::named(&old[keyword]);
                new.under(keyword)
                    .any(|after| before.includes(Types::named(after)))
            }
            "enum" | "const" => false,
            _ if bounds::is_bound(keyword) => bounds::holds(new, old, keyword),
            _ => opaque::holds(self, new, old, keyword),
        };
        if holds {
            Ok(())
        } else {
            relaxed(new, old, keyword, at)
        }
    }

    /// Of the branches that fail, one that fails for more than its type says best what has changed.
    fn fits_a_branch(
        &mut self,
        new: &Parts<'a>,
        old: &'a Value,
        keyword: &str,
        at: &FieldPath,
    ) -> Proof {
        let mut telling = None;
        for branch in list_at(old, keyword) {
            match self.fits(new, branch, at) {
                Ok(()) => return Ok(()),
                Err(failure) if ["type", "enum", "const"].contains(&&*failure.relaxed.keyword) => {}
                Err(failure) => telling = telling.or(Some(failure)),
            }
        }
        telling.map_or_else(|| relaxed(new, old, keyword, at), Err)
    }
}

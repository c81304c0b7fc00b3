//! Guesses which new field a vanished one has become. A person confirms it.

use crate::hints::ToolAnalysis;
use crate::schema::{Field, FieldPath};
use crate::text::name_likeness;

/// How alike two names must be, from 0 to 1, for that alone to pair two fields among several.
const LEAST_LIKENESS: f64 = 0.75;

/// Where the field at `path` is now, if it or an object around it seems to have another name.
pub fn successor(then: &ToolAnalysis, now: &ToolAnalysis, path: &FieldPath) -> Option<FieldPath> {
    let gone = path
        .ancestry()
        .rev()
        .find(|step| now.declared(step).is_none())?;
    let holder = gone.parent();
    let name = renamed_member(
        then.declared(&holder)?,
        now.declared(&holder)?,
        gone.last()?,
    )?;
    let moved = holder.child(name).join(&path.tail(gone.depth()));
    have_same_type(then.declared(path)?, now.declared(&moved)?).then_some(moved)
}

/// The member of `after` that the member `old_name` of `before` seems to have become.
pub fn renamed_member<'a>(before: Field, after: Field<'a>, old_name: &str) -> Option<&'a str> {
    let old = before.member(old_name)?;
    let arrived = only_in(after, before, old);
    let is_the_only_change = arrived.len() == 1 && only_in(before, after, old).len() == 1;
    let likeness = |(name, new): &(&str, Field)| {
        let description = old.node.description.as_ref();
        if description.is_some() && description == new.node.description.as_ref() {
            return 1.0;
        }
        name_likeness(old_name, name)
    };
    let alike = arrived
        .into_iter()
        .filter(|new| is_the_only_change || likeness(new) >= LEAST_LIKENESS);
    let (name, _) = alike.max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
    Some(name)
}

/// The members that `holder` has and `other` lacks, of the same type as `like`.
fn only_in<'a>(holder: Field<'a>, other: Field, like: Field) -> Vec<(&'a str, Field<'a>)> {
    let is_sought = |(name, field): &(&str, Field)| {
        other.member(name).is_none() && have_same_type(*field, like)
    };
    holder.members().filter(is_sought).collect()
}

fn have_same_type(one: Field, other: Field) -> bool {
    one.node.types.without_null() == other.node.types.without_null()
}

//! Guesses which new field a vanished one has become, and moves decisions there. A person confirms it.

use crate::hints::Subject;
use crate::review::items::as_written;
use crate::review::{Concern, OnError, Output, Review};
use crate::schema::{Field, FieldPath, Start};
use crate::text::snake_case;

/// How alike two names must be, from 0 to 1, for that alone to pair two fields among several.
const LEAST_LIKENESS: f64 = 0.75;

/// Where the field at `path` is now, if it or an object around it seems to have another name.
pub fn successor(then: &Subject, now: &Subject, path: &FieldPath) -> Option<FieldPath> {
    let gone = path
        .ancestry()
        .rev()
        .find(|step| now.declared(step).is_none())?;
    let (old_name, old) = (gone.last()?, then.declared(&gone)?);
    let holder = gone.parent();
    let (before, after) = (then.declared(&holder)?, now.declared(&holder)?);
    let arrived = only_in(after, before, old);
    let is_the_only_change = arrived.len() == 1 && only_in(before, after, old).len() == 1;
    let likeness = |(name, new): &(&str, Field)| {
        let description = old.node.description.as_ref();
        if description.is_some() && description == new.node.description.as_ref() {
            return 1.0;
        }
        strsim::jaro_winkler(&snake_case(old_name), &snake_case(name))
    };
    let (name, _) = arrived
        .into_iter()
        .filter(|new| is_the_only_change || likeness(new) >= LEAST_LIKENESS)
        .max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
    let moved = holder.child(name).join(&path.tail(gone.depth()));
    have_same_type(then.declared(path)?, now.declared(&moved)?).then_some(moved)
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

impl Review {
    /// The decision goes on as it was, with the field at `to`. It replaces any that was made there.
    pub(super) fn follow(&mut self, concern: &Concern, to: &FieldPath) {
        match concern {
            Concern::Rule(from) => {
                self.rejected.remove(to);
                self.rules.retain(|rule| rule.source != *to);
                let moved = self.rules.iter_mut().filter(|rule| rule.source == *from);
                moved.for_each(|rule| rule.source = to.clone());
            }
            Concern::Output(from) => {
                self.dropped.remove(to);
                self.take_back_output(to);
                move_output(self.outputs.as_deref_mut().unwrap_or_default(), from, to);
            }
            Concern::OnError => self.on_error = OnError::FailWith(to.clone()),
            Concern::Parse => self
                .parse
                .iter_mut()
                .for_each(|parse| parse.source = to.clone()),
            Concern::Call | Concern::Input(_) | Concern::Sample(_) => {}
        }
    }
}

/// The output keeps the name that callers know it by. `from` is its source as seen from here.
fn move_output(outputs: &mut [Output], from: &FieldPath, to: &FieldPath) {
    for output in outputs {
        let items = output.source.items();
        if output.source == *from {
            output.rename = Some(output.name().to_owned());
            output.source = as_written(to);
        } else if let Some(each) = output.each.as_mut().filter(|_| items.covers(from)) {
            move_output(each, &from.tail(items.depth()).starting_at(Start::Item), to);
        }
    }
}

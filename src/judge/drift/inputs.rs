//! Compares the inputs as they were with what they are now.

use std::collections::BTreeSet;

use crate::hints::Subject;
use crate::judge::{InputFault, Judge};
use crate::review::{Change, Concern, Drift, Input, Place, Review};
use crate::schema::Field;

pub fn input_drift(review: &Review, then: &Subject, now: &Subject) -> Vec<Drift> {
    let members = then
        .inputs
        .root()
        .members()
        .chain(now.inputs.root().members());
    let declared = members.map(|(name, _)| name);
    let names: BTreeSet<&str> = declared
        .chain(review.inputs.keys().map(String::as_str))
        .collect();
    let drift = |name: &str| {
        Some(Drift {
            change: input_change(review, then, now, name)?,
            concern: Concern::Input(name.to_owned()),
            place: Place::Input(name.to_owned()),
        })
    };
    names.into_iter().filter_map(drift).collect()
}

fn input_change(review: &Review, then: &Subject, now: &Subject, name: &str) -> Option<Change> {
    let before = then.inputs.root().member(name);
    let shaping = review.inputs.get(name);
    let Some(after) = now.inputs.root().member(name) else {
        let is_missed = match shaping {
            Some(shaping) => *shaping != Input::Hide,
            // Callers can still give it, and the tool would refuse their call.
            None => now.inputs.root().node.closed,
        };
        let before = before.map(Field::outline);
        return is_missed.then_some(Change::Gone { before });
    };
    let newly_required = || Change::Required {
        before: before.map(Field::outline),
        after: after.outline(),
    };
    let fault = |subject| Judge::new(review, subject).input_fault(name, shaping?);
    match (fault(now), shaping) {
        (Some(InputFault::PinUnfit(_)), Some(Input::Pin(pinned))) => Some(Change::PinUnfit {
            pinned: pinned.clone(),
            after: after.outline(),
        }),
        (Some(InputFault::RequiredHidden), _) => Some(newly_required()),
        // A clash that was there all along is a fault of the review, and no drift.
        (Some(InputFault::NameTaken(name)), _) if fault(then).is_none() => {
            Some(Change::NameTaken { name })
        }
        // Callers do not give these, so nothing else about them matters.
        (_, Some(Input::Pin(_) | Input::Hide)) => None,
        _ if after.required && !before.is_some_and(|before| before.required) => {
            Some(newly_required())
        }
        _ => narrowed(before?, after),
    }
}

/// A wider type is no change: all that callers could send, they still can.
fn narrowed(before: Field, after: Field) -> Option<Change> {
    let still_takes_all = after.node.types.includes(before.node.types.without_null());
    (!still_takes_all).then(|| Change::Retyped {
        before: before.outline(),
        after: after.outline(),
    })
}

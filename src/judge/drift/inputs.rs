//! Compares the inputs as they were with what they are now.

use std::collections::{BTreeSet, HashSet};
use std::ptr;

use serde_json::Value;

use super::renamed::renamed_member;
use crate::hints::ToolAnalysis;
use crate::judge::{InputFault, Judge};
use crate::plan::check_argument;
use crate::review::{Change, Concern, Drift, Input, OpenInput, Place, Review};
use crate::schema::{Field, FieldPath};
use crate::text::name_likeness;

pub fn input_drift(review: &Review, then: &ToolAnalysis, now: &ToolAnalysis) -> Vec<Drift> {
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
    let mut found: Vec<Drift> = names.into_iter().filter_map(drift).collect();
    // A rename is asked about first, since a yes also settles the new input.
    found.sort_by_key(|drift| !matches!(drift.change, Change::Renamed { .. }));
    found
}

/// The input that a wrapper moves from page to page must stay, even if no caller gives it.
pub fn page_input_drift(name: &str, then: &ToolAnalysis, now: &ToolAnalysis) -> Option<Drift> {
    let (old_inputs, new_inputs) = (then.inputs.root(), now.inputs.root());
    let before = old_inputs.member(name)?;
    let change = match (
        new_inputs.member(name),
        renamed_member(old_inputs, new_inputs, name),
    ) {
        (Some(after), _) => narrowed(before, after)?,
        (None, Some(to)) => Change::Renamed {
            before: before.outline(),
            to: FieldPath::of(to),
        },
        (None, None) => Change::Gone {
            before: Some(before.outline()),
        },
    };
    Some(Drift {
        concern: Concern::Pages,
        place: Place::Input(name.to_owned()),
        change,
    })
}

fn input_change(
    review: &Review,
    then: &ToolAnalysis,
    now: &ToolAnalysis,
    name: &str,
) -> Option<Change> {
    let before = then.inputs.root().member(name);
    let shaping = review.inputs.get(name);
    let Some(after) = now.inputs.root().member(name) else {
        if let Some((before, shaping)) = before.zip(shaping)
            && let Some(to) = new_name(review, then, now, name, shaping)
        {
            let (before, to) = (before.outline(), FieldPath::of(to));
            return Some(Change::Renamed { before, to });
        }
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
    // An input that is passed on as it is can still take the name of one of the wrapper's own.
    let as_it_is = review
        .new_inputs
        .contains_key(name)
        .then(|| Input::Open(OpenInput::default()));
    let fault =
        |analysis| Judge::new(review, analysis).input_fault(name, shaping.or(as_it_is.as_ref())?);
    match (fault(now), shaping) {
        (Some(InputFault::ValueUnfit(_)), Some(shaping)) => Some(Change::PinUnfit {
            pinned: shaping.own_value()?.clone(),
            after: after.outline(),
        }),
        (Some(InputFault::RequiredHidden), _) => Some(newly_required()),
        // A clash that was there all along is a fault of the review, and no drift.
        (Some(InputFault::NameTaken(name)), _) if before.is_none() || fault(then).is_none() => {
            Some(Change::NameTaken { name })
        }
        (_, Some(Input::Built(built))) => {
            let takes_it = |analysis| {
                Judge::new(review, analysis)
                    .misfit_of_template(name, built)
                    .is_none()
            };
            match takes_it(then) && !takes_it(now) {
                true => Some(Change::PinUnfit {
                    pinned: built.template.clone(),
                    after: after.outline(),
                }),
                false => narrowed(before?, after),
            }
        }
        // Callers do not give these, so nothing else about them matters.
        (_, Some(Input::Pin(_) | Input::Hide)) => None,
        _ if after.required
            && !before.is_some_and(|before| before.required)
            && shaping.and_then(Input::own_value).is_none() =>
        {
            Some(newly_required())
        }
        _ => narrowed(before?, after),
    }
}

/// The new input that this one seems to have become. A pin that is lost frees a value for callers
/// to set, so any new input that takes the pinned value is offered.
fn new_name<'a>(
    review: &Review,
    then: &ToolAnalysis,
    now: &'a ToolAnalysis,
    name: &str,
    shaping: &Input,
) -> Option<&'a str> {
    let (before, after) = (then.inputs.root(), now.inputs.root());
    let is_free = |new: &&str| before.member(new).is_none() && !review.inputs.contains_key(*new);
    let alike = renamed_member(before, after, name).filter(is_free);
    let takes_the_pin = |new: &&str| match shaping {
        Input::Pin(pinned) => check_argument(now, new, pinned).is_ok(),
        Input::Built(built) => Judge::new(review, now)
            .misfit_of_template(new, built)
            .is_none(),
        Input::Hide | Input::Open(_) => alike == Some(new),
    };
    alike.filter(takes_the_pin).or_else(|| {
        let new = after
            .members()
            .map(|(new, _)| new)
            .filter(is_free)
            .filter(takes_the_pin);
        new.max_by(|one, other| name_likeness(name, one).total_cmp(&name_likeness(name, other)))
    })
}

/// The first place, in the input or inside it, that refuses a value which it used to take.
fn narrowed(before: Field, after: Field) -> Option<Change> {
    let mut pending = vec![(before, after)];
    // A recursive schema would otherwise never end.
    let mut visited = HashSet::new();
    while let Some((before, after)) = pending.pop() {
        if !visited.insert((ptr::from_ref(before.node), ptr::from_ref(after.node))) {
            continue;
        }
        if !still_takes_all(before, after) {
            return Some(Change::Retyped {
                before: before.outline(),
                after: after.outline(),
            });
        }
        let in_both = |(name, member)| Some((member, after.member(name)?));
        pending.extend(before.members().filter_map(in_both));
        pending.extend(before.items().zip(after.items()));
    }
    None
}

fn still_takes_all(before: Field, after: Field) -> bool {
    let has_the_values = match (before.node.values(), after.node.values()) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(old), Some(new)) => {
            let new: HashSet<&Value> = new.iter().collect();
            old.iter()
                .all(|value| value.is_null() || new.contains(value))
        }
    };
    has_the_values && after.node.types.includes(before.node.types.without_null())
}

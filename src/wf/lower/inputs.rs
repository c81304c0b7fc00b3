//! The wrapper's input, and the steps that turn it into the tool's arguments.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Builder;
use crate::hints::Subject;
use crate::review::{Concern, Input, Review};
use crate::schema::{FieldPath, Projection};
use crate::text::some_of;
use crate::wf::draft::{Binding, CALL, StepId, Write};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, LocalPath};

pub fn schema(review: &Review, subject: &Subject) -> Arc<Value> {
    let original = &subject.capability.input_schema;
    if review.inputs.is_empty() {
        return original.clone();
    }
    let mut projection = Projection::new(original, &subject.inputs);
    for (name, field) in subject.inputs.root().members() {
        if let Some(exposed) = review.exposed(name) {
            projection.keep(exposed, Some(field), field.required);
        }
    }
    Arc::new(projection.finish())
}

impl Builder<'_> {
    /// The draft's first step, and where the call finds its arguments.
    pub(super) fn arguments(&mut self) -> (StepId, GraphPath) {
        // Bound by name, an optional input would fail the run when left out.
        let Some(first) = self.review.inputs.keys().next() else {
            return (CALL.to_owned(), GraphPath::input());
        };
        let arguments = self.state.declare("_arguments");
        let pins: Map<String, Value> = self
            .review
            .inputs
            .iter()
            .filter_map(|(name, shaping)| match shaping {
                Input::Pin(value) => Some((name.clone(), value.clone())),
                _ => None,
            })
            .collect();
        let mut next = CALL.to_owned();
        if let Some(pinned) = pins.keys().next().cloned() {
            let label = format!("pin {}", some_of(pins.keys(), 4));
            let write = |name: &String| Write {
                source: LocalPath(FieldPath::of("value").child(name)),
                target: arguments.join(&FieldPath::of(name)),
            };
            let writes = pins.keys().map(write).collect();
            next = self.add_call(
                "pin_inputs",
                Helper::Constant.step(vec![Binding::value("value", pins)], writes),
                Concern::Input(pinned),
                label,
                next,
            );
        }
        // Only the names listed here get through, which is what keeps a caller from overriding a pin.
        let names = self
            .subject
            .inputs
            .root()
            .members()
            .filter_map(|(name, _)| Some((self.review.exposed(name)?.to_owned(), name.into())));
        let renames: Map<String, Value> = names.collect();
        let label = if renames.is_empty() {
            "take no input".to_owned()
        } else {
            format!("take {}", some_of(renames.keys(), 4))
        };
        let input = vec![
            Binding::path(LocalPath::of("mapping"), GraphPath::input()),
            Binding::value("renames", renames),
        ];
        let step = Helper::RenameFields.step(
            input,
            vec![Write {
                source: LocalPath::of("mapping"),
                target: arguments.clone(),
            }],
        );
        (
            self.add_call(
                "take_inputs",
                step,
                Concern::Input(first.clone()),
                label,
                next,
            ),
            arguments,
        )
    }
}

//! The steps that turn the wrapper's input into the tool's arguments.

use serde_json::{Map, Value};

use super::builder::Builder;
use crate::json::to_value;
use crate::plan::Mapping;
use crate::schema::FieldPath;
use crate::wf::draft::{Binding, CALL, Step, StepId, Write};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, LocalPath};

/// How a run gets to the call.
pub struct InputSteps {
    pub first_step: StepId,
    /// Where the call finds its arguments.
    pub arguments: GraphPath,
}

impl Builder<'_> {
    /// The arguments are always bound as one object: bound by name, an optional input would fail
    /// the run when it is left out.
    pub fn prepare_arguments(&mut self) -> InputSteps {
        let mut next = CALL.to_owned();
        let Some(mapping) = &self.plan.inputs.mapping else {
            return InputSteps {
                first_step: next,
                arguments: GraphPath::input(),
            };
        };
        let arguments = self.state.declare_private("_arguments");
        if !mapping.pinned.is_empty() {
            let step = pin_inputs(&mapping.pinned, &arguments);
            next = self.add_call("pin_inputs", step, next);
        }
        let step = take_inputs(mapping, &arguments);
        InputSteps {
            first_step: self.add_call("take_inputs", step, next),
            arguments,
        }
    }
}

fn take_inputs(mapping: &Mapping, arguments: &GraphPath) -> Step {
    let input = vec![
        Binding::path(LocalPath::of("mapping"), GraphPath::input()),
        Binding::value("renames", to_value(&mapping.passed)),
    ];
    let write = Write {
        source: LocalPath::of("mapping"),
        target: arguments.clone(),
    };
    Helper::RenameFields.step(input, vec![write])
}

fn pin_inputs(pinned: &Map<String, Value>, arguments: &GraphPath) -> Step {
    let write = |name: &String| Write {
        source: LocalPath(FieldPath::of("value").child(name)),
        target: arguments.child(name),
    };
    let input = vec![Binding::value("value", pinned.clone())];
    Helper::Constant.step(input, pinned.keys().map(write).collect())
}

//! The steps that gather the wrapper's output after the call.

use serde_json::{Map, Value, json};

use super::builder::{Builder, Guarded};
use super::layout::{ExtractedText, OutputLayout};
use crate::capability::{CONTENT, ERROR};
use crate::review::Output;
use crate::schema::{FieldPath, JsonType};
use crate::text::slug;
use crate::wf::draft::{Binding, Condition, Step, StepId, When, Write};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, LocalPath};
use crate::wf::presence::{can_be_missing, is_certain, may_be_error_blocks};

/// The steps after one outcome of the call. Each outcome has its own, since they lead to different ends.
struct Lane {
    /// Tells this lane's step ids from those of the main one.
    suffix: String,
    is_error: bool,
}

impl Lane {
    fn step_name(&self, verb: &str, analysis: &str) -> String {
        format!("{verb}_{}{}", slug(analysis), self.suffix)
    }
}

pub fn extract_text(blocks: GraphPath, target: GraphPath) -> Step {
    let input = vec![
        Binding::path(LocalPath::of("content"), blocks),
        Binding::value("separator", "\n"),
    ];
    let write = Write {
        source: LocalPath::of("text"),
        target,
    };
    Helper::ExtractText.step(input, vec![write])
}

impl Builder<'_> {
    /// Adds the steps that gather the output after `call_outcome`, and then go on to `next`.
    pub fn gather(
        &mut self,
        layout: &OutputLayout,
        call_outcome: &str,
        mut next: StepId,
    ) -> StepId {
        let is_main = call_outcome == self.analysis.capability.main_outcome();
        let lane = Lane {
            suffix: if is_main {
                String::new()
            } else {
                format!("_on_{call_outcome}")
            },
            is_error: call_outcome == ERROR,
        };
        for text in layout.texts.iter().rev() {
            next = self.extract(text, &lane, next);
        }
        let Some(gathering) = &layout.gathering else {
            return next;
        };
        for group in gathering.groups.iter().rev() {
            next = self.copy_group(group, &gathering.target, &lane, next);
        }
        self.take_siblings(&gathering.siblings, &gathering.target, &lane, next)
    }

    fn extract(&mut self, text: &ExtractedText, lane: &Lane, next: StepId) -> StepId {
        let output = text.output;
        let blocks = self.state.locate(&output.source);
        let step = extract_text(blocks.clone(), text.target.clone());
        let name = lane.step_name("extract", output.name());
        let extract = self.add_call(&name, step, next.clone());
        if !can_be_missing(self.analysis, &output.source) {
            return extract;
        }
        let ways = Guarded {
            if_present: extract,
            if_missing: next,
        };
        self.add_guard(&lane.step_name("has", output.name()), &blocks, ways)
    }

    /// Copies outputs that are present or absent together, so that one guard serves them all.
    fn copy_group(
        &mut self,
        group: &[&Output],
        target: &GraphPath,
        lane: &Lane,
        next: StepId,
    ) -> StepId {
        let Some(first) = group.first() else {
            return next;
        };
        let mut input = Vec::new();
        let mut writes = Vec::new();
        for output in group {
            let slot = LocalPath(FieldPath::of("value").child(output.name()));
            input.push(Binding::path(
                slot.clone(),
                self.state.locate(&output.source),
            ));
            writes.push(Write {
                source: slot,
                target: target.child(output.name()),
            });
        }
        let step = Helper::Constant.step(input, writes);
        let name = lane.step_name("keep", first.name());
        let copy = self.add_call(&name, step, next.clone());
        let Some(test) = self.presence_test(&first.source, lane) else {
            return copy;
        };
        let guard = When {
            test,
            then: copy,
            otherwise: next,
        };
        self.add(&lane.step_name("has", first.name()), Step::When(guard))
    }

    /// What must hold for the path to be copied. None if it always can be.
    fn presence_test(&mut self, path: &FieldPath, lane: &Lane) -> Option<Condition> {
        if lane.is_error && may_be_error_blocks(self.analysis, path) {
            return Some(Condition::absent(
                &self.state.locate(&FieldPath::of(CONTENT)),
            ));
        }
        if is_certain(self.analysis, path) {
            return None;
        }
        Some(Condition::exists(&self.state.locate(path)))
    }

    /// Starts the gathered output. Either way it is written whole, so that no input leaks into it.
    fn take_siblings(
        &mut self,
        siblings: &[&Output],
        target: &GraphPath,
        lane: &Lane,
        next: StepId,
    ) -> StepId {
        let Some(first) = siblings.first() else {
            return self.start_empty(target, lane, next);
        };
        let parent = first.source.parent();
        let parent_name = parent.last().unwrap_or("fields");
        let start_empty = self.start_empty(target, lane, next.clone());
        let step = rename_fields(self.state.locate(&parent), siblings, target);
        let take = self.add_call(&lane.step_name("keep", parent_name), step, next);
        let is_always_an_object = is_certain(self.analysis, &parent)
            && self.analysis.types_at(&parent) == JsonType::Object.into();
        if is_always_an_object {
            return take;
        }
        let guard = When {
            test: self.any_exists(siblings),
            then: take,
            otherwise: start_empty,
        };
        self.add(&lane.step_name("has", parent_name), Step::When(guard))
    }

    fn start_empty(&mut self, target: &GraphPath, lane: &Lane, next: StepId) -> StepId {
        let write = Write {
            source: LocalPath::of("value"),
            target: target.clone(),
        };
        let step = Helper::Constant.step(vec![Binding::value("value", json!({}))], vec![write]);
        self.add_call(&format!("start_empty{}", lane.suffix), step, next)
    }

    /// A member exists only in an object, so this also rules out a parent that is null or of
    /// another type. A required member speaks for all the others.
    fn any_exists(&mut self, siblings: &[&Output]) -> Condition {
        let is_required = |output: &&&Output| {
            self.analysis
                .declared(&output.source)
                .is_some_and(|field| field.required)
        };
        let witnesses = siblings
            .iter()
            .find(is_required)
            .map_or(siblings, std::slice::from_ref);
        let mut args = Vec::new();
        for output in witnesses {
            args.push(Condition::exists(&self.state.locate(&output.source)));
        }
        match args.len() {
            1 => args.remove(0),
            _ => Condition::Or { args },
        }
    }
}

fn rename_fields(parent: GraphPath, siblings: &[&Output], target: &GraphPath) -> Step {
    let mut renames: Map<String, Value> = Map::new();
    for output in siblings {
        if let Some(own_name) = output.source.last() {
            renames.insert(own_name.to_owned(), output.name().into());
        }
    }
    let input = vec![
        Binding::path(LocalPath::of("mapping"), parent),
        Binding::value("renames", renames),
    ];
    let write = Write {
        source: LocalPath::of("mapping"),
        target: target.clone(),
    };
    Helper::RenameFields.step(input, vec![write])
}

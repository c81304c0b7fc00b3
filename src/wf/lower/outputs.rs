//! The wrapper's output, and the steps that gather it.
//!
//! Where every output is sure to be there, the call binds each to a state field of its name.
//! Otherwise they are gathered under one private field, each behind the guard that it needs.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::Builder;
use super::state::State;
use crate::capability::{CONTENT, ERROR};
use crate::hints::Subject;
use crate::review::{Concern, Output};
use crate::schema::{FieldPath, JsonType, Projection};
use crate::text::{slug, some_of};
use crate::wf::draft::{Binding, Condition, Step, StepId, When, Write};
use crate::wf::helpers::Helper;
use crate::wf::paths::{GraphPath, LocalPath};

/// Takes the schemas of kept fields out of an earlier draft, where they need no definitions and so can move.
pub fn salvage(schema: Arc<Value>, outputs: Vec<Output>) -> HashMap<FieldPath, Value> {
    let Some(mut schema) = Arc::into_inner(schema)
        .filter(|schema| schema.get("$defs").is_none() && schema.get("definitions").is_none())
    else {
        return HashMap::new();
    };
    let whole = outputs
        .into_iter()
        .filter(|output| output.extract.is_none());
    whole
        .filter_map(|output| {
            Some((
                output.source.clone(),
                schema["properties"]
                    .as_object_mut()?
                    .swap_remove(output.name())?,
            ))
        })
        .collect()
}

/// `salvaged` saves copying a large schema again at each decision.
pub fn schema(
    subject: &Subject,
    outputs: &[Output],
    mut salvaged: HashMap<FieldPath, Value>,
) -> Value {
    let mut projection = Projection::new(&subject.capability.output_schema, &subject.outputs);
    for output in outputs {
        let source = &output.source;
        if output.extract.is_some() {
            let text = json!({"type": "string", "description": "The result's text blocks, joined by newlines."});
            projection.add(output.name(), text, !subject.can_be_missing(source));
        } else if source.is_root() && subject.capability.projected {
            projection.add(output.name(), json!({"type": "object"}), true);
        } else {
            let is_required = subject.is_certain(source) && !may_be_stood_in_for(subject, source);
            match salvaged.remove(source) {
                Some(schema) => projection.add(output.name(), schema, is_required),
                None => projection.keep(output.name(), subject.declared(source), is_required),
            }
        }
    }
    projection.finish()
}

/// A text-only error has no structured result, and wf hands over the error's blocks in its place.
/// They are not what "the whole result" promises, so that output is then left out.
fn may_be_stood_in_for(subject: &Subject, source: &FieldPath) -> bool {
    let capability = &subject.capability;
    source.is_root()
        && capability.is_mcp()
        && !capability.projected
        && subject.declared(&FieldPath::of(CONTENT)).is_none()
        && capability.survives_text_error(&subject.outputs)
}

pub fn extract_text(content: GraphPath, target: GraphPath) -> Step {
    let input = vec![
        Binding::path(LocalPath::of("content"), content),
        Binding::value("separator", "\n"),
    ];
    Helper::ExtractText.step(
        input,
        vec![Write {
            source: LocalPath::of("text"),
            target,
        }],
    )
}

#[derive(Default)]
pub struct Plan<'a> {
    /// The private field, where outputs are gathered.
    gathered: Option<GraphPath>,
    /// Outputs from one object, which a single step takes, skipping those that are absent.
    siblings: Vec<&'a Output>,
    /// The other outputs, in groups that are present or absent together.
    groups: Vec<Vec<&'a Output>>,
    /// Each text to extract, and where it goes.
    texts: Vec<(&'a Output, GraphPath)>,
}

impl<'a> Plan<'a> {
    pub fn new(state: &mut State, subject: &Subject, outputs: &'a [Output]) -> Self {
        let (texts, values): (Vec<_>, Vec<_>) =
            outputs.iter().partition(|output| output.extract.is_some());
        if values.iter().all(|output| {
            state.can_bind(&output.source) && !may_be_stood_in_for(subject, &output.source)
        }) && texts
            .iter()
            .all(|output| !subject.can_be_missing(&output.source))
        {
            for output in values {
                let target = state.declare_output(output.name());
                state.bind(&output.source, target);
            }
            return Self {
                texts: texts
                    .into_iter()
                    .map(|output| (output, state.declare_output(output.name())))
                    .collect(),
                ..Self::default()
            };
        }

        let gathered = state.declare("_output");
        let mut by_parent: IndexMap<FieldPath, IndexMap<&FieldPath, &Output>> = IndexMap::new();
        for output in values.iter().filter(|output| !output.source.is_root()) {
            by_parent
                .entry(output.source.parent())
                .or_default()
                .entry(&output.source)
                .or_insert(output);
        }
        let siblings = by_parent
            .into_values()
            .rev()
            .max_by_key(IndexMap::len)
            .unwrap_or_default();
        let mut groups: IndexMap<_, Vec<&Output>> = IndexMap::new();
        for output in values.into_iter().filter(|output| {
            siblings
                .get(&output.source)
                .is_none_or(|taken| !std::ptr::eq(*taken, *output))
        }) {
            let source = &output.source;
            let presence = match subject.declared(source) {
                _ if may_be_stood_in_for(subject, source) => Some((source.clone(), false)),
                _ if subject.is_certain(source) => None,
                Some(field) if field.required => Some((source.parent(), true)),
                _ => Some((source.clone(), false)),
            };
            groups.entry(presence).or_default().push(output);
        }
        let texts = texts
            .into_iter()
            .map(|output| (output, gathered.join(&FieldPath::of(output.name()))))
            .collect();
        Self {
            gathered: Some(gathered),
            siblings: siblings.into_values().collect(),
            groups: groups.into_values().collect(),
            texts,
        }
    }

    /// The draft's own `output`. With none, wf copies the state fields that the output schema names.
    pub fn bindings(&self) -> Vec<Binding> {
        self.gathered
            .iter()
            .map(|gathered| Binding::path(LocalPath::whole(), gathered.clone()))
            .collect()
    }
}

fn keep_label(outputs: &[&Output]) -> String {
    format!(
        "keep {}",
        some_of(outputs.iter().map(|output| output.name()), 3)
    )
}

impl Builder<'_> {
    /// The steps that gather the output after one outcome of the call.
    pub(super) fn collect(&mut self, plan: &Plan, outcome: &str, mut next: StepId) -> StepId {
        let suffix = &if outcome == self.subject.capability.main_outcome() {
            String::new()
        } else {
            format!("_on_{outcome}")
        };
        for (output, target) in plan.texts.iter().rev() {
            let (content, concern) = (
                self.state.locate(&output.source),
                Concern::Output(output.source.clone()),
            );
            let name = format!("{}{suffix}", slug(output.name()));
            let step = extract_text(content.clone(), target.clone());
            let extract = self.add_call(
                &format!("extract_{name}"),
                step,
                concern.clone(),
                format!("extract {}", output.name()),
                next.clone(),
            );
            let needs_guard = self.subject.can_be_missing(&output.source);
            next = if needs_guard {
                self.unless_missing(&format!("has_{name}"), &content, concern, extract, next)
            } else {
                extract
            };
        }
        let Some(gathered) = &plan.gathered else {
            return next;
        };
        for group in plan.groups.iter().rev() {
            next = self.copy_group(group, gathered, outcome == ERROR, suffix, next);
        }
        self.take_siblings(&plan.siblings, gathered, suffix, next)
    }

    fn copy_group(
        &mut self,
        group: &[&Output],
        gathered: &GraphPath,
        is_error: bool,
        suffix: &str,
        next: StepId,
    ) -> StepId {
        let Some(first) = group.first() else {
            return next;
        };
        let slot = |output: &Output| LocalPath(FieldPath::of("value").child(output.name()));
        let input = group
            .iter()
            .map(|output| Binding::path(slot(output), self.state.locate(&output.source)))
            .collect();
        let writes = group
            .iter()
            .map(|output| Write {
                source: slot(output),
                target: gathered.join(&FieldPath::of(output.name())),
            })
            .collect();
        let (name, concern) = (
            format!("{}{suffix}", slug(first.name())),
            Concern::Output(first.source.clone()),
        );
        let copy = self.add_call(
            &format!("keep_{name}"),
            Helper::Constant.step(input, writes),
            concern.clone(),
            keep_label(group),
            next.clone(),
        );
        let test = if is_error && may_be_stood_in_for(self.subject, &first.source) {
            Condition::absent(&self.state.locate(&FieldPath::of(CONTENT)))
        } else if self.subject.is_certain(&first.source) {
            return copy;
        } else {
            Condition::Exists {
                path: self.state.locate(&first.source),
            }
        };
        self.add(
            &format!("has_{name}"),
            Step::When(When {
                test,
                then: copy,
                otherwise: next,
            }),
            concern,
            String::new(),
        )
    }

    /// Starts the gathered output, which it always writes whole.
    fn take_siblings(
        &mut self,
        siblings: &[&Output],
        gathered: &GraphPath,
        suffix: &str,
        next: StepId,
    ) -> StepId {
        let write = |source| {
            vec![Write {
                source: LocalPath::of(source),
                target: gathered.clone(),
            }]
        };
        let parent = siblings
            .first()
            .map(|first| first.source.parent())
            .unwrap_or_default();
        let concern = Concern::Output(
            siblings
                .first()
                .map(|first| first.source.clone())
                .unwrap_or_default(),
        );
        let start_empty =
            Helper::Constant.step(vec![Binding::value("value", json!({}))], write("value"));
        let nothing = self.add_call(
            &format!("start_empty{suffix}"),
            start_empty,
            concern.clone(),
            String::new(),
            next.clone(),
        );
        if siblings.is_empty() {
            return nothing;
        }

        let renames: Map<String, Value> = siblings
            .iter()
            .filter_map(|output| Some((output.source.last()?.to_owned(), output.name().into())))
            .collect();
        let input = vec![
            Binding::path(LocalPath::of("mapping"), self.state.locate(&parent)),
            Binding::value("renames", renames),
        ];
        let name = format!("{}{suffix}", slug(parent.last().unwrap_or("fields")));
        let take = self.add_call(
            &format!("keep_{name}"),
            Helper::RenameFields.step(input, write("mapping")),
            concern.clone(),
            keep_label(siblings),
            next,
        );
        if self.subject.is_certain(&parent)
            && self.subject.types_at(&parent) == JsonType::Object.into()
        {
            return take;
        }
        // A member exists only in an object, so this also rules out null and other types.
        let required = siblings.iter().find(|output| {
            self.subject
                .declared(&output.source)
                .is_some_and(|field| field.required)
        });
        let witnesses = required.map_or(siblings, std::slice::from_ref);
        let mut args: Vec<_> = witnesses
            .iter()
            .map(|output| Condition::Exists {
                path: self.state.locate(&output.source),
            })
            .collect();
        let test = if args.len() == 1 {
            args.remove(0)
        } else {
            Condition::Or { args }
        };
        self.add(
            &format!("has_{name}"),
            Step::When(When {
                test,
                then: take,
                otherwise: nothing,
            }),
            concern,
            String::new(),
        )
    }
}

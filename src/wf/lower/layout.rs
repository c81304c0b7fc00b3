//! Decides how the wrapper's output gets into the state.
//!
//! Where every output is sure to be there, the call binds each to a state field of its name.
//! Otherwise they are gathered under one private field, each behind the guard that it needs.

use indexmap::IndexMap;

use super::state::StateLayout;
use crate::hints::ToolAnalysis;
use crate::review::Output;
use crate::schema::FieldPath;
use crate::wf::draft::Binding;
use crate::wf::paths::{GraphPath, LocalPath};
use crate::wf::presence::{can_be_missing, is_certain, may_be_error_blocks};

pub struct OutputLayout<'a> {
    /// None if the call's own bindings do it all.
    pub gathering: Option<Gathering<'a>>,
    pub texts: Vec<ExtractedText<'a>>,
}

pub struct Gathering<'a> {
    /// The private field that holds the output.
    pub target: GraphPath,
    /// Outputs from one object, which a single step takes, skipping those that are absent.
    pub siblings: Vec<&'a Output>,
    /// The other outputs, in groups that are present or absent together.
    pub groups: Vec<Vec<&'a Output>>,
}

pub struct ExtractedText<'a> {
    pub output: &'a Output,
    pub target: GraphPath,
}

/// When an output is there.
#[derive(PartialEq, Eq, Hash)]
enum Presence {
    Always,
    /// Whenever this object is, which requires it.
    With(FieldPath),
    /// It comes and goes by itself.
    Alone(FieldPath),
}

impl<'a> OutputLayout<'a> {
    pub fn new(state: &mut StateLayout, analysis: &ToolAnalysis, outputs: &'a [Output]) -> Self {
        let (texts, values): (Vec<&Output>, Vec<&Output>) =
            outputs.iter().partition(|output| output.extract.is_some());
        let is_bindable = |output: &&Output| {
            state.can_bind(&output.source) && !may_be_error_blocks(analysis, &output.source)
        };
        let has_blocks = |output: &&Output| !can_be_missing(analysis, &output.source);
        if values.iter().all(is_bindable) && texts.iter().all(has_blocks) {
            Self::bound(state, &values, &texts)
        } else {
            Self::gathered(state.declare_private("_output"), analysis, &values, &texts)
        }
    }

    fn bound(state: &mut StateLayout, values: &[&'a Output], texts: &[&'a Output]) -> Self {
        for output in values {
            let target = state.declare_output(output.name());
            state.bind(&output.source, target);
        }
        let place = |&output: &&'a Output| ExtractedText {
            output,
            target: state.declare_output(output.name()),
        };
        Self {
            gathering: None,
            texts: texts.iter().map(place).collect(),
        }
    }

    fn gathered(
        target: GraphPath,
        analysis: &ToolAnalysis,
        values: &[&'a Output],
        texts: &[&'a Output],
    ) -> Self {
        let siblings = most_siblings(values);
        let mut groups: IndexMap<Presence, Vec<&Output>> = IndexMap::new();
        for &output in values {
            let is_taken = siblings
                .get(&output.source)
                .is_some_and(|taken| taken.name() == output.name());
            if !is_taken {
                groups
                    .entry(presence(analysis, &output.source))
                    .or_default()
                    .push(output);
            }
        }
        let place = |&output: &&'a Output| ExtractedText {
            output,
            target: target.child(output.name()),
        };
        Self {
            texts: texts.iter().map(place).collect(),
            gathering: Some(Gathering {
                target,
                siblings: siblings.into_values().collect(),
                groups: groups.into_values().collect(),
            }),
        }
    }

    /// The draft's own `output`. With none, wf copies the state fields that the output schema names.
    pub fn bindings(&self) -> Vec<Binding> {
        match &self.gathering {
            Some(gathering) => vec![Binding::path(LocalPath::whole(), gathering.target.clone())],
            None => Vec::new(),
        }
    }
}

/// The outputs of the first object that has most, by source. One step can give a field only one
/// name, so a field that is kept twice counts once.
fn most_siblings<'a>(values: &[&'a Output]) -> IndexMap<&'a FieldPath, &'a Output> {
    let mut by_parent: IndexMap<FieldPath, IndexMap<&FieldPath, &Output>> = IndexMap::new();
    for &output in values.iter().filter(|output| output.source.depth() > 0) {
        let siblings = by_parent.entry(output.source.parent()).or_default();
        siblings.entry(&output.source).or_insert(output);
    }
    // `max_by_key` gives the last of equals, so the list is reversed to get the first.
    by_parent
        .into_values()
        .rev()
        .max_by_key(IndexMap::len)
        .unwrap_or_default()
}

fn presence(analysis: &ToolAnalysis, source: &FieldPath) -> Presence {
    if may_be_error_blocks(analysis, source) {
        Presence::Alone(source.clone())
    } else if is_certain(analysis, source) {
        Presence::Always
    } else if analysis
        .declared(source)
        .is_some_and(|field| field.required)
    {
        Presence::With(source.parent())
    } else {
        Presence::Alone(source.clone())
    }
}

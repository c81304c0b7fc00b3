//! Keeping, unwrapping and dropping fields.

use std::collections::HashSet;

use super::Editor;
use crate::hints::ToolAnalysis;
use crate::judge::{check_name, name_clash};
use crate::problem::Result;
use crate::review::{Output, Review, as_written, kept_fields, names_of};
use crate::schema::{FieldPath, Start};

impl Editor<'_> {
    /// The output's source is given from the top of the result, and may lead into lists.
    pub(super) fn keep_output(&mut self, output: &Output) {
        let path = &output.source;
        self.review
            .dropped
            .retain(|dropped| !dropped.overlaps(path));
        self.make_room_for(output);
        self.replace_outputs(path, |old| old.is_version_of(output), vec![output.clone()]);
    }

    /// Members that were kept or dropped by themselves stay as they were decided.
    pub(super) fn unwrap_output(&mut self, path: &FieldPath) {
        self.review.dropped.retain(|dropped| !dropped.covers(path));
        if path.is_in_list() {
            self.take_apart_around(path);
        }
        let kept = self.review.kept(self.analysis);
        let mut decided: HashSet<FieldPath> = self.review.dropped.iter().cloned().collect();
        let fields = kept_fields(&kept)
            .into_iter()
            .filter(|kept| !kept.output.is_computed());
        decided.extend(fields.map(|kept| kept.path));
        let mut members = Vec::new();
        for (name, _) in self
            .analysis
            .field(path)
            .into_iter()
            .flat_map(|field| field.members())
        {
            let member = path.child(name);
            if !decided.contains(&member) {
                members.push(Output::whole(member));
            }
        }
        self.replace_outputs(
            path,
            |old| old.source == *path && !old.is_computed(),
            members,
        );
    }

    /// An output is a field whole, so a kept object that holds the dropped field is unwrapped first.
    pub(super) fn drop_output(&mut self, path: &FieldPath) {
        self.take_apart_around(path);
        // `each` names all that is kept of an item, so nothing needs to be listed as dropped.
        if path.is_in_list() {
            return self.take_back_within(path);
        }
        // Without a list, `dropped` alone takes a scalar out of those kept by default.
        if self.review.outputs.is_some() || path.is_root() {
            self.replace_outputs(path, |old| path.covers(&old.source), Vec::new());
        }
        self.review.dropped.retain(|dropped| !path.covers(dropped));
        if !path.is_root() {
            self.review.dropped.insert(path.clone());
        }
    }

    /// Stops returning one field, which may lie inside a list, and decides nothing else.
    pub(super) fn take_back_output(&mut self, path: &FieldPath) {
        if let Some(outputs) = &mut self.review.outputs {
            remove_output(outputs, path);
        }
    }

    /// Puts `new` in the place of an output, or removes that. Sources are given from the top of the result.
    pub fn replace_output(&mut self, old: &Output, new: Option<Output>) {
        self.replace_outputs(
            &old.source,
            |other| other.is_version_of(old),
            Vec::from_iter(new),
        );
        if let Some(outputs) = &mut self.review.outputs {
            remove_empty_lists(outputs);
        }
    }

    /// Takes back what was decided about keeping a field or anything in it.
    pub fn reopen_output(&mut self, path: &FieldPath) {
        self.review.dropped.retain(|dropped| !path.covers(dropped));
        if path.is_root() {
            self.review.outputs = None;
        } else if let Some(outputs) = &mut self.review.outputs {
            outputs.retain(|output| !path.covers(&output.source));
        }
    }

    /// Among the outputs that `path` would stand beside, puts `new` where the first that goes was,
    /// each under a name that is free. All sources are given from the top of the result.
    pub(super) fn replace_outputs(
        &mut self,
        path: &FieldPath,
        goes: impl Fn(&Output) -> bool,
        mut new: Vec<Output>,
    ) {
        let items = path.in_list().map(|inside| inside.list.items());
        let goes = |output: &Output| match &items {
            Some(items) => goes(&Output {
                source: items.join(&output.source),
                ..output.clone()
            }),
            None => goes(output),
        };
        let outputs = self.outputs_beside(path);
        let place = outputs.iter().position(goes).unwrap_or(outputs.len());
        outputs.retain(|output| !goes(output));
        let mut taken = names_of(outputs);
        for output in &mut new {
            output.source = as_written(&output.source);
            output.take_free_name(&mut taken);
        }
        outputs.splice(place..place, new);
    }
}

/// Removes the output whose source, from here, is `path`. A list that loses its last field goes too.
fn remove_output(outputs: &mut Vec<Output>, path: &FieldPath) {
    outputs.retain_mut(|output| {
        let (items, is_computed) = (output.source.items(), output.is_computed());
        match &mut output.each {
            Some(each) if items.covers(path) && !is_computed => {
                remove_output(each, &path.tail(items.depth()).starting_at(Start::Item));
                !each.is_empty()
            }
            _ => output.source != *path,
        }
    });
}

/// A list of which no field is left goes too.
fn remove_empty_lists(outputs: &mut Vec<Output>) {
    outputs.retain_mut(|output| {
        output.each.iter_mut().for_each(remove_empty_lists);
        output.each.as_ref().is_none_or(|each| !each.is_empty())
    });
}

/// What would be wrong with returning the field at `path` as `name`, beside the other outputs.
pub fn check_output_name(
    review: &Review,
    analysis: &ToolAnalysis,
    path: &FieldPath,
    name: &str,
) -> Result<()> {
    check_name(name)?;
    // The fields that are kept beside it can be more than are now, as in a list that was whole.
    let mut renamed = review.decisions();
    let mut renamed = Editor::new(&mut renamed, analysis);
    let output = Output {
        rename: Some(name.to_owned()),
        ..review
            .output_at(analysis, path)
            .unwrap_or_else(|| Output::whole(path.clone()))
    };
    renamed.make_room_for(&output);
    let source = as_written(path);
    let mut others = renamed.outputs_beside(path).iter();
    match others
        .find(|other| (other.source != source || other.is_computed()) && other.name() == name)
    {
        Some(other) => Err(name_clash(&other.source, name)),
        None => Ok(()),
    }
}

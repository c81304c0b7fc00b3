//! What the wrapper returns, and how keeping, unwrapping and dropping change that.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Review;
use super::items::as_written;
use crate::hints::Subject;
use crate::schema::{FieldPath, Start};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub source: FieldPath,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    pub rename: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extract: Option<Extract>,
    /// How many of a list's first items are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    /// The fields that are kept of each item of a list. Their sources start at `item`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub each: Option<Vec<Output>>,
}

/// An output at any depth of `each`.
pub struct KeptField<'a> {
    /// Its source from the top of the result, such as `parsed[].id`.
    pub path: FieldPath,
    pub output: &'a Output,
}

impl KeptField<'_> {
    /// The output as a decision has it, with its source given from the top of the result.
    pub fn with_whole_path(&self) -> Output {
        Output {
            source: self.path.clone(),
            ..self.output.clone()
        }
    }
}

pub(super) fn names_of(outputs: &[Output]) -> HashSet<String> {
    let names = outputs.iter().map(|output| output.name().to_owned());
    names.collect()
}

/// Every output, each followed by those of its items.
pub fn kept_fields(outputs: &[Output]) -> Vec<KeptField<'_>> {
    let mut fields = Vec::new();
    for output in outputs {
        fields.push(KeptField {
            path: output.source.clone(),
            output,
        });
        for inner in kept_fields(output.each.as_deref().unwrap_or_default()) {
            let path = output.source.items().join(&inner.path);
            fields.push(KeptField { path, ..inner });
        }
    }
    fields
}

/// Removes the output whose source, from here, is `path`. A list that loses its last field goes too.
fn remove_output(outputs: &mut Vec<Output>, path: &FieldPath) {
    outputs.retain_mut(|output| {
        let items = output.source.items();
        match &mut output.each {
            Some(each) if items.covers(path) => {
                remove_output(each, &path.tail(items.depth()).starting_at(Start::Item));
                !each.is_empty()
            }
            _ => output.source != *path,
        }
    });
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extract {
    Text,
}

impl Output {
    pub fn whole(source: FieldPath) -> Self {
        Self {
            source,
            rename: None,
            extract: None,
            limit: None,
            each: None,
        }
    }

    /// Whether it returns less than all of a list.
    pub fn trims(&self) -> bool {
        self.each.is_some() || self.limit.is_some()
    }

    /// Its name in the wrapper's output.
    pub fn name(&self) -> &str {
        match (&self.rename, self.extract) {
            (Some(name), _) => name,
            (None, Some(Extract::Text)) => "text",
            (None, None) if self.source.is_root() => "result",
            (None, None) => self.source.last().unwrap_or(self.source.start().name()),
        }
    }

    /// Writes its name out, as a saved review has it.
    pub(super) fn spell_out(&mut self) {
        self.rename = Some(self.name().to_owned());
        self.each.iter_mut().flatten().for_each(Self::spell_out);
    }

    /// Takes its own name if that is free, or else its whole path, or else a number.
    pub(super) fn take_free_name(&mut self, taken: &mut HashSet<String>) {
        let own = self.name().to_owned();
        let numbered = (2..).map(|number| format!("{own}_{number}"));
        let mut names = [own.clone(), self.source.joined("_")]
            .into_iter()
            .chain(numbered);
        self.rename = names.find(|name| !name.is_empty() && taken.insert(name.clone()));
    }
}

impl Review {
    /// The wrapper's outputs: those listed, or else the top-level scalars.
    pub fn kept(&self, subject: &Subject) -> Vec<Output> {
        if let Some(outputs) = &self.outputs {
            return outputs.clone();
        }
        let scalars = subject.top_level().filter(|(_, field)| !field.is_nested());
        scalars
            .map(|(name, _)| FieldPath::of(name))
            .filter(|path| !self.dropped.contains(path))
            .map(Output::whole)
            .collect()
    }

    /// The output that returns this field, with its source given from the top of the result.
    pub fn output_at(&self, subject: &Subject, path: &FieldPath) -> Option<Output> {
        let outputs = self.kept(subject);
        let mut fields = kept_fields(&outputs).into_iter();
        fields
            .find(|kept| kept.path == *path)
            .map(|kept| kept.with_whole_path())
    }

    /// The output's source is given from the top of the result, and may lead into lists.
    pub(super) fn keep_output(&mut self, subject: &Subject, output: &Output) {
        let path = &output.source;
        self.dropped.retain(|dropped| !dropped.overlaps(path));
        self.make_room_for(subject, output);
        self.replace_outputs(subject, path, |old| old == path, vec![output.clone()]);
    }

    /// Members that were kept or dropped by themselves stay as they were decided.
    pub(super) fn unwrap_output(&mut self, subject: &Subject, path: &FieldPath) {
        self.dropped.retain(|dropped| !dropped.covers(path));
        if path.is_in_list() {
            self.take_apart_around(subject, path);
        }
        let kept = self.kept(subject);
        let mut decided: HashSet<FieldPath> = self.dropped.iter().cloned().collect();
        decided.extend(kept_fields(&kept).into_iter().map(|kept| kept.path));
        let mut members = Vec::new();
        for (name, _) in subject
            .field(path)
            .into_iter()
            .flat_map(|field| field.members())
        {
            let member = path.child(name);
            if !decided.contains(&member) {
                members.push(Output::whole(member));
            }
        }
        self.replace_outputs(subject, path, |old| old == path, members);
    }

    /// An output is a field whole, so a kept object that holds the dropped field is unwrapped first.
    pub(super) fn drop_output(&mut self, subject: &Subject, path: &FieldPath) {
        self.take_apart_around(subject, path);
        // `each` names all that is kept of an item, so nothing needs to be listed as dropped.
        if path.is_in_list() {
            return self.take_back_within(path);
        }
        // Without a list, `dropped` alone takes a scalar out of those kept by default.
        if self.outputs.is_some() || path.is_root() {
            self.replace_outputs(subject, path, |old| path.covers(old), Vec::new());
        }
        self.dropped.retain(|dropped| !path.covers(dropped));
        if !path.is_root() {
            self.dropped.insert(path.clone());
        }
    }

    /// Stops returning one field, which may lie inside a list, and decides nothing else.
    pub(super) fn take_back_output(&mut self, path: &FieldPath) {
        if let Some(outputs) = &mut self.outputs {
            remove_output(outputs, path);
        }
    }

    /// Takes back what was decided about keeping a field or anything in it.
    pub fn reopen_output(&mut self, path: &FieldPath) {
        self.dropped.retain(|dropped| !path.covers(dropped));
        if path.is_root() {
            self.outputs = None;
        } else if let Some(outputs) = &mut self.outputs {
            outputs.retain(|output| !path.covers(&output.source));
        }
    }

    /// Among the outputs that `path` would stand beside, puts `new` where the first that goes was,
    /// each under a name that is free. All sources are given from the top of the result.
    pub(super) fn replace_outputs(
        &mut self,
        subject: &Subject,
        path: &FieldPath,
        goes: impl Fn(&FieldPath) -> bool,
        mut new: Vec<Output>,
    ) {
        let items = path.in_list().map(|inside| inside.list.items());
        let goes = |output: &Output| match &items {
            Some(items) => goes(&items.join(&output.source)),
            None => goes(&output.source),
        };
        let outputs = self.outputs_beside(subject, path);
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

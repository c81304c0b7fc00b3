//! The review that is open: where the person is in it, and what follows from its decisions.
//!
//! All that takes time in proportion to the schema is worked out here, once for each decision,
//! so that moving and drawing cost the same at any size.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::rows::{Warning, rows, standing_warnings};
use super::tree::Tree;
use super::{Cursor, Entry, Move, Row, Tab, Text};
use crate::plan::{FlowLine, Given};
use crate::review::{Arm, Output, Rule, Sample};
use crate::schema::{FieldPath, Fill, example, validate};
use crate::wrapper::{Run, Wrapper, changed_samples};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Pane {
    Decisions,
    Outputs,
    Inputs,
    /// The rule on this field, or the one that it would get.
    Rule(FieldPath),
    Samples,
    Form,
}

pub struct Work {
    pub index: usize,
    pub pane: Pane,
    /// Where Esc leads from a rule.
    pub came_from: Pane,
    pub tab: Tab,
    pub is_zoomed: bool,
    pub scroll: usize,
    pub decisions: Cursor,
    /// For the inputs, the form or a rule, which are never open together.
    pub inner: Cursor,
    pub sample_cursor: Cursor,
    pub tree: Tree,
    /// How many other capabilities its decisions could be shared with.
    pub shareable: usize,

    pub wrapper: Wrapper,
    pub rows: Vec<Row>,
    pub questions: usize,
    pub flow: Vec<FlowLine>,
    pub kept: HashMap<FieldPath, Output>,
    /// The objects that have something kept inside them.
    pub holders: HashSet<FieldPath>,
    pub kept_summary: String,
    pub input_names: Vec<String>,
    pub given: Given,
    pub samples: Vec<(Sample, Run)>,
    /// The view's text, and the tab, sample, width and line count that it was made for.
    pub text: (Text, Option<(Tab, usize, usize, usize)>),
    warnings: Vec<Warning>,
    made_up_arguments: Value,
    /// The generated samples, and the rules that they were made for.
    generated: Option<(Vec<Sample>, Vec<Rule>)>,
}

impl Work {
    pub fn new(index: usize, entry: &Entry) -> Self {
        let subject = &entry.subject;
        let mut work = Self {
            index,
            pane: Pane::Decisions,
            came_from: Pane::Decisions,
            tab: Tab::Flow,
            is_zoomed: false,
            scroll: 0,
            decisions: Cursor::default(),
            inner: Cursor::default(),
            sample_cursor: Cursor::default(),
            tree: Tree::new(&subject.outputs),
            shareable: 0,
            wrapper: Wrapper::new(&entry.review, subject),
            rows: Vec::new(),
            questions: 0,
            flow: Vec::new(),
            kept: HashMap::new(),
            holders: HashSet::new(),
            kept_summary: String::new(),
            input_names: subject
                .inputs
                .root()
                .members()
                .map(|(name, _)| name.to_owned())
                .collect(),
            given: Given::MadeUp(Value::Null),
            samples: Vec::new(),
            text: Default::default(),
            warnings: standing_warnings(entry),
            generated: None,
            made_up_arguments: example(&subject.capability.input_schema, Fill::Required, &[]).0,
        };
        work.input_names.sort_by_key(|name| {
            subject
                .inputs
                .root()
                .member(name)
                .is_some_and(|field| !field.required)
        });
        work.derive(entry);
        work.go_to_open(0);
        work
    }

    pub fn refresh(&mut self, entry: &Entry) {
        self.wrapper.update(&entry.review, &entry.subject);
        self.derive(entry);
    }

    fn derive(&mut self, entry: &Entry) {
        let (review, subject) = (&entry.review, &entry.subject);
        let selected = self.row().cloned();
        self.rows = rows(
            entry,
            changed_samples(review, &self.wrapper),
            &self.warnings,
        );
        // Rows come, go and move around the cursor, which stays with its own.
        let same_row =
            selected.and_then(|selected| self.rows.iter().position(|row| row.is_same(&selected)));
        self.decisions.at = same_row.unwrap_or(self.decisions.at);
        self.questions = self
            .rows
            .iter()
            .filter(|row| matches!(row, Row::Drift(_) | Row::Question(_)))
            .count();
        self.flow = self.wrapper.flow();
        let kept = &self.wrapper.plan.outputs;
        self.kept_summary = if kept.is_empty() {
            "nothing".to_owned()
        } else {
            crate::text::some_of(kept.iter().map(Output::name), 12)
        };
        self.holders = kept
            .iter()
            .flat_map(|output| (0..output.source.depth()).map(|depth| output.source.head(depth)))
            .collect();
        self.kept = kept
            .iter()
            .map(|output| (output.source.clone(), output.clone()))
            .collect();

        let typed = Value::from(self.wrapper.plan.inputs.input_for(&entry.arguments));
        self.given = if !entry.arguments.is_empty()
            && validate(&self.wrapper.plan.inputs.schema, &typed).is_ok()
        {
            Given::Input(typed)
        } else {
            let mut arguments = self
                .made_up_arguments
                .as_object()
                .cloned()
                .unwrap_or_default();
            arguments.extend(entry.arguments.clone());
            Given::MadeUp(self.wrapper.plan.inputs.input_for(&arguments).into())
        };
        self.generated.take_if(|(_, rules)| *rules != review.rules);
        let (generated, _) = self
            .generated
            .get_or_insert_with(|| (review.generated_samples(subject), review.rules.clone()));
        // A pinned sample stays among the supplied ones, so that undoing the pin does not lose it.
        let supplied = entry.samples.iter().filter(|sample| {
            review
                .samples
                .iter()
                .all(|pinned| pinned.result != sample.reply)
        });
        let samples = review
            .pinned_samples()
            .chain(supplied.cloned())
            .chain(generated.iter().cloned());
        let tried = |sample: Sample| {
            let run = self.wrapper.run(&self.given, &sample.reply);
            (sample, run)
        };
        self.samples = samples.map(tried).collect();
        self.sample_cursor
            .go(Move::By(0), self.samples.len(), |_| true);
        if self.pane == Pane::Outputs {
            self.tree.list(&subject.outputs);
        }
        self.text.1 = None;
        self.go_to_row(Move::By(0));
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.decisions.at)
    }

    pub fn sample(&self) -> Option<&(Sample, Run)> {
        self.samples.get(self.sample_cursor.at)
    }

    pub fn input_name(&self) -> Option<&String> {
        self.input_names.get(self.inner.at)
    }

    pub fn go_to_row(&mut self, how: Move) {
        self.decisions
            .go(how, self.rows.len(), |row| self.rows[row] != Row::Gap);
    }

    /// Goes to the first open row at or after `from`, wrapping round.
    pub fn go_to_open(&mut self, from: usize) {
        let len = self.rows.len();
        let open = (0..len)
            .map(|step| (from + step) % len)
            .find(|row| self.rows[*row].is_open());
        self.decisions.at = open.unwrap_or(self.decisions.at);
    }

    /// The cursor of the pane that has the focus, and the number of its rows.
    pub fn focus(&mut self, entry: &Entry) -> (&mut Cursor, usize) {
        match &self.pane {
            Pane::Decisions => (&mut self.decisions, self.rows.len()),
            Pane::Outputs => (&mut self.tree.cursor, self.tree.rows.len()),
            Pane::Inputs | Pane::Form => (&mut self.inner, self.input_names.len()),
            Pane::Rule(path) => (&mut self.inner, entry.arms(&entry.rule_for(path)).len()),
            Pane::Samples => (&mut self.sample_cursor, self.samples.len()),
        }
    }
}

impl Entry {
    /// The rule on a field, or the one that confirming it would give.
    pub fn rule_for(&self, path: &FieldPath) -> Rule {
        let mut review = std::borrow::Cow::Borrowed(&self.review);
        if review.rule_on(path).is_none() && self.subject.candidate(path).is_some() {
            review.to_mut().decide(
                &self.subject,
                &crate::review::Decision::Confirm(path.clone()),
            );
        }
        review.rule_on(path).map_or_else(
            || Rule::blank(&self.subject, path.clone()),
            |index| review.rules[index].clone(),
        )
    }

    /// The arms worth showing: every case, and the others if a result can take them or they have an outcome.
    pub fn arms(&self, rule: &Rule) -> Vec<Arm> {
        let live = rule.live_arms(crate::wf::possible_on_wf(&self.subject, &rule.source));
        rule.arms()
            .filter(|arm| {
                matches!(arm, Arm::Case(_)) || live.contains(arm) || rule.outcome(*arm).is_some()
            })
            .collect()
    }
}

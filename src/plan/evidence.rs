//! Whether a result is a success. It is only on evidence: a case that the author wrote matched it,
//! or it is the kind of result that the wrapper was made for. Anything else ends in `error`.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::{Plan, Reading, Unexpected};
use crate::capability::Parse;
use crate::jq::Expression;
use crate::parse::ParseErrorKind;
use crate::review::{Arm, Output, Rule, return_only_parsed};
use crate::schema::{Field, FieldPath, Segment, Start};

/// What has been found out about one result, on its way through the rules and the outputs.
#[derive(Debug, Default)]
pub(super) struct Findings {
    /// The first wrong type or fault in jq. Nothing excuses it.
    fault: Option<Unexpected>,
    /// The text does not parse. Only a case that tested that very text excuses this.
    is_unparsed: bool,
    /// Only blocks came, so the rules on the output have not run. Only a case with an outcome excuses this.
    lacks_structured_result: bool,
    /// The first thing that should be there and is not. Any matched case excuses it.
    gap: Option<Unexpected>,
    has_matched_case: bool,
    has_case_with_outcome: bool,
    has_case_on_the_text: bool,
    /// The fields that should have come and did not.
    pub absent: IndexSet<FieldPath>,
    /// How many items or characters each `limit` left out, by the output's label.
    pub omitted: IndexMap<String, usize>,
}

impl Findings {
    pub fn add_fault(&mut self, fault: Unexpected) {
        self.fault.get_or_insert(fault);
    }

    pub fn add_gap(&mut self, gap: Unexpected) {
        self.gap.get_or_insert(gap);
    }

    /// Why the result is no success, if it is none.
    pub fn objection(&self) -> Option<Unexpected> {
        if self.is_unparsed && !self.has_case_on_the_text {
            return Some(Unexpected::NotParsed);
        }
        if self.lacks_structured_result && !self.has_case_with_outcome {
            return Some(Unexpected::NoStructuredResult);
        }
        let gap = self.gap.as_ref().filter(|_| !self.has_matched_case);
        self.fault.as_ref().or(gap).cloned()
    }
}

impl Plan {
    /// Whether a text that does not parse would be lost.
    pub(super) fn needs_parsed_data(&self) -> bool {
        let parse = self.parse.as_ref();
        parse.is_some_and(|parse| return_only_parsed(&self.outputs, parse))
    }

    /// Whether the path leads into a part that the wrapper needs and the result does not have. A rule
    /// on it is passed over, or it would take an error page for "no more pages".
    pub(super) fn is_unreadable(&self, reading: &Reading, path: &FieldPath) -> bool {
        match path.start() {
            Start::Output => {
                self.analysis.declares_a_structured_result() && reading.has_only_blocks()
            }
            Start::Parsed => {
                path.depth() > 0 && reading.parsed().is_none() && self.needs_parsed_data()
            }
            Start::Text | Start::Item => false,
        }
    }
}

/// Holds one result against the schema and the review's promise.
pub(super) struct Examiner<'e> {
    pub plan: &'e Plan,
    pub reading: &'e Reading<'e>,
    /// For a later page, the first one. Its fields count as seen.
    pub first_page: Option<&'e Reading<'e>>,
}

impl<'e> Examiner<'e> {
    pub fn new(plan: &'e Plan, reading: &'e Reading<'e>) -> Self {
        Self {
            plan,
            reading,
            first_page: None,
        }
    }

    /// Checks what a rule has read, and notes whether the arm that it took is evidence.
    pub fn examine_rule(&self, rule: &Rule, arm: Arm, findings: &mut Findings) {
        let values = self.values_at(&rule.source, findings);
        if values.is_empty() && rule.if_absent.is_none() {
            self.note_if_replaced(&rule.source, findings);
        }
        let has_its_fields = rule
            .jq
            .as_ref()
            .is_none_or(|jq| self.examine_named(jq, &rule.source, &values, findings));
        // A case on a default, or on a count of a field that is gone, says nothing of this result.
        if matches!(arm, Arm::Case(_)) && !values.is_empty() && has_its_fields {
            let is_parsed = |parse: &Parse| rule.source.covers(&parse.source);
            findings.has_matched_case = true;
            findings.has_case_with_outcome |= rule.outcome(arm).is_some();
            let is_on_the_text = rule.source.is_whole(Start::Text)
                || self.plan.analysis.is_raw_content(&rule.source)
                || self.plan.parse.as_ref().is_some_and(is_parsed);
            // A case that only lets the text through does not say that it may be without data.
            findings.has_case_on_the_text |= is_on_the_text && rule.outcome(arm).is_some();
        }
    }

    /// Checks all that the outputs and the paging read.
    pub fn examine(&self, findings: &mut Findings) {
        self.examine_parsing(findings);
        for path in self.plan.pages.iter().flat_map(|paging| paging.paths()) {
            if self.values_at(path, findings).is_empty() {
                self.note_if_replaced(path, findings);
            }
        }
        self.examine_kept(&self.plan.outputs, None, findings);
    }

    fn examine_parsing(&self, findings: &mut Findings) {
        let Some(parse) = &self.plan.parse else {
            return;
        };
        self.values_at(&parse.source, findings);
        if (parse.jq.is_some() || self.plan.needs_parsed_data())
            && let Some(Err(error)) = self.reading.parse_result()
        {
            match error.kind {
                ParseErrorKind::Jq => findings.add_fault(Unexpected::NotParsed),
                _ => findings.is_unparsed |= self.plan.needs_parsed_data(),
            }
        }
    }

    /// One of these outputs must have come, or else nothing new. `items` is the path of the items that
    /// they are picked from, which are taken together.
    fn examine_kept(&self, outputs: &[Output], items: Option<&FieldPath>, findings: &mut Findings) {
        let path_of = |output: &Output| match items {
            Some(items) => items.join(&output.source),
            None => output.source.clone(),
        };
        let mut has_one_come = outputs.is_empty();
        for output in outputs {
            has_one_come |= self.examine_output(output, &path_of(output), findings);
        }
        let depth = items.map_or(0, FieldPath::depth);
        if !has_one_come
            && outputs
                .iter()
                .any(|output| self.has_new_at(&path_of(output), depth))
        {
            let paths = Vec::from_iter(outputs.iter().map(path_of));
            for path in paths
                .iter()
                .filter(|path| !self.plan.promise.may_lack(path))
            {
                self.note_absent(path, findings);
            }
            findings.add_gap(Unexpected::NothingKept(paths));
        }
    }

    /// A case may excuse an absent field, and the caller must still be told. But where a case has
    /// named a text that has no data, the author knows that it has no fields.
    fn note_absent(&self, path: &FieldPath, findings: &mut Findings) {
        if !findings.has_case_on_the_text || self.reading.parsed().is_some() {
            findings.absent.insert(path.clone());
        }
    }

    /// For a field that is read and not kept. A last page often has no cursor, so it is missed only
    /// where something new stands in its place.
    fn note_if_replaced(&self, path: &FieldPath, findings: &mut Findings) {
        if path.depth() > 0 && self.plan.promise.expects(path) && self.has_new_at(path, 0) {
            self.note_absent(path, findings);
        }
    }

    /// Whether every good result has the field, by the schema or by `seen`.
    fn is_expected(&self, path: &FieldPath) -> bool {
        let is_always_there = |step: FieldPath| step.last().is_none() || self.is_required(&step);
        let is_declared = self.plan.analysis.declared(path).is_some();
        is_declared && path.ancestry().all(is_always_there) || self.plan.promise.expects(path)
    }

    /// Tells whether the output has come.
    fn examine_output(&self, output: &Output, path: &FieldPath, findings: &mut Findings) -> bool {
        let values = self.values_at(path, findings);
        if values.is_empty() && self.is_expected(path) {
            self.note_absent(path, findings);
        }
        if let Some(jq) = &output.jq {
            self.examine_named(jq, path, &values, findings);
        }
        let has_items = |list: &&Value| list.as_array().is_some_and(|items| !items.is_empty());
        if let Some(each) = output.each.as_ref().filter(|_| !output.is_computed())
            && values.iter().any(has_items)
        {
            self.examine_kept(each, Some(&path.items()), findings);
        }
        if output.has_every_field() {
            self.note_absent_inside(path, &values, findings);
        }
        match self.plan.analysis.is_raw_content(path) {
            true => values.iter().any(has_items),
            false => values.iter().any(|value| self.is_recognised(value, path)),
        }
    }

    /// To keep a value whole is to keep its fields, and callers know those from the served schema.
    fn note_absent_inside(&self, path: &FieldPath, values: &[&Value], findings: &mut Findings) {
        let promise = &self.plan.promise;
        if promise.knows(&path.items()) {
            let items = values.iter().filter_map(|list| list.as_array()).flatten();
            self.note_absent_inside(&path.items(), &Vec::from_iter(items), findings);
        }
        let has_members = |value: &&Value| value.as_object().is_some_and(|map| !map.is_empty());
        if !values.iter().any(has_members) {
            return;
        }
        for name in IndexSet::<&str>::from_iter(promise.names_in(path)) {
            let inner = path.child(name);
            let found = Vec::from_iter(values.iter().filter_map(|holder| holder.get(name)));
            if found.is_empty() && promise.expects(&inner) {
                self.note_absent(&inner, findings);
            }
            self.note_absent_inside(&inner, &found, findings);
        }
    }

    /// Tells whether the values have each field that the expression names and that should be there.
    fn examine_named(
        &self,
        jq: &Expression,
        path: &FieldPath,
        values: &[&'e Value],
        findings: &mut Findings,
    ) -> bool {
        let field = self.plan.analysis.field(path);
        let Some(field) = field.filter(|_| !values.is_empty()) else {
            return true;
        };
        let items = self.inner_values(values, &path.items(), findings);
        let mut has_all = self.examine_named(jq, &path.items(), &items, findings);
        let has_objects = values.iter().any(|value| value.is_object());
        for name in jq
            .named_fields()
            .filter(|name| has_objects && field.member(name).is_some())
        {
            let inner = path.child(name);
            let found = self.inner_values(values, &inner, findings);
            if found.is_empty() && (self.is_required(&inner) || self.plan.promise.expects(&inner)) {
                findings.add_gap(Unexpected::Absent(inner.clone()));
                self.note_absent(&inner, findings);
                has_all = false;
            }
            has_all &= self.examine_named(jq, &inner, &found, findings);
        }
        has_all
    }

    /// The values that the tool sent at a path. Each step on the way must have its type, and must be
    /// there if the schema requires it.
    fn values_at(&self, path: &FieldPath, findings: &mut Findings) -> Vec<&'e Value> {
        if path.start() == Start::Output && self.plan.is_unreadable(self.reading, path) {
            findings.lacks_structured_result = true;
            return Vec::new();
        }
        let mut values = Vec::from_iter(self.reading.root(path.start()));
        self.check_types(&values, &path.head(0), findings);
        for step in path.ancestry().rev().skip(1) {
            let holders = values.iter().filter(|value| value.is_object()).count();
            values = self.inner_values(&values, &step, findings);
            if step.last().is_some() && values.len() < holders && self.is_required(&step) {
                findings.add_gap(Unexpected::Absent(step));
            }
        }
        values
    }

    /// What these holders have at the last step of `path`. A null that the schema forbids is absent.
    fn inner_values(
        &self,
        holders: &[&'e Value],
        path: &FieldPath,
        findings: &mut Findings,
    ) -> Vec<&'e Value> {
        let field = self.plan.analysis.field(path);
        let is_there = |value: &&Value| !field.is_some_and(|field| field.refuses_null(value));
        let values: Vec<&Value> = match path.last() {
            Some(name) => {
                let members = holders.iter().filter_map(|holder| holder.get(name));
                members.filter(is_there).collect()
            }
            None => holders
                .iter()
                .filter_map(|list| list.as_array())
                .flatten()
                .collect(),
        };
        self.check_types(&values, path, findings);
        values
    }

    fn check_types(&self, values: &[&Value], path: &FieldPath, findings: &mut Findings) {
        let check = match path.segments().last() {
            Some(Segment::Items) => Field::check_item_type,
            _ => Field::check_type,
        };
        if let Some(field) = self.plan.analysis.field(path)
            && let Err(wrong) = values.iter().try_for_each(|value| check(field, value))
        {
            findings.add_fault(Unexpected::WrongType(wrong.inside(path)));
        }
    }

    fn is_required(&self, path: &FieldPath) -> bool {
        self.plan
            .analysis
            .declared(path)
            .is_some_and(|field| field.required)
    }

    /// An object is the one that the wrapper keeps if it is empty, or has a field that it should.
    fn is_recognised(&self, value: &Value, path: &FieldPath) -> bool {
        let Some(members) = value.as_object().filter(|members| !members.is_empty()) else {
            return true;
        };
        let mut declared = self
            .plan
            .analysis
            .declared(path)
            .into_iter()
            .flat_map(Field::members);
        let has_known_fields = self.plan.promise.names_in(path).next().is_some()
            || declared.any(|(_, member)| member.required);
        !has_known_fields || members.keys().any(|name| self.is_known(&path.child(name)))
    }

    /// Whether the result has something unknown in the place of a field that did not come, in any of
    /// the field's holders from this depth inwards.
    pub fn has_new_at(&self, path: &FieldPath, depth: usize) -> bool {
        // A result without text has said what it has to say in its structured part.
        let path = match path.start() {
            Start::Text => &FieldPath::root(),
            _ => path,
        };
        let Some(root) = self.reading.root(path.start()) else {
            return false;
        };
        let is_new = |value: &Value, step: &FieldPath| match value {
            Value::Object(members) => self.has_unknown_name(members, step),
            Value::Null => false,
            Value::Array(items) if items.is_empty() => false,
            _ => step != path,
        };
        let mut steps = path.ancestry().filter(|step| step.depth() >= depth);
        steps.any(|step| {
            step.find_all(root)
                .into_iter()
                .any(|value| is_new(value, &step))
        })
    }

    fn has_unknown_name(&self, members: &Map<String, Value>, path: &FieldPath) -> bool {
        members.keys().any(|name| !self.is_known(&path.child(name)))
    }

    fn is_known(&self, path: &FieldPath) -> bool {
        let plan = self.plan;
        let mut of_paging = plan.pages.iter().flat_map(|paging| paging.paths());
        let first_page = self.first_page.and_then(|page| page.root(path.start()));
        plan.promise.knows(path)
            || plan.analysis.declared(path).is_some()
            || of_paging.any(|read| path.covers(read))
            || first_page.is_some_and(|page| !path.find_all(page).is_empty())
    }
}

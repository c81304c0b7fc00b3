//! How an output is made from the value at its source. Each step that can shape the value has a
//! file here, with what it does, when it is allowed, the type that it gives and its words.

mod compute;
mod each;
mod extract;
mod limit;

use std::borrow::Cow;

pub(super) use extract::text_of;
use serde_json::{Map, Value, json};

use self::compute::Compute;
use self::each::Each;
use self::extract::ExtractText;
use self::limit::Limit;
use super::evidence::Findings;
use crate::hints::ToolAnalysis;
use crate::plan::Unexpected;
use crate::problem::Result;
use crate::review::{Extract, Output};
use crate::schema::{Field, FieldPath, Start, Types};

trait Step {
    /// Refuses a step that cannot work on this output.
    fn check(&self, output: &OutputPlan) -> Result<()>;

    /// None leaves the output out.
    fn apply<'v>(
        &self,
        value: Cow<'v, Value>,
        output: &OutputPlan,
        findings: &mut Findings,
    ) -> Option<Cow<'v, Value>>;

    /// Whether what it gives still has the type of the source.
    fn keeps_the_type(&self) -> bool;

    /// The schema of what it gives, if it does not keep the type.
    fn schema(&self, _output: &OutputPlan) -> Option<Value> {
        None
    }

    fn runs_on_wf(&self) -> bool;

    /// Such as `cut after the first 20`.
    fn describe(&self) -> String;
}

/// One output, with all that is the same for it in every result.
pub struct OutputPlan<'a> {
    analysis: Option<&'a ToolAnalysis>,
    output: &'a Output,
    /// Its source from the top of the result.
    path: FieldPath,
    /// Its name, after those of the lists around it: `outer.inner`.
    label: String,
    /// None if nothing is known of the value that its steps shape.
    field: Option<Field<'a>>,
    /// The types that this value can have.
    types: Types,
    steps: Vec<Box<dyn Step + 'a>>,
}

impl<'a> OutputPlan<'a> {
    pub fn new(analysis: &'a ToolAnalysis, output: &'a Output) -> Self {
        Self::at(
            Some(analysis),
            output,
            output.source.clone(),
            output.name().to_owned(),
        )
    }

    /// `analysis` is None inside a computed list, of which no schema says anything.
    fn at(
        analysis: Option<&'a ToolAnalysis>,
        output: &'a Output,
        path: FieldPath,
        label: String,
    ) -> Self {
        // Every key is named, so that a new one does not compile until it is a step.
        let Output {
            source: _,
            rename: _,
            jq,
            // The step for `jq` reads these two.
            computed_type: _,
            item_type: _,
            extract,
            limit,
            each,
        } = output;
        let mut steps: Vec<Box<dyn Step + 'a>> = Vec::new();
        if let Some(jq) = jq {
            steps.push(Box::new(Compute(jq)));
        }
        let analysis = analysis.filter(|_| !output.is_computed());
        if let Some(Extract::Text) = extract {
            steps.push(Box::new(ExtractText));
        }
        if let Some(limit) = limit {
            steps.push(Box::new(Limit(*limit)));
        }
        if let Some(fields) = each {
            steps.push(Box::new(Each::new(analysis, fields, &path, &label)));
        }
        Self {
            field: analysis.and_then(|analysis| analysis.field(&path)),
            types: analysis.map_or(Types::ANY, |analysis| analysis.types_at(&path)),
            analysis,
            output,
            path,
            label,
            steps,
        }
    }

    /// Refuses the first of its steps that cannot work.
    pub fn check(&self) -> Result<()> {
        self.steps.iter().try_for_each(|step| step.check(self))
    }

    pub fn runs_on_wf(&self) -> bool {
        self.steps.iter().all(|step| step.runs_on_wf())
    }

    /// A few words for each of its steps.
    pub fn describe(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.describe()).collect()
    }

    /// Adds to `object` what it makes of the value at its source, unless that is left out.
    pub(super) fn add_to(
        &self,
        object: &mut Map<String, Value>,
        found: &Value,
        findings: &mut Findings,
    ) {
        if let Some(value) = self.shape(found, findings) {
            object.insert(self.output.name().to_owned(), value);
        }
    }

    fn shape(&self, found: &Value, findings: &mut Findings) -> Option<Value> {
        let mut value = Cow::Borrowed(found);
        for step in &self.steps {
            value = step.apply(value, self, findings)?;
        }
        let mut value = value.into_owned();
        let is_checked = self.steps.iter().all(|step| step.keeps_the_type());
        let Some(field) = self.field.filter(|_| is_checked) else {
            return Some(value);
        };
        if field.refuses_null(&value) {
            return None;
        }
        match field.fit(&mut value) {
            Ok(()) => Some(value),
            Err(wrong) => {
                findings.add_fault(Unexpected::WrongType(wrong.inside(&self.path)));
                None
            }
        }
    }

    fn schema(&self) -> Value {
        if let Some(schema) = self.steps.iter().rev().find_map(|step| step.schema(self)) {
            return schema;
        }
        if self.path.is_whole(Start::Text) {
            return json!({"type": "string"});
        }
        self.field.map_or_else(|| json!({}), Field::promised_schema)
    }
}

/// The schema of an object of these outputs. None is required, since an absent value is left out.
pub(super) fn object_schema(outputs: &[OutputPlan]) -> Value {
    let property = |plan: &OutputPlan| (plan.output.name().to_owned(), plan.schema());
    let properties: Map<String, Value> = outputs.iter().map(property).collect();
    json!({"type": "object", "properties": properties})
}

//! Takes one review through the gate, against the tool that the server has now.

use std::path::Path;
use std::sync::Arc;

use rmcp::model::Tool as ListedTool;

use crate::capability::{Capability, Tool, read_one};
use crate::hints::{ControlNames, ToolAnalysis};
use crate::json::{compact, parse_stored, to_value, typed};
use crate::judge::{Blocked, Ready};
use crate::migration::StoredReview;
use crate::plan::Plan;
use crate::problem::{Problem, Result, problem};
use crate::review::{Blocks, Review, Reviewed, ToolClaims, WrapperKind};
use crate::samples::view;
use crate::store::ToolIndex;
use crate::text::some_of;
use crate::wrapper::judge;

/// A line of the log names no more reasons than this.
const REASONS_SHOWN: usize = 5;

/// Only a review that is ready becomes one.
pub struct ServedWrapper {
    pub plan: Plan,
    /// What a worker makes the same plan from.
    pub recipe: String,
    pub listed: ListedTool,
    /// Whether the server now describes the tool otherwise than clients are told.
    pub has_new_claims: bool,
    /// Whether its author has chosen to pass on the blocks of its results, which may be links.
    pub may_link: bool,
}

/// The server's tools, for reviews to be judged against.
pub struct Gate<'a> {
    tools: &'a [Tool],
    index: ToolIndex<'a>,
    control_names: &'a ControlNames,
}

impl<'a> Gate<'a> {
    pub fn new(tools: &'a [Tool], control_names: &'a ControlNames) -> Self {
        Self {
            tools,
            index: ToolIndex::new(tools),
            control_names,
        }
    }

    /// `first_claims` is filled the first time, and stands in for claims that the review lacks.
    pub fn admit(
        &self,
        review: &Review,
        file: &Path,
        first_claims: &mut Option<ToolClaims>,
    ) -> Result<ServedWrapper> {
        let position = self.index.tool_of(review, file)?;
        let position = position.ok_or_else(|| self.index.not_found(review))?;
        let capability = &self.tools[position].capability;
        let mut review = review.clone().adopted_by(capability);
        if review.tool_description.is_none() {
            let claims = first_claims.get_or_insert_with(|| ToolClaims::of(capability));
            review.tool_description = Some(claims.description.clone());
            review.tool_annotations = claims.annotations.clone();
        }
        let ready = self.ready_as_reviewed(&review, capability)?;
        let mut served = ready.review().clone();
        if served.kind.is_on_wf() {
            served.kind = WrapperKind::Served;
        }
        let recipe = compact(&[served.to_json(), ready.analysis().capability.to_json()]);
        let plan = Plan::new(&served, ready.analysis());
        Ok(ServedWrapper {
            listed: typed(to_value(plan.served_tool()))?,
            has_new_claims: review.tool_claims(capability) != ToolClaims::of(capability),
            may_link: review.kind.is_passed_on() || review.blocks == Some(Blocks::Keep),
            plan,
            recipe,
        })
    }

    /// A schema's descriptions reach a model too. So where the tool has changed in ways that are
    /// no drift, the wrapper is still made from the schemas that the person saw.
    fn ready_as_reviewed(&self, review: &Review, capability: &Arc<Capability>) -> Result<Ready> {
        let ready = self.ready(review, capability.clone())?;
        match &review.reviewed {
            Some(reviewed) if *reviewed != Reviewed::of(capability) => {
                let as_it_was = Arc::new(reviewed.restored(capability));
                Ok(self.ready(review, as_it_was).unwrap_or(ready))
            }
            _ => Ok(ready),
        }
    }

    fn ready(&self, review: &Review, capability: Arc<Capability>) -> Result<Ready> {
        let declared = ToolAnalysis::new(capability, self.control_names)?;
        judge(review, &view(review, &declared, &[])).map_err(in_one_line)
    }
}

/// The review has been through the gate. No hint has a part in an answer, so the settings do not matter.
pub fn plan_from_recipe(recipe: &[u8]) -> Result<Plan> {
    let [review, tool] = typed(parse_stored(&String::from_utf8_lossy(recipe))?)?;
    let review = StoredReview::from_json(review)?.review;
    let declared = ToolAnalysis::new(Arc::new(read_one(tool)?), &ControlNames::default())?;
    Ok(Plan::new(&review, &view(&review, &declared, &[])))
}

fn in_one_line(blocked: Blocked) -> Problem {
    if let Some(fault) = blocked.fault {
        return fault.problem;
    }
    let reasons = some_of(blocked.reasons(), REASONS_SHOWN);
    problem!("{}: {reasons}", blocked.heading())
        .next("Open the server with --review to settle this on screen.")
}

//! Applies a review on a wf server, behind the gate.

use crate::hints::{ControlNames, Subject};
use crate::problem::Result;
use crate::review::{Blocked, Review};
use crate::wf::{Client, Destination, Verdict};
use crate::wrapper;

#[derive(Debug, Clone)]
pub struct Order {
    pub review: Review,
    /// The name that the server knows the capability by.
    pub wf_name: String,
    pub control_names: ControlNames,
    pub destination: Destination,
}

impl Order {
    /// The review goes through the gate again, on the schemas that this server has now.
    pub(super) async fn carry_out(&self, wf: &Client<'_>) -> Result<Result<Verdict, Blocked>> {
        let Some(capability) = wf.capability(&self.wf_name).await? else {
            return Ok(Err(Blocked::Drifted(vec![self.review.gone()])));
        };
        let subject = Subject::new(capability, &self.control_names)?;
        match wrapper::export(&self.review, &subject) {
            Ok(export) => wf.apply(&export, &self.destination).await.map(Ok),
            Err(blocked) => Ok(Err(blocked)),
        }
    }
}

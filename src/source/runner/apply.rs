//! The request that writes a wrapper into a workspace of wf.

use super::{ServerClient, ServerRequest};
use crate::capability::{Capability, Kind};
use crate::hints::{ControlNames, ToolAnalysis};
use crate::judge::Blocked;
use crate::problem::Result;
use crate::review::Review;
use crate::samples::view;
use crate::source::{Secrets, ServedFrom, SideEffect};
use crate::wf::{
    Destination, Export, Shortfall, Unserved, Verdict, refuse_passed_on, served_outcomes,
    source_id_of,
};
use crate::wrapper;

#[derive(Debug, Clone)]
pub struct ApplyReview {
    pub review: Review,
    /// The name that the server knows the capability by, or the tool that `serve` makes of it.
    pub wf_name: String,
    pub control_names: ControlNames,
    pub destination: Destination,
    /// For the advice, if the review runs on `serve` and wf does not have that as a source.
    pub served_from: ServedFrom,
}

/// Why nothing is sent to wf.
enum Obstacle {
    Review(Blocked),
    Serving(Shortfall),
}

/// The review goes through the gate again, on the schemas that this server has now.
impl ServerRequest for ApplyReview {
    type Answer = Result<Verdict, Blocked>;
    const SIDE_EFFECT: Option<SideEffect> = Some(SideEffect::WritesWorkspace);

    async fn perform(self, client: &ServerClient) -> Result<Self::Answer> {
        refuse_passed_on(&self.review)?;
        let wf = client.wf()?;
        let secrets = &client.server.secrets;
        secrets.learn_pins(&self.review);
        let listed = wf.capability(&self.wf_name).await?;
        let export = match listed.map(|listed| secrets.hide_in_capability(listed)) {
            Some(listed) if self.review.kind.is_on_wf() => {
                self.export(listed)?.map_err(Obstacle::Review)
            }
            Some(listed) => self.export_served(listed)?,
            None if self.review.kind.is_on_wf() => {
                Err(Obstacle::Review(Blocked::gone(&self.review)))
            }
            None => Err(Obstacle::Serving(Shortfall::NotListed)),
        };
        let mut verdict = match export {
            Ok(export) => wf.apply(&export, &self.destination).await?,
            Err(Obstacle::Review(blocked)) => return Ok(Err(blocked)),
            Err(Obstacle::Serving(shortfall)) => Verdict::Unserved(Unserved {
                transport: Box::new(self.served_from.transport(source_id_of(&self.wf_name))),
                wf_name: self.wf_name,
                shortfall,
            }),
        };
        hide_in_diagnostics(&mut verdict, secrets);
        Ok(Ok(verdict))
    }
}

impl ApplyReview {
    fn export(&self, capability: Capability) -> Result<Result<Export, Blocked>> {
        let analysis = ToolAnalysis::new(capability, &self.control_names)?;
        let review = self.review.clone().adopted_by(&analysis.capability);
        Ok(wrapper::export(&review, &view(&review, &analysis, &[])))
    }

    /// wf does not show the tool behind `serve`, so the gate uses the schemas that were reviewed.
    fn export_served(&self, listed: Capability) -> Result<Result<Export, Obstacle>> {
        if served_outcomes(&listed).is_err() {
            return Ok(Err(Obstacle::Serving(Shortfall::NotThroughServe)));
        }
        let stale = || Obstacle::Serving(Shortfall::Stale);
        if let Some(reviewed) = &self.review.reviewed {
            let behind = Capability {
                name: self.review.own_name().to_owned(),
                kind: Kind::McpTool,
                ..reviewed.restored(&listed)
            };
            match self.export(behind)? {
                Ok(export) if export.is_listed_as(&listed) => {}
                Ok(_) => return Ok(Err(stale())),
                Err(blocked) => return Ok(Err(Obstacle::Review(blocked))),
            }
        }
        Ok(Export::of_listed(self.review.clone(), listed).map_err(|_| stale()))
    }
}

/// wf's diagnostics are its own words, and may quote anything.
fn hide_in_diagnostics(verdict: &mut Verdict, secrets: &Secrets) {
    if let Verdict::Invalid(diagnostics) = verdict {
        for diagnostic in diagnostics {
            *diagnostic = secrets.hide(diagnostic);
        }
    }
}

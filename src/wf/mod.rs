//! All that is the wf engine's: its draft format, a plan lowered to it, patches, its limits, a
//! simulator, its advice and its client. No other module knows wf's habits.

mod advice;
mod client;
mod draft;
mod edits;
mod export;
mod handover;
mod helpers;
mod ids;
mod limits;
mod lower;
mod next_actions;
mod patch;
mod paths;
mod patterns;
mod presence;
mod scaffold;
mod served;
mod simulator;
#[cfg(test)]
mod tests;
mod unserved;

pub use advice::Advice;
pub use client::{
    Applied, Client, Destination, LastSeen, Publication, RealRun, Summary, Verdict, WrapperName,
};
pub use draft::Draft;
use edits::replaced_edits;
pub use export::{Export, refuse_passed_on};
pub use handover::{Cause, Failure, WfAnswer};
pub use ids::{WorkspaceRef, artifact_id, check_id};
pub use limits::{Limit, limits};
pub use lower::{Lowered, Unsupported, draft_name, lower, unsupported};
pub use patch::patch;
pub use presence::possible_on_wf;
pub use scaffold::{NoScaffold, base_draft, no_scaffold};
pub use served::{lower_served, served_capability, served_outcomes};
pub use simulator::{Simulation, check_draft, simulate};
pub use unserved::{ServeTransport, Shortfall, Unserved, source_id_of};

//! wf's draft format: a review as a draft, a draft as a patch, and a draft run without wf.

mod build;
mod commands;
mod export;
mod flow;
mod helpers;
mod model;
mod patch;
mod paths;
mod run;
mod scaffold;
#[cfg(test)]
mod tests;

pub use build::Wrapper;
pub use commands::{artifact_id, wf_commands};
pub use export::{Export, changed_samples};
pub use flow::{FlowLine, flow};
pub use model::Draft;
pub use patch::{changes, patch, patch_head, same};
pub use run::{Given, Run, check_draft, run};
pub use scaffold::{base, edits, obstacle};

//! wf's draft format: a review as a draft, a draft as a patch, and a draft run without wf.

mod client;
mod commands;
mod draft;
mod export;
mod flow;
mod helpers;
mod lower;
mod patch;
mod paths;
mod scaffold;
mod simulator;
#[cfg(test)]
mod tests;

pub use client::{Applied, Client, Order, Summary, Verdict};
pub use commands::{artifact_id, wf_commands};
pub use draft::Draft;
pub use export::{Export, changed_samples};
pub use flow::{FlowLine, flow};
pub use lower::Wrapper;
pub use patch::{changes, patch, patch_head, same};
pub use scaffold::{base, edits, obstacle};
pub use simulator::{Given, Run, check_draft, run};

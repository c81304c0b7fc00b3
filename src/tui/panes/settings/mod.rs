//! A review's settings: their menu, their prompts and their rows.

pub mod detail;
pub mod errors;
pub mod failures;
pub mod keys;
pub mod runs_on;

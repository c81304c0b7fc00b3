//! The views beside the decisions: Text, Answer, Flow, Patch, Hints and Tool.

pub mod answer;
pub mod preview;
pub mod size;
pub mod state;
pub mod text;
pub mod view;

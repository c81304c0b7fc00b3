//! What the tool said, with marks for what becomes of it.

pub mod line_use;
pub mod marks;
pub mod readable;
pub mod state;
pub mod table;
pub mod view;

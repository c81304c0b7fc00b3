//! A JSON Schema as a tree of fields, and the paths that name them.

mod example;
mod fields;
mod keywords;
mod path;
mod project;
mod reader;
mod scalar;
mod types;
mod validate;

pub use example::{Fill, Want, Wish, example};
pub use fields::{Extent, Field, Fields, Node, Seen};
pub use keywords::{pointer_step, required};
pub use path::{FieldPath, is_bare, is_spellable};
pub use project::Projection;
pub use types::{JsonType, Types};
pub use validate::{Misfit, validate, validate_part, validate_schema};

//! A JSON Schema as a tree of fields, and the paths that name them.
//!
//! - `vocabulary` lists the keywords, with the role of each.
//! - `keywords` and `reference` know where subschemas live and what a `$ref` points to.
//!   `resolve` first turns every other kind of reference into that one.
//! - `reader` works out what each subschema allows, and `fields` turns that into a tree.
//! - `project` writes a new schema out of chosen fields, and `portable` one that every client takes.
//! - `validate` checks a value against a schema, and `example` makes a value that fits one.
//! - `annotations` masks descriptions, defaults and examples.
//! - `widening` tells whether a schema allows more than an older one.

mod annotations;
mod example;
mod fields;
mod keywords;
mod path;
mod portable;
mod project;
mod reader;
mod reference;
mod resolve;
mod types;
mod validate;
mod vocabulary;
mod widening;

pub use annotations::mask_annotations;
pub use example::{FieldGoal, Fill, GoalValue, make_example};
pub use fields::{Field, Fields, Node, ObjectId, Observed, Outline, Seen, WrongType};
pub use keywords::{required, subschemas_of};
pub use path::{FieldPath, Segment, Start, is_bare, is_spellable};
pub use portable::{for_clients, refused_by_clients, refused_input_name, self_contained};
pub use project::Projection;
pub use reference::is_of_a_metaschema;
pub use resolve::with_plain_references;
pub use types::{JsonType, Types};
pub use validate::{Misfit, validate, validate_part, validate_schema};
pub use widening::{Relaxed, widening};

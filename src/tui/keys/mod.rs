//! Keys, and the actions that they stand for.

mod key;
mod keymap;
mod table;

pub use key::Key;
pub use keymap::Keymap;
pub use table::{Action, KeyBinding, Scope, TABLE};

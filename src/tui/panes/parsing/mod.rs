//! Choosing and teaching the format of a text.

pub mod formats;
pub mod keys;
pub mod option;
pub mod template_draft;
pub mod template_words;
pub mod templates;

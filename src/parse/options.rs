//! What a review can say about a text, besides its format.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Format, LineRole, Template};
use crate::json;
use crate::matching::Pattern;
use crate::problem::{Result, problem};

/// An option that is empty is not set.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    pub delimiter: Option<char>,
    pub keys: Vec<String>,
    pub templates: Vec<Template>,
    pub pattern: Option<Pattern>,
    pub skip: Vec<Template>,
    pub notes: Vec<Template>,
    pub rest: Rest,
    pub types: BTreeMap<String, FieldType>,
    pub nulls: Vec<String>,
}

/// What becomes of the text around the data.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rest {
    /// The caller gets it as notes. If it holds more data, the text does not parse.
    #[default]
    Note,
    /// It is left out, whatever it holds.
    Drop,
}

impl Rest {
    pub fn is_default(&self) -> bool {
        *self == Self::Note
    }
}

/// What a field is read as, in place of a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FieldType {
    Number,
    Boolean,
}

impl FieldType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Boolean => "boolean",
        }
    }
}

/// The options that every format of records takes.
const OF_RECORDS: [&str; 5] = ["skip", "notes", "rest", "types", "nulls"];

impl Options {
    /// For a column or a key that the text itself names.
    pub fn rename_field(&mut self, old: &str, new: &str) {
        if let Some(kind) = self.types.remove(old) {
            self.types.insert(new.to_owned(), kind);
        }
        for key in self.keys.iter_mut().filter(|key| *key == old) {
            new.clone_into(key);
        }
    }

    /// Refuses options that the format does not take, or that cannot work.
    pub fn check(&self, format: Format) -> Result<()> {
        let records = format.record_reader();
        let takes = |name: &str| {
            format.definition().options.contains(&name)
                || records.is_some() && OF_RECORDS.contains(&name)
        };
        if let Some((name, _)) = self.entries().into_iter().find(|(name, _)| !takes(name)) {
            let format = json::compact(&format);
            return Err(problem!("is no option of {format}")
                .at(name)
                .next("Remove it, or choose a format that takes it."));
        }
        records.map_or(Ok(()), |reader| (reader.check)(self))
    }

    /// For a format whose options name all its fields, so that any other name in `types` is a slip.
    pub(super) fn check_types_among(&self, names: &[&str]) -> Result<()> {
        let Some(name) = self
            .types
            .keys()
            .find(|name| !names.contains(&name.as_str()))
        else {
            return Ok(());
        };
        let next = match names {
            [] => "Remove it, or add a template with that field.".to_owned(),
            _ => format!("Name one of {}.", names.join(", ")),
        };
        Err(problem!("no field is named {name}").at("types").next(next))
    }

    /// The name of each option that is set, with its value as JSON.
    pub fn entries(&self) -> Vec<(&'static str, String)> {
        let entries = [
            ("delimiter", json::compact(&self.delimiter)),
            ("keys", json::compact(&self.keys)),
            ("templates", json::compact(&self.templates)),
            ("pattern", json::compact(&self.pattern)),
            ("skip", json::compact(&self.skip)),
            ("notes", json::compact(&self.notes)),
            (
                "rest",
                json::compact(&(self.rest == Rest::Drop).then_some(self.rest)),
            ),
            ("types", json::compact(&self.types)),
            ("nulls", json::compact(&self.nulls)),
        ];
        let is_set = |(_, value): &(_, String)| !["null", "[]", "{}"].contains(&value.as_str());
        entries.into_iter().filter(is_set).collect()
    }

    /// The fields that any option names. A name may come twice.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        let groups = self
            .pattern
            .iter()
            .flat_map(|pattern| pattern.regex().capture_names());
        let listed = self
            .keys
            .iter()
            .chain(self.types.keys())
            .map(String::as_str);
        let of_templates = self.templates.iter().flat_map(Template::names);
        listed.chain(of_templates).chain(groups.flatten())
    }

    /// The role that `skip` or `notes` gives the line. A line that fits both is a note, which loses nothing.
    pub fn role_of(&self, line: &str) -> Option<LineRole> {
        let fits = |templates: &[Template]| templates.iter().any(|listed| listed.fits(line));
        if line.trim().is_empty() {
            None
        } else if fits(&self.notes) {
            Some(LineRole::Noted)
        } else {
            fits(&self.skip).then_some(LineRole::Skipped)
        }
    }

    /// Whether reading leaves out parts of a text, other than the lines that `skip` names.
    pub fn drop_text(&self) -> bool {
        self.rest == Rest::Drop
            || self.pattern.is_some()
            || self.templates.iter().any(Template::drops_a_part)
    }
}

//! One string of a template: fixed text, with fields in it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::places::Place;
use super::{Quote, strings_in};
use crate::matching::Pattern;
use crate::parse::Template;
use crate::problem::{Result, problem};

/// A name in braces, but not a shell's `${name}` or another language's `{{name}}`.
static FIELD: LazyLock<Pattern> = LazyLock::new(|| Pattern::built_in(r"(^|[^${])\{[A-Za-z_]\w*\}"));

pub struct TemplateText<'t> {
    /// What stands before, between and after the fields, so there is one more of these.
    fixed: Vec<String>,
    pub fields: Vec<&'t str>,
}

/// Whether a pin seems to be meant as a template.
pub fn looks_like_a_template(value: &Value) -> bool {
    strings_in(value).iter().any(|text| FIELD.is_found_in(text))
}

/// The template that gives just this value.
pub fn escape_braces(value: &Value) -> Value {
    match value {
        Value::String(text) => Template::escape(text).into(),
        Value::Array(items) => items.iter().map(escape_braces).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(name, member)| (name, escape_braces(member)))
            .collect(),
        other => other.clone(),
    }
}

impl<'t> TemplateText<'t> {
    pub fn read(mut rest: &'t str) -> Result<Self> {
        let (mut fixed, mut fields, mut current) = (Vec::new(), Vec::new(), String::new());
        while let Some(first) = rest.chars().next() {
            let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
            rest = &rest[first.len_utf8() + usize::from(is_doubled)..];
            if first != '{' || is_doubled {
                current.push(first);
                continue;
            }
            let (name, after) = rest.split_once('}').ok_or_else(|| {
                problem!("a brace is not closed")
                    .next("Write a field as {name}, and a brace as {{.")
            })?;
            fixed.push(std::mem::take(&mut current));
            fields.push(name);
            rest = after;
        }
        fixed.push(current);
        Ok(Self { fixed, fields })
    }

    /// The field's name, if the string is nothing else.
    pub fn whole_field(&self) -> Option<&'t str> {
        let is_alone = self.fields.len() == 1 && self.fixed.iter().all(String::is_empty);
        is_alone.then(|| self.fields[0])
    }

    pub fn place_of(&self, position: usize) -> Place {
        // An earlier field is a closed word, and so is this letter.
        const FIELD: &str = "x";
        Place {
            before: self.fixed[..=position].join(FIELD),
            after: self.fixed[position + 1..].join(FIELD),
        }
    }

    pub fn fill(&self, spell: impl Fn(&str) -> Result<String>) -> Result<String> {
        let mut text = self.fixed[0].clone();
        for (name, after) in self.fields.iter().zip(&self.fixed[1..]) {
            text += &spell(name)?;
            text += after;
        }
        Ok(text)
    }

    /// What stands in each field's place, if the fixed text fits.
    pub fn split<'a>(&self, text: &'a str, quote: Quote) -> Option<Vec<&'a str>> {
        let fixed = Vec::from_iter(self.fixed.iter().map(|fixed| regex::escape(fixed)));
        let found = Regex::new(&format!("(?s)^{}$", fixed.join(quote.pattern_of_a_value())))
            .ok()?
            .captures(text)?;
        found
            .iter()
            .skip(1)
            .map(|part| Some(part?.as_str()))
            .collect()
    }
}

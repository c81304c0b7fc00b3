//! Builds a tool's argument from a template and a caller's values, so that each value stays a value.
//! It also reads the values back out of an argument, which is how a sample gets its input.

mod new_input;
mod places;
mod quoting;
#[cfg(test)]
mod tests;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use new_input::{NewInput, NewInputs, fields_of};
pub use quoting::Quote;
use text::TemplateText;
pub use text::{escape_braces, looks_like_a_template};

use crate::problem::{Result, problem};

/// An argument that is built from new inputs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ArgumentTemplate {
    /// Any JSON value. In its strings, `{name}` stands for a new input, and `{{` and `}}` for braces.
    pub template: Value,
    /// How a value is written inside a longer string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<Quote>,
}

/// Each string in a value, without the names of its members.
fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(members) => members.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

impl ArgumentTemplate {
    fn texts(&self) -> impl Iterator<Item = TemplateText<'_>> {
        strings_in(&self.template)
            .into_iter()
            .filter_map(|text| TemplateText::read(text).ok())
    }

    /// The names in braces, in order. One may come several times.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.texts().flat_map(|text| text.fields)
    }

    /// Whether it has a field inside a longer string.
    pub fn needs_quoting(&self) -> bool {
        self.texts()
            .any(|text| !text.fields.is_empty() && text.whole_field().is_none())
    }

    /// Refuses a template in which a value could be anything but a value.
    pub fn check(&self, inputs: &NewInputs) -> Result<()> {
        for written in strings_in(&self.template) {
            let text = TemplateText::read(written)?;
            for (position, name) in text.fields.iter().enumerate() {
                let input = inputs.get(*name).ok_or_else(|| {
                    problem!("{{{name}}} is no new input")
                        .next("Add it to \"new_inputs\", or write {{ for a brace.")
                })?;
                if text.whole_field().is_none() {
                    self.check_quoted(&text, position, input)
                        .map_err(|problem| problem.at(format_args!("{{{name}}}")))?;
                }
            }
        }
        Ok(())
    }

    fn check_quoted(&self, text: &TemplateText, position: usize, input: &NewInput) -> Result<()> {
        let quote = self.quote.ok_or_else(|| {
            problem!("a field inside a longer string needs \"quote\"")
                .next("Set it to sql, shell, url or none.")
        })?;
        quote.check_type(input.json_type())?;
        if let Some(default) = input.default() {
            quote
                .write(default)
                .map_err(|problem| problem.at("its default"))?;
        }
        places::check(quote, &text.place_of(position))
    }

    /// The argument for these values. The template must have passed [`Self::check`].
    pub fn fill(&self, values: &Map<String, Value>) -> Result<Value> {
        self.fill_part(&self.template, values, false)
    }

    /// `is_in_command` is for an item of a list that has fixed strings, as `["git", "log", …]` does.
    fn fill_part(
        &self,
        part: &Value,
        values: &Map<String, Value>,
        is_in_command: bool,
    ) -> Result<Value> {
        match part {
            Value::String(text) => {
                self.fill_text(&TemplateText::read(text)?, values, is_in_command)
            }
            Value::Array(items) => {
                let mut texts = items
                    .iter()
                    .filter_map(|item| TemplateText::read(item.as_str()?).ok());
                let is_command = texts.any(|text| text.whole_field().is_none());
                items
                    .iter()
                    .map(|item| self.fill_part(item, values, is_command))
                    .collect()
            }
            Value::Object(members) => {
                let fill = |(name, member): (&String, _)| {
                    Ok((name.clone(), self.fill_part(member, values, false)?))
                };
                members.iter().map(fill).collect()
            }
            other => Ok(other.clone()),
        }
    }

    fn fill_text(
        &self,
        text: &TemplateText,
        values: &Map<String, Value>,
        is_in_command: bool,
    ) -> Result<Value> {
        let value_of = |name: &str| {
            values
                .get(name)
                .ok_or_else(|| problem!("{name} is required"))
        };
        if let Some(name) = text.whole_field() {
            if is_in_command && self.quote != Some(Quote::None) {
                quoting::check_word(value_of(name)?).map_err(|problem| problem.at(name))?;
            }
            return value_of(name).cloned();
        }
        let quote = self.quote.unwrap_or(Quote::None);
        let quoted = |name: &str| {
            quote
                .write(value_of(name)?)
                .map_err(|problem| problem.at(name))
        };
        text.fill(quoted).map(Value::from)
    }

    /// The values that give this argument, if the template fits it. A value inside a longer string
    /// has the type that its spelling suggests, unless `inputs` says that it is a string.
    pub fn values_in(&self, argument: &Value, inputs: &NewInputs) -> Option<Map<String, Value>> {
        let mut values = Map::new();
        self.match_part(&self.template, argument, inputs, &mut values)?;
        Some(values)
    }

    fn match_part(
        &self,
        part: &Value,
        argument: &Value,
        inputs: &NewInputs,
        values: &mut Map<String, Value>,
    ) -> Option<()> {
        match (part, argument) {
            (Value::String(text), _) => {
                let text = TemplateText::read(text).ok()?;
                if let Some(name) = text.whole_field() {
                    values.insert(name.to_owned(), argument.clone());
                    return Some(());
                }
                let quote = self.quote.unwrap_or(Quote::None);
                for (name, spelled) in text
                    .fields
                    .iter()
                    .zip(text.split(argument.as_str()?, quote)?)
                {
                    let wanted = inputs.get(*name).map(NewInput::json_type);
                    values.insert((*name).to_owned(), quote.read(spelled, wanted)?);
                }
                Some(())
            }
            (Value::Array(parts), Value::Array(items)) if parts.len() == items.len() => {
                let mut pairs = parts.iter().zip(items);
                pairs.try_for_each(|(part, item)| self.match_part(part, item, inputs, values))
            }
            (Value::Object(parts), Value::Object(members)) if parts.len() == members.len() => {
                parts.iter().try_for_each(|(name, part)| {
                    self.match_part(part, members.get(name)?, inputs, values)
                })
            }
            _ => (part == argument).then_some(()),
        }
    }
}

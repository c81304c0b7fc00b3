//! Guesses how an argument is best built from new inputs.

use std::sync::LazyLock;

use super::ToolAnalysis;
use crate::building::Quote;
use crate::matching::Pattern;
use crate::schema::JsonType;
use crate::text::snake_case;

static SQL: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(
        r"(?is)^\s*(select\s|with\s.*\sas\s*\(|insert\s+(or\s+\w+\s+)?into\s|update\s.*\sset\s|delete\s+from\s|explain\s+\w|call\s+[\w.]+\()",
    )
});
static ADDRESS: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::built_in(r"^[A-Za-z][\w+.-]*://\S*$"));

/// The names of an input that takes the values for a query's placeholders.
const PARAMETERS: [&str; 7] = [
    "params",
    "parameters",
    "bind_params",
    "bindings",
    "binds",
    "variables",
    "args",
];

/// By what the text looks like, or else by the last word of its input's name.
pub fn quoting_for(input: &str, text: &str) -> Quote {
    match snake_case(input).rsplit('_').next().unwrap_or_default() {
        "command" | "cmd" | "script" | "shell" if !SQL.is_found_in(text) => Quote::Shell,
        word if SQL.is_found_in(text) || ["sql", "where"].contains(&word) => Quote::Sql,
        word if ADDRESS.is_found_in(text) || ["url", "uri", "endpoint"].contains(&word) => {
            Quote::Url
        }
        _ => Quote::None,
    }
}

impl ToolAnalysis {
    /// The input in which the tool takes values apart from the text that uses them.
    pub fn input_for_parameters(&self) -> Option<&str> {
        let mut inputs = self.inputs.root().members();
        let found = inputs.find(|(name, field)| {
            PARAMETERS.contains(&&*snake_case(name))
                && [JsonType::Array, JsonType::Object]
                    .iter()
                    .any(|kind| field.types().has(*kind))
        });
        found.map(|(name, _)| name)
    }
}

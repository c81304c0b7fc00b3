//! Which string of a result holds data, and in which format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::BitOr;
use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ToolResult;
use crate::jq::Expression;
use crate::json::kind_of;
use crate::matching::Pattern;
use crate::parse::{
    FieldType, Format, Options, ParseError, ParsedText, Rest, Template, delimiter_from,
    with_guessed_types,
};
use crate::problem::Problem;
use crate::schema::{FieldPath, JsonType, Seen, Start, Types, is_spellable};

/// Every format can be tried on a result, while someone who types a template makes a new `Parse`
/// with each key.
const MOST_CACHED: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenParse", into = "WrittenParse")]
pub struct Parse {
    pub source: FieldPath,
    pub jq: Option<Expression>,
    pub format: Format,
    pub options: Options,
}

/// How to read data out of a string of the result.
// The options are not flattened into it, because an error would then lose its place.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenParse {
    /// The text, or a string field of the structured result.
    source: FieldPath,
    /// Gives the string to read, from a source of any type.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    jq: Option<Expression>,
    /// The format that the text is read as.
    #[serde(rename = "as")]
    format: Format,
    /// For `csv`: the character between the cells. By default, a comma.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    delimiter: Option<String>,
    /// For `fields` and `field_groups`: the keys that a record has. Any other is text inside the last of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keys: Vec<String>,
    /// For `lines`: each line must fit one of these, such as `[{kind}] {name}`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    templates: Vec<Template>,
    /// For `pattern`: a regular expression with a named group for each field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pattern: Option<Pattern>,
    /// Templates of lines that are left out, such as the title `Commit history:`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    skip: Vec<Template>,
    /// Templates of lines that are no data and that the caller should see, such as `Total: {_}`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Template>,
    /// What becomes of any other text around the data. By default, the caller gets it as notes.
    #[serde(default, skip_serializing_if = "Rest::is_default")]
    rest: Rest,
    /// The fields that are numbers or booleans. All others are strings.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    types: BTreeMap<String, FieldType>,
    /// Words that stand for null, such as `NULL`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    nulls: Vec<String>,
}

impl TryFrom<WrittenParse> for Parse {
    type Error = Problem;

    fn try_from(written: WrittenParse) -> Result<Self, Problem> {
        let options = Options {
            delimiter: written
                .delimiter
                .as_deref()
                .map(delimiter_from)
                .transpose()?,
            keys: written.keys,
            templates: written.templates,
            pattern: written.pattern,
            skip: written.skip,
            notes: written.notes,
            rest: written.rest,
            types: written.types,
            nulls: written.nulls,
        };
        options.check(written.format)?;
        Ok(Self {
            source: written.source,
            jq: written.jq,
            format: written.format,
            options,
        })
    }
}

impl From<Parse> for WrittenParse {
    fn from(parse: Parse) -> Self {
        let Options {
            delimiter,
            keys,
            templates,
            pattern,
            skip,
            notes,
            rest,
            types,
            nulls,
        } = parse.options;
        Self {
            source: parse.source,
            jq: parse.jq,
            format: parse.format,
            delimiter: delimiter.map(String::from),
            keys,
            templates,
            pattern,
            skip,
            notes,
            rest,
            types,
            nulls,
        }
    }
}

/// The data in a text, or why it does not parse.
pub type Parsed = Result<ParsedText, ParseError>;

impl Parse {
    pub fn new(source: FieldPath, format: Format) -> Self {
        Self {
            source,
            jq: None,
            format,
            options: Options::default(),
        }
    }

    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    pub fn of_text(format: Format) -> Self {
        Self::new(Start::Text.whole(), format)
    }

    /// Whether the two give the same fields, and differ only in the lines that are no data.
    pub fn has_same_fields(&self, other: &Self) -> bool {
        let options = Options {
            skip: other.options.skip.clone(),
            notes: other.options.notes.clone(),
            rest: other.options.rest,
            ..self.options.clone()
        };
        self.clone().with_options(options) == *other
    }

    /// The fields that the format and its options name, with the types that reading gives them.
    pub fn named_fields(&self) -> Seen {
        let (root, options) = (Start::Parsed.whole(), &self.options);
        let mut fields = Seen::new();
        let record = match self.format.gives_list() {
            true => root.items(),
            false => root.clone(),
        };
        if self.format.gives_list() {
            fields.insert(root, JsonType::Array.into());
        }
        for name in options.field_names().filter(|name| is_spellable(name)) {
            let kind = match options.types.get(name) {
                Some(FieldType::Number) => JsonType::Number,
                Some(FieldType::Boolean) => JsonType::Boolean,
                None => JsonType::String,
            };
            fields.insert(record.child(name), kind.into());
        }
        // A template without names gives its line as a string.
        if options
            .templates
            .iter()
            .any(|template| template.names().next().is_none())
        {
            let of_others = fields.keys().any(|path| path.last().is_some());
            let kinds = [JsonType::String]
                .into_iter()
                .chain(of_others.then_some(JsonType::Object));
            fields.insert(
                record,
                kinds.map(Types::from).fold(Types::NONE, BitOr::bitor),
            );
        }
        fields
    }

    /// With the types and nulls that these results suggest, if the same results still parse.
    pub fn with_guessed_types(self, results: &[&ToolResult], can_columns_vary: bool) -> Self {
        let values_by = |parse: &Self| {
            Vec::from_iter(
                results
                    .iter()
                    .filter_map(|result| result.parsed(parse).ok()),
            )
        };
        let values = values_by(&self);
        let samples: Vec<&Value> = values.iter().map(Arc::as_ref).collect();
        let options = with_guessed_types(&self.options, &samples, can_columns_vary);
        let typed = self.clone().with_options(options);
        if values_by(&typed).len() == values.len() {
            typed
        } else {
            self
        }
    }

    /// `found` is the value at the source, if there is one.
    pub fn read(&self, found: Option<&Value>) -> Parsed {
        let text = self.text_in(found)?;
        self.format.read_with(&text, &self.options)
    }

    /// The string that the format reads.
    pub fn text_in<'v>(&self, found: Option<&'v Value>) -> Result<Cow<'v, str>, ParseError> {
        let Some((jq, found)) = self.jq.as_ref().zip(found) else {
            return match found {
                None | Some(Value::Null) => Ok("".into()),
                Some(Value::String(text)) => Ok(text.into()),
                Some(other) => Err(ParseError::broken(format_args!(
                    "it is {}, and not a string",
                    kind_of(other)
                ))),
            };
        };
        match jq.run(found) {
            Ok(Some(Value::String(text))) => Ok(text.into()),
            Ok(None | Some(Value::Null)) => {
                Err(ParseError::no_data("the jq expression gave nothing"))
            }
            Ok(Some(other)) => Err(ParseError::of_jq(format_args!(
                "gave {}, and not a string",
                kind_of(&other)
            ))),
            Err(fault) => Err(ParseError::of_jq(fault.without_data())),
        }
    }
}

impl ToolResult {
    /// The format in which the string at `source` was written as data on purpose, if there is one.
    /// The work is done once for each source.
    pub fn format_at(&self, source: &FieldPath) -> Option<Format> {
        let text = self.string_at(source)?;
        let is_written_in = |format: &Format| {
            let parsed = self.parsed(&Parse::new(source.clone(), *format));
            parsed.is_ok_and(|value| format.is_deliberate(text, &value))
        };
        let mut formats = self.parses.formats.lock();
        let recognise = || Format::DATA.into_iter().find(is_written_in);
        *formats.entry(source.clone()).or_insert_with(recognise)
    }
}

/// What has been worked out about the strings of one result.
#[derive(Debug, Default)]
pub(super) struct ParseCache {
    /// The most recently used comes first.
    parses: Mutex<Vec<(Parse, Parsed)>>,
    formats: Mutex<BTreeMap<FieldPath, Option<Format>>>,
}

impl ParseCache {
    pub fn get_or_read(&self, parse: &Parse, read: impl FnOnce() -> Parsed) -> Parsed {
        let mut known = self.parses.lock();
        let entry = match known.iter().position(|(other, _)| other == parse) {
            Some(position) => known.remove(position),
            None => (parse.clone(), read()),
        };
        let parsed = entry.1.clone();
        known.truncate(MOST_CACHED - 1);
        known.insert(0, entry);
        parsed
    }
}

/// A copy of a result starts with nothing parsed.
impl Clone for ParseCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

//! Reads a field as a number or a boolean, and guesses from samples which fields are.

use indexmap::IndexMap;
use serde_json::{Map, Number, Value};

use crate::parse::{FieldType, Options};
use crate::text::snake_case;

/// How many records of each sample are looked at.
const MOST_RECORDS: usize = 500;
/// One value proves little.
const MIN_VALUES: usize = 2;
/// Only words that are hardly ever a real value. `None` can be a priority.
const USUAL_NULLS: [&str; 5] = ["NULL", "null", "<null>", "<none>", r"\N"];
/// A field whose name ends in one of these may hold digits today and other text tomorrow.
const TEXT_NAMES: &str = "zip zipcode postcode code phone version sku isbn hash sha commit \
    name title text label message description detail note default value key mode permissions";

/// The value, or the end of a sentence that says why the text is not of the type.
pub fn read_as(wanted: FieldType, text: &str) -> Result<Value, &'static str> {
    match wanted {
        FieldType::Number => number(text).map(Value::Number),
        FieldType::Boolean => match text.to_ascii_lowercase().as_str() {
            "true" | "t" | "yes" | "y" | "1" => Ok(Value::Bool(true)),
            "false" | "f" | "no" | "n" | "0" => Ok(Value::Bool(false)),
            _ => Err("is not true or false"),
        },
    }
}

/// Only a number as JSON writes it. `1,250` and `007` mean different things to different people.
fn number(text: &str) -> Result<Number, &'static str> {
    let number: Number = text.parse().or(Err("is not a number such as 12 or -0.5"))?;
    if number.is_f64() && !text.contains(['.', 'e', 'E']) && text != "-0" {
        return Err("is an integer past 64 bits, which would be rounded");
    }
    Ok(number)
}

/// The options with the nulls and the types that these parsed samples suggest.
///
/// If the columns can differ from call to call, no type is fixed: the next `price` may be any text.
pub fn with_guessed_types(
    options: &Options,
    samples: &[&Value],
    can_columns_vary: bool,
) -> Options {
    let mut texts: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for record in samples.iter().flat_map(|sample| records_of(sample)) {
        for (name, value) in record {
            texts.entry(name).or_default().extend(value.as_str());
        }
    }
    let is_seen = |null: &&str| texts.values().any(|texts| texts.contains(null));
    let nulls = USUAL_NULLS.into_iter().filter(is_seen);
    let mut options = Options {
        nulls: nulls.map(str::to_owned).collect(),
        ..options.clone()
    };
    // Templates and keys name the same fields for every call.
    let has_fixed_names = !options.templates.is_empty() || !options.keys.is_empty();
    if has_fixed_names || (!can_columns_vary && have_same_columns(samples)) {
        let typed =
            |(name, texts): (&&str, &Vec<&str>)| Some((name.to_string(), type_of(name, texts)?));
        options.types = texts.iter().filter_map(typed).collect();
    }
    options
}

fn records_of(sample: &Value) -> impl Iterator<Item = &Map<String, Value>> {
    let items = sample
        .as_array()
        .map_or(std::slice::from_ref(sample), Vec::as_slice);
    items.iter().take(MOST_RECORDS).filter_map(Value::as_object)
}

fn have_same_columns(samples: &[&Value]) -> bool {
    let mut first_records = samples
        .iter()
        .filter_map(|sample| records_of(sample).next());
    let first = first_records.next();
    first.is_some_and(|first| first_records.all(|other| other.keys().eq(first.keys())))
}

fn type_of(name: &str, texts: &[&str]) -> Option<FieldType> {
    let has_value = |text: &&&str| !text.is_empty() && !USUAL_NULLS.contains(text);
    let mut values = texts.iter().filter(has_value);
    values.clone().nth(MIN_VALUES - 1)?;
    let is_boolean =
        |text: &&str| ["true", "false", "True", "False", "TRUE", "FALSE"].contains(text);
    if values.clone().all(is_boolean) {
        return Some(FieldType::Boolean);
    }
    let name = snake_case(name);
    let last_word = name.rsplit('_').next().unwrap_or_default();
    let is_text = TEXT_NAMES.split(' ').any(|word| word == last_word);
    (!is_text && values.all(|text| is_short_number(text))).then_some(FieldType::Number)
}

/// More digits than a float holds make an id or an exact decimal. `12e4` is likely part of a hash.
fn is_short_number(text: &str) -> bool {
    const MAX_LENGTH: usize = 15;
    text.len() <= MAX_LENGTH && !text.contains(['e', 'E']) && number(text).is_ok()
}

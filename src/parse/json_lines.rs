//! A list of JSON values, each of which starts on a line of its own. A value may span lines, because
//! a server that sends one block for each item often indents them.

use serde_json::{Deserializer, Value};

use super::limits::ValueCount;
use super::{DataReader, Definition, ParseError, ParseErrorKind, Reader, is_collection, json};
use crate::json::outline::with_whole_characters;

pub const DEFINITION: Definition = Definition {
    name: "JSON Lines",
    gives_list: true,
    is_loose: false,
    options: &[],
    reader: Reader::Data(DataReader {
        read: |text, _| read(&with_whole_characters(text)),
        is_deliberate,
    }),
};

fn read(text: &str) -> Result<Value, ParseError> {
    let mut count = ValueCount::default();
    count.add(json::values_inside(text))?;
    let mut stream = Deserializer::from_str(text).into_iter::<Value>();
    let mut items = Vec::new();
    while let Some(item) = stream.next() {
        let item = item.map_err(|error| {
            let mut error = json::explain(text, 0, &error);
            if !items.is_empty() {
                error.kind = ParseErrorKind::BrokenData;
            }
            error
        })?;
        let end = stream.byte_offset();
        let after = text[end..].trim_start_matches([' ', '\t', '\r']);
        if !after.is_empty() && !after.starts_with('\n') {
            // "502 Bad Gateway" starts with a JSON value too.
            let is_data = !items.is_empty() || is_collection(&item);
            let error = ParseError::at_byte(text, end, "more text follows the value on its line");
            return Err(error.only_broken_if(is_data));
        }
        count.add(1)?;
        items.push(item);
    }
    json::check_integers(text, 0..text.len())?;
    Ok(Value::Array(items))
}

fn is_deliberate(_text: &str, value: &Value) -> bool {
    let items = value.as_array().map_or(&[][..], Vec::as_slice);
    !items.is_empty() && items.iter().all(is_collection)
}

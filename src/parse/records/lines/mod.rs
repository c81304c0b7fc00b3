//! One item for each line: the fields of the first template that fits it, or else the line itself.

mod guess;
mod shape;

use serde_json::Value;

use super::maker::RecordMaker;
use super::text::{Line, numbered_lines, plain};
use super::{RecordReader, markdown};
use crate::parse::{Definition, Options, OtherLines, ParseError, Reader, Template};
use crate::problem::Result;

pub const DEFINITION: Definition = Definition {
    name: "lines",
    gives_list: true,
    is_loose: true,
    options: &["templates"],
    reader: Reader::Records(RecordReader {
        check,
        read,
        guess: guess::guess,
    }),
};

/// What `lines` makes of one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineFit {
    /// It fits a template of `skip` or `notes`.
    NoData,
    /// The item that it gives: an object of fields, or the line as a string.
    Item(Value),
    /// It fits no template.
    Unfit,
    /// It fits a template, but a field is not of its type.
    Faulty(ParseError),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FittedLine {
    /// From 1.
    pub number: usize,
    /// Without colour codes, as the templates see it.
    pub text: String,
    pub fit: LineFit,
}

/// What these options make of each line that is not blank. Unlike reading, it goes on after a line
/// that does not fit, so that a person who writes a template sees all that is left to do.
pub fn fit_lines(text: &str, options: &Options) -> Vec<FittedLine> {
    let text = plain(text);
    let mut maker = RecordMaker::new(options);
    let fitted = |line: Line| FittedLine {
        number: line.number,
        text: line.text.to_owned(),
        fit: fit(line, options, &mut maker),
    };
    numbered_lines(&text)
        .filter(|line| !line.is_blank())
        .map(fitted)
        .collect()
}

fn fit(line: Line, options: &Options, maker: &mut RecordMaker) -> LineFit {
    if options.role_of(line.text).is_some() {
        return LineFit::NoData;
    }
    let fields = options
        .templates
        .iter()
        .find_map(|template| template.fit(line.text));
    let item = match fields {
        None if !options.templates.is_empty() => return LineFit::Unfit,
        Some(fields) if !fields.is_empty() => {
            let unwrapped = fields
                .into_iter()
                .map(|(name, text)| (name, markdown::unwrapped(text)));
            maker.record(line.number, unwrapped)
        }
        // A template that keeps no field, such as `/{_}`, only says which lines are items.
        _ => maker.value(line.number, "", markdown::unwrapped(line.text)),
    };
    item.map_or_else(LineFit::Faulty, LineFit::Item)
}

fn read(text: &str, options: &Options, others: &mut OtherLines) -> Result<Value, ParseError> {
    let mut maker = RecordMaker::new(options);
    let mut items = Vec::new();
    let mut unfit = Vec::new();
    for line in numbered_lines(text).filter(|line| !line.is_blank()) {
        match fit(line, options, &mut maker) {
            LineFit::NoData => others.add_rest([line]),
            LineFit::Item(item) => items.push(item),
            LineFit::Faulty(error) => return Err(error),
            LineFit::Unfit => unfit.push(line),
        }
    }
    if let Some(first) = unfit.first() {
        let error = first.error("the line fits no template");
        if items.is_empty() {
            return Err(error.only_broken_if(false));
        }
        // It may be a record that is written in another way.
        others.refuse_unless_dropped(error)?;
    }
    others.add_rest(unfit);
    Ok(Value::Array(items))
}

fn check(options: &Options) -> Result<()> {
    let names: Vec<&str> = options.templates.iter().flat_map(Template::names).collect();
    options.check_types_among(&names)
}

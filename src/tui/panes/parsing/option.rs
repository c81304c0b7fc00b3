//! The options of a format that are typed.

use crate::capability::Parse;
use crate::matching::Pattern;
use crate::parse::delimiter_from;
use crate::problem::Result;

/// How a tab is typed, since the Tab key does not type one.
const TYPED_TAB: &str = r"\t";

/// An option of a format that is typed on one line. Templates are taught by example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseOption {
    Delimiter,
    Keys,
    Pattern,
    Nulls,
}

impl ParseOption {
    pub fn title(self) -> &'static str {
        match self {
            Self::Delimiter => "The character between the cells",
            Self::Keys => "The keys that start a field",
            Self::Pattern => "A regular expression for one record",
            Self::Nulls => "The words that mean null",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Delimiter => r"One character, or \t for a tab.",
            Self::Keys => "With commas between them. Empty for any key.",
            Self::Pattern => {
                r"Each named group is a field, as in (?P<id>\d+). Other text is passed over."
            }
            Self::Nulls => "With commas between them, such as NULL, n/a.",
        }
    }

    /// Its value as one would type it.
    pub fn text_in(self, parse: &Parse) -> String {
        let options = &parse.options;
        match self {
            Self::Delimiter => {
                String::from(options.delimiter.unwrap_or(',')).replace('\t', TYPED_TAB)
            }
            Self::Keys => options.keys.join(", "),
            Self::Pattern => options
                .pattern
                .as_ref()
                .map_or("", Pattern::as_str)
                .to_owned(),
            Self::Nulls => options.nulls.join(", "),
        }
    }

    pub fn set_in(self, mut parse: Parse, text: &str) -> Result<Parse> {
        let words = || {
            text.split(',')
                .map(str::trim)
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let options = &mut parse.options;
        match self {
            Self::Delimiter => {
                options.delimiter = Some(delimiter_from(&text.replace(TYPED_TAB, "\t"))?)
            }
            Self::Keys => options.keys = words(),
            Self::Pattern => {
                let pattern = Pattern::new(text)?;
                options.types.retain(|name, _| {
                    pattern
                        .regex()
                        .capture_names()
                        .flatten()
                        .any(|group| group == name)
                });
                options.pattern = Some(pattern);
            }
            Self::Nulls => options.nulls = words(),
        }
        options.check(parse.format)?;
        Ok(parse)
    }
}

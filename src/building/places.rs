//! Quoting protects a value only in a plain place. Dialects of SQL and shells differ, so whatever
//! could start a quote, a comment or an expansion in any of them is refused.

use std::sync::LazyLock;

use super::Quote;
use crate::matching::Pattern;
use crate::problem::{Result, problem};

/// The text on each side of a field.
pub struct Place {
    pub before: String,
    pub after: String,
}

/// What a language reads before it comes to a field.
struct Syntax {
    /// The opening and the closing character of each kind of quote.
    quotes: &'static [(char, char)],
    /// These change how the rest is read, unless they are in single quotes.
    hazards: &'static [&'static str],
    /// These do so even there.
    in_single_quotes: &'static [&'static str],
    /// Not every dialect knows the other quotes, so these must not be in them.
    in_other_quotes: &'static [&'static str],
}

const SQL: Syntax = Syntax {
    quotes: &[('\'', '\''), ('"', '"'), ('`', '`'), ('[', ']')],
    hazards: &["\\", "$", "#", "<<", "--", "/*", "//"],
    in_single_quotes: &["\\"],
    in_other_quotes: &["'", "\"", "`"],
};

const SHELL: Syntax = Syntax {
    quotes: &[('\'', '\''), ('"', '"')],
    hazards: &["\\", "$", "#", "<<", "`"],
    in_single_quotes: &[],
    in_other_quotes: &[],
};

/// All that stands before a host: up to the last scheme, or else to two slashes.
static BEFORE_HOST: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::built_in(r"^(?:.*:[/\\]+|[^/\\?#]*[/\\]{2,}|[A-Za-z][\w+.-]*:)"));

pub fn check(quote: Quote, place: &Place) -> Result<()> {
    match quote {
        Quote::Sql => SQL.check(place),
        Quote::Shell => SHELL.check(place).and_then(|()| check_is_no_option(place)),
        Quote::Url => check_is_past_the_host(place),
        Quote::None => Ok(()),
    }
}

impl Syntax {
    fn check(&self, place: &Place) -> Result<()> {
        self.check_before(&place.before)?;
        let is_quote = |c: char| self.quotes.contains(&(c, c));
        let neighbours = [place.before.chars().next_back(), place.after.chars().next()];
        match neighbours
            .into_iter()
            .flatten()
            .any(|c| c.is_alphanumeric() || c == '_' || is_quote(c))
        {
            true => Err(
                problem!("it touches a letter, a digit, a quote or another field")
                    .next("Make it a word of its own. The value gets its quotes by itself."),
            ),
            false => Ok(()),
        }
    }

    fn check_before(&self, before: &str) -> Result<()> {
        // The character that closes the quote which is open.
        let mut closing = None;
        for (at, character) in before.char_indices() {
            let hazards = match closing {
                Some(end) if end == character => {
                    closing = None;
                    continue;
                }
                Some('\'') => [self.in_single_quotes, &[]],
                Some(_) => [self.hazards, self.in_other_quotes],
                None => [self.hazards, &[]],
            };
            if let Some(hazard) = hazards
                .concat()
                .iter()
                .find(|hazard| before[at..].starts_with(**hazard))
            {
                return Err(
                    problem!("{hazard} stands before it, so quoting may not protect it")
                        .next("Leave that out, or put it after the last field."),
                );
            }
            let opened = self.quotes.iter().find(|(start, _)| *start == character);
            closing = closing.or(opened.map(|(_, end)| *end));
        }
        match closing {
            Some(_) => Err(problem!("it stands inside quotes")
                .next("Remove them. The value gets its quotes by itself.")),
            None => Ok(()),
        }
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit(char::is_whitespace).next().unwrap_or_default()
}

fn check_is_no_option(place: &Place) -> Result<()> {
    match last_word(&place.before) {
        "-" | "--" => Err(problem!("the caller would choose an option")
            .next("Write the option's name, as in --lines={count}.")),
        _ => Ok(()),
    }
}

fn check_is_past_the_host(place: &Place) -> Result<()> {
    let address = last_word(&place.before);
    let host_start = BEFORE_HOST.find_in(address).map_or(0, |found| found.end);
    match address[host_start..].contains(['/', '?', '#']) {
        true => Ok(()),
        false => Err(problem!("it could change the host").next("Put it in the path or after it.")),
    }
}

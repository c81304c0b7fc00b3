//! The calls that database drivers print, such as `Decimal('1.10')`. None of them is run.
//!
//! A decimal and a UUID become their exact text, and a date or a time is written as in ISO 8601.
//! Any other call stays as it is written.

use super::{NO_VALUE, string};

const SECONDS_IN_A_DAY: i64 = 86_400;

struct Call<'a> {
    /// Without its module: `date` for `datetime.date`.
    name: &'a str,
    arguments: Vec<&'a str>,
    written: &'a str,
}

pub fn starts(text: &str) -> bool {
    let name = dotted_name(text);
    !name.is_empty() && text[name.len()..].starts_with('(')
}

/// Takes a call off the front of `rest`. An unknown call must be inside a list or a dict, because
/// by itself it is likely to be an error, such as `KeyError('id')`.
pub fn read(rest: &mut &str, is_nested: bool) -> Result<String, &'static str> {
    let call = Call::at_start_of(rest).ok_or("a call is not closed")?;
    *rest = &rest[call.written.len()..];
    let as_written = || is_nested.then(|| call.written.to_owned());
    call.known_value().or_else(as_written).ok_or(NO_VALUE)
}

fn dotted_name(text: &str) -> &str {
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.".contains(c));
    &text[..text.len() - after.len()]
}

impl<'a> Call<'a> {
    /// No known call has more arguments than this, so further ones need not be kept.
    const MAX_ARGUMENTS: usize = 12;

    fn at_start_of(text: &'a str) -> Option<Self> {
        let name = dotted_name(text);
        let mut rest = text[name.len()..].strip_prefix('(')?;
        let mut arguments = Vec::new();
        loop {
            let argument = take_argument(&mut rest)?.trim();
            if !argument.is_empty() && arguments.len() < Self::MAX_ARGUMENTS {
                arguments.push(argument);
            }
            match rest.strip_prefix(',') {
                Some(after) => rest = after,
                None => break,
            }
        }
        let after = rest.strip_prefix(')')?;
        Some(Self {
            name: name.rsplit('.').next()?,
            arguments,
            written: &text[..text.len() - after.len()],
        })
    }

    fn known_value(&self) -> Option<String> {
        match (self.name, self.arguments.as_slice()) {
            ("Decimal" | "UUID", [text]) => quoted_text(text),
            ("date", [year, month, day]) => date(year, month, day),
            ("time", clock) => time(clock),
            ("datetime", [year, month, day, clock @ ..]) => {
                Some(format!("{}T{}", date(year, month, day)?, time(clock)?))
            }
            _ => None,
        }
    }
}

/// Takes all up to the next comma or closing bracket that is not nested or quoted.
fn take_argument<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let whole = *rest;
    let mut depth = 0_usize;
    loop {
        *rest = &rest[rest.find(['(', '[', '{', ')', ']', '}', ',', '\'', '"'])?..];
        match rest.as_bytes().first()? {
            b'\'' | b'"' => {
                string::read(rest)?;
                continue;
            }
            b'(' | b'[' | b'{' => depth += 1,
            _ if depth == 0 => return Some(&whole[..whole.len() - rest.len()]),
            b',' => {}
            _ => depth -= 1,
        }
        *rest = &rest[1..];
    }
}

fn quoted_text(mut argument: &str) -> Option<String> {
    string::read(&mut argument).filter(|_| argument.is_empty())
}

fn date(year: &str, month: &str, day: &str) -> Option<String> {
    let [year, month, day] = [year, month, day].map(|part| part.parse::<u16>().ok());
    Some(format!("{:04}-{:02}-{:02}", year?, month?, day?))
}

/// Python leaves out the last parts of a time where they are zero.
fn time(arguments: &[&str]) -> Option<String> {
    let mut parts = [0_u32; 4];
    let mut zone = String::new();
    for (position, argument) in arguments.iter().enumerate() {
        match argument.strip_prefix("tzinfo=") {
            Some(tzinfo) => zone = zone_suffix(tzinfo)?,
            None => *parts.get_mut(position)? = argument.parse().ok()?,
        }
    }
    let [hour, minute, second, microsecond] = parts;
    let fraction = match microsecond {
        0 => String::new(),
        _ => format!(".{microsecond:06}"),
    };
    Some(format!("{hour:02}:{minute:02}:{second:02}{fraction}{zone}"))
}

/// The offset of a named zone depends on the date, so the name follows in brackets, as in RFC 9557.
fn zone_suffix(tzinfo: &str) -> Option<String> {
    if ["timezone.utc", "datetime.UTC", "<UTC>", "tzutc()"]
        .iter()
        .any(|utc| tzinfo.ends_with(utc))
    {
        return offset(0);
    }
    let call = Call::at_start_of(tzinfo)?;
    let first = *call.arguments.first()?;
    match call.name {
        "timezone" => offset(seconds_in(&Call::at_start_of(first)?)?),
        "FixedOffsetTimezone" => {
            let minutes: i16 = first.strip_prefix("offset=")?.parse().ok()?;
            offset(i64::from(minutes) * 60)
        }
        "ZoneInfo" => match quoted_text(first.strip_prefix("key=").unwrap_or(first))?.as_str() {
            "UTC" | "Etc/UTC" => offset(0),
            name => Some(format!("[{name}]")),
        },
        _ => None,
    }
}

fn seconds_in(timedelta: &Call) -> Option<i64> {
    let seconds_of = |argument: &&str| {
        let (unit, amount) = argument.split_once('=').unwrap_or(("days", argument));
        let amount = i64::from(amount.parse::<i32>().ok()?);
        match unit {
            "days" => Some(amount * SECONDS_IN_A_DAY),
            "seconds" => Some(amount),
            _ => None,
        }
    };
    timedelta.arguments.iter().map(seconds_of).sum()
}

/// ISO 8601 has no seconds in an offset.
fn offset(seconds: i64) -> Option<String> {
    let sign = if seconds < 0 { '-' } else { '+' };
    let minutes = seconds.abs() / 60;
    (seconds % 60 == 0).then(|| format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60))
}

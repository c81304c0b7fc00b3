//! The names of the fields that an expression reads, as far as its text shows.

use std::collections::BTreeSet;
use std::ops::Range;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern, Term};
use jaq_core::path::Part;

use super::terms::each_term;
use super::{offset_of, path_in_jq};
use crate::json::compact;
use crate::schema::FieldPath;

/// Each name in a path such as `.user.login`, in `{id}`, or in a pattern such as `. as {id: $id}`.
pub fn names_in(term: &mut Term<&str>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    each_term(term, &mut |term| {
        names.extend(keys_of(term).into_iter().filter_map(literal))
    });
    names
}

/// The text with `new` wherever it reads `old`. What it gives and binds keeps its name. `term` is
/// parsed from the text.
pub fn renamed(written: &str, term: &mut Term<&str>, old: &str, new: &str) -> String {
    let mut edits = Vec::new();
    each_term(term, &mut |term| {
        for key in keys_of(term) {
            if let Term::Str(None, parts) = key
                && let [StrPart::Str(name)] = parts[..]
                && name == old
            {
                let start = offset_of(name, written);
                edits.push(renaming(term, written, start..start + old.len(), new));
            }
        }
    });
    edits.sort_unstable_by_key(|(place, _)| place.start);
    let mut text = written.to_owned();
    for (place, replacement) in edits.into_iter().rev() {
        text.replace_range(place, &replacement);
    }
    text
}

/// What to replace, and with what, so that `term` reads `new` and not the name at `name`.
fn renaming(
    term: &Term<&str>,
    written: &str,
    name: Range<usize>,
    new: &str,
) -> (Range<usize>, String) {
    let (quoted, path) = (compact(&new), path_in_jq(&FieldPath::of(new)));
    let before = written[..name.start].chars().next_back();
    let key = match before {
        Some('"') => name.start - 1..name.end + 1,
        _ => name,
    };
    match (term, before) {
        // `{state}` becomes `{state: .status}`.
        (Term::Obj(_), _) => (key.end..key.end, format!(": {path}")),
        // `. as {$state}` becomes `. as {"status": $state}`.
        (_, Some('$')) => (key.start - 1..key.start - 1, format!("{quoted}: ")),
        (_, Some('.')) => (key, path[1..].to_owned()),
        _ => (key, quoted),
    }
}

/// The keys that this very term looks up.
fn keys_of<'t, 'a>(term: &'t Term<&'a str>) -> Vec<&'t Term<&'a str>> {
    match term {
        Term::Path(_, path) => {
            let index = |(part, _): &'t (Part<_>, _)| match part {
                Part::Index(key) => Some(key),
                Part::Range(..) => None,
            };
            path.0.iter().filter_map(index).collect()
        }
        Term::Obj(members) => {
            let copied = members.iter().filter(|(_, value)| value.is_none());
            copied.map(|(key, _)| key).collect()
        }
        Term::BinOp(_, BinaryOp::Pipe(Some(Pattern::Obj(members))), _)
        | Term::Fold(_, _, Pattern::Obj(members), _) => {
            members.iter().map(|(key, _)| key).collect()
        }
        _ => Vec::new(),
    }
}

/// None for a key that is computed.
fn literal(key: &Term<&str>) -> Option<String> {
    let Term::Str(None, parts) = key else {
        return None;
    };
    let text = |part: &StrPart<&str, _>| match part {
        StrPart::Str(text) => Some((*text).to_owned()),
        StrPart::Char(character) => Some(character.to_string()),
        StrPart::Term(_) => None,
    };
    parts.iter().map(text).collect()
}

//! Reads a `.env` file as editors do. The usual crates expand `$` in a value, which changes a password.

use std::collections::BTreeMap;
use std::path::Path;

use crate::problem::Result;
use crate::source::read_with;

pub(super) fn read_env_file(path: &Path) -> Result<BTreeMap<String, String>> {
    read_with(path, |text| {
        Ok(text.split(['\n', '\r']).filter_map(assignment).collect())
    })
}

fn assignment(line: &str) -> Option<(String, String)> {
    let line = line.trim();
    let (name, written) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once(['=', ':'])?;
    let name = name.trim();
    (!name.is_empty() && !name.starts_with('#')).then(|| (name.to_owned(), value(written.trim())))
}

fn value(written: &str) -> String {
    match quoted(written) {
        Some(inside) if written.starts_with('"') => {
            inside.replace("\\n", "\n").replace("\\r", "\r")
        }
        Some(inside) => inside.to_owned(),
        None => written
            .split('#')
            .next()
            .unwrap_or_default()
            .trim_end()
            .to_owned(),
    }
}

/// What stands between the quotes, if nothing but a comment follows them.
fn quoted(written: &str) -> Option<&str> {
    let quote = written
        .chars()
        .next()
        .filter(|first| "\"'`".contains(*first))?;
    let opened = written.strip_prefix(quote)?;
    let closes = |&(place, _): &(usize, &str)| {
        let after = opened[place + 1..].trim_start();
        after.is_empty() || after.starts_with('#')
    };
    let (end, _) = opened.match_indices(quote).find(closes)?;
    Some(&opened[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_taken_as_written() {
        for (line, expected) in [
            ("A=pa$$word", "pa$$word"),
            ("export A = two words # note", "two words"),
            ("A: postgres://db/x?a=b", "postgres://db/x?a=b"),
            (r#"A="one # and\ntwo" # "note""#, "one # and\ntwo"),
            (r"A='it's\n'", r"it's\n"),
            ("A=", ""),
        ] {
            assert_eq!(
                assignment(line),
                Some(("A".into(), expected.into())),
                "{line}"
            );
        }
        assert_eq!(assignment("# A=1"), None);
    }
}

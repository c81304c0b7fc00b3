//! Reads files, folders, standard input and the bundled examples.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Loaded, Local, Origin};
use crate::capability::{Found, MAX_CAPABILITIES, too_many};
use crate::json::{self, MAX_BYTES};
use crate::problem::{Problem, Result, problem};
use crate::review::Review;

const EXAMPLES: [&str; 8] = [
    include_str!("../../assets/archive_message.json"),
    include_str!("../../assets/convert_currency.json"),
    include_str!("../../assets/deploy_status.json"),
    include_str!("../../assets/geocode.json"),
    include_str!("../../assets/search_tickets.json"),
    include_str!("../../assets/read_page.json"),
    include_str!("../../assets/run_report.json"),
    include_str!("../../assets/approve_expense.json"),
];

/// What wrapwright itself saves beside a source.
const OWN_ENDINGS: [&str; 4] = [
    ".review.json",
    ".patch.json",
    ".draft.json",
    ".request.json",
];

fn unreadable(error: io::Error) -> Problem {
    problem!("cannot be read: {error}").next("Check the path and its permissions.")
}

/// The bytes of a file, or of standard input for `-`.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let (reader, size): (Box<dyn Read>, u64) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        (Box::new(file), size)
    };
    let too_large = || json::too_large().next("Split it into smaller files.");
    let mut bytes = Vec::with_capacity(
        usize::try_from(size)
            .ok()
            .filter(|size| *size <= MAX_BYTES)
            .ok_or_else(too_large)?,
    );
    reader
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() > MAX_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

fn label(path: &Path) -> String {
    if path == "-" {
        Local::Stdin.label()
    } else {
        path.display().to_string()
    }
}

fn read_with<T>(
    path: &Path,
    parse: fn(&str) -> Result<Value>,
    convert: impl FnOnce(Value) -> Result<T>,
) -> Result<T> {
    read_bytes(path)
        .and_then(|bytes| convert(parse(&json::decode(&bytes)?)?))
        .map_err(|problem| problem.at(label(path)))
}

/// Reads one JSON file and converts it. Every problem names the file.
pub fn read_json<T>(path: &Path, convert: impl FnOnce(Value) -> Result<T>) -> Result<T> {
    read_with(path, json::parse, convert)
}

pub fn read_review(path: &Path) -> Result<Review> {
    read_with(path, json::parse_stored, Review::from_json)
}

/// The JSON files directly in a folder, sorted, without hidden ones.
pub fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)
        .and_then(Iterator::collect::<io::Result<Vec<_>>>)
        .map_err(|error| unreadable(error).at(folder.display()))?;
    let is_json = |path: &PathBuf| {
        path.extension().is_some_and(|ending| {
            ["json", "jsonl", "jsonc", "ndjson"]
                .iter()
                .any(|known| ending.eq_ignore_ascii_case(known))
        })
    };
    let shown = entries
        .iter()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> = shown
        .map(fs::DirEntry::path)
        .filter(is_json)
        .filter(|path| path.is_file())
        .collect();
    files.sort();
    Ok(files)
}

fn ends_with(path: &Path, ending: &str) -> bool {
    path.as_os_str()
        .as_encoded_bytes()
        .ends_with(ending.as_bytes())
}

/// The path itself, or for a folder the reviews in it.
pub fn review_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let has_review_keys = |file: &Path| {
        read_with(file, json::parse_stored, |value| {
            Ok(value.get("capability").is_some() && value.get("version").is_some())
        })
    };
    let mut files = json_files(path)?;
    files.retain(|file| {
        ends_with(file, OWN_ENDINGS[0])
            || !OWN_ENDINGS.iter().any(|ending| ends_with(file, ending))
                && has_review_keys(file) == Ok(true)
    });
    if files.is_empty() {
        return Err(problem!("holds no reviews")
            .at(path.display())
            .next("Give the folder that has the .review.json files."));
    }
    Ok(files)
}

fn capabilities_in(text: &str) -> Result<Found> {
    let mut found = Found::default();
    if !json::is_lines(text) {
        found.add(json::parse(text)?, "");
    } else {
        let lines = (1..)
            .zip(text.lines())
            .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with("//"));
        for (number, line) in lines {
            match json::parse_line(line, number) {
                _ if found.is_full() => break,
                Ok(value) => found.add(value, &format!("line {number}")),
                Err(problem) => found.problems.push(problem),
            }
        }
    }
    if found.is_full() {
        Err(too_many())
    } else {
        Ok(found)
    }
}

fn load_file(path: &Path, loaded: &mut Loaded) -> Result<()> {
    let found = read_bytes(path)
        .and_then(|bytes| capabilities_in(&json::decode(&bytes)?))
        .map_err(|problem| problem.at(label(path)))?;
    let file = fs::canonicalize(path)
        .ok()
        .filter(|file| path != "-" && file.is_file() && file.to_str().is_some());
    let origin = Origin::new(&label(path), &label(file.as_deref().unwrap_or(path)));
    loaded.add(found, Origin { file, ..origin });
    Ok(())
}

pub(super) fn load_path(path: &Path) -> Result<Loaded> {
    let mut loaded = Loaded::default();
    if path == "-" || !path.is_dir() {
        load_file(path, &mut loaded)?;
        return loaded.or_fail(&label(path));
    }
    for file in json_files(path)?
        .iter()
        .filter(|file| !OWN_ENDINGS.iter().any(|ending| ends_with(file, ending)))
    {
        if let Err(problem) = load_file(file, &mut loaded) {
            loaded.problems.push(problem);
        }
        if loaded.capabilities.len() > MAX_CAPABILITIES {
            return Err(too_many().at(label(path)));
        }
    }
    loaded.or_fail(&label(path))
}

pub(super) fn examples() -> Result<Loaded> {
    let (mut loaded, label) = (Loaded::default(), Local::Examples.label());
    for text in EXAMPLES {
        loaded.add(
            capabilities_in(text)?,
            Origin::new(&label, "bundled examples"),
        );
    }
    Ok(loaded)
}

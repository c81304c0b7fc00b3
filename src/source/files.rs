//! Reads files, folders, standard input and the bundled examples.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::foreign::{or_name_the_format, without_event_framing};
use super::{Loaded, Local};
use crate::capability::{Address, Found, MAX_CAPABILITIES, Origin, RecordedCall, Tool, too_many};
use crate::json::{self, MAX_BYTES};
use crate::migration::StoredReview;
use crate::problem::{Problem, Result, problem};
use crate::review::Review;

const EXAMPLES: [&str; 9] = [
    include_str!("../../assets/archive_message.json"),
    include_str!("../../assets/convert_currency.json"),
    include_str!("../../assets/deploy_status.json"),
    include_str!("../../assets/geocode.json"),
    include_str!("../../assets/search_tickets.json"),
    include_str!("../../assets/read_page.json"),
    include_str!("../../assets/run_report.json"),
    include_str!("../../assets/approve_expense.json"),
    include_str!("../../assets/find_books.json"),
];
/// Real results for the example that answers in text, so that it can be tried without a server.
const EXAMPLE_CALLS: &str = include_str!("../../assets/calls/find_books.jsonl");

/// The path that stands for standard input.
pub(super) const STDIN: &str = "-";
const JSON_EXTENSIONS: [&str; 4] = ["json", "jsonl", "jsonc", "ndjson"];
pub const REVIEW_ENDING: &str = ".review.json";
pub const SAMPLES_ENDING: &str = ".samples.jsonl";
/// What wrapwright itself saves beside a source.
const OWN_ENDINGS: [&str; 4] = [REVIEW_ENDING, ".patch.json", ".draft.json", ".request.json"];

static CAPABILITY_KEY: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""capability"\s*:\s*("(?:[^"\\]|\\.)*")"#).ok());

fn unreadable(error: io::Error) -> Problem {
    problem!("cannot be read: {error}").next("Check the path and its permissions.")
}

/// The bytes of a file, or of standard input.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    if path == STDIN {
        return read_within_limit(io::stdin(), 0);
    }
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    read_within_limit(file, usize::try_from(size).unwrap_or(usize::MAX))
}

/// A pipe or a device has more than its stated size, so the limit is checked again afterwards.
fn read_within_limit(reader: impl Read, stated_size: usize) -> Result<Vec<u8>> {
    let too_large = || json::too_large().next("Split it into smaller files.");
    if stated_size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(stated_size);
    let mut limited = reader.take(MAX_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

fn label(path: &Path) -> String {
    if path == STDIN {
        Local::Stdin.label()
    } else {
        path.display().to_string()
    }
}

/// Reads a file's text and parses it. Every problem names the file.
pub fn read_with<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    read_bytes(path)
        .and_then(|bytes| parse(&json::decode(&bytes)?))
        .map_err(|problem| problem.at(label(path)))
}

/// Reads one JSON file and converts it. Every problem names the file.
pub fn read_json<T>(path: &Path, convert: impl FnOnce(Value) -> Result<T>) -> Result<T> {
    read_with(path, |text| convert(json::parse(text)?))
}

/// One result, or recorded calls.
pub fn read_calls(path: &Path) -> Result<Vec<RecordedCall>> {
    read_with(path, |text| {
        let text = without_event_framing(text);
        or_name_the_format(
            RecordedCall::read_all(&text),
            &text,
            "Save the result as JSON.",
        )
    })
}

pub fn read_review(path: &Path) -> Result<Review> {
    Ok(read_stored_review(path)?.review)
}

pub fn read_stored_review(path: &Path) -> Result<StoredReview> {
    read_with(path, |text| {
        StoredReview::from_json(json::parse_stored(text)?)
    })
}

/// The JSON files directly in a folder, sorted, without hidden ones.
pub fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable_folder = |error| unreadable(error).at(folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(unreadable_folder)? {
        let entry = entry.map_err(unreadable_folder)?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let path = entry.path();
        // Samples can be large, and are neither a source nor a review.
        let is_samples = entry
            .file_name()
            .as_encoded_bytes()
            .ends_with(SAMPLES_ENDING.as_bytes());
        if !is_hidden && !is_samples && has_json_extension(&path) && path.is_file() {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn has_json_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    JSON_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.as_os_str()
        .as_encoded_bytes()
        .ends_with(ending.as_bytes())
}

fn is_own_file(path: &Path) -> bool {
    OWN_ENDINGS.iter().any(|ending| has_ending(path, ending))
}

/// The path itself, or for a folder the reviews in it.
pub fn review_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = json_files(path)?;
    files.retain(|file| is_review(file));
    if files.is_empty() {
        return Err(problem!("holds no reviews")
            .at(path.display())
            .next("Give the folder that has the .review.json files."));
    }
    Ok(files)
}

/// A damaged review counts, so that the damage is reported. One that a person named is known by its keys.
pub fn is_review(file: &Path) -> bool {
    if is_own_file(file) {
        return has_ending(file, REVIEW_ENDING);
    }
    let has_the_keys = |text: &str| {
        Ok(match json::parse_stored(text) {
            Ok(value) => value.get("capability").is_some() && value.get("version").is_some(),
            Err(_) => !json::is_lines(text) && tool_name_in(text).is_some(),
        })
    };
    read_with(file, has_the_keys).unwrap_or(false)
}

/// The tool's name in what is left of a damaged review.
pub fn tool_name_in(text: &str) -> Option<String> {
    let found = CAPABILITY_KEY.as_ref()?.captures(text)?;
    serde_json::from_str(found.get(1)?.as_str()).ok()
}

fn capabilities_in(text: &str) -> Result<Found> {
    let text = &without_event_framing(text);
    let mut found = Found::default();
    if json::is_lines(text) {
        add_lines(text, &mut found);
    } else {
        let wanted = "Give the MCP server itself, or its tools/list reply as JSON.";
        found.add(
            or_name_the_format(json::parse_rounding(text, 1), text, wanted)?,
            "",
        );
    }
    if found.is_full() {
        return Err(too_many());
    }
    Ok(found)
}

/// In JSON Lines, a bad line costs only itself.
fn add_lines(text: &str, found: &mut Found) {
    for (number, line) in json::data_lines(text) {
        if found.is_full() {
            return;
        }
        match json::parse_rounding(line, number) {
            Ok(value) => found.add(value, &format!("line {number}")),
            Err(problem) => found.problems.push(problem),
        }
    }
}

fn origin_of(path: &Path) -> Origin {
    // An origin is stored as JSON in order to open the file again, which rules out a pipe, and a
    // path that is not UTF-8.
    let file = fs::canonicalize(path)
        .ok()
        .filter(|file| path != STDIN && file.is_file() && file.to_str().is_some());
    Origin::new(label(path), file.map_or(Address::Unknown, Address::File))
}

/// In a folder, a bad file costs only itself.
fn load_folder(folder: &Path, loaded: &mut Loaded) -> Result<()> {
    for file in json_files(folder)? {
        if is_own_file(&file) {
            continue;
        }
        let origin = Origin {
            is_found_in_folder: true,
            ..origin_of(&file)
        };
        match read_with(&file, capabilities_in) {
            Ok(found) => loaded.add(found, origin),
            Err(problem) => loaded.problems.push(problem),
        }
        if loaded.tools.len() > MAX_CAPABILITIES {
            return Err(too_many().at(label(folder)));
        }
    }
    Ok(())
}

pub(super) fn load_path(path: &Path) -> Result<Loaded> {
    let mut loaded = Loaded::default();
    if path != STDIN && path.is_dir() {
        load_folder(path, &mut loaded)?;
        if loaded.tools.is_empty() && loaded.problems.is_empty() && review_files(path).is_ok() {
            return Err(problem!("holds saved reviews, and no tools")
                .at(label(path))
                .next("Give the tools' file or server first, and then the reviews."));
        }
    } else {
        let found =
            read_with(path, capabilities_in).map_err(|problem| as_a_program(problem, path))?;
        loaded.add(found, origin_of(path));
    }
    loaded.or_fail(&label(path))
}

/// A server's command is taken for a file if the `--` before it is forgotten.
fn as_a_program(problem: Problem, path: &Path) -> Problem {
    const PROGRAM_MARKS: [&[u8]; 2] = [b"#!", b"\x7fELF"];
    let start = path.is_file().then(|| read_bytes(path).ok()).flatten();
    if !start.is_some_and(|start| PROGRAM_MARKS.iter().any(|mark| start.starts_with(mark))) {
        return problem;
    }
    problem!("this is a program, and not a list of tools")
        .at(label(path))
        .next("To start it as a server, put -- before it.")
}

/// The calls that come with a bundled example. No other tool has any.
pub fn bundled_calls(tool: &Tool) -> Vec<RecordedCall> {
    if tool.origin.address != Address::Examples {
        return Vec::new();
    }
    let mut calls = RecordedCall::read_all(EXAMPLE_CALLS).unwrap_or_default();
    calls.retain(|call| call.is_of(&tool.capability));
    calls
}

pub(super) fn examples() -> Result<Loaded> {
    let origin = Origin::new(Local::Examples.label(), Address::Examples);
    let mut loaded = Loaded::default();
    for text in EXAMPLES {
        loaded.add(capabilities_in(text)?, origin.clone());
    }
    Ok(loaded)
}

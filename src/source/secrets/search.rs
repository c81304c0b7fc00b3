//! Finds secrets in text, however they are escaped.

use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;

use aho_corasick::AhoCorasick;

use super::escapes::{escaped_offsets, unescape};
use super::find::SHORTEST;

/// How many layers of escapes are undone. A URL in JSON in a JSON string has three.
const MOST_LAYERS: usize = 6;
/// A secret that was cut short is still found if this many of its bytes are left.
const START_LENGTH: usize = 12;
const MARKS_OF_A_CUT: [&str; 2] = ["…", "..."];

#[derive(Default)]
pub struct Searcher {
    forms: Vec<Vec<u8>>,
    /// Finds the start of each form. None if there are no secrets.
    starts: Option<AhoCorasick>,
}

impl Searcher {
    pub fn new<'a>(secrets: impl Iterator<Item = &'a String>) -> Self {
        let forms: BTreeSet<Vec<u8>> = secrets.flat_map(|secret| forms_of(secret)).collect();
        let forms = Vec::from_iter(forms);
        let starts = forms
            .iter()
            .map(|form| &form[..form.len().min(START_LENGTH)]);
        // Building fails only for gigabytes of patterns.
        let starts = (!forms.is_empty()).then(|| AhoCorasick::new(starts).ok());
        Self {
            starts: starts.flatten(),
            forms,
        }
    }

    /// The places of the secrets, in order and apart from each other.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let whole_characters = |span: Range<usize>| {
            text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end)
        };
        let spans = self.spans_in_layers(text.as_bytes(), MOST_LAYERS);
        merged(spans.into_iter().map(whole_characters).collect())
    }

    fn spans_in_layers(&self, text: &[u8], layers: usize) -> Vec<Range<usize>> {
        let Some(starts) = &self.starts else {
            return Vec::new();
        };
        let found = starts.find_overlapping_iter(text).filter_map(|start| {
            let length = matched_length(&text[start.start()..], &self.forms[start.pattern()])?;
            Some(start.start()..start.start() + length)
        });
        let mut spans = Vec::from_iter(found);
        if layers > 0
            && let Some(plain) = unescape(text)
        {
            let mut offset = escaped_offsets(text);
            let inner = self.spans_in_layers(&plain, layers - 1).into_iter();
            spans.extend(inner.map(|span| offset(span.start)..offset(span.end)));
        }
        merged(spans)
    }
}

/// What a secret can look like once the escapes in a text are undone.
fn forms_of(secret: &str) -> impl Iterator<Item = Vec<u8>> {
    // Python writes `é` as the one byte `\xe9`, and a URL's query has `+` for a space. SQL and shells
    // each have a way to write a quote.
    let as_python_does = |c: char| u8::try_from(c).map_or(c.to_string().into(), |byte| vec![byte]);
    let written: [Vec<u8>; 5] = [
        secret.into(),
        secret.chars().flat_map(as_python_does).collect(),
        secret.replace(' ', "+").into(),
        secret.replace('\'', "''").into(),
        secret.replace('\'', r"'\''").into(),
    ];
    // A part of the secret itself may look like an escape, and is then undone with the rest.
    let layers = |form| successors(Some(form), |form: &Vec<u8>| unescape(form)).take(MOST_LAYERS);
    let forms = written.into_iter().flat_map(layers);
    forms.filter(|form| form.len() >= SHORTEST)
}

/// None unless the text starts with the whole secret, or with one that was cut short.
fn matched_length(text: &[u8], secret: &[u8]) -> Option<usize> {
    let length = text.iter().zip(secret).take_while(|(a, b)| a == b).count();
    let follows = |mark: &&str| text[length..].starts_with(mark.as_bytes());
    (length == secret.len() || MARKS_OF_A_CUT.iter().any(follows)).then_some(length)
}

/// Spans that overlap become one, so that no end of either secret is left showing.
pub fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    spans
}

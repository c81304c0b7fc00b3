//! The little English grammar that reading a name takes.

/// `stopped` of `stop`, `resolved` of `resolve`, `copied` of `copy`.
pub fn is_past_tense(word: &str, verb: &str) -> bool {
    /// Shorter words in a tool's name, such as `re` and `to`, are not taken for verbs.
    const MIN_VERB_LENGTH: usize = 3;
    if verb.len() < MIN_VERB_LENGTH {
        return false;
    }
    if let Some(stem) = verb.strip_suffix('y')
        && word.strip_prefix(stem) == Some("ied")
    {
        return true;
    }
    let Some(ending) = word.strip_prefix(verb) else {
        return false;
    };
    let is_doubled_letter = |letter: &str| letter.len() == 1 && verb.ends_with(letter);
    ending == "d" || ending == "ed" || ending.strip_suffix("ed").is_some_and(is_doubled_letter)
}

pub fn last_part(text: &str, separator: char) -> &str {
    text.rsplit(separator).next().unwrap_or_default()
}

/// Past participles that do not end in `ed`.
const IRREGULAR_PARTICIPLES: &[&str] = &[
    "written",
    "rewritten",
    "overwritten",
    "built",
    "rebuilt",
    "taken",
    "undone",
    "kept",
    "made",
    "paid",
    "sold",
    "bought",
    "put",
];

pub fn is_participle(word: &str) -> bool {
    /// Shorter words, such as `red` and `bed`, only happen to end so.
    const MIN_LENGTH: usize = 5;
    let is_regular = word.len() >= MIN_LENGTH && word.ends_with("ed") && !word.ends_with("eed");
    is_regular || IRREGULAR_PARTICIPLES.contains(&word)
}

//! A flag's name, taken apart.

use super::grammar::last_part;
use super::words;

/// Beginnings that add nothing to a name: `was_found` says what `found` does.
const AUXILIARIES: &[&str] = &["is", "was", "were", "has", "have", "had", "did", "are"];

pub struct FlagName<'a> {
    /// In snake case, and without its auxiliary.
    pub stem: &'a str,
    first_word: &'a str,
    pub last_word: &'a str,
}

impl<'a> FlagName<'a> {
    /// Gives `None` for a name without letters or digits.
    pub fn of(snake_name: &'a str) -> Option<Self> {
        let stem = match snake_name.split_once('_') {
            Some((first_word, rest)) if AUXILIARIES.contains(&first_word) => rest,
            _ => snake_name,
        };
        Some(Self {
            stem,
            first_word: stem.split('_').next().filter(|word| !word.is_empty())?,
            last_word: last_part(stem, '_'),
        })
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.stem.split('_').any(|word| words.contains(&word))
    }

    /// Only whole words count, and `user_not_found` does not end in the good news `found`.
    pub fn ends_in(&self, ending: &str) -> bool {
        let Some(before) = self.stem.strip_suffix(ending) else {
            return false;
        };
        let word_before = before.strip_suffix('_').map(|words| last_part(words, '_'));
        before.is_empty() || word_before.is_some_and(|word| !matches!(word, "not" | "no"))
    }

    pub fn is_setting(&self) -> bool {
        words::SETTING_BEGINNINGS.contains(&self.first_word) || self.has_any(words::LINKING_WORDS)
    }
}

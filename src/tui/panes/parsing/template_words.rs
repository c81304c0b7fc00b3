//! The words of a template that is being written. A person marks them, to make a field of them.

use std::ops::Range;
use std::sync::LazyLock;

use crossterm::event::{KeyCode, KeyEvent};
use tui_input::InputRequest;

use crate::matching::Pattern;
use crate::tui::dialogs::{Prompt, typed_character};

/// A brace that stands for itself, a field, or a word. A file's name or an address is one word.
pub static PLAIN_WORDS: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(r"\{\{|(?P<field>\{[^{}]*\})|(?P<word>[\w/~$-]+(?:[.@+'][\w/~-]+)*)")
});

/// All ranges are of bytes.
pub struct TemplateWords {
    words: Vec<Range<usize>>,
    /// Where each field starts, and then where the template ends.
    stops: Vec<usize>,
}

impl TemplateWords {
    /// `parts` has the groups `field` and `word`, and maybe `list` for words that go together.
    /// What it matches outside them is passed over.
    pub fn of(template: &str, parts: &Pattern) -> Self {
        let (mut words, mut stops) = (Vec::new(), Vec::new());
        for part in parts.regex().captures_iter(template) {
            let word = part
                .name("word")
                .or(part.name("list"))
                .filter(|word| word.as_str().contains(char::is_alphanumeric));
            words.extend(word.map(|word| word.range()));
            stops.extend(part.name("field").map(|field| field.start()));
        }
        stops.push(template.len());
        Self { words, stops }
    }

    /// The first word from this place on, or else the first of all.
    pub fn after(&self, place: usize) -> Option<Range<usize>> {
        let next = self.words.iter().find(|word| word.start >= place);
        next.or(self.words.first()).cloned()
    }

    /// The last word up to this place, or else the last of all.
    pub fn before(&self, place: usize) -> Option<Range<usize>> {
        let previous = self.words.iter().rfind(|word| word.end <= place);
        previous.or(self.words.last()).cloned()
    }

    fn with_one_more(&self, marked: Range<usize>) -> Range<usize> {
        let next = self.neighbours(&marked).find(|word| word.end > marked.end);
        marked.start..next.map_or(marked.end, |word| word.end)
    }

    /// None if only one word is marked.
    fn with_one_less(&self, marked: Range<usize>) -> Option<Range<usize>> {
        let shorter = self
            .neighbours(&marked)
            .filter(|word| word.end < marked.end)
            .last()?;
        Some(marked.start..shorter.end)
    }

    /// Up to the end of the line, or to the last word before the next field.
    fn with_the_rest(&self, marked: Range<usize>) -> Range<usize> {
        let stop = self.stop_after(&marked);
        if self.stops.last() == Some(&stop) {
            return marked.start..stop;
        }
        marked.start
            ..self
                .neighbours(&marked)
                .last()
                .map_or(marked.end, |word| word.end)
    }

    /// The marked words, and those between them and the next field.
    fn neighbours(&self, marked: &Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        let (start, stop) = (marked.start, self.stop_after(marked));
        self.words
            .iter()
            .filter(move |word| word.start >= start && word.end <= stop)
    }

    fn stop_after(&self, marked: &Range<usize>) -> usize {
        self.stops
            .iter()
            .copied()
            .find(|stop| *stop >= marked.end)
            .unwrap_or(marked.end)
    }
}

impl Prompt {
    /// Moves the mark, if the key is one that does.
    pub fn move_mark(&mut self, key: KeyCode, parts: &Pattern) -> bool {
        let words = TemplateWords::of(self.text(), parts);
        let cursor = self.split_at_cursor().0.len();
        let next = match (key, self.marked.clone()) {
            (KeyCode::Tab, _) => words.after(cursor),
            (KeyCode::BackTab, marked) => {
                words.before(marked.map_or(cursor, |marked| marked.start))
            }
            (KeyCode::Right, Some(marked)) => Some(words.with_one_more(marked)),
            (KeyCode::Left, Some(marked)) => words.with_one_less(marked),
            (KeyCode::End, Some(marked)) => Some(words.with_the_rest(marked)),
            _ => None,
        };
        next.map(|range| self.mark(range)).is_some()
    }

    pub fn mark_first(mut self, parts: &Pattern) -> Self {
        let first = TemplateWords::of(self.text(), parts).after(0);
        first.into_iter().for_each(|word| self.mark(word));
        self
    }

    /// A letter that is typed over a mark starts a field's name, between `opening` and `closing`.
    pub fn start_field(&mut self, key: KeyEvent, opening: &str, closing: &str) {
        if self.marked.is_some() && typed_character(key).is_some_and(char::is_alphanumeric) {
            self.insert(&format!("{opening}{closing}"));
            closing
                .chars()
                .for_each(|_| _ = self.input.handle(InputRequest::GoToPrevChar));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_goes_from_word_to_word_and_never_takes_a_field() {
        let line = "- café.txt:12 at 10:30 {who} {{x}} said hi!";
        let words = TemplateWords::of(line, &PLAIN_WORDS);
        let first = words.after(0).unwrap();
        assert_eq!(&line[first.clone()], "café.txt");
        assert_eq!(&line[words.with_one_more(first.clone())], "café.txt:12");
        let rest = words.with_the_rest(first.clone());
        assert_eq!(&line[rest.clone()], "café.txt:12 at 10:30");
        assert_eq!(words.with_one_more(rest.clone()), rest);
        assert_eq!(
            &line[words.with_one_less(rest.clone()).unwrap()],
            "café.txt:12 at 10"
        );
        assert_eq!(words.with_one_less(first.clone()), None);

        let after_the_field = words.after(rest.end).unwrap();
        assert_eq!(&line[after_the_field.clone()], "x");
        assert_eq!(
            &line[words.with_the_rest(words.after(after_the_field.end).unwrap())],
            "said hi!"
        );
        assert_eq!(words.after(line.len()), Some(first));
        assert_eq!(&line[words.before(0).unwrap()], "hi");
    }
}

//! The first edition's evidence that a boolean is a control flag. It is frozen like its words.

mod words;

use super::grammar::{is_past_tense, last_part};
use super::{FlagClue, NameFamily, reading};
use crate::hints::candidates::FieldInContext;
use crate::text::snake_case;

/// In a larger object, `has_comments` is one attribute among many and not the answer to the call.
const MAX_ANSWER_MEMBERS: usize = 12;

/// Tries the clues from the surest to the faintest.
pub(super) fn find_clue<'a>(context: &FieldInContext<'a>) -> Option<FlagClue<'a>> {
    let stem = without_auxiliary(context.snake_name);
    let spelling: String = letters(context.name).collect();
    let wherever_it_stands = known_name(context, &spelling)
        .or_else(|| configured_name(context, &spelling))
        .or_else(|| name_in_family(words::ANYWHERE, stem));
    if wherever_it_stands.is_some() {
        return wherever_it_stands;
    }
    // A flag that only repeats an option of the call says nothing new.
    if !context.describes_call || context.is_echo() || stem.is_empty() {
        return None;
    }
    name_in_family(words::IN_A_RESULT, stem)
        .or_else(|| named_after_tool(context, stem))
        .or_else(|| revealing_description(context, stem))
}

fn known_name(context: &FieldInContext, spelling: &str) -> Option<FlagClue<'static>> {
    if !context.is_top_level() && !context.describes_call {
        return None;
    }
    words::KNOWN.iter().find_map(|synonyms| {
        let name = synonyms
            .words
            .iter()
            .find(|name| is_spelled(name, spelling))?;
        Some(FlagClue::strong(
            synonyms.reading,
            name,
            "boolean with a control-like name",
        ))
    })
}

fn configured_name<'a>(context: &FieldInContext<'a>, spelling: &str) -> Option<FlagClue<'a>> {
    let configured = &context.subject.control_names;
    if !configured.iter().any(|name| is_spelled(name, spelling)) {
        return None;
    }
    // A name without letters or digits has no snake case.
    let own_name = match context.snake_name {
        "" => context.name,
        snake_name => snake_name,
    };
    let evidence = "boolean that your settings list as a control field";
    Some(FlagClue::strong(reading::WAITING, own_name, evidence))
}

fn name_in_family<'a>(families: &[NameFamily], stem: &'a str) -> Option<FlagClue<'a>> {
    let fits = |pattern: &&str| fits_pattern(stem, pattern);
    let family = families
        .iter()
        .find(|family| family.patterns.iter().any(fits))?;
    let evidence = format!("boolean with a name that speaks of {}", family.topic);
    Some(FlagClue::weak(family.reading, stem, evidence))
}

/// Finds `archived` in the result of `archive_note`, and `has_mail` in that of `get_mail`.
fn named_after_tool<'a>(context: &FieldInContext, stem: &'a str) -> Option<FlagClue<'a>> {
    let tool = snake_case(last_part(&context.subject.capability.name, '.'));
    if tool.split('_').any(|verb| is_past_tense(stem, verb)) {
        let evidence = "boolean that says whether the tool's own action took place";
        return Some(FlagClue::weak(reading::HOLDS, stem, evidence));
    }
    let answers_the_call = context.parent.member_count() <= MAX_ANSWER_MEMBERS
        && context.snake_name.starts_with("has_")
        && last_part(stem, '_') == last_part(&tool, '_');
    let evidence = "boolean that says whether there is any of what the tool fetches";
    answers_the_call.then(|| FlagClue::weak(reading::FOUND, stem, evidence))
}

/// Only the first sentence counts, because later ones often speak of other fields.
fn revealing_description<'a>(context: &FieldInContext, stem: &'a str) -> Option<FlagClue<'a>> {
    let description = context.field.node.description.as_deref()?;
    let first_sentence = description.split(". ").next()?.to_lowercase();
    words::PHRASES.iter().find_map(|synonyms| {
        let phrase = synonyms
            .words
            .iter()
            .find(|phrase| first_sentence.contains(**phrase))?;
        let evidence = format!("boolean whose description says \"{phrase}\"");
        Some(FlagClue::weak(synonyms.reading, stem, evidence))
    })
}

fn without_auxiliary(snake_name: &str) -> &str {
    words::AUXILIARIES
        .iter()
        .find_map(|auxiliary| snake_name.strip_prefix(auxiliary))
        .unwrap_or(snake_name)
}

fn fits_pattern(name: &str, pattern: &str) -> bool {
    if let Some(ending) = pattern.strip_prefix('*') {
        // `*_found` must not read `user_not_found` as good news.
        let is_negated = |before| matches!(last_part(before, '_'), "not" | "no");
        return name
            .strip_suffix(ending)
            .is_some_and(|before| !is_negated(before));
    }
    match pattern.strip_suffix('*') {
        Some(beginning) => name.starts_with(beginning),
        None => name == pattern,
    }
}

/// Letter case and word style do not matter: `has_more` is spelled as `HASMORE` is.
fn is_spelled(name: &str, spelling: &str) -> bool {
    letters(name).eq(spelling.chars())
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}

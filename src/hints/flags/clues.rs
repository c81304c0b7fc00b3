//! The evidence that a boolean is a control flag: its name, the members beside it, its description
//! and what the tool is for.

use super::families::{self, NameFamily};
use super::grammar::{is_participle, is_past_tense, last_part};
use super::name::FlagName;
use super::{FlagClue, reading, words};
use crate::hints::candidates::{FieldInContext, Nesting};
use crate::schema::JsonType;
use crate::text::snake_case;

/// A result with more members describes a thing, and faint signs in it are mostly attributes.
const MAX_SMALL_RESULT_MEMBERS: usize = 10;
/// A result with more members is a list of attributes or settings, where `backups_available` is
/// one of many. Only a name of one word counts there.
const MAX_MEMBERS_FOR_COMPOUNDS: usize = 20;

/// Tries the clues from the surest to the faintest.
pub(super) fn find_clue<'a>(context: &FieldInContext<'a>) -> Option<FlagClue<'a>> {
    known_name(context)
        .or_else(|| configured_name(context))
        .or_else(|| {
            let name = FlagName::of(context.snake_name)?;
            in_family(families::ANYWHERE, &name).or_else(|| clue_for_its_place(context, &name))
        })
}

fn known_name(context: &FieldInContext) -> Option<FlagClue<'static>> {
    if !context.is_top_level() && context.place != Nesting::Result {
        return None;
    }
    words::KNOWN.iter().find_map(|synonyms| {
        let mut names = synonyms.words.iter();
        let name = names.find(|name| are_spelled_alike(name, context.name))?;
        let evidence = "boolean with a control-like name";
        Some(FlagClue::strong(synonyms.reading, name, evidence))
    })
}

fn configured_name<'a>(context: &FieldInContext<'a>) -> Option<FlagClue<'a>> {
    let mut configured = context.analysis.control_names.iter();
    if !configured.any(|name| are_spelled_alike(name, context.name)) {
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

/// Letter case and word style do not matter: `has_more` is spelled as `HASMORE` is.
fn are_spelled_alike(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let letters = name.chars().filter(|c| c.is_alphanumeric());
        letters.flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// The fainter clues, which count only in some kinds of object.
fn clue_for_its_place<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    if context.place == Nesting::Detail {
        return named_after_parent(context, name);
    }
    if context.is_in_error {
        return in_family(families::OF_AN_ERROR, name);
    }
    if name.is_setting() {
        return None;
    }
    // Whether to go on steers the caller's loop, even where the caller said so itself.
    if let Some(clue) = continuation(context, name) {
        return Some(clue);
    }
    // A flag that only repeats an option of the call says nothing new.
    if context.is_echo() {
        return None;
    }
    let is_among_attributes = context.place == Nesting::ReturnedRecord
        || context.parent.member_count() > MAX_MEMBERS_FOR_COMPOUNDS && name.stem.contains('_');
    if is_among_attributes {
        let is_plain = !name.has_any(words::NEGATIONS);
        return in_family(families::OF_ANY_RESULT, name).filter(|_| is_plain);
    }
    negated(name)
        .or_else(|| limit_met(name))
        .or_else(|| has_content(context, name))
        .or_else(|| in_family(families::OF_ANY_RESULT, name))
        .or_else(|| in_family(families::OF_A_RESULT, name))
        .or_else(|| named_after_tool(context, name))
        .or_else(|| revealing_description(context, name))
        .or_else(|| event(context, name))
        .or_else(|| lone_answer(context, name))
}

/// Finds `sync.synced`: an object named after a step of the call, and whether that step took place.
fn named_after_parent<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    if !is_participle(name.stem) || is_state(context, name) {
        return None;
    }
    let step = snake_case(context.parent_path.last()?);
    let evidence = "boolean that says whether the step that it is named after took place";
    is_past_tense(name.stem, &step).then(|| FlagClue::weak(reading::HOLDS, name.stem, evidence))
}

fn continuation<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    if context.place != Nesting::Result
        || !name.has_any(words::CONTINUATIONS)
        || name.has_any(words::NEGATIONS)
    {
        return None;
    }
    let evidence = if words::CONTINUATION_ENDINGS.contains(&name.last_word)
        || context.snake_name.starts_with("has_")
    {
        "boolean with a name that speaks of more to come"
    } else if context.stands_beside(words::CURSORS) {
        "boolean that speaks of going on, beside a cursor"
    } else {
        return None;
    };
    Some(FlagClue::weak(reading::MORE, name.stem, evidence))
}

/// Finds `no_changes` and `already_member`. A negation turns the rest of the name round, so no
/// other clue may read it.
fn negated<'a>(name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    if !name.has_any(words::NEGATIONS) {
        return None;
    }
    let denies_trouble = words::FAULTS.contains(&name.last_word);
    let reading = if denies_trouble {
        reading::HOLDS
    } else {
        reading::EMPTY
    };
    let evidence = "boolean that says that something is lacking, or was so already";
    Some(FlagClue::weak(reading, name.stem, evidence))
}

/// Finds `quota_reached` and `hit_row_limit`.
fn limit_met<'a>(name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    let is_met = name.has_any(words::LIMITS) && name.has_any(words::LIMIT_VERBS);
    let evidence = "boolean that says whether a limit was met";
    is_met.then(|| FlagClue::weak(reading::CUT_SHORT, name.stem, evidence))
}

fn has_content<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    let asks = context.snake_name.starts_with("has_") && words::CONTENTS.contains(&name.stem);
    let evidence = "boolean that says whether the call found anything";
    asks.then(|| FlagClue::weak(reading::FOUND, name.stem, evidence))
}

fn in_family<'a>(families: &[NameFamily], name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    let family = families.iter().find(|family| family.has(name))?;
    let evidence = format!("boolean with a name that speaks of {}", family.topic);
    Some(FlagClue::weak(family.reading, name.stem, evidence))
}

/// Finds `archived` in the result of `archive_note`, and `has_mail` in that of `get_mail`.
fn named_after_tool<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    let tool = tool_name(context);
    if tool.split('_').any(|verb| is_past_tense(name.stem, verb)) {
        let evidence = "boolean that says whether the tool's own action took place";
        return Some(FlagClue::weak(reading::HOLDS, name.stem, evidence));
    }
    let answers_the_call = context.parent.member_count() <= MAX_SMALL_RESULT_MEMBERS
        && context.snake_name.starts_with("has_")
        && name.last_word == last_part(&tool, '_');
    let evidence = "boolean that says whether there is any of what the tool fetches";
    answers_the_call.then(|| FlagClue::weak(reading::FOUND, name.stem, evidence))
}

/// In snake case, and without a source id.
fn tool_name(context: &FieldInContext) -> String {
    snake_case(last_part(&context.analysis.capability.name, '.')).into_owned()
}

/// Only the first sentence counts, because later ones often speak of other fields.
fn revealing_description<'a>(
    context: &FieldInContext,
    name: &FlagName<'a>,
) -> Option<FlagClue<'a>> {
    let description = context.field.node.description.as_deref()?;
    let sentence = description.split(". ").next()?.to_lowercase();
    // What follows "false when" is what `false` means, so the phrases would be read the wrong way round.
    if sentence.starts_with("false when") || sentence.starts_with("false if") {
        let evidence = "boolean whose description says when it is false";
        return Some(FlagClue::weak(reading::HOLDS, name.stem, evidence));
    }
    let about_true = sentence.split("false").next()?;
    words::PHRASES.iter().find_map(|synonyms| {
        let phrase = synonyms
            .words
            .iter()
            .find(|phrase| about_true.contains(**phrase))?;
        let evidence = format!("boolean whose description says \"{}\"", phrase.trim_end());
        Some(FlagClue::weak(synonyms.reading, name.stem, evidence))
    })
}

/// A participle says that something took place. It is about this call if the result says little
/// else, or if the tool's description has its verb.
fn event<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    if !is_participle(name.last_word) || is_state(context, name) {
        return None;
    }
    let evidence = if context.parent.member_count() <= MAX_SMALL_RESULT_MEMBERS {
        "boolean in a small result that says whether something took place"
    } else if tool_describes_action(context, name.stem) {
        "boolean that says whether an action in the tool's description took place"
    } else {
        return None;
    };
    // `unmatched` and its like are the unusual case.
    let reading = if name.last_word.starts_with("un") {
        reading::EMPTY
    } else {
        reading::HOLDS
    };
    Some(FlagClue::weak(reading, name.stem, evidence))
}

/// Whether a participle says how a thing is, and not what happened to it: `is_closed`, or `closed`
/// described as "whether the shop is closed".
fn is_state(context: &FieldInContext, name: &FlagName) -> bool {
    let description = context.field.node.description.as_deref();
    context.snake_name.starts_with("is_")
        || words::ATTRIBUTES.contains(&name.last_word)
        || description.is_some_and(|text| text.contains(&format!(" is {}", name.last_word)))
}

fn tool_describes_action(context: &FieldInContext, participle: &str) -> bool {
    let description = context.analysis.capability.description.to_lowercase();
    let mut words = description.split(|c: char| !c.is_alphabetic());
    words.any(|verb| is_past_tense(participle, verb))
}

/// The only flag of a small result is its answer, if a question was asked or a reason is given.
fn lone_answer<'a>(context: &FieldInContext, name: &FlagName<'a>) -> Option<FlagClue<'a>> {
    if context.parent.member_count() > MAX_SMALL_RESULT_MEMBERS || !is_only_flag(context) {
        return None;
    }
    let is_attribute = words::ATTRIBUTES.contains(&name.last_word);
    let evidence = if tool_asks_a_question(context) {
        "boolean that answers the question that the tool asks"
    } else if !is_attribute && context.stands_beside(words::EXPLANATIONS) {
        "boolean that is the only one in a small result, beside a reason"
    } else {
        return None;
    };
    Some(FlagClue::weak(reading::HOLDS, name.stem, evidence))
}

fn is_only_flag(context: &FieldInContext) -> bool {
    let members = context.parent.members();
    members
        .filter(|(_, member)| member.types().is(JsonType::Boolean))
        .count()
        == 1
}

fn tool_asks_a_question(context: &FieldInContext) -> bool {
    tool_name(context)
        .split('_')
        .any(|word| words::QUESTION_VERBS.contains(&word))
}

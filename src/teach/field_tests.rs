//! What could tell one sample from the others, and how far each test can be trusted on the next.

use serde_json::{Number, Value};

use super::Preference;
use super::phrases::{EchoedWords, Phrase, phrases_in};
use super::sample::ReadSample;
use crate::hints::evidence::{is_empty_notice, is_named_as_a_status};
use crate::hints::{ToolAnalysis, names_a_failure};
use crate::matching::Test;
use crate::schema::{FieldPath, Start};
use crate::text::snake_case;

/// A field further in than this is about some part of the result.
const MAX_DEPTH: usize = 3;
const MAX_FIELDS: usize = 200;
/// A longer string is not offered as a whole, since nobody could read the rule.
const LONGEST_WHOLE_TEXT: usize = 60;
/// Last words of the names of values that differ from call to call, however it went.
const INCIDENTAL_ENDINGS: &[&str] = &[
    "id",
    "uuid",
    "name",
    "title",
    "at",
    "time",
    "timestamp",
    "ms",
    "seconds",
    "duration",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Condition {
    Holds(Test),
    IsAbsent,
    IsPresent,
}

/// Something that is true of one field of a sample.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldTest {
    pub source: FieldPath,
    pub condition: Condition,
}

pub struct RatedFieldTest {
    pub test: FieldTest,
    pub preference: Preference,
    /// It marks a sample that is shorter than those without it. A tool has one way to say that
    /// there is nothing, and many ways to say what there is.
    pub marks_the_briefest: bool,
}

/// How a test is rated before the other samples are looked at.
#[derive(Clone, Copy)]
enum FirstRating {
    Is(Preference),
    /// It is clear if it marks the briefest sample, and otherwise only this.
    ClearOr(Preference),
}

impl FieldTest {
    fn is_on(&self, sample: &ReadSample) -> bool {
        let value = sample.reading.get(&self.source);
        let value = value.as_deref().filter(|value| !value.is_null());
        match &self.condition {
            Condition::Holds(test) => value.is_some_and(|value| test.holds(value)),
            Condition::IsAbsent => value.is_none(),
            Condition::IsPresent => value.is_some(),
        }
    }
}

/// Finds the tests of `marked`, a sample that is to end in `outcome`.
pub struct TestFinder<'a, 'r> {
    analysis: &'a ToolAnalysis,
    marked: &'a ReadSample<'r>,
    outcome: &'a str,
    /// The samples that rules run on, apart from those that are named alike.
    others: Vec<&'a ReadSample<'r>>,
    echoed: EchoedWords,
    found: Vec<RatedFieldTest>,
}

impl<'a, 'r> TestFinder<'a, 'r> {
    pub fn new(
        analysis: &'a ToolAnalysis,
        marked: &'a ReadSample<'r>,
        outcome: &'a str,
        others: Vec<&'a ReadSample<'r>>,
    ) -> Self {
        Self {
            analysis,
            marked,
            outcome,
            others,
            echoed: EchoedWords::of(marked.sample),
            found: Vec::new(),
        }
    }

    pub fn find(mut self) -> Vec<RatedFieldTest> {
        let marked = self.marked;
        for path in self.paths() {
            match marked.reading.get(&path).as_deref() {
                None | Some(Value::Null) => self.add(
                    &path,
                    Condition::IsAbsent,
                    FirstRating::Is(Preference::Shape),
                ),
                Some(value) => self.add_for_value(&path, value),
            }
        }
        self.found
    }

    /// The fields that this sample or another one has, outermost first.
    fn paths(&self) -> Vec<FieldPath> {
        let mut paths = vec![
            Start::Parsed.whole(),
            Start::Text.whole(),
            FieldPath::root(),
        ];
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned().filter(|_| next < MAX_FIELDS) {
            next += 1;
            if let Some(field) = self
                .analysis
                .field(&path)
                .filter(|_| path.depth() < MAX_DEPTH)
            {
                let members = field.members().take(MAX_FIELDS);
                paths.extend(members.map(|(name, _)| path.child(name)));
            }
        }
        paths.truncate(MAX_FIELDS);
        paths.retain(|path| {
            !path.is_root()
                && !self.analysis.is_raw_content(path)
                && self.analysis.field(path).is_some()
        });
        paths
    }

    fn add_for_value(&mut self, path: &FieldPath, value: &Value) {
        let equals = Condition::Holds(Test::Equals(value.clone()));
        match value {
            // The whole result is empty, so there is nothing else that it could be about.
            _ if is_empty(value) && path.depth() == 0 => {
                self.add(path, equals, FirstRating::Is(Preference::Clear))
            }
            _ if is_empty(value) => self.add(path, equals, FirstRating::ClearOr(Preference::Shape)),
            Value::Bool(_) => self.add(path, equals, FirstRating::Is(Preference::Label)),
            Value::Number(number) => self.add_for_number(path, number),
            Value::String(text) => self.add_for_text(path, text),
            _ => {}
        }
        if !self.others.is_empty() {
            self.add(
                path,
                Condition::IsPresent,
                FirstRating::Is(Preference::Shape),
            );
        }
    }

    fn add_for_number(&mut self, path: &FieldPath, number: &Number) {
        let Some(own) = number.as_f64().filter(|_| !is_incidental(path)) else {
            return;
        };
        let equals = Condition::Holds(Test::Equals(number.clone().into()));
        if own == 0.0 {
            return self.add(path, equals, FirstRating::ClearOr(Preference::Label));
        }
        let others = self.others.iter();
        let numbers = others.filter_map(|other| other.reading.get(path)?.as_f64());
        let comparisons: Vec<Test> = numbers.filter_map(|other| comparison(own, other)).collect();
        for test in comparisons {
            self.add(
                path,
                Condition::Holds(test),
                FirstRating::Is(Preference::Size),
            );
        }
        self.add(path, equals, FirstRating::Is(Preference::Particular));
    }

    fn add_for_text(&mut self, path: &FieldPath, text: &str) {
        let equals = Condition::Holds(Test::Equals(text.into()));
        if path.depth() > 0 && is_incidental(path) {
            return;
        }
        if self.is_label(text) {
            return self.add(path, equals, FirstRating::Is(Preference::Label));
        }
        // The words of a text that parses are its data, which the parsed fields tell better.
        let is_data =
            path.is_whole(Start::Text) && self.marked.reading.get(&Start::Parsed.whole()).is_some();
        if !is_data {
            for phrase in phrases_in(text, &self.echoed) {
                let rating = self.first_rating(phrase, path, text);
                self.add(path, Condition::Holds(phrase.test()), rating);
            }
        }
        if text.chars().nth(LONGEST_WHOLE_TEXT).is_none() {
            let has_no_words = !text.contains(char::is_alphanumeric);
            let rating = if has_no_words && !is_data {
                FirstRating::ClearOr(Preference::Phrase)
            } else {
                FirstRating::Is(Preference::Particular)
            };
            self.add(path, equals, rating);
        }
    }

    /// One word, such as `queued` or `NOT_FOUND`, that was not an argument.
    fn is_label(&self, text: &str) -> bool {
        text.chars()
            .all(|c| c.is_alphabetic() || c == '_' || c == '-')
            && text.chars().nth(LONGEST_WHOLE_TEXT).is_none()
            && !self.echoed.has(text)
    }

    fn first_rating(&self, phrase: Phrase, path: &FieldPath, text: &str) -> FirstRating {
        let is_outcome = |word: &str| word.eq_ignore_ascii_case(self.outcome);
        let is_template = self.others.iter().any(|other| {
            let value = other.reading.get(path);
            let other_text = value.as_deref().and_then(Value::as_str);
            other_text.is_some_and(|other_text| phrase.is_template_of(other_text))
        });
        let opens_a_message =
            phrase.opens_the_text && (self.marked.looks_failed || is_empty_notice(text));
        if opens_a_message {
            FirstRating::Is(Preference::Clear)
        } else if phrase.is_notice() && !is_template {
            FirstRating::ClearOr(Preference::Phrase)
        } else if phrase.words().any(is_outcome) {
            FirstRating::Is(Preference::Label)
        } else if is_template || !phrase.opens_the_text && phrase.words().count() == 1 {
            FirstRating::Is(Preference::Particular)
        } else {
            FirstRating::Is(Preference::Phrase)
        }
    }

    /// A test that every sample has says nothing, and is passed over.
    fn add(&mut self, path: &FieldPath, condition: Condition, rating: FirstRating) {
        let test = FieldTest {
            source: path.clone(),
            condition,
        };
        let mut without_it = self.others.clone();
        without_it.retain(|other| !test.is_on(other));
        if without_it.is_empty() && !self.others.is_empty() {
            return;
        }
        without_it.retain(|other| !other.looks_failed);
        let shortest = without_it.iter().map(|other| other.length).min();
        let marks_the_briefest = shortest.is_some_and(|length| self.marked.length < length);
        let is_status = path.last().is_some_and(is_named_as_a_status)
            && matches!(
                test.condition,
                Condition::Holds(Test::Equals(_) | Test::Ge(_) | Test::Gt(_))
            )
            && (self.marked.looks_failed || names_a_failure(self.outcome));
        let preference = match rating {
            _ if is_status => Preference::Status,
            FirstRating::ClearOr(_) if marks_the_briefest => Preference::Clear,
            FirstRating::ClearOr(preference) | FirstRating::Is(preference) => preference,
        };
        self.found.push(RatedFieldTest {
            test,
            preference,
            marks_the_briefest,
        });
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

fn is_incidental(path: &FieldPath) -> bool {
    let name = snake_case(path.last().unwrap_or_default());
    INCIDENTAL_ENDINGS.contains(&name.rsplit('_').next().unwrap_or_default())
}

/// A comparison that holds for `own` and not for `other`, with a round bound where there is one.
fn comparison(own: f64, other: f64) -> Option<Test> {
    if own > other && other == 0.0 {
        Some(Test::Gt(0.into()))
    } else if own > other {
        round_bound(other, own).map(Test::Ge)
    } else if own < other {
        round_bound(own, other).map(Test::Lt)
    } else {
        None
    }
}

/// `high` with as many digits zeroed as leaves it above `low`: 400 for 200 and 404.
fn round_bound(low: f64, high: f64) -> Option<Number> {
    const MOST_ZEROS: i32 = 12;
    let steps = (0..=MOST_ZEROS).rev().map(|zeros| 10_f64.powi(zeros));
    let mut rounded = steps.map(|step| (high / step).floor() * step);
    match rounded.find(|bound| *bound > low) {
        Some(bound) => Some((bound as i64).into()),
        None => Number::from_f64(high),
    }
}

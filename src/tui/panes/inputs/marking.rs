//! An argument while its template is made by example: the person types a name over each part that varies.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use crate::building::{
    ArgumentTemplate, NewInput, NewInputs, Quote, escape_braces, looks_like_a_template,
};
use crate::hints::quoting_for;
use crate::json;
use crate::json::compact;
use crate::matching::Pattern;
use crate::problem::{Result, problem};
use crate::review::{Input, Review};
use crate::schema::JsonType;
use crate::tui::panes::parsing::template_words::PLAIN_WORDS;
use crate::tui::state::CatalogEntry;

/// Only a literal can be a value, so names, keywords and comments are passed over.
static SQL_LITERALS: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(
        r#"(?ix) --.* | /\*(?s:.*?)\*/ | "[^"]*" | \{\{ | (?P<field>\{[^{}]*\})
        | \bin\s*\(\s*(?P<list>(?:'[^']*'|[-\d.,\s])+)\)
        | (?P<word>'(?:[^']|'')*' | \b(?:true|false)\b | -?\b\d[\d.]*\b) | \w+"#,
    )
});
static SHELL_WORDS: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(
        r#"(?:^|[|;&])\s*[^\s|;&]+|\{\{|(?P<field>\{[^{}]*\})|\s-[\w-]*=?|(?P<word>(?:'[^']*'|"[^"]*"|[^\s'"{}|;&<>])+)"#,
    )
});
static ADDRESS_PARTS: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(
        r"^[^/]*//[^/?#]*|\{\{|(?P<field>\{[^{}]*\})|[?&][^=&{]*=|(?P<word>[^/?&#{}]+)",
    )
});
static JSON_VALUES: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::built_in(
        r#""(?:[^"\\]|\\.)*":|(?P<field>"\{[^{}"]*\}")|(?P<word>"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|true|false)"#,
    )
});

#[derive(Clone)]
pub struct Marking {
    /// The tool's name for the argument.
    pub input: String,
    /// As the tool was called with it.
    example: Option<Value>,
    /// Anything but a string is shown as JSON.
    pub is_json: bool,
    pub quote: Quote,
}

/// What the marks so far come to.
pub struct Marked {
    pub review: Review,
    pub template: ArgumentTemplate,
    /// What was marked, by the names typed over it.
    pub examples: Map<String, Value>,
}

impl Marking {
    /// Also gives the text to start from: the template that there is, or else the example.
    pub fn new(input: &str, example: Option<Value>, entry: &CatalogEntry) -> (Self, String) {
        let (start, quote) = match entry.review.inputs.get(input) {
            Some(Input::Built(built)) => (Some(built.template.clone()), built.quote),
            Some(Input::Pin(pin)) if looks_like_a_template(pin) => (Some(pin.clone()), None),
            _ => (example.as_ref().map(escape_braces), None),
        };
        let field = entry.analysis.inputs.root().member(input);
        let takes_text = field.is_some_and(|field| field.types().has(JsonType::String));
        let is_json = start
            .as_ref()
            .map_or(!takes_text, |start| !start.is_string());
        let text = start
            .map(|start| {
                start
                    .as_str()
                    .map_or_else(|| compact(&start), str::to_owned)
            })
            .unwrap_or_default();
        let marking = Self {
            input: input.to_owned(),
            example,
            is_json,
            quote: quote.unwrap_or_else(|| quoting_for(input, &text)),
        };
        (marking, text)
    }

    /// What Tab goes through.
    pub fn parts(&self) -> &'static Pattern {
        match self.quote {
            _ if self.is_json => &JSON_VALUES,
            Quote::Sql => &SQL_LITERALS,
            Quote::Shell => &SHELL_WORDS,
            Quote::Url => &ADDRESS_PARTS,
            Quote::None => &PLAIN_WORDS,
        }
    }

    pub fn with_next_quote(&self, by: usize) -> Self {
        let position = Quote::ALL.iter().position(|quote| *quote == self.quote);
        Self {
            quote: Quote::ALL[(position.unwrap_or_default() + by) % Quote::ALL.len()],
            ..self.clone()
        }
    }

    pub fn read(&self, text: &str, entry: &CatalogEntry) -> Result<Marked> {
        let mut template = ArgumentTemplate {
            template: if self.is_json {
                json::parse(text)?
            } else {
                text.into()
            },
            quote: None,
        };
        template.quote = template.needs_quoting().then_some(self.quote);
        let mut review = entry.review.clone();
        let examples = self.examples_for(&template, &review.new_inputs);
        for name in template.fields() {
            let suggested = || NewInput::like(examples.get(name).unwrap_or(&Value::Null));
            review
                .new_inputs
                .entry(name.to_owned())
                .or_insert_with(suggested);
        }
        template.check(&review.new_inputs)?;
        if template.fields().next().is_none() {
            return Err(problem!("nothing varies yet")
                .next("Type a name over the marked part, or press Tab to mark another."));
        }
        review.shape_input(&self.input, Some(Input::Built(template.clone())));
        let inputs = entry.analysis.inputs.root().members();
        let mut passed = inputs.filter_map(|(own, _)| review.exposed(own));
        if let Some(taken) = passed.find(|name| review.new_inputs.contains_key(*name)) {
            return Err(
                problem!("the tool has an input named {taken}").next("Choose another name.")
            );
        }
        Ok(Marked {
            review,
            template,
            examples,
        })
    }

    fn examples_for(&self, template: &ArgumentTemplate, known: &NewInputs) -> Map<String, Value> {
        let example = self.example.as_ref();
        example
            .and_then(|example| template.values_in(example, known))
            .unwrap_or_default()
    }
}

impl Marked {
    /// The argument for a trial value of each new input. A string has a quote in it, to show what becomes of that.
    pub fn trial(&self) -> (Map<String, Value>, Result<Value>) {
        let trial = |name: &str| {
            let input = self.review.new_inputs.get(name)?;
            let value = match self.examples.get(name) {
                _ if input.json_type() == JsonType::String => "O'Hara & Co".into(),
                Some(example) => example.clone(),
                None => input.made_up_value(),
            };
            Some((name.to_owned(), value))
        };
        let values = self.template.fields().filter_map(trial).collect();
        let argument = self.template.fill(&values);
        (values, argument)
    }
}

//! What a wrapper returns of a tool's text: the text itself, or the data that is parsed from it.

use super::Editor;
use crate::capability::CONTENT;
use crate::hints::ToolAnalysis;
use crate::review::{Extract, Output, Review};
use crate::schema::{Field, FieldPath, JsonType, Start};
use crate::text::snake_case;

/// Words with these endings are no plurals, as `status`, `address` and `analysis` are not.
const SINGULAR_ENDINGS: [&str; 3] = ["us", "ss", "is"];

/// A name for the parsed data that says more than `parsed` does.
fn name_for_parsed(analysis: &ToolAnalysis) -> String {
    let parsed = analysis.field(&Start::Parsed.whole());
    let Some(list) = parsed.filter(|field| field.types().is(JsonType::Array)) else {
        return "data".to_owned();
    };
    let tool_name = snake_case(&analysis.capability.name);
    let last_word = tool_name.rsplit('_').next().unwrap_or_default();
    if is_plural(last_word) {
        last_word.to_owned()
    } else if list.items().is_some_and(is_flat_record) {
        "rows".to_owned()
    } else {
        "items".to_owned()
    }
}

fn is_plural(word: &str) -> bool {
    // `ls` and `ps` are commands.
    word.len() > 3
        && word.ends_with('s')
        && !SINGULAR_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

fn is_flat_record(item: Field) -> bool {
    item.member_count() > 0 && item.members().all(|(_, member)| !member.is_nested())
}

/// Whether the output returns, as one string, what is parsed from `source`.
fn returns_unparsed(analysis: &ToolAnalysis, output: &Output, source: &FieldPath) -> bool {
    let is_the_text = output.extract.is_some() && analysis.is_raw_content(&output.source);
    !output.is_computed() && output.source == *source
        || is_the_text && source.start() == Start::Text
}

impl Output {
    /// As the checklist proposes it: raw content as text, and anything else whole.
    pub fn proposed(analysis: &ToolAnalysis, source: FieldPath) -> Self {
        let is_parsed = source.is_whole(Start::Parsed);
        Self {
            rename: is_parsed.then(|| name_for_parsed(analysis)),
            extract: analysis.is_raw_content(&source).then_some(Extract::Text),
            ..Self::whole(source)
        }
    }
}

impl Editor<'_> {
    /// Takes back what was decided about raw content, in whichever form it was kept.
    pub fn reopen_content(&mut self) {
        for form in [Start::Parsed.whole(), Start::Text.whole()] {
            self.take_back_within(&form);
        }
        self.reopen_output(&FieldPath::of(CONTENT));
        // An empty list would say that nothing is to be returned, which is an answer.
        self.review.outputs.take_if(|outputs| outputs.is_empty());
    }

    /// Returns the parsed data in place of the string that it comes from, if that is returned.
    /// `analysis` has the fields that the parse brings.
    pub fn keep_parsed_for_its_source(&mut self) {
        let Some(source) = self.review.parse.as_ref().map(|parse| parse.source.clone()) else {
            return;
        };
        let mut outputs = self.review.kept(self.analysis);
        let is_parsed = |output: &Output| output.source.start() == Start::Parsed;
        if outputs.iter().any(is_parsed) {
            return;
        }
        let is_unparsed = |output: &&mut Output| returns_unparsed(self.analysis, output, &source);
        let Some(unparsed) = outputs.iter_mut().find(is_unparsed) else {
            return;
        };
        // `text` would be a false name for data. Any other was the tool's or the person's choice.
        let name = match unparsed.name() {
            "text" => name_for_parsed(self.analysis),
            name => name.to_owned(),
        };
        let old_source = unparsed.source.clone();
        let parsed = Output {
            rename: Some(name),
            ..Output::whole(Start::Parsed.whole())
        };
        self.replace_outputs(
            &old_source,
            |old| old.source == old_source && !old.is_computed(),
            vec![parsed],
        );
    }

    /// The reverse, for when parsing stops. Raw content is asked about again.
    pub(super) fn keep_source_for_parsed(&mut self, source: &FieldPath) {
        let parsed = Start::Parsed.whole();
        let mut outputs = self.review.outputs.iter().flatten();
        if !outputs.any(|output| parsed.covers(&output.source)) {
            return;
        }
        let mut string = Vec::new();
        let is_a_field = source.start() == Start::Output && self.analysis.field(source).is_some();
        if is_a_field && self.review.output_at(self.analysis, source).is_none() {
            string.push(Output::whole(source.clone()));
        }
        self.replace_outputs(&parsed, |old| parsed.covers(&old.source), string);
        if self.analysis.capability.returns_raw_content() {
            self.review.outputs.take_if(|outputs| outputs.is_empty());
        }
    }
}

/// The field that the question about `path` is answered with. For raw content that is the form
/// in which it is kept, or else the parsed data if there is any.
pub fn field_to_keep(review: &Review, analysis: &ToolAnalysis, path: &FieldPath) -> FieldPath {
    if !analysis.is_raw_content(path) {
        return path.clone();
    }
    let is_kept = |form: &FieldPath| {
        let mut outputs = review.outputs.iter().flatten();
        outputs.any(|output| form.covers(&output.source) && !(form == path && output.is_computed()))
    };
    let forms = [Start::Parsed.whole(), Start::Text.whole(), path.clone()];
    match forms.into_iter().find(is_kept) {
        Some(form) => form,
        None if review.parse.is_some() => Start::Parsed.whole(),
        None => path.clone(),
    }
}

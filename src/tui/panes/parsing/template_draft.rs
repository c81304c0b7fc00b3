//! A template that is being taught by example, and the texts that it is tried on.

use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use crate::capability::Parse;
use crate::parse::{
    Excerpt, FittedLine, LineFit, Options, Template, fit_lines, is_remark, templates_for,
};
use crate::problem::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TemplateUse {
    Record,
    Skip,
}

#[derive(Debug, Clone)]
pub struct TemplateDraft {
    /// With the templates that have been accepted so far.
    pub parse: Parse,
    pub purpose: TemplateUse,
    /// The line of a text that the person types over.
    pub line: String,
    /// The texts of the samples, the selected one first.
    texts: Vec<Arc<str>>,
}

/// What the templates make of the texts.
#[derive(Default)]
pub struct Fit {
    pub records: Vec<Value>,
    pub skipped: usize,
    pub unfit: Vec<String>,
}

impl TemplateDraft {
    /// It starts on the first line that looks like a record, and not like a title.
    pub fn new(parse: Parse, purpose: TemplateUse, texts: Vec<Arc<str>>) -> Self {
        let mut draft = Self {
            parse,
            purpose,
            line: String::new(),
            texts,
        };
        let lines = draft.lines_to_teach_on();
        let fits_the_purpose = |line: &&String| is_remark(line) == (purpose == TemplateUse::Skip);
        draft.line = lines
            .iter()
            .find(fits_the_purpose)
            .or(lines.first())
            .cloned()
            .unwrap_or_default();
        draft
    }

    pub fn for_line(&self, line: &str, purpose: TemplateUse) -> Self {
        Self {
            line: line.trim().to_owned(),
            purpose,
            ..self.clone()
        }
    }

    /// Goes on to a neighbouring line of the texts.
    pub fn step(&self, by: isize) -> Self {
        let lines = self.lines_to_teach_on();
        let place = lines
            .iter()
            .position(|line| *line == self.line)
            .unwrap_or(0);
        let next = place
            .checked_add_signed(by)
            .and_then(|next| lines.get(next));
        self.for_line(next.unwrap_or(&self.line), self.purpose)
    }

    fn lines_to_teach_on(&self) -> Vec<String> {
        let is_wanted = |line: &FittedLine| match line.fit {
            LineFit::NoData => false,
            LineFit::Unfit | LineFit::Faulty(_) => true,
            LineFit::Item(_) => {
                self.purpose == TemplateUse::Skip || self.parse.options.templates.is_empty()
            }
        };
        let lines = self
            .excerpts_fitted()
            .filter(is_wanted)
            .map(|line| line.text.trim().to_owned());
        IndexSet::<String>::from_iter(lines).into_iter().collect()
    }

    /// The draft with one more template. Types are left out, since they were guessed for the old ones.
    pub fn with_template(mut self, written: &str) -> Result<Self> {
        let template = Template::new(written)?;
        let options = &mut self.parse.options;
        match self.purpose {
            TemplateUse::Skip => options.skip.push(template),
            TemplateUse::Record => {
                options.templates.push(template);
                options.types.clear();
            }
        }
        Ok(self)
    }

    /// Of the start and the end of each text, since this is worked out at every key.
    pub fn fit(&self) -> Fit {
        let mut fit = Fit::default();
        for line in self.excerpts_fitted() {
            match line.fit {
                LineFit::Item(record) => fit.records.push(record),
                LineFit::NoData => fit.skipped += 1,
                LineFit::Unfit | LineFit::Faulty(_) => fit.unfit.push(line.text),
            }
        }
        fit
    }

    fn excerpts_fitted(&self) -> impl Iterator<Item = FittedLine> {
        self.texts
            .iter()
            .flat_map(|text| fit_lines(&Excerpt::of(text).lines().join("\n"), &self.parse.options))
    }

    /// The first line of the whole texts that fits no template. Its text then comes first.
    pub fn next_unfit_line(&mut self) -> Option<FittedLine> {
        let (place, unfit) = self.texts.iter().enumerate().find_map(|(place, text)| {
            let mut lines = fit_lines(text, &self.parse.options).into_iter();
            Some((place, lines.find(|line| line.fit == LineFit::Unfit)?))
        })?;
        self.texts.rotate_left(place);
        Some(unfit)
    }

    /// For a text that is not meant to parse, such as an error.
    pub fn without_this_text(&self) -> Self {
        Self {
            texts: self.texts.iter().skip(1).cloned().collect(),
            ..self.clone()
        }
    }

    /// The draft that skips this line and others like it, if that loses no record.
    pub fn skipping(&self, line: &str) -> Option<Self> {
        self.setting_aside(line, |options| &mut options.skip)
    }

    /// The draft that makes notes of this line and others like it, if that loses no record.
    pub fn noting(&self, line: &str) -> Option<Self> {
        self.setting_aside(line, |options| &mut options.notes)
    }

    fn setting_aside(
        &self,
        line: &str,
        list: fn(&mut Options) -> &mut Vec<Template>,
    ) -> Option<Self> {
        let mut draft = self.clone();
        list(&mut draft.parse.options).extend(templates_for(&[line])?);
        (draft.fit().records.len() == self.fit().records.len()).then_some(draft)
    }
}

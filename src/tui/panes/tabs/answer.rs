//! The Answer view: what the wrapper makes of the selected sample, or would after a yes.

use std::borrow::Cow;

use serde_json::Value;

use super::text::{TabSource, section_lines};
use crate::edit::{Decision, Editor, field_to_keep};
use crate::json::compact;
use crate::judge::Question;
use crate::plan::notes_on_lines;
use crate::review::WrapperKind;
use crate::tui::panes::result::readable::data_lines;
use crate::tui::panes::samples::list::TriedSample;
use crate::tui::state::{Text, TextLine, Tone};
use crate::wrapper::{Run, SectionKind, Wrapper, reason_to_serve};

pub struct AnswerWriter<'a> {
    pub source: &'a TabSource<'a>,
    pub tried: &'a TriedSample,
    pub width: usize,
    pub wanted: usize,
}

impl AnswerWriter<'_> {
    pub fn text(&self) -> Text {
        let (entry, yes) = (self.source.entry, self.source.yes_key);
        let decision = match self.source.question {
            None | Some(Question::Blocks | Question::Pages | Question::Outcomes) => {
                return self.answer(&self.tried.run, self.source.wrapper);
            }
            Some(Question::Parse) => return self.parsed_data(),
            Some(Question::Route(path)) => Decision::Confirm(path.clone()),
            Some(Question::Keep(path)) => Decision::keep(
                &entry.analysis,
                field_to_keep(&entry.review, &entry.analysis, path),
            ),
        };
        let wrapper = self.wrapper_after(&decision);
        let after = wrapper.run(&self.tried.given, &self.tried.sample.result);
        let heading = if after.result == self.tried.run.result {
            TextLine::quiet(format!("{yes} changes nothing for this sample."))
        } else {
            TextLine::warning(format!("If you press {yes}:"))
        };
        [vec![heading], self.answer(&after, &wrapper)].concat()
    }

    fn wrapper_after(&self, decision: &Decision) -> Wrapper {
        let analysis = &self.source.entry.analysis;
        let mut review = self.source.entry.review.clone();
        Editor::new(&mut review, analysis).decide(decision);
        if reason_to_serve(&review, analysis).is_some() {
            review.kind = WrapperKind::Served;
        }
        Wrapper::new(&review, analysis)
    }

    fn parsed_data(&self) -> Text {
        let Some(parse) = self.source.entry.parse_in_view() else {
            return self.answer(&self.tried.run, self.source.wrapper);
        };
        match self.tried.sample.result.parsed_text(&parse) {
            Ok(parsed) => {
                let heading = TextLine::warning(format!(
                    "If you press {}, it is read as:",
                    self.source.yes_key
                ));
                let notes = notes_on_lines(&parsed.other_lines);
                let data = self.lines_of(None, &parsed.data, Tone::Plain);
                [vec![heading], note_lines(&notes), data].concat()
            }
            Err(error) => vec![TextLine::warning(format!(
                "This sample is not {}: {}.",
                parse.format.name(),
                error.reason
            ))],
        }
    }

    /// What differs from the answer as it is now stands out.
    fn answer(&self, run: &Run, wrapper: &Wrapper) -> Text {
        let Ok(answer) = &run.result else {
            return self.report(run, |_| true);
        };
        let now = self.tried.run.result.as_ref().ok();
        let mut text = vec![self.outcome_line(run)];
        if let Some(served) = &run.served {
            text.extend(
                served
                    .message
                    .iter()
                    .map(|message| TextLine::plain(format!("message: {message}"))),
            );
            text.extend(note_lines(&served.notes));
            for (list, items) in &served.omitted {
                text.push(TextLine::quiet(format!("left out: {items} of {list}")));
            }
        }
        text.extend(run.jq_complaint().map(TextLine::bad));
        let next = run.served.as_ref().and_then(|served| served.next.as_ref());
        text.extend(
            next.map(|next| {
                TextLine::warning(format!("the list goes on: next is {}", compact(next)))
            }),
        );
        let outputs = answer
            .output
            .as_object()
            .filter(|outputs| !outputs.is_empty());
        if outputs.is_none() {
            text.push(TextLine::quiet("no output"));
        }
        for (name, value) in outputs.into_iter().flatten().take(self.wanted) {
            let is_new = now.is_some_and(|now| now.output.get(name).is_none());
            text.extend(self.lines_of(
                Some(name),
                value,
                if is_new { Tone::Warning } else { Tone::Plain },
            ));
        }
        let expected = wrapper.plan.expectations().join("; ");
        if !expected.is_empty() {
            text.push(TextLine::quiet(format!("It expects {expected}.")));
        }
        if !self.source.entry.review.new_inputs.is_empty() {
            text.extend(self.report(run, |kind| kind == SectionKind::Arguments));
        } else if run.served.is_none() {
            text.extend(self.report(run, |kind| {
                matches!(
                    kind,
                    SectionKind::Steps | SectionKind::Arguments | SectionKind::Remark
                )
            }));
        }
        text
    }

    fn outcome_line(&self, run: &Run) -> TextLine {
        let (before, after) = (self.tried.run.outcome_words(), run.outcome_words());
        let is_error = run.served.as_ref().is_some_and(|served| served.is_error);
        let kind = if is_error { " (an error)" } else { "" };
        let outcome = if before == after {
            Cow::Borrowed("")
        } else {
            format!("{before} → ").into()
        };
        let tone = match (before == after, is_error) {
            (false, _) => Tone::Warning,
            (true, true) => Tone::Bad,
            (true, false) => Tone::Good,
        };
        TextLine::new(tone, format!("outcome: {outcome}{after}{kind}"))
    }

    /// Parts of the run as `try` reports it.
    fn report(&self, run: &Run, is_wanted: impl Fn(SectionKind) -> bool) -> Text {
        let capability = &self.source.entry.analysis.capability;
        let sections = run.sections_beside_output(
            capability,
            &self.tried.given,
            &self.tried.sample.result,
            self.width,
        );
        let wanted = sections.iter().filter(|section| is_wanted(section.kind));
        wanted.flat_map(section_lines).take(self.wanted).collect()
    }

    fn lines_of(&self, name: Option<&str>, value: &Value, tone: Tone) -> Text {
        data_lines(name, value, self.width, self.wanted)
            .map(|line| TextLine::new(tone, line))
            .collect()
    }
}

fn note_lines(notes: &[String]) -> Text {
    let line = |note| TextLine::warning(format!("note: {note}"));
    notes.iter().map(line).collect()
}

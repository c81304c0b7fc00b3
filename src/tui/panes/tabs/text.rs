//! The text of the live views.

use serde_json::Value;

use super::answer::AnswerWriter;
use crate::capability::Capability;
use crate::json::{FILE_WIDTH, pretty_head, to_value};
use crate::judge::Question;
use crate::plan::Plan;
use crate::text::{clip, some_of};
use crate::tui::panes::samples::list::SampleList;
use crate::tui::state::{CatalogEntry, Text, TextLine, Tone};
use crate::wf::{
    Advice, Lowered, WorkspaceRef, base_draft, lower_served, patch, served_capability,
};
use crate::wrapper::{Section, SectionKind, Wrapper, can_be_served};

const OUTCOMES_NAMED: usize = 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tab {
    /// The answer as a model reads it.
    Text,
    Answer,
    #[default]
    Flow,
    Patch,
    Hints,
    Tool,
}

impl Tab {
    pub const ALL: [Self; 6] = [
        Self::Text,
        Self::Answer,
        Self::Flow,
        Self::Patch,
        Self::Hints,
        Self::Tool,
    ];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn shows_a_sample(self) -> bool {
        matches!(self, Self::Text | Self::Answer)
    }

    pub fn step(self, by: isize) -> Self {
        Self::ALL[(self as isize + by).rem_euclid(Self::ALL.len() as isize) as usize]
    }

    /// At least the first `wanted` lines, laid out for `width`. The flow is drawn from its own lines.
    pub fn text(self, source: &TabSource, width: usize, wanted: usize) -> Text {
        let mut writer = TabWriter {
            text: Text::new(),
            width: width.min(FILE_WIDTH),
            wanted,
        };
        match self {
            Self::Text | Self::Answer | Self::Flow | Self::Patch
                if source.entry.review.kind.is_passed_on() =>
            {
                writer.text.push(TextLine::plain("Callers get the tool's own result. There are no outcomes, and there is no patch."));
            }
            Self::Text => writer.answer_as_text(source),
            Self::Flow => {}
            Self::Patch => writer.patch(source),
            Self::Hints => writer.hints(source),
            Self::Tool => writer.schema(source),
            Self::Answer => {
                let answer = |tried| {
                    AnswerWriter {
                        source,
                        tried,
                        width,
                        wanted,
                    }
                    .text()
                };
                return source.samples.selected().map(answer).unwrap_or_default();
            }
        }
        writer.text
    }
}

/// What the tabs are made from.
pub struct TabSource<'a> {
    pub entry: &'a CatalogEntry,
    pub wrapper: &'a Wrapper,
    pub samples: &'a SampleList,
    /// The unanswered question under the cursor, and the key that says yes to it.
    pub question: Option<&'a Question>,
    pub yes_key: &'a str,
}

/// Writes no more than `wanted` lines of any section, since no more can be in view.
struct TabWriter {
    text: Text,
    width: usize,
    wanted: usize,
}

impl TabWriter {
    fn section<'a>(&mut self, heading: &str, lines: impl Iterator<Item = &'a str>) {
        self.text.push(TextLine::strong(heading));
        self.text
            .extend(lines.take(self.wanted).map(TextLine::plain));
    }

    fn json_section(&mut self, heading: &str, value: &Value) {
        self.section(heading, pretty_head(value, self.width, self.wanted).lines());
    }

    fn answer_as_text(&mut self, source: &TabSource) {
        let text = match source
            .samples
            .selected()
            .and_then(|tried| tried.run.to_answer())
        {
            Some(answer) => answer.to_text(),
            None => return self.text.push(TextLine::bad("The run fails.")),
        };
        // No more of a long line can be in view, even if it is wrapped.
        let in_view = clip(&text, self.wanted * self.width);
        self.section("As a model reads it", in_view.lines());
    }

    fn patch(&mut self, source: &TabSource) {
        match &source.wrapper.lowered {
            Some(Ok(lowered)) => {
                self.operations(source, lowered, &source.entry.analysis.capability)
            }
            Some(Err(unsupported)) => self.text.push(TextLine::bad(format!("{unsupported}."))),
            None => self.served_patch(source),
        }
    }

    fn served_patch(&mut self, source: &TabSource) {
        let served = served_capability(&source.wrapper.plan);
        let note = format!("For wf, with serve as the source of {}.", served.name);
        self.text.push(TextLine::quiet(note));
        match lower_served(&source.entry.review, &served) {
            Ok(lowered) => self.operations(source, &lowered, &served),
            Err(problem) => self.text.push(TextLine::bad(problem.to_string())),
        }
    }

    fn operations(&mut self, source: &TabSource, lowered: &Lowered, called: &Capability) {
        let operations = patch(lowered, &base_draft(called));
        let lock = if source.entry.open() > 0 {
            " so far; locked"
        } else {
            ""
        };
        let heading = format!("{} operations{lock}", operations.len());
        self.json_section(&heading, &to_value(operations));
    }

    fn hints(&mut self, source: &TabSource) {
        let analysis = &source.entry.analysis;
        let badge = format!("Why it is {}", analysis.confidence().name().to_uppercase());
        self.section(&badge, analysis.badge_explained().lines());
        self.evidence(source);
        let advice = Advice::new(analysis, &WorkspaceRef::of(&analysis.capability));
        let topics = if source.entry.is_wf_in_play() {
            advice.topics()
        } else {
            advice.topics_without_wf()
        };
        for topic in topics {
            self.section(topic.heading, topic.lines.iter().map(String::as_str));
        }
    }

    fn evidence(&mut self, source: &TabSource) {
        let flow = source.wrapper.flow();
        let outcomes = flow.iter().filter_map(|line| line.outcome.as_deref());
        let evidence = source.samples.evidence_for(outcomes);
        self.text
            .push(TextLine::strong("Outcomes, and what reached them"));
        let mut list = |tone, what: &str, outcomes: &[&str]| {
            if !outcomes.is_empty() {
                let outcomes = some_of(outcomes, OUTCOMES_NAMED);
                self.text
                    .push(TextLine::new(tone, format!("{what}: {outcomes}")));
            }
        };
        list(Tone::Good, "A real result", &evidence.real);
        list(
            Tone::Warning,
            "Only a made-up sample",
            &evidence.only_generated,
        );
        list(Tone::Warning, "No sample", &evidence.unreached);
    }

    fn schema(&mut self, source: &TabSource) {
        // Any wrapper of an MCP tool can be served, but the first lines go to where it runs.
        let plan = &source.wrapper.plan;
        if !plan.kind.is_on_wf() {
            self.served_tool(plan);
        }
        let capability = &source.entry.analysis.capability;
        self.section("Description", capability.description.lines());
        self.json_section("Output schema", &capability.output_schema);
        self.json_section("Input schema", &capability.input_schema);
        if plan.kind.is_on_wf() && can_be_served(&plan.analysis) {
            self.served_tool(plan);
        }
    }

    fn served_tool(&mut self, plan: &Plan) {
        self.json_section(
            "As a client of serve sees it",
            &to_value(plan.served_tool()),
        );
    }
}

/// One part of a run's report, with its heading in front of the first line.
pub fn section_lines(section: &Section) -> impl Iterator<Item = TextLine> {
    let tone = match section.kind {
        SectionKind::Outcome => Tone::Good,
        SectionKind::Failed | SectionKind::Cause => Tone::Bad,
        SectionKind::Note | SectionKind::Remark => Tone::Warning,
        _ => Tone::Plain,
    };
    let mut lines = section.text.lines();
    let first = format!(
        "{}: {}",
        section.kind.heading(),
        lines.next().unwrap_or_default()
    );
    std::iter::once(TextLine::new(tone, first)).chain(lines.map(TextLine::plain))
}

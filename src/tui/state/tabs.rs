//! The text of the live views.

use super::{Entry, Text, Tone, Work};
use crate::json::{FILE_WIDTH, pretty_head, to_value};
use crate::wf::{Advice, WorkspaceRef, base_draft, patch_head};
use crate::wrapper::{Section, SectionKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Flow,
    Patch,
    Hints,
    Schema,
    Try,
}

impl Tab {
    pub const ALL: [Self; 5] = [
        Self::Flow,
        Self::Patch,
        Self::Hints,
        Self::Schema,
        Self::Try,
    ];

    pub fn name(self) -> String {
        format!("{self:?}")
    }

    pub fn step(self, by: isize) -> Self {
        Self::ALL[(self as isize + by).rem_euclid(Self::ALL.len() as isize) as usize]
    }

    /// At least the first `wanted` lines, laid out for `width`. The flow is drawn from its own lines.
    pub fn text(self, work: &Work, entry: &Entry, width: usize, wanted: usize) -> Text {
        let (capability, width) = (&entry.subject.capability, width.min(FILE_WIDTH));
        let mut text = Text::new();
        let mut section = |heading: &str, lines: &mut dyn Iterator<Item = &str>| {
            text.push((Tone::Strong, heading.to_owned()));
            text.extend(
                lines
                    .take(wanted)
                    .map(|line| (Tone::Plain, line.to_owned())),
            );
        };
        match self {
            Self::Flow => {}
            Self::Patch => {
                let Ok(lowered) = &work.wrapper.lowered else {
                    return text;
                };
                let operations = patch_head(lowered, &base_draft(capability), wanted);
                let heading = format!(
                    "{} operations{}",
                    operations.len(),
                    if entry.open > 0 {
                        " so far; locked"
                    } else {
                        ""
                    }
                );
                section(
                    &heading,
                    &mut pretty_head(&to_value(operations), width, wanted).lines(),
                );
            }
            Self::Hints => Advice::new(&entry.subject, &WorkspaceRef::of(capability))
                .topics()
                .iter()
                .for_each(|crate::wf::Topic { heading, lines }| {
                    section(heading, &mut lines.iter().map(String::as_str))
                }),
            Self::Schema => {
                section("Description", &mut capability.description.lines());
                section(
                    "Output schema",
                    &mut pretty_head(&capability.output_schema, width, wanted).lines(),
                );
                section(
                    "Input schema",
                    &mut pretty_head(&capability.input_schema, width, wanted).lines(),
                );
            }
            Self::Try => {
                let Some((sample, run)) = work.sample() else {
                    return text;
                };
                for Section { kind, text: body } in
                    run.sections(capability, &work.given, &sample.reply, width)
                {
                    let heading = kind.heading();
                    let tone = match kind {
                        SectionKind::Outcome => Tone::Good,
                        SectionKind::Failed | SectionKind::Cause => Tone::Bad,
                        SectionKind::Note => Tone::Warning,
                        _ => Tone::Plain,
                    };
                    let mut lines = body.lines().take(wanted).map(str::to_owned);
                    text.push((
                        tone,
                        format!("{heading}: {}", lines.next().unwrap_or_default()),
                    ));
                    text.extend(lines.map(|line| (Tone::Plain, line)));
                }
                text.push((Tone::Strong, "The sample".to_owned()));
                text.extend(
                    pretty_head(&to_value(&sample.reply), width, wanted)
                        .lines()
                        .map(|line| (Tone::Quiet, line.to_owned())),
                );
            }
        }
        text
    }
}

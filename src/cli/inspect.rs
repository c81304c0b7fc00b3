//! `list` and `hints`.

use std::sync::Arc;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::args::{SourceArgs, WorkspaceArgs};
use super::load::Catalog;
use super::{Done, Out};
use crate::capability::Capability;
use crate::hints::{ControlNames, Subject};
use crate::json::to_value;
use crate::store::Settings;
use crate::text::{clip, one_line, visible};
use crate::wf::{Advice, Topic, WorkspaceRef};

const WIDEST_NAME_COLUMN: usize = 48;

#[derive(Serialize)]
struct HintsRow<'a> {
    #[serde(flatten)]
    capability: serde_json::Value,
    #[serde(flatten)]
    advice: Advice<'a>,
}

impl WorkspaceArgs {
    pub fn or_that_of(&self, capability: &Capability) -> WorkspaceRef {
        let own = WorkspaceRef::of(capability);
        WorkspaceRef {
            workspace_id: self.id.clone().unwrap_or(own.workspace_id),
            revision: self.revision.unwrap_or(own.revision),
        }
    }
}

pub fn list(source: &SourceArgs, json: bool, settings: &Settings, out: &mut Out) -> Done {
    let catalog = Catalog::load(source, &[], None, settings)?;
    let name = |capability: &Capability| visible(&capability.full_name(None)).into_owned();
    let column = catalog
        .capabilities()
        .iter()
        .map(|capability| name(capability).width())
        .filter(|width| *width <= WIDEST_NAME_COLUMN)
        .max()
        .unwrap_or(0);
    catalog.each(Subject::summary, |capability, (confidence, open)| {
        if json {
            let mut row = capability.to_json();
            row["confidence"] = to_value(confidence);
            row["open_decisions"] = open.into();
            return out.json_line(&row);
        }
        let name = name(capability);
        let padding = " ".repeat(column.saturating_sub(name.width()));
        let about = one_line(&clip(capability.description.trim_start(), 200));
        out.line(
            format!(
                "{name}{padding}  {:<6}  {open:>2} open  {}",
                confidence.name(),
                clip(&about, 60)
            )
            .trim_end(),
        )
    })
}

pub fn hints(
    source: &SourceArgs,
    workspace: &WorkspaceArgs,
    json: bool,
    settings: &Settings,
    out: &mut Out,
) -> Done {
    let catalog = Catalog::load(source, &[], None, settings)?;
    let read = |capability: &Arc<Capability>, names: &ControlNames| {
        Subject::new(capability.clone(), names)
    };
    let mut is_first = true;
    catalog.each(read, |capability, subject| {
        let advice = Advice::new(&subject, &workspace.or_that_of(capability));
        if json {
            let capability = capability.to_json();
            return out.json_line(&HintsRow { capability, advice });
        }
        if !std::mem::take(&mut is_first) {
            out.line("")?;
        }
        readable(&subject, advice, out)
    })
}

fn readable(subject: &Subject, advice: Advice, out: &mut Out) -> Done {
    out.line(format_args!(
        "{}  ({} confidence)",
        subject.capability.full_name(None),
        subject.confidence().name()
    ))?;
    if !subject.capability.description.is_empty() {
        out.line(format_args!(
            "  {}",
            clip(&one_line(&subject.capability.description), 300)
        ))?;
    }
    for Topic { heading, lines } in advice.topics() {
        out.line(format_args!("  {heading}"))?;
        lines
            .iter()
            .try_for_each(|line| out.line(format_args!("    {line}")))?;
    }
    Ok(())
}

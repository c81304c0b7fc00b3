//! `list` and `hints`.

use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::args::{HintsArgs, ListArgs};
use super::load::{LoadedSource, Wanted};
use super::{Done, Out};
use crate::capability::{Capability, Paging, RecordedCall, ToolResult, Usage};
use crate::hints::{PageInput, ToolAnalysis};
use crate::json::to_value;
use crate::samples::{HintedDecisions, usage_by_tool};
use crate::store::Settings;
use crate::text::{clip, count, one_line, visible};
use crate::wf::Advice;

/// A longer name pushes its own row out, and not all the others.
const WIDEST_NAME_COLUMN: usize = 48;
const DESCRIPTION_IN_A_ROW: usize = 60;
/// Descriptions can be huge, so only this much of one is looked at for a row.
const DESCRIPTION_READ: usize = 200;
const DESCRIPTION_IN_HINTS: usize = 300;

#[derive(Serialize)]
struct HintsRow<'a> {
    #[serde(flatten)]
    capability: Value,
    #[serde(flatten)]
    advice: Advice<'a>,
    #[serde(rename = "proposals")]
    hinted: &'a HintedDecisions,
    /// Apart from the proposals, since a program that takes all of those must not turn it on.
    #[serde(skip_serializing_if = "Option::is_none")]
    paging: Option<PagingHint>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PagingHint {
    Whole(Paging),
    /// No schema or result has shown the list yet.
    OnlyInput(PageInput),
}

impl PagingHint {
    fn of(analysis: &ToolAnalysis) -> Option<Self> {
        let whole = analysis.paging_hints().into_iter().next().map(Self::Whole);
        let has_unknown_result = analysis.answers_in_text() && analysis.parsed.is_none();
        whole.or_else(|| {
            analysis
                .page_inputs()
                .into_iter()
                .find(|_| has_unknown_result)
                .map(Self::OnlyInput)
        })
    }

    fn in_words(&self) -> String {
        match self {
            Self::Whole(paging) => format!(
                "{} can be joined from all pages: {}.",
                paging.items,
                paging.step_in_words()
            ),
            Self::OnlyInput(found) => format!(
                "{} seems to pick a page. A result would show the list: add --result.",
                found.input
            ),
        }
    }
}

pub fn list(args: &ListArgs, settings: &Settings, out: &mut Out) -> Done {
    let mut catalog = LoadedSource::load(&args.source, Wanted::AsOffered, settings)?;
    let usage = usage_by_tool(&catalog.recorded_calls(&args.result)?);
    catalog.rank_by(&usage);
    let widths = catalog
        .tools()
        .iter()
        .map(|tool| shown_name(&tool.capability).width());
    let name_column = widths
        .filter(|width| *width <= WIDEST_NAME_COLUMN)
        .max()
        .unwrap_or(0);
    catalog.each(|capability, analysis| {
        let usage = (!args.result.is_empty()).then(|| usage.of(capability));
        if !args.json {
            return out.line(list_row(&analysis, usage, name_column).trim_end());
        }
        let mut row = capability.to_json();
        row["confidence"] = to_value(analysis.confidence());
        row["open_decisions"] = open_decisions(&analysis).into();
        if let Some(usage) = usage {
            json_patch::merge(&mut row, &to_value(usage));
        }
        out.json_line(&row)
    })
}

/// Of a new review.
fn open_decisions(analysis: &ToolAnalysis) -> usize {
    let about_outputs = analysis.nested().count() + usize::from(analysis.is_untyped());
    analysis.candidates.len() + about_outputs
}

fn shown_name(capability: &Capability) -> String {
    visible(&capability.full_name(None)).into_owned()
}

fn list_row(analysis: &ToolAnalysis, usage: Option<Usage>, name_column: usize) -> String {
    let capability = &analysis.capability;
    let name = shown_name(capability);
    let padding = " ".repeat(name_column.saturating_sub(name.width()));
    let about = match usage.filter(|usage| usage.calls > 0) {
        Some(usage) => usage.to_string(),
        None => one_line(&clip(capability.description.trim_start(), DESCRIPTION_READ)),
    };
    format!(
        "{name}{padding}  {:<6}  {:>2} open  {}",
        analysis.confidence().name(),
        open_decisions(analysis),
        clip(&about, DESCRIPTION_IN_A_ROW)
    )
}

pub fn hints(args: &HintsArgs, settings: &Settings, out: &mut Out) -> Done {
    let catalog = LoadedSource::load(&args.source, Wanted::Everything, settings)?;

    let calls = catalog.recorded_calls(&args.result)?;
    let mut is_first = true;
    catalog.each(|capability, analysis| {
        let (own, others): (Vec<_>, Vec<_>) = calls.iter().partition(|call| call.is_of(capability));
        let (hinted, analysis_in_view) =
            HintedDecisions::new(&analysis, &results(&own), &results(&others));
        let advice = Advice::new(&analysis, &args.workspace.or_that_of(capability));
        let paging = PagingHint::of(&analysis_in_view);
        if args.json {
            let capability = capability.to_json();
            return out.json_line(&HintsRow {
                capability,
                advice,
                hinted: &hinted,
                paging,
            });
        }
        if !std::mem::take(&mut is_first) {
            out.line("")?;
        }
        print_hints(&analysis, advice, out)?;
        if let Some(paging) = paging {
            out.lines(&format!("  Pages\n    {}", one_line(&paging.in_words())))?;
        }
        if calls.is_empty() {
            return Ok(());
        }
        print_hinted(&hinted, &analysis_in_view, own.len(), out)
    })
}

fn results<'a>(calls: &[&'a RecordedCall]) -> Vec<&'a ToolResult> {
    calls.iter().map(|call| &*call.result).collect()
}

/// `analysis_in_view` is the analysis in which the hints were found.
fn print_hinted(
    hinted: &HintedDecisions,
    analysis_in_view: &ToolAnalysis,
    own_results: usize,
    out: &mut Out,
) -> Done {
    out.line(format_args!(
        "  Hints from {} of this tool",
        count(own_results, "result")
    ))?;
    if let (Some(parse), Some(why)) = (&hinted.parse, &analysis_in_view.parse_hint) {
        out.line(format_args!(
            "    parse {} as {}: {}",
            parse.source.source(),
            parse.format.name(),
            why.evidence
        ))?;
        for (name, value) in parse.options.entries() {
            out.line(format_args!("      {name}: {value}"))?;
        }
    }
    for rule in &hinted.rules {
        let reason = analysis_in_view
            .candidate(&rule.source)
            .map_or("", |candidate| &candidate.reason);
        out.line(format_args!(
            "    route on {}: {reason}",
            rule.source.source()
        ))?;
        for arm in rule.arms() {
            if let Some(outcome) = rule.outcome(arm) {
                out.line(format_args!("      {} → {outcome}", rule.label(arm)))?;
            }
        }
    }
    if hinted.parse.is_none() && hinted.rules.is_empty() {
        out.line("    none")?;
    }
    Ok(())
}

fn print_hints(analysis: &ToolAnalysis, advice: Advice, out: &mut Out) -> Done {
    let capability = &analysis.capability;
    out.line(format_args!(
        "{}  ({} confidence)",
        capability.full_name(None),
        analysis.confidence().name()
    ))?;
    if !capability.description.is_empty() {
        out.line(format_args!(
            "  {}",
            clip(&one_line(&capability.description), DESCRIPTION_IN_HINTS)
        ))?;
    }
    for topic in advice.topics() {
        out.line(format_args!("  {}", topic.heading))?;
        for line in &topic.lines {
            out.line(format_args!("    {line}"))?;
        }
    }
    Ok(())
}

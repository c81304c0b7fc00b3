//! `apply`.

use std::sync::Arc;

use serde_json::json;

use super::args::ApplyArgs;
use super::connection::Connection;
use super::{Done, Out, blocked, refuse, tell};
use crate::capability::{Likeness, Prefix, ToolName, answers_to, matches_several};
use crate::plan::served_name;
use crate::problem::{Result, problem};
use crate::review::Review;
use crate::source::{
    ApplyReview, ListCapabilities, Server, ServerListing, read_review, serve_arguments,
};
use crate::store::Settings;
use crate::wf::{Destination, LastSeen, Summary, Verdict};

pub fn run(args: ApplyArgs, settings: &Settings, out: &mut Out) -> Done {
    let review = read_review(&args.review)?;
    if let Some(tool) = &args.common.tool
        && !answers_to(&review.capability, tool)
    {
        let problem = problem!("is a review of {}, not of {tool}", review.capability);
        return Err(problem.at(args.review.display()).into());
    }
    let url = args.wf.as_deref().unwrap_or(settings.wf_url());
    let server = Arc::new(Server::wf(url, &args.common.headers()?)?);
    let connection = Connection::open(server.clone(), args.common.timeout)?;
    let source_id = args.common.source_id.as_deref();
    let called = called_by_wf(&review);
    let wf_name = match stated_wf_name(&called, source_id) {
        Some(name) => name,
        None => {
            let ServerListing::Summaries(rows) = connection.ask(ListCapabilities)? else {
                return Err(problem!("is no wf server").at(&server.label).into());
            };
            find_wf_name(&called, source_id, &rows).map_err(|problem| problem.at(&server.label))?
        }
    };
    let request = ApplyReview {
        review,
        wf_name,
        control_names: settings.control_names(),
        destination: destination(&args),
        serve_arguments: serve_arguments(&args.review, None),
    };
    let verdict = connection
        .ask(request)?
        .map_err(|why| blocked(&args.review, why))?;
    report(&verdict, &args, out)
}

/// The review, under the name of what its draft calls. For `serve` that is the served tool.
fn called_by_wf(review: &Review) -> Review {
    let mut called = review.clone();
    if !review.runs_on.is_wf() {
        called.capability = served_name(review.name.as_deref().unwrap_or(review.own_name()));
        // Without these, any source of wf's may have it.
        called.origin = None;
        called.reviewed = None;
    }
    called
}

/// The capability's name in wf, if the review says which part of its name is the tool's own.
fn stated_wf_name(review: &Review, source_id: Option<&str>) -> Option<String> {
    let written = review.written_name();
    let Prefix::Stated(stated) = written.prefix else {
        return None;
    };
    let full_name = written.in_full();
    let dot_and_own_name = full_name.strip_prefix(stated)?;
    Some(format!("{}{dot_and_own_name}", source_id.unwrap_or(stated)))
}

/// Looks the tool up by its name. If wf has none like it, that is the name to report as gone.
fn find_wf_name(review: &Review, source_id: Option<&str>, rows: &[Summary]) -> Result<String> {
    let likeness = |row: &Summary| -> Option<Likeness> {
        let name = ToolName {
            // Giving a source id is asking for the tool of that source, whichever the review was made on.
            is_source_id_chosen: source_id.is_some(),
            ..ToolName::of_node(&row.name, source_id.or(row.source_id.as_deref()))
        };
        let is_of_the_source = source_id.is_none() || name.source_id == source_id;
        review
            .written_name()
            .likeness(name)
            .filter(|_| is_of_the_source)
    };
    let best = rows.iter().filter_map(likeness).max();
    let fitting = rows
        .iter()
        .filter(|row| best.is_some() && likeness(row) == best);
    match fitting.map(|row| row.name.as_str()).collect::<Vec<_>>()[..] {
        [] => Ok(source_id.map_or(review.capability.clone(), |id| {
            format!("{id}.{}", review.capability)
        })),
        [only] => Ok(only.to_owned()),
        ref several => Err(matches_several(&review.capability, several.iter())
            .next("Choose one with --source-id.")),
    }
}

fn destination(args: &ApplyArgs) -> Destination {
    let last_seen = |revision| LastSeen {
        revision,
        draft: None,
    };
    Destination {
        workspace_id: args.workspace.id.clone(),
        last_seen: args.workspace.revision.map(last_seen),
        replace_edits: args.replace_edits,
        publish: args.publish.clone(),
    }
}

fn report(verdict: &Verdict, args: &ApplyArgs, out: &mut Out) -> Done {
    match verdict {
        Verdict::Applied(applied) if args.json => out.json_line(&json!({
            "workspace_id": applied.workspace.id,
            "revision": applied.workspace.revision,
            "published": applied.published,
        })),
        Verdict::Applied(_) => out.line(verdict.heading()),
        Verdict::Invalid(_) | Verdict::Unserved(_) => {
            Err(refuse(verdict.heading(), &verdict.details()))
        }
        Verdict::Edited { .. } | Verdict::Conflict { .. } => {
            let stop = refuse(verdict.heading(), &verdict.details());
            tell(
                "Nothing was overwritten. Choose another --workspace, or look it over and add --replace-edits.",
            );
            Err(stop)
        }
    }
}

//! `apply`.

use std::sync::Arc;

use serde_json::json;

use super::args::ApplyArgs;
use super::load::Connection;
use super::{Done, Out, blocked, refuse, tell};
use crate::capability::{answers_to, pick};
use crate::problem::problem;
use crate::source::{Answer, Applied, ApplyReview, Request, Server, Verdict, read_review};
use crate::store::Settings;
use crate::wf::{Destination, LastSeen};

pub fn run(args: ApplyArgs, settings: &Settings, out: &mut Out) -> Done {
    let mut review = read_review(&args.review)?;
    if let Some(tool) = args
        .common
        .tool
        .as_ref()
        .filter(|tool| !answers_to(&review.capability, tool))
    {
        return Err(
            problem!("is a review of {}, not of {tool}", review.capability)
                .at(args.review.display())
                .into(),
        );
    }
    let server = Arc::new(Server::wf(
        args.wf.as_deref().unwrap_or(settings.wf_url()),
        &args.common.headers()?,
    )?);
    let connection = Connection::open(server.clone(), args.common.timeout)?;
    if let Some(id) = &args.common.source_id {
        let own = review.source_id.as_ref().unwrap_or(id);
        let tool = review
            .capability
            .strip_prefix(&format!("{own}."))
            .unwrap_or(&review.capability);
        review.capability = format!("{id}.{tool}");
    } else if let (None, Answer::Summaries(rows)) =
        (&review.source_id, connection.ask(Request::List)?)
    {
        // A review made without a source id finds its tool by name, if only one source has it.
        let names: Vec<&str> = rows
            .iter()
            .map(|row| row.name.as_str())
            .filter(|name| answers_to(name, &review.capability))
            .collect();
        if !names.is_empty() {
            let index = pick(&review.capability, names.iter().copied()).map_err(|problem| {
                problem
                    .at(&server.label)
                    .next("Choose one with --source-id.")
            })?;
            review.capability = names[index].to_owned();
        }
    }

    let order = ApplyReview {
        wf_name: review.capability.clone(),
        review,
        control_names: settings.control_fields.clone().into(),
        destination: Destination {
            workspace_id: args.workspace.id,
            last_seen: args.workspace.revision.map(|revision| LastSeen {
                revision,
                draft: None,
            }),
            replace_edits: args.replace_edits,
            publish: args.publish,
        },
    };
    let Answer::Applied(verdict) = connection.ask(Request::Apply(Box::new(order)))? else {
        return Ok(());
    };
    let verdict = (*verdict).map_err(|why| blocked(&args.review, why))?;
    let (heading, reasons) = (verdict.heading(), verdict.details());
    match verdict {
        Verdict::Applied(Applied { workspace, published }) if args.json => out
            .json_line(&json!({"workspace_id": workspace.id, "revision": workspace.revision, "published": published})),
        Verdict::Applied(_) => out.line(heading),

        Verdict::Invalid(_) => Err(refuse(heading, &reasons)),
        Verdict::Edited { .. } | Verdict::Conflict { .. } => {
            let stop = refuse(heading, &reasons);
            tell("Nothing was overwritten. Choose another --workspace, or look it over and add --replace-edits.");
            Err(stop)
        }
    }
}

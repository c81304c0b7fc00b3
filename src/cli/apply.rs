//! `apply`, of one review or a folder of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::args::ApplyArgs;
use super::connection::Connection;
use super::folder::LeftOut;
use super::{Done, Out, Stop, blocked, refuse, tell};
use crate::capability::{Likeness, Prefix, ToolName, answers_to, matches_several};
use crate::plan::served_name_of;
use crate::problem::{Result, problem};
use crate::review::Review;
use crate::source::{
    ApplyReview, ListCapabilities, ServedFrom, Server, ServerListing, read_review, review_files,
};
use crate::store::Settings;
use crate::wf::{Applied, Destination, LastSeen, Publication, Summary, Verdict};

/// Applies any number of reviews over one connection.
struct Applier<'a> {
    args: &'a ApplyArgs,
    settings: &'a Settings,
    server: Arc<Server>,
    connection: Connection,
    /// wf's catalog, once a review has needed it.
    catalog: Option<Vec<Summary>>,
}

pub fn run(args: &ApplyArgs, settings: &Settings, out: &mut Out) -> Done {
    if args.review.is_dir() {
        return apply_folder(args, settings, out);
    }
    let review = read_review(&args.review)?;
    if let Some(tool) = &args.common.tool
        && !answers_to(&review.capability, tool)
    {
        let problem = problem!("is a review of {}, not of {tool}", review.capability);
        return Err(problem.at(args.review.display()).into());
    }
    let verdict = Applier::new(args, settings)?.apply(review, &args.review)?;
    report(&verdict, &args.review, args, out)
}

/// Applies those that are ready, and names the rest.
fn apply_folder(args: &ApplyArgs, settings: &Settings, out: &mut Out) -> Done {
    if args.workspace.id.is_some() || args.workspace.revision.is_some() || args.publish.is_some() {
        let problem = problem!("--workspace, --revision and --publish are for one review");
        return Err(problem.next("For a folder, use --publish-all.").into());
    }
    let files = files_asked_for(args)?;
    let mut applier = Applier::new(args, settings)?;
    // A server that cannot be reached is reported once, and not for each review.
    applier.catalog()?;
    let mut left_out = LeftOut::default();
    for file in &files {
        if let Err(stop) = applier.apply_one_of_many(file, out) {
            left_out.add(stop)?;
        }
    }
    let done = if args.publish_all {
        "published"
    } else {
        "applied"
    };
    left_out.conclude(files.len(), done)
}

/// A damaged review could be of the tool that was asked for, so it stays and is reported.
fn files_asked_for(args: &ApplyArgs) -> Result<Vec<PathBuf>> {
    let mut files = review_files(&args.review)?;
    let Some(tool) = &args.common.tool else {
        return Ok(files);
    };
    let is_of_another = |review: Review| !answers_to(&review.capability, tool);
    files.retain(|file| !read_review(file).is_ok_and(is_of_another));
    if files.is_empty() {
        let problem = problem!("holds no review of {tool}").at(args.review.display());
        return Err(problem.next("Check the name after --tool."));
    }
    Ok(files)
}

impl<'a> Applier<'a> {
    fn new(args: &'a ApplyArgs, settings: &'a Settings) -> Result<Self> {
        let url = args.wf.as_deref().unwrap_or(settings.wf_url());
        let server = Arc::new(Server::wf(url, &args.common.request.headers()?)?);
        Ok(Self {
            args,
            settings,
            connection: Connection::open(server.clone(), args.common.request.timeout)?,
            server,
            catalog: None,
        })
    }

    fn apply_one_of_many(&mut self, file: &Path, out: &mut Out) -> Done {
        let review = read_review(file)?;
        if review.kind.is_passed_on() {
            return Ok(());
        }
        let verdict = self.apply(review, file)?;
        report(&verdict, file, self.args, out)?;
        // Each takes a while, and its line belongs between the messages about the others.
        out.flush()
    }

    fn apply(&mut self, review: Review, file: &Path) -> Done<Verdict> {
        let is_one_of_many = file != self.args.review;
        let in_file = |stop| match stop {
            Stop::Bad(problem) if is_one_of_many => Stop::Bad(problem.at(file.display())),
            other => other,
        };
        let request = ApplyReview {
            wf_name: self.wf_name(&review).map_err(in_file)?,
            review: review.clone(),
            control_names: self.settings.control_names(),
            destination: destination(self.args),
            served_from: ServedFrom {
                reviews: self.args.review.clone(),
                server: None,
            },
        };
        let judged = self.connection.ask(request).map_err(in_file)?;
        judged.map_err(|why| blocked(file, &review, why))
    }

    fn wf_name(&mut self, review: &Review) -> Done<String> {
        let source_id = self.args.common.source_id.as_deref();
        let called = called_by_wf(review);
        if let Some(name) = stated_wf_name(&called, source_id) {
            return Ok(name);
        }
        let found = find_wf_name(&called, source_id, self.catalog()?);
        Ok(found.map_err(|problem| problem.at(&self.server.label))?)
    }

    fn catalog(&mut self) -> Done<&[Summary]> {
        let rows = match self.catalog.take() {
            Some(rows) => rows,
            None => match self.connection.ask(ListCapabilities)? {
                ServerListing::Summaries(rows) => rows,
                ServerListing::Tools(_) => {
                    return Err(problem!("is no wf server").at(&self.server.label).into());
                }
            },
        };
        Ok(self.catalog.insert(rows))
    }
}

/// The review, under the name of what its draft calls. For `serve` that is the served tool.
fn called_by_wf(review: &Review) -> Review {
    let mut called = review.clone();
    if !review.kind.is_on_wf() {
        called.capability = served_name_of(review);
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
    let named = args.publish.clone().map(Publication::As);
    Destination {
        workspace_id: args.workspace.id.clone(),
        last_seen: args.workspace.revision.map(last_seen),
        replace_edits: args.replace_edits,
        publish: named.or(args.publish_all.then_some(Publication::UnderOwnName)),
    }
}

fn report(verdict: &Verdict, file: &Path, args: &ApplyArgs, out: &mut Out) -> Done {
    let is_one_of_many = file != args.review;
    let heading = if is_one_of_many {
        format!("{}: {}", file.display(), verdict.heading())
    } else {
        verdict.heading()
    };
    match verdict {
        Verdict::Applied(applied) if args.json => {
            out.json_line(&applied_json(applied, is_one_of_many.then_some(file)))
        }
        Verdict::Applied(_) => out.line(heading),
        Verdict::Invalid(_) | Verdict::Unserved(_) | Verdict::Taken { .. } => {
            Err(refuse(heading, &verdict.details()))
        }
        Verdict::Edited { .. } | Verdict::Conflict { .. } => {
            let stop = refuse(heading, &verdict.details());
            tell(
                "Nothing was overwritten. Choose another --workspace, or look it over and add --replace-edits.",
            );
            Err(stop)
        }
    }
}

fn applied_json(applied: &Applied, review: Option<&Path>) -> Value {
    let published = applied.published.as_ref();
    let mut json = json!({
        "workspace_id": applied.workspace.id,
        "revision": applied.workspace.revision,
        "published": published.map(|published| published.saved.name()),
    });
    if published.is_some_and(|published| !published.is_new) {
        json["unchanged"] = true.into();
    }
    if let Some(file) = review {
        json["review"] = file.display().to_string().into();
    }
    json
}

//! `export`, of one review or a folder of them.

use std::path::Path;

use serde_json::Value;

use super::args::{ExportArgs, ExportFormat};
use super::folder::LeftOut;
use super::load::{LoadedSource, Matcher, Wanted};
use super::{Done, Out, Stop, blocked, refuse, tell, warn, warn_of_doubts};
use crate::json::file_text;
use crate::judge::Blocked;
use crate::problem::{Result, problem};
use crate::review::Review;
use crate::source::{read_review, review_files};
use crate::store::{Bundle, Home, JsonFile, Settings, write_all, write_groups};
use crate::wf::Export;
use crate::wrapper;

pub fn run(args: &ExportArgs, settings: &Settings, out: &mut Out) -> Done {
    if args.review.is_dir() {
        return export_folder(args, settings, out);
    }
    let review = read_review(&args.review)?;
    let names = [review.capability.as_str()];
    // Given a revision, the workspace is only a name to print. Without one, a wf server is asked for it.
    let wanted = match (&args.workspace.id, args.workspace.revision) {
        (Some(id), None) => Wanted::Workspace(id),
        _ => Wanted::Named(&names),
    };
    let catalog = LoadedSource::load(&args.source, wanted, settings)?;
    let export = pass_the_gate(&review, &args.review, &catalog.matcher(), args)?;
    if let Some(why) = export
        .no_scaffold()
        .filter(|_| args.format != ExportFormat::Draft)
    {
        let is_mcp_on_wf = export.review().kind.is_on_wf() && export.capability().kind.is_mcp();
        let way_round = if is_mcp_on_wf {
            ", or give the review \"runs_on\": \"serve\""
        } else {
            ""
        };
        warn(format_args!(
            "{why}, so this patch has nothing to apply to. Export with --format draft and use `wf draft import`{way_round}."
        ));
    }
    let document = document(&export, args)?;
    match args.output.as_deref().filter(|path| *path != "-") {
        Some(path) => Ok(write_document(path, &document, args)?),
        None => out.lines(&file_text(&document)),
    }
}

/// Also warns of what looks unintended in the review.
fn pass_the_gate(
    review: &Review,
    file: &Path,
    matcher: &Matcher,
    args: &ExportArgs,
) -> Done<Export> {
    let Some(matched) = matcher.find(review, file)? else {
        // A review that was once saved had its tool. One written by hand may just have a wrong name.
        return Err(match review.reviewed {
            Some(_) => blocked(file, review, Blocked::gone(review)),
            None => matcher.not_found(review, file).into(),
        });
    };
    let export = wrapper::export(&matched.review, &matched.analysis)
        .map_err(|why| blocked(file, review, why))?;
    warn_of_doubts(&matched, file);
    let replaced = export.replaced_edits();
    if !replaced.is_empty() && !args.replace_edits {
        let stop = refuse(
            "the workspace's draft has been edited, and the patch would replace",
            &replaced,
        );
        tell("Add --replace-edits to go ahead.");
        return Err(stop);
    }
    Ok(export)
}

fn document(export: &Export, args: &ExportArgs) -> Result<Value> {
    match args.format {
        ExportFormat::Patch => Ok(export.patch()),
        ExportFormat::Request => Ok(args
            .workspace
            .or_that_of(export.capability())
            .request(export.patch())),
        ExportFormat::Draft => export.draft(),
    }
}

fn write_document(path: &Path, document: &Value, args: &ExportArgs) -> Result<()> {
    let target = path.canonicalize().ok();
    let is_target = |input: &Path| target.is_some() && input.canonicalize().ok() == target;
    if is_target(&args.review) || args.source.path.as_deref().is_some_and(is_target) {
        return Err(problem!("is an input of this command")
            .at(path.display())
            .next("Write to another file."));
    }
    write_all(&[JsonFile::new(path.to_owned(), document)?])
}

/// Exports those that are ready, and names the rest.
fn export_folder(args: &ExportArgs, settings: &Settings, out: &mut Out) -> Done {
    if args.workspace.id.is_some() {
        return Err(
            problem!("--workspace is for one review, not a folder of them")
                .next("Leave it out.")
                .into(),
        );
    }
    let files = review_files(&args.review)?;
    let catalog = LoadedSource::load(&args.source, Wanted::Everything, settings)?;
    let matcher = catalog.matcher();
    let mut left_out = LeftOut::default();
    let mut exported = Vec::new();
    for file in &files {
        match files_for(file, &matcher, args) {
            Ok(made) => exported.push(made),
            Err(stop) => left_out.add(stop)?,
        }
    }
    let groups: Vec<&[JsonFile]> = exported.iter().map(Vec::as_slice).collect();
    for (group, written) in groups.iter().zip(write_groups(&groups)) {
        let print = |()| {
            group
                .iter()
                .try_for_each(|file| out.line(file.path.display()))
        };
        if let Err(stop) = written.map_err(Stop::Bad).and_then(print) {
            left_out.add(stop)?;
        }
    }
    left_out.conclude(files.len(), "exported")
}

/// What the review in `file` exports to. That is nothing if another tool is asked for, or if it
/// passes its tool on.
fn files_for(file: &Path, matcher: &Matcher, args: &ExportArgs) -> Done<Vec<JsonFile>> {
    let review = read_review(file)?;
    let is_of_another = || Ok::<_, Stop>(matcher.find(&review, file)?.is_none());
    if review.kind.is_passed_on() || args.source.common.tool.is_some() && is_of_another()? {
        return Ok(Vec::new());
    }
    let export = pass_the_gate(&review, file, matcher, args)?;
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let folder = args.output.as_ref().unwrap_or(&args.review);
    let home = Home::new(folder, stem.strip_suffix(".review").unwrap_or(&stem));
    let single = |kind| {
        Ok(vec![JsonFile::new(
            home.file(kind),
            &document(&export, args)?,
        )?])
    };
    let files: Result<Vec<JsonFile>> = match args.format {
        ExportFormat::Patch => Bundle::without_review(&export, &home).map(|bundle| bundle.files),
        ExportFormat::Request => single("request"),
        ExportFormat::Draft => single("draft"),
    };
    Ok(files.map_err(|problem| problem.at(file.display()))?)
}

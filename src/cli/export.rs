//! `export`, of one review or a folder of them.

use std::path::Path;

use serde_json::Value;

use super::args::{ExportArgs, Format};
use super::load::Catalog;
use super::{Done, Out, Stop, blocked, refuse, tell, warn, warn_of_doubts};
use crate::json::file_text;
use crate::problem::problem;
use crate::review::{Blocked, Review};
use crate::source::{read_review, review_files};
use crate::store::{Bundle, File, Settings, write_all};
use crate::wf::Export;

/// Takes the review in `file` through the gate, and warns of what looks unintended in it.
fn resolve(catalog: &Catalog, mut review: Review, file: &Path, args: &ExportArgs) -> Done<Export> {
    if review.reviewed.is_some() && !catalog.has(&review.capability) {
        return Err(blocked(file, Blocked::gone(&review)));
    }
    let subject = catalog.subject_of(&mut review, file)?;
    let export = crate::wrapper::export(&review, &subject).map_err(|why| blocked(file, why))?;
    warn_of_doubts(&review, export.subject(), file);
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

fn document(export: &Export, args: &ExportArgs) -> Done<Value> {
    Ok(match args.format {
        Format::Patch => export.patch(),
        Format::Request => args
            .workspace
            .or_that_of(export.capability())
            .request(export.patch()),
        Format::Draft => export.draft()?,
    })
}

pub fn run(args: &ExportArgs, settings: &Settings, out: &mut Out) -> Done {
    if args.review.is_dir() {
        return folder(args, settings, out);
    }
    let review = read_review(&args.review)?;
    // Given a revision, the workspace is only a name to print. Without one, a wf server is asked for it.
    let workspace = args
        .workspace
        .id
        .as_deref()
        .filter(|_| args.workspace.revision.is_none());
    let catalog = Catalog::load(&args.source, &[&review.capability], workspace, settings)?;
    let export = resolve(&catalog, review, &args.review, args)?;
    if let Some(why) = export
        .no_scaffold()
        .filter(|_| args.format != Format::Draft)
    {
        warn(format_args!(
            "{why}, so this patch has nothing to apply to. Export with --format draft and use `wf draft import`."
        ));
    }
    let document = document(&export, args)?;
    let Some(path) = args.output.as_ref().filter(|path| path.as_os_str() != "-") else {
        return out.lines(&file_text(&document));
    };
    let is_input = |input: &Path| {
        input
            .canonicalize()
            .is_ok_and(|input| path.canonicalize().is_ok_and(|path| path == input))
    };
    if is_input(&args.review) || args.source.path.as_deref().is_some_and(is_input) {
        return Err(problem!("is an input of this command")
            .at(path.display())
            .next("Write to another file.")
            .into());
    }
    Ok(write_all(&[File::json(path.clone(), &document)])?)
}

/// Exports those that are ready, and names the rest.
fn folder(args: &ExportArgs, settings: &Settings, out: &mut Out) -> Done {
    if args.workspace.id.is_some() {
        return Err(
            problem!("--workspace is for one review, not a folder of them")
                .next("Leave it out.")
                .into(),
        );
    }
    let files = review_files(&args.review)?;
    let catalog = Catalog::load(&args.source, &[], None, settings)?;
    let folder = args.output.as_ref().unwrap_or(&args.review);
    let mut export_one = |file: &Path| -> Done {
        let review = read_review(file)?;
        if args.source.common.tool.is_some() && !catalog.has(&review.capability) {
            return Ok(());
        }
        let export = resolve(&catalog, review, file, args)?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.strip_suffix(".review").unwrap_or(&stem);
        let whole = |ending| {
            Ok::<_, Stop>(vec![File::json(
                folder.join(format!("{stem}.{ending}.json")),
                &document(&export, args)?,
            )])
        };
        let files = match args.format {
            Format::Patch => {
                Bundle::without_review(&export, folder, stem)
                    .map_err(|problem| problem.at(file.display()))?
                    .files
            }
            Format::Request => whole("request")?,
            Format::Draft => whole("draft")?,
        };
        write_all(&files)?;
        files
            .iter()
            .try_for_each(|file| out.line(file.path.display()))
    };
    let statuses: Vec<u8> = files
        .iter()
        .filter_map(|file| export_one(file).err())
        .map(Stop::report)
        .filter(|status| *status > 0)
        .collect();
    let summary = format!(
        "{} of {} reviews were not exported",
        statuses.len(),
        files.len()
    );
    match statuses.iter().max() {
        None => Ok(()),
        Some(1) => {
            tell(summary);
            Err(Stop::No)
        }
        Some(_) => Err(problem!("{summary}").into()),
    }
}

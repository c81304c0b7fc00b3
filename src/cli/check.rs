//! `check`: whether saved reviews still fit their capabilities.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::SourceArgs;
use super::load::Catalog;
use super::{Done, Out, Stop, tell};
use crate::problem::{Result, problem};
use crate::review::{Drift, Review};
use crate::source::{read_review, review_files};
use crate::store::Settings;
use crate::text::count;
use crate::wrapper::judge;

pub fn run(
    mut source: SourceArgs,
    mut paths: Vec<PathBuf>,
    json: bool,
    settings: &Settings,
    out: &mut Out,
) -> Done {
    // With a live source, the first path is a review too.
    if source.is_live() {
        paths.splice(..0, source.path.take());
    }
    if paths.is_empty() {
        return Err(problem!("no review is given")
            .next("Name review files or folders, after the source or before `--`.")
            .into());
    }
    let files: Vec<PathBuf> = paths
        .iter()
        .map(|path| review_files(path))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let reviews: Vec<Result<Review>> = files.iter().map(|file| read_review(file)).collect();
    let wanted: Vec<&str> = reviews
        .iter()
        .flatten()
        .map(|review| review.capability.as_str())
        .collect();
    let catalog = Catalog::load(&source, &wanted, None, settings)?;

    let (mut checked, mut drifted, mut unreadable) = (0, 0, 0);
    for (file, review) in files.iter().zip(reviews) {
        if source.common.tool.is_some()
            && review
                .as_ref()
                .is_ok_and(|review| !catalog.has(&review.capability))
        {
            continue;
        }
        let (capability, drift) = match review.and_then(|review| {
            Ok((
                review.capability.clone(),
                find_drift(&catalog, review, file)?,
            ))
        }) {
            Ok(found) => found,
            Err(problem) => {
                tell(format_args!("error: {problem}"));
                unreadable += 1;
                continue;
            }
        };
        checked += 1;
        drifted += usize::from(!drift.is_empty());
        let status = if drift.is_empty() { "ok" } else { "drifted" };
        if json {
            let found = drift.iter().map(Drift::report);
            out.json_line(&json!({"review": file.display().to_string(), "capability": capability, "status": status, "drift": found.collect::<Vec<_>>()}))?;
        } else {
            out.line(format_args!("{status:<8} {}", file.display()))?;
            drift
                .iter()
                .try_for_each(|drift| out.line(format_args!("  {drift}")))?;
        }
    }
    match (unreadable, drifted, checked) {
        (0, 0, 0) => Err(problem!("none of the reviews is of that tool")
            .next("Check --tool.")
            .into()),
        (0, 0, _) => Ok(()),
        (0, ..) => {
            tell(format_args!(
                "{drifted} of {} drifted. Open the source with --review to settle the changes.",
                count(checked, "review")
            ));
            Err(Stop::No)
        }
        _ => Err(problem!("{} could not be checked", count(unreadable, "review")).into()),
    }
}

fn find_drift(catalog: &Catalog, mut review: Review, file: &Path) -> Result<Vec<Drift>> {
    if !catalog.has(&review.capability) {
        return Ok(vec![review.gone()]);
    }
    let subject = catalog.subject_of(&mut review, file)?;
    match judge(&review, &subject) {
        Ok(_) => Ok(Vec::new()),
        Err(blocked) => blocked
            .as_drift()
            .map_err(|problem| problem.at(file.display())),
    }
}

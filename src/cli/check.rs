//! `check`: whether saved reviews still fit their capabilities.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::CheckArgs;
use super::load::{LoadedSource, Matched, Matcher, Wanted};
use super::{Done, Out, Stop, tell, warn, warn_of_doubts};
use crate::hints::{ControlNames, Subject};
use crate::problem::{Result, problem};
use crate::review::{Drift, Review};
use crate::source::{Secrets, read_review, review_files};
use crate::store::{Home, Settings, has_its_patch};
use crate::text::count;
use crate::wrapper::judge;

/// What was found for one review.
struct Checked {
    capability: String,
    drift: Vec<Drift>,
}

#[derive(Default)]
struct Tally {
    checked: usize,
    drifted: usize,
    unreadable: usize,
}

pub fn run(mut args: CheckArgs, settings: &Settings, out: &mut Out) -> Done {
    let files = files_to_check(&mut args)?;
    let reviews: Vec<Result<Review>> = files.iter().map(|file| read_review(file)).collect();
    let names: Vec<&str> = reviews
        .iter()
        .flatten()
        .map(|review| review.capability.as_str())
        .collect();
    let catalog = LoadedSource::load(&args.source, Wanted::Named(&names), settings)?;
    let matcher = catalog.matcher();

    let mut tally = Tally::default();
    for (file, review) in files.iter().zip(reviews) {
        match review.and_then(|review| check(&review, file, &matcher, &args)) {
            Ok(None) => {}
            Ok(Some(checked)) => {
                tally.checked += 1;
                tally.drifted += usize::from(!checked.drift.is_empty());
                checked.print(file, &args, &catalog.secrets, out)?;
            }
            Err(problem) => {
                tell(catalog.secrets.hide(&format!("error: {problem}")));
                tally.unreadable += 1;
            }
        }
    }
    tally.conclude()
}

fn files_to_check(args: &mut CheckArgs) -> Result<Vec<PathBuf>> {
    let mut paths = args.reviews.clone();
    // With a live source, the first path is a review too.
    if args.source.is_live() {
        paths.splice(..0, args.source.path.take());
    }
    if paths.is_empty() {
        return Err(problem!("no review is given")
            .next("Name review files or folders, after the source or before `--`."));
    }
    let mut files = Vec::new();
    for path in &paths {
        files.extend(review_files(path)?);
    }
    Ok(files)
}

/// None for a review of another tool than the one asked for.
fn check(
    review: &Review,
    file: &Path,
    matcher: &Matcher,
    args: &CheckArgs,
) -> Result<Option<Checked>> {
    let drift = match matcher.find(review, file)? {
        None if args.source.common.tool.is_some() => return Ok(None),
        None => vec![Drift::of_gone_capability(&review)],
        Some(matched) => match judge(&matched.review, &matched.subject) {
            Ok(_) => {
                warn_of_doubts(&matched, file);
                warn_of_stale_patch(&matched, file);
                Vec::new()
            }
            Err(blocked) => blocked
                .as_drift()
                .map_err(|problem| problem.at(file.display()))?,
        },
    };
    let capability = review.capability.clone();
    Ok(Some(Checked { capability, drift }))
}

/// The patch was made for the tool as it was reviewed, so a harmless change to the tool is no reason to warn.
fn warn_of_stale_patch(matched: &Matched, file: &Path) {
    let Some(home) = Home::of_review(file).filter(|home| home.file("patch").exists()) else {
        return;
    };
    let Matched { review, subject } = matched;
    let as_reviewed = || {
        let capability = review.reviewed.as_ref()?.restored(&subject.capability);
        Subject::new(capability, &ControlNames::default()).ok()
    };
    let fits = |subject: &Subject| has_its_patch(review, subject, &home);
    if !fits(subject) && !as_reviewed().is_some_and(|then| fits(&then)) {
        warn(format_args!(
            "{} no longer matches its review. Export it again, or open the review and save.",
            home.file("patch").display()
        ));
    }
}

impl Checked {
    /// Drift may quote a pinned value.
    fn print(&self, file: &Path, args: &CheckArgs, secrets: &Secrets, out: &mut Out) -> Done {
        let status = if self.drift.is_empty() {
            "ok"
        } else {
            "drifted"
        };
        if args.json {
            let mut drift = self.drift.iter().map(Drift::report).collect();
            secrets.hide_in(&mut drift);
            return out.json_line(&json!({
                "review": file.display().to_string(),
                "capability": self.capability,
                "status": status,
                "drift": drift,
            }));
        }
        out.line(format_args!("{status:<8} {}", file.display()))?;
        self.drift
            .iter()
            .try_for_each(|drift| out.line(secrets.hide(&format!("  {drift}"))))
    }
}

impl Tally {
    fn conclude(&self) -> Done {
        if self.unreadable > 0 {
            return Err(
                problem!("{} could not be checked", count(self.unreadable, "review")).into(),
            );
        }
        if self.checked == 0 {
            return Err(problem!("none of the reviews is of that tool")
                .next("Check --tool.")
                .into());
        }
        if self.drifted > 0 {
            let (drifted, checked) = (self.drifted, count(self.checked, "review"));
            tell(format_args!(
                "{drifted} of {checked} drifted. Open the source with --review to settle the changes; for a renamed tool, add --tool with its new name."
            ));
            return Err(Stop::No);
        }
        Ok(())
    }
}

//! `check`: whether saved reviews still fit their tools and their saved samples.

mod accept;
mod replay;
mod samples;

use std::path::{Path, PathBuf};

use replay::{Recording, Replay};
use samples::{ChangedSample, SampleReport, SavedSamples};
use serde_json::json;

use crate::capability::answers_to;
use crate::cli::args::CheckArgs;
use crate::cli::load::{LoadedSource, Matched, Matcher, Wanted};
use crate::cli::{Done, Out, Stop, tell, warn, warn_of_doubts};
use crate::hints::{ControlNames, ToolAnalysis};
use crate::json::to_value;
use crate::judge::Judge;
use crate::migration::StoredReview;
use crate::plan::served_name_of;
use crate::problem::{Result, problem};
use crate::review::Drift;
use crate::source::{Secrets, Source, read_stored_review, review_files};
use crate::store::{Home, Settings, has_its_patch};
use crate::text::{count, some_of};
use crate::wrapper::{Wrapper, judge};

const TOOLS_NAMED: usize = 200;

/// What was found for one review.
struct Checked {
    capability: String,
    drift: Vec<Drift>,
    samples: SampleReport,
    replay: Replay,
}

#[derive(Default)]
struct Tally {
    checked: usize,
    drifted: usize,
    with_changed_samples: usize,
    with_unexpected_results: usize,
    unreadable: usize,
    calls_made: usize,
    calls_replayed: usize,
}

pub fn run(mut args: CheckArgs, settings: &Settings, out: &mut Out) -> Done {
    let files = files_to_check(&mut args, settings)?;
    let reviews: Vec<Result<StoredReview>> =
        files.iter().map(|file| read_stored_review(file)).collect();
    let names: Vec<&str> = reviews
        .iter()
        .flatten()
        .map(|stored| stored.review.capability.as_str())
        .collect();
    let load = if args.live {
        LoadedSource::load_for_calls
    } else {
        LoadedSource::load
    };
    let catalog = load(&args.source, Wanted::Named(&names), settings)?;
    let matcher = catalog.matcher();
    let recording = Recording {
        calls: catalog.recorded_calls(&args.result)?,
        wrappers: Vec::from_iter(
            reviews
                .iter()
                .flatten()
                .map(|stored| served_name_of(&stored.review)),
        ),
    };
    if args.source.common.tool.is_none() {
        tell_of_tools_without_a_review(&catalog, &names);
    }

    let mut tally = Tally::default();
    for (file, review) in files.iter().zip(reviews) {
        let checked = review
            .map_err(Stop::Bad)
            .and_then(|stored| check(stored, file, &catalog, &matcher, &recording, &args));
        match checked {
            Ok(None) => {}
            Ok(Some(checked)) => {
                tally.add(&checked);
                checked.print(file, &args, &catalog.secrets, out)?;
            }
            Err(Stop::Bad(problem)) => {
                tell(catalog.secrets.hide(&format!("error: {problem}")));
                tally.unreadable += 1;
            }
            Err(stop) => return Err(stop),
        }
    }
    tally.conclude(&args)
}

/// A tool that the server has gained is hidden from clients, or else reaches them unreviewed.
fn tell_of_tools_without_a_review(catalog: &LoadedSource, reviewed: &[&str]) {
    let names = catalog
        .tools()
        .iter()
        .map(|tool| tool.capability.name.as_str());
    let is_reviewed = |name: &&str| {
        reviewed
            .iter()
            .any(|other| answers_to(name, other) || answers_to(other, name))
    };
    let others = some_of(names.filter(|name| !is_reviewed(name)), TOOLS_NAMED);
    if !others.is_empty() {
        tell(format_args!(
            "These tools are new, or have no review here: {others}"
        ));
    }
}

fn files_to_check(args: &mut CheckArgs, settings: &Settings) -> Result<Vec<PathBuf>> {
    let mut paths = args.reviews.clone();
    // With a live source, the first path is a review too.
    if args.source.is_live() {
        paths.splice(..0, args.source.path.take());
    }
    if paths.is_empty()
        && let Some(Source::Live(server)) = args.source.source(settings)?
    {
        paths.clone_from(&server.served_reviews);
    }
    if paths.is_empty() {
        return Err(problem!("no review is given")
            .next("Name both the tool's source and the reviews, as in `check tools.json wrappers/` or `check wrappers/ -- SERVER`."));
    }
    let mut files = Vec::new();
    for path in &paths {
        files.extend(review_files(path)?);
    }
    Ok(files)
}

/// None for a review of another tool than the one asked for.
fn check(
    stored: StoredReview,
    file: &Path,
    catalog: &LoadedSource,
    matcher: &Matcher,
    recording: &Recording,
    args: &CheckArgs,
) -> Done<Option<Checked>> {
    let review = &stored.review;
    let mut checked = Checked {
        capability: review.capability.clone(),
        drift: Vec::new(),
        samples: SampleReport::default(),
        replay: Replay::default(),
    };
    let Some(mut matched) = matcher.find(review, file)? else {
        checked.drift.push(Drift::of_gone_capability(review));
        checked.samples = SampleReport::skipped_since("its tool is gone");
        return Ok(args.source.common.tool.is_none().then_some(checked));
    };
    let mut saved = SavedSamples::beside(file, stored.samples)?;
    // A review with drift, a fault or an open decision is left alone.
    if args.accept && judge(&matched.review, &matched.analysis).is_ok() {
        matched = accept::in_review(file, matched, &mut saved)?;
    }
    let samples = saved.as_ref().map_or(&[][..], |saved| &saved.samples);
    if let Err(blocked) = judge(&matched.review, &matched.analysis) {
        checked.drift = blocked
            .as_drift()
            .map_err(|problem| problem.at(file.display()))?;
        checked.samples = SampleReport::skipped_since("it has drifted");
        return Ok(Some(checked));
    }
    warn_of_doubts(&matched, file);
    warn_of_stale_patch(&matched, file);
    if matched.review.reviewed.is_none() {
        warn(format_args!(
            "{}: it does not record the tool's schemas, so a change to them goes unnoticed. Run check with --accept to record them.",
            file.display()
        ));
    }
    if matched.review.kind.is_passed_on() {
        checked.samples = SampleReport::skipped_since("its tool is passed on as it is");
        return Ok(Some(checked));
    }
    if accept::with_promise_of(samples, &matched.review, &matched.analysis) != matched.review {
        warn(format_args!(
            "{}: \"seen\" does not have all that its saved samples show, so a change to the tool may go unnoticed. Run check with --accept to record it.",
            file.display()
        ));
    }
    let rebased = Judge::new(&matched.review, &matched.analysis).rebased();
    let wrapper = Wrapper::new(&rebased, &matched.analysis);
    checked.replay = Replay::of(&wrapper, &rebased, recording);
    let is_read_only = rebased.is_read_only(&matched.analysis.capability);
    checked.samples = samples::check(file, saved, &wrapper, is_read_only, catalog, args)?;
    Ok(Some(checked))
}

/// The patch was made for the tool as it was reviewed, so a harmless change to the tool is no reason to warn.
fn warn_of_stale_patch(matched: &Matched, file: &Path) {
    let Some(home) = Home::of_review(file).filter(|home| home.file("patch").exists()) else {
        return;
    };
    let Matched { review, analysis } = matched;
    let as_reviewed = || {
        let capability = review.reviewed.as_ref()?.restored(&analysis.capability);
        ToolAnalysis::new(capability, &ControlNames::default()).ok()
    };
    let fits = |analysis: &ToolAnalysis| has_its_patch(review, analysis, &home);
    if !fits(analysis) && !as_reviewed().is_some_and(|then| fits(&then)) {
        warn(format_args!(
            "{} no longer matches its review. Export it again, or open the review and save.",
            home.file("patch").display()
        ));
    }
}

impl Checked {
    /// Drift may quote a pinned value.
    fn print(&self, file: &Path, args: &CheckArgs, secrets: &Secrets, out: &mut Out) -> Done {
        let changed = &self.samples.changed;
        let status = if self.drift.is_empty() && changed.is_empty() && self.replay.is_as_expected()
        {
            "ok"
        } else {
            "drifted"
        };
        if args.json {
            let of_samples = changed.iter().flat_map(ChangedSample::reports);
            let mut drift = self
                .drift
                .iter()
                .map(Drift::report)
                .chain(of_samples)
                .chain(self.replay.reports())
                .collect();
            secrets.hide_in(&mut drift);
            let mut line = json!({
                "review": file.display().to_string(),
                "capability": self.capability,
                "status": status,
                "drift": drift,
            });
            if args.live {
                (line["called"], line["skipped"]) =
                    (self.samples.called.into(), to_value(&self.samples.skipped));
            }
            return out.json_line(&line);
        }
        out.line(format_args!(
            "{status:<8} {}{}",
            file.display(),
            self.samples.in_brief()
        ))?;
        let mut lines = self
            .drift
            .iter()
            .map(Drift::to_string)
            .chain(changed.iter().flat_map(ChangedSample::lines))
            .chain(self.replay.lines());
        lines.try_for_each(|line| out.line(secrets.hide(&format!("  {line}"))))
    }
}

impl Tally {
    fn add(&mut self, checked: &Checked) {
        self.checked += 1;
        self.drifted += usize::from(!checked.drift.is_empty());
        self.with_changed_samples += usize::from(!checked.samples.changed.is_empty());
        self.with_unexpected_results += usize::from(!checked.replay.is_as_expected());
        self.calls_made += checked.samples.called;
        self.calls_replayed += checked.replay.calls;
    }

    fn conclude(&self, args: &CheckArgs) -> Done {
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
        }
        if self.with_changed_samples > 0 {
            let reviews = count(self.with_changed_samples, "review");
            let advice = if args.live {
                "The tool has changed: open it with --review and call it again."
            } else {
                "If that is meant, run check again with --accept."
            };
            tell(format_args!(
                "Saved samples of {reviews} get another answer. {advice}"
            ));
        }
        if self.with_unexpected_results > 0 {
            let reviews = count(self.with_unexpected_results, "review");
            tell(format_args!(
                "The recording has results that {reviews} did not expect. Open the source with the same --result to mend that."
            ));
        }
        let has_called_nothing = args.live && self.calls_made == 0;
        if has_called_nothing {
            tell("No tool was called, so this check shows nothing of the server's results.");
        }
        if !args.result.is_empty() {
            tell(format_args!(
                "Replayed {}.",
                count(self.calls_replayed, "recorded call")
            ));
        }
        match self.drifted + self.with_changed_samples + self.with_unexpected_results > 0
            || has_called_nothing
        {
            true => Err(Stop::No),
            false => Ok(()),
        }
    }
}

//! Runs a wrapper on its saved samples, or on new calls with their arguments.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use crate::capability::is_masked;
use crate::cli::args::CheckArgs;
use crate::cli::load::LoadedSource;
use crate::cli::output::{Done, Stop, tell, warn};
use crate::plan::{Given, ToolCall};
use crate::problem::{Result, problem};
use crate::review::DriftKind;
use crate::samples::file::{self, Lines};
use crate::samples::{Difference, Expected, Sample};
use crate::source::read_with;
use crate::store::{Home, JsonFile, write_all};
use crate::text::{count, some_of};
use crate::wrapper::Wrapper;

const SAMPLES_NAMED: usize = 10;

#[derive(Default)]
pub struct SampleReport {
    replayed: usize,
    pub called: usize,
    /// The samples that were not called again.
    pub skipped: Vec<Skipped>,
    pub changed: Vec<ChangedSample>,
}

#[derive(Serialize)]
pub struct Skipped {
    /// None if it holds for the whole review.
    sample: Option<String>,
    reason: String,
}

pub struct ChangedSample {
    name: String,
    is_live: bool,
    differences: Vec<Difference>,
}

impl SampleReport {
    /// For a review whose samples are not run at all.
    pub fn skipped_since(reason: &str) -> Self {
        let skipped = Skipped {
            sample: None,
            reason: reason.to_owned(),
        };
        Self {
            skipped: vec![skipped],
            ..Self::default()
        }
    }

    /// To follow the name of the review.
    pub fn in_brief(&self) -> String {
        match (self.replayed, self.called) {
            (0, _) => String::new(),
            (replayed, 0) => format!(" ({})", count(replayed, "sample")),
            (replayed, called) => {
                format!(" ({}, {called} called again)", count(replayed, "sample"))
            }
        }
    }

    fn skip<'s>(
        &mut self,
        file: &Path,
        samples: impl IntoIterator<Item = Option<&'s Sample>>,
        reason: &str,
    ) {
        let names = Vec::from_iter(samples.into_iter().map(|sample| Some(sample?.name.clone())));
        match some_of(names.iter().flatten(), SAMPLES_NAMED) {
            _ if names.is_empty() => {}
            named if named.is_empty() => warn(format_args!(
                "{}: nothing was called, since {reason}.",
                file.display()
            )),
            named => warn(format_args!(
                "{}: not called, since {reason}: {named}",
                file.display()
            )),
        }
        let skipped = |sample| Skipped {
            sample,
            reason: reason.to_owned(),
        };
        self.skipped.extend(names.into_iter().map(skipped));
    }

    fn note(&mut self, sample: &Sample, is_live: bool, differences: Vec<Difference>) {
        if !differences.is_empty() {
            let name = sample.name.clone();
            self.changed.push(ChangedSample {
                name,
                is_live,
                differences,
            });
        }
    }
}

impl ChangedSample {
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let when = if self.is_live {
            " when the tool is called"
        } else {
            ""
        };
        let heading = format!("sample {} gets another answer{when}:", self.name);
        [heading].into_iter().chain(
            self.differences
                .iter()
                .map(|difference| format!("  {difference}")),
        )
    }

    /// As entries of `drift` in the JSON output.
    pub fn reports(&self) -> impl Iterator<Item = Value> {
        self.differences.iter().map(|difference| {
            json!({
                "kind": DriftKind::SampleChanged,
                "field": format!("sample {}", self.name),
                "at": difference.place,
                "before": difference.before,
                "after": difference.after,
                "live": self.is_live,
            })
        })
    }
}

/// The samples beside a review.
pub struct SavedSamples {
    path: PathBuf,
    /// Those of the file come first.
    pub samples: Vec<Sample>,
    in_file: usize,
}

impl SavedSamples {
    /// `with_review` came out of the review file. None if there are no samples at all.
    pub fn beside(review_file: &Path, with_review: Vec<Sample>) -> Result<Option<Self>> {
        let beside = Home::of_review(review_file).map(|home| home.samples_file());
        let mut samples = match beside.as_ref().filter(|path| path.exists()) {
            Some(path) => read_with(path, |text| file::read(text, Lines::Named))?,
            None if with_review.is_empty() => return Ok(None),
            None => Vec::new(),
        };
        let in_file = samples.len();
        samples.extend(with_review);
        let path = beside.unwrap_or_else(|| review_file.to_owned());
        Ok(Some(Self {
            path,
            samples,
            in_file,
        }))
    }

    /// Gives the file the samples that came with the review, before that is written without them.
    /// Tells whether there were any.
    pub fn complete_the_file(&mut self, review_file: &Path, tool: &str) -> Result<bool> {
        let missing = &self.samples[self.in_file..];
        if missing.is_empty() {
            return Ok(false);
        }
        if self.path == review_file {
            let problem = problem!("its samples must move to NAME.samples.jsonl");
            return Err(problem
                .at(review_file.display())
                .next("Rename it to NAME.review.json."));
        }
        let old = match self.path.exists() {
            true => read_with(&self.path, |text| Ok(format!("{}\n", text.trim_end())))?,
            false => String::new(),
        };
        let text = old + &file::write(tool, missing);
        write_all(&[JsonFile::of_text(self.path.clone(), text)?])?;
        self.in_file = self.samples.len();
        Ok(true)
    }
}

pub fn check(
    review_file: &Path,
    saved: Option<SavedSamples>,
    wrapper: &Wrapper,
    is_read_only: bool,
    catalog: &LoadedSource,
    args: &CheckArgs,
) -> Done<SampleReport> {
    let mut report = SampleReport::default();
    let Some(SavedSamples { path, samples, .. }) = saved else {
        if args.live {
            report.skip(review_file, [None], "it has no saved samples");
        }
        return Ok(report);
    };
    report.replayed = samples.len();
    let answers = wrapper.answers_to(&samples);
    for (sample, answer) in samples.iter().zip(&answers) {
        report.note(
            sample,
            false,
            differences(sample, answer, Expected::differences),
        );
    }
    if args.accept {
        accept(&path, &samples, answers)?;
        for line in report
            .changed
            .drain(..)
            .flat_map(|one| Vec::from_iter(one.lines()))
        {
            tell(catalog.secrets.hide(&format!("  {line}")));
        }
    }
    if args.live && is_read_only {
        call_again(&path, &samples, wrapper, catalog, &mut report)?;
    } else if args.live {
        let tool = &wrapper.plan.analysis.capability.name;
        let why = format!(
            r#"{tool} does not claim to be read-only, and the review has no "read_only": true"#
        );
        report.skip(&path, samples.iter().map(Some), &why);
    }
    Ok(report)
}

fn differences(
    sample: &Sample,
    answer: &Expected,
    compare: fn(&Expected, &Expected) -> Vec<Difference>,
) -> Vec<Difference> {
    sample
        .expected
        .iter()
        .flat_map(|expected| compare(expected, answer))
        .collect()
}

/// A sample that was written with only an outcome gets its output too.
fn accept(path: &Path, samples: &[Sample], answers: Vec<Expected>) -> Result<()> {
    let if_new = |(sample, answer): (&Sample, Expected)| {
        let has_output = sample
            .expected
            .as_ref()
            .and_then(Expected::output)
            .is_some();
        let is_same = has_output == answer.output().is_some()
            && differences(sample, &answer, Expected::differences).is_empty();
        (!is_same).then(|| answer.in_place_of(sample.expected.as_ref()))
    };
    let new: Vec<Option<Expected>> = samples.iter().zip(answers).map(if_new).collect();
    let accepted = new.iter().flatten().count();
    if accepted > 0 {
        let text = read_with(path, |text| file::with_answers(text, &new))?;
        write_all(&[JsonFile::of_text(path.to_owned(), text)?])?;
        tell(format_args!(
            "Accepted {} in {}.",
            count(accepted, "new answer"),
            path.display()
        ));
    }
    Ok(())
}

fn call_again(
    path: &Path,
    samples: &[Sample],
    wrapper: &Wrapper,
    catalog: &LoadedSource,
    report: &mut SampleReport,
) -> Done {
    let mut left = Vec::new();
    for sample in samples {
        let Some((given, call)) = call_for(sample, wrapper) else {
            left.push(Some(sample));
            continue;
        };
        let call = match catalog.call(&wrapper.plan, call) {
            Err(Stop::Bad(problem)) => {
                let of_sample = problem.at(format_args!("sample {}", sample.name));
                return Err(of_sample.at(path.display()).into());
            }
            called => called?,
        };
        let answer = wrapper.run(&given, &call.result).into_expected();
        report.called += 1;
        report.note(
            sample,
            true,
            differences(sample, &answer, Expected::shape_differences),
        );
    }
    report.skip(
        path,
        left,
        "the input is not known, does not fit, or holds a hidden secret",
    );
    Ok(())
}

/// The call goes through the wrapper's inputs as any other does, so that a pin holds. That also
/// brings back a pinned secret, and a default stands in for a hidden one.
fn call_for(sample: &Sample, wrapper: &Wrapper) -> Option<(Given, ToolCall)> {
    let (inputs, arguments) = (&wrapper.plan.inputs, sample.arguments.as_deref()?);
    // The defaults of new inputs would make another call than one that no template gives.
    if sample.input.is_none() {
        inputs.new_values_in(arguments)?;
    }
    let mut input = inputs.input_for(arguments);
    input.extend(sample.input.clone().unwrap_or_default());
    let hidden = Vec::from_iter(
        input
            .iter()
            .filter(|(_, value)| is_masked(value))
            .map(|(name, _)| name.clone()),
    );
    input.retain(|name, _| !hidden.contains(name));
    let given = Given::Input(input.into());
    let call = wrapper.plan.admit(&given).ok()?;
    let restored = inputs.input_for(&call.arguments);
    hidden
        .iter()
        .all(|name| restored.contains_key(name))
        .then_some((given, call))
}

//! `try`.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::args::TryArgs;
use super::load::{LoadedSource, Wanted};
use super::{Done, Out, Stop, blocked, unusual_limits, warn, warn_of_doubts};
use crate::capability::{Capability, RecordedCall, answers_to};
use crate::json::{FILE_WIDTH, kind_of, parse_stored};
use crate::judge::Judge;
use crate::plan::{AnswerForm, Given};
use crate::problem::{Result, problem};
use crate::review::WrapperKind;
use crate::samples::Sample;
use crate::source::{read_calls, read_json, read_review, read_with};
use crate::store::Settings;
use crate::wf::{Cause, Draft, Limit, check_draft, simulate};
use crate::wrapper::{Run, Section, SectionKind, Wrapper, judge};

/// A run, and what its report needs to know of it.
struct Tried {
    run: Run,
    capability: Arc<Capability>,
    given: Given,
    sample: Sample,
}

pub fn run(args: &TryArgs, settings: &Settings, out: &mut Out) -> Done {
    let calls = args.result.as_deref().map(read_calls).transpose()?;
    let input = args
        .input
        .as_deref()
        .map(|file| read_json(file, as_input))
        .transpose()?;
    let all = match (&args.review, &args.draft, calls) {
        (Some(file), _, calls) => try_review(file, input, calls, args, settings)?,
        (None, Some(file), Some(calls)) => try_draft(file, input, calls, args, settings)?,
        _ => {
            return Err(problem!("nothing to try")
                .next("Give --review or --draft.")
                .into());
        }
    };
    for tried in &all {
        if all.len() > 1 && !args.json {
            out.line(format_args!("── {}", tried.sample.name))?;
        }
        tried.print(args, out)?;
    }
    match all.iter().all(|tried| tried.run.result.is_ok()) {
        true => Ok(()),
        false => Err(Stop::No),
    }
}

impl Tried {
    fn print(&self, args: &TryArgs, out: &mut Out) -> Done {
        if args.answers == AnswerForm::Text
            && let Some(answer) = self.run.to_answer()
        {
            return out.strangers_text(&answer.to_text());
        }
        let sections = self.run.sections(
            &self.capability,
            &self.given,
            &self.sample.result,
            FILE_WIDTH,
        );
        if !args.json {
            return sections.iter().try_for_each(|section| print(section, out));
        }
        let remarks = sections
            .iter()
            .filter(|section| section.kind == SectionKind::Remark);
        remarks.for_each(|remark| warn(&remark.text));
        out.json_line(&self.run.to_json())
    }
}

/// A recording has the calls of other tools too. A call that stands alone is taken as it is.
fn samples_of(
    mut calls: Vec<RecordedCall>,
    capability: &Capability,
    catalog: &LoadedSource,
) -> Result<Vec<Sample>> {
    if calls.len() > 1 {
        calls.retain(|call| call.is_of(capability));
    }
    if calls.is_empty() {
        return Err(problem!("there is no result of {}", capability.name)
            .at("--result")
            .next("Give a file that has one."));
    }
    calls
        .iter_mut()
        .for_each(|call| catalog.secrets.hide_in_call(call));
    Ok(Sample::all_of(&calls, &[], "result"))
}

fn as_input(value: Value) -> Result<Given> {
    Ok(Given::Input(input_object(value)?.into()))
}

pub fn input_object(value: Value) -> Result<Map<String, Value>> {
    if let Value::Object(members) = value {
        return Ok(members);
    }
    Err(
        problem!("is {}, but a wrapper's input is an object", kind_of(&value))
            .next("Write {\"name\": value, …}."),
    )
}

pub fn print(section: &Section, out: &mut Out) -> Done {
    let mut heading = section.kind.heading();
    for line in section.text.lines() {
        out.line(format_args!("{heading:<10} {line}"))?;
        heading = "";
    }
    Ok(())
}

/// Without a recorded call, the tool is really called. A sample that ends differently does not stand
/// in the way, since this is how to find out why.
fn try_review(
    file: &Path,
    input: Option<Given>,
    calls: Option<Vec<RecordedCall>>,
    args: &TryArgs,
    settings: &Settings,
) -> Done<Vec<Tried>> {
    let review = read_review(file)?;
    crate::wf::refuse_passed_on(&review).map_err(|problem| problem.at(file.display()))?;
    let load = if args.live {
        LoadedSource::load_for_calls
    } else {
        LoadedSource::load
    };
    let catalog = load(&args.source, Wanted::Named(&[&review.capability]), settings)?;
    let matcher = catalog.matcher();
    let mut matched = matcher
        .find(&review, file)?
        .ok_or_else(|| matcher.not_found(&review, file))?;
    if let Err(why) = judge(&matched.review, &matched.analysis) {
        return Err(blocked(file, &review, why));
    }
    warn_of_doubts(&matched, file);
    matched.review = Judge::new(&matched.review, &matched.analysis).rebased();
    if args.answers == AnswerForm::Text {
        // Only `serve` writes text, and it takes a review for wf too.
        matched.review.kind = WrapperKind::Served;
    }
    let wrapper = Wrapper::new(&matched.review, &matched.analysis);
    // A made-up input must never reach a real tool.
    let input = input.or(args.live.then(|| Given::Input(json!({}))));
    let calls = match calls {
        Some(calls) => calls,
        None => Vec::from_iter(
            input
                .as_ref()
                .map(|given| call_through(&wrapper, given, &catalog))
                .transpose()?,
        ),
    };
    let is_refusal = |limit: &Limit| matches!(limit, Limit::InvalidSchema(_));
    let refusal = unusual_limits(&matched).into_iter().find(is_refusal);
    let capability = &matched.analysis.capability;
    let try_sample = |sample: Sample| {
        let given = input.clone().unwrap_or_else(|| wrapper.input_of(&sample));
        let mut run = match &refusal {
            Some(refusal) => Run::failed(Cause::WfLimit.fail(refusal.explanation())),
            None => wrapper.run(&given, &sample.result),
        };
        run.arguments
            .iter_mut()
            .for_each(|arguments| _ = catalog.secrets.hide_in(arguments));
        Tried {
            run,
            capability: capability.clone(),
            given,
            sample,
        }
    };
    Ok(samples_of(calls, capability, &catalog)?
        .into_iter()
        .map(try_sample)
        .collect())
}

fn call_through(wrapper: &Wrapper, given: &Given, catalog: &LoadedSource) -> Done<RecordedCall> {
    let call = wrapper.plan.admit(given).map_err(|refusal| {
        problem!(
            "{}",
            refusal.message.unwrap_or_default().trim_end_matches('.')
        )
        .next("The tool was not called. Give its input with --input FILE.")
    })?;
    catalog.call(&wrapper.plan, call)
}

fn try_draft(
    file: &Path,
    input: Option<Given>,
    calls: Vec<RecordedCall>,
    args: &TryArgs,
    settings: &Settings,
) -> Done<Vec<Tried>> {
    let draft = read_with(file, |text| Draft::from_json(parse_stored(text)?))?;
    let called = draft.called();
    let wanted: Vec<&str> = called.iter().map(String::as_str).collect();
    let catalog = LoadedSource::load(&args.source, Wanted::Named(&wanted), settings)?;
    let capability =
        called_capability(&catalog, &called).map_err(|problem| problem.at(file.display()))?;
    check_draft(&draft, capability).map_err(|problem| problem.at(file.display()))?;
    let given = input.unwrap_or_else(|| Given::made_up_for(&draft.input_schema));
    let analysis = catalog.analysis(capability)?;
    let try_sample = |sample: Sample| Tried {
        run: simulate(&draft, &analysis, &given, &sample.result).into(),
        capability: capability.clone(),
        given: given.clone(),
        sample,
    };
    Ok(samples_of(calls, capability, &catalog)?
        .into_iter()
        .map(try_sample)
        .collect())
}

/// The capability whose result is at hand: the source's only one, or the first that the draft calls.
fn called_capability<'a>(
    catalog: &'a LoadedSource,
    called: &[String],
) -> Result<&'a Arc<Capability>> {
    if let [only] = catalog.tools() {
        return Ok(&only.capability);
    }
    let is_in_source = |name: &&String| {
        catalog
            .tools()
            .iter()
            .any(|tool| answers_to(&tool.capability.name, name))
    };
    match called.iter().find(is_in_source).or(called.first()) {
        Some(name) => Ok(&catalog.named(name)?.capability),
        None => Err(problem!("calls no capability").next("Pick one with --tool.")),
    }
}

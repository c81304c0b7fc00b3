//! `try`.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::args::TryArgs;
use super::load::{LoadedSource, Wanted};
use super::{Done, Out, Stop, blocked, unusual_limits, warn, warn_of_doubts};
use crate::capability::{Capability, RecordedCall, ToolResult, answers_to};
use crate::json::{FILE_WIDTH, kind_of, parse_stored};
use crate::judge::Judge;
use crate::plan::{AnswerForm, Given};
use crate::problem::{Result, problem};
use crate::review::WrapperKind;
use crate::source::{read_calls, read_json, read_review, read_with};
use crate::store::Settings;
use crate::text::count;
use crate::wf::{Cause, Draft, Limit, check_draft, simulate};
use crate::wrapper::{Run, Section, SectionKind, Wrapper, judge};

/// A run, and what its report needs to know of it.
struct Tried {
    run: Run,
    capability: Arc<Capability>,
    given: Given,
    result: Arc<ToolResult>,
}

impl Tried {
    fn of(wrapper: &Wrapper, given: Given, result: Arc<ToolResult>) -> Self {
        Self {
            run: wrapper.run(&given, &result),
            capability: wrapper.plan.analysis.capability.clone(),
            given,
            result,
        }
    }
}

pub fn run(args: &TryArgs, settings: &Settings, out: &mut Out) -> Done {
    let call = args.result.as_deref().map(only_call).transpose()?;
    let input = args
        .input
        .as_deref()
        .map(|file| read_json(file, as_input))
        .transpose()?;
    let tried = match (&args.review, &args.draft, call) {
        (Some(file), _, call) => try_review(file, input, call, args, settings)?,
        (None, Some(file), Some(call)) => try_draft(file, input, call, args, settings)?,
        _ => {
            return Err(problem!("nothing to try")
                .next("Give --review or --draft.")
                .into());
        }
    };
    if let Some(answer) = tried
        .run
        .to_answer()
        .filter(|_| args.answers == AnswerForm::Text)
    {
        return out.strangers_text(&answer.to_text());
    }
    let sections = tried
        .run
        .sections(&tried.capability, &tried.given, &tried.result, FILE_WIDTH);
    if args.json {
        for note in sections
            .iter()
            .filter(|section| section.kind == SectionKind::Remark)
        {
            warn(&note.text);
        }
        out.json_line(&tried.run.to_json())?;
    } else {
        sections
            .iter()
            .try_for_each(|section| print(section, out))?;
    }
    if tried.run.result.is_ok() {
        Ok(())
    } else {
        Err(Stop::No)
    }
}

fn only_call(file: &Path) -> Result<RecordedCall> {
    match <[RecordedCall; 1]>::try_from(read_calls(file)?) {
        Ok([call]) => Ok(call),
        Err(calls) => Err(problem!(
            "has {}, and a dry run is of one",
            count(calls.len(), "result")
        )
        .at(file.display())
        .next("Give a file with one result, or open them all on the screen with --result.")),
    }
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
    call: Option<RecordedCall>,
    args: &TryArgs,
    settings: &Settings,
) -> Done<Tried> {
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
    let mut tried = match call {
        Some(mut call) => {
            catalog.secrets.hide_in_call(&mut call);
            let given = input.unwrap_or_else(|| wrapper.made_up_input());
            Tried::of(&wrapper, given, call.result)
        }
        // A made-up input must never reach a real tool.
        None => call_through(&wrapper, input.unwrap_or(Given::Input(json!({}))), &catalog)?,
    };
    let is_refusal = |limit: &Limit| matches!(limit, Limit::InvalidSchema(_));
    if let Some(refusal) = unusual_limits(&matched).into_iter().find(is_refusal) {
        tried.run = Run::failed(Cause::WfLimit.fail(refusal.explanation()));
    }
    if let Some(arguments) = &mut tried.run.arguments {
        catalog.secrets.hide_in(arguments);
    }
    Ok(tried)
}

fn call_through(wrapper: &Wrapper, given: Given, catalog: &LoadedSource) -> Done<Tried> {
    let arguments = wrapper.plan.admit(&given).map_err(|refusal| {
        problem!(
            "{}",
            refusal.message.unwrap_or_default().trim_end_matches('.')
        )
        .next("The tool was not called. Give its input with --input FILE.")
    })?;
    let call = catalog.call(&wrapper.plan, arguments)?;
    Ok(Tried::of(wrapper, given, call.result))
}

fn try_draft(
    file: &Path,
    input: Option<Given>,
    mut call: RecordedCall,
    args: &TryArgs,
    settings: &Settings,
) -> Done<Tried> {
    let draft = read_with(file, |text| Draft::from_json(parse_stored(text)?))?;
    let called = draft.called();
    let wanted: Vec<&str> = called.iter().map(String::as_str).collect();
    let catalog = LoadedSource::load(&args.source, Wanted::Named(&wanted), settings)?;
    let capability =
        called_capability(&catalog, &called).map_err(|problem| problem.at(file.display()))?;
    check_draft(&draft, capability).map_err(|problem| problem.at(file.display()))?;
    let given = input.unwrap_or_else(|| Given::made_up_for(&draft.input_schema));
    catalog.secrets.hide_in_call(&mut call);
    Ok(Tried {
        run: simulate(&draft, &catalog.analysis(capability)?, &given, &call.result).into(),
        capability: capability.clone(),
        given,
        result: call.result,
    })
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

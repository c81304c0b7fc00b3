//! `try`.

use std::path::Path;

use super::args::TryArgs;
use super::load::Catalog;
use super::{Done, Out, Stop, blocked, warn, warn_of_doubts};
use crate::capability::Reply;
use crate::hints::Subject;
use crate::json::{FILE_WIDTH, kind_of};
use crate::problem::problem;
use crate::source::{read_json, read_review};
use crate::store::Settings;
use crate::wf::{self, Draft, Given, Wrapper, check_draft};

pub fn run(args: &TryArgs, settings: &Settings, out: &mut Out) -> Done {
    let reply = read_json(&args.result, Reply::try_from)?;
    let object = |value: serde_json::Value| match value.is_object() {
        true => Ok(value),
        false => Err(
            problem!("is {}, but a wrapper's input is an object", kind_of(&value))
                .next("Write {\"name\": value, …}."),
        ),
    };
    let input = args
        .input
        .as_deref()
        .map(|file| read_json(file, object))
        .transpose()?;
    let (draft, subject) = match (&args.review, &args.draft) {
        (Some(file), _) => of_review(file, args, settings)?,
        (None, file) => of_draft(file.as_deref().unwrap_or(Path::new("-")), args, settings)?,
    };
    let given = input.map_or_else(|| Given::placeholder(&draft), Given::Input);
    let run = wf::run(&draft, &subject, &given, &reply);
    let sections = run.sections(&subject, &given, &reply, FILE_WIDTH);
    if args.json {
        sections
            .iter()
            .filter(|(heading, _)| *heading == "note")
            .for_each(|(_, note)| warn(note));
        out.json_line(&run.to_json())?;
    } else {
        for (heading, text) in sections {
            let headings = [heading].into_iter().chain(std::iter::repeat(""));
            headings
                .zip(text.lines())
                .try_for_each(|(heading, line)| out.line(format_args!("{heading:<10} {line}")))?;
        }
    }
    run.result.map(drop).map_err(|_| Stop::No)
}

/// A pinned sample that ends differently does not stand in the way: this is how to find out why.
fn of_review(file: &Path, args: &TryArgs, settings: &Settings) -> Done<(Draft, Subject)> {
    let mut review = read_review(file)?;
    let subject = Catalog::load(&args.source, &[&review.capability], None, settings)?
        .subject_of(&mut review, file)?;
    let ready = review.resolve(&subject).map_err(|why| blocked(file, why))?;
    warn_of_doubts(&review, ready.subject(), file);
    Ok((Wrapper::new(ready.review(), ready.subject()).draft, subject))
}

fn of_draft(file: &Path, args: &TryArgs, settings: &Settings) -> Done<(Draft, Subject)> {
    let draft = read_json(file, Draft::from_json)?;
    let called = draft.called();
    let catalog = Catalog::load(
        &args.source,
        &called.iter().map(String::as_str).collect::<Vec<_>>(),
        None,
        settings,
    )?;
    let capability = match (
        catalog.capabilities(),
        called
            .iter()
            .find(|name| catalog.has(name))
            .or(called.first()),
    ) {
        ([only], _) => only,
        (_, Some(name)) => catalog
            .named(name)
            .map_err(|problem| problem.at(file.display()))?,
        (_, None) => {
            return Err(problem!("calls no capability")
                .at(file.display())
                .next("Pick one with --tool.")
                .into());
        }
    };
    check_draft(&draft, capability).map_err(|problem| problem.at(file.display()))?;
    Ok((draft, catalog.subject(capability)?))
}

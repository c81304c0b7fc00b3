//! What a review can get wrong. A file, a typed answer and a changed capability are all judged here.

use std::collections::HashMap;

use super::Judge;
use crate::capability::{CONTENT, Parse};
use crate::hints::ToolAnalysis;
use crate::matching::Test;
use crate::plan::OutputPlan;
use crate::problem::{Problem, Result, problem};
use crate::review::{ErrorCase, Mention, OnError, Output, WrapperKind};
use crate::schema::{FieldPath, JsonType, Start, Types, is_spellable};
use crate::text::{NearestName, nearest_name};

/// A name is taken for a slip of the keys if it is at most this many edits from a declared one.
const MOST_SLIPS: usize = 2;
/// Short names are all close to each other, so a name must have this many letters for each slip.
const LETTERS_FOR_A_SLIP: usize = 3;

/// Checks the name of an outcome, an output, an input or the wrapper.
pub fn check_name(name: &str) -> Result<()> {
    if is_spellable(name) {
        return Ok(());
    }
    Err(problem!(
        "a name cannot be blank or hold control characters"
    ))
}

/// Whether a run can fail with what is at this path as its message.
pub fn can_be_a_message(analysis: &ToolAnalysis, path: &FieldPath) -> bool {
    analysis.is_raw_content(path) || analysis.types_at(path).has(JsonType::String)
}

/// What is made of a name that the schema allows, and that is nearly one that it declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slips {
    AreRefused,
    AreHarmless,
}

/// Whether a review may name this path.
pub(super) fn allows(analysis: &ToolAnalysis, kind: WrapperKind, path: &FieldPath) -> bool {
    check_path(analysis, kind, path, Slips::AreRefused).is_ok()
}

/// Refuses a path that the schema rules out, or that is a slip of the keys away from a declared one.
fn check_path(
    analysis: &ToolAnalysis,
    kind: WrapperKind,
    path: &FieldPath,
    slips: Slips,
) -> Result<()> {
    match path.start() {
        Start::Output => check_output_path(analysis, kind, path, slips),
        Start::Text if analysis.fields(Start::Text).is_none() => {
            Err(problem!("only an MCP tool answers in text").next("Name a field of output."))
        }
        Start::Text if path.depth() > 0 => Err(problem!(
            "text is a string and has no field {}",
            path.tail(0)
        )
        .next("Add \"parse\", and start the path at parsed.")),
        Start::Item => Err(
            problem!("{path} starts at item, but stands outside \"each\"")
                .next("Start it at output, text or parsed."),
        ),
        Start::Text | Start::Parsed => Ok(()),
    }
}

fn check_output_path(
    analysis: &ToolAnalysis,
    kind: WrapperKind,
    path: &FieldPath,
    slips: Slips,
) -> Result<()> {
    let known = analysis.outputs.known_part(path);
    let (Some(holder), Some(name)) = (analysis.outputs.get(&known), path.name_at(known.depth()))
    else {
        return Ok(());
    };
    let nearest = nearest_name(name, holder.members().map(|(name, _)| name));
    let is_slip = slips == Slips::AreRefused
        && nearest.as_ref().is_some_and(|near| is_slip(name, near))
        && *path != FieldPath::of(CONTENT);
    // On wf, a tool without a schema has nothing but its content blocks.
    let has_only_blocks = kind.is_on_wf() && analysis.capability.returns_raw_content();
    let is_closed = !holder.is_open() || known.is_root() && has_only_blocks;
    if !is_closed && !is_slip {
        return Ok(());
    }
    let advice = match nearest.map(|near| known.child(near.name).source()) {
        Some(near) if is_closed => format!("The nearest is {near}."),
        Some(near) => format!(
            "The nearest is {near}. If the tool does send this one, list it under \"seen\"."
        ),
        None => format!(
            "The nearest is {}, which is {} and has no fields.",
            known.source(),
            holder.type_name()
        ),
    };
    Err(problem!("the output schema has no field {}", path.source()).next(advice))
}

/// `list` is the one whose items these outputs are of, and `key` is where they stand in the file.
fn check_outputs_in(outputs: &[Output], list: Option<&FieldPath>, key: &str) -> Result<()> {
    let mut sources_by_name = HashMap::new();
    for (position, output) in outputs.iter().enumerate() {
        let key = format!("{key}[{position}]");
        let name = output.name();
        if let Some(other) = sources_by_name.insert(name, &output.source) {
            return Err(name_clash(other, name).at(key));
        }
        let path = check_source(output, list).map_err(|problem| problem.at(&key))?;
        if let Some(each) = &output.each {
            check_outputs_in(each, Some(&path), &format!("{key}.each"))?;
        }
    }
    Ok(())
}

pub fn name_clash(other: &FieldPath, name: &str) -> Problem {
    problem!("{other} is returned as {name} already").next("Choose another name.")
}

/// Gives the output's source from the top of the result.
fn check_source(output: &Output, list: Option<&FieldPath>) -> Result<FieldPath> {
    check_name(output.name())?;
    let source = &output.source;
    if source.is_in_list() {
        return Err(problem!("{} leads into a list", source.source())
            .next("Name the list, and its fields under \"each\"."));
    }
    let path = match list {
        Some(list) if source.start() == Start::Item => list.items().join(source),
        Some(_) => {
            return Err(problem!("{} does not start at the item", source.source())
                .next("Inside \"each\", write item.NAME."));
        }
        None => source.clone(),
    };
    Ok(path)
}

fn is_slip(name: &str, nearest: &NearestName) -> bool {
    nearest.slips <= MOST_SLIPS && nearest.slips * LETTERS_FOR_A_SLIP <= name.len()
}

impl Judge<'_> {
    /// The first thing that the review says and the capability rules out.
    pub fn check(&self) -> Result<()> {
        if let Some(key) = self
            .review
            .key_about_results()
            .filter(|_| self.review.kind.is_passed_on())
        {
            let problem = problem!("a tool that is passed on keeps its own results").at(key);
            return Err(problem.next("Remove this key, or \"unchanged\"."));
        }
        self.check_paths()?;
        self.check_parse()?;
        self.check_pages()?;
        self.check_names()?;
        self.check_outputs()?;
        self.check_inputs()?;
        self.check_routing()
    }

    pub(super) fn allows(&self, path: &FieldPath) -> bool {
        allows(self.analysis, self.review.kind, path)
    }

    /// Once the outputs are listed, a misspelt name among those turned down can return nothing by
    /// mistake. Such a field may be one that only a failed sample had, which `seen` leaves out.
    pub(super) fn slips_in(&self, mention: &Mention) -> Slips {
        match mention.is_turned_down() && self.review.outputs.is_some() {
            true => Slips::AreHarmless,
            false => Slips::AreRefused,
        }
    }

    fn check_paths(&self) -> Result<()> {
        for mention in self.review.mentions() {
            let slips = self.slips_in(&mention);
            check_path(self.analysis, self.review.kind, &mention.path, slips)
                .map_err(|problem| problem.at(mention.key))?;
        }
        for used in self.review.uses() {
            self.check_seen_holders(&used.path)
                .map_err(|problem| problem.at(used.key))?;
            if used.path.start() == Start::Parsed && self.review.parse.is_none() {
                let problem = problem!("{} is read, but nothing is parsed", used.path);
                return Err(problem
                    .at(used.key)
                    .next(r#"Add "parse": {"source": "text", "as": "json"}, or another format."#));
            }
            self.check_is_not_on_a_list(&used.path)
                .map_err(|problem| problem.at(used.key))?;
            // Outputs reach into lists through `each`, and are checked with it.
            if used.path.is_in_list() && used.key != "outputs" {
                let problem = problem!("{} leads into a list", used.path.source());
                return Err(problem.at(used.key).next("Name the list itself."));
            }
        }
        Ok(())
    }

    /// Refuses `parsed.name` where the format always gives a list, since it would never be there.
    fn check_is_not_on_a_list(&self, path: &FieldPath) -> Result<()> {
        let format = self.review.parse.as_ref().map(|parse| parse.format);
        match format.filter(|format| format.gives_list()) {
            Some(format) if path.start() == Start::Parsed && path.first().is_some() => {
                let problem = problem!(
                    "{} gives a list, which has no field {}",
                    format.name(),
                    path.tail(0)
                );
                Err(problem.next("For the fields of a list's items, use \"each\"."))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a field of something that the review has seen to be a list, a string or a number.
    fn check_seen_holders(&self, path: &FieldPath) -> Result<()> {
        let seen = &self.review.seen;
        if seen.contains_key(path) {
            return Ok(());
        }
        for step in path.ancestry().filter(|step| step.last().is_some()) {
            let holder = step.parent();
            let types = seen
                .get(&holder)
                .map_or(Types::NONE, |types| types.without_null());
            if types != Types::NONE && !types.has(JsonType::Object) {
                return Err(problem!(
                    "{} is {types}, and has no field {}",
                    holder.source(),
                    step.tail(holder.depth())
                )
                .next("For the fields of a list's items, use \"each\"."));
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        for (position, rule) in self.review.rules.iter().enumerate() {
            let mut outcomes = rule.arms().filter_map(|arm| rule.outcome(arm));
            outcomes
                .try_for_each(check_name)
                .map_err(|problem| problem.at(format_args!("rules[{position}]")))?;
        }
        let check = |key: &str, name: Option<&str>| {
            name.map_or(Ok(()), check_name)
                .map_err(|problem| problem.at(key))
        };
        check("name", self.review.name.as_deref())?;
        check("source_id", self.review.source_id.as_deref())?;
        check("default_outcome", self.review.default_outcome.as_deref())?;
        for outcome in self.review.failures.iter().flatten() {
            check("failures", Some(outcome))?;
        }
        self.check_error_cases()?;
        check("on_error", self.review.on_error.outcome())
    }

    pub(super) fn check_parse(&self) -> Result<()> {
        let Some(Parse { source, jq, .. }) = &self.review.parse else {
            return Ok(());
        };
        let can_be_text = matches!(source.start(), Start::Text | Start::Output)
            && self.analysis.field(source).is_some()
            && (jq.is_some() || self.analysis.types_at(source).has(JsonType::String));
        let is_undeclared = source.start() == Start::Output
            && self.analysis.field(source).is_none()
            && self.allows(source);
        if can_be_text || is_undeclared {
            return Ok(());
        }
        Err(
            problem!("{} is not text, so it cannot be parsed", source.source())
                .at("parse.source")
                .next("Name text, or a string field such as output.result."),
        )
    }

    fn check_error_cases(&self) -> Result<()> {
        for (position, case) in self.review.error_cases.iter().enumerate() {
            check_error_case(case)
                .map_err(|problem| problem.at(format_args!("error_cases[{position}]")))?;
        }
        Ok(())
    }

    fn check_outputs(&self) -> Result<()> {
        let outputs = self.review.outputs.as_deref().unwrap_or_default();
        check_outputs_in(outputs, None, "outputs")?;
        for (position, output) in outputs.iter().enumerate() {
            let checked = OutputPlan::new(self.analysis, output).check();
            checked.map_err(|problem| problem.at(format_args!("outputs[{position}]")))?;
        }
        Ok(())
    }

    fn check_routing(&self) -> Result<()> {
        if let Some(rule) = self
            .review
            .rules
            .iter()
            .find(|rule| self.review.rejected.contains(&rule.source))
        {
            let problem = problem!("{} has a rule and is also rejected", rule.source.source());
            return Err(problem.at("rejected").next("Remove one of the two."));
        }
        if let OnError::FailWith(path) = &self.review.on_error
            && !can_be_a_message(self.analysis, path)
        {
            let problem = problem!("{} is not text, so it cannot be a message", path.source());
            return Err(problem.at("on_error").next("Name a string field."));
        }
        Ok(())
    }
}

fn check_error_case(case: &ErrorCase) -> Result<()> {
    let is_for_text = match &case.test {
        Test::Equals(value) => value.is_string(),
        other => other.bound().is_none(),
    };
    if !is_for_text {
        return Err(problem!("an error's words are text, so none would pass")
            .next("Use \"starts_with\", \"contains\" or \"matches\"."));
    }
    check_name(&case.outcome)
}

//! Loads a command's source, and finds each review's tool in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::SourceArgs;
use super::connection::Connection;
use super::{Done, warn};
use crate::capability::{Capability, RecordedCall, Tool, UsageByTool, answers_to, pick};
use crate::hints::{ControlNames, ToolAnalysis};
use crate::plan::{Plan, ToolCall};
use crate::problem::{Problem, Result, problem};
use crate::review::Review;
use crate::samples::view;
use crate::source::{
    CallCapability, InspectCapabilities, ListCapabilities, Loaded, OpenWorkspace, Secrets, Server,
    ServerListing, Source, read_calls,
};
use crate::store::{Settings, ToolIndex};

/// How much of a wf server's catalog a command needs. Each schema costs a request there.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Everything,
    /// Everything, as a client gets it. Only this takes an entry for `serve` as it is.
    AsOffered,
    /// The capabilities that these names could mean.
    Named(&'a [&'a str]),
    /// The capability that this workspace wraps.
    Workspace(&'a str),
}

/// The capabilities of a source.
pub struct LoadedSource {
    label: String,
    tools: Vec<Tool>,
    control_names: ControlNames,
    /// The source's own, and those that the matched reviews pin.
    pub secrets: Secrets,
    /// Open only for a command that calls tools.
    connection: Option<Connection>,
}

/// A review, tied to its capability.
pub struct Matched {
    pub review: Review,
    /// With the fields that the review's samples show.
    pub analysis: ToolAnalysis,
}

impl LoadedSource {
    /// `--tool` narrows any source to one capability.
    pub fn load(args: &SourceArgs, wanted: Wanted, settings: &Settings) -> Done<Self> {
        let mut catalog = Self::open(args, wanted, settings)?;
        catalog.connection = None;
        Ok(catalog)
    }

    /// As [`Self::load`], but the server stays connected, for [`Self::call`].
    pub fn load_for_calls(args: &SourceArgs, wanted: Wanted, settings: &Settings) -> Done<Self> {
        if !args.is_live() {
            let problem = problem!("--live calls the tool, so it needs the server itself");
            return Err(problem
                .next("Give -- COMMAND, --mcp URL, --server NAME or --wf URL.")
                .into());
        }
        Self::open(args, wanted, settings)
    }

    /// Really calls a wrapper's tool, page after page if the plan says so. The call is given back without its secrets.
    pub fn call(&self, plan: &Plan, call: ToolCall) -> Done<RecordedCall> {
        let connection = self
            .connection
            .as_ref()
            .ok_or_else(|| problem!("no server is connected"))?;

        let request = CallCapability {
            plan: Arc::new(plan.clone()),
            call,
        };
        let mut call = request.recorded_with(connection.ask(request.clone())?);
        self.secrets.hide_in_call(&mut call);
        Ok(call)
    }

    fn open(args: &SourceArgs, wanted: Wanted, settings: &Settings) -> Done<Self> {
        let source = match wanted {
            Wanted::AsOffered => args.source_as_offered(settings)?,
            _ => args.source(settings)?,
        };
        let Some(source) = source else {
            let problem = problem!("no source is given");
            return Err(problem
                .next("Give a file, a folder, -, --mcp URL, --server NAME, --wf URL or -- COMMAND.")
                .into());
        };
        let mut connection = None;
        let loaded = match &source {
            Source::Local(local) => local.load()?,
            Source::Live(server) => {
                let opened = Connection::open(server.clone(), args.common.request.timeout)?;
                load_live(connection.insert(opened), server, args, wanted)?
            }
        };
        let Loaded { tools, problems } = loaded.with_source_id(args.common.source_id.as_deref());
        problems.iter().for_each(warn);
        let mut catalog = Self {
            label: source.label(),
            secrets: source.secrets(),
            connection,
            tools,
            control_names: settings.control_names(),
        };
        if let Some(typed) = &args.common.tool {
            catalog.tools = match wanted {
                Wanted::Named(_) => catalog.twins_named(typed)?,
                _ => vec![catalog.named(typed)?.clone()],
            };
        }
        Ok(catalog)
    }

    /// The tool that a typed name means, with any others of just that name. A review tells them apart.
    fn twins_named(&self, typed: &str) -> Result<Vec<Tool>> {
        let mut names: Vec<&str> = self
            .tools
            .iter()
            .map(|tool| tool.capability.name.as_str())
            .collect();
        names.sort_unstable();
        names.dedup();
        let position = pick(typed, &names).map_err(|problem| problem.at(&self.label))?;
        let has_that_name = |tool: &&Tool| tool.capability.name == names[position];
        Ok(self.tools.iter().filter(has_that_name).cloned().collect())
    }

    /// The tool that a name typed by a person means.
    pub fn named(&self, typed: &str) -> Result<&Tool> {
        let names: Vec<&str> = self
            .tools
            .iter()
            .map(|tool| tool.capability.name.as_str())
            .collect();
        let position = pick(typed, &names).map_err(|problem| problem.at(&self.label))?;
        Ok(&self.tools[position])
    }

    /// The calls in these files, without their secrets.
    pub fn recorded_calls(&self, files: &[PathBuf]) -> Result<Vec<RecordedCall>> {
        let mut calls = Vec::new();
        for file in files {
            let read = read_calls(file)?;
            if self.tools.len() > 1 && read.iter().any(|call| call.tool.is_none()) {
                let problem = problem!("a bare result does not say which tool gave it");
                return Err(problem
                    .at(file.display())
                    .next("Pick the tool with --tool."));
            }
            calls.extend(read);
        }
        calls
            .iter_mut()
            .for_each(|call| self.secrets.hide_in_call(call));
        Ok(calls)
    }

    pub fn rank_by(&mut self, usage: &UsageByTool) {
        self.tools
            .sort_by_cached_key(|tool| usage.rank_of(usage.of(&tool.capability)));
    }

    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    pub fn analysis(&self, capability: &Arc<Capability>) -> Result<ToolAnalysis> {
        ToolAnalysis::new(capability.clone(), &self.control_names)
            .map_err(|problem| problem.at(&self.label))
    }

    pub fn matcher(&self) -> Matcher<'_> {
        Matcher {
            catalog: self,
            index: ToolIndex::new(&self.tools),
        }
    }

    /// Visits each capability. One that is past a limit is reported, and is an error only if it is alone.
    pub fn each(&self, mut visit: impl FnMut(&Capability, ToolAnalysis) -> Done) -> Done {
        for Tool { capability, .. } in &self.tools {
            match ToolAnalysis::new(capability.clone(), &self.control_names)
                .map_err(|problem| problem.at(&self.label))
            {
                Ok(analysis) => visit(capability, analysis)?,
                Err(problem) if self.tools.len() == 1 => return Err(problem.into()),
                Err(problem) => warn(problem),
            }
        }
        Ok(())
    }
}

/// Finds the tools of any number of reviews.
pub struct Matcher<'a> {
    catalog: &'a LoadedSource,
    index: ToolIndex<'a>,
}

impl Matcher<'_> {
    /// None if the source does not have the tool of the review in `file`.
    pub fn find(&self, review: &Review, file: &Path) -> Result<Option<Matched>> {
        self.catalog.secrets.learn_pins(review);
        let in_source = |problem: Problem| problem.at(&self.catalog.label).at(file.display());
        let Some(position) = self.index.tool_of(review, file).map_err(in_source)? else {
            return Ok(None);
        };
        let capability = &self.catalog.tools[position].capability;
        let review = review.clone().adopted_by(capability);
        let analysis = view(&review, &self.catalog.analysis(capability)?, &[]);
        Ok(Some(Matched { review, analysis }))
    }

    /// Says that the source does not have the tool, and what it has that is near.
    pub fn not_found(&self, review: &Review, file: &Path) -> Problem {
        self.index
            .not_found(review)
            .at(&self.catalog.label)
            .at(file.display())
    }
}

fn load_live(
    connection: &Connection,
    server: &Server,
    args: &SourceArgs,
    wanted: Wanted,
) -> Done<Loaded> {
    let loaded = match wanted {
        Wanted::Workspace(id) if server.is_wf() => {
            connection.ask(OpenWorkspace { id: id.to_owned() })?
        }
        _ => match connection.ask(ListCapabilities)? {
            ServerListing::Tools(loaded) => loaded,
            ServerListing::Summaries(rows) => {
                let listed = rows.into_iter().map(|row| row.name).collect();
                let names = names_to_fetch(listed, args, wanted)
                    .map_err(|problem| problem.at(&server.label))?;
                connection.ask(InspectCapabilities { names })?
            }
        },
    };
    // An empty catalog is an answer, unless it is empty because nothing in it could be read.
    if loaded.problems.is_empty() {
        return Ok(loaded);
    }
    Ok(loaded.or_fail(&server.label)?)
}

fn names_to_fetch(
    mut listed: Vec<String>,
    args: &SourceArgs,
    wanted: Wanted,
) -> Result<Vec<String>> {
    if let Some(typed) = &args.common.tool {
        return Ok(vec![listed.swap_remove(pick(typed, &listed)?)]);
    }
    if let Wanted::Named(wanted) = wanted {
        listed.retain(|name| wanted.iter().any(|wanted| answers_to(name, wanted)));
    }
    Ok(listed)
}

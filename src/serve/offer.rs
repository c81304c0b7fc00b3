//! The tools that clients are offered, made from the server's tools and the reviews.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rmcp::model::Tool as ListedTool;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::choice::{ResultForm, ToolChoice};
use super::files::{FileContent, ReviewFile, ReviewFiles};
use super::listing;
use super::wrapper::{Gate, ServedWrapper};
use crate::capability::{Tool, answers_to};
use crate::json::typed;
use crate::plan::{AnswerForm, Plan};
use crate::problem::{Problem, problem};
use crate::schema::refused_by_clients;
use crate::text::some_of;

/// A message about a clash names no more files than this.
const FILES_SHOWN: usize = 4;
const WORKERS_FOR_A_TOOL: usize = 2;
const NEEDS_TASKS: &str = "it runs only as a task, and serve passes on no tasks";

/// What the server last listed.
#[derive(Default)]
pub struct ServerTools {
    pub tools: Vec<Tool>,
    /// The same as they came, by name, with the secrets hidden.
    pub entries: IndexMap<String, Value>,
    /// Entries that could not be read.
    pub problems: Vec<Problem>,
}

#[derive(Default)]
pub struct Offer {
    /// The answer to `tools/list`.
    pub listed: Vec<ListedTool>,
    by_name: HashMap<String, Offered>,
    /// Whether several reviews want one served name. None of those is offered.
    pub has_clash: bool,
    /// What the person should know, a line each.
    pub warnings: IndexSet<String>,
}

pub struct Offered {
    /// None for a tool that has no review, and is passed through.
    pub wrapper: Option<Arc<ServedWrapper>>,
    pub form: ResultForm,
    /// Keeps one slow tool from taking every worker.
    pub turns: Semaphore,
    /// In the list of tools.
    position: usize,
}

impl Offered {
    pub fn plan(&self) -> Option<&Plan> {
        Some(&self.wrapper.as_ref()?.plan)
    }

    /// Whether the client gets `structuredContent`, and an output schema for it.
    pub fn is_structured(&self) -> bool {
        let is_text = self.plan_for_results().is_some() && self.form.answers == AnswerForm::Text;
        self.form.allows_structured && !is_text
    }

    /// None if the client gets the tool's own results.
    pub fn plan_for_results(&self) -> Option<&Plan> {
        self.plan().filter(|plan| !plan.kind.is_passed_on())
    }
}

struct Admitted<'a> {
    file: &'a Path,
    wrapper: Arc<ServedWrapper>,
}

/// The tools that have a review, whether it is served or not.
#[derive(Default)]
struct ReviewedTools {
    names: HashSet<String>,
    /// A review is so damaged that it could be of any tool.
    is_in_doubt: bool,
}

impl ServerTools {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let others = other.tools.iter().map(|tool| &tool.capability);
        self.tools.iter().map(|tool| &tool.capability).eq(others) && self.entries == other.entries
    }
}

impl Offer {
    pub fn new(server: &ServerTools, files: &mut ReviewFiles, choice: &ToolChoice) -> Self {
        let mut offer = Self::default();
        offer
            .warnings
            .extend(server.problems.iter().map(Problem::to_string));
        let gate = Gate::new(&server.tools, &choice.control_names);
        let mut reviewed = ReviewedTools::default();
        files
            .once_reviewed()
            .for_each(|name| reviewed.add_name(name));
        let mut admitted: IndexMap<String, Vec<Admitted>> = IndexMap::new();
        for (path, file) in files.each().filter(|(_, file)| file.is_a_review()) {
            reviewed.add(path, file, &server.tools);
            if file
                .tool_name
                .as_deref()
                .is_some_and(|name| !choice.includes(name))
            {
                continue;
            }
            if let Some(wrapper) = offer.judge(path, file, &gate) {
                let namesakes = admitted.entry(wrapper.listed.name.to_string()).or_default();
                namesakes.push(Admitted {
                    file: path,
                    wrapper,
                });
            }
        }
        for (name, namesakes) in &admitted {
            offer.add_wrapper(name, namesakes, server, choice.form);
        }
        if choice.passes_through {
            offer.pass_through(server, &reviewed, choice);
            offer.warn_of_patterns(server, choice);
        }
        offer
    }

    pub fn get(&self, name: &str) -> Option<&Offered> {
        self.by_name.get(name)
    }

    pub fn has_view(&self, uri: &str) -> bool {
        let mut views = self.listed.iter().flat_map(listing::views_of);
        views.any(|view| view == uri)
    }

    /// Whether a client is likely to be given a resource to read: a view, or a link in a result.
    pub fn may_name_resources(&self) -> bool {
        let may_link = |offered: &Offered| {
            offered
                .wrapper
                .as_ref()
                .is_none_or(|wrapper| wrapper.may_link)
        };
        self.listed
            .iter()
            .flat_map(listing::views_of)
            .next()
            .is_some()
            || self.by_name.values().any(may_link)
    }

    pub fn as_listed(&self, name: &str) -> Option<&ListedTool> {
        self.listed.get(self.get(name)?.position)
    }

    /// The file's wrapper, or else a warning of why it has none.
    fn judge(
        &mut self,
        path: &Path,
        file: &mut ReviewFile,
        gate: &Gate,
    ) -> Option<Arc<ServedWrapper>> {
        if let Some(problem) = &file.half_written {
            self.warnings
                .insert(format!("its wrapper stays as it was: {problem}"));
        }
        let verdict = match &file.content {
            FileContent::Review(review) => file
                .verdict
                .get_or_insert_with(|| {
                    let admitted = gate.admit(review, path, &mut file.first_claims);
                    admitted
                        .map(Arc::new)
                        .map_err(|problem| problem.at(path.display()))
                })
                .clone(),
            FileContent::Damaged(problem) => Err(problem.clone()),
            FileContent::Removed => Err(problem!("the file is gone")
                .at(path.display())
                .next("Its tool is not passed through until serve is started again.")),
            FileContent::NoReview => return None,
        };
        let not_served = |problem| _ = self.warnings.insert(format!("not served: {problem}"));
        verdict.map_err(not_served).ok()
    }

    fn add_wrapper(
        &mut self,
        name: &str,
        namesakes: &[Admitted],
        server: &ServerTools,
        form: ResultForm,
    ) {
        let [Admitted { file, wrapper }] = namesakes else {
            let files = some_of(namesakes.iter().map(|one| one.file.display()), FILES_SHOWN);
            self.warnings.insert(format!(
                "not served: the name {name} clashes between {files}"
            ));
            self.has_clash = true;
            return;
        };
        if wrapper.has_new_claims {
            self.warnings.insert(format!(
                "{}: the server's description or annotations have changed. Clients get the reviewed ones, or any hint that asks for more care.",
                file.display()
            ));
        }
        let mut tool = wrapper.listed.clone();
        if let Some(entry) = server.entries.get(&wrapper.plan.analysis.capability.name) {
            if listing::needs_tasks(entry) {
                self.warnings
                    .insert(format!("not served: {name}: {NEEDS_TASKS}"));
                return;
            }
            listing::add_from_the_server(&mut tool, entry);
            // The results are the server's own, so they fit only the schema that it has now.
            if wrapper.plan.kind.is_passed_on() {
                tool.output_schema = entry["outputSchema"].as_object().cloned().map(Arc::new);
            }
        }
        self.add(tool, Some(wrapper.clone()), form);
    }

    fn add(&mut self, mut tool: ListedTool, wrapper: Option<Arc<ServedWrapper>>, form: ResultForm) {
        let name = tool.name.to_string();
        for refusal in refused_by_clients(&name, &tool.input_schema) {
            self.warnings.insert(format!("{name}: {refusal}"));
        }
        let offered = Offered {
            wrapper,
            form,
            turns: Semaphore::new(WORKERS_FOR_A_TOOL),
            position: self.listed.len(),
        };
        tool.output_schema.take_if(|_| !offered.is_structured());
        self.by_name.insert(name, offered);
        self.listed.push(tool);
    }

    fn pass_through(
        &mut self,
        server: &ServerTools,
        reviewed: &ReviewedTools,
        choice: &ToolChoice,
    ) {
        if reviewed.is_in_doubt {
            let warning = "nothing is passed through, since a damaged review could be of any tool. Mend or remove it.";
            self.warnings.insert(warning.to_owned());
            return;
        }
        for (name, entry) in &server.entries {
            if reviewed.names.contains(name) || !choice.includes(name) || choice.hides(name) {
                continue;
            }
            let listed = match self.get(name) {
                Some(_) => Err(problem!("the name is taken")),
                None if listing::needs_tasks(entry) => Err(Problem::new(NEEDS_TASKS)),
                None => typed(entry.clone()),
            };
            match listed {
                Ok(tool) => self.add(tool, None, choice.form),
                Err(problem) => {
                    let warning = format!("not passed through: {name}: {problem}");
                    self.warnings.insert(warning);
                }
            }
        }
    }

    /// A typing mistake in a pattern offers the very tools that it was meant to hide.
    fn warn_of_patterns(&mut self, server: &ServerTools, choice: &ToolChoice) {
        for name in self
            .listed
            .iter()
            .map(|tool| &tool.name)
            .filter(|name| choice.hides(name))
        {
            self.warnings.insert(format!(
                "--hide leaves {name} in, because it has a review. Remove that to hide it."
            ));
        }
        for pattern in &choice.hidden {
            if !server.entries.keys().any(|name| pattern.matches(name)) {
                let warning = format!("--hide {} matches no tool", pattern.written);
                self.warnings.insert(warning);
            }
        }
    }
}

impl ReviewedTools {
    fn add(&mut self, path: &Path, file: &ReviewFile, tools: &[Tool]) {
        let by_file_name = || tool_of_file_name(path, tools);
        match file.tool_name.clone().or_else(by_file_name) {
            Some(name) => self.add_name(&name),
            None => self.is_in_doubt = true,
        }
    }

    fn add_name(&mut self, written: &str) {
        // Any part before a dot may be a source id.
        let own_names = written
            .match_indices('.')
            .map(|(dot, _)| &written[dot + 1..]);
        self.names
            .extend(own_names.chain([written]).map(str::to_owned));
    }
}

/// A review is saved under its tool's name, unless its wrapper has another.
fn tool_of_file_name(path: &Path, tools: &[Tool]) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    let stem = stem.strip_suffix(".review").unwrap_or(stem);
    let mut names = tools.iter().map(|tool| &tool.capability.name);
    names.find(|name| answers_to(stem, name)).cloned()
}

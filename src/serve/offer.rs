//! The tools that clients are offered, made from the server's tools and the reviews.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rmcp::model::Tool as ListedTool;

use super::ToolChoice;
use super::files::{FileContent, ReviewFile, ReviewFiles};
use super::wrapper::{Gate, ServedWrapper};
use crate::capability::{Tool, answers_to};
use crate::problem::Problem;
use crate::text::some_of;

/// A message about a clash names no more files than this.
const FILES_SHOWN: usize = 4;

/// What the server last listed.
#[derive(Default)]
pub struct ServerTools {
    pub tools: Vec<Tool>,
    /// The same as they came. Empty unless they may be passed through.
    pub as_listed: Vec<ListedTool>,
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

#[derive(Clone)]
pub enum Offered {
    Wrapped(Arc<ServedWrapper>),
    /// By its position in the list.
    PassedThrough(usize),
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
        self.tools.iter().map(|tool| &tool.capability).eq(others)
            && self.as_listed == other.as_listed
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
            offer.add_wrapper(name, namesakes);
        }
        if choice.passes_through {
            offer.pass_through(server, &reviewed, choice);
        }
        offer
    }

    pub fn get(&self, name: &str) -> Option<&Offered> {
        self.by_name.get(name)
    }

    pub fn as_listed(&self, name: &str) -> Option<&ListedTool> {
        match self.get(name)? {
            Offered::Wrapped(wrapper) => Some(&wrapper.listed),
            Offered::PassedThrough(position) => self.listed.get(*position),
        }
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
            FileContent::Removed(_) | FileContent::NoReview => return None,
        };
        let not_served = |problem| _ = self.warnings.insert(format!("not served: {problem}"));
        verdict.map_err(not_served).ok()
    }

    fn add_wrapper(&mut self, name: &str, namesakes: &[Admitted]) {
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
                "{}: the server's description or annotations have changed. Clients are told those reviewed.",
                file.display()
            ));
        }
        self.listed.push(wrapper.listed.clone());
        self.by_name
            .insert(name.to_owned(), Offered::Wrapped(wrapper.clone()));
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
        for tool in &server.as_listed {
            let name = &*tool.name;
            if reviewed.names.contains(name) || !choice.includes(name) {
                continue;
            }
            if self.by_name.contains_key(name) {
                self.warnings
                    .insert(format!("not passed through: the name {name} is taken"));
                continue;
            }
            self.by_name
                .insert(name.to_owned(), Offered::PassedThrough(self.listed.len()));
            self.listed.push(tool.clone());
        }
    }
}

impl ToolChoice {
    /// `name` may have a source id in front, and so may the name that was asked for.
    fn includes(&self, name: &str) -> bool {
        self.only
            .as_deref()
            .is_none_or(|only| answers_to(name, only) || answers_to(only, name))
    }
}

impl ReviewedTools {
    fn add(&mut self, path: &Path, file: &ReviewFile, tools: &[Tool]) {
        let Some(written) = file
            .tool_name
            .clone()
            .or_else(|| tool_of_file_name(path, tools))
        else {
            self.is_in_doubt = true;
            return;
        };
        // Any part before a dot may be a source id.
        let endings = written
            .match_indices('.')
            .map(|(dot, _)| &written[dot + 1..]);
        self.names.extend(endings.map(str::to_owned));
        self.names.insert(written);
    }
}

/// A review is saved under its tool's name, unless its wrapper has another.
fn tool_of_file_name(path: &Path, tools: &[Tool]) -> Option<String> {
    let stem = path.file_stem()?.to_str()?;
    let stem = stem.strip_suffix(".review").unwrap_or(stem);
    let mut names = tools.iter().map(|tool| &tool.capability.name);
    names.find(|name| answers_to(stem, name)).cloned()
}

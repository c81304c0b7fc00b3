//! Loads a command's source, waiting for a server where there is one.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::args::SourceArgs;
use super::{Done, Stop, warn};
use crate::capability::{Capability, answers_to, pick};
use crate::hints::{ControlNames, Subject};
use crate::problem::{Problem, Result, problem};
use crate::review::Review;
use crate::source::{Answer, Loaded, Notice, Remote, Request, Server, Source};
use crate::store::Settings;

/// A server to put requests to, one after another. A signal ends the wait, and the server is shut down.
pub struct Connection {
    server: Arc<Server>,
    remote: Remote,
    answers: mpsc::Receiver<Done<Answer>>,
}

impl Connection {
    pub fn open(server: Arc<Server>, timeout: Duration) -> Result<Self> {
        let (sender, answers) = mpsc::channel();
        let on_signal = sender.clone();
        // Once the connection is gone there is nothing to tidy, and a signal means what it always does.
        let interrupt = move |status| {
            on_signal
                .send(Err(Stop::Interrupted(status)))
                .unwrap_or_else(|_| std::process::exit(status.into()))
        };
        crate::signals::watch(interrupt).map_err(Problem::new)?;
        let remote = Remote::start(timeout, move |notice| {
            if let Notice::Done(_, answer) = notice {
                _ = sender.send(answer.map_err(Stop::Bad));
            }
        })?;
        Ok(Self {
            server,
            remote,
            answers,
        })
    }

    pub fn ask(&self, request: Request) -> Done<Answer> {
        self.remote.send(0, self.server.clone(), request);
        self.answers
            .recv()
            .map_err(|_| problem!("the network thread stopped"))?
    }
}

/// The capabilities of a source.
pub struct Catalog {
    label: String,
    capabilities: Vec<Arc<Capability>>,
    control_names: ControlNames,
}

impl Catalog {
    /// From wf, fetches only the schemas of `wanted`, unless that is empty. `--tool` narrows any source.
    pub fn load(
        args: &SourceArgs,
        wanted: &[&str],
        workspace: Option<&str>,
        settings: &Settings,
    ) -> Done<Self> {
        let no_source = problem!("no source is given")
            .next("Give a file, a folder, -, --mcp URL, --server NAME, --wf URL or -- COMMAND.");
        let source = args.source(settings)?.ok_or(no_source)?;
        let tool = args.common.tool.as_deref();
        let loaded = match &source {
            Source::Local(local) => local.load()?,
            Source::Live(server) => {
                let connection = Connection::open(server.clone(), args.common.timeout)?;
                let first = workspace
                    .filter(|_| server.is_wf())
                    .map_or(Request::List, |id| Request::OpenWorkspace(id.to_owned()));
                let mut answer = connection.ask(first)?;
                if let Answer::Summaries(rows) = answer {
                    let mut names: Vec<String> = rows.into_iter().map(|row| row.name).collect();
                    match tool {
                        Some(tool) => {
                            names = vec![
                                names.swap_remove(
                                    pick(tool, names.iter().map(String::as_str))
                                        .map_err(|problem| problem.at(&server.label))?,
                                ),
                            ]
                        }
                        None => names.retain(|name| {
                            wanted.is_empty()
                                || wanted.iter().any(|wanted| answers_to(name, wanted))
                        }),
                    }
                    answer = connection.ask(Request::Inspect(names))?;
                }
                match answer {
                    Answer::Capabilities(loaded) if loaded.problems.is_empty() => loaded,
                    Answer::Capabilities(loaded) => loaded.or_fail(&server.label)?,
                    _ => Loaded::default(),
                }
            }
        };
        let Loaded {
            capabilities,
            problems,
        } = loaded.with_source_id(args.common.source_id.as_deref());
        problems.iter().for_each(warn);
        let capabilities = capabilities
            .into_iter()
            .map(|(capability, _)| Arc::new(capability))
            .collect();
        let mut catalog = Self {
            label: source.label(),
            capabilities,
            control_names: settings.control_fields.clone().into(),
        };
        if let Some(tool) = tool {
            catalog.capabilities = vec![catalog.named(tool)?.clone()];
        }
        Ok(catalog)
    }

    pub fn named(&self, name: &str) -> Result<&Arc<Capability>> {
        let index = pick(
            name,
            self.capabilities
                .iter()
                .map(|capability| capability.name.as_str()),
        );
        Ok(&self.capabilities[index.map_err(|problem| problem.at(&self.label))?])
    }

    pub fn has(&self, name: &str) -> bool {
        self.capabilities
            .iter()
            .any(|capability| answers_to(&capability.name, name))
    }

    /// Visits what `read` makes of each capability. One that is past a limit is reported, and is an error only if it is alone.
    pub fn each<T>(
        &self,
        read: impl Fn(&Arc<Capability>, &ControlNames) -> Result<T>,
        mut visit: impl FnMut(&Capability, T) -> Done,
    ) -> Done {
        self.capabilities.iter().try_for_each(|capability| {
            match read(capability, &self.control_names).map_err(|problem| problem.at(&self.label)) {
                Ok(read) => visit(capability, read),
                Err(problem) if self.capabilities.len() == 1 => Err(problem.into()),
                Err(problem) => {
                    warn(problem);
                    Ok(())
                }
            }
        })
    }

    pub fn capabilities(&self) -> &[Arc<Capability>] {
        &self.capabilities
    }

    pub fn subject(&self, capability: &Arc<Capability>) -> Result<Subject> {
        Subject::new(capability.clone(), &self.control_names)
            .map_err(|problem| problem.at(&self.label))
    }

    /// The capability that the review in `file` is of. The review is tied to it.
    pub fn subject_of(&self, review: &mut Review, file: &Path) -> Result<Subject> {
        let capability = self
            .named(&review.capability)
            .map_err(|problem| problem.at(file.display()))?;
        review.adopt(capability);
        Ok(review.view(&self.subject(capability)?, &[]))
    }
}

/// The process is about to end, and freeing a large catalog piece by piece takes as long as listing it.
impl Drop for Catalog {
    fn drop(&mut self) {
        std::mem::forget(std::mem::take(&mut self.capabilities));
    }
}

//! The `wf` command lines that turn saved files into a saved wrapper.

use super::{Export, WorkspaceRef};
use crate::text::{shell_line, slug};

/// The file that holds the wrapper.
pub enum WrapperFile<'a> {
    Patch(&'a str),
    WholeDraft(&'a str),
}

/// The id that the wrapper is saved under, unless the person gives one.
pub fn artifact_id(export: &Export) -> String {
    let capability = export.capability();
    if let Some(name) = &export.review().name {
        return slug(name);
    }
    if capability.is_saved_wrapper() {
        let inner = capability.name.trim_start_matches("workflow.");
        return slug(&format!("{inner}_wrapper"));
    }
    slug(capability.name.rsplit('.').next().unwrap_or_default())
}

pub fn wf_commands(export: &Export, file: WrapperFile) -> Vec<String> {
    let capability = export.capability();
    let lowered = export.lowered();
    let workspace = WorkspaceRef::of(capability);
    let command = |verb| DraftCommand::new(verb, &workspace.workspace_id);
    let revision = workspace.revision.to_string();

    let mut commands = Vec::new();
    if capability.workspace.is_none() {
        let placeholder = || format!("SOURCE_ID.{}", capability.name);
        let wf_name = lowered.wf_name.clone().unwrap_or_else(placeholder);
        commands.push(match file {
            WrapperFile::Patch(_) => command("create").with("--capability", &wf_name),
            WrapperFile::WholeDraft(_) => command("create").with("--name", &lowered.draft.name),
        });
    }
    commands.push(match file {
        WrapperFile::Patch(path) => command("patch")
            .with("--revision", &revision)
            .with("--input-file", path),
        WrapperFile::WholeDraft(path) => command("import")
            .with("--revision", &revision)
            .with("--file", path),
    });
    let mut save = command("save")
        .with("--kind", "wrapper")
        .with("--artifact", &artifact_id(export))
        .with("--version", "1")
        .with("--title", &lowered.draft.name);
    for outcome in &lowered.draft.outcomes {
        save = save.with("--outcome", outcome);
    }
    commands.push(save);
    commands.into_iter().map(DraftCommand::line).collect()
}

/// `wf draft VERB WORKSPACE OPTIONS…`, in which nothing that starts with a dash is taken for an option.
struct DraftCommand<'a> {
    verb: &'a str,
    workspace_id: &'a str,
    options: Vec<String>,
}

impl<'a> DraftCommand<'a> {
    fn new(verb: &'a str, workspace_id: &'a str) -> Self {
        Self {
            verb,
            workspace_id,
            options: Vec::new(),
        }
    }

    fn with(mut self, option: &str, value: &str) -> Self {
        if value.starts_with('-') {
            self.options.push(format!("{option}={value}"));
        } else {
            self.options.extend([option.to_owned(), value.to_owned()]);
        }
        self
    }

    fn line(self) -> String {
        let mut words = vec!["wf", "draft", self.verb];
        let options = self.options.iter().map(String::as_str);
        if self.workspace_id.starts_with('-') {
            words.extend(options);
            words.extend(["--", self.workspace_id]);
        } else {
            words.push(self.workspace_id);
            words.extend(options);
        }
        shell_line(words)
    }
}

//! The `wf` command lines that turn saved files into a saved wrapper.

use super::Export;
use crate::hints::WorkspaceRef;
use crate::text::{shell_line, slug};

/// The id that the wrapper is saved under, unless the person gives one.
pub fn artifact_id(export: &Export) -> String {
    let capability = export.capability();
    match &export.review().name {
        Some(name) => slug(name),
        None if capability.is_saved_wrapper() => slug(&format!(
            "{}_wrapper",
            capability.name.trim_start_matches("workflow.")
        )),
        None => slug(capability.name.rsplit('.').next().unwrap_or_default()),
    }
}

/// `file` is the patch, or with `is_whole` the whole draft.
pub fn wf_commands(export: &Export, file: &str, is_whole: bool) -> Vec<String> {
    let (capability, wrapper) = (export.capability(), export.wrapper());
    let WorkspaceRef {
        workspace_id,
        revision,
    } = WorkspaceRef::of(capability);
    let command = |verb: &str, options: &[(&str, &str)]| {
        // A value that starts with a dash must not be read as an option.
        let options = options
            .iter()
            .flat_map(|(option, value)| match value.starts_with('-') {
                true => vec![format!("{option}={value}")],
                false => vec![(*option).to_owned(), (*value).to_owned()],
            });
        let mut words: Vec<String> = ["wf", "draft", verb].map(str::to_owned).into();
        if workspace_id.starts_with('-') {
            words.extend(options.chain(["--".to_owned(), workspace_id.clone()]));
        } else {
            words.extend([workspace_id.clone()].into_iter().chain(options));
        }
        shell_line(words)
    };
    let (revision, artifact) = (revision.to_string(), artifact_id(export));
    let wf_name = wrapper
        .wf_name
        .clone()
        .unwrap_or_else(|| format!("SOURCE_ID.{}", capability.name));
    let (create, fill) = match is_whole {
        true => (
            command("create", &[("--name", &wrapper.draft.name)]),
            command("import", &[("--revision", &revision), ("--file", file)]),
        ),
        false => (
            command("create", &[("--capability", &wf_name)]),
            command(
                "patch",
                &[("--revision", &revision), ("--input-file", file)],
            ),
        ),
    };
    let mut options = vec![
        ("--kind", "wrapper"),
        ("--artifact", &artifact),
        ("--version", "1"),
        ("--title", &wrapper.draft.name),
    ];
    options.extend(
        wrapper
            .draft
            .outcomes
            .iter()
            .map(|outcome| ("--outcome", outcome.as_str())),
    );
    capability
        .workspace
        .is_none()
        .then_some(create)
        .into_iter()
        .chain([fill, command("save", &options)])
        .collect()
}

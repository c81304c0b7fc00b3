//! What the detail pane says about a setting.

use crate::review::WrapperKind;
use crate::text::{clip, one_line};
use crate::tui::keys::{Action, Keymap};
use crate::tui::panes::decisions::lines::setting_value;
use crate::tui::panes::decisions::rows::Setting;
use crate::tui::state::{CatalogEntry, TextLine, Work};
use crate::tui::view::detail::Detail;

const LONGEST_DESCRIPTION: usize = 600;

pub fn setting(setting: Setting, keymap: &Keymap, work: &Work, entry: &CatalogEntry) -> Detail {
    let review = &entry.review;
    let mut text = vec![
        TextLine::strong(setting_value(setting, work, entry)),
        TextLine::plain(about(setting, entry)),
    ];
    match setting {
        Setting::OnError => {
            let cases = review.error_cases.iter();
            text.extend(cases.map(|case| TextLine::good(case.to_string())));
        }
        Setting::Name => text.push(TextLine::quiet(format!(
            "{} starts another wrapper for this tool.",
            keymap.first(Action::AnotherWrapper)
        ))),
        Setting::Description if review.description.is_none() => {
            let claims = entry.tool_claims();
            let own = clip(&claims.description, LONGEST_DESCRIPTION);
            text.push(TextLine::quiet(format!("“{}”", one_line(&own))));
        }
        _ => {}
    }
    Detail::new(setting.name(), text)
}

pub fn about(setting: Setting, entry: &CatalogEntry) -> &'static str {
    use WrapperKind::OnWf;
    match (setting, entry.review.kind) {
        (Setting::Results, _) => {
            "A tool can be passed on with its own results, in place of a wrapper's. Its inputs, name and description can still be changed."
        }
        (Setting::Outputs, _) => {
            "The fields that the wrapper returns. Plain fields at the top are kept unless you drop them."
        }
        (Setting::Inputs, _) => {
            "An input reaches the tool as given, unless you pin, hide or rename it, or give it a default."
        }
        (Setting::OnError, _) => {
            "What the wrapper answers when the tool reports an error. Errors with certain words can have their own outcome."
        }
        (Setting::DefaultOutcome, _) => "The outcome of a result that fits no rule.",
        (Setting::RunsOn, OnWf) => {
            "wf runs the wrapper as a draft. On serve it could also parse text, search in it and trim lists, and would meet none of wf's limits."
        }
        (Setting::RunsOn, _) => {
            "`wrapwright serve` offers the wrapper as an MCP tool to any client. The other choice is the wf workflow engine."
        }
        (Setting::Parse, _) => {
            "Reads data, such as JSON or a table, out of the text. Rules and outputs can then use its fields."
        }
        (Setting::Failures, OnWf) => {
            "The outcomes that a caller would see as errors on serve. wf treats all outcomes alike."
        }
        (Setting::Failures, _) => {
            "The outcomes that a caller sees as errors, with the tool's own words as the message."
        }
        (Setting::Name, OnWf) => "The draft's name, and the id suggested for the saved wrapper.",
        (Setting::Name, _) => "The name of the served tool.",
        (Setting::Description, _) => "What a model is told of the wrapper when it is served.",
        (Setting::Retries | Setting::Timeout, OnWf) => {
            "Stored on the call step. wf accepts it, but does not act on it yet."
        }
        (Setting::Retries, _) => {
            "How often to call again when the server fails, dies or times out. A call that gave a result is not repeated."
        }
        (Setting::Timeout, _) => "How long a call may take before it ends in error.",
        (Setting::SourceId, _) => {
            "wf calls this tool <source id>.<name>. With it, the patch refuses a workspace made for another tool."
        }
    }
}

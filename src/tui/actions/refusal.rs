//! Why an action cannot be carried out now. The menu of actions leaves it out, and its key says why.

use super::client_entry::can_make_client_entry;
use crate::tui::keys::Action;
use crate::tui::panes::tools::choosing::can_choose_tools;
use crate::tui::state::{App, CatalogEntry, Work};
use crate::wrapper::can_be_served;

pub fn refusal(app: &App, action: Action) -> Option<&'static str> {
    use Action::*;
    match action {
        MarkToWrap | MarkToPassOn | MarkToHide | MarkAll if !can_choose_tools(app) => {
            Some("Only the tools of an MCP server can be marked.")
        }
        ClientEntry if !can_make_client_entry(app) => {
            Some("This needs a saved wrapper of a running MCP server that is not yet behind serve.")
        }
        OpenWorkspace if !app.catalog.is_wf() => {
            Some("Workspaces are on a wf server: start with --wf URL.")
        }
        Call | QuickCall if app.catalog.server.is_none() => {
            Some("There is no running server to call. Start with -- COMMAND, --mcp or --server.")
        }
        _ => app
            .open()
            .and_then(|(work, entry)| in_review(action, work, entry)),
    }
}

fn in_review(action: Action, work: &Work, entry: &CatalogEntry) -> Option<&'static str> {
    use Action::*;
    Some(match action {
        _ if action.is_about_results() && entry.review.kind.is_passed_on() => {
            "This tool is passed on as it is. To wrap it, choose Results in the settings."
        }
        ParseText | ParseField | ComputeOutput | Compute | Limit | Build
            if !can_be_served(&entry.analysis) =>
        {
            "wf cannot do that, and only an MCP tool can run on serve."
        }
        Call | QuickCall if entry.is_open_elsewhere => {
            "This review is open in another window, so the result could not be kept."
        }
        OnlyFailures if !entry.answers_in_text() => {
            "This needs a sample that shows the tool's text."
        }
        HandOver if !entry.can_be_handed_over() => {
            "A coding agent needs real samples of an MCP tool to draft from."
        }
        TakeOver if entry.unclaimed.is_none() => {
            "There is no other review of this tool to take over."
        }
        Share if work.shareable == 0 => {
            "No other tool is waiting for a decision that you have just made here."
        }
        _ => return None,
    })
}

//! How large an answer is to a client, in bytes. Images and files count too.

use serde::Serialize;
use serde_json::Value;

use crate::json::json_size;
use crate::plan::Plan;
use crate::tui::panes::samples::list::TriedSample;

/// None if the run fails.
pub fn answer_size(tried: &TriedSample, plan: &Plan) -> Option<usize> {
    #[derive(Serialize)]
    struct Sent<'a> {
        outcome: &'a str,
        output: &'a Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<&'a str>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        notes: &'a [String],
    }
    let (answer, served) = (tried.run.result.as_ref().ok()?, tried.run.served.as_ref());
    let sent = Sent {
        outcome: &answer.outcome,
        output: &answer.output,
        message: served.and_then(|served| served.message.as_deref()),
        notes: served.map_or(&[], |served| &served.notes),
    };
    let media = plan
        .media_of(&tried.sample.result)
        .filter(|_| served.is_some());
    Some(json_size(&sent) + media.map(json_size).sum::<usize>())
}

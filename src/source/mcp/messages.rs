//! Reads a server's messages, on either transport. A damaged one is read as far as it can be.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rmcp::ErrorData;
use rmcp::model::{
    ClientJsonRpcMessage, CustomResult, ErrorCode, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
    ServerNotification, ServerResult,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::capability::unreadable_entry;
use crate::json;
use crate::json::outline::{items, member, with_whole_characters};
use crate::json::{MAX_BYTES, packed};
use crate::matching::Pattern;
use crate::problem::{Problem, Result};

/// Marks the error that stands in for an answer that could not be read. JSON-RPC gives it no meaning.
pub(super) const UNREADABLE: ErrorCode = ErrorCode(i32::MIN);
/// How many of a server's own requests may wait for their answers.
pub(super) const MOST_WAITING_REQUESTS: usize = 8192;
/// The members that hold a tool's result, a resource and a prompt.
const DATA_KEYS: [&str; 4] = ["content", "structuredContent", "contents", "messages"];
/// Reading this many bytes takes a few milliseconds.
const LONGEST_READ_IN_PLACE: usize = 1 << 20;
/// This many take up to 10 MiB.
const MOST_VALUES_READ_IN_PLACE: usize = 64 << 10;

/// For a message that is read as values in this process, where rmcp makes several copies of it.
const MOST_VALUES: usize = 200_000;

/// Reads on another thread if the message is large, so that other calls go on meanwhile. Gives the
/// bytes back.
pub(super) async fn read_without_blocking(
    bytes: Vec<u8>,
) -> (Option<ServerJsonRpcMessage>, Vec<u8>) {
    if bytes.len() <= LONGEST_READ_IN_PLACE {
        return (read_message(&bytes), bytes);
    }
    let reading = tokio::task::spawn_blocking(move || (read_message(&bytes), bytes));
    reading.await.unwrap_or_default()
}

/// A tool's result that is large stays text, for whoever has the room to read it.
pub(super) fn read_large_result(bytes: &[u8]) -> Option<ServerJsonRpcMessage> {
    #[derive(Deserialize)]
    struct Response<'a> {
        id: RequestId,
        #[serde(borrow)]
        result: &'a RawValue,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct ResultOfATool {
        content: Option<IgnoredAny>,
        structured_content: Option<IgnoredAny>,
    }
    if bytes.len() <= LONGEST_READ_IN_PLACE
        && json::check_values(bytes, MOST_VALUES_READ_IN_PLACE).is_ok()
    {
        return None;
    }
    let Response { id, result } = serde_json::from_slice(bytes).ok()?;
    let parts: ResultOfATool = serde_json::from_str(result.get()).ok()?;
    parts.content.or(parts.structured_content)?;
    Some(match check_integers(bytes) {
        Ok(()) => plain(id, packed::pack(result.get().to_owned())),
        Err(problem) => unreadable(id, problem.cause_in_place()),
    })
}

/// A result as values, whether or not [`read_large_result`] has left it as text.
pub(super) fn unpacked(result: Value) -> Result<Value> {
    match packed::is_packed(&result) {
        true => read_result_text(&packed::into_text(result)),
        false => Ok(result),
    }
}

pub fn read_result_text(text: &str) -> Result<Value> {
    json::check_values(text.as_bytes(), json::MAX_VALUES)?;
    let read = text
        .parse()
        .or_else(|_| with_whole_characters(text).parse());
    read.map_err(Problem::from_error)
}

/// A tool's result, a resource or a list of tools, as plain JSON. rmcp would try each of its twenty kinds of
/// result on a copy of them, which takes several times as long as reading them.
fn read_plain_result(bytes: &[u8]) -> Option<ServerJsonRpcMessage> {
    const MARKS: [&str; 4] = ["content", "structuredContent", "contents", "tools"];
    check_values(bytes).ok()?;
    // Unlike `from_slice`, `parse` is not generic, so it has the optimisation of serde_json's build.
    let mut response: Value = str::from_utf8(bytes).ok()?.parse().ok()?;
    check_integers(bytes).ok()?;
    let id = RequestId::deserialize(response.get("id")?).ok()?;
    let result = response.get_mut("result")?.take();
    let is_complete = result
        .get("resultType")
        .is_none_or(|kind| kind == "complete");
    (is_complete && MARKS.iter().any(|key| result.get(key).is_some())).then(|| plain(id, result))
}

/// None for stray output, such as a banner.
fn read_message(bytes: &[u8]) -> Option<ServerJsonRpcMessage> {
    read_large_result(bytes)
        .or_else(|| read_plain_result(bytes))
        .or_else(|| read_sound(bytes))
        .or_else(|| read_unsound(bytes))
}

/// A message that rmcp can read as it is.
pub(super) fn read_sound(bytes: &[u8]) -> Option<ServerJsonRpcMessage> {
    check_values(bytes).ok()?;
    check_integers(bytes).ok()?;
    serde_json::from_slice(bytes).ok()
}

/// What can be made of bytes that [`read_sound`] has turned down.
pub(super) fn read_unsound(bytes: &[u8]) -> Option<ServerJsonRpcMessage> {
    let text = String::from_utf8_lossy(bytes);
    if let Err(problem) = check_values(bytes) {
        return Some(unreadable(answered_id(&text)?, problem.cause_in_place()));
    }
    let text = with_whole_characters(&text);
    let message = serde_json::from_str(&text)
        .ok()
        .or_else(|| salvage(&text))?;
    Some(match check_integers(bytes) {
        Ok(()) => message,
        Err(problem) => without_data(message, problem.cause_in_place()),
    })
}

/// A list of tools may have more than other messages.
fn check_values(bytes: &[u8]) -> Result<()> {
    json::check_values(bytes, MOST_VALUES).or_else(|problem| {
        let text = String::from_utf8_lossy(bytes);
        let tools = member(&text, "result").and_then(|result| member(result, "tools"));
        tools.map_or(Err(problem), |_| {
            json::check_values(bytes, json::MAX_VALUES)
        })
    })
}

/// Only the results that hold data are checked. A list of tools must load although a schema in it
/// has a huge `maximum`.
fn check_integers(bytes: &[u8]) -> Result<()> {
    json::check_integers(bytes).or_else(|problem| {
        let text = String::from_utf8_lossy(bytes);
        let has_data = |result| DATA_KEYS.iter().any(|key| member(result, key).is_some());
        match member(&text, "result") {
            Some(result) if !has_data(result) => Ok(()),
            _ => Err(problem),
        }
    })
}

/// Puts the reason in the place of data that cannot be passed on.
#[expect(deprecated, reason = "servers of older revisions still log")]
fn without_data(mut message: ServerJsonRpcMessage, why: String) -> ServerJsonRpcMessage {
    match &mut message {
        JsonRpcMessage::Response(response) => return unreadable(response.id.clone(), why),
        JsonRpcMessage::Error(refusal) => refusal.error.data = Some(why.into()),
        JsonRpcMessage::Notification(sent) => {
            if let ServerNotification::LoggingMessageNotification(log) = &mut sent.notification {
                log.params.data = why.into();
            }
        }
        // A question holds a schema for its answer, which may have a huge bound too.
        JsonRpcMessage::Request(_) => {}
    }
    message
}

fn plain(id: RequestId, result: Value) -> ServerJsonRpcMessage {
    ServerJsonRpcMessage::response(ServerResult::CustomResult(CustomResult(result)), id)
}

fn unreadable(id: RequestId, why: String) -> ServerJsonRpcMessage {
    ServerJsonRpcMessage::error(ErrorData::new(UNREADABLE, why, None), Some(id))
}

/// The request that the text answers, found without parsing it.
fn answered_id(text: &str) -> Option<RequestId> {
    let is_a_message = member(text, "result").or(member(text, "jsonrpc")).is_some();
    if !is_a_message || member(text, "method").is_some() {
        return None;
    }
    serde_json::from_str(member(text, "id")?).ok()
}

/// Ends only the call that got it, if one of the message's two ends says which that is.
pub(super) fn answer_too_large(start: &[u8], end: &[u8]) -> Option<ServerJsonRpcMessage> {
    static ID_AT_THE_END: LazyLock<Pattern> = LazyLock::new(|| {
        Pattern::built_in(r#",\s*"id"\s*:\s*(\d+)\s*(,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}\s*$"#)
    });
    let [start, end] = [start, end].map(String::from_utf8_lossy);
    member(&start, "result")?;
    let at_the_end = || serde_json::from_str(&ID_AT_THE_END.regex().captures(&end)?[1]).ok();
    let id = answered_id(&start).or_else(at_the_end)?;
    Some(unreadable(id, json::too_large().cause_in_place()))
}

/// An answer that cannot be read still ends the wait for it, if it says whose it is.
fn salvage(text: &str) -> Option<ServerJsonRpcMessage> {
    let id = answered_id(text)?;
    let result = member(text, "result");
    // Of a line that is cut off, nobody knows how many tools are missing.
    let is_whole = text.trim_end().ends_with('}');
    if let Some(page) = result.filter(|_| is_whole).and_then(tool_by_tool) {
        return Some(plain(id, page));
    }
    let why = match json::parse(text) {
        Err(problem) => problem.cause_in_place(),
        Ok(_) => "it is not a JSON-RPC answer".to_owned(),
    };
    Some(unreadable(id, why))
}

fn tool_by_tool(page: &str) -> Option<Value> {
    let value_of = |text: &str| serde_json::from_str::<Value>(text).ok();
    let read = |entry: &str| {
        json::parse_rounding(entry, 1).unwrap_or_else(|problem| {
            let name = member(entry, "name").and_then(value_of);
            unreadable_entry(name.unwrap_or_default(), &problem.without_place())
        })
    };
    let tools: Value = items(member(page, "tools")?)?.map(read).collect();
    Some(json!({"tools": tools, "nextCursor": member(page, "nextCursor").and_then(value_of)}))
}

/// The requests of a server that are not yet answered. Each holds memory, and a server that asks
/// without reading would pile them up without end.
#[derive(Clone, Default)]
pub(super) struct Backlog(Arc<Mutex<WaitingRequests>>);

#[derive(Default)]
struct WaitingRequests {
    sizes: VecDeque<usize>,
    bytes: usize,
}

impl Backlog {
    /// False once it is past its limit.
    pub fn has_room_for(&self, message: &ServerJsonRpcMessage, size: usize) -> bool {
        let mut waiting = self.0.lock();
        if matches!(message, JsonRpcMessage::Request(_)) {
            waiting.sizes.push_back(size);
            waiting.bytes += size;
        }
        waiting.sizes.len() <= MOST_WAITING_REQUESTS && waiting.bytes <= MAX_BYTES
    }

    pub fn note_sent(&self, message: &ClientJsonRpcMessage) {
        if matches!(
            message,
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)
        ) {
            let mut waiting = self.0.lock();
            waiting.bytes -= waiting.sizes.pop_front().unwrap_or(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_with_many_values(message: &str) -> Value {
        let many = format!("[{}0]", "0,".repeat(MOST_VALUES));
        json!(read_message(message.replace("MANY", &many).as_bytes()))
    }

    #[test]
    fn only_a_list_of_tools_is_read_as_so_many_values() {
        let log = r#"{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":MANY}}"#;
        assert_eq!(read_with_many_values(log), Value::Null);
        let error = r#"{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"no","data":MANY}}"#;
        assert_eq!(read_with_many_values(error)["error"]["code"], UNREADABLE.0);
        let tools = r#"{"jsonrpc":"2.0","id":1,"result":{"tools":MANY}}"#;
        assert!(read_with_many_values(tools)["result"]["tools"].is_array());
    }
}

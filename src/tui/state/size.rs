//! How large a result and an answer are to a client, in bytes. Images and files count too.

use std::io;

use serde::Serialize;
use serde_json::Value;

use super::TriedSample;
use crate::capability::ToolResult;

/// A tool that sends a structured result usually repeats it as text, and a client reads only one.
pub fn size_as_sent(result: &ToolResult) -> usize {
    let text = result.text().map_or(0, str::len);
    text.max(result.structured().map_or(0, json_size)) + media_size(result)
}

/// None if the run fails.
pub fn answer_size(tried: &TriedSample) -> Option<usize> {
    #[derive(Serialize)]
    struct Sent<'a> {
        outcome: &'a str,
        output: &'a Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<&'a str>,
    }
    let (answer, served) = (tried.run.result.as_ref().ok()?, tried.run.served.as_ref());
    let sent = Sent {
        outcome: &answer.outcome,
        output: &answer.output,
        message: served.and_then(|served| served.message.as_deref()),
    };
    Some(json_size(&sent) + served.map_or(0, |_| media_size(&tried.sample.result)))
}

fn media_size(result: &ToolResult) -> usize {
    let media = result
        .blocks()
        .iter()
        .filter(|block| block["type"] != "text");
    media.map(json_size).sum()
}

fn json_size(value: &impl Serialize) -> usize {
    let mut counter = ByteCounter(0);
    _ = serde_json::to_writer(&mut counter, value);
    counter.0
}

struct ByteCounter(usize);

impl io::Write for ByteCounter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

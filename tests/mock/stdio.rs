//! A mock MCP server over stdio: `mock-mcp MODE [JOURNAL]`. The journal gets its pid and each method.
//!
//! Besides the modes of `mcp`, there is `holds-calls`: the answer to a call with the text `hold`
//! is kept back until a call comes with the text `release`. In `refuses-after-probe` it takes no
//! handshake once it has read the probe, as the Python SDK does.

mod mcp;

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use mcp::Act;
use serde_json::{Value, json};

/// Longer than any test waits, yet a mock that a failed test leaves behind does end.
const HANG: Duration = Duration::from_secs(180);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let mut mode = args.next().ok_or("usage: mock-mcp MODE [JOURNAL]")?;
    let mut journal: Box<dyn Write> = match args.next() {
        Some(path) => Box::new(File::options().create(true).append(true).open(path)?),
        None => Box::new(io::sink()),
    };
    writeln!(journal, "pid {}", std::process::id())?;
    let secret = std::env::var("MOCK_VALUE").unwrap_or_default();
    println!("Mock server, ready when you are");
    eprintln!("starting with {secret}");

    let mut held = Vec::new();
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        writeln!(journal, "{}", request["method"])?;
        if mode == "refuses-after-probe" && request["method"] == "server/discover" {
            mode = mcp::NEWEST_REVISION.to_owned();
            println!(
                "{}",
                json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32603, "message": "Not ready"}})
            );
            continue;
        }
        let text = &request["params"]["arguments"]["text"];
        if text == "release" {
            held.drain(..).for_each(|answer| println!("{answer}"));
        }
        match mcp::act(&mode, &request, &secret) {
            Act::Answer(answer) if mode == "holds-calls" && text == "hold" => held.push(answer),
            Act::Answer(answer) => println!("{answer}"),
            Act::Unsound(answer) => println!("{answer}"),
            Act::Raw(bytes) => io::stdout().write_all(&[&bytes[..], b"\n"].concat())?,
            Act::Ignore => {}
            // Deaf to its input closing, so only a signal ends it.
            Act::Hang => std::thread::sleep(HANG),
            Act::Die => return Err("out of cheese".into()),
        }
    }
    writeln!(journal, "input closed")?;
    Ok(())
}

//! A mock MCP server over stdio: `mock-mcp MODE [JOURNAL]`. The journal gets its pid and each method.

mod mcp;

use std::io::Write;

use mcp::Act;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let mode = args.next().ok_or("usage: mock-mcp MODE [JOURNAL]")?;
    let mut journal: Box<dyn Write> = match args.next() {
        Some(path) => Box::new(
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(path)?,
        ),
        None => Box::new(std::io::sink()),
    };
    writeln!(journal, "pid {}", std::process::id())?;
    let secret = std::env::var("MOCK_VALUE").unwrap_or_default();
    println!("Mock server, ready when you are");
    eprintln!("starting with {secret}");
    for line in std::io::stdin().lines() {
        let request: serde_json::Value = serde_json::from_str(&line?)?;
        writeln!(journal, "{}", request["method"])?;
        match mcp::act(&mode, &request, &secret) {
            Act::Answer(answer) => println!("{answer}"),
            Act::Raw(bytes) => std::io::stdout().write_all(&[&bytes[..], b"\n"].concat())?,
            Act::Ignore => {}
            // Deaf to its input closing, so only a signal ends it.
            Act::Hang => std::thread::sleep(std::time::Duration::from_secs(60)),
            Act::Die => return Err("out of cheese".into()),
        }
    }
    writeln!(journal, "input closed")?;
    Ok(())
}

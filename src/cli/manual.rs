//! The manual page and the completion scripts, both made from the command line's definition.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;

pub fn completions(shell: Shell, out: &mut impl Write) -> io::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Cli::command(),
        env!("CARGO_PKG_NAME"),
        &mut script,
    );
    out.write_all(&script)
}

/// One page, with each command's options under the command.
pub fn page(out: &mut impl Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands_mut() {
        let help = subcommand.render_help().to_string();
        verbatim_section(&subcommand.get_name().to_uppercase(), &help, out)?;
    }
    let notes = command.get_after_help().map(ToString::to_string);
    verbatim_section("NOTES", &notes.unwrap_or_default(), out)
}

fn verbatim_section(heading: &str, text: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, ".SH \"{heading}\"\n.nf")?;
    // In roff, `\e` is a backslash, and `\&` keeps a line that starts with a dot from being a request.
    for line in text.replace('\\', "\\e").lines() {
        writeln!(out, "\\&{line}")?;
    }
    writeln!(out, ".fi")
}

//! The program from the outside: its commands, its screen, a real terminal and live servers.

mod candidates;
mod catalog;
mod choosing;
mod commands;
mod computing;
mod configurations;
mod drafts;
mod drift;
mod dry_runs;
mod editing;
mod errors;
mod expectations;
mod exports;
mod fewer_questions;
mod files;
mod foreign_files;
mod format_1;
mod format_2;
mod format_3;
mod http;
mod identity;
mod in_service;
mod integers;
mod kept_samples;
mod lists;
mod mcp;
#[path = "../mock/mcp.rs"]
mod mock_mcp;
mod mock_source;
mod mock_wf;
mod new_inputs;
#[cfg(unix)]
mod picture;
mod properties;
#[cfg(unix)]
mod pty;
mod publishing;
mod quirks;
mod recipes;
mod recorded;
mod records;
mod reference_servers;
mod renames;
mod resume;
mod runs_on;
mod samples;
mod screen;
mod serve;
mod sign_in;
mod support;
mod teaching;
mod templates;
#[cfg(unix)]
mod terminal;
mod unfinished;
mod wf;
mod wf_limits;
mod windows;
mod wrappers;

//! The signals that ask the program to stop.

/// A shell reports death by a signal as this plus the signal's number.
#[cfg(unix)]
const SIGNAL_STATUS_BASE: u8 = 128;

/// Calls `notify` with the shell's exit status for each such signal, in place of dying at once.
#[cfg(unix)]
pub fn watch(notify: impl Fn(u8) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // Catching SIGXFSZ turns a file size limit into a failed write, which is reported.
            if signal != SIGXFSZ {
                notify(SIGNAL_STATUS_BASE + signal as u8);
            }
        }
    })?;
    Ok(())
}

/// Elsewhere Ctrl-C reaches the review screen as a key, and a child shares the console and gets it too.
#[cfg(not(unix))]
pub fn watch(_notify: impl Fn(u8) + Send + 'static) -> std::io::Result<()> {
    Ok(())
}

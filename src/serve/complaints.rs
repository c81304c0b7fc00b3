//! Logs what a wrapper did not expect, so that its author learns that the tool has changed.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::say;

/// Beyond this many different lines, counting starts again.
const MOST_COUNTED: usize = 4096;

/// How often each line has come up.
#[derive(Default)]
pub struct Complaints(Mutex<HashMap<String, u64>>);

impl Complaints {
    pub fn note(&self, wrapper: &str, complaint: &str) {
        self.log(format!(
            "warning: {wrapper} had an unexpected result: {complaint}"
        ));
    }

    /// What is broken gives the same line in every call. So it is logged the first time, the tenth,
    /// the hundredth and so on.
    pub fn log(&self, line: String) {
        let mut counts = self.0.lock();
        if counts.len() >= MOST_COUNTED {
            counts.clear();
        }
        let times = counts.entry(line.clone()).or_default();
        *times += 1;
        match *times {
            1 => say(line),
            times if times == 10_u64.pow(times.ilog10()) => {
                say(format_args!("{line} ({times} times so far)"))
            }
            _ => {}
        }
    }
}

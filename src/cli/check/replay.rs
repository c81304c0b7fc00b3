//! Runs a wrapper on recorded calls, to find the results that it does not expect.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::capability::RecordedCall;
use crate::review::{DriftKind, Review};
use crate::samples::{Sample, remove_outdated};
use crate::text::count;
use crate::wrapper::Wrapper;

/// The calls of `--result`.
pub struct Recording {
    pub calls: Vec<RecordedCall>,
    /// The served names of the reviews that are being checked.
    pub wrappers: Vec<String>,
}

#[derive(Default)]
pub struct Replay {
    pub calls: usize,
    /// How many calls had each complaint.
    complaints: IndexMap<String, usize>,
}

impl Replay {
    pub fn of(wrapper: &Wrapper, review: &Review, recording: &Recording) -> Self {
        let mut calls = wrapper
            .plan
            .calls_among(&recording.calls, &recording.wrappers);
        remove_outdated(&mut calls, review, &wrapper.plan.analysis);
        let mut replay = Self::default();
        for call in calls {
            replay.calls += 1;
            let run = wrapper.run_sample(&Sample::of_call(call, String::new()));
            let failure = run.result.err().map(|failure| failure.message);
            let complaints = run.trace.iter().flat_map(|trace| trace.complaints());
            for complaint in complaints.chain(failure) {
                *replay.complaints.entry(complaint).or_default() += 1;
            }
        }
        replay
    }

    pub fn is_as_expected(&self) -> bool {
        self.complaints.is_empty()
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let all = count(self.calls, "recorded call");
        self.complaints
            .iter()
            .map(move |(complaint, calls)| format!("{calls} of {all}: {complaint}"))
    }

    /// As entries of `drift` in the JSON output.
    pub fn reports(&self) -> impl Iterator<Item = Value> {
        self.complaints.iter().map(|(complaint, calls)| {
            json!({"kind": DriftKind::UnexpectedResult, "field": "result", "before": null, "after": complaint, "calls": calls})
        })
    }
}

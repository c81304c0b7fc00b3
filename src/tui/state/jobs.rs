//! The request to a server that is under way. There is at most one, and the newest wins.

use std::sync::Arc;

use super::{EntryIndex, Sending};
use crate::source::{JobId, Server};
use crate::tui::event::AfterFetch;

#[derive(Default)]
pub struct Jobs {
    current: Option<Job>,
    last_id: JobId,
}

pub struct Job {
    id: JobId,
    pub label: String,
    pub purpose: JobPurpose,
    /// How far the spinner has turned.
    pub ticks: usize,
}

/// What the answer is wanted for.
pub enum JobPurpose {
    List(Arc<Server>),
    Schemas(AfterFetch),
    Workspace(Arc<Server>),
    Call(EntryIndex),
    Apply(Sending),
}

impl Job {
    /// Whether it can change something on the server.
    pub fn has_side_effects(&self) -> bool {
        matches!(self.purpose, JobPurpose::Call(_) | JobPurpose::Apply(_))
    }
}

impl Jobs {
    pub fn current(&self) -> Option<&Job> {
        self.current.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.current.is_some()
    }

    /// Starts a job in place of the current one.
    pub fn start(&mut self, label: String, purpose: JobPurpose) -> JobId {
        self.last_id += 1;
        self.current = Some(Job {
            id: self.last_id,
            label,
            purpose,
            ticks: 0,
        });
        self.last_id
    }

    /// Ends the job that an answer belongs to. There is none if it was cancelled or replaced.
    pub fn finish(&mut self, id: JobId) -> Option<Job> {
        self.current.take_if(|job| job.id == id)
    }

    pub fn cancel(&mut self) -> Option<Job> {
        self.current.take()
    }

    pub fn tick(&mut self) {
        if let Some(job) = &mut self.current {
            job.ticks += 1;
        }
    }
}

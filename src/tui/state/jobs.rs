//! The request to a server that is under way. There is at most one, and the newest wins.

use std::sync::Arc;

use crate::source::Server;
use crate::tui::requests::JobId;

#[derive(Default)]
pub struct Jobs {
    current: Option<Job>,
    last_id: JobId,
}

pub struct Job {
    id: JobId,
    pub label: String,
    pub server: Arc<Server>,
    pub side_effect: Option<SideEffect>,
    /// How far the spinner has turned.
    pub ticks: usize,
}

/// What a request can change on its server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SideEffect {
    RunsTool,
    WritesWorkspace,
}

impl Jobs {
    pub fn current(&self) -> Option<&Job> {
        self.current.as_ref()
    }

    pub fn is_current(&self, id: JobId) -> bool {
        self.current.as_ref().is_some_and(|job| job.id == id)
    }

    pub fn is_busy(&self) -> bool {
        self.current.is_some()
    }

    /// Starts a job in place of the current one.
    pub fn start(
        &mut self,
        label: String,
        server: Arc<Server>,
        side_effect: Option<SideEffect>,
    ) -> JobId {
        self.last_id = self.last_id.next();
        self.current = Some(Job {
            id: self.last_id,
            label,
            server,
            side_effect,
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

//! Questions that stand over the screen, and what their answers are for.

use tui_input::Input;

use super::{Cursor, Filter, Text};
use crate::review::{Arm, Decision, Sample};
use crate::schema::FieldPath;
use crate::source::Request;
use crate::tui::event::Saving;

pub enum Dialog {
    Prompt(Prompt),
    Menu {
        title: &'static str,
        choices: Vec<(String, Choice)>,
        cursor: Cursor,
    },
    Share {
        offers: Vec<Offer>,
        cursor: Cursor,
    },
    /// Text to read. With `then`, a question to answer yes or no.
    Page {
        title: String,
        text: Text,
        scroll: usize,
        then: Option<Then>,
    },
}

pub struct Prompt {
    pub ask: Ask,
    pub title: String,
    pub hint: String,
    pub input: Input,
    /// The text is a suggestion, which typing replaces.
    pub is_suggestion: bool,
    /// What is wrong with the text so far.
    pub objection: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Ask {
    Search,
    FindField,
    Outcome(FieldPath, Arm),
    NewValue(FieldPath),
    OutputName(FieldPath),
    InputName(String),
    Pin(String),
    Argument(String),
    Arguments,
    Name,
    DefaultOutcome,
    Retries,
    Timeout,
    ErrorOutcome,
    ErrorMessage,
    /// With what was being done when it turned out to be needed.
    SourceId(Option<Box<Then>>),
    SampleFile,
    SampleText,
    OpenWorkspace,
    WfUrl(Sending),
    Workspace(Sending),
    Artifact(Sending),
}

#[derive(Debug, Clone)]
pub enum Choice {
    Filter(Filter),
    ErrorOutcome,
    ErrorMessage,
    ErrorField(FieldPath),
}

/// What a yes sets going.
#[derive(Debug, Clone)]
pub enum Then {
    /// `agreed`: the person has seen which edits of the workspace it replaces.
    Save {
        agreed: bool,
    },
    Copy {
        agreed: bool,
    },
    Write {
        savings: Vec<Saving>,
        replace: bool,
    },
    PinSample(Sample),
    Call(Request),
    Send(Sending),
    Quit,
}

/// A review on its way to wf. What is still missing is asked for, a piece at a time.
#[derive(Debug, Clone)]
pub struct Sending {
    pub index: usize,
    pub publishes: bool,
    pub artifact: Option<String>,
    pub workspace_id: Option<String>,
    pub replace_edits: bool,
}

/// A decision, and the entries that it could be applied to.
pub struct Offer {
    pub decision: Decision,
    pub targets: Vec<usize>,
    pub is_ticked: bool,
}

//! Questions that stand over the screen, and what their answers are for.

use std::ops::Range;
use std::sync::Arc;

use tui_input::{Input, InputRequest};

use super::{
    ActionMenu, CaseDraft, ComputeChoice, Cursor, EntryIndex, Filter, JqTarget, ParseChoice,
    ParseOption, Setting, TemplateDraft, Text, Treatment,
};
use crate::capability::{Paging, Parse};
use crate::edit::Decision;
use crate::matching::Test;
use crate::review::{Arm, Output};
use crate::samples::Sample;
use crate::schema::FieldPath;
use crate::source::{CallCapability, McpClient, RunWrapper, Server};
use crate::store::Version;
use crate::teach::RuleOffer;
use crate::tui::event::{Overwrite, Saving};

pub enum Dialog {
    Prompt(Prompt),
    Menu(Menu),
    Share(ShareOffers),
    Page(Page),
    Actions(ActionMenu),
}

impl Dialog {
    pub fn asks_to_quit(&self) -> bool {
        matches!(self, Self::Page(page) if matches!(page.on_yes, Some(FollowUp::Quit)))
    }
}

pub struct Menu {
    pub title: String,
    pub items: Vec<MenuItem>,
    pub cursor: Cursor,
}

impl Menu {
    /// Whether its entries are ticked one by one while it stays open.
    pub fn has_ticks(&self) -> bool {
        let is_ticked = |item: &MenuItem| matches!(item.choice, Choice::Failure(_));
        self.items.first().is_some_and(is_ticked)
    }
}

pub struct MenuItem {
    pub label: String,
    /// Shown under the menu while the item is marked.
    pub note: Option<String>,
    /// A key that chooses it at once.
    pub shortcut: Option<char>,
    pub choice: Choice,
}

impl MenuItem {
    pub fn new(label: impl Into<String>, choice: Choice) -> Self {
        Self {
            label: label.into(),
            note: None,
            shortcut: None,
            choice,
        }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self {
            note: Some(note.into()),
            ..self
        }
    }

    pub fn with_shortcut(self, key: char) -> Self {
        Self {
            shortcut: Some(key),
            ..self
        }
    }
}

pub struct ShareOffers {
    pub offers: Vec<OfferedDecision>,
    pub cursor: Cursor,
}

/// Text to read, or a question to answer yes or no.
pub struct Page {
    pub title: String,
    pub text: Text,
    pub scroll: usize,
    /// Only a question has this.
    pub on_yes: Option<FollowUp>,
}

pub struct Prompt {
    pub ask: Ask,
    pub title: String,
    pub hint: String,
    pub input: Input,
    /// The bytes of the text that typing replaces, such as a suggestion. The cursor is at their end.
    pub marked: Option<Range<usize>>,
    /// What is wrong with the text so far.
    pub objection: Option<String>,
    /// What the text so far would do.
    pub preview: Text,
}

impl Prompt {
    /// The text before the cursor, and the text after it.
    pub fn split_at_cursor(&self) -> (&str, &str) {
        let text = self.input.value();
        let cursor = text.char_indices().nth(self.input.cursor());
        text.split_at(cursor.map_or(text.len(), |(at, _)| at))
    }

    pub fn mark(&mut self, range: Range<usize>) {
        let cursor = self.input.value()[..range.end].chars().count();
        self.input.handle(InputRequest::SetCursor(cursor));
        self.marked = Some(range);
    }

    /// Puts text at the cursor, or in place of what is marked.
    pub fn insert(&mut self, text: &str) {
        let start = self.marked.take().map(|marked| marked.start);
        let (before, after) = self.split_at_cursor();
        let head = format!("{}{text}", &before[..start.unwrap_or(before.len())]);
        self.input = Input::new(format!("{head}{after}")).with_cursor(head.chars().count());
    }
}

/// What a prompt asks for.
#[derive(Debug, Clone)]
pub enum Ask {
    Search,
    FindField,
    Outcome(FieldPath, Arm),
    Case(CaseDraft),
    SampleOutcome(Sample),
    /// An argument on the way to a call.
    CallArgument(String),
    OutputName(FieldPath),
    Limit(FieldPath),
    Jq(Box<JqTarget>),
    Template(Box<TemplateDraft>),
    ParseOption(Box<Parse>, ParseOption),
    /// For a computed output that is yet to be added.
    NewOutputName(Box<Output>),
    ComputedName(Box<Output>),
    InputName(String),
    Pin(String),
    InputDefault(String),
    InputDescription(String),
    Argument(String),
    Arguments,
    Name,
    /// The name of one more wrapper for this entry's tool.
    AnotherWrapper(EntryIndex),
    Description,
    DefaultOutcome,
    Retries,
    Timeout,
    MostPages(Paging),
    ErrorOutcome,
    ErrorMessage,
    /// For the errors whose words pass this test.
    ErrorCaseOutcome(Test),
    /// With what was being done when it turned out to be needed.
    SourceId(Option<Box<FollowUp>>),
    SampleFile,
    SampleText,
    OpenWorkspace,
    WfUrl(Sending),
    Workspace(Sending),
    Artifact(Sending),
}

impl Ask {
    /// Whether data appears under the text while it is typed.
    pub fn shows_data(&self) -> bool {
        matches!(
            self,
            Self::Jq(_) | Self::Template(_) | Self::ParseOption(..)
        )
    }

    /// A search is typed on the status line, and narrows its list at every key.
    pub fn is_search(&self) -> bool {
        matches!(self, Self::Search | Self::FindField)
    }
}

#[derive(Debug, Clone)]
pub enum Choice {
    Filter(Filter),
    Setting(Setting),
    MarkAll(Treatment),
    Client(McpClient),
    Version(Version),
    ErrorOutcome,
    ErrorMessage,
    ErrorField(FieldPath),
    NewErrorCase,
    RemoveErrorCase(usize),
    Parse(Box<ParseChoice>),
    Pages(Paging),
    MostPages,
    Compute(Box<ComputeChoice>),
    /// Ticks or unticks an outcome as a failure.
    Failure(String),
    RuleOffer(Sample, Box<RuleOffer>),
}

/// What a yes sets going.
#[derive(Debug, Clone)]
pub enum FollowUp {
    Copy(Overwrite),
    CopyClientEntry(String),
    Write(Vec<Saving>, Overwrite),
    /// Save, and expect the answers that the samples get now.
    SaveNewAnswers(Overwrite),
    Call(CallCapability),
    TakeOver,
    /// With the scopes that the server has asked for.
    SignIn(Arc<Server>, Vec<String>),
    Send(Sending),
    RunOnWf(RunWrapper),
    Quit,
}

/// A review on its way to wf. What is still missing is asked for, a piece at a time.
#[derive(Debug, Clone)]
pub struct Sending {
    pub index: EntryIndex,
    pub goal: SendGoal,
    pub artifact: Option<String>,
    pub workspace_id: Option<String>,
    pub edits: Overwrite,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SendGoal {
    Apply,
    /// Apply it, and then save the wrapper at the next free version.
    Publish,
}

/// A decision, and the entries that it could be applied to.
pub struct OfferedDecision {
    pub decision: Decision,
    pub targets: Vec<EntryIndex>,
    pub is_ticked: bool,
}

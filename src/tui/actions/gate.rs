//! What stands between a review on the screen and its patch.

use json_patch::jsonptr::PointerBuf;

use super::saving::{ask_before_saving, warning_with_list};
use crate::judge::{Blocked, Ready};
use crate::problem::{Problem, Result, problem};
use crate::text::count;
use crate::tui::open_review::OpenReview;
use crate::tui::panes::Pane;
use crate::tui::panes::settings::keys::ask_for_source_id;
use crate::tui::state::{CatalogEntry, ChangedAnswer, Text, TextLine, Tone};
use crate::wf::Export;
use crate::wrapper::judge;

impl CatalogEntry {
    /// The error says in a few words why the review is locked.
    pub fn ready(&self) -> Result<Ready> {
        match judge(&self.review, &self.analysis) {
            Ok(ready) if self.surprises.is_empty() => Ok(ready),
            Err(Blocked {
                fault: Some(fault), ..
            }) => Err(fault.problem),
            _ => Err(problem!("{} open", self.open())),
        }
    }

    /// In the order in which they are asked about. Fails if the review is locked.
    pub fn questions_before_saving(&self) -> Result<Vec<BeforeSaving>> {
        let ready = self.ready()?;
        if self.review.kind.is_passed_on() {
            return Ok(Vec::new());
        }
        let (export, changed) = (Export::new(ready)?, self.changed_answers());
        let mut questions =
            Vec::from_iter((!changed.is_empty()).then_some(BeforeSaving::ChangedAnswers(changed)));
        questions.extend(BeforeSaving::replaced_by(&export));
        let needs_an_id = export
            .no_scaffold()
            .filter(|_| export.lowered().wf_name.is_none());
        questions.extend(needs_an_id.map(|why| BeforeSaving::SourceId(why.to_string())));
        Ok(questions)
    }
}

/// What the person must agree to, or tell, before a ready review is saved.
pub enum BeforeSaving {
    ChangedAnswers(Vec<ChangedAnswer>),
    /// These parts of the workspace's draft.
    ReplacedEdits(Vec<PointerBuf>),
    /// With the reason why wf cannot scaffold the tool.
    SourceId(String),
}

impl BeforeSaving {
    pub fn replaced_by(export: &Export) -> Option<Self> {
        let replaced = export.replaced_edits();
        (!replaced.is_empty()).then_some(Self::ReplacedEdits(replaced))
    }

    pub fn in_brief(&self) -> &'static str {
        match self {
            Self::ChangedAnswers(_) => "a sample gets another answer",
            Self::ReplacedEdits(_) => "would replace edits",
            Self::SourceId(_) => "needs a source id",
        }
    }

    pub fn ask(self, open: &mut OpenReview, go_on: impl FnOnce(&mut OpenReview) + 'static) {
        match self {
            Self::ChangedAnswers(changed) => {
                let samples = count(changed.len(), "sample");
                let title = format!("Save, and expect the new answer of {samples}?");
                ask_before_saving(open.app, &title, differences_text(&changed), |app| {
                    app.in_review(go_on)
                });
            }
            Self::ReplacedEdits(replaced) => {
                let heading = "The workspace's draft has been edited. This patch replaces:";
                open.question(
                    "Replace those edits?",
                    warning_with_list(heading, replaced),
                    go_on,
                );
            }
            Self::SourceId(why) => {
                let why = format!("{why}. A whole draft needs this server's id in wf");
                ask_for_source_id(open, &why, Some(Box::new(go_on)));
            }
        }
    }
}

/// The open review's export, or else the cursor on what is in the way.
pub fn gate(open: &mut OpenReview) -> Option<Export> {
    let export = open.entry().ready().and_then(Export::new);
    export.map_err(|problem| show_lock(open, problem)).ok()
}

pub fn show_lock(open: &mut OpenReview, problem: Problem) {
    let entry = open.entry();
    if entry.blocked.fault.is_some() || entry.open() == 0 {
        return open.complain(problem);
    }
    let decisions = count(entry.open(), "decision");
    open.show(Pane::Decisions);
    open.go_to_first_open();
    open.say(
        Tone::Warning,
        format_args!("Locked: {decisions} still open. The cursor is on the first."),
    );
}

fn differences_text(changed: &[ChangedAnswer]) -> Text {
    let mut text = Text::new();
    for ChangedAnswer {
        sample,
        differences,
    } in changed
    {
        text.push(TextLine::strong(sample));
        for difference in differences {
            text.push(TextLine::bad(format!(
                "  - {}: {}",
                difference.place, difference.before
            )));
            text.push(TextLine::good(format!(
                "  + {}: {}",
                difference.place, difference.after
            )));
        }
    }
    text
}

//! What the screen says about pages, about images and files, and about naming the outcomes.

use crate::capability::PageStep;
use crate::hints::Confidence;
use crate::judge::Question;
use crate::tui::keys::{Action, Keymap};
use crate::tui::state::{CatalogEntry, TextLine, Work};
use crate::tui::view::detail::Detail;

/// The words of the row, which a question mark can follow.
pub fn topic(question: &Question) -> &'static str {
    match question {
        Question::Pages => "Fetch all pages",
        Question::Outcomes => "Tell models the outcomes",
        _ => "Pass on images and files",
    }
}

/// A cursor in both the input and the result is hardly chance, while a number alone may be.
pub fn paging_confidence(entry: &CatalogEntry) -> Option<Confidence> {
    let hint = entry.analysis.paging_hints().into_iter().next()?;
    Some(if hint.by == PageStep::Cursor || hint.more.is_some() {
        Confidence::High
    } else {
        Confidence::Medium
    })
}

pub fn pages(keymap: &Keymap, entry: &CatalogEntry) -> Detail {
    let Some(paging) = entry.paging_in_view() else {
        return Detail::default();
    };
    let [yes, no, edit] =
        [Action::Confirm, Action::Reject, Action::Edit].map(|action| keymap.first(action));
    let (most, list) = (paging.most_pages(), &paging.items);
    let mut text = vec![TextLine::strong(match entry.review.pages {
        None => format!("{yes} calls the tool up to {most} times, and joins {list} into one list."),
        Some(_) => format!(
            "It joins {list} of up to {most} pages. {edit} changes that, and {no} stops it."
        ),
    })];
    if !entry.review.is_read_only(&entry.analysis.capability) {
        text.push(TextLine::warning(
            "The tool does not claim to be read-only, so each call may change something.",
        ));
    }
    text.push(TextLine::quiet(format!(
        "For each page, {}.",
        paging.step_in_words()
    )));
    Detail::new("Pages", text)
}

pub fn blocks(keymap: &Keymap, entry: &CatalogEntry) -> Detail {
    let [yes, no, edit] =
        [Action::Confirm, Action::Reject, Action::Edit].map(|action| keymap.first(action));
    let mut text = vec![TextLine::strong(format!(
        "{yes} sends them to the caller after the answer. {no} leaves them out."
    ))];
    if entry.can_return_file_text() {
        text.push(TextLine::strong(format!(
            "{edit} returns the file's text as the field `file_text`."
        )));
    }
    Detail::new("Images and files", text)
}

pub fn outcomes(keymap: &Keymap, work: &Work) -> Detail {
    let yes = keymap.first(Action::Confirm);
    let text = vec![
        TextLine::strong(format!(
            "Clients do not show a model the outcomes. {yes} adds this to the description:"
        )),
        TextLine::plain(work.wrapper.plan.outcomes_sentence()),
    ];
    Detail::new("The description", text)
}

//! Hands the samples to the person's coding agent, and shows the draft that comes back.

use std::path::Path;

use super::saving::{copy_text, save};
use crate::edit::{Decision, Editor};
use crate::judge::Question;
use crate::problem::Result;
use crate::review::Review;
use crate::samples::{Sample, observe_successes, view};
use crate::text::{clip, count};
use crate::tui::dialogs::Page;
use crate::tui::keys::Action;
use crate::tui::open_review::OpenReview;
use crate::tui::state::{CatalogEntry, Text, TextLine, Tone};
use crate::wrapper::{Wrapper, can_be_served, judge};

const LINES_OF_AN_ANSWER: usize = 6;
const LONGEST_LINE: usize = 200;

impl CatalogEntry {
    pub fn can_be_handed_over(&self) -> bool {
        !self.samples.is_empty() && can_be_served(&self.analysis)
    }

    /// Whether there is a text to read, and neither a hint nor the person has said how.
    pub fn lacks_a_format(&self) -> bool {
        self.can_be_handed_over() && self.answers_in_text() && self.parse_in_view().is_none()
    }

    /// What the draft makes of each sample, unless it has a fault.
    fn try_draft(&self, draft: &Review) -> Result<Text> {
        let mut review = self.review.clone();
        Editor::new(&mut review, &self.analysis).take_draft(draft.clone());
        let mut analysis = view(&review, &self.declared, &self.samples);
        observe_successes(&review, &mut analysis, &self.samples);
        if let Some(fault) = judge(&review, &analysis)
            .err()
            .and_then(|blocked| blocked.fault)
        {
            return Err(fault.problem);
        }
        let wrapper = Wrapper::new(&review, &analysis);
        Ok(self
            .samples
            .iter()
            .flat_map(|sample| answer_in_short(&wrapper, sample))
            .collect())
    }

    /// The person has seen what the draft does, which answers the hints that it passes over.
    fn take_draft(&mut self, draft: &Review) {
        self.editor().take_draft(draft.clone());
        self.made.clear();
        self.refresh();
        if self.review.parse.is_none() && self.parse_in_view().is_some() {
            self.editor().decline_parse();
            self.refresh();
        }
        for question in self.blocked.open.clone() {
            if let Question::Route(path) = question {
                self.decide(&Decision::Reject(path));
            }
        }
    }
}

fn answer_in_short(wrapper: &Wrapper, sample: &Sample) -> Text {
    let run = wrapper.run_sample(sample);
    let (name, outcome) = (&sample.name, run.outcome_words());
    let mut text = vec![
        match sample.named_outcome().filter(|named| *named != outcome) {
            Some(named) => TextLine::bad(format!("{name} → {outcome}, but you named it {named}")),
            None => TextLine::strong(format!("{name} → {outcome}")),
        },
    ];
    let answer = run
        .to_answer()
        .map(|answer| answer.to_text())
        .unwrap_or_default();
    let outcome_line = format!("outcome: {outcome}");
    let mut lines = answer.lines().skip_while(|line| *line == outcome_line);
    let shown = lines.by_ref().take(LINES_OF_AN_ANSWER);
    text.extend(shown.map(|line| TextLine::plain(format!("  {}", clip(line, LONGEST_LINE)))));
    if let more @ 1.. = lines.count() {
        text.push(TextLine::quiet(format!(
            "  and {}",
            count(more, "more line")
        )));
    }
    text
}

pub fn hand_over(open: &mut OpenReview) {
    let entry = open.entry();

    let (home, tool) = (
        entry.tracking.home.clone(),
        entry.analysis.capability.clone(),
    );
    let samples = entry.samples.clone();
    match open.app.library.store.hand_over(&home, &tool, &samples) {
        Ok(folder) => show_line_for_agent(open, &folder),
        Err(problem) => open.complain(problem),
    }
}

fn show_line_for_agent(open: &mut OpenReview, folder: &Path) {
    let line = format!(
        "Run `wrapwright skill` and follow it, to draft a wrapper in the folder {}",
        folder.display()
    );
    let text = vec![
        TextLine::strong(&line),
        TextLine::blank(),
        TextLine::plain(
            "The samples are in that folder, and your agent's model will read them. When its draft arrives, you see here what it makes of each sample.",
        ),
    ];
    open.question("Copy this line for your coding agent?", text, move |open| {
        copy_text(open.app, "line", &line)
    });
}

pub fn show_any_draft(open: &mut OpenReview) {
    let entry = open.entry();
    let is_free = open.app.dialog.is_none() && !entry.is_open_elsewhere;
    let store = &open.app.library.store;
    let Some(draft) = store.draft(&entry.tracking.home).filter(|_| is_free) else {
        return;
    };
    let page = match draft
        .clone()
        .and_then(|draft| Ok((entry.try_draft(&draft)?, draft)))
    {
        Ok((answers, draft)) => Page::new("Save your agent's draft?", answers)
            .on_yes(|app| app.in_review(|open| save_draft(open, draft))),
        Err(problem) => Page::new(
            "Your agent's draft has a fault",
            vec![TextLine::bad(problem.to_string())],
        ),
    };
    page.on_no(|app| app.in_review(|open| turn_down_draft(open, draft)))
        .open(open.app);
    open.app.has_news = true;
}

fn save_draft(open: &mut OpenReview, draft: Review) {
    open.change("take the agent's draft", |entry| entry.take_draft(&draft));
    let home = open.entry().tracking.home.clone();
    match open.app.library.store.remove_draft_folder(&home, draft) {
        Ok(()) => save(open),
        Err(problem) => open.complain(problem),
    }
}

fn turn_down_draft(open: &mut OpenReview, shown: Result<Review>) {
    let (home, again) = (
        open.entry().tracking.home.clone(),
        open.key(Action::HandOver),
    );
    match open.app.library.store.turn_down_draft(&home, &shown) {
        Ok(()) => open.say(Tone::Plain, format_args!("The draft is turned down. Tell your agent what is wrong. {again} gives it the newest samples.")),
        Err(problem) => open.complain(problem),
    }
}

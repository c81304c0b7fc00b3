//! Menus, questions and pages of text.

use crossterm::event::KeyEvent;

use super::prompts::typed_character;
use crate::review::OnError;
use crate::tui::event::Effect;
use crate::tui::keys::Action;
use crate::tui::state::{
    App, Choice, Cursor, Dialog, FollowUp, Menu, MenuItem, Move, Page, ShareOffers, Text, TextLine,
    Tone,
};

impl App {
    pub(super) fn page(&mut self, title: &str, text: Text) {
        self.open_page(title, text, None);
    }

    pub(super) fn question(&mut self, title: &str, text: Text, on_yes: FollowUp) {
        self.open_page(title, text, Some(on_yes));
    }

    fn open_page(&mut self, title: &str, text: Text, on_yes: Option<FollowUp>) {
        self.dialog = Some(Dialog::Page(Page {
            title: title.to_owned(),
            text,
            scroll: 0,
            on_yes,
        }));
    }

    pub(super) fn menu(&mut self, title: impl Into<String>, items: Vec<MenuItem>) {
        self.dialog = Some(Dialog::Menu(Menu {
            title: title.into(),
            items,
            cursor: Cursor::default(),
        }));
    }

    /// The dialog is taken down first, since its answer may open another. One that stays is put back.
    pub(super) fn on_dialog(&mut self, action: Action) {
        let Some(dialog) = self.dialog.take() else {
            return;
        };
        if matches!(action, Action::No | Action::Back) {
            if let Dialog::Page(Page {
                on_yes: Some(FollowUp::Write(..) | FollowUp::SaveNewAnswers(_)),
                ..
            }) = dialog
            {
                self.say(Tone::Warning, "Nothing was saved.");
            }
            return;
        }
        match dialog {
            Dialog::Page(page) => self.on_page(action, page),
            Dialog::Menu(menu) => self.on_menu(action, menu),
            Dialog::Share(share) => self.on_share_offers(action, share),
            Dialog::Prompt(_) | Dialog::Actions(_) => self.dialog = Some(dialog),
        }
    }

    /// A question waits for yes or no, while any action closes a page that is only to be read.
    fn on_page(&mut self, action: Action, page: Page) {
        match page.on_yes {
            Some(follow_up) if action == Action::Yes => self.proceed(follow_up),
            Some(_) => self.dialog = Some(Dialog::Page(page)),
            None => {}
        }
    }

    fn on_menu(&mut self, action: Action, mut menu: Menu) {
        match action {
            Action::Toggle if menu.has_ticks() => self.on_menu(Action::Choose, menu),
            Action::Choose | Action::Yes => {
                self.choose(menu.items.swap_remove(menu.cursor.at).choice)
            }
            _ => self.dialog = Some(Dialog::Menu(menu)),
        }
    }

    fn on_share_offers(&mut self, action: Action, mut share: ShareOffers) {
        match action {
            Action::Choose | Action::Yes => return self.share(&share.offers),
            Action::Toggle => share.offers[share.cursor.at].is_ticked ^= true,
            _ => {}
        }
        self.dialog = Some(Dialog::Share(share));
    }

    pub(super) fn proceed(&mut self, follow_up: FollowUp) {
        match follow_up {
            FollowUp::Copy(edits) => self.copy(edits),
            FollowUp::CopyClientEntry(text) => self.copy_text("entry", text),
            FollowUp::Write(savings, files) => self.effects.push(Effect::Save(savings, files)),
            FollowUp::SaveNewAnswers(edits) => self.save_with_answers(edits),
            FollowUp::Call(request) => self.call(request),
            FollowUp::SignIn(server, scopes) => self.sign_in(server, scopes),
            FollowUp::TakeOver => self.take_over(),
            FollowUp::Send(sending) => self.send(sending),
            FollowUp::RunOnWf(request) => self.run_on_wf(request),
            FollowUp::Quit => self.effects.push(Effect::Quit),
        }
    }

    /// Closes the open menu, if this key is the shortcut of one of its entries.
    pub(super) fn take_choice_by_shortcut(&mut self, key: KeyEvent) -> Option<Choice> {
        let Some(Dialog::Menu(menu)) = &self.dialog else {
            return None;
        };
        let typed = typed_character(key)?;
        let choice = menu
            .items
            .iter()
            .find(|item| item.shortcut == Some(typed))?
            .choice
            .clone();
        self.dialog = None;
        Some(choice)
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Setting(setting) => self.edit_setting(setting),
            Choice::MarkAll(treatment) => self.mark_all(treatment),
            Choice::Client(client) => self.make_client_entry(client),
            Choice::Version(version) => self.choose_version(version),
            Choice::Filter(filter) => self.catalog.set_filter(filter),
            Choice::ErrorField(path) => self.set_on_error(OnError::FailWith(path)),
            Choice::Parse(choice) => self.on_parse_choice(*choice),
            Choice::Pages(paging) => self.fetch_pages(paging),
            Choice::Compute(choice) => self.compute(*choice),
            Choice::MostPages => self.ask_for_most_pages(),
            Choice::Failure(outcome) => self.toggle_failure_in_menu(&outcome),
            Choice::RuleOffer(sample, offer) => self.take_offer(&sample, &offer),
            Choice::ErrorOutcome => self.ask_for_error_outcome(),
            Choice::NewErrorCase => self.ask_for_error_words(),
            Choice::RemoveErrorCase(position) => self.remove_error_case(position),
            Choice::ErrorMessage => self.ask_for_error_message(),
        }
    }

    pub(super) fn show_log(&mut self) {
        let mut text: Text = self.log.lines().map(TextLine::plain).collect();
        for problem in &self.catalog.problems {
            text.push(TextLine::warning(problem.to_string()));
        }
        if text.is_empty() {
            text.push(TextLine::quiet(
                "Everything loaded, and no server has written to stderr.",
            ));
        }
        self.page("Log", text);
        self.go(Move::LAST);
    }
}

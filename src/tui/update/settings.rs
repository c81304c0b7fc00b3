//! Keys on the settings of a review.

use crate::edit::Editor;
use crate::review::OnError;
use crate::schema::FieldPath;
use crate::text::one_line;
use crate::tui::keys::Action;
use crate::tui::state::{App, Ask, Choice, FollowUp, MenuItem, Pane, Setting, Tone, Treatment};
use crate::tui::view::{about_setting, setting_value};

impl App {
    pub(super) fn on_setting(&mut self, action: Action, setting: Setting) {
        match action {
            Action::Edit => self.edit_setting(setting),
            Action::Reopen => self.reset_setting(setting),
            _ => {
                let edit = self.keymap.first(Action::Edit);
                self.say(
                    Tone::Plain,
                    format_args!("This needs no decision. {edit} changes it."),
                );
            }
        }
    }

    pub(super) fn choose_setting(&mut self) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let item = |setting: Setting| {
            let label = format!(
                "{:<12} {}",
                setting.name(),
                setting_value(setting, work, entry)
            );
            MenuItem::new(label, Choice::Setting(setting)).with_note(about_setting(setting, entry))
        };
        let items = Setting::all_for(entry).map(item).collect();
        self.menu("Settings", items);
    }

    pub(super) fn edit_setting(&mut self, setting: Setting) {
        let Some((work, entry)) = self.open() else {
            return;
        };
        let review = &entry.review;
        let number =
            |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
        match setting {
            Setting::Results => self.switch_passing_on(),
            Setting::Outputs => self.show(Pane::Outputs),
            Setting::Inputs => self.show(Pane::Inputs),
            Setting::OnError => self.choose_error_handling(),
            Setting::DefaultOutcome => {
                let current = review.default_outcome(&entry.subject.capability).to_owned();
                self.prompt(
                    Ask::DefaultOutcome,
                    "Default outcome",
                    "The outcome of a result that fits no rule.",
                    current,
                );
            }
            Setting::RunsOn => self.switch_runs_on(),
            Setting::Parse => self.choose_parse(),
            Setting::Failures => self.choose_failures(),
            Setting::Description => {
                let of_tool = || one_line(&entry.tool_claims().description);
                self.prompt(
                    Ask::Description,
                    "The wrapper's description",
                    "What a model is told of the served tool. Empty for the tool's own.",
                    review.description.clone().unwrap_or_else(of_tool),
                );
            }
            Setting::Name if !review.runs_on.is_wf() => self.prompt(
                Ask::Name,
                "The wrapper's name",
                "Empty for the tool's own.",
                entry.wrapper_name().to_owned(),
            ),
            Setting::Name => self.prompt(
                Ask::Name,
                "The wrapper's name",
                "Empty for the name that wf gives it.",
                crate::wf::draft_name(&work.wrapper.plan),
            ),
            Setting::Retries => self.prompt(
                Ask::Retries,
                "Retries",
                "A whole number, or empty for none.",
                number(review.retry),
            ),
            Setting::Timeout => self.prompt(
                Ask::Timeout,
                "Timeout",
                "Whole seconds, or empty for none.",
                number(review.timeout_seconds.map(Into::into)),
            ),
            Setting::SourceId => self.ask_for_source_id("The id of this server in wf", None),
        }
    }

    fn reset_setting(&mut self, setting: Setting) {
        if setting == Setting::Name
            && let Err(problem) = self.check_new_name(None)
        {
            return self.say(Tone::Warning, problem);
        }
        self.change_entry(
            format!("reset {}", setting.name().to_lowercase()),
            |entry| {
                let first_place = entry.first_place();
                let review = &mut entry.review;
                match setting {
                    Setting::Outputs => {
                        Editor::new(review, &entry.subject).reopen_output(&FieldPath::root());
                        entry.made.retain(|made| !made.is_about_outputs());
                    }
                    Setting::Results => entry.treat(Treatment::Wrap),
                    Setting::Inputs => review.inputs.clear(),
                    Setting::OnError => {
                        review.on_error = OnError::default();
                        review.error_cases.clear();
                    }
                    Setting::DefaultOutcome => review.default_outcome = None,
                    Setting::RunsOn => review.runs_on = first_place,
                    // Its row is there only while nothing is parsed.
                    Setting::Parse => {}
                    Setting::Failures => review.failures = None,
                    Setting::Description => review.description = None,
                    Setting::Name => review.name = None,
                    Setting::Retries => review.retry = None,
                    Setting::Timeout => review.timeout_seconds = None,
                    Setting::SourceId => review.set_source_id(&entry.subject.capability, None),
                }
            },
        );
    }

    pub(super) fn ask_for_source_id(&mut self, why: &str, follow_up: Option<FollowUp>) {
        let current = self
            .open()
            .and_then(|(_, entry)| entry.review.source_id.clone())
            .or_else(|| self.last_answers.source_id.clone())
            .unwrap_or_default();
        self.prompt(
            Ask::SourceId(follow_up.map(Box::new)),
            "Source id",
            format!("{why}, as in demo.personal."),
            current,
        );
    }
}

//! The footer, which names the few keys that are most useful now. The menu of actions has the rest.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;

use super::paint;
use super::paint::{span, width};
use crate::tui::Keymap;
use crate::tui::keys::Action::{self, *};
use crate::tui::panes::tools;
use crate::tui::state::{App, Tone};

/// Beside the key for the menu of actions.
const MOST_KEYS: usize = 5;

#[derive(Clone)]
pub struct KeyHint {
    key: String,
    label: &'static str,
}

impl KeyHint {
    pub fn new(key: impl Into<String>, label: &'static str) -> Self {
        Self {
            key: key.into(),
            label,
        }
    }

    pub fn of(keymap: &Keymap, actions: &[Action]) -> Vec<Self> {
        let hint = |action: &Action| Self::new(keymap.first(*action), action.binding().label);
        actions.iter().map(hint).collect()
    }

    fn spans(self) -> [Span<'static>; 3] {
        [
            Span::raw(" "),
            self.key.bold(),
            span(Tone::Quiet, format!(" {} ", self.label)),
        ]
    }
}

pub fn draw(buffer: &mut Buffer, area: Rect, app: &App) {
    let (wanted, always) = match &app.dialog {
        Some(dialog) => (dialog.key_hints(&app.keymap), Vec::new()),
        None => (useful_keys(app), KeyHint::of(&app.keymap, &[Help])),
    };
    let always = Vec::from_iter(always.into_iter().flat_map(KeyHint::spans));
    let mut room = area.width.saturating_sub(width(&always));
    let mut spans = Vec::new();
    for hint in wanted.into_iter().take(MOST_KEYS).map(KeyHint::spans) {
        let Some(left) = room.checked_sub(width(&hint)) else {
            break;
        };
        room = left;
        spans.extend(hint);
    }
    spans.extend(always);
    paint::line(buffer, area, &spans);
}

/// While tests are on offer, the key for yes keeps them, whatever else it does here.
fn useful_keys(app: &App) -> Vec<KeyHint> {
    let mut hints = KeyHint::of(&app.keymap, &offered(app).0);
    if app.is_offering_tests {
        let yes = KeyHint::new(app.keymap.first(Action::Yes), "keep as tests");
        hints.retain(|hint| hint.key != yes.key);
        hints.insert(0, yes);
    }
    hints
}

/// The actions to mention, in order.
#[derive(Default)]
pub struct OfferedActions(Vec<Action>);

impl OfferedActions {
    pub fn of(actions: &[Action]) -> Self {
        Self(actions.to_vec())
    }

    pub fn then(mut self, actions: &[Action]) -> Self {
        self.0.extend(actions);
        self
    }

    pub fn then_if(self, applies: bool, action: Action) -> Self {
        if applies { self.then(&[action]) } else { self }
    }
}

fn offered(app: &App) -> OfferedActions {
    let Some((work, entry)) = app.open() else {
        return tools::offered(app);
    };
    match work.pane {
        _ if work.result.picked().is_some() => {
            OfferedActions::of(&[ChangeLine, Down, Up, Back, Undo])
        }
        _ if work.zoom.is_some() => OfferedActions::of(&[Back, Down, Up, NextView]),
        _ => (work.pane.definition().offered)(app, work, entry),
    }
}

//! One key, and its name in the settings and on screen.

use std::fmt::{self, Display};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::problem::{Result, problem};

const LAST_FUNCTION_KEY: u8 = 12;

const NAMED: [(&str, KeyCode); 15] = [
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("space", KeyCode::Char(' ')),
    ("tab", KeyCode::Tab),
    ("backtab", KeyCode::BackTab),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Key {
    /// `y`, `enter`, `ctrl-r`, `alt-x` or `f5`.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, modifiers) = if let Some(name) = text.strip_prefix("ctrl-") {
            (name, KeyModifiers::CONTROL)
        } else if let Some(name) = text.strip_prefix("alt-") {
            (name, KeyModifiers::ALT)
        } else {
            (text, KeyModifiers::NONE)
        };
        match code_named(name) {
            Some(code) => Ok(Self { code, modifiers }),
            None => Err(problem!("{text:?} is not a key")
                .next("Write one character, or a name such as enter, space, f5 or ctrl-r.")),
        }
    }

    pub fn event(self) -> KeyEvent {
        KeyEvent::new(self.code, self.modifiers)
    }
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        // Shift is already in the character.
        Self {
            code: event.code,
            modifiers: event.modifiers - KeyModifiers::SHIFT,
        }
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.modifiers {
            KeyModifiers::CONTROL => "ctrl-",
            KeyModifiers::ALT => "alt-",
            _ => "",
        })?;
        match NAMED.iter().find(|(_, code)| *code == self.code) {
            Some((name, _)) => f.write_str(name),
            None => write!(f, "{}", self.code),
        }
    }
}

fn code_named(name: &str) -> Option<KeyCode> {
    if let Ok(character) = name.parse() {
        return Some(KeyCode::Char(character));
    }
    if let Some((_, code)) = NAMED.iter().find(|(known, _)| *known == name) {
        return Some(*code);
    }
    let number = name.strip_prefix('f')?.parse().ok()?;
    (1..=LAST_FUNCTION_KEY)
        .contains(&number)
        .then_some(KeyCode::F(number))
}

//! The one key table. Dispatch, the footer, the help and the settings all read it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use heck::ToSnakeCase;

use crate::problem::{Result, problem};
use crate::text::nearest;

/// Where a key applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Decisions,
    Outputs,
    Inputs,
    Rule,
    Samples,
    Form,
    Review,
    List,
    /// The list and the review, but not dialogs.
    Screens,
    Dialog,
    Everywhere,
}

impl Scope {
    pub const ALL: [Self; 11] = {
        use Scope::*;
        [
            Decisions, Outputs, Inputs, Rule, Samples, Form, Review, List, Screens, Dialog,
            Everywhere,
        ]
    };

    pub fn title(self) -> &'static str {
        match self {
            Self::Decisions => "Decisions",
            Self::Outputs => "Outputs",
            Self::Inputs => "Inputs",
            Self::Rule => "A rule",
            Self::Samples => "Samples",
            Self::Form => "Arguments",
            Self::Review => "Anywhere in a review",
            Self::List => "The list",
            Self::Screens => "The list and reviews",
            Self::Dialog => "Questions and menus",
            Self::Everywhere => "Everywhere",
        }
    }

    /// Whether keys of `other` work while this scope has the focus.
    pub fn includes(self, other: Self) -> bool {
        match other {
            Self::Everywhere => true,
            Self::Screens => !matches!(self, Self::Dialog | Self::Everywhere),
            Self::Review => !matches!(
                self,
                Self::List | Self::Screens | Self::Dialog | Self::Everywhere
            ),
            _ => self == other,
        }
    }
}

pub struct KeyBinding {
    pub action: Action,
    pub scope: Scope,
    keys: &'static str,
    /// For the footer.
    pub label: &'static str,
    pub help: &'static str,
}

macro_rules! table {
    ($($scope:ident { $($action:ident $keys:literal $label:literal $help:literal;)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Action { $($($action,)*)* }

        /// In the order of [`Action`].
        pub const TABLE: &[KeyBinding] = &[
            $($(KeyBinding { action: Action::$action, scope: Scope::$scope, keys: $keys, label: $label, help: $help },)*)*
        ];
    };
}

table! {
    Decisions {
        Confirm "y" "confirm" "Take what the row proposes, and go to the next open one";
        Reject "n" "reject" "Reject the candidate or drop the field, and go on";
        Edit "e enter" "edit" "Edit the rule, the outputs or the setting";
        Swap "x" "swap" "Swap the outcomes of true and false";
        Unwrap "w" "unwrap" "Keep an envelope's fields in place of the envelope";
        RuleUp "K" "move up" "Run this rule earlier";
        RuleDown "J" "move down" "Run this rule later";
        Reopen "d delete" "reopen" "Take the decision back, or reset the setting";
    }
    Outputs {
        Keep "y space" "keep" "Keep the field";
        Drop "n" "drop" "Drop the field";
        Rename "e" "rename" "Keep the field under another name";
        UnwrapField "w" "unwrap" "Keep an object's fields in place of the object";
        AddRule "r" "rule" "Route on the field";
        Extract "x" "text" "Switch between content blocks and their text";
        FailWith "m" "message" "On error, fail the run with this field as the message";
        Expand "l right enter" "open" "Show an object's fields";
        Collapse "h left" "close" "Hide them, or go to the parent";
        FindField "/" "search" "Search all fields";
    }
    Inputs {
        Pin "p" "pin" "Pin the input to a constant";
        Hide "n" "hide" "Hide an optional input";
        RenameInput "e enter" "rename" "Give the input another name";
        PassOn "y d" "pass on" "Pass it on as given";
    }
    Rule {
        NameOutcome "e enter" "outcome" "Name the outcome; with no name, the next rule runs";
        AddValue "+" "add value" "Add a value to route on";
        RemoveValue "n d" "remove" "Remove the value, or its outcome";
        Group "=" "as above" "Give it the outcome of the row above";
        GroupAll "*" "all" "Give every value the outcome of this row";
        SwapValues "x" "swap" "Swap the outcomes of true and false";
        FinishRule "y" "done" "Take the rule as shown";
    }
    Samples {
        LoadSample "l" "load" "Load a result from a file";
        PasteSample "v" "paste" "Paste a result";
        EditSample "e enter" "edit" "Edit a copy in $EDITOR";
        PinSample "p" "pin" "Keep it in the review file with its outcome, or stop";
        RemoveSample "d" "remove" "Remove it";
        Arguments "r" "arguments" "Fill in arguments, to try or to call the tool with";
    }
    Form {
        SetArgument "e enter" "set" "Set the argument";
        ClearArgument "n d" "clear" "Leave it out";
        RawArguments "v" "JSON" "Write all arguments as JSON";
        Call "r" "call" "Call the tool, after asking, and use the reply as a sample";
    }
    Review {
        Save "s" "save" "Save the patch and the review, or show what is open";
        Share "a" "share" "Offer these decisions to capabilities with the same fields";
        OpenOutputs "o" "outputs" "Shape the outputs, or add a rule on any field";
        OpenInputs "i" "inputs" "Pin, hide or rename inputs";
        OpenSamples "t" "try" "Try the wrapper on samples";
        NextView "tab" "view" "Next view: Flow, Patch, Hints, Schema, Try";
        PreviousView "backtab" "view" "Previous view";
        ViewDown "] ctrl-d" "scroll" "Scroll the view down";
        ViewUp "[ ctrl-u" "scroll" "Scroll the view up";
        Zoom "z" "zoom" "Give the view the whole screen, or take it back";
        Copy "c" "copy" "Copy the patch to the clipboard";
        Apply "A" "apply" "Apply it to a wf server";
        Publish "P" "publish" "Apply it and save the wrapper at the next free version";
        Afresh "R" "afresh" "Start this review afresh";
    }
    List {
        Open "enter l right" "open" "Review the capability, or start the server";
        Search "/" "search" "Search by name";
        Filter "f" "filter" "Show only one state or confidence";
        Fetch "r" "fetch" "Fetch every schema from wf, or try a server again";
        OpenWorkspace "w" "workspace" "Open a draft workspace on wf";
    }
    Screens {
        Next "N" "next" "Go to the next capability that needs a person";
        SaveAll "S" "save all" "Save every capability that is ready";
        Undo "u" "undo" "Undo";
        Redo "U ctrl-r" "redo" "Redo";
        Log "L" "log" "Show the server's log and what could not be loaded";
        Help "?" "help" "Show the keys";
        Quit "q" "quit" "Quit; unfinished work is kept";
    }
    Dialog {
        Yes "y" "yes" "Go ahead";
        No "n q" "no" "Do not";
        Choose "enter" "choose" "Take the marked entry";
        Toggle "space" "tick" "Tick or untick an entry";
    }
    Everywhere {
        Down "j down" "down" "Move down";
        Up "k up" "up" "Move up";
        PageDown "pagedown" "page" "Move down a page";
        PageUp "pageup" "page" "Move up a page";
        First "g home" "first" "Go to the top";
        Last "G end" "last" "Go to the bottom";
        Back "esc" "back" "Back out, or cancel a request; never a decision";
        Interrupt "ctrl-c" "quit" "Quit, even from a prompt";
    }
}

impl Action {
    pub fn binding(self) -> &'static KeyBinding {
        &TABLE[self as usize]
    }

    /// As the settings file names it.
    pub fn name(self) -> String {
        format!("{self:?}").to_snake_case()
    }
}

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
        let prefixes = [
            ("ctrl-", KeyModifiers::CONTROL),
            ("alt-", KeyModifiers::ALT),
            ("", KeyModifiers::NONE),
        ];
        let (name, modifiers) = prefixes
            .into_iter()
            .find_map(|(prefix, modifiers)| Some((text.strip_prefix(prefix)?, modifiers)))
            .unwrap_or((text, KeyModifiers::NONE));
        let function = || {
            name.strip_prefix('f')?
                .parse()
                .ok()
                .filter(|n| (1..=12).contains(n))
                .map(KeyCode::F)
        };
        let code = name
            .parse()
            .ok()
            .map(KeyCode::Char)
            .or(NAMED
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, code)| *code))
            .or_else(function);
        let unknown = || {
            problem!("{text:?} is not a key")
                .next("Write one character, or a name such as enter, space, f5 or ctrl-r.")
        };
        Ok(Self {
            code: code.ok_or_else(unknown)?,
            modifiers,
        })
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

/// The keys of each action, after the settings.
#[derive(Debug, Clone)]
pub struct Keymap(Vec<Vec<Key>>);

impl Keymap {
    pub fn new(chosen: &BTreeMap<String, Vec<String>>) -> Result<Self> {
        let mut keys: Vec<Vec<Key>> = TABLE
            .iter()
            .map(|binding| binding.keys.split(' ').map(Key::parse).collect())
            .collect::<Result<_>>()?;
        for (name, listed) in chosen {
            let here = |problem: crate::problem::Problem| problem.at(format_args!("keys.{name}"));
            let names: Vec<String> = TABLE.iter().map(|binding| binding.action.name()).collect();
            let Some(index) = names.iter().position(|known| known == name) else {
                let near = nearest(name, names.iter().map(String::as_str))
                    .unwrap_or_default()
                    .0;
                return Err(here(
                    problem!("there is no such action")
                        .next(format_args!("The nearest is {near}.")),
                ));
            };
            if listed.is_empty() {
                return Err(here(
                    problem!("has no key").next("Give it one, or remove the entry."),
                ));
            }
            keys[index] = listed
                .iter()
                .map(|key| Key::parse(key))
                .collect::<Result<_>>()
                .map_err(here)?;
        }
        let keymap = Self(keys);
        keymap.clash().map_or(Ok(keymap), |(key, a, b)| {
            Err(
                problem!("{key} would mean both {} and {}", a.name(), b.name())
                    .at("keys")
                    .next("Give one of them another key."),
            )
        })
    }

    fn clash(&self) -> Option<(Key, Action, Action)> {
        let pairs = TABLE
            .iter()
            .enumerate()
            .flat_map(|(n, a)| TABLE[n + 1..].iter().map(move |b| (a, b)));
        let mut overlapping =
            pairs.filter(|(a, b)| a.scope.includes(b.scope) || b.scope.includes(a.scope));
        overlapping.find_map(|(a, b)| {
            Some((
                *self
                    .keys(a.action)
                    .iter()
                    .find(|key| self.keys(b.action).contains(key))?,
                a.action,
                b.action,
            ))
        })
    }

    pub fn keys(&self, action: Action) -> &[Key] {
        &self.0[action as usize]
    }

    /// The key to mention for an action.
    pub fn first(&self, action: Action) -> String {
        self.keys(action)
            .first()
            .map(Key::to_string)
            .unwrap_or_default()
    }

    pub fn action(&self, scope: Scope, key: Key) -> Option<Action> {
        TABLE
            .iter()
            .find(|binding| {
                scope.includes(binding.scope) && self.keys(binding.action).contains(&key)
            })
            .map(|binding| binding.action)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_this_key_table() {
        let keymap = Keymap::new(&BTreeMap::new()).unwrap();
        let mut expected = String::new();
        for scope in Scope::ALL {
            expected += &format!(
                "\n## {}\n\n| keys | what they do | name in the settings |\n|---|---|---|\n",
                scope.title()
            );
            for binding in TABLE.iter().filter(|binding| binding.scope == scope) {
                let keys: Vec<_> = keymap
                    .keys(binding.action)
                    .iter()
                    .map(|key| format!("`{key}`"))
                    .collect();
                expected += &format!(
                    "| {} | {} | `{}` |\n",
                    keys.join(" "),
                    binding.help,
                    binding.action.name()
                );
            }
        }
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md"))
            .unwrap()
            .replace("\r\n", "\n");
        assert!(
            manual
                .find("\n## ")
                .is_some_and(|start| manual[start..] == expected),
            "docs/keys.md should end with:\n{expected}"
        );
    }
}

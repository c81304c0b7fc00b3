//! The key table with the person's settings laid over it.

use std::collections::BTreeMap;

use super::table::KeyBinding;
use super::{Action, Key, Scope, TABLE};
use crate::problem::{Problem, Result, problem};
use crate::text::nearest_name;

/// The keys of each action, after the settings.
#[derive(Debug, Clone)]
pub struct Keymap(Vec<Vec<Key>>);

impl Keymap {
    pub fn new(chosen: &BTreeMap<String, Vec<String>>) -> Result<Self> {
        let mut keymap = Self(Vec::new());
        for binding in TABLE {
            let keys = binding.keys.split(' ').map(Key::parse);
            keymap.0.push(keys.collect::<Result<_>>()?);
        }
        for (name, listed) in chosen {
            keymap
                .rebind(name, listed)
                .map_err(|problem| problem.at(format_args!("keys.{name}")))?;
        }
        // A person's own key beats a default one, so a new action never breaks their settings.
        let (own, default): (Vec<_>, Vec<_>) = TABLE
            .iter()
            .partition(|binding| chosen.contains_key(&binding.action.name()));
        for binding in default {
            keymap.give_way(binding, &own);
        }
        keymap.check_for_clashes()?;
        Ok(keymap)
    }

    /// Takes from an action the keys that these others have in the same place.
    fn give_way(&mut self, binding: &KeyBinding, others: &[&KeyBinding]) {
        for other in others
            .iter()
            .filter(|other| other.scope.overlaps(binding.scope))
        {
            let taken = self.keys(other.action).to_vec();
            self.0[binding.action as usize].retain(|key| !taken.contains(key));
        }
    }

    fn rebind(&mut self, name: &str, listed: &[String]) -> Result<()> {
        let action = action_named(name)?;
        if listed.is_empty() {
            return Err(problem!("has no key").next("Give it one, or remove the entry."));
        }
        let keys = listed.iter().map(|key| Key::parse(key));
        self.0[action as usize] = keys.collect::<Result<_>>()?;
        Ok(())
    }

    /// Two actions may share a key only if they never work in the same place.
    fn check_for_clashes(&self) -> Result<()> {
        for (place, first) in TABLE.iter().enumerate() {
            for second in &TABLE[place + 1..] {
                if !first.scope.overlaps(second.scope) {
                    continue;
                }
                let is_shared = |key: &&Key| self.keys(second.action).contains(key);
                if let Some(key) = self.keys(first.action).iter().find(is_shared) {
                    return Err(clash(*key, first.action, second.action));
                }
            }
        }
        Ok(())
    }

    pub fn keys(&self, action: Action) -> &[Key] {
        &self.0[action as usize]
    }

    /// The key to mention for an action.
    pub fn first(&self, action: Action) -> String {
        self.keys(action).first().map_or_else(
            || format!("a key for {} in the settings", action.name()),
            Key::to_string,
        )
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

fn action_named(name: &str) -> Result<Action> {
    let names: Vec<String> = TABLE.iter().map(|binding| binding.action.name()).collect();
    if let Some(place) = names.iter().position(|known| known == name) {
        return Ok(TABLE[place].action);
    }
    let near = nearest_name(name, names.iter().map(String::as_str)).map_or("", |near| near.name);
    Err(problem!("there is no such action").next(format_args!("The nearest is {near}.")))
}

fn clash(key: Key, first: Action, second: Action) -> Problem {
    problem!(
        "{key} would mean both {} and {}",
        first.name(),
        second.name()
    )
    .at("keys")
    .next("Give one of them another key.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::keys::Scope;

    const SECTIONS: [(Scope, &str); 11] = [
        (Scope::Decisions, "Decisions"),
        (Scope::Fields, "Fields"),
        (Scope::Inputs, "Inputs"),
        (Scope::Rule, "A rule"),
        (Scope::Samples, "Samples"),
        (Scope::Arguments, "Arguments"),
        (Scope::Review, "Anywhere in a review"),
        (Scope::List, "The list"),
        (Scope::Screens, "The list and reviews"),
        (Scope::Dialog, "Questions and menus"),
        (Scope::Everywhere, "Everywhere"),
    ];

    /// `UPDATE_PICTURES=1` writes the table again.
    #[test]
    fn the_manual_has_this_key_table() {
        let keymap = Keymap::new(&BTreeMap::new()).unwrap();
        let mut expected = String::new();
        for (scope, title) in SECTIONS {
            expected += &format!("\n## {title}\n\n");
            for binding in TABLE.iter().filter(|binding| binding.scope == scope) {
                let keys: Vec<_> = keymap
                    .keys(binding.action)
                    .iter()
                    .map(|key| format!("`{key}`"))
                    .collect();
                expected += &format!(
                    "- {}: {} (`{}`)\n",
                    keys.join(" "),
                    binding.help,
                    binding.action.name()
                );
            }
        }
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
        let manual = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
        let (introduction, table) = manual.split_at(manual.find("\n## ").unwrap());
        if std::env::var_os("UPDATE_PICTURES").is_some() {
            return std::fs::write(file, format!("{introduction}{expected}")).unwrap();
        }
        assert!(
            table == expected,
            "docs/keys.md should end with:\n{expected}"
        );
    }
}

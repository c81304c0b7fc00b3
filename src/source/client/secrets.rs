//! Puts a variable in place of each secret in an entry, because the entry is printed.

use heck::ToSnakeCase;
use indexmap::{IndexMap, IndexSet};

use super::portable::PortableServer;
use super::template::{Reference, fill, has_references, map_text};
use crate::source::Secrets;
use crate::source::secrets::{SHORTEST, SecretFinder, is_evident_secret, is_stock_password};

/// Values that turn something on or off, as in `REQUIRE_AUTH=true`.
const SWITCHES: [&str; 9] = ["", "0", "1", "true", "false", "yes", "no", "on", "off"];

#[derive(Default)]
pub struct NamedSecrets {
    /// The variables that stand for a secret and are set here already.
    pub from_the_environment: IndexSet<String>,
    /// The variables that stand for a secret that was written out. Nobody has set these.
    pub written_out: IndexSet<String>,
    /// The made-up names among those, by their secrets.
    made_up: IndexMap<String, String>,
}

/// Whether a variable's value must not be printed.
pub fn is_secret(name: &str, value: &str) -> bool {
    if SWITCHES.contains(&value.to_ascii_lowercase().as_str())
        || is_stock_password(value)
        || is_an_id(name, value)
    {
        return false;
    }
    let mut finder = SecretFinder::default();
    finder.configured(name, value);
    is_evident_secret(name, value) || finder.finish().hide(value) != value
}

/// A tenant's or a project's id looks as random as a key, but it is a setting.
fn is_an_id(name: &str, value: &str) -> bool {
    let name = name.to_snake_case();
    let names_an_id = name.ends_with("_id") || name.ends_with("tenant");
    names_an_id && !name.contains("session") && !is_evident_secret(&name, value)
}

fn without_ids(words: Vec<String>) -> Vec<String> {
    let options = [""].into_iter().chain(words.iter().map(String::as_str));
    let is_no_id = |(before, word): &(&str, &String)| {
        let (option, value) = word.split_once('=').unwrap_or((before, word));
        !(option.starts_with("--") && is_an_id(option, value))
    };
    options
        .zip(&words)
        .filter(is_no_id)
        .map(|(_, word)| word.clone())
        .collect()
}

impl PortableServer {
    pub fn name_the_secrets(&mut self) -> NamedSecrets {
        let mut named = NamedSecrets::default();
        let shell = secret_variables();
        for template in self.templates() {
            *template = named.by_their_variables(&without_secret_defaults(template), &shell);
        }
        for (name, value) in &mut self.env {
            if !has_references(value) && is_secret(name, value) {
                *value = Reference::to(name).as_template();
                named.written_out.insert(name.clone());
            }
        }
        let secrets = self.remaining_secrets();
        for template in self.templates() {
            *template = map_text(template, |text| {
                secrets.replace(text, |secret| named.make_up(secret))
            });
        }
        named
    }

    fn templates(&mut self) -> impl Iterator<Item = &mut String> {
        let words = self.words.iter_mut().chain(&mut self.headers);
        words.chain(self.env.values_mut())
    }

    fn remaining_secrets(&self) -> Secrets {
        let spelled =
            |template: &String| fill(template, |found| Reference::to(found.name).in_braces());
        let mut finder = SecretFinder::default();
        let words = self.words.iter().chain(&self.headers).map(spelled);
        finder.arguments(&without_ids(words.collect()));
        for (name, value) in self.env.iter().filter(|(_, value)| has_references(value)) {
            finder.configured(name, &spelled(value));
        }
        finder.finish_for_unexpanded()
    }
}

impl NamedSecrets {
    /// `serve` inherits the entry's variables among many others, and knows a secret there only by its
    /// name. A value that cannot be looked at now may be one.
    pub fn would_go_unnoticed(&self, name: &str, template: &str) -> bool {
        let mut may_be_secret = false;
        fill(template, |found| {
            let value = std::env::var(found.name)
                .ok()
                .or(found.default.map(str::to_owned));
            may_be_secret |= self.written_out.contains(found.name)
                || value.is_none_or(|value| is_secret(found.name, &value));
            String::new()
        });
        may_be_secret && !is_evident_secret(name, "any value")
    }

    /// The shell may have expanded `$TOKEN` before this program saw it.
    fn by_their_variables(&mut self, template: &str, shell: &[(String, String)]) -> String {
        let mut template = template.to_owned();
        for (name, value) in shell {
            let named = map_text(&template, |text| {
                text.replace(value, &Reference::to(name).as_template())
            });
            if named != template {
                self.from_the_environment.insert(name.clone());
            }
            template = named;
        }
        template
    }

    fn make_up(&mut self, secret: &str) -> String {
        let next = format!("SERVER_SECRET_{}", self.made_up.len() + 1);
        let name = self.made_up.entry(secret.to_owned()).or_insert(next);
        self.written_out.insert(name.clone());
        Reference::to(name).as_template()
    }
}

fn secret_variables() -> Vec<(String, String)> {
    let as_text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        Some((name.into_string().ok()?, value.into_string().ok()?))
    };
    let mut variables: Vec<_> = std::env::vars_os().filter_map(as_text).collect();
    variables.retain(|(name, value)| {
        value.len() >= SHORTEST && is_evident_secret(name, value) && is_secret(name, value)
    });
    variables
}

fn without_secret_defaults(template: &str) -> String {
    fill(template, |found| {
        let default = found.default.filter(|value| !is_secret(found.name, value));
        Reference { default, ..found }.as_template()
    })
}

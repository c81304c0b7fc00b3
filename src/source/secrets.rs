//! Values that must not reach a review file, a log or an error message.

use serde_json::Value;

/// Shorter values, such as `1` or `true`, would blot out ordinary words.
const SHORTEST: usize = 6;
const MASK: &str = "[hidden]";

#[derive(Default, Clone, PartialEq, Eq)]
pub struct Secrets(Vec<String>);

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(MASK)
    }
}

/// Whether a variable or an option of this name is likely to hold a credential.
pub fn sounds_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [
        "token",
        "secret",
        "passw",
        "credential",
        "key",
        "authorization",
        "header",
    ]
    .iter()
    .any(|word| name.contains(word))
}

impl Secrets {
    /// Those of this process's variables that sound secret. A child inherits them and may print them.
    pub fn from_environment() -> Self {
        let mut secrets = Self::default();
        for (_, value) in
            std::env::vars_os().filter(|(name, _)| sounds_secret(&name.to_string_lossy()))
        {
            secrets.add(&value.to_string_lossy());
        }
        secrets
    }

    pub fn add(&mut self, value: &str) {
        // A log has one line of a key at a time, and a reply may have a token without its `Bearer`.
        let escaped = Value::from(value).to_string();
        let token = value
            .split_once(' ')
            .filter(|(scheme, _)| {
                ["bearer", "basic", "token"].contains(&scheme.to_lowercase().as_str())
            })
            .map(|(_, token)| token);
        let forms = value
            .lines()
            .chain([escaped.trim_matches('"')])
            .chain(token);
        self.0.extend(
            forms
                .map(str::trim)
                .filter(|form| form.len() >= SHORTEST)
                .map(str::to_owned),
        );
        self.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    /// The password and query values of a URL.
    pub fn add_from_url(&mut self, url: &str) {
        if let Ok(url) = reqwest::Url::parse(url) {
            let raw_values = url
                .query()
                .into_iter()
                .flat_map(|query| query.split('&'))
                .map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
            url.password()
                .or(Some(url.username()))
                .into_iter()
                .chain(raw_values)
                .for_each(|value| self.add(value));
            url.query_pairs().for_each(|(_, value)| self.add(&value));
        }
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| {
            if text.contains(secret) {
                text.replace(secret, MASK)
            } else {
                text
            }
        })
    }

    /// Hides secrets in every string.
    pub fn hide_in(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(members) => members.values_mut().for_each(|member| self.hide_in(member)),
            _ => {}
        }
    }

    /// Hides secrets in a tool's prose and defaults. Names and enums stay, since the wrapper depends on them.
    pub fn hide_in_annotations(&self, value: &mut Value) {
        match value {
            _ if self.0.is_empty() => {}
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.hide_in_annotations(item)),
            Value::Object(members) => {
                for (key, member) in members {
                    let is_prose = ["description", "title", "default", "examples"]
                        .contains(&key.as_str())
                        && !member.is_object();
                    if is_prose {
                        self.hide_in(member)
                    } else {
                        self.hide_in_annotations(member)
                    }
                }
            }
            _ => {}
        }
    }
}

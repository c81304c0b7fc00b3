//! Gathers the secrets in what a server is given: variables, arguments, headers and URLs.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::Secrets;
use super::judge::{is_configured_secret, is_evident_secret};

/// Shorter values, such as `1` or `true`, would blot out ordinary words.
pub const SHORTEST: usize = 6;
/// In `Authorization:Bearer TOKEN` these stand where a value would, but are no secrets.
const SCHEMES: [&str; 4] = ["bearer", "digest", "apikey", "api-key"];
const QUOTES: [char; 2] = ['"', '\''];
/// How far values inside values are followed: a password in a URL in a header in an option.
const DEEPEST: usize = 6;
/// What programs escape when they put a value into a URL.
const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

#[derive(Default)]
pub struct SecretFinder {
    spellings: BTreeSet<String>,
    /// The secrets that start or end with a quote of their own. `spellings` has them without it,
    /// because stored files may know a server by its label as those spellings mask it.
    with_their_quote: BTreeSet<String>,
}

impl SecretFinder {
    pub fn from_environment() -> Self {
        let mut finder = Self::default();
        for (name, value) in std::env::vars_os() {
            finder.inherited(&name.to_string_lossy(), &value.to_string_lossy());
        }
        finder
    }

    fn inherited(&mut self, name: &str, value: &str) {
        self.search(is_evident_secret).named(name, value);
    }

    /// Looks at a variable or a header that was written for this server.
    pub fn configured(&mut self, name: &str, value: &str) {
        self.search(is_configured_secret).named(name, value);
    }

    pub fn url(&mut self, url: &str) {
        self.configured("", url);
    }

    /// Looks at a command's arguments, each under the name of the option before it.
    pub fn arguments(&mut self, arguments: &[String]) {
        let mut option = "";
        for argument in arguments {
            let name = if argument.starts_with("--") {
                ""
            } else {
                option
            };
            self.configured(name, argument);
            let awaits_value = argument.starts_with('-') && !argument.contains(['=', ':']);
            option = if awaits_value { argument } else { "" };
        }
    }

    /// The secrets among a call's arguments, at any depth.
    pub(super) fn in_arguments<'a>(
        arguments: impl IntoIterator<Item = (&'a String, &'a Value)>,
        is_secret: fn(&str, &str) -> bool,
    ) -> BTreeSet<String> {
        let mut finder = Self::default();
        for (name, value) in arguments {
            finder.search(is_secret).argument(name, value);
        }
        &finder.spellings | &finder.with_their_quote
    }

    pub fn finish(self) -> Secrets {
        let secrets = Secrets::new(self.spellings);
        secrets.learn_all(self.with_their_quote);
        secrets
    }

    /// For text whose variables are not expanded, where `${TOKEN}` gives nothing away.
    pub fn finish_for_unexpanded(mut self) -> Secrets {
        // The part of `${env:TOKEN}` after the colon is a piece of a reference too.
        let is_reference = |text: &str| {
            text.contains("${") && !text.contains(":-")
                || text.ends_with('}') && !text.contains('{')
        };
        for found in [&mut self.spellings, &mut self.with_their_quote] {
            found.retain(|text| !is_reference(&percent_decode_str(text).decode_utf8_lossy()));
        }
        self.finish()
    }

    fn search(&mut self, is_secret: fn(&str, &str) -> bool) -> ValueSearch<'_> {
        ValueSearch {
            finder: self,
            is_secret,
            depth: 0,
        }
    }

    /// Adds a secret, and the parts of it that a server may print on their own.
    fn add_with_parts(&mut self, secret: &str) {
        self.add(secret);
        // A log has one line of a private key at a time.
        secret.lines().for_each(|line| self.add(line));
        // The members of a JSON credential are judged one by one, since most are settings.
        if secret.starts_with('{') {
            return;
        }
        // `Bearer TOKEN`, a list of keys, `user:password`, and the values of cookies.
        for item in secret.split([',', ';']).map(str::trim) {
            self.add(item);
            if let Some((_, rest)) = item.split_once([' ', '=', ':']) {
                self.add(rest);
            }
        }
    }

    /// Adds a secret as it is, as JSON spells it, and as a URL does. An address may have any of these.
    fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        if secret.len() < SHORTEST || SCHEMES.contains(&secret.to_ascii_lowercase().as_str()) {
            return;
        }
        let quoted = Value::from(secret).to_string();
        self.spellings.extend([
            secret.to_owned(),
            quoted[1..quoted.len() - 1].to_owned(),
            utf8_percent_encode(secret, ESCAPED_IN_URLS).to_string(),
        ]);
    }

    fn add_from_url(&mut self, escaped: &str) {
        self.add(escaped);
        self.add(&percent_decode_str(escaped).decode_utf8_lossy());
    }
}

/// A search through one value and the named values inside it.
struct ValueSearch<'a> {
    finder: &'a mut SecretFinder,
    /// Judges a name and its value.
    is_secret: fn(&str, &str) -> bool,
    depth: usize,
}

impl ValueSearch<'_> {
    fn named(&mut self, name: &str, written: &str) {
        let written = written.trim();
        let value = written.trim_matches(QUOTES);
        if (self.is_secret)(name, value) {
            self.finder.add_with_parts(value);
            if written.starts_with(QUOTES) != written.ends_with(QUOTES) {
                self.finder.with_their_quote.insert(written.to_owned());
            }
        }
        if self.depth < DEEPEST {
            self.depth += 1;
            self.inside(value);
            self.depth -= 1;
        }
    }

    fn inside(&mut self, value: &str) {
        if let Ok(object @ Value::Object(_)) = serde_json::from_str(value) {
            return self.json("", &object);
        }
        for line in value.lines() {
            // A header, `--option=value` or `NAME=value`, whose value may have spaces in it.
            self.pair(line);
            // A connection string or a whole command line has several values.
            let words: Vec<&str> = line.split([' ', ';']).collect();
            for word in &words {
                self.url(word);
                if words.len() > 1 {
                    self.pair(word);
                }
            }
        }
    }

    fn json(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) => self.named(name, text),
            Value::Array(items) => items.iter().for_each(|item| self.json(name, item)),
            Value::Object(members) => members.iter().for_each(|(key, item)| self.json(key, item)),
            _ => {}
        }
    }

    /// Unlike in a server's own JSON, a number counts here: a PIN is often sent as one.
    fn argument(&mut self, name: &str, value: &Value) {
        match value {
            Value::String(text) => self.named(name, text),
            Value::Number(number) => self.named(name, &number.to_string()),
            Value::Array(items) => items.iter().for_each(|item| self.argument(name, item)),
            Value::Object(members) => {
                for (name, member) in members {
                    self.argument(name, member);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn pair(&mut self, text: &str) {
        let Some((name, value)) = text.trim().split_once(['=', ':']) else {
            return;
        };
        let is_name_character = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let is_url = value.starts_with("//");
        if name.chars().all(is_name_character) && !is_url {
            self.named(name, value);
        }
    }

    /// Reads a URL by hand, since those of databases often break the rules that a parser keeps:
    /// they list several hosts, or leave a password unescaped.
    fn url(&mut self, text: &str) {
        let Some((scheme, mut rest)) = text.split_once("://") else {
            return;
        };
        if let Some(login) = login_of(rest) {
            self.login(scheme, login);
            rest = &rest[login.len()..];
        }
        let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
        for segment in address.split('/').skip(1) {
            self.url_part("", segment);
        }
        for parameter in query.split(['&', '#']) {
            let (name, value) = parameter.split_once('=').unwrap_or(("", parameter));
            self.url_part(name, value);
        }
    }

    fn login(&mut self, scheme: &str, login: &str) {
        match login.split_once(':') {
            Some((user, password)) if !password.is_empty() => {
                self.url_part("", user);
                self.finder.add_from_url(password);
                if password.len() < SHORTEST {
                    // It is too short to look for on its own, but can be known by what is around it.
                    self.finder.add(&format!("//{login}@"));
                }
            }
            // Over HTTP, a user without a password is a token.
            _ if scheme.ends_with("http") || scheme.ends_with("https") => {
                self.finder.add_from_url(login.trim_end_matches(':'));
            }
            _ => self.url_part("", login),
        }
    }

    fn url_part(&mut self, name: &str, escaped: &str) {
        if (self.is_secret)(name, &percent_decode_str(escaped).decode_utf8_lossy()) {
            self.finder.add_from_url(escaped);
            // In a query, a plus stands for a space.
            self.finder.add_from_url(&escaped.replace('+', " "));
        }
    }
}

/// The `user:password` at the start of what follows a URL's `://`.
fn login_of(rest: &str) -> Option<&str> {
    let authority = rest.split(['/', '?', '#']).next()?;
    if let Some((login, _host)) = authority.rsplit_once('@') {
        return Some(login);
    }
    // What follows the colon is no port, so it is a password with an unescaped `/`, `?` or `#`.
    let (_, after_colon) = authority.rsplit_once(':')?;
    if after_colon.parse::<u16>().is_ok() || authority.ends_with(']') {
        return None;
    }
    rest.rsplit_once('@').map(|(login, _host)| login)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(look: impl FnOnce(&mut SecretFinder)) -> Secrets {
        let mut finder = SecretFinder::default();
        look(&mut finder);
        finder.finish()
    }

    fn in_arguments(line: &str) -> Secrets {
        found(|finder| finder.arguments(&shlex::split(line).unwrap()))
    }

    #[test]
    fn a_bare_token_is_known_from_any_argument_that_carries_it() {
        for line in [
            "--header 'Authorization: Bearer open-sesame'",
            "--header 'Authorization:Bearer open-sesame'",
            "--header='Authorization: Basic open-sesame'",
            "-H 'X-Api-Key: open-sesame'",
            "-H'X-Api-Key: open-sesame'",
            "-H 'Cookie: lang=en; visit=open-sesame'",
            "--headers '{\"Authorization\": \"Bearer open-sesame\"}'",
            "--api-key open-sesame",
            "--token=open-sesame",
            "-e DB_PASS=open-sesame",
            "--db=mysql://app:open-sesame@db/shop",
            "'Server=db;User Id=app;Password=open-sesame;'",
            "https://example.test/mcp?region=north&api_key=open-sesame",
            "https://open-sesame@example.test/mcp",
        ] {
            assert_eq!(
                in_arguments(line).hide("Bearer: open-sesame"),
                "Bearer: [hidden]",
                "{line}"
            );
        }
    }

    #[test]
    fn settings_among_the_arguments_are_left_alone() {
        let line = "-H 'Accept: application/json' --header='X-Region: eu-central-1' --no-auth \
            server.py --auth --verbose --key-file /etc/app.pem -e NODE_ENV=production \
            https://example.test:8443/users/@someone?region=northwest postgres://reader@db/shop";
        assert_eq!(in_arguments(line).hide(line), line);
    }

    #[test]
    fn the_password_of_a_url_variable_is_known_escaped_or_not() {
        for url in [
            "postgres://app:p%40ss%2Fword@db/orders",
            "postgres://app:p@ss%2Fword@db/orders",
            "mongodb://app:p%40ss%2Fword@one:27017,two:27017/orders",
            "jdbc:postgresql://db/orders?password=p%40ss%2Fword",
        ] {
            for secrets in [
                found(|finder| finder.inherited("DATABASE_URL", url)),
                found(|finder| finder.configured("DATABASE_URL", url)),
            ] {
                assert_eq!(
                    secrets.hide("p@ss/word p%40ss%2Fword orders"),
                    "[hidden] [hidden] orders",
                    "{url}"
                );
            }
        }
    }

    #[test]
    fn an_unescaped_or_short_password_does_not_show_in_its_url() {
        for (url, hidden) in [
            ("redis://app:half/half#x@db/0", "redis://app:[hidden]@db/0"),
            ("redis://app:abc@db/0", "redis:[hidden]db/0"),
        ] {
            let secrets = found(|finder| finder.inherited("CACHE", url));
            assert_eq!(secrets.hide(url), hidden);
        }
    }

    #[test]
    fn a_random_value_is_a_secret_when_configured_but_not_when_inherited() {
        let value = "q7Zt2Lm9Xc4Vb8Nw1Rk6";
        assert!(found(|finder| finder.configured("BUILD", value)).occur_in(value));
        assert!(!found(|finder| finder.inherited("BUILD", value)).occur_in(value));
    }

    #[test]
    fn a_secret_is_known_line_by_line_and_as_json_spells_it() {
        let secrets = found(|finder| finder.configured("SIGNING_KEY", "first\"line\nsecond-line"));
        assert_eq!(secrets.hide("second-line"), "[hidden]");
        assert_eq!(secrets.hide(r#"first\"line\nsecond-line"#), "[hidden]");
    }
}

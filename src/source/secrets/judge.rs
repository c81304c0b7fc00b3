//! Tells a secret from a setting, by the words of its name and the look of its value.

use heck::ToSnakeCase;

/// A word that ends in one of these names a password, as in `PGPASSWORD`.
const PASSWORD_ENDINGS: &[&str] = &["password", "passwd", "passphrase"];
/// A word that ends in one of these names a credential, as in `AUTHTOKEN`.
const CREDENTIAL_ENDINGS: &[&str] = &[
    "token",
    "secret",
    "credential",
    "authorization",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
];
/// These name a credential only as whole words, unlike in `MONKEY` or `COMPAT`.
const CREDENTIAL_WORDS: &[&str] = &["key", "pat", "jwt", "bearer", "cookie", "cred"];
/// These name a credential only at the end of a name, unlike in `AUTH_REALM` or `PASS_THROUGH`.
const CREDENTIAL_LAST_WORDS: &[&str] = &["auth", "pass", "pw", "pwd", "sig", "signature"];
/// At the end of a name these add nothing: `AUTH_HEADER` holds what `AUTH` would.
const EMPTY_LAST_WORDS: &[&str] = &["header", "value", ""];
/// A name that starts with one of these holds a limit or a switch.
const SETTING_FIRST_WORDS: &[&str] = &["max", "min", "num", "no", "use", "enable", "disable"];
/// A name that ends in one of these holds a fact about a credential, and not the credential.
const SETTING_LAST_WORDS: &[&str] = &[
    "algorithm",
    "audience",
    "backend",
    "budget",
    "count",
    "dir",
    "directory",
    "domain",
    "enabled",
    "endpoint",
    "env",
    "expiry",
    "field",
    "file",
    "folder",
    "format",
    "helper",
    "host",
    "id",
    "issuer",
    "length",
    "limit",
    "method",
    "mode",
    "ms",
    "name",
    "path",
    "policy",
    "prefix",
    "provider",
    "region",
    "scope",
    "seconds",
    "size",
    "store",
    "timeout",
    "ttl",
    "type",
    "uri",
    "url",
    "user",
    "username",
    "var",
    "version",
];
/// A key of one of these kinds opens nothing.
const HARMLESS_KEYS: &[&str] = &["cache", "partition", "project", "public", "routing", "sort"];
/// Values that turn a feature on or off, whatever it is named.
const SWITCH_VALUES: &[&str] = &["enabled", "disabled", "required", "optional"];

/// In a call's arguments, a key is a credential only after one of these words.
const CREDENTIAL_KEYS: &[&str] = &[
    "access",
    "admin",
    "api",
    "app",
    "auth",
    "client",
    "encryption",
    "license",
    "master",
    "private",
    "session",
    "signing",
    "ssh",
    "subscription",
];
/// A token of one of these kinds marks a place in a list.
const CURSOR_TOKENS: &[&str] = &["continuation", "next", "page", "pagination", "sync"];
/// Passwords that software ships with. Everyone knows them, and they are ordinary words in results.
const STOCK_PASSWORDS: &[&str] = &[
    "changeme", "default", "elastic", "example", "mariadb", "mongodb", "password", "postgres",
    "rabbitmq", "secret",
];

/// How the tokens of well-known services begin.
const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "AIza",
    "ya29.",
    "hf_",
    "npm_",
    "pypi-",
    "ntn_",
    "lin_api_",
    "eyJ",
];
/// A value with such a prefix that is shorter than this is a word, as the locale `sk-SK` is.
const SHORTEST_PREFIXED_TOKEN: usize = 12;
const SHORTEST_RANDOM_TOKEN: usize = 16;
/// No word is this long, so neither is a run of letters and digits in a setting.
const SHORTEST_UNBROKEN_TOKEN: usize = 32;
/// Random text changes between digits, small letters and capitals at nearly every second
/// character. Names and versions do so far less often than once in this many.
const CHARACTERS_PER_CHANGE: usize = 5;
const FEWEST_CHANGES: usize = 5;

/// What a name says about its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum NameSense {
    Neutral,
    /// People choose passwords, so one may look like anything.
    Password,
    /// A credential, or the path of the file that has it.
    Credential,
    /// Several credentials, or a count such as `OUTPUT_TOKENS`.
    Credentials,
}

/// Whether a value that was written for this server, or expanded for it, is a secret as a whole.
pub fn is_configured_secret(name: &str, value: &str) -> bool {
    is_evident_secret(name, value) || (!is_path(value) && looks_random(value))
}

/// Whether the name or a known prefix marks the value as a secret. Looking random is not enough,
/// since an inherited environment is full of hashes and ids that are no secrets.
pub fn is_evident_secret(name: &str, value: &str) -> bool {
    if has_token_prefix(value) {
        return true;
    }
    if SWITCH_VALUES.contains(&value.to_ascii_lowercase().as_str()) {
        return false;
    }
    match sense_of(name) {
        NameSense::Neutral => false,
        NameSense::Password => true,
        NameSense::Credentials if value.parse::<f64>().is_ok() => false,
        NameSense::Credential | NameSense::Credentials => !is_path(value) || is_base64_key(value),
    }
}

/// As [`is_evident_secret`], for the arguments of a call. There a `key`, an `issue_key` or a
/// `page_token` only says which data is wanted.
pub fn is_secret_argument(name: &str, value: &str) -> bool {
    // Any JSON in base64 starts as a JWT does, and many cursors are that.
    if value.starts_with("eyJ") && !value.contains('.') {
        return sense_of(&without_lookup_words(name)) != NameSense::Neutral;
    }
    // A lexer's token is a word, and so is a coin's.
    let is_a_word = value.len() < SHORTEST_RANDOM_TOKEN && value.chars().all(char::is_alphabetic);
    if is_a_word && ["token", "tokens"].contains(&name.to_ascii_lowercase().as_str()) {
        return false;
    }
    is_evident_secret(&without_lookup_words(name), value)
}

/// A pin is the same in every call, so a key that looks random is no ordinary `key` there.
pub fn is_pinned_secret(name: &str, value: &str) -> bool {
    is_secret_argument(name, value) || is_evident_secret(name, value) && looks_random(value)
}

pub fn is_stock_password(value: &str) -> bool {
    STOCK_PASSWORDS.contains(&value)
}

/// The name without a `key` or a `token` that is no credential.
fn without_lookup_words(name: &str) -> String {
    let snake_case = name.to_snake_case();
    let mut kept = Vec::new();
    let mut previous = "";
    for word in snake_case.split('_') {
        let is_lookup = match word.trim_end_matches(|c: char| c == 's' || c.is_ascii_digit()) {
            "key" => !CREDENTIAL_KEYS.contains(&previous),
            "token" => CURSOR_TOKENS.contains(&previous),
            _ => false,
        };
        kept.extend((!is_lookup).then_some(word));
        previous = word;
    }
    kept.join("_")
}

fn sense_of(name: &str) -> NameSense {
    // The shell's working folder, unlike `MYSQL_PWD`.
    if name == "PWD" {
        return NameSense::Neutral;
    }
    let snake_case = name.to_snake_case();
    let mut words: Vec<&str> = snake_case
        .split('_')
        .map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()))
        .collect();
    while words
        .pop_if(|last| EMPTY_LAST_WORDS.contains(last))
        .is_some()
    {}
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return NameSense::Neutral;
    };
    if SETTING_FIRST_WORDS.contains(first) || SETTING_LAST_WORDS.contains(last) {
        return NameSense::Neutral;
    }
    if matches!(words[..], [.., kind, "key"] if HARMLESS_KEYS.contains(&kind)) {
        return NameSense::Neutral;
    }

    let is_plural = |word: &&str| word.strip_suffix('s').is_some_and(names_credential);
    if words.iter().any(|word| ends_in(word, PASSWORD_ENDINGS)) {
        NameSense::Password
    } else if CREDENTIAL_LAST_WORDS.contains(last) || words.iter().copied().any(names_credential) {
        NameSense::Credential
    } else if words.iter().any(is_plural) {
        NameSense::Credentials
    } else {
        NameSense::Neutral
    }
}

fn names_credential(word: &str) -> bool {
    CREDENTIAL_WORDS.contains(&word)
        || ends_in(word, CREDENTIAL_ENDINGS)
        || ends_in(word, PASSWORD_ENDINGS)
}

fn ends_in(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

fn has_token_prefix(value: &str) -> bool {
    if let Some((scheme, token)) = value.split_once(' ') {
        return scheme.eq_ignore_ascii_case("bearer") && !token.trim().contains(' ');
    }
    value.len() >= SHORTEST_PREFIXED_TOKEN
        && TOKEN_PREFIXES.iter().any(|start| value.starts_with(start))
}

fn is_path(value: &str) -> bool {
    let has_drive = matches!(value.as_bytes(), [b'A'..=b'Z', b':', b'\\' | b'/', ..]);
    has_drive
        || ["/", "./", "../", "~/"]
            .iter()
            .any(|start| value.starts_with(start))
}

/// A key in base64 may begin with a slash, as a path does.
fn is_base64_key(value: &str) -> bool {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    value.chars().all(is_base64) && looks_random(value)
}

fn looks_random(value: &str) -> bool {
    // A value with parts, such as a URL or `name=value`, is judged part by part.
    let is_token_character = |c: char| c.is_ascii_alphanumeric() || "+/-_.~:".contains(c);
    let unpadded = value.trim_end_matches('=');
    if value.len() < SHORTEST_RANDOM_TOKEN
        || value.contains("://")
        || !unpadded.chars().all(is_token_character)
    {
        return false;
    }
    let is_long = |run: &str| run.len() >= SHORTEST_UNBROKEN_TOKEN;
    let without_dashes = value.replace('-', "");
    let is_uuid = is_long(&without_dashes) && without_dashes.chars().all(|c| c.is_ascii_hexdigit());
    if is_uuid
        || value
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(is_long)
    {
        return true;
    }
    let neighbours = value.chars().zip(value.chars().skip(1));
    let changes = neighbours
        .filter(|(left, right)| is_change(*left, *right))
        .count();
    changes >= FEWEST_CHANGES && changes * CHARACTERS_PER_CHANGE >= value.len()
}

/// A capital before a small letter is how words begin, so that is no change.
fn is_change(left: char, right: char) -> bool {
    (left.is_ascii_digit() && right.is_ascii_alphabetic())
        || (left.is_ascii_alphabetic() && right.is_ascii_digit())
        || (left.is_ascii_lowercase() && right.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_judged_by_their_words() {
        let secret = "GITHUB_PAT apiKey DB_PASS X-Api-Key --access-token PGPASSWORD MYSQL_PWD \
            SECRET_KEY_BASE API_KEY_2 API_KEYS AUTH_HEADER Authorization Cookie clientSecret";
        for name in secret.split(' ') {
            assert!(is_configured_secret(name, "open-sesame"), "{name}");
        }
        let neutral = "KEYBOARD TOKENIZER MONKEY PATH PWD PASS_THROUGH AUTH_MODE KEY_FILE AUTHOR \
            TOKEN_URL SORT_KEY MAX_TOKENS --no-auth --header Accept X-Region BYPASS";
        for name in neutral.split(' ') {
            assert!(!is_configured_secret(name, "open-sesame"), "{name}");
        }
    }

    #[test]
    fn a_count_a_switch_or_a_path_is_a_setting_even_beside_a_secret_word() {
        for (name, value) in [
            ("OUTPUT_TOKENS", "100000"),
            ("TOKEN_LIMIT", "100000"),
            ("AUTH", "disabled"),
            ("SERVICE_CREDENTIALS", "/etc/app/account.json"),
            ("SSH_KEY", "~/.ssh/id_ed25519"),
        ] {
            assert!(!is_configured_secret(name, value), "{name}");
        }
        for (name, value) in [
            ("DB_PASS", "20240229"),
            ("DB_PASSWORD", "/slash-first"),
            ("SECRET_KEY", "/q7Zt2Lm9/Xc4Vb8Nw1Rk6+Hs3"),
        ] {
            assert!(is_configured_secret(name, value), "{name}");
        }
    }

    #[test]
    fn under_a_neutral_name_only_what_looks_like_a_token_is_a_secret() {
        let settings = "production ASIA-NORTHEAST1 application/json sk-SK America/Argentina/Cordoba \
            acme-billing-prod-481516 Large-Model-3.1-70B-Instruct 2031-04-05T06:07:08Z \
            /tmp/.tmpA1b2C3/x9Y8z7 C:\\Users\\Ann\\a1b2c3d4e5 @acme/server-files@1.2.3";
        for value in settings.split(' ') {
            assert!(!is_configured_secret("VALUE", value), "{value}");
        }
        let tokens = "ghp_madeupmadeup sk-not-a-real-one q7Zt2Lm9Xc4Vb8Nw1Rk6 \
            00000000-1111-4222-8333-abcdefabcdef dGhpcyBpcyBub3QgYSByZWFsIGtleQ==";
        for value in tokens.split(' ').chain(["Bearer open-sesame"]) {
            assert!(is_configured_secret("VALUE", value), "{value}");
        }
    }
}

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::json::brief;

fn secrets(values: &[&str]) -> Secrets {
    let given = values.iter().map(|value| (*value).to_owned());
    Secrets::new(given.collect())
}

#[test]
fn secrets_that_overlap_or_nest_leave_nothing_showing() {
    let secrets = secrets(&["abc-123", "123-xyz", "c-123-", "é-ü-ö"]);
    assert_eq!(
        secrets.hide("<abc-123-xyz> «é-ü-ö» abc-123"),
        "<[hidden]> «[hidden]» [hidden]"
    );
}

#[test]
fn a_mask_is_not_searched_again() {
    let secrets = secrets(&["swordfish-9", "hidden"]);
    assert_eq!(secrets.hide("a swordfish-9"), "a [hidden]");
}

#[test]
fn data_is_masked_in_strings_numbers_and_keys_and_loses_no_member() {
    let mut sample = json!({"rows": [{"tok-one": 1, "tok-two": "is tok-one"}], "pin": 90210555});
    secrets(&["tok-one", "tok-two", "90210555"]).hide_in(&mut sample);
    assert_eq!(
        sample,
        json!({"rows": [{"[hidden]": 1, "[hidden] (1)": "is [hidden]"}], "pin": "[hidden]"})
    );
}

#[test]
fn a_secret_is_hidden_however_it_is_escaped() {
    let secrets = secrets(&[r#"p/é "w'&\🔑"#]);
    for escaped in [
        r#"p/é \"w'&\\🔑"#,
        r#"\u0070\/\u00E9 \"w'\u0026\\\ud83d\udd11"#,
        r#"p/\\u00e9 \\\"w'&\\\\\\ud83d\\udd11"#,
        r#"p/\xe9 "w\'&\\\U0001f511"#,
        r#"p/\xc3\xa9 "w\'&\\\xf0\x9f\x94\x91"#,
        "p/%C3%A9%20%22w%27%26%5C%F0%9F%94%91",
        "p%2f%c3%a9+%22w'%26%5c%f0%9f%94%91",
        "p%252F%25C3%25A9%2520%2522w%2527%2526%255C%25F0%259F%2594%2591",
        r"p&#x2F;&#233; &quot;w&#39;&amp;\🔑",
        r"p/é \u0026quot;w\u0026apos;\u0026amp;\\🔑",
    ] {
        assert_eq!(
            secrets.hide(&format!(r"é\n%20<{escaped}>&amp;")),
            r"é\n%20<[hidden]>&amp;",
            "{escaped}"
        );
    }
}

#[test]
fn a_secret_that_was_cut_short_is_hidden_and_a_text_that_starts_like_it_is_not() {
    let long = "sk-project-".repeat(9);
    let secrets = secrets(&[&long]);
    assert_eq!(secrets.hide(&brief(&long.as_str().into())), "\"[hidden]…");
    assert_eq!(secrets.hide(&long[..30]), long[..30]);
}

#[test]
fn a_stock_password_is_hidden_only_in_a_label() {
    let secrets = secrets(&["postgres"]);
    assert_eq!(secrets.hide("server-postgres"), "server-postgres");
    assert_eq!(secrets.hide_in_label("server-postgres"), "server-[hidden]");
}

#[test]
fn only_arguments_that_are_credentials_are_hidden() {
    let is_hidden = |name: &str, value: &str| {
        let arguments = Map::from_iter([(name.to_owned(), value.into())]);
        Secrets::default().and_those_in(&arguments).hide(value) != value
    };
    for name in "key issue_key issueKeys idempotency_key page_token nextToken".split(' ') {
        assert!(!is_hidden(name, "q7Zt2Lm9Xc4Vb8Nw1Rk6"), "{name}");
    }
    assert!(!is_hidden("cursor", "eyJvZmZzZXQiOjIwfQ"));
    for name in "api_key apiKey X-Api-Key secret_key private_key token password".split(' ') {
        assert!(is_hidden(name, "open-sesame"), "{name}");
    }
    assert!(is_hidden("key", "sk-not-a-real-one"));
}

#[test]
fn a_pinned_key_is_a_secret_if_it_looks_random() {
    let inputs = json!({
        "maps_key": {"pin": "q7Zt2Lm9Xc4Vb8Nw1Rk6"},
        "issue_key": {"pin": "SHOP-123"},
        "login": {"pin": {"password": 90210555}},
    });
    let review = json!({"version": 2, "capability": "t", "inputs": inputs});
    let secrets = Secrets::default();
    secrets
        .clone()
        .learn_pins(&crate::review::testing::read(review));
    assert_eq!(
        secrets.hide("q7Zt2Lm9Xc4Vb8Nw1Rk6 SHOP-123 90210555"),
        "[hidden] SHOP-123 [hidden]"
    );
}

proptest! {
    #![proptest_config(crate::review::testing::seeded(256))]

    #[test]
    fn no_layers_of_escapes_show_a_secret(
        middle in r#"[\\%&;#"' nux41é🔑]{0,12}"#,
        layers in prop::collection::vec(0..3, 0..4),
    ) {
        let secret = format!("open{middle}sesame");
        let escape = |text: String, layer| match layer {
            0 => Value::from(text).to_string(),
            1 => percent_encoding::utf8_percent_encode(&text, percent_encoding::NON_ALPHANUMERIC).to_string(),
            _ => text.replace('&', "&amp;").replace('"', "&quot;"),
        };
        let hidden = secrets(&[&secret]).hide(&layers.into_iter().fold(secret.clone(), escape));
        prop_assert!(!hidden.contains("open") && !hidden.contains("sesame"), "{hidden}");
    }
}

//! An authorization server that calls itself by another name than the one that it was found under.
//!
//! OAuth forbids that, because one server could pose as another. But a provider with many tenants
//! does it: Entra's `…/common/v2.0` says that it is `…/{tenantid}/v2.0`. A person can accept one such name.

use std::time::Duration;

use reqwest::Url;
use rmcp::transport::auth::AuthorizationMetadata;

use crate::http::http_client;
use crate::problem::{Problem, Result, problem};
use crate::text::{clip, shell_line};

const TENANT: &str = "{tenantid}";
const LONGEST_ISSUER: usize = 300;
const WAIT_FOR_METADATA: Duration = Duration::from_secs(30);

pub fn not_accepted(expected: &str, received: &str) -> Problem {
    let [expected, received] = [expected, received].map(|issuer| clip(issuer, LONGEST_ISSUER));
    let option = shell_line(["--accept-issuer", &received]);
    problem!(
        "its authorization server {expected} calls itself {received}, as a provider with many tenants does"
    )
    .next(format_args!("If you trust that issuer, run `wrapwright login` with {option}."))
}

/// rmcp has just fetched this from `found_under`, but gives up nothing when the issuer differs.
pub async fn metadata_of(found_under: &str, issuer: &str) -> Result<AuthorizationMetadata> {
    let client = http_client()?;
    for place in well_known_places(&Url::parse(found_under).map_err(Problem::from_error)?) {
        let Ok(response) = client.get(place).timeout(WAIT_FOR_METADATA).send().await else {
            continue;
        };
        let metadata = response.json::<AuthorizationMetadata>().await.ok();
        if let Some(metadata) = metadata.filter(|found| found.issuer.as_deref() == Some(issuer)) {
            return Ok(metadata);
        }
    }
    Err(
        problem!("the sign-in failed: its authorization server no longer describes itself")
            .next("Try again."),
    )
}

fn well_known_places(issuer: &Url) -> [Url; 4] {
    let path = issuer.path().trim_end_matches('/');
    let paths = [
        format!("/.well-known/oauth-authorization-server{path}"),
        format!("/.well-known/openid-configuration{path}"),
        format!("{path}/.well-known/openid-configuration"),
        "/.well-known/oauth-authorization-server".to_owned(),
    ];
    paths.map(|path| {
        let mut place = issuer.clone();
        place.set_path(&path);
        place
    })
}

/// The browser comes back with one tenant's issuer, and rmcp expects the accepted one.
pub fn with_accepted_issuer(mut answer: Url, accepted: &str) -> Url {
    let Some((before, after)) = accepted.split_once(TENANT) else {
        return answer;
    };
    let is_a_tenants = |issuer: &str| {
        let tenant = issuer
            .strip_prefix(before)
            .and_then(|rest| rest.strip_suffix(after));
        tenant.is_some_and(|tenant| {
            tenant
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-')
        })
    };
    let mut pairs: Vec<(String, String)> = answer.query_pairs().into_owned().collect();
    for (name, value) in &mut pairs {
        if name == "iss" && is_a_tenants(value) {
            accepted.clone_into(value);
        }
    }
    answer.query_pairs_mut().clear().extend_pairs(pairs);
    answer
}

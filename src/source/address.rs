//! What tells one live server from another.

use std::collections::BTreeMap;
use std::fs;

use super::secrets::is_evident_secret;
use super::server::{Endpoint, Server};
use crate::capability::{Address, Origin, ServerAddress};

impl Server {
    pub fn origin(&self) -> Origin {
        let address = ServerAddress {
            words: self
                .words()
                .iter()
                .map(|word| self.secrets.hide_in_address(word))
                .collect(),
            settings: self.settings(),
            entry: self.entry.clone(),
            folder: self.folder(),
        };
        Origin::new(self.label.clone(), Address::Server(address))
    }

    fn words(&self) -> Vec<String> {
        match &self.endpoint {
            Endpoint::Stdio(command) => {
                [std::slice::from_ref(&command.program), &command.args].concat()
            }
            Endpoint::Mcp(http) | Endpoint::Wf(http) => vec![http.url.to_string()],
        }
    }

    /// A secret inside a setting, such as the password of a URL, is masked.
    fn settings(&self) -> BTreeMap<String, String> {
        let mut given: BTreeMap<String, String> = match &self.endpoint {
            Endpoint::Stdio(command) => command.env.clone(),
            Endpoint::Mcp(http) | Endpoint::Wf(http) => {
                let headers = http.headers.iter();
                headers
                    .map(|(name, value)| {
                        (
                            name.to_string(),
                            String::from_utf8_lossy(value.as_bytes()).into_owned(),
                        )
                    })
                    .collect()
            }
        };
        given.retain(|name, value| !is_evident_secret(name, value));
        for value in given.values_mut() {
            *value = self.secrets.hide_in_address(value);
        }
        given
    }

    /// An address is stored as JSON, so a path that is not UTF-8 is spelled as nearly as it can be.
    fn folder(&self) -> Option<std::path::PathBuf> {
        let Endpoint::Stdio(command) = &self.endpoint else {
            return None;
        };
        let folder = fs::canonicalize(command.folder.as_deref().unwrap_or(".".as_ref())).ok()?;
        Some(folder.to_string_lossy().into_owned().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::secrets::SecretFinder;
    use crate::source::server::StdioCommand;

    fn address(env: &[(&str, &str)], folder: &str) -> Address {
        let command = StdioCommand {
            program: "server".into(),
            args: Vec::new(),
            env: env
                .iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect(),
            unset: Vec::new(),
            folder: Some(folder.into()),
        };
        Server::stdio(command, SecretFinder::default())
            .origin()
            .address
    }

    #[test]
    fn a_setting_or_a_folder_tells_servers_apart_and_a_secret_does_not() {
        let with = |key, url| address(&[("API_KEY", key), ("DATABASE_URL", url)], ".");
        let usual = with("first-key", "postgres://app:open-sesame@db/shop");
        assert_eq!(
            usual,
            with("second-key", "postgres://app:another-word@db/shop")
        );
        assert_ne!(
            usual,
            with("first-key", "postgres://app:open-sesame@db/staging")
        );
        assert_ne!(address(&[], "."), address(&[], ".."));
        let stored = crate::json::compact(&usual);
        assert!(
            !stored.contains("first-key") && !stored.contains("open-sesame"),
            "{stored}"
        );
    }

    #[test]
    fn an_address_is_masked_as_stored_reviews_expect() {
        let env = [
            ("PGPASSWORD", "postgres"),
            ("URL", "postgres://app:a%2Fb-secret@db/a/b-secret"),
            ("ISSUE_KEY", "SHOP-1"),
        ];
        let Address::Server(address) = address(&env, ".") else {
            panic!("it is a server");
        };
        let expected = [("URL".into(), "[hidden]://app:[hidden]@db/[hidden]".into())];
        assert_eq!(address.settings, expected.into());
    }

    #[test]
    fn an_id_that_looks_like_a_token_tells_servers_apart_and_is_not_stored() {
        let ids = [
            "5d41402a-bc4b-4a76-b971-9d911017c592",
            "7c211433-f020-41ab-a7f2-0c5e3b9a6d18",
        ];
        let of_url = |url: String| Server::mcp(&url, &[]).unwrap().origin().address;
        let in_variable = ids.map(|id| address(&[("WORKSPACE_ID", id)], "."));
        let in_path = ids.map(|id| of_url(format!("https://example.test/{id}/mcp")));
        for [one, other] in [in_variable, in_path] {
            assert_ne!(one, other);
            assert!(!crate::json::compact(&one).contains(ids[0]));
        }
        let [one, other] = ids.map(|id| of_url(format!("https://example.test/mcp?token={id}")));
        assert_eq!(one, other);
    }
}

//! What tells one live server from another.

use std::fs;
use std::path::PathBuf;

use super::server::{Endpoint, Server};
use crate::capability::{Address, Origin, ServerAddress};
use crate::json::compact;
use crate::text::fingerprint;

impl Server {
    /// `own_name` is what the server calls itself. Any argument, variable, header or part of a URL's
    /// path could be a secret, so none of them counts: a new token then never makes a new server.
    pub fn origin(&self, own_name: Option<&str>) -> Origin {
        let reached_by = match (&self.entry, &self.endpoint) {
            (Some(entry), _) => entry.clone(),
            (None, Endpoint::Stdio(command)) => command.program.clone(),
            (None, Endpoint::Mcp(http) | Endpoint::Wf(http)) => {
                http.url.origin().ascii_serialization()
            }
        };
        let address = ServerAddress {
            key: fingerprint(&compact(&(reached_by, own_name))),
            folder: self.folder(),
        };
        Origin::new(self.label.clone(), Address::Server(address))
    }

    /// Differs unless two servers are started in just the same way. It must not be stored.
    pub fn digest_of_start(&self) -> String {
        fingerprint(&format!("{:?} {:?}", self.endpoint, self.folder()))
    }

    /// An address is stored as JSON, so a path that is not UTF-8 is spelled as nearly as it can be.
    fn folder(&self) -> Option<PathBuf> {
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

    #[test]
    fn a_server_is_known_by_its_program_or_host_and_by_its_own_name() {
        let of_command = |words: [&str; 2], name| {
            let server = Server::command(&words.map(str::to_owned)).unwrap();
            server.origin(Some(name)).address
        };
        let usual = of_command(["npx", "open-sesame"], "kiln");
        assert_eq!(usual, of_command(["npx", "another-word"], "kiln"));
        assert_ne!(usual, of_command(["npx", "open-sesame"], "wheel"));
        assert_ne!(usual, of_command(["uvx", "open-sesame"], "kiln"));

        let of_url = |url| Server::mcp(url, &[]).unwrap().origin(None).address;
        assert_eq!(
            of_url("https://a.test/one?k=1"),
            of_url("https://a.test/two?k=2")
        );
        assert_ne!(of_url("https://a.test/one"), of_url("https://b.test/one"));
    }
}

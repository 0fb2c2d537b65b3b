//! A client's calls to a lobby. None of them blocks.

mod calls;
mod pending;

use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

pub use pending::Pending;

use crate::{JoinError, platform};

/// How long a call may take. It covers the time that the lobby spends gathering players.
pub(crate) const CALL_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a replay or a bundle may take to travel.
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(120);

/// An HTTP request.
pub(crate) struct Call {
    pub method: &'static str,
    pub url: String,
    pub token: Option<String>,
    /// With its content type.
    pub body: Option<(&'static str, Vec<u8>)>,
    pub timeout: Duration,
}

/// An HTTP answer, whatever its status.
pub(crate) struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
}

/// Where a lobby is, and who is calling it.
///
/// ```no_run
/// # use midlane_net::{Lobby, protocol::Activity};
/// let lobby = Lobby::new("http://127.0.0.1:7777")?;
/// let account = lobby.create_guest("悟空").wait()?; // In a frame loop, `poll` instead.
/// let lobby = lobby.with_token(account.token);
/// lobby.enqueue("3v3", 0).wait()?;
/// if let Activity::Matched { pass, .. } = lobby.status().wait()?.activity {
///     println!("play with `Join::rejoin({pass:?})`");
/// }
/// # Ok::<(), midlane_net::JoinError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Lobby {
    secure: bool,
    /// The host and, if given, the port.
    authority: String,
    token: Option<String>,
    /// The match node that WebRTC offers and WebSockets are for.
    node: Option<SocketAddr>,
    /// What comes before every path.
    prefix: &'static str,
}

impl Lobby {
    /// Takes an address as people write it: the scheme is optional, and a path or query is ignored.
    ///
    /// # Errors
    /// [`JoinError::BadUrl`] if there is no host, the port is no number, or the scheme is not HTTP.
    pub fn new(url: &str) -> Result<Self, JoinError> {
        let bad = |cause| JoinError::BadUrl { url: url.to_owned(), cause };
        let (scheme, rest) = url.trim().split_once("://").unwrap_or(("http", url.trim()));
        let secure = match scheme.to_ascii_lowercase().as_str() {
            "http" => false,
            "https" if platform::HAS_TLS => true,
            "https" => return Err(bad("this build lacks the `tls` feature, which https needs")),
            _ => return Err(bad("its scheme is not http")),
        };
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let (host, port) = split_port(authority);
        let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(ip) => ip.parse::<std::net::Ipv6Addr>().is_ok(),
            None => host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)),
        };
        if host.is_empty() || !is_host {
            return Err(bad("it names no host (an IPv6 address goes in brackets)"));
        }
        if port.is_some_and(|port| port.parse::<u16>().is_err()) {
            return Err(bad("its port is not a number up to 65535"));
        }
        Ok(Self { secure, authority: authority.to_owned(), token: None, node: None, prefix: "" })
    }

    /// The same lobby, called with an [account's](crate::protocol::Account) token, or the admin's.
    #[must_use]
    pub fn with_token(&self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self.clone() }
    }

    /// The same lobby, as the way to the node that takes UDP at `node`.
    pub(crate) fn toward(&self, node: SocketAddr) -> Self {
        Self { node: Some(node), ..self.clone() }
    }

    /// The same lobby, as the way to its relay.
    pub(crate) fn toward_relay(&self) -> Self {
        Self { node: None, prefix: crate::internal::RELAY_PATH, ..self.clone() }
    }

    pub(crate) fn url(&self, path: &str) -> String {
        match self.node {
            Some(node) => format!("{self}{path}?node={}", escape(&node.to_string())),
            None => format!("{self}{}{path}", self.prefix),
        }
    }

    pub(crate) fn websocket_url(&self) -> String {
        self.url(crate::internal::WEBSOCKET_PATH).replacen("http", "ws", 1)
    }

    /// The host and port to open a TCP connection to.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn host_and_port(&self) -> String {
        let (host, port) = split_port(&self.authority);
        format!("{host}:{}", port.unwrap_or(if self.secure { "443" } else { "80" }))
    }

    /// The name that its certificate must bear, if it is called over TLS.
    #[cfg(all(feature = "tls", not(target_arch = "wasm32")))]
    pub(crate) fn secure_host(&self) -> Option<&str> {
        self.secure.then(|| split_port(&self.authority).0)
    }
}

/// Leaves the token out, so that it never reaches a log.
impl fmt::Debug for Lobby {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Lobby").field(&self.to_string()).finish()
    }
}

impl fmt::Display for Lobby {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.authority)
    }
}

fn split_port(authority: &str) -> (&str, Option<&str>) {
    match authority.rsplit_once(':') {
        Some((host, port)) if !authority.ends_with(']') => (host, Some(port)),
        _ => (authority, None),
    }
}

/// Makes any text one segment of a path, or one value of a query.
fn escape(text: &str) -> String {
    let each = |byte: u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(each).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_write_them() {
        for (written, origin, tcp) in [
            ("127.0.0.1:7777", "http://127.0.0.1:7777", "127.0.0.1:7777"),
            (" HTTP://localhost:80/?link=3g\n", "http://localhost:80", "localhost:80"),
            ("http://[::1]:9/", "http://[::1]:9", "[::1]:9"),
            ("[::1]", "http://[::1]", "[::1]:80"),
        ] {
            let lobby = Lobby::new(written).unwrap();
            assert_eq!((lobby.to_string().as_str(), lobby.host_and_port().as_str()), (origin, tcp));
        }
    }

    #[test]
    fn a_bad_address_is_refused_with_its_fault() {
        for (written, fault) in [
            ("", "no host"),
            ("http://:7777", "no host"),
            ("::1:7777", "brackets"),
            ("my server", "no host"),
            ("localhost:77777", "port"),
            ("ftp://localhost", "scheme"),
        ] {
            let message = Lobby::new(written).unwrap_err().to_string();
            assert!(message.contains(fault), "{written}: {message}");
        }
    }
}

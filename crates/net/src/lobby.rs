//! A client's calls to a lobby. None of them blocks.

use std::fmt;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use crate::protocol::{Admission, JOIN_PATH, JoinRequest, Refusal};
use crate::{JoinError, platform};

/// How long a call may take. It covers the time that the lobby spends gathering players.
pub(crate) const CALL_TIMEOUT: Duration = Duration::from_secs(10);

/// An HTTP answer, whatever its status.
pub(crate) struct Answer {
    pub status: u16,
    pub body: String,
}

/// Where a lobby is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lobby {
    secure: bool,
    /// The host and, if given, the port.
    authority: String,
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
            "https" => return Err(bad("native clients do not speak https")),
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
        Ok(Self { secure, authority: authority.to_owned() })
    }

    /// Starts asking for a seat.
    pub fn join(&self, request: &JoinRequest) -> PendingJoin {
        let body = serde_json::to_string(request).expect("a request holds only strings");
        let answer = platform::post_in_background(self.url(JOIN_PATH), "application/json", body);
        PendingJoin { lobby: self.clone(), answer }
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("{self}{path}")
    }

    pub(crate) fn websocket_url(&self) -> String {
        self.url(crate::protocol::WEBSOCKET_PATH).replacen("http", "ws", 1)
    }

    /// The host and port to open a TCP connection to.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn host_and_port(&self) -> String {
        let (host, port) = split_port(&self.authority);
        format!("{host}:{}", port.unwrap_or("80"))
    }

    fn read_admission(&self, answer: Result<Answer, String>) -> Result<Admission, JoinError> {
        let url = self.to_string();
        let Answer { status, body } =
            answer.map_err(|cause| JoinError::Unreachable { url: url.clone(), cause })?;
        match (status, serde_json::from_str::<Refusal>(&body)) {
            (200, _) => serde_json::from_str(&body)
                .map_err(|_| JoinError::NotALobby { url, cause: "it sent no ticket".to_owned() }),
            (410, Ok(_)) => Err(JoinError::SeatGone),
            // A terminal would obey control characters.
            (_, Ok(refusal)) => {
                Err(JoinError::Refused(refusal.error.replace(char::is_control, " ")))
            }
            (502..=504, Err(_)) => {
                Err(JoinError::Unreachable { url, cause: format!("its proxy answered {status}") })
            }
            (_, Err(_)) => {
                Err(JoinError::NotALobby { url, cause: format!("it answered {status}") })
            }
        }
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

/// A request for a seat that has not been answered yet.
#[derive(Debug)]
pub struct PendingJoin {
    lobby: Lobby,
    answer: Receiver<Result<Answer, String>>,
}

impl PendingJoin {
    /// The lobby's answer, once, within ten seconds of asking.
    pub fn poll(&mut self) -> Option<Result<Admission, JoinError>> {
        self.answer.try_recv().ok().map(|answer| self.lobby.read_admission(answer))
    }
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

    #[test]
    fn answers_that_hold_no_ticket_are_told_apart() {
        let lobby = Lobby::new("localhost").unwrap();
        let read = |status, body: &str| {
            lobby.read_admission(Ok(Answer { status, body: body.to_owned() })).unwrap_err()
        };
        assert!(matches!(read(200, "<html>"), JoinError::NotALobby { .. }));
        assert!(matches!(read(404, ""), JoinError::NotALobby { .. }));
        assert!(matches!(read(502, "Bad Gateway"), JoinError::Unreachable { .. }));
        assert_eq!(read(410, r#"{"error":"gone"}"#), JoinError::SeatGone);
        assert_eq!(read(503, r#"{"error":"full\u001b"}"#), JoinError::Refused("full ".into()));
    }
}

//! One method for each of the lobby's routes.

use midlane_content::{Bundle, Files};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::pending::Read;
use super::{CALL_TIMEOUT, Call, Lobby, Pending, TRANSFER_TIMEOUT, escape};
use crate::{
    internal::{
        BattleReport, Challenge, Choice, Credentials, JOIN_PATH, Naming, PartyRequest, RELAY_PATH,
    },
    protocol::{
        Account, Admission, Battle, Defence, Download, JoinRequest, MatchRecord, NodeReport,
        Opponent, Profile, RelayInfo, Release, Status,
    },
};

/// Calls that need no account.
impl Lobby {
    /// Asks for a seat.
    pub fn join(&self, request: &JoinRequest) -> Pending<Admission> {
        self.send("POST", JOIN_PATH, request)
    }

    /// Fetches a bundle, checks it against its name, and opens the files for `Game::with_files`.
    pub fn content(&self, bundle: Download) -> Pending<Files> {
        self.download(&format!("/v1/bundles/{}", bundle.name), move |bytes| {
            let fetched = Bundle::open(&bytes).map_err(|error| error.to_string())?;
            if fetched.name() != bundle.name {
                return Err("it sent another bundle than was asked for".into());
            }
            fetched.client_files(&bundle.key).map_err(|error| error.to_string())
        })
    }

    /// Where the server's relay takes UDP.
    pub fn relay(&self) -> Pending<RelayInfo> {
        self.ask("GET", RELAY_PATH)
    }

    /// Makes an account that has no password. Keep its token: nothing else opens it.
    pub fn create_guest(&self, name: &str) -> Pending<Account> {
        self.send("POST", "/v1/accounts", &Naming { name: name.into() })
    }

    /// Gets a new token for an account that has a password.
    pub fn sign_in(&self, login: &str, password: &str) -> Pending<Account> {
        let credentials = Credentials { login: login.into(), password: password.into() };
        self.send("POST", "/v1/sessions", &credentials)
    }

    /// What anyone may know of a player.
    pub fn profile(&self, id: &str) -> Pending<Profile> {
        self.ask("GET", &format!("/v1/players/{}", escape(id)))
    }

    /// The 100 highest rated of those who have played a rated match, highest first.
    pub fn leaderboard(&self) -> Pending<Vec<Profile>> {
        self.ask("GET", "/v1/leaderboard")
    }
}

/// Calls for a player, made [with their token](Lobby::with_token).
impl Lobby {
    /// Their profile, their party and what they are doing. A menu asks about twice a second.
    pub fn status(&self) -> Pending<Status> {
        self.ask("GET", "/v1/me")
    }

    /// The bundle that a new match takes, for [`content`](Self::content). None if the server plays
    /// with the content that is built into it.
    pub fn newest_bundle(&self) -> Pending<Option<Download>> {
        self.ask("GET", "/v1/me/content")
    }

    /// Changes their name.
    pub fn rename(&self, name: &str) -> Pending<Profile> {
        self.send("PUT", "/v1/me/name", &Naming { name: name.into() })
    }

    /// Gives the account a login and a password, or new ones. Its other tokens stop working.
    pub fn set_password(&self, login: &str, password: &str) -> Pending<Profile> {
        let credentials = Credentials { login: login.into(), password: password.into() };
        self.send("PUT", "/v1/me/password", &credentials)
    }

    /// Queues them for a mode, with their party if they lead one. An empty `mode` is the server's
    /// usual match. [`status`](Self::status) tells when there is a match.
    pub fn enqueue(&self, mode: &str, pick: u32) -> Pending<Status> {
        self.send("PUT", "/v1/me/queue", &choice(mode, pick))
    }

    /// Takes them out of the queue, with their party.
    pub fn leave_queue(&self) -> Pending<Status> {
        self.ask("DELETE", "/v1/me/queue")
    }

    /// Starts a party that they lead. Others join by its code.
    pub fn create_party(&self, pick: u32) -> Pending<Status> {
        self.send("PUT", "/v1/me/party", &PartyRequest { pick, ..Default::default() })
    }

    /// Joins a party, or changes their pick in the one that they are in.
    pub fn join_party(&self, code: &str, pick: u32) -> Pending<Status> {
        self.send(
            "PUT",
            "/v1/me/party",
            &PartyRequest { code: Some(code.into()), pick, team: None },
        )
    }

    /// As [`join_party`](Self::join_party), with the team to be on in a private match.
    pub fn join_team(&self, code: &str, pick: u32, team: u8) -> Pending<Status> {
        let request = PartyRequest { code: Some(code.into()), pick, team: Some(team) };
        self.send("PUT", "/v1/me/party", &request)
    }

    /// Leaves their party. If they led it, the next to have joined does.
    pub fn leave_party(&self) -> Pending<Status> {
        self.ask("DELETE", "/v1/me/party")
    }

    /// Starts a private match for the party that they lead, with bots in the other seats.
    pub fn start_party(&self, mode: &str) -> Pending<Status> {
        self.send("POST", "/v1/me/party/match", &choice(mode, 0))
    }

    /// Their last 20 matches, newest first; or the 20 that started before a time.
    pub fn history(&self, before_ms: Option<u64>) -> Pending<Vec<MatchRecord>> {
        let query = before_ms.map(|time| format!("?before_ms={time}")).unwrap_or_default();
        self.ask("GET", &format!("/v1/me/matches{query}"))
    }

    /// A match of theirs, running or past.
    pub fn record(&self, id: &str) -> Pending<MatchRecord> {
        self.ask("GET", &format!("/v1/matches/{}", escape(id)))
    }

    /// The replay of a past match of theirs, for `Replay::open`.
    pub fn replay(&self, id: &str) -> Pending<Vec<u8>> {
        self.download(&format!("/v1/matches/{}/replay", escape(id)), Ok)
    }

    /// Stores the team that others will fight in a raid mode.
    pub fn set_defence(&self, mode: &str, picks: &[u32]) -> Pending<Defence> {
        self.send("PUT", "/v1/me/defence", &Defence { mode: mode.into(), picks: picks.into() })
    }

    /// Their stored team for a raid mode. It has no picks if they have stored none.
    pub fn defence(&self, mode: &str) -> Pending<Defence> {
        self.ask("GET", &format!("/v1/me/defence?mode={}", escape(mode)))
    }

    /// Up to ten stored teams of players who are near them in rating, nearest first.
    pub fn opponents(&self, mode: &str) -> Pending<Vec<Opponent>> {
        self.ask("GET", &format!("/v1/me/opponents?mode={}", escape(mode)))
    }

    /// Starts a battle against a player's stored team, or without one, against the nearest in
    /// rating. `picks` are the attacking team's. A battle that is never reported is lost.
    pub fn start_battle(
        &self,
        mode: &str,
        defender: Option<&str>,
        picks: &[u32],
    ) -> Pending<Battle> {
        let (mode, defender, picks) = (mode.into(), defender.map(Into::into), picks.into());
        self.send("POST", "/v1/battles", &Challenge { mode, defender, picks })
    }

    /// Reports a battle, once. The answer is the verdict, unless the verifiers are slow: then ask
    /// [`battle`](Self::battle) later.
    pub fn submit_battle(&self, id: &str, report: &[u8]) -> Pending<Battle> {
        let path = format!("/v1/battles/{}/report", escape(id));
        let body = serde_json::to_vec(&BattleReport { report: report.into() });
        self.upload("POST", &path, ("application/json", body.expect("it is one string")))
    }

    /// A battle of theirs.
    pub fn battle(&self, id: &str) -> Pending<Battle> {
        self.ask("GET", &format!("/v1/battles/{}", escape(id)))
    }
}

/// Calls for an operator, made [with the admin token](Lobby::with_token).
impl Lobby {
    /// Has new matches take the content of a signed bundle.
    pub fn publish(&self, bundle: Vec<u8>) -> Pending<Release> {
        self.upload("PUT", "/v1/admin/release", ("application/octet-stream", bundle))
    }

    /// Has new matches take the content from before the last [`publish`](Self::publish).
    pub fn roll_back(&self) -> Pending<Release> {
        self.ask("DELETE", "/v1/admin/release")
    }

    /// The content that new matches take.
    pub fn release(&self) -> Pending<Release> {
        self.ask("GET", "/v1/admin/release")
    }

    /// The match nodes, with their matches.
    pub fn nodes(&self) -> Pending<Vec<NodeReport>> {
        self.ask("GET", "/v1/admin/nodes")
    }
}

impl Lobby {
    fn call(&self, method: &'static str, path: &str) -> Call {
        let (url, token) = (self.url(path), self.token.clone());
        Call { method, url, token, body: None, timeout: CALL_TIMEOUT }
    }

    fn ask<T: DeserializeOwned + 'static>(&self, method: &'static str, path: &str) -> Pending<T> {
        Pending::start(self, self.call(method, path), json)
    }

    fn send<T: DeserializeOwned + 'static>(
        &self,
        method: &'static str,
        path: &str,
        body: &impl Serialize,
    ) -> Pending<T> {
        let body = serde_json::to_vec(body).expect("no body has a map or a float");
        let body = Some(("application/json", body));
        Pending::start(self, Call { body, ..self.call(method, path) }, json)
    }

    fn upload<T: DeserializeOwned + 'static>(
        &self,
        method: &'static str,
        path: &str,
        body: (&'static str, Vec<u8>),
    ) -> Pending<T> {
        let call = Call { body: Some(body), timeout: TRANSFER_TIMEOUT, ..self.call(method, path) };
        Pending::start(self, call, json)
    }

    fn download<T>(&self, path: &str, read: impl Read<T>) -> Pending<T> {
        Pending::start(self, Call { timeout: TRANSFER_TIMEOUT, ..self.call("GET", path) }, read)
    }
}

fn choice(mode: &str, pick: u32) -> Choice {
    Choice { mode: (!mode.is_empty()).then(|| mode.into()), pick }
}

pub(super) fn json<T: DeserializeOwned>(body: Vec<u8>) -> Result<T, String> {
    serde_json::from_slice(&body).map_err(|_| "its answer cannot be read".to_owned())
}

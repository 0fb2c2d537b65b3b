//! The player's guest account on one server, which is made unasked at the first visit.

use midlane::client::protocol::{self, Profile};
use midlane::client::{JoinError, Lobby, Pending, Settings};

/// A server that does not answer is asked again after this long.
const RETRY_S: f32 = 3.0;

/// The answer to a call, as a screen needs it.
#[derive(Default)]
pub(super) enum Answer<T> {
    #[default]
    Unasked,
    Awaited(Pending<T>),
    Given(T),
    Failed(JoinError),
}

impl<T> Answer<T> {
    /// Returns whether the call has just ended.
    pub(super) fn poll(&mut self) -> bool {
        let Self::Awaited(pending) = self else { return false };
        let Some(result) = pending.poll() else { return false };
        *self = result.map_or_else(Self::Failed, Self::Given);
        true
    }

    pub(super) fn given(&self) -> Option<&T> {
        if let Self::Given(value) = self { Some(value) } else { None }
    }

    fn error(&self) -> Option<&JoinError> {
        if let Self::Failed(error) = self { Some(error) } else { None }
    }

    /// What to show in its place, until it is given.
    pub(super) fn excuse(&self) -> Option<String> {
        match self {
            Self::Unasked => Some("You are not signed in to a server.".into()),
            Self::Awaited(_) => Some("Asking the server…".into()),
            Self::Given(_) => None,
            Self::Failed(error) => Some(format!("That did not work: {error}.")),
        }
    }
}

pub(super) struct Account {
    lobby: Lobby,
    /// A token is kept under its server's address, and so is never sent to another.
    key: String,
    pub(super) token: Option<String>,
    pub(super) profile: Option<Profile>,
    signing_up: Answer<protocol::Account>,
    status: Answer<protocol::Status>,
    new_name: Option<String>,
    renaming: Answer<Profile>,
    /// When to ask for the profile, or for an account if there is none.
    asks_at_s: Option<f32>,
    /// Why the last such call failed.
    fault: Option<JoinError>,
}

impl Account {
    /// It calls no one before its first update.
    pub(super) fn new(lobby: Lobby, settings: &Settings) -> Self {
        let address = lobby.to_string().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let key = format!("token_{address}");
        Self {
            lobby,
            token: settings.get(&key),
            key,
            profile: None,
            signing_up: Answer::Unasked,
            status: Answer::Unasked,
            new_name: None,
            renaming: Answer::Unasked,
            asks_at_s: Some(0.0),
            fault: None,
        }
    }

    pub(super) fn address(&self) -> String {
        self.lobby.to_string()
    }

    /// For calls that are made in the player's name.
    pub(super) fn lobby(&self) -> Option<Lobby> {
        Some(self.lobby.clone().with_token(self.token.as_deref()?))
    }

    /// Whether the address has turned out to hold no matches. A friend's device, which serves the
    /// page and a relay, is such a one.
    pub(super) fn is_without_lobby(&self) -> bool {
        matches!(self.fault, Some(JoinError::NotALobby { .. }))
    }

    pub(super) fn has_failed(&self) -> bool {
        self.fault.is_some()
    }

    /// Has the next update ask for the profile again.
    pub(super) fn refresh(&mut self) {
        self.asks_at_s = Some(0.0);
    }

    /// It is sent as soon as there is an account to give it to.
    pub(super) fn rename(&mut self, name: &str) {
        self.new_name = Some(name.to_owned()).filter(|name| !name.is_empty());
    }

    pub(super) fn update(&mut self, settings: &mut Settings, name: &str, time_s: f32) {
        if self.asks_at_s.take_if(|at_s| time_s >= *at_s).is_some() {
            match self.lobby() {
                Some(lobby) => self.status = Answer::Awaited(lobby.status()),
                None => self.signing_up = Answer::Awaited(self.lobby.create_guest(name)),
            }
        }
        if self.signing_up.poll() {
            if let Some(account) = self.signing_up.given() {
                // Unstored, the account still serves until the game is closed.
                let _ = settings.set(&self.key, &account.token);
                (self.token, self.profile) =
                    (Some(account.token.clone()), Some(account.profile.clone()));
            }
            self.handle_fault(self.signing_up.error().cloned(), time_s);
        }
        if self.status.poll() {
            if let Some(status) = self.status.given() {
                self.profile = Some(status.profile.clone());
            }
            self.handle_fault(self.status.error().cloned(), time_s);
        }
        if let (Some(lobby), Some(profile)) = (self.lobby(), &self.profile)
            && let Some(name) = self.new_name.take().filter(|name| *name != profile.name)
        {
            self.renaming = Answer::Awaited(lobby.rename(&name));
        }
        if self.renaming.poll() {
            self.profile = self.renaming.given().cloned().or(self.profile.take());
        }
    }

    fn handle_fault(&mut self, fault: Option<JoinError>, time_s: f32) {
        match fault {
            Some(JoinError::SignedOut(_)) if self.token.is_some() => {
                (self.token, self.profile) = (None, None);
                self.refresh();
            }
            Some(JoinError::Unreachable { .. }) => self.asks_at_s = Some(time_s + RETRY_S),
            _ => {}
        }
        self.fault = fault;
    }
}

//! The player's guest account on one server, which is made unasked at the first visit.

use midlane::client::protocol::{self, Profile};
use midlane::client::{JoinError, Lobby, Pending, Settings};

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
}

impl Account {
    pub(super) fn new(lobby: Lobby, settings: &Settings, name: &str) -> Self {
        let address = lobby.to_string().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let key = format!("token_{address}");
        let (token, (profile, signing_up, status, renaming)) =
            (settings.get(&key), Default::default());
        let mut account =
            Self { lobby, key, token, profile, signing_up, status, new_name: None, renaming };
        account.refresh(name);
        account
    }

    pub(super) fn address(&self) -> String {
        self.lobby.to_string()
    }

    /// For calls that are made in the player's name.
    pub(super) fn lobby(&self) -> Option<Lobby> {
        Some(self.lobby.clone().with_token(self.token.as_deref()?))
    }

    /// Asks for the profile again, or for an account if there is none.
    pub(super) fn refresh(&mut self, name: &str) {
        match self.lobby() {
            Some(lobby) => self.status = Answer::Awaited(lobby.status()),
            None => self.signing_up = Answer::Awaited(self.lobby.create_guest(name)),
        }
    }

    /// It is sent as soon as there is an account to give it to.
    pub(super) fn rename(&mut self, name: &str) {
        self.new_name = Some(name.to_owned()).filter(|name| !name.is_empty());
    }

    pub(super) fn update(&mut self, settings: &mut Settings, name: &str) {
        if self.signing_up.poll()
            && let Some(account) = self.signing_up.given()
        {
            // Unstored, the account still serves until the game is closed.
            let _ = settings.set(&self.key, &account.token);
            (self.token, self.profile) =
                (Some(account.token.clone()), Some(account.profile.clone()));
        }
        if let (Some(lobby), Some(profile)) = (self.lobby(), &self.profile)
            && let Some(name) = self.new_name.take().filter(|name| *name != profile.name)
        {
            self.renaming = Answer::Awaited(lobby.rename(&name));
        }
        if self.renaming.poll() {
            self.profile = self.renaming.given().cloned().or(self.profile.take());
        }
        match self.status.poll().then_some(&self.status) {
            Some(Answer::Given(status)) => self.profile = Some(status.profile.clone()),
            Some(Answer::Failed(JoinError::SignedOut(_))) => {
                (self.token, self.profile) = (None, None);
                self.refresh(name);
            }
            _ => {}
        }
    }
}

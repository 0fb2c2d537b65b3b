//! An offline battle: ordered from a lobby, fought here, and reported for its verdict.

use std::sync::Arc;
use std::time::Duration;

use midlane_net::protocol::{self, BattleState};
use midlane_net::{JoinError, Lobby, Pending};
use midlane_sync::Status;
use midlane_sync::battle::{Battle, Order};
use midlane_world::{Game, ModeKind};

use super::Join;
use super::content::Fetch;
use super::stage::Hands;

/// The pause between calls for the verdict. A device may have been offline for the whole battle.
const RETRY_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Raid<G: Game> {
    lobby: Lobby,
    call: Option<Pending<protocol::Battle>>,
    call_at: Duration,
    fetch: Option<Fetch<Vec<u8>>>,
    /// What the lobby last said of it.
    pub standing: Option<protocol::Battle>,
    pub battle: Option<Battle<G>>,
    /// Whether the report may have arrived, though no answer has said so.
    is_in_doubt: bool,
}

impl<G: Game> Raid<G> {
    pub(super) fn order(lobby: Lobby, game: &G, join: &Join) -> Result<Self, JoinError> {
        let usual = game.modes().into_iter().find(|mode| mode.kind() == ModeKind::Raid);
        let mode = join.mode_name(game)?.or(usual.map(|mode| mode.name().into()));
        let mode = mode.ok_or(JoinError::BadSetting("this game has no raid mode".into()))?;
        let picks = [&[join.pick], &join.companions[..]].concat();
        let call = Some(lobby.start_battle(&mode, join.defender.as_deref(), &picks));
        let (call_at, is_in_doubt) = (Duration::ZERO, false);
        Ok(Self { lobby, call, call_at, fetch: None, standing: None, battle: None, is_in_doubt })
    }

    pub(super) fn pump(
        &mut self,
        now: Duration,
        game: &Arc<G>,
        hands: Hands<G>,
    ) -> Result<(), JoinError> {
        let Some(battle) = &mut self.battle else { return self.prepare(game) };
        match hands {
            Hands::Player(input) => battle.update(now, input),
            Hands::Bot => battle.autoplay(now),
        }
        if matches!(battle.status(), Status::Finished(_)) { self.report(now) } else { Ok(()) }
    }

    fn prepare(&mut self, game: &Arc<G>) -> Result<(), JoinError> {
        if let Some(ordered) = self.call.as_mut().and_then(Pending::poll).transpose()? {
            let content = (ordered.content, ordered.bundle);
            self.fetch = Some(Fetch::start(&self.lobby, &**game, content, ordered.order.clone()));
            (self.call, self.standing) = (None, Some(ordered));
        }
        if let Some(fetch) = &mut self.fetch
            && let Some((order, game)) = fetch.poll(game)?
        {
            let unreadable = |error: &dyn ToString| JoinError::Unreadable(error.to_string());
            let order = Order::from_bytes(&order).map_err(|error| unreadable(&error))?;
            self.battle = Some(Battle::new(game, order).map_err(|error| unreadable(&error))?);
        }
        Ok(())
    }

    /// A second report would be refused, so after a lost answer it asks before it sends again.
    fn report(&mut self, now: Duration) -> Result<(), JoinError> {
        if let Some(answer) = self.call.as_mut().and_then(Pending::poll) {
            (self.call, self.call_at, self.is_in_doubt) =
                (None, now + RETRY_PAUSE, answer.is_err());
            match answer {
                Ok(standing) => self.standing = Some(standing),
                Err(JoinError::Unreachable { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        let (Some(standing), Some(battle)) = (&self.standing, &self.battle) else { return Ok(()) };
        if self.call.is_none() && now >= self.call_at {
            let id = &standing.record.id;
            self.call = match standing.state {
                BattleState::Settled => None,
                BattleState::Open if !self.is_in_doubt => {
                    Some(self.lobby.submit_battle(id, &battle.report().to_bytes()))
                }
                _ => Some(self.lobby.battle(id)),
            };
        }
        Ok(())
    }
}

/// Reports what has been fought so far. Before the end, that is a surrender.
impl<G: Game> Drop for Raid<G> {
    fn drop(&mut self) {
        let is_open = |standing: &&protocol::Battle| standing.state == BattleState::Open;
        if let (Some(standing), Some(battle), None) =
            (self.standing.as_ref().filter(is_open), &self.battle, &self.call)
        {
            self.lobby.submit_battle(&standing.record.id, &battle.report().to_bytes());
        }
    }
}

//! The rules' events, as Bevy's messages.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use bevy_ecs::prelude::*;
use midlane_client::{Connection, Online};
use midlane_sync::{EventId, Fate, Notice};
use midlane_world::Game;

use crate::play::Visit;
use crate::{Match, Mirrors};

/// News of an event that the rules emitted. It dereferences to its [`Notice`]: show the `event` when
/// its `fate` [is its first](Fate::is_first), and take it back if it is [cancelled](Fate::Cancelled).
///
/// Each prediction gets exactly one verdict. Those that are open when the match is left, or its
/// connection is given up or replaced, are cancelled.
#[derive(Message)]
pub struct GameEvent<G: Game> {
    notice: Notice<G::Event>,
    mirror: Option<Entity>,
}

impl<G: Game> GameEvent<G> {
    /// The [`Mirror`](crate::Mirror) of its source, if that had one when this was written.
    pub fn mirror(&self) -> Option<Entity> {
        self.mirror
    }
}

impl<G: Game> Deref for GameEvent<G> {
    type Target = Notice<G::Event>;

    fn deref(&self) -> &Self::Target {
        &self.notice
    }
}

/// Writes the news since the last frame. `open` holds the predictions of `last` that await a verdict.
pub(crate) fn forward<G: Game>(
    mut game: NonSendMut<Match<G>>,
    mirrors: Res<Mirrors>,
    mut writer: MessageWriter<GameEvent<G>>,
    mut last: Local<Option<Visit>>,
    mut open: Local<BTreeMap<EventId, Notice<G::Event>>>,
) {
    let has_failed = matches!(game.online().map(Online::status), Some(Connection::Failed(_)));
    let visit = game.visit().filter(|_| !has_failed);
    if *last != visit {
        *last = visit;
        for mut notice in std::mem::take(&mut *open).into_values() {
            notice.fate = Fate::Cancelled;
            writer.write(GameEvent { notice, mirror: None });
        }
    }
    let Some(online) = game.online_mut().filter(|_| visit.is_some()) else { return };
    while let Some(notice) = online.poll_event() {
        if notice.fate == Fate::Predicted {
            open.insert(notice.id, notice);
        }
        if notice.fate.is_first() || open.remove(&notice.id).is_some() {
            writer.write(GameEvent { notice, mirror: mirrors.get(notice.source) });
        }
    }
}

impl<G: Game> Clone for GameEvent<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for GameEvent<G> {}

impl<G: Game<Event: fmt::Debug>> fmt::Debug for GameEvent<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { notice, mirror } = self;
        f.debug_struct("GameEvent").field("notice", notice).field("mirror", mirror).finish()
    }
}

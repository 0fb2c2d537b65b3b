//! Shows a replay, from its state track alone.

use core::time::Duration;
use std::sync::Arc;

use midlane_world::{Game, Seat, Setup, Team, Tick};

use super::{Ending, OpenError, Replay, content, projector::Projector, tween::Tween};
use crate::{
    Notice, Status,
    time::{Micros, duration, micros, share},
};

/// Plays a replay as a [`Session`](crate::Session) plays a match: each frame, call
/// [`update`](Self::update), draw the [`picture`](Self::picture) and play the
/// [events](Self::poll_event).
///
/// It never runs the rules, so it shows a replay of any release of the game. Fields are matched by
/// name: one that the replay lacks is zero, and an entity lacks a component that the replay lacks.
pub struct Viewer<G: Game> {
    replay: Replay,
    projector: Projector<G>,
    /// The game as it was given.
    current: Arc<G>,
    /// The game with the content at the position, and that content's index.
    shown: (Arc<G>, Option<usize>),
    /// The time since the match began.
    position: Micros,
    /// When the position was last brought up to date.
    updated: Option<Duration>,
    is_paused: bool,
    speed_percent: u32,
    seat: Option<Seat>,
    tween: Tween<G::World>,
    events: u64,
}

impl<G: Game> Viewer<G> {
    /// The highest speed.
    pub const MAX_SPEED_PERCENT: u32 = 6400;

    /// Plays `replay` from its start, with no fog. Fails only if it is of another game.
    pub fn new(game: impl Into<Arc<G>>, replay: Replay) -> Result<Self, OpenError> {
        replay.0.head.rules.check_game::<G>().map_err(OpenError::OtherGame)?;
        let game = game.into();
        let mut viewer = Self {
            projector: Projector::new(replay.clone()),
            shown: (game.clone(), None),
            current: game,
            position: 0,
            updated: None,
            is_paused: false,
            speed_percent: 100,
            seat: None,
            tween: Tween::new(replay.0.head.world.slots),
            events: 0,
            replay,
        };
        viewer.seek(Duration::ZERO);
        Ok(viewer)
    }

    /// Plays on by the time since the last call.
    pub fn update(&mut self, now: Duration) {
        let passed = now.saturating_sub(self.updated.replace(now).unwrap_or(now));
        if !self.is_paused {
            let played = micros(passed).saturating_mul(self.speed_percent.into()) / 100;
            self.move_to(self.position.saturating_add(played));
        }
    }

    /// The world to draw at `now`, blended between two scenes. None if the replay has no scene.
    pub fn picture(&mut self, now: Duration) -> Option<&G::World> {
        self.update(now);
        let tick_length = self.tick_length();
        let [(from, earlier), (to, later)] = self.projector.worlds()?;
        let since = self.position - Micros::from(from) * tick_length;
        Some(self.tween.between(
            earlier,
            later,
            share(since, Micros::from(to - from) * tick_length),
        ))
    }

    /// The next event that play has reached. A seek passes events over.
    pub fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        let now = self.tick()?;
        let emitted = self.projector.events.pop_front_if(|each| now.since(each.tick) >= 0)?;
        self.events += 1;
        Some(Notice::happened(self.events, emitted))
    }

    /// Goes to `position`, counted from the replay's first tick, or to its end.
    pub fn seek(&mut self, position: Duration) {
        self.move_to(self.start() + micros(position));
        self.projector.keep_events_after(self.replay.0.head.tick(self.elapsed()));
    }

    /// The time from the replay's first tick; at most its [length](Replay::length).
    pub fn position(&self) -> Duration {
        duration(self.position - self.start())
    }

    /// Whether play has reached the end. [`Replay::ending`] says what kind of end that is.
    pub fn is_at_end(&self) -> bool {
        self.elapsed() == self.replay.0.last
    }

    /// Stops, or goes on.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whether it has been stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Sets the speed, from 1 to [`MAX_SPEED_PERCENT`](Self::MAX_SPEED_PERCENT).
    pub fn set_speed_percent(&mut self, percent: u32) {
        self.speed_percent = percent.clamp(1, Self::MAX_SPEED_PERCENT);
    }

    /// The speed, of which 100 is the match's own.
    pub fn speed_percent(&self) -> u32 {
        self.speed_percent
    }

    /// Shows only what `team` saw and knew; with none, or one that did not play, everything. A seat
    /// of another team is then no longer followed.
    pub fn set_fog(&mut self, team: Option<Team>) {
        self.projector.set_fog(team);
        let (slots, fog) = (self.replay.0.head.world.slots, self.fog());
        self.seat = self.seat.filter(|&seat| fog.is_none_or(|team| team == slots.team_of(seat)));
        self.move_to(self.position);
    }

    /// The team through whose eyes it looks.
    pub fn fog(&self) -> Option<Team> {
        self.projector.fog()
    }

    /// Sets what [`seat`](Self::seat) answers, for a view that follows its player. Any fog becomes
    /// that seat's, since a view counts on seeing its own player.
    pub fn follow(&mut self, seat: Option<Seat>) {
        self.seat = seat.filter(|seat| seat.0 < self.replay.setup().seats());
        if let Some(seat) = self.seat.filter(|_| self.fog().is_some()) {
            self.set_fog(Some(self.replay.0.head.world.slots.team_of(seat)));
        }
    }

    /// The seat that is followed; none at first.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// Finished at the end of a match that was decided, and playing everywhere else.
    pub fn status(&self) -> Status {
        match self.is_at_end().then(|| self.replay.ending()) {
            Some(Ending::Decided(outcome)) => Status::Finished(outcome),
            _ => Status::Playing,
        }
    }

    /// The match's seats, mode and picks.
    pub fn setup(&self) -> &Setup {
        self.replay.setup()
    }

    /// The tick that play has reached; none if the replay has no scene.
    pub fn tick(&self) -> Option<Tick> {
        self.world().map(|_| self.replay.0.head.tick(self.elapsed()))
    }

    /// The last scene at or before that tick, unblended.
    pub fn world(&self) -> Option<&G::World> {
        self.projector.worlds().map(|[(_, earlier), _]| earlier)
    }

    /// The game with the content that the match had at this point, such as its map. If this build
    /// cannot load that content, it is the game as it was given.
    pub fn game(&self) -> &Arc<G> {
        &self.shown.0
    }

    /// What it plays.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    fn move_to(&mut self, position: Micros) {
        let end = Micros::from(self.replay.0.last) * self.tick_length();
        self.position = position.clamp(self.start(), end);
        let (at, index) = (self.elapsed(), &self.replay.0);
        self.projector.wind_to(at);

        let due = index.contents.iter().rposition(|chunk| chunk.first <= at).unwrap_or(0);
        if self.shown.1 != Some(due) {
            let body = index.contents[due].body(&index.file);
            let is_other = content::hash(body) != Ok(self.current.content_hash());
            let files = is_other.then(|| content::files(body).ok()).flatten();
            let game = files.and_then(|files| content::load(&*self.current, files));
            self.shown = (game.map_or_else(|| self.current.clone(), Arc::new), Some(due));
        }
    }

    fn tick_length(&self) -> Micros {
        micros(self.replay.setup().tick_length())
    }

    fn start(&self) -> Micros {
        Micros::from(self.replay.0.first) * self.tick_length()
    }

    fn elapsed(&self) -> u32 {
        (self.position / self.tick_length()) as u32
    }
}

use core::ops::{Deref, DerefMut};
use core::time::Duration;

use midlane_render::Quality;
use midlane_sync::Notice;
use midlane_world::{Game, Outcome, Seat, Setup, Tick};

use super::{Bindings, Controls, Ui};
use crate::{Connection, Online};

enum Change<G: Game> {
    Start(Box<Online<G>>),
    Again,
    Leave,
}

/// What the view has asked of its window.
pub(super) struct Wishes<G: Game> {
    change: Option<Change<G>>,
    bindings: Option<Bindings>,
    pub(super) quality: Quality,
    pub(super) status: Option<String>,
    pub(super) fullscreen: Option<bool>,
    pub(super) is_fullscreen: bool,
    pub(super) is_profiling: bool,
    pub(super) is_inspecting: bool,
    pub(super) quits: bool,
}

impl<G: Game> Wishes<G> {
    pub(super) fn new(quality: Quality, is_profiling: bool) -> Self {
        Self {
            change: None,
            bindings: None,
            quality,
            status: None,
            fullscreen: None,
            is_fullscreen: false,
            is_profiling,
            is_inspecting: super::launch_option("inspect").is_some(),
            quits: false,
        }
    }

    /// Grants those that need no window.
    pub(super) fn grant(&mut self, online: &mut Option<Online<G>>, controls: &mut Controls) {
        if let Some(bindings) = self.bindings.take() {
            controls.set_bindings(bindings);
        }
        let next = match self.change.take() {
            None => return,
            Some(Change::Again) => return online.iter_mut().for_each(Online::play_again),
            Some(Change::Start(next)) => Some(*next),
            Some(Change::Leave) => None,
        };
        core::mem::replace(online, next).into_iter().for_each(Online::leave);
    }
}

/// One frame: what is known as it is drawn, and what can be asked of the window. It dereferences
/// to [`Ui`] for widgets, and through that to the [`Scene`](midlane_render::Scene) to draw into.
pub struct Frame<'a, G: Game> {
    pub(super) ui: Ui<'a>,
    pub(super) game: &'a G,
    pub(super) online: Option<&'a mut Online<G>>,
    pub(super) events: &'a [Notice<G::Event>],
    pub(super) wishes: &'a mut Wishes<G>,
}

impl<'a, G: Game> Frame<'a, G> {
    /// The rules and their content: the match's, while there is one.
    pub fn game(&self) -> &'a G {
        self.game
    }

    /// The match that is being joined or played, if any.
    pub fn online(&self) -> Option<&Online<G>> {
        self.online.as_deref()
    }

    /// The same, to be told something. The window updates it, and takes its picture and events.
    pub fn online_mut(&mut self) -> Option<&mut Online<G>> {
        self.online.as_deref_mut()
    }

    /// How the connection stands; none without a match.
    pub fn connection(&self) -> Option<Connection> {
        self.online().map(Online::status)
    }

    /// The player's seat; none for a spectator, and before the match.
    pub fn seat(&self) -> Option<Seat> {
        self.online()?.seat()
    }

    /// The tick that the player's own entities have reached: read their timers against it.
    pub fn tick(&self) -> Tick {
        self.online().and_then(Online::tick).unwrap_or_default()
    }

    /// The length of a tick; zero before the match.
    pub fn tick_length(&self) -> Duration {
        self.setup().map(Setup::tick_length).unwrap_or_default()
    }

    /// The news since the frame before. Show an event when its [fate is its first](midlane_sync::Fate::is_first).
    pub fn events(&self) -> &'a [Notice<G::Event>] {
        self.events
    }

    /// The time to the server and back.
    pub fn round_trip(&self) -> Duration {
        self.online().and_then(Online::link_stats).unwrap_or_default().rtt
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.online()?.outcome()
    }

    /// Whether the player's team won. None before the end, in a draw, and for a spectator.
    pub fn has_won(&self) -> Option<bool> {
        let Outcome::Won(winner) = self.outcome()? else { return None };
        Some(self.game.slots(self.setup()?).team_of(self.seat()?) == winner)
    }

    /// Leaves any match after this frame, and plays this one.
    pub fn start(&mut self, online: Online<G>) {
        self.wishes.change = Some(Change::Start(Box::new(online)));
    }

    /// Leaves the match after this frame, and queues for another like it.
    pub fn play_again(&mut self) {
        self.wishes.change = Some(Change::Again);
    }

    /// Leaves the match after this frame. The window stays, for menus.
    pub fn leave(&mut self) {
        self.wishes.change = Some(Change::Leave);
    }

    /// Changes the stick, the buttons and the keys.
    pub fn set_bindings(&mut self, bindings: Bindings) {
        self.wishes.bindings = Some(bindings);
    }

    /// Changes how much the GPU is asked to do. A change takes a moment, as shaders are compiled.
    pub fn set_quality(&mut self, quality: Quality) {
        self.wishes.quality = quality;
    }

    /// Whether the window fills the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.wishes.is_fullscreen
    }

    /// A browser grants it only just after a tap, and an iPhone's only to an installed page.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.wishes.fullscreen = Some(fullscreen);
    }

    /// Whether the profiler is on. F3 switches it too.
    pub fn is_profiling(&self) -> bool {
        self.wishes.is_profiling
    }

    /// Shows, and logs each second, the time of each [`Span`](midlane_render::Span).
    pub fn set_profiling(&mut self, on: bool) {
        self.wishes.is_profiling = on;
    }

    /// Whether the inspector is open.
    pub fn is_inspecting(&self) -> bool {
        self.wishes.is_inspecting
    }

    /// Opens or closes the inspector, as F2 does. It shows only with the feature `inspector`.
    pub fn set_inspecting(&mut self, on: bool) {
        self.wishes.is_inspecting = on;
    }

    /// Sets what follows the window's title while there is no match. In one, it is the connection.
    pub fn set_status(&mut self, status: &str) {
        if self.wishes.status.as_deref() != Some(status) {
            self.wishes.status = Some(status.into());
        }
    }

    /// Closes the window. A page stays.
    pub fn quit(&mut self) {
        self.wishes.quits = true;
    }

    fn setup(&self) -> Option<&Setup> {
        self.online()?.setup()
    }
}

impl<'a, G: Game> Deref for Frame<'a, G> {
    type Target = Ui<'a>;

    fn deref(&self) -> &Ui<'a> {
        &self.ui
    }
}

impl<G: Game> DerefMut for Frame<'_, G> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.ui
    }
}

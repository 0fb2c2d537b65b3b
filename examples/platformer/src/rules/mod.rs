//! The state and the step. A `Vec2` here is across and up, in metres from the middle of the floor.

mod bot;
mod contest;
pub mod level;
mod motion;

use midlane::math::{Fx, Vec2, fx};
use midlane::world::*;

/// How long a player must wear the crown, in all, to win.
pub const REIGN_TO_WIN_MS: u32 = 20_000;
/// A hopper's width and height.
pub const SIZE: Fx = fx!(0.9);
const COUNTDOWN_MS: u32 = 3000;

/// The rules.
pub struct CrownGame;

/// All that changes.
#[derive(World)]
pub struct Yard {
    /// Each seat's hopper, and the crown.
    pub entities: Entities,
    /// Where each of those is.
    pub bodies: Column<Body>,
    /// The players.
    pub hoppers: Column<Hopper>,
    /// The entity that is the crown.
    pub crown: Entity,
    /// The hopper who wears it, or none.
    pub wearer: Entity,
    /// Runs while a crown that was knocked off flies clear.
    crown_in_flight: Timer,
    /// Runs until the players may move.
    pub countdown: Timer,
}

/// Something that falls.
#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub struct Body {
    /// The middle of its underside.
    #[state(blend, precision = 0.01)]
    pub at: Vec2,
    /// In metres a second.
    #[state(precision = 0.25)]
    pub velocity: Vec2,
}

/// A player.
#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub struct Hopper {
    /// How long it has worn the crown.
    #[state(unpredicted)]
    pub reign_ms: u32,
    /// Runs while it cannot act, after being landed on.
    pub daze: Timer,
    /// Runs while being landed on does it no harm.
    pub guard: Timer,
    /// Runs while it may jump: on a ledge, and for a moment after running off one.
    #[state(owner)]
    footing: Timer,
    /// Runs while a jump that was pressed too early is remembered.
    #[state(owner)]
    wish: Timer,
    /// The ledge that it last stood on.
    ledge: u8,
    /// Whether it stands there now.
    pub is_standing: bool,
    /// Whether it rises by a jump, which letting go of the button cuts short.
    is_jumping: bool,
    /// Which way it looks.
    pub faces_left: bool,
}

/// What a player does in one tick. It has no analogue part: rollback guesses that an input stays as
/// it was, which a thumb on a stick never does.
#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub struct Input {
    /// Left if negative, right if positive.
    pub run: i8,
    /// Falls through ledges.
    pub down: bool,
    /// The jump button went down.
    #[state(press)]
    pub jump: bool,
    /// It is still down.
    pub holds_jump: bool,
}

/// What a hopper did, to be seen and heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[repr(u8)]
pub enum Event {
    /// It jumped.
    Jumped,
    /// It came down on a ledge.
    Landed,
    /// A spring threw it.
    Sprang,
    /// Another landed on it.
    Stomped,
    /// It took the crown.
    Crowned,
}

impl Game for CrownGame {
    type World = Yard;
    type Input = Input;
    type Event = Event;

    const NAME: &'static str = "crown";

    fn modes(&self) -> Vec<Mode> {
        vec![Mode::versus(1, "crown", 4)]
    }

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(setup.seats()).per_seat(1).neutral(1)
    }

    fn setup(&self, yard: &mut Yard, step: &Step<Self>) {
        for (seat, &at) in step.seats().zip(level::STARTS.iter().cycle()) {
            let body = Body { at, ..Body::default() };
            let hopper =
                Hopper { is_standing: true, faces_left: at.x > Fx::ZERO, ..Hopper::default() };
            yard.spawn(seat, (body, hopper)).expect("each seat has a slot");
        }
        let crown = Body { at: level::THRONE, ..Body::default() };
        yard.crown = yard.spawn(Owner::Neutral, (crown,)).expect("the crown has a slot");
        yard.countdown = step.timer(COUNTDOWN_MS);
    }

    fn step(&self, yard: &mut Yard, step: &Step<Self>) {
        if yard.countdown.is_running(step.tick()) {
            return;
        }
        motion::move_hoppers(yard, step);
        // A guest of a host knows the others' places too late to predict these. Under rollback every
        // peer is the authority, and predicts them too.
        if step.is_authority() {
            contest::collide_hoppers(yard, step);
            contest::pass_crown(yard, step);
        }
    }

    fn bot(&self, yard: &Yard, seat: Seat, step: &Step<Self>) -> Input {
        bot::input(yard, seat, step).unwrap_or_default()
    }

    fn outcome(&self, yard: &Yard) -> Option<Outcome> {
        let (winner, _) = yard.hoppers.iter().find(|(_, it)| it.reign_ms >= REIGN_TO_WIN_MS)?;
        yard.entities.team(winner).map(Outcome::Won)
    }
}

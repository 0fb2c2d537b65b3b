//! Plays the small game, and reads it with no help from the engine's schema.

use core::time::Duration;

use midlane_math::Rng;
use midlane_sync::Notice;
use midlane_world::{Owner, Seat, Stick};

use super::{Garden, Input, Maze, Press};
use crate::{
    Promise,
    examiner::{Examiner, Hands, Stamp},
    failure::Verdict,
    is_on_mesh,
};

/// The mean number of ticks between two presses, and between two changes of course.
const PRESS_TICKS: u32 = 12;
const COURSE_TICKS: u32 = 30;

pub(super) struct Insider;

impl Examiner<Maze> for Insider {
    fn check_world(&self, maze: &Maze, world: &Garden) -> Verdict {
        if world.repeated.number != 0 {
            let how = format!("{:?} has taken effect twice", world.repeated);
            return Err(Promise::AtMostOnce.broken(how));
        }
        let stray = world.places.iter().find(|(_, place)| !is_on_mesh(&maze.mesh, place.position));
        stray.map_or(Ok(()), |(unit, place)| {
            Err(Promise::Invariant.broken(format!("{unit:?} is off the mesh, at {place:?}")))
        })
    }

    fn check_view(&self, view: &Garden, seat: Seat) -> Verdict {
        let leak = |what: &str| Err(Promise::Secrecy.broken(format!("{seat:?} holds {what}")));
        let is_ally = |other: Seat| other.0 % 2 == seat.0 % 2;
        if view.digest != 0 || view.ledgers.iter().any(|(_, it)| it.taken != 0) {
            return leak("the server's own state");
        }
        for (entity, runner) in view.runners.iter() {
            let owner = Seat(entity.slot() as u8);
            if runner.fate != 0
                || runner.plan != 0 && !is_ally(owner)
                || runner.purse != 0 && owner != seat
            {
                return leak(&format!("a secret of {owner:?}"));
            }
        }
        let is_foreign_mole = |entity| match view.entities.owner(entity) {
            Owner::Team(team) => team.0 != seat.0 % 2,
            _ => false,
        };
        match view.entities.iter().any(is_foreign_mole) {
            true => leak("the other team's mole"),
            false => Ok(()),
        }
    }

    fn check_notice(&self, notice: &Notice<Press>, view: &Garden, seat: Seat) -> Verdict {
        match view.entities.owner(notice.source) {
            Owner::Team(team) if team.0 != seat.0 % 2 => {
                Err(Promise::Secrecy.broken(format!("{seat:?} hears the other team's mole")))
            }
            _ => Ok(()),
        }
    }

    fn hands(&self, device: usize, stamp: Stamp, mut rng: Rng) -> Option<Hands<Maze>> {
        let (mut stick, mut last) = (Stick::default(), Press { device: device as u16, number: 0 });
        Some(Box::new(move |_, _| {
            if rng.below(COURSE_TICKS) == 0 {
                stick = Stick::new(rng.angle().direction());
            }
            let presses = rng.below(PRESS_TICKS) == 0;
            last.number += u16::from(presses);
            let press = if presses { last } else { Press::default() };
            Input { press, stamp_cs: stamp.get().as_millis().div_ceil(10) as u16, stick }
        }))
    }

    fn echo(&self, world: &Garden, seat: Seat) -> Option<Duration> {
        let runner = world.runners.get(world.entities.avatar(seat));
        Some(Duration::from_millis(10) * runner.map_or(0, |runner| runner.echo_cs.into()))
    }

    fn name(&self, press: &Press) -> Option<u32> {
        (press.number != 0).then(|| u32::from(press.device) << 16 | u32::from(press.number))
    }
}

//! Watches every device from outside, as its game would.

mod agreement;
mod events;
pub(crate) mod ground;
mod memory;
mod recovery;

use core::time::Duration;

use midlane_sync::Session;
use midlane_world::{Game, Seat, World};

use self::{agreement::Agreement, events::Events, memory::Memory, recovery::Recovery};
use crate::{Promise, failure::Verdict, heap::uncounted, scenario::Scenario, stage::Stage};

/// The time between two frames that are drawn, and between two examinations of whole worlds.
const FRAME: Duration = Duration::from_millis(100);
const EXAMINATION: Duration = Duration::from_millis(300);

pub(crate) struct Checks<G: Game> {
    agreement: Agreement,
    events: Events<G>,
    pub(crate) memory: Memory,
    pub(crate) recovery: Recovery,
    interval: Duration,
}

impl<G: Game> Checks<G> {
    /// `empty_bytes` is what the thread holds without the lab.
    pub(crate) fn new(game: &G, scenario: &Scenario, empty_bytes: isize) -> Self {
        let slots = game.slots(&scenario.setup);
        uncounted(|| Self {
            agreement: Agreement::default(),
            events: Events::new(slots),
            memory: Memory::new(&G::World::new(slots), empty_bytes),
            recovery: Recovery::default(),
            interval: scenario.setup.tick_length(),
        })
    }

    /// The time between two calls of [`observe`](Self::observe): a tick, so that none goes unseen.
    pub(crate) fn interval(&self) -> Duration {
        self.interval
    }

    pub(crate) fn observe(&mut self, stage: &mut Stage<G>) -> Verdict {
        let now = stage.lab.now();
        let is_due =
            |period: Duration| now.as_micros() % period.as_micros() < self.interval.as_micros();
        let (draws, examines) = (is_due(FRAME), is_due(EXAMINATION));
        uncounted(|| {
            self.agreement.observe(stage);
            self.recovery.observe(stage);
        });
        if draws {
            for device in stage.running().collect::<Vec<_>>() {
                self.draw(stage, device)?;
            }
            self.memory.check(stage)?;
        }
        if examines {
            stage.stamp.set(now);
            examine(stage)?;
        }
        Ok(())
    }

    /// Judges what could not be judged while a storm raged. Each device was to play by its `deadline`.
    pub(crate) fn settle(
        &mut self,
        stage: &Stage<G>,
        deadline: impl Fn(usize) -> Duration,
    ) -> Verdict {
        examine(stage)?;
        uncounted(|| {
            self.agreement.settle(stage)?;
            self.recovery.settle(&deadline)?;
            self.agreement.check_united(stage)?;
            self.events.settle(stage, deadline)
        })
    }

    /// Takes a device's picture and events.
    fn draw(&mut self, stage: &mut Stage<G>, device: usize) -> Verdict {
        let (player, now) = (stage.devices[device].player, stage.lab.now());
        stage.lab.picture(player);
        while let Some(notice) = stage.lab.session_mut(player).poll_event() {
            if let Some((view, seat)) = decoded(stage.session(device)) {
                stage.examiner.check_notice(&notice, view, seat)?;
            }
            let name = stage.examiner.name(&notice.event);
            uncounted(|| self.events.hear(device, notice, name, now))?;
        }
        Ok(())
    }
}

fn examine<G: Game>(stage: &Stage<G>) -> Verdict {
    let Stage { lab, examiner, .. } = stage;
    let game = &**lab.server().game();
    examiner.check_world(game, lab.server().world())?;
    for device in stage.running() {
        let session = stage.session(device);
        session.world().map_or(Ok(()), |world| examiner.check_world(game, world))?;
        decoded(session).map_or(Ok(()), |(view, seat)| examiner.check_view(view, seat))?;
        if session.malformed_messages() > 0 {
            return Err(Promise::Soundness.broken(format!("device {device} cannot read a message")));
        }
    }
    match (lab.hidden_leaks(), lab.desyncs()) {
        (0, 0) => Ok(()),
        (0, count) => {
            Err(Promise::Agreement.broken(format!("{count} snapshots or hashes were wrong")))
        }
        (count, _) => Err(Promise::Secrecy.broken(format!("{count} hidden things were decoded"))),
    }
}

/// A player's newest snapshot. Under input sync there are none, and no secrets.
fn decoded<G: Game>(session: &Session<G>) -> Option<(&G::World, Seat)> {
    let is_whole = |view| session.confirmed().is_some_and(|it| core::ptr::eq(it.world(), view));
    session.confirmed_world().filter(|&view| !is_whole(view)).zip(session.seat())
}

//! Save, hash and restore a world in which each entity has four components of 16 bytes.

mod bevy_ggrs;
mod floor;
mod hecs;
mod ours;

use harness::{Race, Report, Unit};

const HISTORY: usize = 8;

/// What each component holds.
type Value = [u32; 4];

fn value(entity: u16, component: u32) -> Value {
    [entity.into(), component, u32::from(entity) * 7919, 1]
}

trait Rollback {
    fn new(entities: u16) -> Self;
    /// Saves the world over the oldest frame of the history, and hashes it.
    fn save(&mut self) -> u64;
    /// Restores the frame that was saved last.
    fn restore(&mut self);
    /// Changes the last component of every entity.
    fn disturb(&mut self);
}

/// The work to time, once `R` has shown that it hashes and restores for real.
fn cycle<R: Rollback>(entities: u16) -> impl FnMut() -> u64 {
    let mut world = R::new(entities);
    let hash = world.save();
    world.disturb();
    world.restore();
    assert_eq!(world.save(), hash, "{} did not restore", std::any::type_name::<R>());
    world.disturb();
    assert_ne!(world.save(), hash, "{} did not hash", std::any::type_name::<R>());
    move || {
        let hash = world.save();
        world.restore();
        std::hint::black_box(&mut world);
        hash
    }
}

pub fn measure(report: &mut Report, case: &str, entities: u16) {
    report.race(
        Race::new(case, Unit::Microseconds, cycle::<ours::Ours>(entities))
            .peer("floor", cycle::<floor::Floor>(entities))
            .peer("hecs", cycle::<hecs::Hecs>(entities))
            .peer("bevy_ggrs", cycle::<bevy_ggrs::BevyGgrs>(entities)),
    );
}

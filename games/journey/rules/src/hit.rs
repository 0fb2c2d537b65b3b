//! The queue through which anything hurts anything.
//!
//! Every blow of a tick is decided before any lands, so two units can kill each other, and no slot
//! strikes first.

use midlane::world::Entity;

use crate::{Event, EventKind, Realm, displacement::Shove, structure, turn::Turn};

/// How long a hero who hurt another has a claim to his death.
const CLAIM_MS: u32 = 8000;
/// The purpose of the roll that settles a tie between two heroes' hits.
const LOT: u32 = 1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    source: Entity,
    target: Entity,
    damage: u16,
    shove: Option<Shove>,
}

impl Hit {
    pub(crate) fn new(source: Entity, target: Entity, damage: u16) -> Self {
        Self { source, target, damage, shove: None }
    }

    /// Also moves the target, if it is a hero.
    pub(crate) fn shoving(self, shove: Shove) -> Self {
        Self { shove: Some(shove), ..self }
    }
}

/// The hits of one tick.
pub(crate) struct Hits(Vec<Hit>);

impl Hits {
    /// Each seat's swing, dash and hook may hit every slot, and each slot may strike once or be
    /// scalded or crumble: so the queue never grows.
    pub(crate) fn new(seats: usize, slots: usize) -> Self {
        Self(Vec::with_capacity((seats + 2) * slots))
    }

    pub(crate) fn push(&mut self, hit: Hit) {
        self.0.push(hit);
    }

    /// Applies and forgets every hit, and lists the units that they leave without health.
    ///
    /// Of two shoves on one hero the stronger force holds, and of two heroes' hits the heavier gets
    /// the credit. Ties go by lot.
    pub(crate) fn resolve(&mut self, realm: &mut Realm, turn: &Turn, fallen: &mut Vec<Entity>) {
        let lot = |hit: &Hit| turn.step.rng(hit.source, LOT).next_u64();
        self.0.sort_unstable_by_key(|hit| (hit.target, hit.damage, lot(hit)));
        fallen.clear();
        for hits in self.0.chunk_by(|a, b| a.target == b.target) {
            let target = hits[0].target;
            hits.iter().for_each(|hit| wound(realm, turn, hit));
            if realm.units[target].health == 0 {
                fallen.push(target);
            } else if realm.heroes.contains(target) {
                let shoves = hits.iter().filter_map(|hit| Some((hit.shove?, hit.source)));
                if let Some((shove, source)) = shoves.max_by_key(|(shove, _)| shove.force) {
                    shove.apply(realm, turn, target, source);
                }
            }
        }
        self.0.clear();
    }
}

fn wound(realm: &mut Realm, turn: &Turn, &Hit { source, target, damage, .. }: &Hit) {
    let unit = &mut realm.units[target];
    unit.health = unit.health.saturating_sub(damage);
    if unit.kind.is_minion() || !realm.heroes.contains(source) {
        return;
    }
    turn.emit(target, Event::new(EventKind::Hit).with_other(source).with_amount(damage));
    if let Some(victim) = realm.duelists.get_mut(target) {
        (victim.attacker, victim.claim) = (source, turn.step.timer(CLAIM_MS));
        structure::call_for_help(realm, turn, source);
    }
}

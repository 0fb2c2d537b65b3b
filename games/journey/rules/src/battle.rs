//! The authority's half of a tick.

use midlane::{
    nav::Crowd,
    world::{Cursor, Entity},
};

use crate::{
    Realm,
    ability::{attack, dash, hook},
    death, hero,
    hit::Hits,
    index::Index,
    minion, structure,
    turn::Turn,
    vision::Vision,
};

/// Working memory. No tick reads what an earlier one left here.
pub(crate) struct Battle {
    index: Index,
    hits: Hits,
    crowd: Crowd<Entity>,
    vision: Vision,
    fallen: Vec<Entity>,
}

impl Battle {
    pub(crate) fn new(realm: &Realm, turn: &Turn) -> Self {
        let slots = realm.entities.slots().len();
        Self {
            index: Index::new(turn.arena, slots),
            hits: Hits::new(realm.seats().into(), slots),
            crowd: Crowd::new(turn.arena.mesh(), slots),
            vision: Vision::new(slots),
            fallen: Vec::with_capacity(slots),
        }
    }

    pub(crate) fn fight(&mut self, realm: &mut Realm, turn: &Turn) {
        let Self { index, hits, crowd, vision, fallen } = self;
        minion::muster(realm, turn);
        index.rebuild(realm, turn.tuning);
        vision.update(realm, turn, index);

        let mut heroes = Cursor::new();
        while let Some(hero) = heroes.next(&realm.heroes) {
            attack::land(realm, turn, index, hits, hero);
            dash::land(realm, turn, index, hits, hero);
        }
        let mut hooks = Cursor::new();
        while let Some(flying) = hooks.next(&realm.hooks) {
            hook::land(realm, turn, index, hits, flying);
        }
        hero::tend(realm, turn, hits);
        structure::defend(realm, turn, index, hits);
        structure::crumble(realm, turn, hits);
        minion::advance(realm, turn, index, hits, crowd);

        hits.resolve(realm, turn, fallen);
        death::bury(realm, turn, fallen);
        hero::leave_trails(realm);
    }
}

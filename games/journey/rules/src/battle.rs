//! The authority's half of a tick.

use midlane::{
    combat::{Combat, Fallen, Wound},
    world::Timer,
};

use crate::{
    Contest, Realm, career, death, dungeon, hero, march::March, minion, monster, structure,
    turn::Turn,
};

/// Working memory. No tick reads what an earlier one left here.
pub(crate) struct Battle {
    march: March,
    fallen: Vec<Fallen>,
}

impl Battle {
    pub(crate) fn new(realm: &Realm, turn: &Turn) -> Self {
        let slots = realm.entities.slots().len();
        Self { march: March::new(turn, slots), fallen: Vec::with_capacity(slots) }
    }

    pub(crate) fn decide(&mut self, realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
        career::attend(realm, turn, combat);
        minion::muster(realm, turn, combat);
        monster::muster(realm, turn, combat);
        combat.survey(realm);

        hero::bathe(realm, turn, combat);
        monster::bless(realm, turn, combat);
        structure::defend(realm, turn, combat);
        structure::crumble(realm, turn, combat);
        self.march.advance(realm, turn, combat);
        structure::resist(realm, turn, combat);
        if turn.contest == Contest::Dungeon {
            dungeon::scale(realm, turn, combat);
        }

        combat.resolve(realm);
        combat.wounds().iter().for_each(|wound| react(realm, turn, wound));
        self.fallen.clear();
        self.fallen.extend(combat.fallen());
        death::bury(realm, turn, combat, &self.fallen);
        death::call_time(realm, turn);
    }
}

fn react(realm: &mut Realm, turn: &Turn, wound: &Wound) {
    let is_by_hero = realm.careers.contains(wound.source);
    if let Some(victim) = realm.returns.get_mut(wound.target) {
        victim.recall = Timer::OFF;
        if is_by_hero {
            realm.grudges[wound.target].note(turn, wound.source);
            structure::call_for_help(realm, turn, wound.source);
        }
    } else if is_by_hero && realm.monsters.contains(wound.target) {
        monster::rouse(realm, wound.target, wound.source);
    }
}

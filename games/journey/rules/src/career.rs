//! A hero's gold, experience and items.

use midlane::{
    combat::{Combat, CombatWorld},
    world::{Cursor, Entity, State},
};

use crate::{Event, EventKind, Item, Realm, realm::enemy_of, tuning::Bounty, turn::Turn};

/// What a hero has earned. His level is in his `Vitals`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Career {
    /// To spend.
    #[state(owner)]
    pub gold: u16,
    /// Towards the next level.
    #[state(owner)]
    pub experience: u16,
    /// Minions and monsters to which he dealt the last blow.
    #[state(team)]
    pub last_hits: u16,
    /// What he carries, no two alike.
    pub items: [Item; 6],
}

impl Career {
    /// Where he carries `item`.
    pub(crate) fn pocket(&self, item: Item) -> Option<usize> {
        self.items.iter().position(|&carried| carried == item)
    }
}

/// Pays wages, serves the shop's customers, and notes the levels that enemies can see.
pub(crate) fn attend(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    let is_payday = turn.every(1000);
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.careers) {
        if is_payday {
            let wage = Bounty { gold: turn.tuning.rewards.gold_per_s, ..Bounty::default() };
            pay(realm, turn, combat, hero, wage);
            if is_watched(realm, turn, hero) {
                realm.board[hero.slot()].level = realm.vitals[hero].level;
            }
        }
        let input = turn.step.input(hero);
        if !(input.buy.is_none() && input.sell.is_none()) && turn.game.may_shop(realm, hero) {
            sell(realm, turn, hero, input.sell);
            buy(realm, turn, hero, input.buy);
            equip(realm, turn, combat, hero, realm.vitals[hero].level);
        }
    }
}

/// Whether what happens to `hero` is no secret from anyone.
pub(crate) fn is_watched(realm: &Realm, turn: &Turn, hero: Entity) -> bool {
    turn.contest.teams() == 1 || realm.is_seen_by(enemy_of(realm.team(hero)), hero)
}

pub(crate) fn pay(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    hero: Entity,
    bounty: Bounty,
) {
    let (levels, before) = (&turn.tuning.levels, realm.vitals[hero].level);
    let (career, mut level) = (&mut realm.careers[hero], before);
    career.gold = career.gold.saturating_add(bounty.gold);
    if level < levels.most.get() {
        career.experience = career.experience.saturating_add(bounty.experience);
    }
    while level < levels.most.get() && career.experience >= levels.needed(level) {
        career.experience -= levels.needed(level);
        level += 1;
    }
    if level > before {
        equip(realm, turn, combat, hero, level);
        turn.emit(hero, Event::new(EventKind::LevelUp).with_amount(level));
    }
}

pub(crate) fn equip(realm: &mut Realm, turn: &Turn, combat: &mut Combat, hero: Entity, level: u8) {
    let bonus = turn.game.shop().stats(&realm.careers[hero]);
    combat.equip(realm, hero, level, bonus);
}

fn sell(realm: &mut Realm, turn: &Turn, hero: Entity, item: Item) {
    let career = &mut realm.careers[hero];
    if let Some(pocket) = career.pocket(item) {
        career.items[pocket] = Item::NONE;
        career.gold = career.gold.saturating_add(turn.game.shop().refund(item));
    }
}

fn buy(realm: &mut Realm, turn: &Turn, hero: Entity, item: Item) {
    let career = &mut realm.careers[hero];
    if let Some((pocket, price)) = turn.game.shop().offer(career, item)
        && let Some(change) = career.gold.checked_sub(price)
    {
        (career.items[pocket], career.gold) = (item, change);
        turn.emit(hero, Event::new(EventKind::Bought).with_amount(item.0));
    }
}

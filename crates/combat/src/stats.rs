//! The numbers of a unit, and what changes them.

use core::ops::{Add, Index, IndexMut};
use std::collections::BTreeMap;

use midlane_math::Fx;
use midlane_world::{Entity, State};
use serde::{Deserialize, Deserializer, de::Error as _};

use crate::{Codex, CombatWorld, Mark, state::View};

/// One of a unit's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stat {
    /// Health when unhurt.
    Health,
    /// Mana when rested.
    Mana,
    /// The damage of a basic attack.
    Attack,
    /// What scripts scale abilities by.
    Power,
    /// Damage is multiplied by 100 / (100 + this).
    Armor,
    /// Metres a second.
    Speed,
    /// By how many percent attacks come more often.
    AttackSpeed,
    /// By how many percent abilities come more often.
    Haste,
    /// Health a second.
    Regeneration,
    /// Mana a second.
    ManaRegeneration,
    /// The percentage of a basic attack's damage that heals the attacker.
    Lifesteal,
}

impl Stat {
    /// Every stat, by its name in files.
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("health", Self::Health),
        ("mana", Self::Mana),
        ("attack", Self::Attack),
        ("power", Self::Power),
        ("armor", Self::Armor),
        ("speed", Self::Speed),
        ("attack_speed", Self::AttackSpeed),
        ("haste", Self::Haste),
        ("regeneration", Self::Regeneration),
        ("mana_regeneration", Self::ManaRegeneration),
        ("lifesteal", Self::Lifesteal),
    ];
}

/// A value for each [`Stat`]. In a file it is `{ attack = 20, speed = 0.5 }`; the rest are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(transparent)]
pub struct Stats([Fx; Stat::NAMED.len()]);

impl Index<Stat> for Stats {
    type Output = Fx;

    #[inline]
    fn index(&self, stat: Stat) -> &Fx {
        &self.0[stat as usize]
    }
}

impl IndexMut<Stat> for Stats {
    fn index_mut(&mut self, stat: Stat) -> &mut Fx {
        &mut self.0[stat as usize]
    }
}

impl Add for Stats {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(core::array::from_fn(|stat| self.0[stat] + other.0[stat]))
    }
}

impl<'de> Deserialize<'de> for Stats {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut stats = Self::default();
        for (name, value) in BTreeMap::<String, Fx>::deserialize(deserializer)? {
            let stat = crate::codex::choose("stat", &name, Stat::NAMED);
            stats[stat.map_err(D::Error::custom)?] = value;
        }
        Ok(stats)
    }
}

impl Codex {
    /// A stat of `unit` as it is now: its kind's, grown by its level, with its equipment and its
    /// statuses. A client knows the last two only of its own hero.
    #[inline]
    pub fn stat(&self, world: &impl CombatWorld, unit: Entity, stat: Stat) -> Fx {
        self.stat_in(&world.view(), unit, stat)
    }

    /// The health of `unit` when it is unhurt; zero if it is no unit.
    #[inline]
    pub fn full_health(&self, world: &impl CombatWorld, unit: Entity) -> u16 {
        self.full_health_in(&world.view(), unit)
    }

    /// How fast `unit` can walk now, in metres a second: zero while something holds it.
    #[inline]
    pub fn pace(&self, world: &impl CombatWorld, unit: Entity) -> Fx {
        let view = world.view();
        let marks = view.marks(unit);
        if marks.stop_walking() { Fx::ZERO } else { self.stat_in(&view, unit, Stat::Speed) }
    }

    /// Whether `unit` stands, and is neither stunned, frozen nor being displaced.
    #[inline]
    pub fn can_act(&self, world: &impl CombatWorld, unit: Entity) -> bool {
        let view = world.view();
        let marks = view.marks(unit);
        view.is_standing(unit) && !marks.stop_acting() && !marks.has(Mark::Displaced)
    }

    /// Flat changes add up, and so do rises by a percentage. Of the cuts only the deepest holds, so
    /// that two slows do not make a root.
    pub(crate) fn stat_in(&self, view: &View, entity: Entity, stat: Stat) -> Fx {
        let Some(unit) = view.units.get(entity) else { return Fx::ZERO };
        let kind = &self[unit.kind];
        let mut value = kind.stats[stat];
        if let Some(vitals) = view.vitals.get(entity) {
            value += kind.growth[stat] * i32::from(vitals.level.saturating_sub(1));
            value += view.casters.get(entity).map_or(Fx::ZERO, |caster| caster.bonus[stat]);
        }
        let (mut rise, mut cut) = (Fx::ZERO, Fx::ZERO);
        for status in view.statuses(entity) {
            let (def, stacks) = (&self[status.id], i32::from(status.stacks));
            value += def.add[stat] * stacks;
            rise += def.percent[stat].max(Fx::ZERO) * stacks;
            cut = cut.min(def.percent[stat] * stacks);
        }
        if rise + cut != Fx::ZERO {
            value = value.mul_div((HUNDRED + rise + cut).max(Fx::ZERO), HUNDRED);
        }
        value.max(Fx::ZERO)
    }

    pub(crate) fn full_health_in(&self, view: &View, unit: Entity) -> u16 {
        match view.vitals.get(unit) {
            Some(vitals) => vitals.full_health,
            None => whole(self.stat_in(view, unit, Stat::Health)),
        }
    }
}

const HUNDRED: Fx = Fx::from_int(100);

/// To the nearest amount of health or mana.
pub(crate) fn whole(value: Fx) -> u16 {
    value.round_to_int().max(0) as u16
}

/// `value` times 100 / (100 + `stat`), to the nearest: what armor leaves of damage, and haste of a
/// cooldown.
pub(crate) fn eased(value: u32, stat: Fx) -> u32 {
    let divisor = 100 + u64::from(whole(stat));
    ((u64::from(value) * 100 + divisor / 2) / divisor) as u32
}

/// `percent` of `value`, to the nearest.
pub(crate) fn share(value: u16, percent: u16) -> u16 {
    ((u32::from(value) * u32::from(percent) + 50) / 100).try_into().unwrap_or(u16::MAX)
}

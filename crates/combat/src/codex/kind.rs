//! What an entity is: a hero, a unit of the game's own, or a thing that a hero creates.

use midlane_math::{Fx, fx};
use midlane_world::State;

use super::{
    ability::{Affects, Pulses},
    section::Section,
};
use crate::{Ability, Mark, Marks, Slot, Stat, Stats, Unit, script::Handlers, stats::whole};

/// Names a [`KindDef`] in the world. It is a hash of the name, so it outlives a swap of content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
#[repr(transparent)]
pub struct Kind(pub(super) u8);

/// How the kit treats a kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Class {
    /// A player's.
    Hero,
    /// A minion or a monster, which the game steers. It takes statuses and displacement.
    #[default]
    Creature,
    /// It is always seen, and only attacks hurt it.
    Structure,
    /// A thing that has health.
    Summon,
    /// A thing that has none.
    Effect,
}

/// Whom a thing's `_hit` handler is run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hits {
    #[default]
    Nothing,
    /// Each unit that it comes to touch, once.
    Once,
    /// On each pulse, all that it reaches.
    All,
    /// On each pulse, the nearest that it reaches and its team sees.
    Nearest,
}

/// A hero, a unit or a thing, as its file describes it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KindDef {
    /// Its id.
    pub kind: Kind,
    /// What files and scripts call it.
    pub name: String,
    /// What players call it.
    pub title: String,
    /// What they are told of it.
    pub about: String,
    /// A hero's part in a team, in a word.
    pub role: String,
    /// What to draw it as: its name, unless the file gives another.
    pub look: String,
    /// How the kit treats it.
    pub class: Class,
    /// Its size. For a wall, half its thickness.
    pub radius_m: Fx,
    /// How far it sees.
    pub sight_m: Fx,
    /// How far from its centre a thing hits.
    pub reach_m: Fx,
    /// The length of a wall; zero for anything else.
    pub length_m: Fx,
    /// At the first level.
    pub stats: Stats,
    /// What each later level adds.
    pub growth: Stats,
    /// Its basic attack. The kit makes only heroes use theirs.
    pub attack: Ability,
    /// A hero's abilities, in the order of [`Slot::ABILITIES`].
    pub abilities: Vec<Ability>,
    pub(crate) has_true_sight: bool,
    pub(crate) is_stealthed: bool,
    pub(crate) hits: Hits,
    pub(crate) affects: Affects,
    pub(crate) life: Pulses,
    pub(crate) handlers: Handlers,
}

impl KindDef {
    pub(super) fn read_hero(kind: Kind, name: &str, file: &mut Section) -> Self {
        let abilities: Vec<_> = file.sections("abilities").into_iter().map(Ability::read).collect();
        let (count, most) = (abilities.len(), Slot::ABILITIES.len());
        if count > most {
            file.fault(
                "abilities",
                format_args!("a hero has at most {most} abilities, not {count}"),
            );
        }
        Self {
            class: Class::Hero,
            role: file.text("role").unwrap_or_default().into(),
            growth: file.stats("growth"),
            abilities,
            ..Self::read_fighter(kind, name, file)
        }
    }

    pub(super) fn read_unit(kind: Kind, name: &str, mut section: Section) -> Self {
        let classes = [("creature", Class::Creature), ("structure", Class::Structure)];
        let class = section.choice("class", &classes).unwrap_or_default();
        Self { class, ..Self::read_fighter(kind, name, &mut section) }
    }

    pub(super) fn read_thing(kind: Kind, name: &str, mut section: Section) -> Self {
        let it = &mut section;
        let mut stats = Stats::default();
        stats[Stat::Health] = it.fixed("health", 1..=32_000).unwrap_or_default();
        stats[Stat::Speed] = it.metres("speed").unwrap_or_default();
        let flight_ms = it.metres("range_m").filter(|_| stats[Stat::Speed] > Fx::ZERO);
        let flight_ms = flight_ms.map(|m| (m / stats[Stat::Speed] * 1000).round_to_int() as u32);
        if flight_ms.is_none() {
            it.need("lasts_ms", "a thing without a `speed` and a `range_m`");
        }
        let lasts_ms = it.ms("lasts_ms").or(flight_ms).unwrap_or(0);
        let hits = [("once", Hits::Once), ("all", Hits::All), ("nearest", Hits::Nearest)];
        let common = Self::read_common(kind, name, it, Fx::ZERO);
        Self {
            class: if stats[Stat::Health] > Fx::ZERO { Class::Summon } else { Class::Effect },
            reach_m: it.metres("reach_m").unwrap_or(common.radius_m),
            length_m: it.metres("wall_m").unwrap_or_default(),
            stats,
            hits: it.choice("hits", &hits).unwrap_or_default(),
            affects: Affects::read(it),
            life: Pulses::read(it, lasts_ms),
            ..common
        }
    }

    fn read_fighter(kind: Kind, name: &str, section: &mut Section) -> Self {
        let stats = section.stats("stats");
        if stats[Stat::Health] < Fx::ONE {
            section.fault("stats", format_args!("{name:?} needs `health` among its `stats`"));
        }
        let attack = Ability::read_attack(section.section("attack"));
        Self { stats, attack, ..Self::read_common(kind, name, section, fx!(12)) }
    }

    fn read_common(kind: Kind, name: &str, section: &mut Section, sight_m: Fx) -> Self {
        Self {
            kind,
            name: name.into(),
            title: section.text("title").unwrap_or(name).into(),
            about: section.text("about").unwrap_or_default().into(),
            look: section.text("look").unwrap_or(name).into(),
            radius_m: section.metres("radius_m").unwrap_or(Fx::HALF),
            sight_m: section.metres("sight_m").unwrap_or(sight_m),
            has_true_sight: section.flag("true_sight"),
            is_stealthed: section.flag("stealthed"),
            ..Self::default()
        }
    }

    /// A new unit of this kind.
    pub(crate) fn unit(&self) -> Unit {
        let marks = if self.is_stealthed { Mark::Stealthed.into() } else { Marks::NONE };
        Unit::new(self.kind, whole(self.stats[Stat::Health]), marks)
    }

    pub(crate) fn speed(&self) -> Fx {
        self.stats[Stat::Speed]
    }

    /// Whether it is a projectile, which ends at a wall, where a summon walks along it.
    pub(crate) fn flies(&self) -> bool {
        self.class == Class::Effect && self.speed() > Fx::ZERO
    }
}

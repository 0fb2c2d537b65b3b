//! A status effect.

use midlane_math::Fx;
use midlane_world::State;

use super::{Names, section::Section};
use crate::{Mark, Marks, Stat, Stats};

/// Names a [`StatusDef`] in the world. It is a hash of the name, so it outlives a swap of content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, State)]
#[repr(transparent)]
pub struct StatusId(pub(super) u8);

/// What a status does to one of its own name that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stacking {
    /// The later end and the larger shield hold.
    #[default]
    Refresh,
    /// Times and shields add up.
    Extend,
}

/// A status effect, as its file describes it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StatusDef {
    /// What files and scripts call it.
    pub name: String,
    /// What it does to its bearer.
    pub marks: Marks,
    /// Whether a cleanse removes it.
    pub is_harmful: bool,
    /// What each stack adds.
    pub add: Stats,
    /// By how many percent each stack changes the sum.
    pub percent: Stats,
    /// The most stacks.
    pub max_stacks: u8,
    /// Its bearer is immune to whatever would give it one of these.
    pub(crate) blocks: Marks,
    pub(crate) stacking: Stacking,
    /// What it turns into on its last stack, and for how many milliseconds.
    pub(crate) becomes: Option<(StatusId, u32)>,
    pub(crate) damage_per_s: u16,
    pub(crate) ends_on_cast: bool,
}

/// Those that follow from a status's other keys are not among them.
const MARKS: &[(&str, Mark)] = &[
    ("stunned", Mark::Stunned),
    ("rooted", Mark::Rooted),
    ("silenced", Mark::Silenced),
    ("frozen", Mark::Frozen),
    ("stealthed", Mark::Stealthed),
    ("shielded", Mark::Shielded),
];

const HARMS: &[(&str, Mark)] = &[
    ("slowed", Mark::Slowed),
    ("stunned", Mark::Stunned),
    ("rooted", Mark::Rooted),
    ("silenced", Mark::Silenced),
    ("frozen", Mark::Frozen),
    ("burning", Mark::Burning),
    ("displaced", Mark::Displaced),
];

impl StatusDef {
    pub(super) fn read(name: &str, mut section: Section, names: &Names) -> Self {
        let it = &mut section;
        let set = |marks: Vec<Mark>| marks.into_iter().fold(Marks::NONE, |all, it| all | it.into());
        let mut marks = set(it.choices("marks", "mark", MARKS));
        let blocks = set(it.choices("blocks", "mark", HARMS));
        let (add, percent) = (it.stats("add"), it.stats("percent"));
        let damage_per_s = it.whole("damage_per_s", 0..=32_000).unwrap_or(0);
        let lowers = |stat| add[stat] < Fx::ZERO || percent[stat] < Fx::ZERO;
        marks.set(Mark::Slowed, lowers(Stat::Speed));
        marks.set(Mark::Burning, damage_per_s > 0);
        let is_harmful = HARMS.iter().any(|&(_, mark)| marks.has(mark))
            || Stat::NAMED.iter().any(|&(_, stat)| lowers(stat));
        marks.set(Mark::Immune, !blocks.is_empty() && !is_harmful);

        if it.has("becomes") {
            it.need("becomes_ms", "a status that becomes another");
        }
        let next = it.text("becomes").and_then(|next| it.keep("becomes", names.status(next)));
        let stackings = [("refresh", Stacking::Refresh), ("extend", Stacking::Extend)];
        Self {
            name: name.into(),
            marks,
            is_harmful,
            add,
            percent,
            max_stacks: it.whole("stacks", 1..=99).unwrap_or(1),
            blocks,
            stacking: it.choice("stacking", &stackings).unwrap_or_default(),
            becomes: next.zip(it.ms("becomes_ms")),
            damage_per_s,
            ends_on_cast: it.flag("ends_on_cast"),
        }
    }
}

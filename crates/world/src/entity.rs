//! Ids, and which of them are alive.

use core::fmt;

use crate::{Owner, Seat, Slots, Team, mask::Mask};

/// Names one entity: its slot, and how many have lived in that slot.
///
/// Once the entity is despawned its id finds nothing, until the slot has been reused 65,535 times.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Entity {
    slot: u16,
    generation: u16,
}

impl Entity {
    /// No entity. A reference to something hidden reaches a client as this.
    pub const NONE: Self = Self { slot: 0, generation: 0 };

    /// Whether this is [`Entity::NONE`].
    pub const fn is_none(self) -> bool {
        self.generation == 0
    }

    /// Its place in every column: a small number, fit to index an array beside the world.
    pub const fn slot(self) -> usize {
        self.slot as usize
    }

    /// The id as one number; zero for none.
    pub const fn to_bits(self) -> u32 {
        (self.generation as u32) << 16 | self.slot as u32
    }

    /// The inverse of [`Entity::to_bits`].
    pub const fn from_bits(bits: u32) -> Self {
        Self::new(bits as u16 as usize, (bits >> 16) as u16)
    }

    pub(crate) const fn new(slot: usize, generation: u16) -> Self {
        if generation == 0 { Self::NONE } else { Self { slot: slot as u16, generation } }
    }

    pub(crate) const fn generation(self) -> u16 {
        self.generation
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_none() {
            f.write_str("none")
        } else {
            write!(f, "{}v{}", self.slot, self.generation)
        }
    }
}

/// Which slots are in use, and by which generation.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub(crate) present: Mask,
    pub(crate) generations: Box<[u16]>,
}

impl Rows {
    pub(crate) fn new(slots: usize) -> Self {
        Self { present: Mask::new(slots), generations: vec![0; slots].into() }
    }

    #[inline]
    pub(crate) fn entity(&self, slot: usize) -> Entity {
        Entity { slot: slot as u16, generation: self.generations[slot] }
    }

    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.generations.get(entity.slot()) == Some(&entity.generation)
            && self.present.contains(entity.slot())
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, present: bool, generation: u16) {
        self.present.set(slot, present);
        self.generations[slot] = generation;
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.present.words.copy_from_slice(&other.present.words);
        self.generations.copy_from_slice(&other.generations);
    }
}

/// The living entities of a world. Every world has one field of this type.
#[derive(Debug)]
pub struct Entities {
    slots: Slots,
    /// A freed slot keeps its generation, for the next entity to count on from.
    pub(crate) rows: Rows,
}

impl Entities {
    #[doc(hidden)]
    pub fn new(slots: Slots) -> Self {
        let len = slots.len();
        assert!(len <= Slots::MAX, "a world has at most {} slots, not {len}", Slots::MAX);
        Self { slots, rows: Rows::new(len) }
    }

    /// How the slots are shared out.
    #[inline]
    pub fn slots(&self) -> Slots {
        self.slots
    }

    /// Whether `entity` is alive (and, on a client, seen).
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.rows.contains(entity)
    }

    /// The entity that lives in `slot`.
    #[inline]
    pub fn at(&self, slot: usize) -> Option<Entity> {
        self.rows.present.contains(slot).then(|| self.rows.entity(slot))
    }

    /// The entity in `seat`'s first slot, or [`Entity::NONE`].
    pub fn avatar(&self, seat: Seat) -> Entity {
        self.at(seat.0.into()).filter(|_| seat.0 < self.slots.seats()).unwrap_or_default()
    }

    /// Whose range `entity` was spawned in.
    #[inline]
    pub fn owner(&self, entity: Entity) -> Owner {
        if entity.is_none() { Owner::Neutral } else { self.slots.owner(entity.slot()) }
    }

    /// The team that owns `entity`, itself or through a seat.
    #[inline]
    pub fn team(&self, entity: Entity) -> Option<Team> {
        self.slots.side(entity.slot()).filter(|_| !entity.is_none())
    }

    /// Every living entity, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = Entity> + '_ {
        self.rows.present.iter().map(|slot| self.rows.entity(slot))
    }

    /// How many are alive.
    pub fn len(&self) -> usize {
        self.rows.present.len()
    }

    /// Whether none is alive.
    pub fn is_empty(&self) -> bool {
        self.rows.present.is_empty()
    }

    /// The id that `owner`'s next spawn gets: its lowest free slot.
    pub(crate) fn next_id(&self, owner: Owner) -> Option<Entity> {
        let alive = &self.rows.present;
        let slot = match self.slots.range(owner) {
            (range, 1) => alive.find(range.start, false).filter(|slot| range.contains(slot)),
            (range, step) => range.step_by(step).find(|&slot| !alive.contains(slot)),
        }?;
        Some(Entity::new(slot, self.rows.generations[slot].checked_add(1).unwrap_or(1)))
    }
}

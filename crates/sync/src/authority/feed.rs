//! What one kind of viewer has been shown lately. All the clients of a team share one.

use core::ops::Range;
use std::collections::VecDeque;

use midlane_world::{
    Emitted, Entity, Game, Tick, World,
    internal::{Audience, BitWriter, Changes, Codec, Lens, Mask, Sight, Viewer},
};

use crate::message::{KEPT_SNAPSHOTS, MOST_EVENTS};

pub(super) struct Feed<G: Game> {
    pub(super) viewer: Viewer,
    lens: Lens<G::World>,
    /// By slot.
    audiences: Box<[Audience]>,
    /// By snapshot number.
    views: Vec<G::World>,
    /// The newest view's changes against each baseline that some client has, by its age. The first
    /// is against an empty world.
    deltas: Vec<Delta>,
    number: u16,
    /// Entities as [`Codec`] wrote them for this snapshot, in no order.
    pub(super) bits: BitWriter,
    pub(super) events: VecDeque<Emitted<G::Event>>,
}

/// Filled in on demand, so that teammates with one baseline pay for each entity once.
struct Delta {
    is_found: bool,
    changes: Changes,
    written: Mask,
    spans: Box<[Range<u32>]>,
}

impl<G: Game> Feed<G> {
    pub(super) fn new(codec: &Codec<G::World>, empty: &G::World, viewer: Viewer) -> Self {
        let slots = empty.entities().slots().len();
        let delta = |_| Delta {
            is_found: false,
            changes: Changes::new(slots),
            written: Mask::new(slots),
            spans: vec![0..0; slots].into(),
        };
        let lens = Lens::new(codec, empty, viewer);
        Self {
            viewer,
            audiences: (0..slots)
                .map(|slot| viewer.audience(empty.entities().slots(), slot))
                .collect(),
            views: (0..KEPT_SNAPSHOTS).map(|_| lens.blank(empty.entities().slots())).collect(),
            lens,
            deltas: (0..KEPT_SNAPSHOTS).map(delta).collect(),
            number: 0,
            bits: BitWriter::default(),
            events: VecDeque::new(),
        }
    }

    /// Takes the view for snapshot `number`.
    pub(super) fn capture(
        &mut self,
        codec: &Codec<G::World>,
        world: &G::World,
        sight: &Sight,
        number: u16,
    ) {
        self.number = number;
        self.lens.project(codec, world, sight, &mut self.views[place(number)]);
        self.deltas.iter_mut().for_each(|delta| delta.is_found = false);
        self.bits.clear();
    }

    pub(super) fn log(&mut self, event: Emitted<G::Event>) {
        if self.events.len() == MOST_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    /// The events of the ticks after `tick`.
    pub(super) fn events_after(
        &self,
        tick: Tick,
    ) -> impl Iterator<Item = &Emitted<G::Event>> + Clone {
        self.events.range(self.events.partition_point(|event| event.tick.since(tick) <= 0)..)
    }

    pub(super) fn newest(&self) -> &G::World {
        &self.views[place(self.number)]
    }

    /// The view of snapshot `number`, if it is still kept.
    pub(super) fn view(&self, number: Option<u16>) -> Option<&G::World> {
        number.filter(|_| self.age(number) != 0).map(|number| &self.views[place(number)])
    }

    /// Whether a client may still hold another entity in `entity`'s slot.
    pub(super) fn has_replaced(&self, entity: Entity) -> bool {
        self.views
            .iter()
            .any(|view| view.entities().at(entity.slot()).is_some_and(|old| old != entity))
    }

    /// The slots that have changed since snapshot `base`, or that are not as in `empty`.
    pub(super) fn changed(
        &mut self,
        codec: &Codec<G::World>,
        base: Option<u16>,
        empty: &G::World,
    ) -> &Mask {
        let age = self.age(base);
        let delta = &mut self.deltas[age];
        if !delta.is_found {
            let old = base.filter(|_| age != 0).map_or(empty, |base| &self.views[place(base)]);
            self.lens.changes(codec, old, &self.views[place(self.number)], &mut delta.changes);
            delta.written.clear();
            delta.is_found = true;
        }
        delta.changes.slots()
    }

    /// Where in [`Self::bits`] `slot` is written for a client that holds it as in snapshot `base`,
    /// or holds who knows what.
    #[inline]
    pub(super) fn entity(
        &mut self,
        codec: &Codec<G::World>,
        base: Option<u16>,
        slot: usize,
    ) -> Range<u32> {
        let age = self.age(base);
        let delta = &mut self.deltas[age];
        if !(delta.is_found && delta.written.contains(slot)) {
            let view = &self.views[place(self.number)];
            let base = base.filter(|_| age != 0).map(|base| &self.views[place(base)]);
            let audience = self.audiences[slot];
            let start = self.bits.position() as u32;
            match base.filter(|_| delta.is_found && delta.changes.has_only_moved(slot)) {
                Some(base) => codec.write_move(&mut self.bits, base, view, slot, audience),
                None => codec.write_entity(&mut self.bits, base, view, slot, audience),
            }
            delta.spans[slot] = start..self.bits.position() as u32;
            delta.written.set(slot, true);
        }
        delta.spans[slot].clone()
    }

    /// Zero if there is no such snapshot, or no longer.
    #[inline]
    fn age(&self, number: Option<u16>) -> usize {
        let age = number.map_or(0, |number| self.number.wrapping_sub(number).into());
        if age < KEPT_SNAPSHOTS { age } else { 0 }
    }
}

/// Where in a ring the snapshot of this number is.
pub(super) fn place(number: u16) -> usize {
    usize::from(number) % KEPT_SNAPSHOTS
}

//! The snapshots that have arrived.

use std::collections::VecDeque;

use midlane_world::{
    Emitted, Game, Owner, Seat, Slots, State, Tick, World,
    internal::{Audience, BitReader, Codec, Malformed, Mask, Record, Viewer, copy_entity},
};

use crate::{
    message::{KEPT_SNAPSHOTS, MOST_EVENTS, SnapshotHeader},
    slot_list,
};

pub(crate) struct Snapshot<W> {
    pub(crate) header: SnapshotHeader,
    /// As the server reckons with it, so a deferred slot is as in the baseline.
    pub(crate) world: W,
    /// The slots that had changed, but did not fit.
    pub(crate) deferred: Mask,
    /// The slots that it carried.
    pub(super) carried: Mask,
}

pub(super) struct History<G: Game> {
    pub(super) codec: Codec<G::World>,
    pub(super) record: Record<G::Event>,
    slots: Slots,
    seat: Option<Seat>,
    empty: G::World,
    /// Oldest first.
    snapshots: VecDeque<Snapshot<G::World>>,
    /// The next one is decoded here, so that a bad one spoils nothing.
    spare: Option<Snapshot<G::World>>,
    /// The events that the newest snapshot was the first to bring.
    pub(super) events: Vec<Emitted<G::Event>>,
    /// Of all that were decoded, and of their events.
    bits: u64,
    event_bits: u64,
}

impl<G: Game> History<G> {
    pub(super) fn new(slots: Slots, seat: Option<Seat>) -> Self {
        Self {
            codec: Codec::new(slots),
            record: Record::new(slots),
            slots,
            seat,
            empty: World::new(slots),
            snapshots: VecDeque::new(),
            spare: None,
            events: Vec::new(),
            bits: 0,
            event_bits: 0,
        }
    }

    /// Decodes a snapshot. False if it has been overtaken by a newer one, or by the welcome.
    pub(super) fn receive(&mut self, bytes: &[u8]) -> Result<bool, Malformed> {
        let input = &mut BitReader::new(bytes);
        let (number, base) = SnapshotHeader::read_numbers(input)?;
        let previous = self.newest().map(|newest| newest.header);
        if previous.is_some_and(|previous| number.wrapping_sub(previous.number) as i16 <= 0) {
            return Ok(false);
        }
        let find = |number| self.snapshots.iter().rfind(|each| each.header.number == number);
        if base.is_some_and(|number| self.began_after(number)) {
            return Ok(false);
        }
        let base = base.map(|number| find(number).ok_or(Malformed)).transpose()?;
        let header = SnapshotHeader::read(input, number, base.map(|base| &base.header))?;
        if previous.is_some_and(|previous| header.tick.since(previous.tick) <= 0) {
            return Err(Malformed);
        }

        let mut next = self.spare.take().unwrap_or_else(|| {
            let none = Mask::new(self.slots.len());
            Snapshot {
                header,
                world: World::new(self.slots),
                deferred: none.clone(),
                carried: none,
            }
        });
        next.header = header;
        next.world.copy_from(base.map_or(&self.empty, |base| &base.world));
        self.bits += 8 * bytes.len() as u64;
        self.codec.read_singletons(input, &mut next.world)?;
        let before_events = input.position();
        read_events(input, &self.record, header.tick, &mut self.events)?;
        self.event_bits += (input.position() - before_events) as u64;
        self.read_entities(input, base, &mut next)?;

        self.events
            .retain(|event| previous.is_none_or(|seen| event.tick.since(seen.confirmed) > 0));
        self.snapshots.push_back(next);
        let is_full = self.snapshots.len() > KEPT_SNAPSHOTS;
        self.spare = self.snapshots.pop_front_if(|_| is_full);
        Ok(true)
    }

    /// Whether snapshot `number` was for an earlier history: a host may welcome a guest twice.
    fn began_after(&self, number: u16) -> bool {
        let is_later = |first: &Snapshot<_>| first.header.number.wrapping_sub(number) as i16 > 0;
        self.snapshots.len() < KEPT_SNAPSHOTS && self.snapshots.front().is_none_or(is_later)
    }

    fn read_entities(
        &self,
        input: &mut BitReader,
        base: Option<&Snapshot<G::World>>,
        Snapshot { world, deferred, carried, .. }: &mut Snapshot<G::World>,
    ) -> Result<(), Malformed> {
        slot_list::read(input, carried, base.map(|base| &base.carried), self.slots.len())?;
        for slot in carried.iter() {
            self.codec.read_entity(input, world, slot, self.audience(slot))?;
        }
        slot_list::read(input, deferred, None, self.slots.len())
    }

    fn audience(&self, slot: usize) -> Audience {
        let viewer = match self.seat {
            Some(seat) if self.slots.owner(slot) == Owner::Seat(seat) => Viewer::Owners,
            Some(seat) => Viewer::Team(self.slots.team_of(seat)),
            None => Viewer::Spectators,
        };
        viewer.audience(self.slots, slot)
    }

    /// What the bits of all snapshots went on.
    pub(super) fn spending(&self) -> Vec<(&'static str, u64)> {
        let mut bits: Vec<_> =
            self.codec.bits_read().chain([("events", self.event_bits)]).collect();
        bits.push(("framing", self.bits - bits.iter().map(|(_, bits)| bits).sum::<u64>()));
        bits
    }

    pub(super) fn newest(&self) -> Option<&Snapshot<G::World>> {
        self.snapshots.back()
    }

    /// The snapshots in which `slot` is up to date, newest first.
    pub(super) fn of_slot(&self, slot: usize) -> impl Iterator<Item = &Snapshot<G::World>> {
        self.snapshots.iter().rev().filter(move |snapshot| !snapshot.deferred.contains(slot))
    }

    /// Makes `world` the newest that is known of each slot.
    pub(super) fn latest(&self, world: &mut G::World) {
        let Some(newest) = self.newest() else { return };
        world.copy_from(&newest.world);
        for slot in newest.deferred.iter() {
            if let Some(current) = self.of_slot(slot).next() {
                copy_entity(&current.world, world, slot);
            }
        }
    }

    /// For each entity that the newest snapshot carried, the ticks since the last news of it.
    pub(super) fn waits(&self) -> impl Iterator<Item = u32> {
        let (oldest, newest) = (self.snapshots.front(), self.newest());
        oldest.zip(newest).into_iter().flat_map(|(oldest, newest)| {
            let since = |slot| self.of_slot(slot).nth(1).unwrap_or(oldest).header.tick;
            newest.carried.iter().map(move |slot| newest.header.tick.since(since(slot)) as u32)
        })
    }
}

fn read_events<E: State>(
    input: &mut BitReader,
    record: &Record<E>,
    now: Tick,
    events: &mut Vec<Emitted<E>>,
) -> Result<(), Malformed> {
    events.clear();
    while input.flag()? {
        if events.len() == MOST_EVENTS {
            return Err(Malformed);
        }
        let (tick, source) = (now - input.number(2)?, record.read_entity(input)?);
        events.push(Emitted::new(tick, source, record.read(input, State::zeroed())?));
    }
    Ok(())
}

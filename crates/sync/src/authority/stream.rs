//! The snapshots of one client: what it holds, and what fits into the next.

use core::{cmp::Reverse, ops::Range};

use midlane_world::{
    Emitted, Entity, Game, Owner, Seat, Slots, State, Tick, World,
    internal::{Audience, BitWriter, Codec, Mask, Record, Viewer},
};

use super::{
    Peer,
    feed::{Feed, place},
};
use crate::{
    message::{KEPT_SNAPSHOTS, SnapshotHeader},
    slot_list,
    time::{MS, Micros},
};

/// A joiner needs the whole view, once for each snapshot until the first is acknowledged.
const FIRST_CREDIT_BYTES: usize = 8000;
/// How much unspent budget is saved for a busy moment.
const SAVED_CREDIT_BYTES: usize = 2000;
/// How long an unacknowledged event is repeated. The own ones are needed to settle predictions.
const EVENT_LIFE: Micros = 1000 * MS;
const OWN_EVENT_LIFE: Micros = 5000 * MS;
/// Past this many events in a snapshot, those of later ticks wait for it to be acknowledged.
const USUAL_EVENTS: usize = 128;
/// What one slot's place in a list is reckoned to cost.
const SLOT_BITS: usize = 3;

pub(super) struct Stream {
    pub(super) peer: Peer,
    pub(super) seat: Option<Seat>,
    pub(super) most_bytes: usize,
    /// The slots that come from the owners' view.
    own: Mask,
    /// The last tick whose events it is known to have, or has no use for.
    has_events_to: Tick,
    acknowledged: Option<u16>,
    heard_at: Micros,
    sent_at: Micros,
    /// By snapshot number.
    sent: [Sent; KEPT_SNAPSHOTS],
    credit_bytes: usize,
    /// For each slot, how many snapshots in a row have deferred it.
    waited: Box<[u8]>,
}

struct Sent {
    header: Option<SnapshotHeader>,
    carried: Mask,
    /// The slots that it deferred, ascending, each with the snapshot that the client has it from.
    deferred: Vec<(usize, Option<u16>)>,
}

/// One entity that a snapshot should carry.
pub(super) struct Piece {
    slot: usize,
    base: Option<u16>,
    span: Range<u32>,
    /// Zero once it has been deferred.
    claim: u32,
}

/// What is the same for every client's snapshot in one round, and room to write it in.
pub(super) struct Round<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) empty: &'a G::World,
    pub(super) codec: &'a Codec<G::World>,
    pub(super) events: &'a Record<G::Event>,
    pub(super) tick_length: Micros,
    pub(super) allowance_bytes: usize,
    /// Whether no snapshot follows, so that no event can wait for one.
    pub(super) is_last: bool,
    pub(super) out: &'a mut BitWriter,
    pub(super) due: &'a mut Mask,
    pub(super) waiting: &'a mut Mask,
    pub(super) pieces: &'a mut Vec<Piece>,
}

impl Stream {
    pub(super) fn new(
        peer: Peer,
        seat: Option<Seat>,
        slots: Slots,
        most_bytes: usize,
        (now, tick): (Micros, Tick),
    ) -> Self {
        Self {
            peer,
            seat,
            most_bytes,
            own: Mask::from_fn(slots.len(), |slot| {
                seat.map(Owner::Seat) == Some(slots.owner(slot))
            }),
            has_events_to: tick,
            acknowledged: None,
            heard_at: now,
            sent_at: now,
            sent: core::array::from_fn(|_| Sent {
                header: None,
                carried: Mask::new(slots.len()),
                deferred: Vec::new(),
            }),
            credit_bytes: FIRST_CREDIT_BYTES,
            waited: vec![0; slots.len()].into(),
        }
    }

    pub(super) fn acknowledge(&mut self, now: Micros, number: u16) {
        self.heard_at = now;
        let was_sent = self.sent[place(number)].header.is_some_and(|sent| sent.number == number);
        if was_sent && self.acknowledged.is_none_or(|before| number.wrapping_sub(before) as i16 > 0)
        {
            self.acknowledged = Some(number);
        }
    }

    /// Whether to send a snapshot now. A sleeping phone gets only enough to notice when it wakes.
    pub(super) fn takes_turn(&mut self, now: Micros) -> bool {
        let is_due = now - self.heard_at < 1000 * MS || now - self.sent_at >= 500 * MS;
        if is_due {
            self.sent_at = now;
        }
        is_due
    }

    /// Writes this client's next snapshot to `round.out`, from its team's feed and the owners'.
    pub(super) fn write<G: Game>(
        &mut self,
        round: &mut Round<G>,
        header: SnapshotHeader,
        team: &mut Feed<G>,
        mut owners: Option<&mut Feed<G>>,
    ) {
        self.acknowledged = self.acknowledged.filter(|&number| team.view(Some(number)).is_some());
        let base = self.acknowledged.and_then(|number| self.sent[place(number)].header);
        self.has_events_to = base.map_or(self.has_events_to, |base| base.confirmed);
        let events = self.events_due(round.tick_length, team, header.confirmed);
        let cut = last_tick_that_fits(events.clone()).filter(|_| !round.is_last);
        let header = SnapshotHeader { confirmed: cut.unwrap_or(header.confirmed), ..header };
        round.out.clear();
        header.write(round.out, base.as_ref());
        let base_view = team.view(self.acknowledged).unwrap_or(round.empty);
        round.codec.write_singletons(round.out, base_view, team.newest());
        self.write_events(round, team.viewer, events, &header);

        self.gather(round, team, owners.as_deref_mut());
        self.credit_bytes = (self.credit_bytes + round.allowance_bytes)
            .min(self.credit_bytes.max(SAVED_CREDIT_BYTES).max(round.allowance_bytes));
        let bits_within = |bytes: usize| (8 * bytes).saturating_sub(round.out.position() + 64);
        // However many events there are, entities get half the allowance.
        let room_bits = bits_within(self.credit_bytes).max(4 * round.allowance_bytes);
        self.defer_excess(round, team, room_bits.min(bits_within(self.most_bytes)));

        self.write_pieces(round, header, team, owners.as_deref());
        self.credit_bytes = self.credit_bytes.saturating_sub(round.out.position().div_ceil(8));
    }

    /// Writes which slots go, their pieces, and which slots wait; and remembers both sets.
    fn write_pieces<G: Game>(
        &mut self,
        Round { out, due, waiting, pieces, .. }: &mut Round<G>,
        header: SnapshotHeader,
        team: &Feed<G>,
        owners: Option<&Feed<G>>,
    ) {
        let deferred = &mut self.sent[place(header.number)].deferred;
        deferred.clear();
        waiting.clear();
        for Piece { slot, base, .. } in pieces.extract_if(.., |piece| piece.claim == 0) {
            deferred.push((slot, base));
            due.set(slot, false);
            waiting.set(slot, true);
            self.waited[slot] = self.waited[slot].saturating_add(1);
        }
        slot_list::write(out, due, self.acknowledged.map(|base| &self.sent[place(base)].carried));
        // Pieces mostly lie in a feed in this same order, so that many are copied as one.
        let is_own = |piece: &Piece| self.own.contains(piece.slot);
        for run in pieces.chunk_by(|a, b| a.span.end == b.span.start && is_own(a) == is_own(b)) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let feed = owners.filter(|_| is_own(first)).unwrap_or(team);
            out.append(&feed.bits, first.span.start as usize..last.span.end as usize);
        }
        slot_list::write(out, waiting, None);

        pieces.iter().for_each(|piece| self.waited[piece.slot] = 0);
        let sent = &mut self.sent[place(header.number)];
        sent.header = Some(header);
        sent.carried.combine(due, |_, due| due);
    }

    fn is_own(&self, source: Entity) -> bool {
        !source.is_none() && self.own.contains(source.slot())
    }

    /// Events are repeated until they are acknowledged, or too old to be of use.
    fn events_due<'a, G: Game>(
        &'a self,
        tick_length: Micros,
        team: &'a Feed<G>,
        now: Tick,
    ) -> impl Iterator<Item = &'a Emitted<G::Event>> + Clone {
        team.events_after(self.has_events_to).filter(move |event| {
            let life = if self.is_own(event.source) { OWN_EVENT_LIFE } else { EVENT_LIFE };
            i64::from(now.since(event.tick)) * tick_length < life
        })
    }

    /// Writes all `events` up to the tick that `header` confirms.
    fn write_events<'a, G: Game>(
        &self,
        round: &mut Round<G>,
        viewer: Viewer,
        events: impl Iterator<Item = &'a Emitted<G::Event>>,
        header: &SnapshotHeader,
    ) {
        let slots = round.empty.entities().slots();
        for event in events.take_while(|event| header.confirmed.since(event.tick) >= 0) {
            let audience = match event.source {
                source if source.is_none() => Audience::All,
                source if self.is_own(source) => Audience::Owner,
                source => viewer.audience(slots, source.slot()),
            };
            round.out.flag(true);
            round.out.number(header.tick.since(event.tick) as u32, 2);
            round.events.write_entity(round.out, event.source);
            round.events.write(
                round.out,
                &State::zeroed(),
                &round.events.conceal(event.event, audience),
            );
        }
        round.out.flag(false);
    }

    /// Makes `round.pieces` all that differs from what the client holds in its baseline.
    fn gather<G: Game>(
        &self,
        round: &mut Round<G>,
        team: &mut Feed<G>,
        mut owners: Option<&mut Feed<G>>,
    ) {
        let base = self.acknowledged;
        round.due.clear();
        if let Some(owners) = &mut owners {
            round.due.combine(owners.changed(round.codec, base, round.empty), |_, changed| changed);
        }
        // A slot is due if the view that this client gets it from has changed there.
        round.due.select(&self.own, team.changed(round.codec, base, round.empty));
        let deferred = base.map_or(&[][..], |base| &self.sent[place(base)].deferred);
        deferred.iter().for_each(|&(slot, _)| round.due.set(slot, true));

        let mut deferred = deferred.iter().peekable();
        round.pieces.clear();
        for slot in round.due.iter() {
            let feed = owners.as_deref_mut().filter(|_| self.own.contains(slot)).unwrap_or(team);
            let base = match deferred.next_if(|(each, _)| *each == slot) {
                Some(&(_, held)) => held.filter(|_| feed.view(held).is_some()),
                None => base,
            };
            let span = feed.entity(round.codec, base, slot);
            round.pieces.push(Piece { slot, base, span, claim: u32::MAX });
        }
    }

    /// Defers the pieces with the weakest claims until the rest fit. What the client predicts, and
    /// what it must no longer see, never waits. Nor does the strongest other claim, however large.
    fn defer_excess<G: Game>(&self, round: &mut Round<G>, team: &Feed<G>, room_bits: usize) {
        let mut left = room_bits.saturating_sub(SLOT_BITS * round.pieces.len());
        if round.pieces.iter().map(|piece| piece.span.len()).sum::<usize>() <= left {
            return;
        }
        let view = team.newest();
        for Piece { slot, claim, .. } in round.pieces.iter_mut() {
            let is_predicted = self.own.contains(*slot) || round.codec.is_shared(view, *slot);
            let may_wait = |entity: &Entity| !is_predicted && !team.has_replaced(*entity);
            if let Some(entity) = view.entities().at(*slot).filter(may_wait) {
                let priority = round.game.priority(view, self.seat.unwrap_or_default(), entity);
                *claim = u32::from(priority.max(1)) * (1 + u32::from(self.waited[*slot]));
            }
        }
        round.pieces.sort_unstable_by_key(|piece| (Reverse(piece.claim), piece.slot));
        let must_go = 1 + round.pieces.partition_point(|piece| piece.claim == u32::MAX);
        for (rank, piece) in round.pieces.iter_mut().enumerate() {
            match left.checked_sub(piece.span.len()) {
                Some(rest) => left = rest,
                None if rank < must_go => left = 0,
                None => piece.claim = 0,
            }
        }
        round.pieces.sort_unstable_by_key(|piece| piece.slot);
    }
}

/// Where to cut `events` if they are too many for one snapshot. A client takes a tick's events all
/// at once, so the first tick goes whole however many it has.
fn last_tick_that_fits<'a, E: 'a>(
    mut events: impl Iterator<Item = &'a Emitted<E>>,
) -> Option<Tick> {
    let (first, excess) = (events.next()?.tick, events.nth(USUAL_EVENTS - 1)?.tick);
    Some(if excess == first { first } else { excess - 1 })
}

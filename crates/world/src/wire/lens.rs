//! Projects a world into what one kind of viewer may know of it.

use core::marker::PhantomData;

use super::{
    changes::{Changes, mark_changed_rows},
    codec::Codec,
    sight::Sight,
};
use crate::{
    Entity, Owner, Slots, Team, World,
    mask::Mask,
    schema::{Kind, Leaf},
    shape::Audience,
    state::bytes_of,
};

/// Whom a view is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// The players of one team.
    Team(Team),
    /// Each seat, of its own slots only. The seats' ranges are apart, so one view serves them all.
    Owners,
    /// Those who watch: every entity, as its own team sees it.
    Spectators,
}

impl Viewer {
    /// How much this viewer may know of what it sees in `slot`.
    #[inline]
    pub fn audience(self, slots: Slots, slot: usize) -> Audience {
        match self {
            Self::Team(team) if slots.side(slot) != Some(team) => Audience::All,
            Self::Team(_) | Self::Spectators => Audience::Team,
            Self::Owners => Audience::Owner,
        }
    }

    /// The team through whose eyes it sees; for owners, the one of the entity that refers.
    fn eyes(self, slots: Slots, holder: Option<usize>) -> Option<Team> {
        match self {
            Self::Team(team) => Some(team),
            Self::Owners => slots.side(holder?),
            Self::Spectators => None,
        }
    }
}

/// Makes *views*: worlds in which all that a viewer may not know is absent or zero, and the rest is
/// rounded to its precision. Snapshots are written from views alone, so they cannot leak.
pub struct Lens<W> {
    viewer: Viewer,
    /// The slots that a view can hold are those below this.
    reach: usize,
    filters: Vec<Filter>,
    of: PhantomData<fn(W)>,
}

/// What passes of one table.
struct Filter {
    index: usize,
    /// The bits that pass, for each row that can: audience and precision are one `and` of the column.
    bits: Vec<u8>,
    rows: Mask,
    references: Vec<Leaf>,
}

impl<W: World> Lens<W> {
    /// A lens for `viewer`, on worlds with the slots of `world`.
    pub fn new(codec: &Codec<W>, world: &W, viewer: Viewer) -> Self {
        let slots = world.entities().slots();
        let is_seat = |slot: &usize| matches!(slots.owner(*slot), Owner::Seat(_));
        let exact = viewer == Viewer::Owners;
        let reach = if exact { (0..slots.len()).take_while(is_seat).count() } else { slots.len() };

        let mut filters: Vec<Filter> = Vec::new();
        let mut pass = |index: usize, row: usize, leaves: &[Leaf]| {
            if !filters.iter().any(|filter| filter.index == index) {
                let rows = Mask::new(slots.len().max(1));
                filters.push(Filter { index, bits: Vec::new(), rows, references: Vec::new() });
            }
            let filter = filters.iter_mut().find(|filter| filter.index == index);
            filter.expect("it was just added").pass(row, W::TABLES[index].stride, leaves, exact);
        };
        for slot in 0..reach {
            for known in codec.columns_over(world, slot, viewer.audience(slots, slot)) {
                pass(known.index, slot, &known.leaves);
            }
        }
        codec.singletons().filter(|_| !exact).for_each(|known| pass(known.index, 0, &known.leaves));
        Self { viewer, reach, filters, of: PhantomData }
    }

    /// An empty view with room only for what this lens lets pass. Most of a world is usually the
    /// server's alone, and a server keeps dozens of views for each match.
    pub fn blank(&self, slots: Slots) -> W {
        W::cut(slots, &|index| {
            let filter = self.filters.iter().find(|filter| filter.index == index);
            filter.and_then(|filter| filter.rows.iter().last()).map_or(0, |last| last + 1)
        })
    }

    /// Makes `view` of `world`, which `sight` has looked at. `view` is new, or was made by this lens.
    pub fn project(&self, codec: &Codec<W>, world: &W, sight: &Sight, view: &mut W) {
        let slots = world.entities().slots();
        let seen = sight.slots_seen(self.viewer.eyes(slots, None));
        self.project_entities(world, seen, view);
        for filter in &self.filters {
            let (from, to) = (world.table(filter.index), view.table_mut(filter.index));
            for ((to, from), bits) in to.bytes.iter_mut().zip(from.bytes).zip(&filter.bits) {
                *to = from & bits;
            }
            let (Some(from), Some(rows)) = (from.rows, to.rows) else { continue };
            rows.present.combine(&from.present, |_, present| present);
            rows.present.combine(&filter.rows, |present, passes| present & passes);
            rows.present.combine(seen, |present, seen| present & seen);
            let room = rows.generations.len();
            rows.generations.copy_from_slice(&from.generations[..room]);
            let stride = W::TABLES[filter.index].stride;
            for hidden in from.present.without(&rows.present).take_while(|&slot| slot < room) {
                rows.generations[hidden] = 0;
                if filter.rows.contains(hidden) {
                    to.bytes[hidden * stride..][..stride].fill(0);
                }
            }
        }
        self.restore_shared(codec, world, view);
        self.forget_hidden_references(sight, view);
    }

    /// Finds the slots that differ between two views of this lens.
    pub fn changes(&self, codec: &Codec<W>, old: &W, new: &W, changes: &mut Changes) {
        let Changes { all, beyond_moves: changed } = changes;
        let (was, is) = (&old.entities().rows, &new.entities().rows);
        let mark_flips = |changed: &mut Mask, was: &Mask, is: &Mask| {
            for (index, word) in changed.words.iter_mut().enumerate() {
                *word |= was.word(index) ^ is.word(index);
            }
        };
        all.clear();
        changed.clear();
        mark_flips(changed, &was.present, &is.present);
        let [was, is] = [was, is].map(|rows| bytes_of(&rows.generations[..self.reach]));
        mark_changed_rows(was, is, size_of::<u16>(), changed);
        for Filter { index, bits, .. } in &self.filters {
            let (old, new) = (old.table(*index), new.table(*index));
            let (Some(was), Some(is)) = (old.rows, new.rows) else { continue };
            mark_flips(changed, &was.present, &is.present);
            let stride = W::TABLES[*index].stride;
            let marked = if codec.first == Some(*index) { &mut *all } else { &mut *changed };
            mark_changed_rows(&old.bytes[..bits.len()], &new.bytes[..bits.len()], stride, marked);
        }
        all.combine(changed, |moved, changed| moved | changed);
    }

    fn project_entities(&self, world: &W, seen: &Mask, view: &mut W) {
        let (from, to) = (&world.entities().rows, &mut view.entities_mut().rows);
        if self.viewer == Viewer::Owners {
            // Free slots keep their generations, from which the owner predicts its next ids.
            for slot in 0..self.reach {
                to.set(slot, from.present.contains(slot), from.generations[slot]);
            }
        } else {
            to.present.combine(seen, |_, seen| seen);
            to.generations.fill(0);
            seen.iter().for_each(|slot| to.generations[slot] = from.generations[slot]);
        }
    }

    /// Puts back the bits that rounding took from entities which their viewers predict.
    fn restore_shared(&self, codec: &Codec<W>, world: &W, view: &mut W) {
        let slots = world.entities().slots();
        let markers = (0..W::TABLES.len()).filter(|&index| W::TABLES[index].predicted);
        for rows in markers.filter_map(|index| world.table(index).rows) {
            for slot in rows.present.iter() {
                if !codec.is_shared(view, slot) {
                    continue;
                }
                for known in codec.columns(self.viewer.audience(slots, slot)) {
                    let from = world.table(known.index).row(slot);
                    if let (Some(from), Some(to)) = (from, view.table_mut(known.index).row(slot)) {
                        known.leaves.iter().for_each(|leaf| leaf.write(to, leaf.read(from)));
                    }
                }
            }
        }
    }

    fn forget_hidden_references(&self, sight: &Sight, view: &mut W) {
        let slots = view.entities().slots();
        for filter in self.filters.iter().filter(|filter| !filter.references.is_empty()) {
            let (table, stride) = (view.table_mut(filter.index), W::TABLES[filter.index].stride);
            let mut forget = |slot: usize| {
                let row = &mut table.bytes[slot * stride..][..stride];
                for leaf in &filter.references {
                    let target = Entity::from_bits(leaf.read(row));
                    if !target.is_none() && !sight.sees(self.viewer.eyes(slots, Some(slot)), target)
                    {
                        leaf.write(row, 0);
                    }
                }
            };
            match table.rows {
                Some(rows) => rows.present.iter().for_each(forget),
                None => forget(0),
            }
        }
    }
}

impl Filter {
    /// Lets `leaves` of `row` pass. Rows come in ascending order.
    fn pass(&mut self, row: usize, stride: usize, leaves: &[Leaf], exact: bool) {
        self.rows.set(row, true);
        self.bits.resize((row + 1) * stride, 0);
        for leaf in leaves {
            // A choice has no precision, so it passes whole and stays valid.
            let kept = u32::MAX << if exact { 0 } else { leaf.shift };
            let len = usize::from(leaf.bytes);
            self.bits[row * stride + leaf.offset..][..len]
                .copy_from_slice(&kept.to_le_bytes()[..len]);
            if leaf.kind == Kind::Entity && self.references.iter().all(|l| l.offset != leaf.offset)
            {
                self.references.push(leaf.clone());
            }
        }
    }
}

//! Counts what a client holds and should not.

use core::marker::PhantomData;

use crate::{
    Entity, Game, Owner, Seat, World,
    schema::{Kind, Leaf},
    shape::Audience,
};

/// Checks a client's decoded world against the authority's. It shares no logic with the
/// [`Lens`](super::Lens), whose faults it is there to find.
pub struct Audit<G> {
    leaves: Vec<Vec<Leaf>>,
    of: PhantomData<fn(G)>,
}

impl<G: Game> Default for Audit<G> {
    fn default() -> Self {
        Self { leaves: Leaf::of_world::<G::World>(), of: PhantomData }
    }
}

impl<G: Game> Audit<G> {
    /// The entities, fields and references in `held`, on the slots for which `is_current`, that
    /// `seat` had no right to learn from `truth`.
    pub fn leaks(
        &self,
        game: &G,
        truth: &G::World,
        held: &G::World,
        seat: Seat,
        is_current: impl Fn(usize) -> bool,
    ) -> usize {
        let entities = truth.entities();
        let team = entities.slots().team_of(seat);
        let is_allied = |entity| entities.team(entity) == Some(team);
        let is_seen = |entity| {
            entities.contains(entity) && (is_allied(entity) || game.sees(truth, team, entity))
        };
        let in_row = |leaves: &[Leaf], row: &[u8], right: Audience| {
            let leaked = leaves.iter().filter(|leaf| {
                let value = leaf.read(row);
                let names_unseen = leaf.kind == Kind::Entity && !is_seen(Entity::from_bits(value));
                value != 0 && (leaf.traits.audience > right || names_unseen)
            });
            leaked.count()
        };

        let mut leaks = 0;
        for entity in held.entities().iter().filter(|entity| is_current(entity.slot())) {
            leaks += usize::from(!is_seen(entity));
            let right = match entities.owner(entity) {
                Owner::Seat(owner) if owner == seat => Audience::Owner,
                _ if is_allied(entity) => Audience::Team,
                _ => Audience::All,
            };
            for (index, leaves) in self.leaves.iter().enumerate() {
                leaks += held
                    .table(index)
                    .row(entity.slot())
                    .map_or(0, |row| in_row(leaves, row, right));
            }
        }
        for (index, leaves) in self.leaves.iter().enumerate() {
            if !G::World::TABLES[index].is_column {
                leaks += in_row(leaves, held.table(index).bytes, Audience::All);
            }
        }
        leaks
    }
}

//! What each team sees at one moment.

use crate::{Entity, Game, Slots, Team, World, entity::Rows, mask::Mask};

/// The answers of [`Game::sees`] for one world, kept after that world has moved on.
pub struct Sight {
    /// For each team, the slots that it owns.
    owned: Vec<Mask>,
    seen: Vec<Mask>,
    entities: Rows,
}

impl Sight {
    /// A sight in which nothing is seen.
    pub fn new(slots: Slots) -> Self {
        let owned_by =
            |team| Mask::from_fn(slots.len(), |slot| slots.side(slot) == Some(Team(team)));
        Self {
            owned: (0..slots.teams()).map(owned_by).collect(),
            seen: vec![Mask::new(slots.len()); slots.teams().into()],
            entities: Rows::new(slots.len()),
        }
    }

    /// Asks the game what each team sees of `world`.
    pub fn look<G: Game>(&mut self, game: &G, world: &G::World) {
        self.entities.copy_from(&world.entities().rows);
        let alive = &self.entities.present;
        for (team, (seen, owned)) in self.seen.iter_mut().zip(&self.owned).enumerate() {
            seen.combine(alive, |_, alive| alive);
            for slot in alive.without(owned) {
                seen.set(slot, game.sees(world, Team(team as u8), self.entities.entity(slot)));
            }
        }
    }

    /// Whether `team` saw `entity`. No team stands for a spectator, who sees all that lives.
    #[inline]
    pub fn sees(&self, team: Option<Team>, entity: Entity) -> bool {
        self.entities.contains(entity) && self.slots_seen(team).contains(entity.slot())
    }

    /// The slots that `team` saw.
    #[inline]
    pub fn slots_seen(&self, team: Option<Team>) -> &Mask {
        team.map_or(&self.entities.present, |team| &self.seen[usize::from(team.0)])
    }
}

//! Stats, abilities, status effects, displacement, vision and scripts, for any game.
//!
//! Heroes are content: a TOML file and a few lines of Rhai each, loaded into a [`Codex`]. A game
//! declares its world with [`world!`], and calls [`Combat`] from its step. That is all it takes for
//! every ability to be predicted and rolled back in every sync model.
//!
//! ```
//! # extern crate midlane_world as midlane;
//! # use midlane_combat::{self as combat, *};
//! # use midlane_content::{Files, Map};
//! # use midlane_math::{Angle, Vec2, fx};
//! # use midlane_world::*;
//! combat::world! {
//!     struct Ring {}
//! }
//!
//! struct Duel {
//!     codex: Codex,
//!     terrain: Terrain,
//! }
//!
//! impl Game for Duel {
//!     type World = Ring;
//!     type Input = Intent;
//!     type Event = ();
//!
//!     fn slots(&self, setup: &Setup) -> Slots {
//!         Slots::new(setup.seats()).with_teams(2).per_seat(SLOTS_PER_SEAT)
//!     }
//!
//!     fn setup(&self, ring: &mut Ring, step: &Step<Self>) {
//!         let mut combat = Combat::new(&self.codex, &self.terrain, step);
//!         for seat in step.seats() {
//!             let (kind, at) = (self.codex.heroes()[0], Vec2::from_ints(seat.0.into(), 0));
//!             combat.spawn_hero(ring, seat, kind, at, Angle::ZERO).expect("it has a slot");
//!         }
//!     }
//!
//!     fn step(&self, ring: &mut Ring, step: &Step<Self>) {
//!         let mut combat = Combat::new(&self.codex, &self.terrain, step);
//!         combat.act(ring);
//!         if step.is_authority() {
//!             combat.survey(ring);
//!             combat.resolve(ring);
//!         }
//!     }
//!
//!     fn sees(&self, ring: &Ring, team: Team, entity: Entity) -> bool {
//!         ring.is_seen_by(team, entity)
//!     }
//! }
//!
//! impl Rules for Duel {
//!     fn intent(input: &Intent) -> Intent {
//!         *input
//!     }
//! }
//!
//! let mut files = Files::new();
//! files.insert(
//!     "heroes/boxer.toml",
//!     r#"
//!     stats = { health = 100, speed = 5 }
//!     abilities = [{ name = "jab", aim = "direction", shape = "line", range_m = 2 }]
//!     "#,
//! )?;
//! files.insert("heroes/boxer.rhai", "fn jab_hit(me, target) { damage(target, 30); }")?;
//! let map = Map::parse("format = 1\nname = 'Ring'\nboundary = [[-9, -9], [9, -9], [0, 9]]")?;
//! let mesh = Terrain::outline(&map).bake(fx!(0.5))?;
//! let duel = Duel { codex: Codex::load(&files)?, terrain: Terrain::new(map, mesh) };
//!
//! let mut game = Simulation::new(duel, Setup::new(2)?);
//! let mut frame = Frame::<Intent>::new(2);
//! frame[Seat(0)].input.cast = Slot::First;
//! game.advance(&frame);
//! let ring: &Ring = game.world();
//! assert_eq!(ring.units[ring.entities.avatar(Seat(1))].health, 70);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

// The derives name the facade.
extern crate midlane_world as midlane;

mod aiming;
mod codex;
pub mod dojo;
mod effect;
mod event;
mod intent;
mod readiness;
mod script;
mod state;
mod stats;
mod terrain;
mod tick;

pub use codex::{Ability, Aiming, Class, Codex, Hint, Kind, KindDef, Shape, StatusDef, StatusId};
pub use effect::Force;
pub use event::{Event, Rules};
pub use intent::{Aim, Intent, Slot};
pub use readiness::Readiness;
pub use state::{
    Actor, Body, Caster, CombatWorld, Condition, Mark, Marks, Pose, SLOTS_PER_SEAT, Status, Thing,
    Unit, Vitals, Wall,
};
pub use stats::{Stat, Stats};
pub use terrain::{Barriers, Terrain};
pub use tick::{Combat, Fallen, Groups, Wound};

/// What the code of [`world!`] refers to. No promise of stability covers it.
#[doc(hidden)]
pub mod __world {
    pub use midlane_nav::Gates;
    pub use midlane_world::{Column, Entities, Entity, Owner, World, WorldError};

    pub use crate::state::{Ailing, Part, Past, Sight, Storage, Struck, View, ViewMut};
}

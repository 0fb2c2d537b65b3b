//! The kit's part of a game's world.

mod condition;
mod hero;
mod storage;
mod thing;
mod unit;

pub(crate) use condition::Course;
pub use condition::{Ailing, Condition, Status};
pub use hero::{Actor, Caster, Past, Pose, Vitals};
pub(crate) use hero::{Cast, MEMORY};
pub use storage::{CombatWorld, Part, Storage, View, ViewMut};
pub use thing::{Struck, Thing, Wall};
pub use unit::{Body, Mark, Marks, Sight, Unit};

/// The slots that each seat needs: its hero, and five things of his.
pub const SLOTS_PER_SEAT: u16 = 6;

/// Declares a game's world: `#[derive(World)]` on a struct that has the kit's fields before its own.
///
/// | field | has |
/// | --- | --- |
/// | `entities` | everything |
/// | `bodies` | a [`Body`] for everything that the kit spawns |
/// | `units` | a [`Unit`] for whatever can be hurt |
/// | `actors`, `vitals` | an [`Actor`] and [`Vitals`] for each hero |
/// | `casters`, `conditions` | a [`Caster`] and a [`Condition`] for each hero, sent only to his player |
/// | `things` | a [`Thing`] for whatever a hero has created |
/// | `walls` | a [`Wall`] for each thing that blocks the way |
/// | `gates` | which gates are closed; the game opens and closes them |
///
/// The world then implements [`CombatWorld`]. The crate's first page has an example.
#[macro_export]
macro_rules! world {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $(#[$attribute])*
        #[derive($crate::__world::World)]
        $visibility struct $name {
            /// Who is alive and, on a client, seen.
            pub entities: $crate::__world::Entities,
            /// Where everything is.
            pub bodies: $crate::__world::Column<$crate::Body>,
            /// Whatever can be hurt.
            #[state(unpredicted)]
            pub units: $crate::__world::Column<$crate::Unit>,
            /// What each hero is doing.
            #[state(avatars)]
            pub actors: $crate::__world::Column<$crate::Actor>,
            /// What each hero's health bar shows.
            #[state(avatars, unpredicted)]
            pub vitals: $crate::__world::Column<$crate::Vitals>,
            /// Each hero's mana and cooldowns.
            #[state(avatars, owner)]
            pub casters: $crate::__world::Column<$crate::Caster>,
            /// Each hero's statuses.
            #[state(avatars, owner)]
            pub conditions: $crate::__world::Column<$crate::Condition>,
            /// What heroes have created.
            #[state(capacity = slots.seats() as usize * $crate::SLOTS_PER_SEAT as usize)]
            pub things: $crate::__world::Column<$crate::Thing>,
            /// The things that block the way.
            #[state(capacity = slots.seats() as usize * $crate::SLOTS_PER_SEAT as usize)]
            pub walls: $crate::__world::Column<$crate::Wall>,
            /// Which gates are closed.
            #[state(unpredicted)]
            pub gates: $crate::__world::Gates,
            #[state(server)]
            combat_sights: $crate::__world::Column<$crate::__world::Sight>,
            #[state(avatars, server)]
            combat_pasts: $crate::__world::Column<$crate::__world::Past>,
            #[state(server, capacity = slots.seats() as usize * $crate::SLOTS_PER_SEAT as usize)]
            combat_struck: $crate::__world::Column<$crate::__world::Struck>,
            #[state(server)]
            combat_ailing: $crate::__world::Ailing,
            $($fields)*
        }

        const _: () = {
            use $crate::__world::{Entity, Owner, Part, Storage, View, ViewMut, World, WorldError};

            impl Storage for $name {
                #[inline]
                fn view(&self) -> View<'_> {
                    $crate::__borrow!(View, self,)
                }

                #[inline]
                fn view_mut(&mut self) -> ViewMut<'_> {
                    $crate::__borrow!(ViewMut, self, mut)
                }

                fn spawn_body(&mut self, owner: Owner, body: $crate::Body) -> Result<Entity, WorldError> {
                    World::spawn(self, owner, (body,))
                }

                fn attach(&mut self, entity: Entity, part: Part) -> Result<(), WorldError> {
                    part.insert_into(self, entity)
                }

                fn destroy(&mut self, entity: Entity) {
                    World::despawn(self, entity);
                }
            }
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __borrow {
    ($view:ident, $world:ident, $($mutable:tt)?) => {
        $view {
            entities: &$world.entities,
            gates: &$world.gates,
            bodies: &$($mutable)? $world.bodies,
            units: &$($mutable)? $world.units,
            actors: &$($mutable)? $world.actors,
            vitals: &$($mutable)? $world.vitals,
            casters: &$($mutable)? $world.casters,
            conditions: &$($mutable)? $world.conditions,
            things: &$($mutable)? $world.things,
            walls: &$($mutable)? $world.walls,
            sights: &$($mutable)? $world.combat_sights,
            pasts: &$($mutable)? $world.combat_pasts,
            struck: &$($mutable)? $world.combat_struck,
            ailing: &$($mutable)? $world.combat_ailing,
        }
    };
}

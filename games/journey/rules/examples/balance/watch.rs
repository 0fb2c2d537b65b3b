//! Looks for units that are stuck. The tests use it too.

use journey_rules::{Journey, Realm};
use midlane::{
    combat::{Class, CombatWorld},
    math::{Fx, Vec2, fx},
    nav::Filter,
    world::{Entity, Frame, Seat, Simulation, Stick},
};

/// A unit that should be walking is stuck if it has not left a circle of this radius in this time.
const RADIUS_M: Fx = fx!(1.5);
const PATIENCE_MS: u32 = 10_000;
/// A unit with an enemy this near may be standing to fight.
const FIGHT_M: Fx = fx!(9);
const LOOK_MS: u32 = 500;

/// For each slot, its unit, where it has been lingering, and for how long.
#[derive(Default)]
pub(crate) struct Watch(Vec<(Entity, Vec2, u32)>);

impl Watch {
    /// Call it after every tick. It describes a minion, or a hero with his stick tilted, who has
    /// no enemy near and gets nowhere, or any walker who is off the mesh.
    pub(crate) fn check(
        &mut self,
        game: &Simulation<Journey>,
        frame: &Frame<journey_rules::Input>,
    ) -> Result<(), String> {
        let (realm, journey, setup) = (game.world(), game.game(), game.setup());
        if !game.tick().0.is_multiple_of(LOOK_MS.div_ceil(setup.tick_ms())) {
            return Ok(());
        }
        self.0.resize(realm.entities.slots().len(), Default::default());
        let mesh = journey.arena(realm.score.contest).mesh();
        for (entity, unit) in realm.units.iter() {
            let (def, at) = (&journey.codex()[unit.kind], realm.bodies[entity].at);
            let should_walk = match def.class {
                Class::Hero => frame[Seat(entity.slot() as u8)].input.intent.stick != Stick::CENTRE,
                Class::Creature => realm.entities.team(entity).is_some(),
                _ => continue,
            };
            let (known, since, waited_ms) = &mut self.0[entity.slot()];
            let lingers = *known == entity && at.within(*since, RADIUS_M);
            if lingers && should_walk && realm.is_standing(entity) && !has_enemy_near(realm, entity)
            {
                *waited_ms += LOOK_MS;
            } else {
                (*known, *since, *waited_ms) = (entity, at, 0);
            }
            // A glide may cut a corner.
            let is_astray = !mesh.place(at, &Filter::new()).position.within(at, fx!(0.3));
            if is_astray || *waited_ms >= PATIENCE_MS {
                let fault = if is_astray { "off the mesh" } else { "stuck" };
                let (seed, tick) = (setup.seed(), game.tick());
                return Err(format!("seed {seed}, tick {tick}: {} is {fault} at {at:?}", def.name));
            }
        }
        Ok(())
    }
}

fn has_enemy_near(realm: &Realm, unit: Entity) -> bool {
    let (team, at) = (realm.entities.team(unit), realm.bodies[unit].at);
    let is_near = |other| realm.bodies[other].at.within(at, FIGHT_M);
    realm.units.iter().any(|(other, _)| {
        is_near(other) && realm.entities.team(other).is_some() && realm.is_prey_of(team, other)
    })
}

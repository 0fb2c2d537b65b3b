//! A place to test heroes: a game that is the kit and nothing else.
//!
//! ```
//! # use midlane_combat::{Slot, dojo::Dojo};
//! # use midlane_content::Files;
//! # use midlane_math::Vec2;
//! let mut files = Files::new();
//! files.insert(
//!     "heroes/frog.toml",
//!     r#"
//!     stats = { health = 100 }
//!     abilities = [{ name = "hop", aim = "point", range_m = 8 }]
//!     "#,
//! )?;
//! files.insert("heroes/frog.rhai", "fn hop_cast(me, aim) { blink(aim); }")?;
//!
//! let mut bout = Dojo::new(&files)?.with_hero("frog", Vec2::ZERO).begin();
//! let frog = bout.hero(0);
//! bout.cast(frog, Slot::First, Vec2::from_ints(8, 0)).run(100);
//! assert_eq!((bout.at(frog), bout.corrections(frog)), (Vec2::from_ints(8, 0), 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bout;
mod client;

use std::sync::Arc;

use midlane_content::{Errors, Files, Map, Polygon};
use midlane_math::{Angle, Fx, Vec2};
use midlane_world::{Entity, Game, Owner, Setup, Slots, Step, Tagged, Team, Tick, World};

pub use self::bout::Bout;
use crate::{
    Codex, Combat, CombatWorld, Event, Intent, Kind, Rules, SLOTS_PER_SEAT, Stats, Terrain,
};

crate::world! {
    /// The world of a [`Dojo`].
    pub struct Floor {}
}

/// Content, a map, and who stands where on it. Heroes join two teams in turn, and face east.
#[derive(Clone)]
pub struct Dojo {
    codex: Arc<Codex>,
    /// Loaded from the files that clients get.
    clients_codex: Arc<Codex>,
    terrain: Arc<Terrain>,
    heroes: Vec<(Kind, Vec2)>,
    units: Vec<(Owner, Kind, Vec2)>,
    level: u8,
}

impl Dojo {
    /// An empty square of 80 m about the origin.
    pub fn new(files: &Files) -> Result<Self, Errors> {
        let codex = Codex::load(files)?;
        let clients_codex = Codex::load(&codex.client_files(files))?.into();
        let corners = [(-40, -40), (40, -40), (40, 40), (-40, 40)];
        let square = Polygon::new(corners.map(|(x, y)| Vec2::from_ints(x, y)).into())?;
        let (terrain, heroes, units) = (bake(Map::new("Dojo", square)), Vec::new(), Vec::new());
        Ok(Self { codex: codex.into(), clients_codex, terrain, heroes, units, level: 1 })
    }

    /// On other ground. Panics if a hero could stand nowhere on it.
    pub fn with_map(self, map: Map) -> Self {
        Self { terrain: bake(map), ..self }
    }

    /// Gives the next seat this hero. Panics if there is none of the name.
    pub fn with_hero(mut self, name: &str, at: Vec2) -> Self {
        self.heroes.push((self.kind(name), at));
        self
    }

    /// Adds a unit of `units.toml`, which does nothing. Panics if there is none of the name.
    pub fn with_unit(mut self, name: &str, owner: impl Into<Owner>, at: Vec2) -> Self {
        self.units.push((owner.into(), self.kind(name), at));
        self
    }

    /// Starts every hero at this level.
    pub fn with_level(self, level: u8) -> Self {
        Self { level, ..self }
    }

    /// With its authority's scripts run from `codex`, which was loaded from the same files.
    #[doc(hidden)]
    pub fn with_codex(self, codex: Codex) -> Self {
        Self { codex: codex.into(), ..self }
    }

    /// Begins a bout with a seat for each hero. Panics if there is none.
    pub fn begin(self) -> Bout {
        let setup = Setup::new(self.heroes.len() as u32).expect("a bout needs a hero");
        self.begin_with(setup)
    }

    /// Begins a bout with a seed or a length of tick of one's own. `setup` has a seat for each hero.
    pub fn begin_with(self, setup: Setup) -> Bout {
        Bout::new(self, setup)
    }

    /// Its content.
    pub fn codex(&self) -> &Codex {
        &self.codex
    }

    /// Its ground.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    fn kind(&self, name: &str) -> Kind {
        self.codex.find(name).unwrap_or_else(|error| panic!("{error}"))
    }
}

fn bake(map: Map) -> Arc<Terrain> {
    let mesh = Terrain::outline(&map).bake(Fx::HALF).unwrap_or_else(|error| panic!("{error}"));
    Terrain::new(map, mesh).into()
}

impl Game for Dojo {
    type World = Floor;
    type Input = Intent;
    type Event = Tagged<Event>;

    fn slots(&self, setup: &Setup) -> Slots {
        let (seats, room) = (Slots::new(setup.seats()), self.units.len() as u16);
        seats.with_teams(2).per_seat(SLOTS_PER_SEAT).per_team(room).neutral(room)
    }

    fn setup(&self, floor: &mut Floor, step: &Step<Self>) {
        let mut combat = Combat::new(&self.codex, &self.terrain, step);
        for (seat, &(kind, at)) in step.seats().zip(&self.heroes) {
            let hero =
                combat.spawn_hero(floor, seat, kind, at, Angle::ZERO).expect("he has a slot");
            combat.equip(floor, hero, self.level, Stats::default());
            combat.restore_mana(floor, hero, u16::MAX);
        }
        for &(owner, kind, at) in &self.units {
            combat.spawn_unit(floor, owner, kind, at).expect("it has a slot");
        }
    }

    fn step(&self, floor: &mut Floor, step: &Step<Self>) {
        let mut combat = Combat::new(&self.codex, &self.terrain, step);
        combat.act(floor);
        if step.is_authority() {
            combat.survey(floor);
            combat.resolve(floor);
            for fallen in combat.fallen() {
                if !floor.actors.contains(fallen.unit) {
                    floor.despawn(fallen.unit);
                }
            }
        }
    }

    fn content_hash(&self) -> u64 {
        self.codex.hash()
    }

    fn sees(&self, floor: &Floor, team: Team, entity: Entity) -> bool {
        floor.is_seen_by(team, entity)
    }

    fn is_displaced(&self, floor: &Floor, entity: Entity, now: Tick) -> bool {
        floor.is_displaced(entity, now)
    }
}

impl Rules for Dojo {
    fn intent(input: &Intent) -> Intent {
        *input
    }

    fn event(event: Event) -> Option<Tagged<Event>> {
        Some(Tagged::new(event))
    }
}

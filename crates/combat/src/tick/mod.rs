//! One tick of combat.

mod blows;
mod cast;
mod deeds;
mod hero;
mod index;
mod strike;
mod things;
mod turn;
mod upkeep;
mod vision;

use core::cell::RefMut;

use midlane_math::{Angle, Circle, Vec2};
use midlane_nav::Search;
use midlane_world::{Entity, Owner, Seat, Step, WorldError};

use self::{blows::Blows, cast::Release, index::Index, strike::Touch, turn::Turn, vision::Vision};
pub use self::{
    blows::{Fallen, Wound},
    index::Groups,
};
use crate::{
    Actor, Body, Caster, Class, Codex, CombatWorld, Condition, Force, Kind, Marks, Rules, Stats,
    StatusId, Terrain, Unit, Vitals,
    effect::{Deed, Effect},
    script::Runner,
    state::{Part, Past, Sight, Struck},
};

/// The kit, for the length of one step.
///
/// A tick has two halves. In [`act`](Self::act), each hero and his things move by their own state,
/// their player's input and the map alone, so a client predicts them to the bit. The rest is the
/// authority's: [`survey`](Self::survey) decides what everything hits, the game adds blows of its
/// own, and [`resolve`](Self::resolve) lands them all at once.
pub struct Combat<'a> {
    turn: Turn<'a>,
    scratch: RefMut<'a, Scratch>,
}

/// Working memory. No tick reads what an earlier one left here.
#[derive(Default)]
struct Scratch {
    index: Index,
    vision: Vision,
    blows: Blows,
    runner: Runner,
    search: Option<Search>,
    /// The attacks and abilities that went off in `act`.
    releases: Vec<Release>,
    touches: Vec<Touch>,
    /// What `_hit` handlers asked of their own heroes, which waits until all blows have landed.
    afterwards: Vec<(Entity, Deed)>,
}

impl<'a> Combat<'a> {
    /// Begins a step, or a game's setup. It takes one of the step's types of scratch memory, so
    /// keep one `Combat` at a time.
    pub fn new<G: Rules>(codex: &'a Codex, terrain: &'a Terrain, step: &'a Step<'a, G>) -> Self {
        let mut scratch = step.scratch(Scratch::default);
        scratch.blows.clear();
        scratch.afterwards.clear();
        scratch.releases.clear();
        // A channel's pulse may share a tick with the cast that ends it.
        scratch.releases.reserve(usize::from(step.setup().seats()) * 2);
        Self { turn: Turn::new(codex, terrain, step), scratch }
    }

    /// Makes the hero of `seat`, which must be the seat's first entity, whole and at level one.
    pub fn spawn_hero(
        &mut self,
        world: &mut dyn CombatWorld,
        seat: Seat,
        kind: Kind,
        at: Vec2,
        facing: Angle,
    ) -> Result<Entity, WorldError> {
        let parts = [
            Part::Unit(Unit::new(kind, 0, Marks::NONE)),
            Part::Actor(Actor::default()),
            Part::Vitals(Vitals { level: 1, ..Vitals::default() }),
            Part::Caster(Caster::default()),
            Part::Condition(Condition::default()),
            Part::Sight(Sight::default()),
            Part::Past(Past::new(at)),
            Part::Struck(Struck::default()),
        ];
        let hero = spawn(world, seat.into(), at, parts)?;
        self.revive(world, hero, at, facing);
        Ok(hero)
    }

    /// Makes a unit that the game itself steers, at full health. Everyone always sees a structure;
    /// anything else is hidden until it is seen.
    pub fn spawn_unit(
        &mut self,
        world: &mut dyn CombatWorld,
        owner: impl Into<Owner>,
        kind: Kind,
        at: Vec2,
    ) -> Result<Entity, WorldError> {
        let def = &self.turn.codex[kind];
        let sight = (def.class != Class::Structure).then_some(Part::Sight(Sight::default()));
        spawn(world, owner.into(), at, [Part::Unit(def.unit())].into_iter().chain(sight))
    }

    /// Puts `hero` on his feet at `at`, with all his health and mana and no status. A client may
    /// predict this.
    pub fn revive(&mut self, world: &mut dyn CombatWorld, hero: Entity, at: Vec2, facing: Angle) {
        hero::revive(&mut world.view_mut(), &self.turn, hero, at, facing);
    }

    /// Puts `hero` on the ground nearest to `at`, where no rewound hit finds him in his old place.
    /// A client may predict this.
    pub fn teleport(&mut self, world: &mut dyn CombatWorld, hero: Entity, at: Vec2) {
        hero::teleport(&mut world.view_mut(), &self.turn, hero, at);
    }

    /// Sets the level of `hero` and the sum of what his items add. Health that he gains is filled.
    pub fn equip(&mut self, world: &mut dyn CombatWorld, hero: Entity, level: u8, bonus: Stats) {
        let mut view = world.view_mut();
        (view.vitals[hero].level, view.casters[hero].bonus) = (level.max(1), bonus);
        upkeep::show_hero(&mut view, &self.turn, hero);
    }

    /// Gives `hero` mana, up to his full amount.
    pub fn restore_mana(&mut self, world: &mut dyn CombatWorld, hero: Entity, amount: u16) {
        hero::restore_mana(&mut world.view_mut(), &self.turn, hero, amount);
    }

    /// The predicted half: every simulated hero casts and walks, and his things move.
    pub fn act(&mut self, world: &mut dyn CombatWorld) {
        // Taken first, so that a wall raised on this tick stops no one until the next, whatever
        // the order of the seats.
        let barriers = world.barriers(self.turn.now);
        hero::act(world, &self.turn, &mut self.scratch, &barriers);
        things::advance(world, &self.turn, &mut self.scratch, &barriers);
    }

    /// Opens the authority's half: notes where everything is, works out what each team sees, and
    /// queues what heroes, their things and statuses do to others.
    pub fn survey(&mut self, world: &mut dyn CombatWorld) {
        let (turn, scratch, view) = (&self.turn, &mut *self.scratch, &mut world.view_mut());
        let slots = view.entities.slots().len();
        scratch.blows.reserve(slots);
        scratch.touches.clear();
        scratch.touches.reserve(slots);

        upkeep::tend_creatures(view, turn);
        scratch.index.rebuild(&view.read(), turn);
        scratch.vision.update(view, turn, &mut scratch.index);
        upkeep::pulse(&view.read(), turn, &mut scratch.blows);
        strike::all(view, turn, scratch);
    }

    /// The entities of `groups` that `area` touched at the [survey](Self::survey).
    #[inline]
    pub fn within(&mut self, area: Circle, groups: Groups) -> impl Iterator<Item = Entity> + Clone {
        self.scratch.index.within(area, groups)
    }

    /// Of what [`within`](Self::within) finds, the nearest to the centre of `area`.
    #[inline]
    pub fn nearest(&mut self, area: Circle, groups: Groups) -> Option<Entity> {
        self.scratch.index.nearest(area, groups)
    }

    /// Queues damage, which armor and shields will lessen. `source` may be none.
    pub fn damage(&mut self, source: Entity, target: Entity, amount: u16) {
        self.queue(source, target, Effect::Damage(amount));
    }

    /// Queues healing. It emits no event.
    pub fn heal(&mut self, source: Entity, target: Entity, amount: u16) {
        self.queue(source, target, Effect::Heal { amount, is_shown: false });
    }

    /// Queues a status. It takes only on heroes and creatures.
    pub fn afflict(&mut self, source: Entity, target: Entity, status: StatusId, ms: u32) {
        self.queue(source, target, Effect::Status { id: status, ms, shield: 0 });
    }

    /// Queues a push `by` this far. It moves only heroes and creatures.
    pub fn knock_back(&mut self, source: Entity, target: Entity, by: Vec2, ms: u32) {
        self.queue(source, target, Effect::Shove { force: Force::KnockBack, by, ms });
    }

    /// The source, the target and the amount of all queued damage, for a rule that rescales some.
    pub fn wounds_mut(&mut self) -> impl Iterator<Item = (Entity, Entity, &mut u16)> {
        self.scratch.blows.damage_mut()
    }

    /// Ends the authority's half: lands all that was queued.
    pub fn resolve(&mut self, world: &mut dyn CombatWorld) {
        let (turn, scratch) = (&self.turn, &mut *self.scratch);
        scratch.blows.land(world, turn);
        deeds::perform_deferred(world, turn, scratch);
        upkeep::close(&mut world.view_mut(), turn);
    }

    /// The damage that [`resolve`](Self::resolve) dealt.
    pub fn wounds(&self) -> &[Wound] {
        &self.scratch.blows.wounds
    }

    /// Who fell in [`resolve`](Self::resolve). A hero is dead until the game revives him; any other
    /// unit is the game's to despawn. Summons are gone already, and are not listed.
    pub fn fallen(&self) -> &[Fallen] {
        &self.scratch.blows.fallen
    }

    fn queue(&mut self, source: Entity, target: Entity, effect: Effect) {
        self.scratch.blows.push(&self.turn, source, target, effect);
    }
}

/// On an error no entity is left behind.
fn spawn(
    world: &mut dyn CombatWorld,
    owner: Owner,
    at: Vec2,
    parts: impl IntoIterator<Item = Part>,
) -> Result<Entity, WorldError> {
    let entity = world.spawn_body(owner, Body { at })?;
    let attached = parts.into_iter().try_for_each(|part| world.attach(entity, part));
    attached.map(|()| entity).inspect_err(|_| world.destroy(entity))
}

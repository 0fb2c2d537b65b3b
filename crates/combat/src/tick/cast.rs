//! From a press to a release: the queue, the wind-up, the channel and the recovery.

use midlane_math::{Fx, Vec2, fx};
use midlane_world::{Entity, Timer};

use super::{Scratch, deeds, turn::Turn};
use crate::{
    Ability, Aiming, Barriers, Class, CombatWorld, Event, Intent, Mark, Pose, Slot,
    script::Handler,
    state::{Cast, View, ViewMut},
};

/// How long a press waits for its hero to be able.
const PATIENCE_MS: u32 = 400;
/// How long an attack or a cast shows a hero who is in brush.
const REVEAL_MS: u32 = 1200;
/// A target may be this far out of range, so that a client's rounded picture decides as the server.
const SLACK_M: Fx = fx!(0.5);

/// An attack or an ability that went off, or a channel that pulsed.
#[derive(Clone, Copy)]
pub(super) struct Release {
    pub(super) hero: Entity,
    pub(super) cast: Cast,
    /// Where it was aimed.
    pub(super) point: Vec2,
}

/// One hero's casting on one tick.
pub(super) struct Casting<'a, 'b> {
    pub(super) world: &'a mut dyn CombatWorld,
    pub(super) turn: &'a Turn<'b>,
    pub(super) scratch: &'a mut Scratch,
    pub(super) barriers: &'a Barriers,
    pub(super) hero: Entity,
}

impl<'b> Casting<'_, 'b> {
    /// Moves the hero on to the next phase if this one is over, or has been broken.
    pub(super) fn go_on(&mut self) {
        let (turn, hero, view) = (self.turn, self.hero, &mut self.world.view_mut());
        let (actor, condition) = (view.actors[hero], &view.conditions[hero]);
        let marks = condition.marks(turn.codex, turn.now);
        let is_dashing = actor.pose == Pose::Dashing && condition.course.lasts.is_running(turn.now);
        if marks.has(Mark::Displaced) || (is_dashing && !marks.stop_walking()) {
            return;
        }
        if marks.stop_acting() {
            return interrupt(view, turn, hero, Pose::Stunned);
        }
        if marks.has(Mark::Silenced) && actor.is_casting() {
            return interrupt(view, turn, hero, Pose::Free);
        }
        let (cast, left) = (view.casters[hero].cast, view.casters[hero].phase.ticks_left(turn.now));
        match (actor.pose, turn.codex.ability(view.units[hero].kind, actor.slot)) {
            (Pose::WindingUp, Some(ability)) if left == 0 => self.release(ability, cast),
            (Pose::Channelling, Some(ability)) if left == 0 => {
                self.enter(Pose::Recovering, cast.slot, turn.ticks(ability.recovery_ms));
            }
            (Pose::Channelling, Some(ability)) => {
                if ability.pulses.is_due(left, turn.tick_ms) {
                    self.fire(ability, cast, [&ability.handlers.pulse]);
                }
            }
            (Pose::WindingUp | Pose::Recovering, Some(_)) if left > 0 => {}
            _ => view.actors[hero].take(Pose::Free),
        }
    }

    /// Starts what the player asks for. An ability cuts an attack or a channel short, and waits a
    /// little for anything else; the latest press replaces one that waits. The attack yields to all.
    pub(super) fn obey(&mut self, intent: &Intent) {
        let (turn, hero) = (self.turn, self.hero);
        let caster = &self.world.view().casters[hero];
        let pressed = intent.cast.index().map(|_| Cast::ability(intent));
        let waiting = caster.patience.is_running(turn.now).then_some(caster.queued);
        if let Some(cast) = pressed.or(waiting) {
            let has_started = self.start(cast);
            let caster = &mut self.world.view_mut().casters[hero];
            if has_started && waiting.is_some() {
                caster.patience = Timer::OFF;
            } else if !has_started && pressed.is_some() {
                caster.patience = Timer::until(turn.now + turn.ticks(PATIENCE_MS));
                caster.queued = cast;
            }
        }
        if intent.attack && self.world.view().actors[hero].pose == Pose::Free {
            self.start(Cast::attack(intent));
        }
    }

    fn start(&mut self, mut cast: Cast) -> bool {
        let (turn, hero, view) = (self.turn, self.hero, &mut self.world.view_mut());
        let actor = view.actors[hero];
        let is_able = match actor.pose {
            Pose::Free => true,
            Pose::Recovering => actor.slot == Slot::Attack,
            Pose::Channelling => actor.slot != cast.slot,
            _ => false,
        };
        let is_ready = is_able && ready_cooldown_ms(&view.read(), turn, hero, cast.slot).is_some();
        let ability = turn.codex.ability(view.units[hero].kind, cast.slot).filter(|_| is_ready);
        let Some(ability) = ability else { return false };
        if ability.aim.is_at_unit() {
            let Some(target) = target_of(&view.read(), turn, hero, ability, cast.target) else {
                return false;
            };
            cast.target = target;
        }

        interrupt(view, turn, hero, Pose::Free);
        if ability.aim != Aiming::None {
            view.actors[hero].facing = cast.aim.angle();
        }
        // Each change is sent, so what is over within the tick is not written down.
        if ability.wind_up_ms > 0 || ability.channel_ms > 0 {
            view.casters[hero].cast = cast;
        }
        match ability.wind_up_ms {
            0 => self.release(ability, cast),
            ms => self.enter(Pose::WindingUp, cast.slot, turn.ticks(ms)),
        }
        true
    }

    /// Pays for the ability and sets it off. Until here, an interruption costs nothing.
    fn release(&mut self, ability: &'b Ability, cast: Cast) {
        let (turn, hero, view) = (self.turn, self.hero, &mut self.world.view_mut());
        let Some(cooldown_ms) = ready_cooldown_ms(&view.read(), turn, hero, cast.slot) else {
            return interrupt(view, turn, hero, Pose::Free);
        };
        let caster = &mut view.casters[hero];
        let owed = caster.cooldown(cast.slot).ticks_left(turn.now) + turn.ticks(cooldown_ms);
        caster.set_cooldown(cast.slot, Timer::until(turn.now + owed));
        caster.mana -= ability.cost;
        view.conditions[hero].statuses.retain(|status| !turn.codex[status.id].ends_on_cast);
        if let Some(past) = view.pasts.get_mut(hero) {
            past.revealed = Timer::until(turn.now + turn.ticks(REVEAL_MS));
        }
        turn.step.emit(hero, Event::Cast { slot: cast.slot });

        let handlers = &ability.handlers;
        if ability.channel_ms > 0 {
            self.enter(Pose::Channelling, cast.slot, ability.pulses.total_ticks(turn.tick_ms));
            self.fire(ability, cast, [&handlers.cast, &handlers.pulse]);
        } else {
            self.enter(Pose::Recovering, cast.slot, turn.ticks(ability.recovery_ms));
            self.fire(ability, cast, [&handlers.cast]);
        }
    }

    /// Runs predicted handlers, and has the authority look for hits. One that fails cancels the rest.
    fn fire<const N: usize>(
        &mut self,
        ability: &Ability,
        cast: Cast,
        handlers: [&Option<Handler>; N],
    ) {
        let Self { world, turn, scratch, barriers, hero } = self;
        let view = world.view();
        let reach_m = match ability.aim {
            Aiming::None => Fx::ZERO,
            Aiming::Point => ability.range_m * i32::from(cast.reach) / 255,
            Aiming::Direction | Aiming::Enemy | Aiming::Ally => ability.range_m,
        };
        let point = view.bodies[*hero].at + view.actors[*hero].facing.direction() * reach_m;
        let mut handlers = handlers.into_iter().flatten();
        if handlers.all(|it| deeds::run_own(*world, turn, scratch, barriers, it, *hero, point)) {
            scratch.releases.push(Release { hero: *hero, cast, point });
        }
    }

    fn enter(&mut self, pose: Pose, slot: Slot, ticks: u32) {
        let view = self.world.view_mut();
        (view.actors[self.hero].pose, view.actors[self.hero].slot) = (pose, slot);
        view.casters[self.hero].phase = Timer::until(self.turn.now + ticks);
    }
}

/// Puts `hero` in `pose`, and tells of the wind-up or the channel that this breaks.
pub(super) fn interrupt(view: &mut ViewMut, turn: &Turn, hero: Entity, pose: Pose) {
    let actor = &mut view.actors[hero];
    if actor.is_casting() {
        turn.step.emit(hero, Event::Interrupted { slot: actor.slot });
    }
    actor.take(pose);
}

fn ready_cooldown_ms(view: &View, turn: &Turn, hero: Entity, slot: Slot) -> Option<u32> {
    let readiness = turn.codex.readiness_in(view, hero, slot, turn.now, turn.tick_ms)?;
    readiness.is_ready.then_some(readiness.cooldown_ms)
}

/// Whom an ability that is aimed at a unit takes: `named` if it will do. An ability for an ally
/// that names no ally is the hero's own.
fn target_of(
    view: &View,
    turn: &Turn,
    hero: Entity,
    ability: &Ability,
    named: Entity,
) -> Option<Entity> {
    let side = view.entities.team(hero);
    let is_ally = view.is_standing(named) && view.entities.team(named) == side;
    let suits = match ability.aim {
        Aiming::Ally if !is_ally => return Some(hero),
        Aiming::Ally => view.actors.contains(named),
        _ => {
            view.is_prey_of(side, named)
                && turn.codex[view.units[named].kind].class != Class::Structure
        }
    };
    (suits && reaches(view, turn, hero, named, ability.range_m + SLACK_M)).then_some(named)
}

/// Whether `hero` saw the edge of `unit` within `range_m`, with no wall between them.
pub(super) fn reaches(view: &View, turn: &Turn, hero: Entity, unit: Entity, range_m: Fx) -> bool {
    let (at, body) = (view.bodies[hero].at, turn.body_as_seen(view, hero, unit));
    at.within(body.centre(), range_m + body.radius())
        && turn.terrain.is_clear(at, body.centre(), view.gates)
}

//! From the rules' events to what is seen and heard of them.

use journey_rules::{Event, EventKind};
use midlane::combat::CombatWorld;
use midlane::render::Burst;
use midlane::render::glam::Vec2;
use midlane::world::Entity;

use super::effects::Effect;
use super::{Actor, Role, Stage, spells};
use crate::moment::Moment;
use crate::palette::{FIRE, FOE, GOLD, MANA, PAPER, ROCK, SAND, SELF};
use crate::sounds::Cue;
use crate::space::{flat, raised};

impl Stage {
    pub(crate) fn handle_event(&mut self, moment: &Moment<'_>, source: Entity, event: Event) {
        if event.kind == EventKind::Razed
            && let Some(site) = moment.arena().sites().get(usize::from(event.amount))
        {
            return self.explode(flat(site.at));
        }
        let (Some(at), Some(actor)) = (moment.position(source), self.actors.get_mut(source)) else {
            return;
        };
        let (effects, chest, me) = (&mut self.effects, actor.chest(), moment.me());
        let is_mine =
            moment.seat.is_some() && [source, moment.realm.master(event.other)].contains(&me);
        match event.kind {
            EventKind::Cast => {
                let Some(ability) = moment.ability(source, event.slot) else { return };
                actor.heading = (moment.realm.actors.get(source))
                    .map_or(actor.heading, |hero| hero.facing.to_radians_f32());
                actor.strike();
                let hero = &moment.journey.codex()[actor.kind].name;
                let target = likely_target(moment, source, actor, ability.range_m.to_f32());
                spells::cast(effects, hero, ability, event.slot, actor, target);
                if source == me {
                    effects.note_my_blow(at, ability.range_m.max(ability.radius_m).to_f32());
                }
            }
            EventKind::Interrupted => effects.burst(chest, Burst::smoke(5, ROCK).radius(0.3)),
            EventKind::Blinked | EventKind::Recalled | EventKind::Respawn => {
                effects.play(Effect::Pillar { at, color: MANA });
                effects.play(Effect::Shockwave { at, radius_m: 2.0, color: PAPER });
            }
            EventKind::Hit => {
                effects.burst(chest, Burst::sparks(7, GOLD));
                effects.sound(Cue::Hit, at);
                if is_mine {
                    let color = if source == me { FOE.mix(PAPER, 0.2) } else { GOLD };
                    effects.number(chest, "", event.amount, color);
                }
            }
            EventKind::Healed => {
                effects.burst(chest, Burst::sparks(5, SELF).speed(2.5).lift(7.0).life(0.7));
                if is_mine {
                    effects.number(chest, "+", event.amount, SELF);
                }
            }
            EventKind::KnockedBack | EventKind::KnockedUp | EventKind::Pulled => {
                effects.burst(chest, Burst::sparks(14, PAPER).speed(10.0));
                if is_mine {
                    self.director.shake(at, 0.2);
                }
            }
            EventKind::Shot => {
                let Some(target) = moment.position(event.other) else { return };
                actor.strike();
                actor.heading = (target - at).to_angle();
                let look = &moment.journey.codex()[actor.kind].look;
                if actor.role.is_structure() || look == "turret" {
                    let color = if actor.role == Role::Summon { FIRE } else { actor.color };
                    effects.play(Effect::Bolt { from: chest, to: raised(target, 0.8), color });
                    effects.sound(Cue::Shot, at);
                }
            }
            EventKind::Slam => {
                let radius_m = f32::from(event.amount) / 100.0;
                actor.strike();
                effects.play(Effect::Quake { at, radius_m, color: ROCK });
                effects.play(Effect::Shockwave { at, radius_m, color: FIRE });
                effects.sound(Cue::Slam, at);
                self.director.shake(at, 0.3);
            }
            EventKind::LevelUp => {
                effects.play(Effect::Pillar { at, color: GOLD });
                effects.burst(
                    raised(at, 0.3),
                    Burst::sparks(18, GOLD).speed(4.0).lift(14.0).life(0.9),
                );
                if source == me {
                    effects.sound(Cue::LevelUp, at);
                }
            }
            EventKind::Bought if source == me => effects.sound(Cue::Coin, at),
            EventKind::Slain => {
                effects.play(Effect::Shockwave { at, radius_m: 3.0, color: actor.color });
                effects.burst(chest, Burst::smoke(14, PAPER.mix(actor.color, 0.3)).speed(4.0));
                effects.sound(Cue::Slam, at);
            }
            _ => {}
        }
    }

    /// Gold has no event. A sudden rise is a bounty, where a slow one is the wage.
    pub(super) fn count_gold(&mut self, moment: &Moment<'_>) {
        const LEAST_BOUNTY: u16 = 10;
        let gold = moment.realm.careers.get(moment.me()).map(|career| career.gold);
        let gained = core::mem::replace(&mut self.gold, gold).zip(gold);
        let gained = gained.map_or(0, |(before, now)| now.saturating_sub(before));
        if let Some(at) = moment.position(moment.me()).filter(|_| gained >= LEAST_BOUNTY) {
            self.effects.number(raised(at, 3.4), "+", gained, GOLD);
            self.effects.sound(Cue::Coin, at);
        }
    }

    fn explode(&mut self, at: Vec2) {
        self.effects.play(Effect::Shockwave { at, radius_m: 7.0, color: PAPER });
        for place in [0.5, 1.7, 2.9].map(|height| raised(at, height)) {
            self.effects.burst(place, Burst::smoke(14, SAND).radius(1.0).speed(7.0).life(1.5));
            self.effects.burst(place, Burst::sparks(20, GOLD).speed(14.0).life(1.0));
        }
        self.effects.sound(Cue::Crumble, at);
        self.director.shake(at, 0.45);
    }
}

/// A shot lands at once, and its event does not say on whom: it is drawn to whoever is most
/// squarely ahead.
fn likely_target(moment: &Moment<'_>, hero: Entity, actor: &Actor, range_m: f32) -> Option<Vec2> {
    let (realm, team) = (moment.realm, moment.realm.entities.team(hero));
    let foes = realm.units.iter().map(|(unit, _)| unit);
    let foes = foes.filter(|&unit| realm.entities.team(unit) != team && realm.is_standing(unit));
    let aside = |at: &Vec2| actor.facing().angle_to(*at - actor.at).abs();
    foes.filter_map(|unit| moment.position(unit))
        .filter(|at| at.distance(actor.at) < range_m + 2.0 && aside(at) < 0.35)
        .min_by(|a, b| aside(a).total_cmp(&aside(b)))
}

//! The match in three dimensions.

mod actors;
mod effects;
mod markers;
mod puppets;
pub(crate) mod survey;
mod terrain;

use core::f32::consts::FRAC_PI_2;

use journey_rules::{Event, EventKind, Journey, Kind, Pose};
use midlane::render::glam::{Vec2, Vec3, vec2, vec3};
use midlane::render::{Burst, Camera, Figure, Mesh, Scene};
use midlane::world::{Entity, Owner, Team};

pub(crate) use self::actors::{Actor, Actors};
use self::effects::{Effect, Effects};
pub(crate) use self::markers::draw_aim;
use self::puppets::{Puppets, orb};
use self::terrain::Terrain;
use crate::models::nature::boulder;
use crate::moment::Moment;
use crate::palette::{FOE, FOG, FRIEND, GOLD, PAPER, ROCK, SAND};
use crate::space::{easing, flat, raised, standing};

const CAMERA_DISTANCE_M: f32 = 25.5;

pub(crate) struct Stage {
    terrain: Terrain,
    puppets: Puppets,
    rubble: Mesh,
    pub(crate) actors: Actors,
    effects: Effects,
    /// What the camera looks at; none before a match's first frame.
    focus: Option<Vec2>,
    shake_m: f32,
}

impl Stage {
    pub(crate) fn new() -> Self {
        Self {
            terrain: Terrain::new(),
            puppets: Puppets::new(),
            rubble: Mesh::new(boulder(ROCK)),
            actors: Actors::default(),
            effects: Effects::default(),
            focus: None,
            shake_m: 0.0,
        }
    }

    /// Forgets the last match, and shows the Monkey King waiting by the river.
    pub(crate) fn draw_interlude(&mut self, scene: &mut Scene, journey: &Journey, time_s: f32) {
        (self.actors, self.effects, self.focus) = Default::default();
        let at = vec2(-7.5, -2.0);
        scene.set_camera(Camera::new(
            raised(at, 0.0) + vec3(3.5, 7.0, 12.0),
            raised(at, 1.2) + Vec3::X * 3.5,
        ));
        self.terrain.draw(scene, journey, 6, Team(0), time_s);
        let mut monkey = Actor::new(Kind::Hero, FRIEND, at, 1.0);
        monkey.heading = FRAC_PI_2 - 0.6;
        self.puppets.draw(scene, &monkey, None, time_s);
    }

    pub(crate) fn draw(&mut self, scene: &mut Scene, moment: &Moment<'_>) {
        self.actors.update(moment, &mut self.effects);
        self.aim_camera(scene, moment);
        self.terrain.draw(
            scene,
            moment.journey,
            moment.realm.seats(),
            moment.team(),
            moment.time_s,
        );
        self.draw_ruins(scene, moment);
        self.draw_fog(scene, moment);
        markers::draw_rings(scene, moment, &self.actors);
        for (entity, actor) in self.actors.iter(moment) {
            self.puppets.draw(scene, actor, self.staff_tip(moment, entity), moment.time_s);
            if matches!(actor.pose, Pose::Dashing | Pose::KnockedBack | Pose::Pulled) {
                let color = if actor.pose == Pose::Dashing { PAPER } else { SAND };
                let puffs = (moment.elapsed_s * 60.0).ceil() as u32;
                self.effects.burst(
                    raised(actor.at, 0.3),
                    Burst::smoke(puffs, color.alpha(0.7)).radius(0.35).speed(1.6).life(0.4),
                );
            }
        }
        // A hook can fly out of the fog that hides its thrower.
        for (hook, flight) in moment.realm.hooks.iter() {
            if let Some(tip) =
                moment.position(hook).filter(|_| self.actors.get(thrower(moment, hook)).is_none())
            {
                self.puppets.draw_reach(
                    scene,
                    tip - flat(flight.aim.angle().direction()) * 3.0,
                    tip,
                );
            }
        }
        self.effects.draw(scene, &self.puppets.minions.spear, moment.elapsed_s);
    }

    pub(crate) fn handle_event(&mut self, moment: &Moment<'_>, source: Entity, event: Event) {
        if event.kind == EventKind::Razed
            && let Some(site) = moment.arena().sites().get(usize::from(event.amount))
        {
            return self.explode(flat(site.at));
        }
        let (Some(at), Some(actor)) = (moment.position(source), self.actors.get_mut(source)) else {
            return;
        };
        let (effects, chest, color) = (&mut self.effects, raised(at, 1.2), actor.color);
        let is_mine = moment.seat.is_some() && [source, event.other].contains(&moment.me());
        match event.kind {
            EventKind::Swing => {
                let attack = &moment.journey.tuning().attack;
                let heading = moment
                    .realm
                    .heroes
                    .get(source)
                    .map_or(0.0, |hero| hero.facing.to_radians_f32());
                let (radius_m, half_arc) =
                    (attack.range_m.to_f32(), attack.half_arc.to_radians_f32());
                effects.play(Effect::Slash { at, heading, radius_m, half_arc });
            }
            EventKind::Dash => effects.play(Effect::Shockwave { at, radius_m: 1.8, color: PAPER }),
            EventKind::Hook => effects.burst(chest, Burst::sparks(6, GOLD)),
            EventKind::Hit => {
                effects.burst(chest, Burst::sparks(9, GOLD));
                if is_mine {
                    let color = if source == moment.me() { FOE.mix(PAPER, 0.2) } else { GOLD };
                    effects.play(Effect::Number { at: chest, amount: event.amount, color });
                }
            }
            EventKind::KnockedBack | EventKind::Pulled => {
                actor.puller = event.other;
                effects.burst(chest, Burst::sparks(16, PAPER).speed(10.0));
                effects.play(Effect::Shockwave { at, radius_m: 2.2, color: GOLD });
                if is_mine {
                    self.shake_m = 0.22;
                }
            }
            EventKind::Shot => {
                if let Some(target) = moment.position(event.other) {
                    effects.play(Effect::Bolt { from: orb(actor), to: raised(target, 0.8), color });
                }
            }
            EventKind::LevelUp | EventKind::Respawn => {
                effects.play(Effect::Shockwave { at, radius_m: 2.0, color: GOLD });
                effects.burst(
                    raised(at, 0.3),
                    Burst::sparks(22, GOLD).speed(4.0).lift(14.0).life(0.9),
                );
            }
            EventKind::Slain => {
                effects.play(Effect::Shockwave { at, radius_m: 3.0, color });
                effects.burst(chest, Burst::smoke(14, PAPER.mix(color, 0.3)).speed(4.0));
            }
            EventKind::Razed => {}
        }
    }

    fn explode(&mut self, at: Vec2) {
        self.effects.play(Effect::Shockwave { at, radius_m: 7.0, color: PAPER });
        for height in [0.5, 1.7, 2.9] {
            self.effects
                .burst(raised(at, height), Burst::smoke(14, SAND).radius(1.0).speed(7.0).life(1.5));
            self.effects.burst(raised(at, height), Burst::sparks(20, GOLD).speed(14.0).life(1.0));
        }
        if self.focus.is_some_and(|focus| focus.distance(at) < CAMERA_DISTANCE_M) {
            self.shake_m = 0.45;
        }
    }

    /// Follows the own hero; while he is dead, the nearest friend; at the end, the base that fell.
    fn aim_camera(&mut self, scene: &mut Scene, moment: &Moment<'_>) {
        let (realm, here) = (moment.realm, self.focus.unwrap_or_default());
        let mut bases = moment.arena().sites().iter().filter(|site| site.kind == Kind::Base);
        let fallen = realm.score.winner().and_then(|winner| bases.find(|base| base.team != winner));
        let watching =
            self.actors.get(moment.me()).is_none_or(|me| me.pose == Pose::Dead && me.pose_s > 1.5);
        let friends = realm
            .heroes
            .iter()
            .filter(|&(hero, _)| moment.is_friend(hero) && realm.is_standing(hero));
        let friend = friends
            .filter_map(|(hero, _)| moment.position(hero))
            .min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
        let (goal, rate_per_s) = match (fallen, friend) {
            (Some(base), _) => (flat(base.at), 3.0),
            (None, Some(friend)) if watching => (friend, 3.0),
            _ => (moment.position(moment.me()).unwrap_or(here), 12.0),
        };
        let focus =
            self.focus.map_or(goal, |focus| focus.lerp(goal, easing(rate_per_s, moment.elapsed_s)));
        self.focus = Some(focus);

        self.shake_m *= 1.0 - easing(9.0, moment.elapsed_s);
        let shake = Vec2::from_angle(moment.time_s * 70.0) * self.shake_m;
        // Lanes run across the screen, so an upright phone needs to stand further back.
        let distance_m =
            CAMERA_DISTANCE_M * if scene.size().x < scene.size().y { 1.25 } else { 1.0 };
        scene.set_camera(Camera::above(raised(focus + shake, 0.8), distance_m));
    }

    fn draw_fog(&self, scene: &mut Scene, moment: &Moment<'_>) {
        if moment.seat.is_none() || moment.realm.score.winner().is_some() {
            return;
        }
        scene.set_fog(FOG);
        for (entity, actor) in self.actors.iter(moment) {
            if moment.is_friend(entity) && actor.pose != Pose::Dead {
                let sight_m = moment.journey.tuning().sight_m(actor.kind).to_f32();
                scene.reveal(Figure::circle(actor.at, sight_m).blurred(1.8));
            }
        }
    }

    fn draw_ruins(&self, scene: &mut Scene, moment: &Moment<'_>) {
        for site in moment.arena().sites() {
            let (at, radius_m) =
                (flat(site.at), moment.journey.tuning().radius_m(site.kind).to_f32());
            let mut structures =
                self.actors.iter(moment).filter(|(_, actor)| actor.kind.is_structure());
            if structures.all(|(_, structure)| structure.at.distance(at) > radius_m) {
                for turn in [0.0, 2.1, 4.4] {
                    let stone = raised(at + Vec2::from_angle(turn) * radius_m * 0.45, 0.3);
                    let transform = standing(stone, turn, radius_m * (0.35 + turn * 0.05));
                    scene.mesh(&self.rubble, transform);
                }
            }
        }
    }

    /// The hook that a hero has thrown, or the victim that he is reeling in.
    fn staff_tip(&self, moment: &Moment<'_>, hero: Entity) -> Option<Vec2> {
        moment.realm.heroes.get(hero)?;
        let mut hooks = moment.realm.hooks.iter().map(|(hook, _)| hook);
        let mut heroes = moment.realm.heroes.iter().map(|(hero, _)| hero);
        let is_caught = |victim: &Actor| victim.pose == Pose::Pulled && victim.puller == hero;
        let end = hooks
            .find(|&hook| thrower(moment, hook) == hero)
            .or_else(|| heroes.find(|&victim| self.actors.get(victim).is_some_and(is_caught)));
        moment.position(end?)
    }
}

fn thrower(moment: &Moment<'_>, hook: Entity) -> Entity {
    match moment.realm.entities.owner(hook) {
        Owner::Seat(seat) => moment.realm.entities.avatar(seat),
        _ => Entity::NONE,
    }
}

#[cfg(test)]
mod tests {
    use midlane::render::{Quality, Renderer};
    use midlane::world::{Frame, Seat, Setup, Simulation};

    use super::*;

    /// The overlay is one more.
    #[test]
    #[ignore = "needs a GPU driver"]
    fn the_busiest_frame_of_a_ten_player_fight_takes_under_sixty_draw_calls() {
        let mut simulation = Simulation::<Journey>::new(Journey::new(), Setup::new(10).unwrap());
        let (mut frame, mut stage) = (Frame::new(10), Stage::new());
        let mut busiest = (0, Scene::new([1, 1], 1.0));
        for _ in 0..2500 {
            simulation.bots(&mut frame);
            simulation.advance(&frame);
            let (journey, realm, tick) =
                (&**simulation.game(), simulation.world(), simulation.tick());
            let moment = Moment {
                journey,
                realm,
                seat: Some(Seat(0)),
                tick,
                tick_s: 0.016,
                time_s: 0.0,
                elapsed_s: 0.016,
            };
            let mut scene = Scene::new([844, 390], 1.0);
            simulation
                .events()
                .iter()
                .for_each(|emitted| stage.handle_event(&moment, emitted.source, emitted.event));
            stage.draw(&mut scene, &moment);

            let near =
                |(_, actor): &(Entity, &Actor)| actor.at.distance(stage.focus.unwrap()) < 10.0;
            let crowd = stage.actors.iter(&moment).filter(near).count();
            if crowd > busiest.0 {
                busiest = (crowd, scene);
            }
        }
        let draw_calls = Renderer::capture(&busiest.1, Quality::Low).unwrap().1.draw_calls;
        println!("{} units, {draw_calls} draw calls", busiest.0);
        assert!(busiest.0 >= 12 && draw_calls < 60);
    }
}

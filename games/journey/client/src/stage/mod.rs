//! The match in three dimensions.

mod actors;
mod chunk;
pub(crate) mod climate;
mod director;
mod effects;
mod markers;
mod motion;
mod puppets;
mod reactions;
mod scenery;
mod showcase;
mod spells;
pub(crate) mod survey;
mod terrain;
mod things;

use midlane::combat::Pose;
use midlane::render::glam::Vec2;
use midlane::render::{Figure, Mesh, Scene};

pub(crate) use self::actors::{Actor, Actors, Role};
use self::director::Director;
use self::effects::Effects;
pub(crate) use self::markers::draw_aim;
use self::puppets::Puppets;
use self::terrain::Terrain;
use crate::models::nature::boulder;
use crate::moment::Moment;
use crate::palette::{FOG, ROCK};
use crate::sounds::Cue;
use crate::space::{easing, flat, raised, ramp, standing};

pub(crate) struct Stage {
    terrain: Terrain,
    puppets: Puppets,
    rubble: Mesh,
    pub(crate) actors: Actors,
    pub(crate) director: Director,
    effects: Effects,
    /// How far each of the map's gates has risen, from 0 to 1.
    gates: Vec<f32>,
    /// The own hero's, a frame ago.
    gold: Option<u16>,
}

impl Stage {
    pub(crate) fn new() -> Self {
        Self {
            terrain: Terrain::default(),
            puppets: Puppets::new(),
            rubble: Mesh::new(boulder(ROCK)).without_shadow(),
            actors: Actors::default(),
            director: Director::default(),
            effects: Effects::default(),
            gates: Vec::new(),
            gold: None,
        }
    }

    pub(crate) fn forget_match(&mut self) {
        (self.actors, self.director, self.effects, self.gates, self.gold) = Default::default();
    }

    pub(crate) fn draw(&mut self, scene: &mut Scene, moment: &Moment<'_>) {
        self.actors.update(moment, &mut self.effects);
        self.count_gold(moment);
        self.director.aim(scene, moment, &self.actors);
        let contest = moment.realm.score.contest;
        self.terrain.draw(scene, moment.journey, contest, moment.team(), moment.time_s);
        self.terrain.build_ahead(moment.journey);
        self.draw_ruins(scene, moment);
        self.draw_gates(scene, moment);
        self.draw_fog(scene, moment);
        things::draw(scene, moment, &self.puppets.props, &mut self.effects);
        markers::draw_rings(scene, moment, &self.actors);
        for (entity, _) in moment.realm.units.iter() {
            let Some(actor) = self.actors.get_mut(entity) else { continue };
            actor.height_m = self.puppets.draw(scene, moment, entity, actor);
            self.puppets.draw_marks(scene, actor, &mut self.effects, moment.time_s);
            if let Some(ability) = moment.ability(entity, actor.slot) {
                let hero = &moment.journey.codex()[actor.kind].name;
                spells::sustain(scene, hero, ability, actor, moment.time_s);
            }
        }
        self.effects.draw(scene, &self.puppets.props, moment.elapsed_s);
    }

    /// What has sounded since the last call, each with its loudness and how far to the right it is.
    pub(crate) fn take_sounds(&mut self) -> impl Iterator<Item = (Cue, f32, f32)> {
        let focus = self.director.focus();
        let heard = self.effects.sounds.drain(..).map(move |(cue, at)| {
            let loudness = ramp(22.0, 3.0, at.distance(focus));
            (cue, loudness, ((at - focus).x / 18.0).clamp(-1.0, 1.0))
        });
        heard.filter(|&(_, loudness, _)| loudness > 0.0)
    }

    fn draw_fog(&self, scene: &mut Scene, moment: &Moment<'_>) {
        if moment.seat.is_none() || moment.realm.score.winner().is_some() {
            return;
        }
        scene.set_fog(FOG);
        for (entity, actor) in self.actors.iter(moment) {
            if moment.is_friend(entity) && actor.pose != Pose::Dead {
                let sight_m = moment.journey.codex()[actor.kind].sight_m.to_f32();
                scene.reveal(Figure::circle(actor.at, sight_m).blurred(1.8));
            }
        }
    }

    fn draw_ruins(&self, scene: &mut Scene, moment: &Moment<'_>) {
        for site in moment.arena().sites() {
            let (at, radius_m) =
                (flat(site.at), moment.journey.codex()[site.kind].radius_m.to_f32());
            let mut actors = self.actors.iter(moment).map(|(_, actor)| actor);
            if !actors.any(|actor| actor.role.is_structure() && actor.at.distance(at) < radius_m) {
                for turn in [0.0, 2.1, 4.4] {
                    let stone = raised(at + Vec2::from_angle(turn) * radius_m * 0.45, 0.3);
                    scene
                        .mesh(&self.rubble, standing(stone, turn, radius_m * (0.35 + turn * 0.05)));
                }
            }
        }
    }

    /// A row of bars down the middle of each gate, which sinks into the ground as it opens.
    fn draw_gates(&mut self, scene: &mut Scene, moment: &Moment<'_>) {
        let gates = &moment.arena().map().gates;
        self.gates.resize(gates.len(), 1.0);
        for (index, (gate, risen)) in gates.iter().zip(&mut self.gates).enumerate() {
            let is_closed = moment.arena().is_closed(moment.realm, index);
            *risen += (f32::from(is_closed) - *risen) * easing(3.0, moment.elapsed_s);
            let corners = gate.area.points().iter().map(|&corner| flat(corner));
            let centre = corners.sum::<Vec2>() / gate.area.points().len() as f32;
            let sides = gate.area.edges().map(|(from, to)| flat(to - from));
            let span = sides.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec2::X);
            let count = span.length().round().max(1.0);
            for step in (0..count as u8).map(|bar| (f32::from(bar) + 0.5) / count - 0.5) {
                let foot = raised(centre + span * step, 2.35 * (*risen - 1.0));
                scene.mesh(&self.puppets.props.bars, standing(foot, span.to_angle(), 1.0));
            }
        }
    }
}

//! The news: who fell to whom, down the side, and what matters to all, across the top.

use std::collections::VecDeque;

use journey_rules::{Event, EventKind};
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Color, Figure, Scene, Text};
use midlane::world::{Seat, Team};

use crate::icons::{self, portraits, signs};
use crate::moment::Moment;
use crate::palette::{FOE, FRIEND, GOLD, INK, PAPER, SLATE};
use crate::space::ramp;
use crate::theme::medallion;

const MAX_KILLS: usize = 3;
const KILL_S: f32 = 7.0;
const BANNER_S: f32 = 3.0;
/// Kills this close together are a streak.
const STREAK_S: f32 = 10.0;

struct Kill {
    killer: Option<Seat>,
    victim: Seat,
    at_s: f32,
}

#[derive(Default)]
pub(super) struct Feed {
    /// Newest first.
    kills: VecDeque<Kill>,
    /// With its colour, and when it was raised.
    banner: Option<(&'static str, Color, f32)>,
}

impl Feed {
    /// Returns whether the event is worth a gong.
    pub(super) fn handle_event(&mut self, moment: &Moment<'_>, event: Event) -> bool {
        let (line, color) = match event.kind {
            EventKind::Kill => match self.note_kill(moment, event) {
                Some(line) => (line, GOLD),
                None => return false,
            },
            EventKind::Razed => match moment.arena().sites().get(usize::from(event.amount)) {
                Some(site) if site.is_base => return false,
                Some(site) if site.team == moment.team() => ("Your tower has fallen", FOE),
                _ => ("Enemy tower destroyed", FRIEND),
            },
            EventKind::BossSlain if Team(event.amount as u8) == moment.team() => {
                ("Your team has slain the demon", FRIEND)
            }
            EventKind::BossSlain => ("The enemy has slain the demon", FOE),
            EventKind::GateOpened => ("The gate opens", GOLD),
            _ => return false,
        };
        self.banner = Some((line, color, moment.time_s));
        true
    }

    fn note_kill(&mut self, moment: &Moment<'_>, event: Event) -> Option<&'static str> {
        let (killer, victim) = (event.killer(), event.victim());
        if victim.0 >= moment.setup.seats() || killer.is_some_and(|it| it.0 >= moment.setup.seats())
        {
            return None;
        }
        let is_recent =
            |kill: &&Kill| kill.killer == killer && moment.time_s - kill.at_s < STREAK_S;
        let streak = self.kills.iter().filter(is_recent).count();
        self.kills.truncate(MAX_KILLS - 1);
        self.kills.push_front(Kill { killer, victim, at_s: moment.time_s });
        let line = ["You have slain an enemy", "Double kill", "Triple kill"][streak.min(2)];
        (killer.is_some() && killer == moment.seat).then_some(line)
    }

    /// The kills hang from `right`, and the banner is around `centre`.
    pub(super) fn draw(&self, scene: &mut Scene, moment: &Moment<'_>, right: Vec2, centre: Vec2) {
        let fresh = self.kills.iter().take_while(|kill| moment.time_s - kill.at_s < KILL_S);
        for (row, kill) in (0u8..).map(f32::from).zip(fresh) {
            let age_s = moment.time_s - kill.at_s;
            let shown = ramp(0.0, 0.2, age_s) * ramp(KILL_S, KILL_S - 0.3, age_s);
            let at = right + vec2(-44.0 + 160.0 * (1.0 - shown), 28.0 * row);
            let is_loss = moment.team_of(kill.victim) == moment.team();
            let plate = Figure::rect(at, vec2(80.0, 20.0)).rounded(10.0);
            scene.figure(plate.color(if is_loss { FOE } else { FRIEND }.shade(0.55).alpha(0.9)));
            icons::draw(scene, signs::SWORDS, at, 11.0);
            for (seat, x) in [(kill.killer, -31.0), (Some(kill.victim), 31.0)] {
                let face =
                    seat.map_or((SLATE, signs::SKULL), |it| portraits::of(&moment.hero(it).name));
                let rim = seat.map_or(PAPER, |seat| moment.team_color(moment.team_of(seat)));
                medallion(scene, face, at + vec2(x, 0.0), 12.0, rim);
            }
        }
        if let Some((line, color, at_s)) = self.banner {
            let age_s = moment.time_s - at_s;
            draw_banner(
                scene,
                line,
                centre,
                color,
                ramp(0.0, 0.15, age_s) * ramp(BANNER_S, 2.6, age_s),
            );
        }
    }
}

/// A ribbon with pointed ends, `shown` from 0 to 1.
fn draw_banner(scene: &mut Scene, line: &str, centre: Vec2, color: Color, shown: f32) {
    if shown == 0.0 {
        return;
    }
    let text = Text::new(line, centre, 17.0).bold().color(PAPER.alpha(shown));
    let half = vec2((text.width() / 2.0 + 22.0) * (0.7 + 0.3 * shown), 0.0);
    let ribbon = Figure::rect(centre, vec2(2.0 * half.x, 30.0)).rounded(15.0);
    scene.figure(ribbon.gradient(color.shade(0.55).alpha(0.9 * shown), INK.alpha(0.9 * shown)));
    scene.figure(ribbon.stroke(1.2).color(color.alpha(shown)));
    for end in [half, -half] {
        let base = centre + end + end.normalize() * 4.0;
        scene.figure(
            Figure::arrow(base, base + end.normalize() * 46.0, 5.0).color(color.alpha(shown)),
        );
    }
    scene.text(text);
}

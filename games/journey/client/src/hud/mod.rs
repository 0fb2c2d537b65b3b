//! All that is drawn flat over the match.

mod bars;
mod minimap;
mod panel;
pub(crate) mod screens;

use core::time::Duration;
use std::collections::VecDeque;

use journey_rules::{Event, EventKind};
use midlane::client::Controls;
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Align, Color, Figure, Scene, Text};
use midlane::touch::Corner;
use midlane::world::Entity;

use self::minimap::Minimap;
use crate::moment::Moment;
use crate::palette::{FOE, FRIEND, GOLD, INK, PAPER, SELF};
use crate::space::ramp;
use crate::stage::Actors;

const MARGIN_PT: f32 = 10.0;
const MAX_NEWS: usize = 4;
const NEWS_S: f32 = 6.0;
const HINT_S: f32 = 14.0;

struct News {
    line: String,
    color: Color,
    since_s: f32,
}

/// It lasts for one match.
pub(crate) struct Hud {
    minimap: Minimap,
    news: VecDeque<News>,
    since_s: f32,
}

impl Hud {
    pub(crate) fn new(moment: &Moment<'_>) -> Self {
        Self { minimap: Minimap::new(moment), news: VecDeque::new(), since_s: moment.time_s }
    }

    pub(crate) fn handle_event(&mut self, moment: &Moment<'_>, source: Entity, event: Event) {
        let (line, is_ours) = match event.kind {
            EventKind::Slain => {
                let victim = moment.name(source).unwrap_or("An enemy");
                let line = match moment.name(event.other) {
                    Some(killer) if source == moment.me() => format!("{killer} defeated you"),
                    Some(killer) => format!("{killer} defeated {victim}"),
                    None => format!("{victim} fell"),
                };
                (line, moment.is_friend(source))
            }
            EventKind::Razed => {
                let Some(site) = moment.arena().sites().get(usize::from(event.amount)) else {
                    return;
                };
                let is_ours = site.team == moment.team();
                (
                    if is_ours { "Your tower fell" } else { "Enemy tower destroyed" }.to_owned(),
                    is_ours,
                )
            }
            _ => return,
        };
        self.news.truncate(MAX_NEWS - 1);
        self.news.push_front(News {
            line,
            color: if is_ours { FOE } else { FRIEND },
            since_s: moment.time_s,
        });
    }

    pub(crate) fn draw(
        &self,
        scene: &mut Scene,
        moment: &Moment<'_>,
        actors: &Actors,
        controls: &Controls,
        ping: Duration,
    ) {
        let corner =
            |corner| Vec2::from(<[f32; 2]>::from(controls.surface().screen().corner(corner)));
        let (size, top_left) = (scene.size(), corner(Corner::TopLeft) + MARGIN_PT);
        let top_right = corner(Corner::TopRight) + vec2(-MARGIN_PT, MARGIN_PT);
        let is_narrow = size.x < 640.0;

        bars::draw_overhead(scene, moment, actors);
        draw_peril(scene, moment, actors);
        self.minimap.draw(scene, moment, actors, top_left);
        let score_x = if is_narrow { top_right.x - 75.0 } else { size.x / 2.0 };
        draw_score(scene, moment, vec2(score_x, top_left.y + 16.0));
        let record = top_right + vec2(0.0, if is_narrow { 48.0 } else { 12.0 });
        draw_record(scene, moment, ping, record);
        self.draw_news(scene, moment, record + vec2(0.0, 30.0));
        if !is_narrow {
            bars::draw_own(
                scene,
                moment,
                actors,
                vec2(size.x / 2.0, corner(Corner::BottomLeft).y - 28.0),
            );
        }
        panel::draw(scene, moment, controls);
        let below_map = top_left.y + self.minimap.outer_size().y + 36.0;
        self.draw_hint(
            scene,
            moment,
            controls.is_touch(),
            vec2(size.x / 2.0, if is_narrow { below_map } else { top_left.y + 66.0 }),
        );
    }

    fn draw_news(&self, scene: &mut Scene, moment: &Moment<'_>, mut right: Vec2) {
        for news in self.news.iter().take_while(|news| moment.time_s - news.since_s < NEWS_S) {
            let opacity = ramp(NEWS_S, NEWS_S - 0.6, moment.time_s - news.since_s);
            let text =
                Text::new(&news.line, right - vec2(10.0, 0.0), 13.0).bold().align(Align::Right);
            let size = vec2(text.width() + 20.0, 22.0);
            let plate = Figure::rect(right - vec2(size.x / 2.0, 0.0), size).rounded(11.0);
            scene.figure(plate.color(news.color.shade(0.6).alpha(0.85 * opacity)));
            scene.text(text.color(PAPER.alpha(opacity)));
            right.y += 26.0;
        }
    }

    fn draw_hint(&self, scene: &mut Scene, moment: &Moment<'_>, is_touch: bool, centre: Vec2) {
        let opacity = ramp(HINT_S, HINT_S - 1.0, moment.time_s - self.since_s);
        if opacity == 0.0 || moment.seat.is_none() {
            return;
        }
        let goal = if moment.team().0 == 0 {
            "Push right and destroy the red temple"
        } else {
            "Push left and destroy the red temple"
        };
        let how = if is_touch {
            "Left thumb walks · Tap a skill, or drag it to aim"
        } else {
            "WASD walks · Mouse aims · Click strikes · E dashes · Q pulls"
        };
        let goal = Text::new(goal, centre - vec2(0.0, 9.0), 15.0).bold().color(GOLD.alpha(opacity));
        let how = Text::new(how, centre + vec2(0.0, 11.0), 13.0).color(PAPER.alpha(opacity));
        let size = vec2(goal.width().max(how.width()) + 30.0, 52.0);
        scene.figure(Figure::rect(centre, size).rounded(12.0).color(INK.alpha(0.72 * opacity)));
        scene.text(goal);
        scene.text(how);
    }
}

fn draw_score(scene: &mut Scene, moment: &Moment<'_>, centre: Vec2) {
    let plate = Figure::rect(centre, vec2(150.0, 32.0)).rounded(16.0);
    scene.figure(plate.color(INK.alpha(0.82)));
    scene.figure(plate.stroke(1.2).color(GOLD.alpha(0.55)));
    for (team, kills) in (0..).zip(moment.realm.score.kills) {
        let color = if team == moment.team().0 { FRIEND } else { FOE };
        let at = centre + vec2(if team == 0 { -48.0 } else { 48.0 }, 0.0);
        scene.text(Text::new(&kills.to_string(), at, 20.0).bold().color(color.mix(PAPER, 0.2)));
    }
    let seconds = (moment.tick.0 as f32 * moment.tick_s) as u32;
    scene.text(
        Text::new(&format!("{}:{:02}", seconds / 60, seconds % 60), centre, 14.0).color(PAPER),
    );
}

/// The own kills and deaths, and the round trip.
fn draw_record(scene: &mut Scene, moment: &Moment<'_>, ping: Duration, right: Vec2) {
    let ping_ms = ping.as_millis();
    let color = match ping_ms {
        0..100 => SELF,
        100..200 => GOLD,
        _ => FOE,
    };
    let (ping, career) = (format!("{ping_ms} ms"), moment.realm.careers.get(moment.me()));
    let record = career
        .map(|career| format!("K {}   D {}", career.kills, career.deaths))
        .unwrap_or_default();
    let centre = right - vec2(70.0, 0.0);
    scene.figure(Figure::rect(centre, vec2(140.0, 24.0)).rounded(12.0).color(INK.alpha(0.7)));
    scene.text(
        Text::new(&record, centre - vec2(59.0, 0.0), 12.0).bold().align(Align::Left).color(PAPER),
    );
    scene.text(Text::new(&ping, centre + vec2(59.0, 0.0), 12.0).align(Align::Right).color(color));
}

/// A red rim while the own hero is close to death, and the wait once he is dead.
fn draw_peril(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
    let (size, me) = (scene.size(), moment.me());
    let (Some(actor), Some(status)) = (actors.get(me), moment.realm.statuses.get(me)) else {
        return;
    };
    if !moment.realm.is_standing(me) {
        let wait = format!("Back in {}", moment.seconds_left(status.respawn).ceil().max(1.0));
        scene.figure(Figure::rect(size / 2.0, size + 2.0).color(INK.alpha(0.35)));
        scene.text(Text::new(&wait, size * vec2(0.5, 0.74), 28.0).bold().color(PAPER).outline(INK));
    } else if actor.health < 0.3 {
        let pulse = 0.4 + 0.12 * (moment.time_s * 6.0).sin();
        let rim = Figure::rect(size / 2.0, size + 120.0).rounded(130.0).stroke(70.0).blurred(45.0);
        scene.figure(rim.color(FOE.alpha(pulse)));
    }
}

//! All that is drawn flat over the match.

mod bars;
mod feed;
mod minimap;
mod panel;
pub(crate) mod result;
mod scoreboard;
mod shop;

use core::time::Duration;

use journey_rules::{Contest, Event, Item};
use midlane::client::{Key, Pad, Ui};
use midlane::combat::CombatWorld;
use midlane::render::glam::{Vec2, vec2};
use midlane::render::{Align, Figure, Rect, Scene, Text};
use midlane::touch::Surface;
use midlane::world::Team;

use self::feed::Feed;
use self::minimap::Minimap;
use crate::hands::Trade;
use crate::icons::{self, signs};
use crate::moment::{Moment, clock};
use crate::palette::{FOE, GOLD, INK, PAPER, SELF};
use crate::space::ramp;
use crate::stage::{Actors, Stage};
use crate::theme::{GAP_PT, dialog, from_left, left, plate, round_button, suggest_turning};
use crate::words;

const HINT_S: f32 = 12.0;

/// What can be opened over the match, which goes on behind it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sheet {
    Shop,
    Scoreboard,
    Settings,
}

/// It lasts for one match.
pub(crate) struct Hud {
    minimap: Minimap,
    feed: Feed,
    pub(crate) sheet: Option<Sheet>,
    /// The item that the shop describes.
    chosen: Item,
    /// The ground that a spectator's finger has taken hold of.
    grip: Option<Vec2>,
    /// It waits here for the next input.
    pub(crate) trade: Option<Trade>,
}

impl Hud {
    pub(crate) fn new(moment: &Moment<'_>) -> Self {
        Self {
            minimap: Minimap::new(moment),
            feed: Feed::default(),
            sheet: None,
            chosen: Item::NONE,
            grip: None,
            trade: None,
        }
    }

    /// Returns whether the event is announced.
    pub(crate) fn handle_event(&mut self, moment: &Moment<'_>, event: Event) -> bool {
        self.feed.handle_event(moment, event)
    }

    pub(crate) fn draw(
        &mut self,
        ui: &mut Ui,
        moment: &Moment<'_>,
        stage: &mut Stage,
        surface: &Surface,
        ping: Duration,
    ) {
        let room = ui.safe_area().shrunk(GAP_PT);
        let (top, right) = (vec2(room.centre().x, room.min().y), vec2(room.max().x, room.min().y));
        bars::draw_overhead(ui, moment, &stage.actors);
        draw_peril(ui, moment, &stage.actors);
        let is_spectator = moment.seat.is_none();
        let dragged = is_spectator.then(|| self.drag_view(ui, stage.director.focus())).flatten();
        let glance = self.minimap.draw(ui, moment, &stage.actors, room.min()).or(dragged);
        // A player's view springs back to his hero; a spectator's stays where he puts it.
        stage.director.glance = glance.or(stage.director.glance.filter(|_| is_spectator));
        draw_score(ui, moment, top + vec2(0.0, 15.0));
        draw_record(ui, moment, ping, right + vec2(-88.0, 17.0));
        self.feed.draw(ui, moment, right + vec2(0.0, 56.0), top + vec2(0.0, 60.0));
        self.draw_hint(ui, moment, top + vec2(0.0, 62.0));
        bars::draw_own(ui, moment, &stage.actors, vec2(top.x + 16.0, room.max().y - 22.0));
        panel::draw(ui, moment, surface);

        let purse = room.min() + vec2(0.0, self.minimap.outer_size().y + GAP_PT);
        if is_spectator
            && stage.director.glance.is_some()
            && ui.button(Rect::at(purse, vec2(130.0, 34.0)), "Follow the fight")
        {
            stage.director.glance = None;
        }
        let taps = [
            shop::draw_purse(ui, moment, purse, &mut self.trade),
            round_button(ui, right + vec2(-60.0, 17.0), signs::LIST, "Scoreboard"),
            round_button(ui, right + vec2(-18.0, 17.0), signs::GEAR, "Settings"),
        ];
        let sheets = [
            (Sheet::Shop, Key::Char('P'), Pad::North),
            (Sheet::Scoreboard, Key::Tab, Pad::Select),
            (self.sheet.unwrap_or(Sheet::Settings), Key::Escape, Pad::Start),
        ];
        for (is_tapped, (sheet, key, pad)) in taps.into_iter().zip(sheets) {
            if is_tapped || ui.is_typed(key) || ui.is_typed(Key::Pad(pad)) {
                self.sheet = Some(sheet).filter(|&sheet| self.sheet != Some(sheet));
            }
        }
    }

    /// The shop or the scoreboard, if one is open.
    pub(crate) fn draw_sheet(&mut self, ui: &mut Ui, moment: &Moment<'_>) {
        let is_closed = match self.sheet {
            Some(Sheet::Shop) => shop::draw(ui, moment, &mut self.chosen, &mut self.trade),
            Some(Sheet::Scoreboard) => {
                let size = vec2(730.0, scoreboard::height(moment) + 60.0);
                let (room, is_closed) = dialog(ui, &moment.arena().map().name, size);
                scoreboard::draw(ui, moment, room);
                is_closed
            }
            _ => false,
        };
        if is_closed {
            (self.sheet, self.chosen) = (None, Item::NONE);
        }
    }

    /// Where the camera must look to keep the same ground under a dragging finger.
    fn drag_view(&mut self, ui: &mut Ui, focus: Vec2) -> Option<Vec2> {
        let screen = ui.screen();
        let under = ui.sense(screen, "Field").held.map(|finger| ui.camera().ground_at(finger));
        self.grip = under.map(|under| self.grip.unwrap_or(under));
        Some(focus + self.grip? - under?)
    }

    fn draw_hint(&self, scene: &mut Ui, moment: &Moment<'_>, at: Vec2) {
        let shown_s = moment.seconds_played();
        let opacity = ramp(HINT_S, HINT_S - 1.0, shown_s);
        if opacity == 0.0 || moment.seat.is_none() {
            return;
        }
        let goal = words::goal(moment.realm.score.contest, moment.team() == Team(0));
        let controls = scene.controls();
        let how = match (controls.is_touch(), controls.surface().stick()) {
            (true, Some(_)) => "One thumb walks · Tap a skill, or drag it to aim",
            (true, None) => "Tap the ground to walk · Tap a skill, or drag it to aim",
            _ if controls.is_gamepad() => "The left stick walks · The right one aims · Y shops",
            _ => "WASD walks · The mouse aims and strikes · P shops",
        };
        let goal = Text::new(goal, at - vec2(0.0, 8.0), 14.0).bold().color(GOLD.alpha(opacity));
        let how = Text::new(how, at + vec2(0.0, 10.0), 12.0).color(PAPER.alpha(opacity));
        let size = vec2(goal.width().max(how.width()) + 28.0, 46.0);
        scene.figure(Figure::rect(at, size).rounded(10.0).color(INK.alpha(0.72 * opacity)));
        scene.text(goal);
        scene.text(how);
        suggest_turning(scene);
    }
}

/// The kills of each team, or the lives left in the dungeon, around the clock. Where time can
/// run out, the clock counts down.
fn draw_score(scene: &mut Scene, moment: &Moment<'_>, centre: Vec2) {
    let score = &moment.realm.score;
    plate(scene, Rect::around(centre, vec2(144.0, 30.0)), 15.0);
    let is_timed = matches!(score.contest, Contest::Dungeon | Contest::Raid);
    let seconds = if is_timed { moment.seconds_left(score.ends) } else { moment.seconds_played() };
    if score.contest == Contest::Dungeon {
        let lives = format!("Lives {}", score.lives);
        scene.text(Text::new(&lives, centre - vec2(29.0, 0.0), 14.0).bold().color(SELF));
        return scene.text(Text::new(&clock(seconds), centre + vec2(35.0, 0.0), 14.0).color(PAPER));
    }
    scene.text(Text::new(&clock(seconds), centre, 13.0).color(PAPER));
    for ((team, kills), x) in (0..).map(Team).zip(score.kills).zip([-46.0, 46.0]) {
        let color = moment.team_color(team).mix(PAPER, 0.2);
        scene.text(Text::new(&kills.to_string(), centre + vec2(x, 0.0), 19.0).bold().color(color));
    }
}

/// The own kills, deaths and assists, and the round trip.
fn draw_record(scene: &mut Scene, moment: &Moment<'_>, ping: Duration, right: Vec2) {
    let Some(line) = moment.seat.map(|seat| moment.realm.line(seat)) else { return };
    let rect = Rect::around(right - vec2(68.0, 0.0), vec2(136.0, 24.0));
    plate(scene, rect, 12.0);
    icons::draw(scene, signs::SWORDS, from_left(rect, [15.0, 0.0]), 10.0);
    let record = format!("{}/{}/{}", line.kills, line.deaths, line.assists);
    scene.text(left(&record, from_left(rect, [27.0, 0.0]), 12.0).bold());
    let color = match ping.as_millis() {
        0..100 => SELF,
        100..200 => GOLD,
        _ => FOE,
    };
    let ping = if ping.is_zero() { "local".into() } else { format!("{} ms", ping.as_millis()) };
    scene.text(Text::new(&ping, right - vec2(10.0, 0.0), 11.0).align(Align::Right).color(color));
}

/// A red rim while the own hero is close to death, and the wait once he is dead.
fn draw_peril(scene: &mut Scene, moment: &Moment<'_>, actors: &Actors) {
    let (size, me) = (scene.size(), moment.me());
    let (Some(actor), Some(comeback)) = (actors.get(me), moment.realm.returns.get(me)) else {
        return;
    };
    if !moment.realm.is_standing(me) {
        let wait = match moment.seconds_left(comeback.respawn).ceil() {
            0.0 => "You have fallen".to_owned(),
            seconds => format!("Back in {seconds}"),
        };
        scene.figure(Figure::rect(size / 2.0, size + 2.0).color(INK.alpha(0.35)));
        scene.text(Text::new(&wait, size * vec2(0.5, 0.72), 26.0).bold().color(PAPER).outline(INK));
    } else if actor.health < 0.3 {
        let pulse = 0.4 + 0.12 * (moment.time_s * 6.0).sin();
        let rim = Figure::rect(size / 2.0, size + 120.0).rounded(130.0).stroke(70.0).blurred(45.0);
        scene.figure(rim.color(FOE.alpha(pulse)));
    }
}

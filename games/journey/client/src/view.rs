//! Journey as the engine's window sees it.

use std::sync::Arc;

use journey_rules::{Contest, Input, Journey, Realm};
use midlane::client::{
    Bindings, Connection, Controls, CosmeticRng, Frame, Join, Settings, Theme, View,
};
use midlane::nav::Mesh;
use midlane::render::Span;
use midlane::render::glam::Vec2;
use midlane::world::{Seat, Setup};

use crate::hud::{Hud, Sheet, result};
use crate::menu::Menu;
use crate::moment::Moment;
use crate::preferences::{Preferences, QUALITIES};
use crate::sounds::{Cue, Sounds};
use crate::stage::{Stage, draw_aim};
use crate::{hands, theme};

/// What lasts for one match.
struct Match {
    /// It changes when content is swapped under the match.
    journey: Arc<Journey>,
    setup: Setup,
    names: Vec<Option<String>>,
    hud: Hud,
    /// For how long it has been over.
    over_s: f32,
}

pub(crate) struct JourneyView {
    menu: Menu,
    stage: Stage,
    playing: Option<Match>,
    /// The preferences that are in force; none before the first frame.
    applied: Option<Preferences>,
    sounds: Sounds,
    dice: CosmeticRng,
}

impl JourneyView {
    pub(crate) fn new(journey: Arc<Journey>, join: Join, settings: Settings) -> Self {
        Self {
            menu: Menu::new(journey, join, settings),
            stage: Stage::new(),
            playing: None,
            applied: None,
            sounds: Sounds::default(),
            dice: CosmeticRng::new(0),
        }
    }

    fn apply_preferences(&mut self, frame: &mut Frame<'_, Journey>) {
        if self.applied.as_ref() == Some(&self.menu.preferences) {
            return;
        }
        let now = self.menu.preferences.clone();
        let before = self.applied.replace(now.clone()).unwrap_or_else(|| now.clone());
        self.menu.save(&before);
        frame.speaker().set_volume(now.volume);
        frame.speaker().set_music_volume(now.music);
        if (before.is_left_handed, before.taps_to_move) != (now.is_left_handed, now.taps_to_move) {
            frame.set_bindings(hands::bindings(&now));
        }
        // Left at its default, the quality is whatever the window was opened with.
        if before.quality != now.quality || (before == now && now.quality != 0) {
            frame.set_quality(QUALITIES.get(now.quality).unwrap_or(&QUALITIES[0]).1);
        }
    }
}

fn moment<'a>(
    realm: &'a Realm,
    setup: &'a Setup,
    names: &'a [Option<String>],
    frame: &Frame<'a, Journey>,
) -> Moment<'a> {
    Moment {
        journey: frame.game(),
        realm,
        setup,
        seat: frame.seat(),
        names,
        tick: frame.tick(),
        time_s: frame.time_s(),
        elapsed_s: frame.elapsed_s(),
    }
}

impl View<Journey> for JourneyView {
    fn bindings(&self) -> Bindings {
        hands::bindings(&self.menu.preferences)
    }

    fn navmesh<'a>(&self, journey: &'a Journey, setup: &Setup) -> Option<&'a Mesh> {
        Some(journey.arena(Contest::of(setup)).mesh())
    }

    fn theme(&self) -> Theme {
        theme::theme()
    }

    fn zoom(&self, size_pt: Vec2) -> f32 {
        theme::zoom(size_pt)
    }

    fn input(&mut self, realm: &Realm, seat: Seat, controls: &mut Controls) -> Input {
        let Some(playing) = &mut self.playing else { return Input::default() };
        let trade = playing.hud.trade.take();
        hands::input(&playing.journey, realm, realm.entities.avatar(seat), controls, trade)
    }

    fn draw(&mut self, realm: &Realm, frame: &mut Frame<'_, Journey>) {
        let _span = Span::enter("stage");
        let Some(online) = frame.online() else { return };
        let (Some(&setup), journey) = (online.setup(), online.game().clone()) else { return };
        let names: Vec<_> =
            (0..setup.seats()).map(|it| online.name(Seat(it)).map(Into::into)).collect();
        let moment = moment(realm, &setup, &names, frame);
        if self.playing.as_ref().is_none_or(|playing| playing.setup != setup) {
            self.stage.forget_match();
            self.menu.enter_match();
            let (journey, hud) = (journey.clone(), Hud::new(&moment));
            self.playing = Some(Match { journey, setup, names: Vec::new(), hud, over_s: 0.0 });
        }
        let Some(playing) = &mut self.playing else { return };

        for notice in frame.events().iter().filter(|notice| notice.fate.is_first()) {
            self.stage.handle_event(&moment, notice.source, notice.event);
            if playing.hud.handle_event(&moment, notice.event) {
                frame.speaker().play(self.sounds.get(Cue::Gong));
            }
        }
        let controls = frame.controls();
        self.stage.draw(frame, &moment);
        draw_aim(frame, &moment, controls);
        for (cue, loudness, pan) in self.stage.take_sounds() {
            let sound = self.sounds.get(cue).volume(loudness).pan(pan);
            frame.speaker().play(&sound.pitch(self.dice.between(0.94, 1.06)));
        }
        (playing.journey, playing.names) = (journey, names);
    }

    fn draw_overlay(&mut self, realm: Option<&Realm>, frame: &mut Frame<'_, Journey>) {
        let _span = Span::enter("hud");
        self.apply_preferences(frame);
        let music = (self.menu.preferences.music > 0.0).then(|| self.sounds.music());
        frame.speaker().set_music(music);
        let has_failed = matches!(frame.connection(), Some(Connection::Failed(_)));
        let (Some(realm), Some(playing)) = (realm, &mut self.playing) else {
            if self.playing.take().is_some() {
                self.menu.leave_match();
            }
            return self.menu.draw(frame, &mut self.stage);
        };
        let moment = moment(realm, &playing.setup, &playing.names, frame);
        let is_replay = frame.online().is_some_and(|online| online.viewer().is_some());
        if has_failed {
            return self.menu.draw_failure(frame);
        }
        if frame.connection() == Some(Connection::Finished) && !is_replay {
            if playing.over_s == 0.0 {
                let cue = if frame.has_won() == Some(false) { Cue::Defeat } else { Cue::Victory };
                frame.speaker().play(self.sounds.get(cue));
            }
            playing.over_s += moment.elapsed_s.max(f32::EPSILON);
            return result::draw(frame, &moment, playing.over_s);
        }
        let (controls, round_trip) = (frame.controls(), frame.round_trip());
        playing.hud.draw(frame, &moment, &mut self.stage, controls.surface(), round_trip);
        playing.hud.draw_sheet(frame, &moment);
        if playing.hud.sheet == Some(Sheet::Settings) && self.menu.draw_settings(frame) {
            playing.hud.sheet = None;
        }
        frame.draw_connection();
    }
}

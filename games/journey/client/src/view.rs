//! Journey as the engine's window sees it.

use std::sync::Arc;

use journey_rules::{Input, Journey, Realm};
use midlane::client::{Bindings, Connection, Controls, Frame, View};
use midlane::world::Seat;

use crate::hands;
use crate::hud::{Hud, screens};
use crate::moment::Moment;
use crate::stage::{Stage, draw_aim};

pub(crate) struct JourneyView {
    journey: Arc<Journey>,
    stage: Stage,
    hud: Option<Hud>,
    /// For how long the match has been over.
    over_s: f32,
}

impl JourneyView {
    pub(crate) fn new(journey: Arc<Journey>) -> Self {
        Self { journey, stage: Stage::new(), hud: None, over_s: 0.0 }
    }
}

fn moment<'a>(realm: &'a Realm, frame: &Frame<'a, Journey>) -> Moment<'a> {
    Moment {
        journey: frame.game(),
        realm,
        seat: frame.seat(),
        tick: frame.tick(),
        tick_s: frame.tick_length().as_secs_f32(),
        time_s: frame.time_s(),
        elapsed_s: frame.elapsed_s(),
    }
}

impl View<Journey> for JourneyView {
    fn bindings(&self) -> Bindings {
        hands::bindings()
    }

    fn input(&mut self, realm: &Realm, seat: Seat, controls: &mut Controls) -> Input {
        hands::input(&self.journey, realm, realm.entities.avatar(seat), controls)
    }

    fn draw(&mut self, realm: &Realm, frame: &mut Frame<'_, Journey>) {
        let (moment, controls) = (moment(realm, frame), frame.controls());
        let hud = self.hud.get_or_insert_with(|| Hud::new(&moment));
        for notice in frame.events().iter().filter(|notice| notice.fate.is_first()) {
            self.stage.handle_event(&moment, notice.source, notice.event);
            hud.handle_event(&moment, notice.source, notice.event);
        }
        self.stage.draw(frame, &moment);
        draw_aim(frame, &moment, controls);
    }

    fn draw_overlay(&mut self, realm: Option<&Realm>, frame: &mut Frame<'_, Journey>) {
        let (Some(realm), Some(hud)) = (realm, &self.hud) else {
            (self.hud, self.over_s) = (None, 0.0);
            let time_s = frame.time_s();
            self.stage.draw_interlude(frame, &self.journey, time_s);
            frame.draw_connection();
            return screens::draw_title(frame);
        };
        let moment = moment(realm, frame);
        if frame.connection() == Some(Connection::Finished) {
            self.over_s += moment.elapsed_s;
            screens::draw_result(frame, &moment, self.over_s);
        } else {
            let (controls, round_trip) = (frame.controls(), frame.round_trip());
            hud.draw(frame, &moment, &self.stage.actors, controls, round_trip);
            frame.draw_stick();
            frame.draw_connection();
        }
    }
}

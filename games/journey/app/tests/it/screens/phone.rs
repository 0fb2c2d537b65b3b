//! Journey's whole client on a touch screen that is not there.

use std::sync::Arc;

use journey_rules::{Journey, Realm};
use midlane::client::{Connection, Join, Offscreen, Online, Settings, Window};
use midlane::render::glam::{Vec2, vec2};
use midlane::world::Entity;

use super::wait_until;

pub(super) const PHONE_PT: [u32; 2] = [844, 390];

pub(super) struct Phone(pub(super) Offscreen<Journey>);

impl Phone {
    pub(super) fn new(join: Join) -> Self {
        Self::with(Journey::new(), join, PHONE_PT, 1.0)
    }

    pub(super) fn with(journey: Journey, join: Join, size_pt: [u32; 2], density: f32) -> Self {
        let journey = Arc::new(journey);
        let view = journey_client::view(journey.clone(), join, Settings::in_memory());
        Self(Window::new("Journey", journey).offscreen(view, size_pt, density))
    }

    /// One that opens on a match, past the menu, as a link or a command has it do.
    pub(super) fn sent_to(join: Join) -> Self {
        let journey = Arc::new(Journey::new());
        let menu = join.clone().undecided();
        let view = journey_client::view(journey.clone(), menu, Settings::in_memory());
        let window = Window::new("Journey", journey.clone()).online(Online::new(journey, join));
        Self(window.offscreen(view, PHONE_PT, 1.0))
    }

    /// Runs frames until it holds.
    #[track_caller]
    pub(super) fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        wait_until(what, || {
            self.0.draw();
            holds(self)
        });
    }

    #[track_caller]
    pub(super) fn see(&mut self, label: &str) {
        self.until(&format!("{label} shows"), |phone| phone.0.find(label).is_some());
    }

    /// Taps each in turn, as soon as it shows.
    #[track_caller]
    pub(super) fn tap(&mut self, labels: &[&str]) {
        for label in labels {
            self.see(label);
            self.0.tap(label);
        }
    }

    /// Takes a name, and waits until the server knows the new guest by it.
    pub(super) fn sign_in(&mut self, name: &str) {
        self.tap(&["Settings", "Your name"]);
        self.0.type_text(&format!("{name}\n"));
        self.tap(&["Close"]);
        self.see(&format!("Signed in as {name}"));
    }

    /// The middle of one of the thumb's buttons: 0 attacks, and 1 to 4 are the skills.
    pub(super) fn button(&self, index: usize) -> Vec2 {
        let centre = self.0.controls().surface().buttons().nth(index).unwrap().centre;
        vec2(centre.x, centre.y)
    }

    pub(super) fn status(&self) -> Option<Connection> {
        self.0.online().map(Online::status)
    }

    pub(super) fn online(&self) -> &Online<Journey> {
        self.0.online().expect("a match has been started")
    }

    /// The world as the client has predicted it, and its hero there.
    pub(super) fn hero(&self) -> (&Realm, Entity) {
        let realm = self.online().world().expect("the match has begun");
        (realm, realm.entities.avatar(self.online().seat().expect("he has a seat")))
    }

    pub(super) fn hero_name(&self) -> &str {
        let (realm, hero) = self.hero();
        &self.online().game().codex()[realm.units[hero].kind].name
    }
}

//! Makes the live connection as bad as one likes.

use core::time::Duration;

use egui::{Slider, Ui};
use midlane_link::sim::Conditions;

/// What is added to the real link.
#[derive(Default)]
pub(super) struct Sliders {
    preset: Option<&'static str>,
    round_trip_ms: u32,
    jitter_ms: u32,
    loss_percent: u32,
    change: Option<Conditions>,
}

impl Sliders {
    pub(super) fn take_change(&mut self) -> Option<Conditions> {
        self.change.take()
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            if ui.button("as it is").clicked() {
                self.adopt(None, Conditions::default());
            }
            for &name in Conditions::PRESETS {
                if ui.selectable_label(self.preset == Some(name), name).clicked() {
                    self.adopt(Some(name), Conditions::preset(name).expect("it is listed"));
                }
            }
        });
        let sliders = [
            Slider::new(&mut self.round_trip_ms, 0..=600).text("more round trip, ms"),
            Slider::new(&mut self.jitter_ms, 0..=150).text("jitter, ± ms"),
            Slider::new(&mut self.loss_percent, 0..=100).text("loss each way, %"),
        ];
        if sliders.map(|slider| ui.add(slider).changed()).contains(&true) {
            let ms = |ms: u32| Duration::from_millis(ms.into());
            let link =
                Conditions::default().delay(ms(self.round_trip_ms) / 2).jitter(ms(self.jitter_ms));
            (self.preset, self.change) = (None, Some(link.loss_ppm(self.loss_percent * 10_000)));
        }
    }

    /// A preset has more to it than the sliders show: bursts, outages and a bandwidth.
    fn adopt(&mut self, preset: Option<&'static str>, conditions: Conditions) {
        let (delay, jitter, loss_ppm) = conditions.summary();
        *self = Self {
            preset,
            round_trip_ms: 2 * delay.as_millis() as u32,
            jitter_ms: jitter.as_millis() as u32,
            loss_percent: loss_ppm.div_ceil(10_000),
            change: Some(conditions),
        };
    }
}

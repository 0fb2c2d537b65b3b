//! The last twenty seconds of a session's measurements.

use core::time::Duration;
use std::collections::VecDeque;

use egui::{Color32, FontId, Rangef, Sense, Stroke, Ui, pos2, remap, vec2};
use midlane_sync::{Stats, internal::Insight};
use midlane_world::Setup;

const INTERVAL: Duration = Duration::from_millis(100);
const SAMPLES: usize = 200;
/// The time that a rate is taken over.
const RATE_WINDOW: Duration = Duration::from_secs(1);
const LINE: Color32 = Color32::from_rgb(120, 200, 255);

#[derive(Default)]
pub(super) struct Graphs(VecDeque<Sample>);

struct Sample {
    at: Duration,
    round_trip_ms: f32,
    input_buffer_ms: f32,
    dilation_percent: f32,
    /// Totals, of which the graphs show the rates.
    corrections: u64,
    bits: Vec<(&'static str, u64)>,
}

impl Graphs {
    pub(super) fn sample(
        &mut self,
        at: Duration,
        rtt: Duration,
        (stats, setup): (&Stats, &Setup),
        insight: &Insight,
    ) {
        if self.0.back().is_some_and(|last| at < last.at + INTERVAL) {
            return;
        }
        self.0.drain(..(self.0.len() + 1).saturating_sub(SAMPLES));
        let dilation = stats.frame.div_duration_f32(setup.tick_length()) - 1.0;
        self.0.push_back(Sample {
            at,
            round_trip_ms: rtt.as_secs_f32() * 1000.0,
            input_buffer_ms: stats.input_slack_ms as f32,
            dilation_percent: if stats.frame.is_zero() { 0.0 } else { dilation * 100.0 },
            corrections: stats.corrections + stats.rollbacks,
            bits: insight.bits.clone(),
        });
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        let values = |value: fn(&Sample) -> f32| self.0.iter().map(value).collect::<Vec<_>>();
        plot(ui, "round trip", "ms", 34.0, &values(|it| it.round_trip_ms));
        plot(ui, "input buffer", "ms", 34.0, &values(|it| it.input_buffer_ms));
        plot(ui, "frame dilation", "%", 34.0, &values(|it| it.dilation_percent));
        plot(ui, "corrections", "a second", 34.0, &self.rates(|it| it.corrections));
    }

    pub(super) fn show_bytes(&self, ui: &mut Ui) {
        let parts = self.0.back().map_or(&[][..], |last| &last.bits);
        if parts.is_empty() {
            ui.label("This model sends inputs, and no components.");
        }
        let mut largest: Vec<_> = (0..parts.len()).filter(|&part| parts[part].1 > 0).collect();
        largest.sort_by_key(|&part| core::cmp::Reverse(parts[part].1));
        for part in largest {
            let bytes = self.rates(|sample| sample.bits.get(part).map_or(0, |(_, bits)| bits / 8));
            plot(ui, parts[part].0, "B/s", 20.0, &bytes);
        }
    }

    fn rates(&self, total: impl Fn(&Sample) -> u64) -> Vec<f32> {
        let rate = |sample: &Sample| {
            let earlier = &self.0
                [self.0.partition_point(|it| it.at + RATE_WINDOW < sample.at).saturating_sub(1)];
            let span = (sample.at - earlier.at).max(RATE_WINDOW);
            total(sample).saturating_sub(total(earlier)) as f32 / span.as_secs_f32()
        };
        self.0.iter().map(rate).collect()
    }
}

/// The newest value is at the right edge, and zero is always in view.
fn plot(ui: &mut Ui, name: &str, unit: &str, height: f32, values: &[f32]) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    let (rect, inner) = (response.rect, response.rect.shrink(2.0));
    let range = values.iter().fold(Rangef::point(0.0), |range, &value| {
        Rangef::new(range.min.min(value), range.max.max(value))
    });
    let y = |value| remap(value, range.min..=range.max.max(1.0), inner.bottom()..=inner.top());
    painter.rect_filled(rect, 2, Color32::from_black_alpha(140));
    painter.hline(rect.x_range(), y(0.0), Stroke::new(1.0, Color32::from_gray(70)));
    let step = inner.width() / SAMPLES as f32;
    let points = values
        .iter()
        .rev()
        .zip(0..)
        .map(|(&value, age)| pos2(inner.right() - age as f32 * step, y(value)));
    painter.line(points.collect(), Stroke::new(1.0, LINE));
    let text =
        format!("{name}: {:.0} {unit} (most {:.0})", values.last().unwrap_or(&0.0), range.max);
    let label = painter.layout_no_wrap(text, FontId::proportional(12.0), Color32::WHITE);
    let corner = inner.left_top() + vec2(2.0, 0.0);
    painter.rect_filled(label.rect.translate(corner.to_vec2()), 2, Color32::from_black_alpha(190));
    painter.galley(corner, label, Color32::WHITE);
}

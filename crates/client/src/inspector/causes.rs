//! The fields behind corrections and desyncs.

use egui::{Color32, Ui};
use midlane_sync::internal::Insight;

pub(super) fn show(ui: &mut Ui, insight: &Insight, desync: Option<&str>) {
    match desync {
        Some(desync) => ui.colored_label(Color32::LIGHT_RED, desync),
        None => ui.label("No desync."),
    };
    if insight.corrections.is_empty() {
        ui.label("No correction since the inspector was opened.");
    }
    for (tick, fields) in &insight.corrections {
        ui.strong(format!("Tick {}: predicted, against what happened", tick.0));
        fields.iter().for_each(|field| _ = ui.label(field.to_string()));
    }
}

//! Every entity, and its fields in each of the three worlds.

use egui::{CollapsingHeader, Grid, RichText, ScrollArea, Ui};
use midlane_world::{Entity, World, internal::Inspector};

use super::WORLDS;

const LIST_HEIGHT_PT: f32 = 200.0;

pub(super) fn show<W: World>(
    ui: &mut Ui,
    schema: &Inspector<W>,
    worlds: [Option<&W>; 3],
    selected: &mut Option<Entity>,
) {
    let Some(newest) = worlds.into_iter().flatten().last() else { return };
    let all: Vec<_> = [Entity::NONE].into_iter().chain(newest.entities().iter()).collect();
    let row_height = ui.spacing().interact_size.y;
    let list = ScrollArea::vertical()
        .max_height(LIST_HEIGHT_PT)
        .min_scrolled_height(LIST_HEIGHT_PT)
        .auto_shrink([false, true]);
    list.show_rows(ui, row_height, all.len(), |ui, rows| {
        for &entity in &all[rows] {
            let title = match entity.is_none() {
                true => "the world's own fields".into(),
                false => format!("{entity:?}, of {}", newest.entities().owner(entity)),
            };
            ui.selectable_value(selected, Some(entity), title);
        }
    });
    let Some(entity) = *selected else { return };
    let columns = worlds.into_iter().zip(WORLDS);
    let columns: Vec<_> =
        columns.filter_map(|(world, it)| Some((schema.show(world?, entity), it))).collect();
    let components = schema.show(newest, entity);
    if components.is_empty() && !entity.is_none() {
        ui.label("It is gone, or out of sight.");
    }
    for (name, fields) in components {
        CollapsingHeader::new(name).default_open(fields.len() <= 6).show(ui, |ui| {
            Grid::new(name).striped(true).show(ui, |ui| {
                ui.label("");
                columns.iter().for_each(|(_, (world, color))| {
                    _ = ui.label(RichText::new(*world).color(*color))
                });
                ui.end_row();
                for (index, (path, _)) in fields.iter().enumerate() {
                    ui.label(*path);
                    for (shown, _) in &columns {
                        let fields = shown.iter().find(|(other, _)| *other == name);
                        ui.label(fields.map_or("none", |(_, fields)| &fields[index].1));
                    }
                    ui.end_row();
                }
            });
        });
    }
}

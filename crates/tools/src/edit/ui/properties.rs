//! The selected piece's fields.

use egui::{ComboBox, DragValue, Grid, Ui};
use midlane_content::{Property, PropertyKind, Thing};
use midlane_math::{Angle, Fx};

use crate::edit::{Editor, Layer, Piece};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(old) = editor.selection().cloned() else {
        ui.heading(&editor.map().name);
        ui.label("Nothing is selected. The boundary holds the map's name.");
        return;
    };
    let mut piece = old.clone();
    ui.heading(piece.title());
    Grid::new(("fields", editor.selected)).num_columns(2).show(ui, |ui| match &mut piece {
        Piece::Thing(thing) => fields(ui, editor, thing),
        Piece::Shape(shape) => {
            if shape.layer.is_named() || shape.layer == Layer::Boundary {
                row(ui, "name", |ui| _ = ui.text_edit_singleline(&mut shape.name));
            }
            row(ui, "corners", |ui| _ = ui.label(shape.points.len().to_string()));
        }
    });
    if piece != old {
        editor.change(|selected| *selected = piece);
    } else if !old.is(Layer::Boundary) && ui.button("Delete").clicked() {
        editor.delete();
    }
}

fn fields(ui: &mut Ui, editor: &Editor, thing: &mut Thing) {
    let declared = editor.legend.find(&thing.kind);
    row(ui, "at", |ui| {
        [&mut thing.at.x, &mut thing.at.y].into_iter().for_each(|it| number(ui, it))
    });
    row(ui, "facing", |ui| {
        let mut degrees = thing.facing.degrees().round_to_int();
        if ui.add(DragValue::new(&mut degrees).suffix("°")).changed() {
            thing.facing = Angle::from_degrees(Fx::from_int(degrees.rem_euclid(360)));
        }
    });
    if thing.team.is_some() || declared.is_some_and(|kind| kind.has_team) {
        row(ui, "team", |ui| {
            (0..2).for_each(|team| {
                _ = ui.selectable_value(&mut thing.team, Some(team), team.to_string())
            });
        });
    }
    let declared = declared.map_or(&[][..], |kind| &kind.properties);
    for (name, kind) in declared {
        let mut value = thing.properties.remove(name);
        row(ui, name, |ui| match (editor.choices(kind), &mut value) {
            (Some(names), value) => choice(ui, name, kind, names, value),
            (None, Some(value)) => plain(ui, Some(kind), value),
            (None, none) if ui.button("set").clicked() => {
                *none = editor.first_value(kind, thing.at)
            }
            (None, None) => {}
        });
        thing.properties.extend(value.map(|value| (name.clone(), value)));
    }
    // What the game does not declare is still the designer's.
    for (name, value) in &mut thing.properties {
        if declared.iter().all(|(known, _)| known != name) {
            row(ui, name, |ui| plain(ui, None, value));
        }
    }
}

fn row(ui: &mut Ui, label: &str, field: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(field);
    ui.end_row();
}

fn choice(
    ui: &mut Ui,
    id: &str,
    kind: &PropertyKind,
    names: Vec<String>,
    value: &mut Option<Property>,
) {
    let shown = if let Some(Property::Text(name)) = value { name.clone() } else { "none".into() };
    ComboBox::from_id_salt(id).selected_text(shown).show_ui(ui, |ui| {
        if *kind == PropertyKind::Gate {
            ui.selectable_value(value, None, "none");
        } else if *kind == PropertyKind::Model && names.is_empty() {
            ui.label("Put a .glb or .gltf file in the content folder.");
        }
        for name in names {
            ui.selectable_value(value, Some(Property::Text(name.clone())), name);
        }
    });
}

fn plain(ui: &mut Ui, kind: Option<&PropertyKind>, value: &mut Property) {
    match (value, kind) {
        (Property::Number(value), Some(PropertyKind::Whole(range))) => {
            let mut whole = value.round_to_int();
            let field =
                DragValue::new(&mut whole).range(range.clone()).clamp_existing_to_range(false);
            if ui.add(field.speed(0.05)).changed() {
                *value = Fx::from_int(whole);
            }
        }
        (Property::Number(value), _) => number(ui, value),
        (Property::Flag(flag), _) => _ = ui.checkbox(flag, ""),
        (Property::Text(text), _) => _ = ui.text_edit_singleline(text),
        _ => {}
    }
}

fn number(ui: &mut Ui, value: &mut Fx) {
    let mut shown = value.to_f64();
    if ui.add(DragValue::new(&mut shown).speed(0.05).max_decimals(2)).changed() {
        *value = Fx::from_f64(shown);
    }
}

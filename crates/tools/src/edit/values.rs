//! The values that a thing's properties may hold on this map.

use midlane_content::{Property, PropertyKind};
use midlane_math::{Fx, Vec2};

use super::draft::Draft;
use super::editor::Editor;
use super::mirror::named_layer;
use super::piece::{Layer, Piece};

impl Editor {
    /// The names that a property may hold; none if it is not a choice of names.
    pub(super) fn choices(&self, kind: &PropertyKind) -> Option<Vec<String>> {
        let is_model = |path: &&str| path.ends_with(".glb") || path.ends_with(".gltf");
        Some(match kind {
            PropertyKind::OneOf(names) => names.clone(),
            PropertyKind::Model => self.files.paths().filter(is_model).map(Into::into).collect(),
            _ => {
                self.settled().shapes(named_layer(kind)?).map(|shape| shape.name.clone()).collect()
            }
        })
    }

    pub(super) fn first_value(&self, kind: &PropertyKind, at: Vec2) -> Option<Property> {
        Some(match kind {
            PropertyKind::Flag => Property::Flag(false),
            PropertyKind::Number { usual } => Property::Number(*usual),
            PropertyKind::Whole(range) => Property::Number(Fx::from_int((*range.start()).into())),
            PropertyKind::Text => Property::Text(String::new()),
            PropertyKind::Lane => {
                let nearest =
                    self.settled().shapes(Layer::Lane).min_by_key(|it| it.nearest_edge(at));
                Property::Text(nearest?.name.clone())
            }
            PropertyKind::Gate => return None,
            _ => Property::Text(self.choices(kind)?.into_iter().next()?),
        })
    }

    /// Things keep the lane or the gate that they name.
    pub(super) fn follow_renaming(&self, draft: &mut Draft, index: usize) {
        let new = draft.pieces()[index].shape().map(|shape| shape.name.clone());
        let Some((old, new)) = self.settled().pieces()[index].shape().zip(new) else { return };
        for piece in draft.pieces_mut() {
            let Piece::Thing(thing) = piece else { continue };
            for (name, kind) in self.legend.find(&thing.kind).map_or(&[][..], |it| &it.properties) {
                if let Some(Property::Text(named)) = thing.properties.get_mut(name)
                    && (named_layer(kind), &*named) == (Some(old.layer), &old.name)
                {
                    named.clone_from(&new);
                }
            }
        }
    }
}

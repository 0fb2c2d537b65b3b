//! Keeps a map the same for both teams.

use midlane_content::{Legend, Property, PropertyKind, Thing};
use midlane_math::Vec2;

use super::draft::Draft;
use super::piece::{Layer, Piece, Shape};

/// How one team's side becomes the other's, about the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Turned by 180°.
    HalfTurn,
    /// Left for right.
    LeftRight,
    /// Across the diagonal on which `x = -y`.
    Diagonal,
}

impl Symmetry {
    /// Each, with what the editor calls it.
    pub const ALL: [(Self, &str); 3] = [
        (Self::HalfTurn, "half turn"),
        (Self::LeftRight, "left-right"),
        (Self::Diagonal, "diagonal"),
    ];

    pub(super) fn point(self, Vec2 { x, y }: Vec2) -> Vec2 {
        match self {
            Self::HalfTurn => Vec2::new(-x, -y),
            Self::LeftRight => Vec2::new(-x, y),
            Self::Diagonal => Vec2::new(-y, -x),
        }
    }

    /// The piece of the same sort that stands where the image of `piece` would. It may be `piece`.
    pub(super) fn twin(self, draft: &Draft, piece: &Piece) -> Option<usize> {
        draft.pieces().iter().position(|other| {
            (other.table(), other.points().len()) == (piece.table(), piece.points().len())
                && other.thing().map(|it| &it.kind) == piece.thing().map(|it| &it.kind)
                && piece.points().iter().all(|&point| other.points().contains(&self.point(point)))
        })
    }

    /// Gives the piece at `index` a twin, unless it has one.
    pub(super) fn complete(self, draft: &mut Draft, legend: &Legend, index: usize) {
        let piece = &draft.pieces()[index];
        if !piece.is(Layer::Boundary) && self.twin(draft, piece).is_none() {
            draft.add(self.image(draft, legend, piece, None));
        }
    }

    /// After the piece at `index` has changed from what it is in `before`, changes its twin alike.
    pub(super) fn follow(self, before: &Draft, draft: &mut Draft, legend: &Legend, index: usize) {
        let (old, new) = (&before.pieces()[index], draft.pieces()[index].clone());
        match self.twin(before, old) {
            Some(twin) if twin != index => {
                draft.pieces_mut()[twin] =
                    self.image(draft, legend, &new, Some(&before.pieces()[twin]));
            }
            // Its own twin: a corner that moves takes the opposite corner along.
            Some(_) if old.points().len() == new.points().len() => {
                let mut moves =
                    old.points().iter().zip(new.points()).filter(|(from, to)| from != to);
                if let (Some((&from, &to)), None) = (moves.next(), moves.next())
                    && self.point(from) != from
                    && let Some(opposite) =
                        old.points().iter().position(|&at| at == self.point(from))
                {
                    draft.pieces_mut()[index].points_mut()[opposite] = self.point(to);
                }
            }
            _ => {}
        }
    }

    /// What `piece` is to the other team. A shape keeps the name of the twin that it replaces.
    fn image(self, draft: &Draft, legend: &Legend, piece: &Piece, old: Option<&Piece>) -> Piece {
        match piece {
            Piece::Shape(Shape { layer, points, .. }) => {
                let mut points: Vec<_> = points.iter().map(|&point| self.point(point)).collect();
                // A lane runs from team 0's end.
                if *layer == Layer::Lane {
                    points.reverse();
                }
                let name = old.and_then(Piece::shape).map(|old| old.name.clone());
                let name = name.unwrap_or_else(|| draft.free_name(*layer));
                Piece::Shape(Shape { layer: *layer, name, points })
            }
            Piece::Thing(thing) => Piece::Thing(self.thing(draft, legend, thing.clone())),
        }
    }

    fn thing(self, draft: &Draft, legend: &Legend, mut thing: Thing) -> Thing {
        thing.at = self.point(thing.at);
        thing.facing = self.point(thing.facing.direction() * 1000).angle();
        thing.team = thing.team.map(|team| team ^ 1);
        for (name, kind) in legend.find(&thing.kind).map_or(&[][..], |kind| &kind.properties) {
            if let (Some(layer), Some(Property::Text(named))) =
                (named_layer(kind), thing.properties.get_mut(name))
                && let Some(shape) = draft.shapes(layer).find(|shape| shape.name == *named)
                && let Some(twin) = self.twin(draft, &Piece::Shape(shape.clone()))
                && let Some(twin) = draft.pieces()[twin].shape()
            {
                named.clone_from(&twin.name);
            }
        }
        thing
    }
}

/// The layer whose shapes a property names.
pub(super) fn named_layer(kind: &PropertyKind) -> Option<Layer> {
    match kind {
        PropertyKind::Lane => Some(Layer::Lane),
        PropertyKind::Gate => Some(Layer::Gate),
        _ => None,
    }
}

//! The navmesh of a map, and what it shows to be amiss.

use midlane_content::{Legend, Map};
use midlane_math::{Angle, Fx, Vec2, Vec3, fx};
use midlane_nav::{Filter, Gate, Gates, Mesh, Outline, Place, Polygon, Search};

use super::document::Version;
use super::piece::{Layer, Piece};

pub(super) struct Survey {
    /// None if the map leaves no ground.
    pub(super) mesh: Option<Mesh>,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Clone)]
pub(super) struct Warning {
    pub(super) text: String,
    /// The piece that it is about.
    pub(super) piece: Option<usize>,
}

impl Survey {
    pub(super) fn of(version: &Version, legend: &Legend) -> Self {
        match bake(&version.map, legend) {
            Ok(mesh) => {
                Self { warnings: inspect(version.draft.pieces(), legend, &mesh), mesh: Some(mesh) }
            }
            Err(cause) => {
                let text = format!("there is no navmesh: {cause}");
                Self { mesh: None, warnings: vec![Warning { text, piece: None }] }
            }
        }
    }
}

/// Every gate of `mesh`, closed.
pub(super) fn all_closed(mesh: &Mesh) -> Gates {
    let mut gates = Gates::OPEN;
    mesh.gates().for_each(|(gate, _)| gates.close(gate));
    gates
}

fn bake(map: &Map, legend: &Legend) -> Result<Mesh, midlane_nav::Error> {
    let mut outline = Outline::new(map.boundary.points());
    outline = map.walls.iter().fold(outline, |outline, wall| outline.wall(wall.points()));
    outline = map.gates.iter().fold(outline, |it, gate| it.gate(&gate.name, gate.area.points()));
    for thing in &map.things {
        if let Some(kind) = legend.find(&thing.kind).filter(|kind| kind.solid_m > Fx::ZERO) {
            let corner = |eighth: u16| Angle::from_raw(eighth << 13).direction() * kind.solid_m;
            outline = outline.wall(&Vec::from_iter((0..8).map(|eighth| thing.at + corner(eighth))));
        }
    }
    outline.bake(legend.clearance_m)
}

fn inspect(pieces: &[Piece], legend: &Legend, mesh: &Mesh) -> Vec<Warning> {
    let (open, mut search) = (Filter::new(), Search::new(mesh));
    let is_spawn = |piece: &Piece| {
        piece.thing().and_then(|thing| legend.find(&thing.kind)).is_some_and(|kind| kind.is_spawn)
    };
    let ground = |at: Vec2| mesh.nearest(at.at_height(Fx::ZERO), Vec3::splat(fx!(0.01)), &open);
    let spawns = || pieces.iter().filter(|piece| is_spawn(piece));
    // The spawn that most others can reach is taken to be where it should be.
    let places: Vec<_> = spawns().filter_map(|spawn| ground(spawn.points()[0])).collect();
    let mut reach = |from: Place, to: Place| mesh.reaches(from, to, &open, &mut search);
    let home = places.iter().rev().copied().max_by_key(|&from| {
        let lanes = pieces.iter().filter(|piece| piece.is(Layer::Lane)).flat_map(Piece::points);
        let others = places.iter().copied().chain(lanes.map(|&point| point.into()));
        others.filter(|&to| reach(from, to)).count()
    });

    let mut fault = |piece: &Piece| match piece {
        Piece::Thing(thing) if is_spawn(piece) => match ground(thing.at) {
            None => Some("is unreachable: no unit can stand there"),
            Some(place) => (!reach(home?, place)).then_some("is unreachable: walls cut it off"),
        },
        Piece::Shape(lane) if lane.layer == Layer::Lane => {
            let home = home?;
            lane.points.iter().any(|&point| !reach(home, point.into())).then_some("is cut by walls")
        }
        Piece::Shape(gate) if gate.layer == Layer::Gate => {
            let seals = mesh.gate(&gate.name).is_some_and(|gate| seals(mesh, gate));
            (!seals).then_some("seals nothing: with every gate closed, units walk round it")
        }
        _ => None,
    };
    let warnings = pieces.iter().enumerate().filter_map(|(index, piece)| {
        Some(Warning { text: format!("{} {}", piece.title(), fault(piece)?), piece: Some(index) })
    });
    warnings.collect()
}

/// Whether, with every gate closed, some ground beside `gate` is cut off from some other.
fn seals(mesh: &Mesh, gate: Gate) -> bool {
    let under = mesh.polygons().iter().filter(|polygon| polygon.gate() == Some(gate));
    let corners: Vec<_> = under.flat_map(Polygon::corners).collect();
    let mut beside = mesh.polygons().iter().zip(0..).filter_map(|(polygon, number)| {
        let touches = polygon.corners().iter().any(|corner| corners.contains(&corner));
        let count = polygon.corners().len() as i32;
        let centre = polygon.corners().iter().fold(Vec2::ZERO, |sum, it| sum + it.xz() / count);
        (touches && polygon.gate().is_none()).then(|| mesh.place_on(number, centre))?
    });
    let (gates, mut search) = (all_closed(mesh), Search::new(mesh));
    let closed = Filter::new().gates(&gates);
    beside
        .next()
        .is_some_and(|first| beside.any(|to| !mesh.reaches(first, to, &closed, &mut search)))
}

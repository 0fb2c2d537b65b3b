//! Questions that a designer asks of a map with the mouse.

use midlane_content::{Map, Polygon};
use midlane_math::{Angle, Fx, Vec2};
use midlane_nav::{Filter, Gates, Mesh, Search};

use super::survey::all_closed;

/// How many rays a field of view is drawn with.
const RAYS: u32 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Probe {
    Path,
    Ray,
    Sight,
}

/// A line to draw, and what it shows. A field of view's line is its rim.
pub(super) struct Reading {
    pub(super) points: Vec<Vec2>,
    pub(super) is_clear: bool,
    pub(super) text: String,
}

impl Probe {
    pub(super) fn read(
        self,
        map: &Map,
        mesh: &Mesh,
        is_shut: bool,
        [from, to]: [Vec2; 2],
    ) -> Reading {
        let gates = if is_shut { all_closed(mesh) } else { Gates::OPEN };
        let filter = Filter::new().gates(&gates);
        let start = mesh.place(from, &filter);
        let (points, is_clear, text) = match self {
            Self::Path => {
                let mut search = Search::new(mesh);
                let path = mesh.shortest_path(start, to.into(), &filter, &mut search);
                let turns = path.waypoints().iter().map(|turn| turn.position());
                let verdict = if path.is_complete() { "a path of" } else { "cut off after" };
                let text = format!("{verdict} {:.1} m", path.length().to_f32());
                ([start.position].into_iter().chain(turns).collect(), path.is_complete(), text)
            }
            Self::Ray => {
                let ray = mesh.raycast(start, to, &filter);
                let end = ray.place().position;
                let verdict = if ray.is_hit() { "a hit after" } else { "clear for" };
                let text = format!("{verdict} {:.1} m", start.position.distance(end).to_f32());
                (vec![start.position, end], !ray.is_hit(), text)
            }
            Self::Sight => {
                let radius_m = from.distance(to);
                let text = format!("in sight within {:.1} m", radius_m.to_f32());
                (sight(map, is_shut, from, radius_m), true, text)
            }
        };
        Reading { points, is_clear, text }
    }
}

/// Walls and closed gates stop the eye. Brush does not: it hides only those who stand in it.
fn sight(map: &Map, is_shut: bool, eye: Vec2, radius_m: Fx) -> Vec<Vec2> {
    let gates = map.gates.iter().filter(|_| is_shut).map(|gate| &gate.area);
    let screens = map.walls.iter().chain(gates).chain([&map.boundary]).flat_map(Polygon::edges);
    let ray = |number| {
        let reach = Angle::from_raw((number * (65_536 / RAYS)) as u16).direction() * radius_m;
        let cross = |a: Vec2, b: Vec2| a.cross_wide(b).raw() as f64;
        let shares = screens.clone().filter_map(|(from, to)| {
            let (offset, edge) = (from - eye, to - from);
            let [along, across] = [edge, reach].map(|it| cross(offset, it) / cross(reach, edge));
            (along >= 0.0 && (0.0..=1.0).contains(&across)).then_some(along)
        });
        eye + reach * Fx::from_f64(shares.fold(1.0, f64::min))
    };
    (0..RAYS).map(ray).collect()
}

//! From rows of queries to rows of answers.

use midlane_math::{Fx, Vec2, Vec3, fx};
use midlane_nav::{Filter, Gates, Mesh, Path, Place, Search};

use super::table::{Row, Rows, Table};

/// A point counts as on the mesh within this box, which is the one that RecastDemo uses.
const LOOK_UP: Vec3 = Vec3::from_ints(2, 4, 2);

type Lines = Result<Vec<String>, String>;

#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    mesh: &'a Mesh,
    filter: Filter<'a>,
}

/// The columns of one end of a query.
struct End {
    x: &'static str,
    height: &'static str,
    z: &'static str,
    polygon: &'static str,
}

const TRIP: [End; 2] = [
    End { x: "start_x", height: "start_y", z: "start_z", polygon: "start_poly" },
    End { x: "end_x", height: "end_y", z: "end_z", polygon: "end_poly" },
];

/// As Polyanya's scenarios name them, on a flat mesh.
const FLAT_TRIP: [End; 2] = [
    End { x: "start_x", height: "start_height", z: "start_y", polygon: "start_poly" },
    End { x: "goal_x", height: "goal_height", z: "goal_y", polygon: "goal_poly" },
];

impl End {
    fn position(&self, row: Row<'_>) -> Result<Vec2, String> {
        Ok(Vec2::new(row.coordinate(self.x)?, row.coordinate(self.z)?))
    }
}

fn trips(table: &Table) -> Result<(Rows, [End; 2]), String> {
    let rows = table.rows("start_x")?;
    let [start, end] = if rows.has("goal_x") && !rows.has("start_z") { FLAT_TRIP } else { TRIP };
    rows.require(&[start.z, end.x, end.z])?;
    Ok((rows, [start, end]))
}

fn lines(
    header: &str,
    rows: &Rows,
    answer: impl FnMut(Row<'_>) -> Result<String, String>,
) -> Lines {
    [Ok(header.to_owned())].into_iter().chain(rows.iter().map(answer)).collect()
}

impl<'a> Asker<'a> {
    pub(super) fn new(mesh: &'a Mesh, gates: &'a Gates) -> Self {
        Self { mesh, filter: Filter::new().gates(gates) }
    }

    pub(super) fn nearest(self, table: &Table) -> Lines {
        let rows = table.rows("x")?;
        rows.require(&["z", "half_x", "half_z"])?;
        lines("result,poly,near_x,near_y,near_z", &rows, |row| {
            let [x, y, z] = ["x", "y", "z"].map(|column| row.coordinate(column));
            let [a, b, c] =
                ["half_x", "half_y", "half_z"].map(|column| match row.length(column)? {
                    half @ 0.0.. => Ok(Fx::from_f64(half)),
                    half => {
                        Err(row.fault(format_args!("{column} is {half}, and cannot be negative")))
                    }
                });
            Ok(
                match self.mesh.nearest(Vec3::new(x?, y?, z?), Vec3::new(a?, b?, c?), &self.filter)
                {
                    Some(place) => {
                        format!("found,{},{}", self.mesh.polygon_at(place), self.xyz(place))
                    }
                    None => "none,,,,".to_owned(),
                },
            )
        })
    }

    pub(super) fn raycast(self, table: &Table) -> Lines {
        let (rows, [start, end]) = trips(table)?;
        lines("result,t,last_poly", &rows, |row| {
            let ray = self.mesh.raycast(self.start(row, &start)?, end.position(row)?, &self.filter);
            let polygon = self.mesh.polygon_at(ray.place());
            Ok(if ray.is_hit() {
                format!("hit,{},{polygon}", ray.fraction())
            } else {
                format!("clear,,{polygon}")
            })
        })
    }

    pub(super) fn step(self, table: &Table) -> Lines {
        let (rows, [start, end]) = trips(table)?;
        lines("reached_x,reached_y,reached_z,poly", &rows, |row| {
            let from = self.start(row, &start)?;
            let place = self.mesh.step(from, end.position(row)? - from.position, &self.filter);
            Ok(format!("{},{}", self.xyz(place), self.mesh.polygon_at(place)))
        })
    }

    pub(super) fn path(self, table: &Table, shortest: bool) -> Lines {
        let mut lines = vec!["result,length_xz,reached_x,reached_y,reached_z".to_owned()];
        self.each_path(table, shortest, |path, is_complete| {
            let result = if is_complete { "complete" } else { "partial" };
            // Summed here, since a winding path can be longer than an `Fx` holds.
            let legs = path.waypoints().windows(2).map(|leg| leg[1].position() - leg[0].position());
            let length = legs.fold(0.0, |sum, leg| sum + leg.x.to_f64().hypot(leg.y.to_f64()));
            lines.push(format!("{result},{length:.4},{}", self.xyz(path.end())));
        })?;
        Ok(lines)
    }

    /// Calls `found` with each row's path, and whether it gets to the row's end.
    pub(super) fn each_path(
        self,
        table: &Table,
        shortest: bool,
        mut found: impl FnMut(Path<'_>, bool),
    ) -> Result<(), String> {
        let (rows, [start, end]) = trips(table)?;
        let (find, mut search) =
            (if shortest { Mesh::shortest_path } else { Mesh::path }, Search::new(self.mesh));
        for row in rows.iter() {
            let (from, (to, is_on_mesh)) = (self.start(row, &start)?, self.place(row, &end)?);
            let path = find(self.mesh, from, to, &self.filter, &mut search);
            found(path, path.is_complete() && is_on_mesh);
        }
        Ok(())
    }

    fn start(self, row: Row<'_>, start: &End) -> Result<Place, String> {
        let (place, is_on_mesh) = self.place(row, start)?;
        if !is_on_mesh {
            let moved =
                format_args!("the start is off the mesh, so it is taken as {}", self.xyz(place));
            eprintln!("warning: {}", row.fault(moved));
        }
        Ok(place)
    }

    /// The place nearest to one end of a query, and whether the end counts as being there.
    fn place(self, row: Row<'_>, end: &End) -> Result<(Place, bool), String> {
        let (position, mesh) = (end.position(row)?, self.mesh);
        let point = position.at_height(row.coordinate(end.height)?);
        if let Some(number) = row.number(end.polygon)? {
            let (column, last) = (end.polygon, mesh.polygons().len() - 1);
            let place = mesh
                .place_on(number as u32, position)
                .filter(|_| f64::from(number as u32) == number);
            let place = place.ok_or_else(|| {
                row.fault(format_args!("{column} is {number}; the polygons are 0 to {last}"))
            })?;
            return match place.position.distance(position) {
                gap if gap <= LOOK_UP.x => Ok((place, true)),
                gap => Err(row.fault(format_args!(
                    "{column} is {number}, but that is {gap} m from the point"
                ))),
            };
        }
        // Without a height, ground straight above or below is meant, however far.
        let column =
            row.number(end.height)?.is_none().then_some(Vec3::new(Fx::ZERO, Fx::MAX, Fx::ZERO));
        let find = |filter: Filter<'_>| {
            let near = column
                .into_iter()
                .chain([LOOK_UP])
                .find_map(|half| mesh.nearest(point, half, &filter));
            near.map(|place| (place, place.position.at_height(mesh.height(place)).distance(point)))
        };
        // A point on the very edge of a closed polygon is outside it.
        Ok(match (find(self.filter), find(Filter::new())) {
            (Some((open, gap)), Some((_, least))) if gap <= least + fx!(0.001) => (open, true),
            (_, Some((any, _))) => (any, true),
            (_, None) => {
                let anywhere = mesh.nearest(point, Vec3::splat(Fx::MAX), &self.filter);
                (anywhere.unwrap_or(position.into()), false)
            }
        })
    }

    fn xyz(self, place: Place) -> String {
        format!("{},{},{}", place.position.x, self.mesh.height(place), place.position.y)
    }
}

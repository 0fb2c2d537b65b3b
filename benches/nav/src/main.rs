//! Navigation queries beside Detour and polyanya, and a crowd beside landmass.
//!
//! Before a case is timed, both sides run it once and must agree on how it came out.

mod data;
mod detour;

use std::hint::black_box;
use std::process::{Command, Stdio};

use detour::{Case, Detour, Query};
use harness::{Race, Report, Unit};
use midlane_math::{Fx, Vec2, Vec3};
use midlane_nav::{Filter, Mesh, Place, Search};

const TRIP: [&str; 7] = ["start_x", "start_y", "start_z", "end_x", "end_y", "end_z", "start_poly"];

fn main() {
    let mut report = Report::from_args();
    let levels = ["nav_test", "dungeon"].map(Level::load);
    nearest(&mut report, &levels);
    short_moves(&mut report, &levels);
    path(&mut report, &levels);
    if report.wants("shortest") {
        shortest(&mut report);
    }
    if report.wants("crowd-1k") {
        crowd(&mut report);
    }
    report.print();
}

struct Level {
    name: &'static str,
    ours: Mesh,
    theirs: Detour,
}

impl Level {
    fn load(name: &'static str) -> Self {
        let bytes = data::file(&format!("{name}.navmesh"));
        Self { name, ours: Mesh::import(&bytes).expect("a mesh"), theirs: Detour::new(&bytes) }
    }

    fn trips(&self, kind: &str) -> Vec<Query> {
        let rows = data::columns(&format!("{}_{kind}.csv", self.name), TRIP);
        let query = |[a, b, c, x, y, z, polygon]: [f32; 7]| Query {
            from: [a, b, c],
            to: [x, y, z],
            polygon: polygon as u32,
        };
        rows.into_iter().map(query).collect()
    }
}

/// Races over the queries of both levels. `convert` puts a query in our types, outside the timing.
fn against_detour<T: Copy>(
    report: &mut Report,
    (case, theirs): (&str, Case),
    levels: &[Level; 2],
    queries: impl Fn(&Level) -> Vec<Query>,
    convert: impl Fn(&Mesh, &Query) -> T,
    ours: impl Fn(&Mesh, &Filter<'_>, T, &mut Search) -> bool,
) {
    let queries = levels.each_ref().map(queries);
    let mut own = [0, 1].map(|index| {
        let mesh = &levels[index].ours;
        (mesh, Vec::from_iter(queries[index].iter().map(|it| convert(mesh, it))), Search::new(mesh))
    });
    let mut ours = || -> usize {
        // Detour reads its filter at run time, so ours must not be folded away.
        let filter = black_box(Filter::new());
        let level = |(mesh, queries, search): &mut (&Mesh, Vec<T>, Search)| {
            queries.iter().filter(|&&query| ours(mesh, &filter, query, search)).count()
        };
        own.iter_mut().map(level).sum()
    };
    let theirs = || -> usize {
        levels.iter().zip(&queries).map(|(it, all)| it.theirs.run(theirs, all)).sum()
    };
    assert!(ours().abs_diff(theirs()) <= 2, "{case}: {} and {} disagree", ours(), theirs());
    let count = queries.iter().map(Vec::len).sum();
    report.race(Race::new(case, Unit::Nanoseconds, ours).peer("detour", theirs).per(count));
}

fn ends(_: &Mesh, query: &Query) -> [Vec3; 2] {
    [query.from, query.to].map(Vec3::from_f32)
}

fn nearest(report: &mut Report, levels: &[Level; 2]) {
    let queries = |level: &Level| {
        let columns = ["x", "y", "z", "half_x", "half_y", "half_z"];
        let rows = data::columns(&format!("{}_nearest.csv", level.name), columns).into_iter();
        rows.map(|[x, y, z, a, b, c]| Query { from: [x, y, z], to: [a, b, c], polygon: 0 })
            .collect()
    };
    let case = ("nearest", detour::detour_nearest as Case);
    against_detour(report, case, levels, queries, ends, |mesh, filter, [point, half], _| {
        // Detour's answer has a height, so ours gets one too.
        black_box(mesh.nearest(point, half, filter).map(|it| (it, mesh.height(it)))).is_some()
    });
}

/// The reference rays, each cut to half a metre.
fn short_moves(report: &mut Report, levels: &[Level; 2]) {
    let queries = |level: &Level| {
        let mut rays = level.trips("raycast");
        for Query { from, to, .. } in &mut rays {
            let length = (to[0] - from[0]).hypot(to[2] - from[2]);
            *to = [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * 0.5 / length);
        }
        rays
    };
    let convert = |mesh: &Mesh, query: &Query| -> (Place, Vec2) {
        let [from, to] = ends(mesh, query).map(Vec3::xz);
        (mesh.place_on(query.polygon, from).expect("the polygon"), to)
    };
    let case = ("raycast", detour::detour_raycast as Case);
    against_detour(report, case, levels, queries, convert, |mesh, filter, (from, to), _| {
        let ray = mesh.raycast(from, to, filter);
        black_box((ray.fraction(), ray.normal(), ray.place()));
        ray.is_hit()
    });
    let case = ("step", detour::detour_step as Case);
    against_detour(report, case, levels, queries, convert, |mesh, filter, (from, to), _| {
        black_box(mesh.step(from, to - from.position, filter)).position == to
    });
}

fn path(report: &mut Report, levels: &[Level; 2]) {
    let (case, trips) =
        (("path", detour::detour_path as Case), |level: &Level| level.trips("path"));
    against_detour(report, case, levels, trips, ends, |mesh, filter, ends, search| {
        let [from, to] = ends.map(|end| mesh.nearest(end, Vec3::from_ints(2, 4, 2), filter));
        from.zip(to)
            .is_some_and(|(from, to)| black_box(mesh.path(from, to, filter, search)).is_complete())
    });
}

/// Every tenth query of aurora, which come in order of length.
fn shortest(report: &mut Report) {
    let bytes = data::file("aurora-merged.mesh");
    let trips = data::columns("aurora_shortest.csv", ["start_x", "start_y", "goal_x", "goal_y"]);
    let trips = Vec::from_iter(trips.into_iter().step_by(10).map(|[a, b, x, y]| [[a, b], [x, y]]));

    let mesh = Mesh::import(&bytes).expect("a mesh");
    let mut search = Search::new(&mesh);
    let mut ours = || -> f32 {
        let ends = trips.iter().map(|trip| trip.map(|end| Place::from(Vec2::from_f32(end))));
        ends.map(|[from, to]| mesh.shortest_path(from, to, &Filter::new(), &mut search).length())
            .map(Fx::to_f32)
            .sum()
    };
    let mut peer =
        polyanya::Mesh::try_from(polyanya::PolyanyaFile::from_bytes(&bytes)).expect("a mesh");
    peer.bake();
    let theirs = || -> f32 {
        let ends = trips.iter().map(|trip| trip.map(|end| polyanya::Coords::on_mesh(end.into())));
        ends.map(|[from, to]| peer.path(from, to).expect("a path").length).sum()
    };
    assert!((ours() / theirs() - 1.0).abs() < 1e-4, "the lengths disagree");
    let race = Race::new("shortest", Unit::Microseconds, ours).peer("polyanya", theirs);
    report.race(race.per(trips.len()).rounds(5));
}

/// Runs the crowd's own program, and takes over its figure.
fn crowd(report: &mut Report) {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/crowd/Cargo.toml");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--release", "--manifest-path", manifest, "--", "--json"]);
    let output = cargo.stderr(Stdio::inherit()).output().expect("cargo runs");
    let rows: serde_json::Value =
        serde_json::from_slice(&output.stdout).expect("the crowd's figures");
    let [ours, theirs] = ["ours", "theirs"].map(|key| rows[0][key].as_f64().expect("a figure"));
    report.figure(
        "crowd-1k",
        rows[0]["unit"].as_str().expect("a unit"),
        ours,
        [("landmass", theirs)],
    );
}

//! Against what Detour and Polyanya answered on their own meshes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use midlane_math::{Fx, Vec3};
use midlane_nav::{Filter, Gates, Mesh, Place, Search};

use crate::fixtures::*;

pub(crate) fn file(name: &str) -> Vec<u8> {
    let folder = PathBuf::from(std::env::var("MIDLANE_REFERENCE_DATA").unwrap());
    std::fs::read(folder.join("nav").join(name)).unwrap()
}

#[derive(Debug)]
pub(crate) struct Row(BTreeMap<String, String>);

impl Row {
    pub(crate) fn is(&self, result: &str) -> bool {
        self.0["result"] == result
    }

    pub(crate) fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }

    pub(crate) fn point(&self, prefix: &str) -> Vec3 {
        let [x, y, z] =
            ["x", "y", "z"].map(|axis| Fx::from_f64(self.number(&format!("{prefix}{axis}"))));
        Vec3::new(x, y, z)
    }

    fn place(&self, mesh: &Mesh, prefix: &str) -> Place {
        mesh.place_on(self.number(&format!("{prefix}poly")) as u32, self.point(prefix).xz())
            .unwrap()
    }
}

pub(crate) fn rows(name: &str) -> Vec<Row> {
    let text = String::from_utf8(file(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let header = lines.next().unwrap();
    lines.map(|line| Row(header.clone().zip(line).collect())).collect()
}

/// A Detour mesh, with its listed polygons in the gate "closed".
fn detour(name: &str) -> Mesh {
    let listed = rows("gates.csv").into_iter().filter(|row| row.0["mesh"] == name);
    let mut builder = Mesh::import(&file(&format!("{name}.navmesh"))).unwrap().to_builder();
    builder.gate("closed", &Vec::from_iter(listed.map(|row| row.number("poly") as u32))).unwrap();
    builder.build().unwrap()
}

fn for_each_file(query: &str, mut check: impl FnMut(&Mesh, &Filter<'_>, Vec<Row>)) {
    for name in ["nav_test", "dungeon"] {
        let mesh = detour(name);
        for (kind, gates) in [("", Gates::OPEN), ("_gated", closed(&mesh, &["closed"]))] {
            let rows = rows(&format!("{name}{kind}_{query}.csv"));
            assert_eq!(rows.len(), 500);
            check(&mesh, &Filter::new().gates(&gates), rows);
        }
    }
}

#[track_caller]
fn assert_at(mesh: &Mesh, place: Place, expected: Vec3, row: &Row) {
    let rise = (mesh.height(place) - expected.y).to_f64();
    assert!(
        distance(place.position, expected.xz()) < 0.02 && rise.abs() < 0.1,
        "{place:?}, {rise} m up: {row:?}"
    );
}

#[test]
#[ignore = "needs the reference data"]
fn nearest_agrees_with_detour() {
    for_each_file("nearest", |mesh, filter, rows| {
        for row in rows {
            let place = mesh.nearest(row.point(""), row.point("half_"), filter);
            assert_eq!(place.is_some(), row.is("found"), "{row:?}");
            if let Some(place) = place {
                assert_eq!(f64::from(mesh.polygon_at(place)), row.number("poly"), "{row:?}");
                assert_at(mesh, place, row.point("near_"), &row);
            }
        }
    });
}

#[test]
#[ignore = "needs the reference data"]
fn rays_agree_with_detour() {
    for_each_file("raycast", |mesh, filter, rows| {
        for row in rows {
            let (from, to) = (row.place(mesh, "start_"), row.point("end_").xz());
            let ray = mesh.raycast(from, to, filter);
            assert_eq!(ray.is_hit(), row.is("hit"), "{row:?}");
            assert_eq!(f64::from(mesh.polygon_at(ray.place())), row.number("last_poly"), "{row:?}");
            let share = if ray.is_hit() { row.number("t") } else { 1.0 };
            assert!((ray.fraction().to_f64() - share).abs() * distance(from.position, to) < 0.02);
            assert!(
                distance(ray.place().position, from.position.lerp(to, Fx::from_f64(share))) < 0.02
            );
        }
    });
}

#[test]
#[ignore = "needs the reference data"]
fn paths_agree_with_detour_and_the_shortest_are_the_optimum() {
    let mut search = Search::default();
    for_each_file("path", |mesh, filter, rows| {
        let mut ratios = Vec::new();
        for row in rows {
            let (from, to) = (row.place(mesh, "start_"), row.place(mesh, "end_"));
            let path = mesh.path(from, to, filter, &mut search);
            crate::paths::assert_walkable(mesh, filter, from, path);
            assert_eq!(path.is_complete(), row.is("complete"), "{row:?}");
            let (goal, theirs) = (row.point("end_"), row.point("reached_"));
            if path.is_complete() {
                assert_at(mesh, path.end(), theirs, &row);
                ratios.push(path.length().to_f64() / row.number("length_xz"));
                let shortest = mesh.shortest_path(from, to, filter, &mut search).length().to_f64();
                assert!(
                    (shortest / row.number("shortest_xz") - 1.0).abs() < 0.001,
                    "{shortest}: {row:?}"
                );
            } else {
                let ours = path.end().position.at_height(mesh.height(path.end()));
                let in_space = (ours.distance(goal) - theirs.distance(goal)).to_f64();
                assert!(in_space < 0.02, "{ours:?}: {row:?}");
            }
        }
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("{} complete, {mean:.4} of Detour's length ", ratios.len());
        assert!(mean <= 1.005);
    });
}

#[test]
#[ignore = "needs the reference data"]
fn the_shortest_paths_on_arena_and_aurora_are_the_optimum() {
    for (name, count) in [("arena", 160), ("aurora", 2990)] {
        let mesh = Mesh::import(&file(&format!("{name}-merged.mesh"))).unwrap();
        let (rows, mut search) = (rows(&format!("{name}_shortest.csv")), Search::new(&mesh));
        assert_eq!(rows.len(), count);
        for row in rows {
            let end =
                |end: &str| at(row.number(&format!("{end}_x")), row.number(&format!("{end}_y")));
            let path = mesh.shortest_path(
                end("start").into(),
                end("goal").into(),
                &Filter::new(),
                &mut search,
            );
            let error = path.length().to_f64() / row.number("shortest") - 1.0;
            assert!(path.is_complete() && error.abs() < 0.001, "{}: {row:?}", path.length());
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn a_million_steps_on_detours_meshes_never_cross_a_gate_or_leave_the_mesh() {
    for name in ["nav_test", "dungeon"] {
        // The tolerance is for polygons that are dented: the check takes them for convex.
        crate::sticks::push_about(&detour(name), 1, 500_000, 0.001);
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_tiled_dungeon_is_the_same_level_as_the_single_one() {
    let (mesh, mut search) =
        (Mesh::import(&file("dungeon_tiled.navmesh")).unwrap(), Search::default());
    assert_eq!(mesh.polygons().len(), 143);
    assert_same_level(&mesh, "dungeon", &mut search);
}

/// Checks that `mesh` has about the paths that Detour found on another bake of the same level.
pub(crate) fn assert_same_level(mesh: &Mesh, name: &str, search: &mut Search) {
    let rows = Vec::from_iter(
        rows(&format!("{name}_path.csv")).into_iter().filter(|row| row.is("complete")),
    );
    let agrees = |row: &&Row| {
        let find = |end| mesh.nearest(row.point(end), Vec3::splat(Fx::ONE), &Filter::new());
        let Some((from, to)) = find("start_").zip(find("end_")) else { return false };
        let (path, best) =
            (mesh.shortest_path(from, to, &Filter::new(), search), row.number("shortest_xz"));
        path.is_complete() && (path.length().to_f64() - best).abs() < 0.5 + best * 0.03
    };
    let count = rows.iter().filter(agrees).count();
    assert!(count * 100 >= rows.len() * 97, "{count} of {} agree", rows.len());
}

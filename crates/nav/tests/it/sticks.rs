//! A stick in the hands of someone who is trying to get through.

use std::collections::BTreeMap;

use midlane_math::{Fx, Vec2};
use midlane_nav::{Filter, Mesh, Place, Search};

use crate::fixtures::*;

/// For each polygon, the lowest one that it is joined to outside gates. Worked out from the corners
/// alone, so it shares nothing with the queries.
fn rooms(mesh: &Mesh) -> Vec<usize> {
    let mut sharers: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (number, polygon) in
        mesh.polygons().iter().enumerate().filter(|(_, it)| it.gate().is_none())
    {
        let corners = polygon.corners().iter().map(|it| (it.x, it.y, it.z));
        for (a, b) in corners.clone().zip(corners.cycle().skip(1)) {
            sharers.entry((a.min(b), a.max(b))).or_default().push(number);
        }
    }
    let mut rooms: Vec<usize> = (0..mesh.polygons().len()).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for sharers in sharers.values() {
            let lowest = sharers.iter().map(|&it| rooms[it]).min().unwrap();
            sharers
                .iter()
                .for_each(|&it| has_changed |= std::mem::replace(&mut rooms[it], lowest) != lowest);
        }
    }
    rooms
}

/// Takes random steps, many of them straight at vertices, with the gate "closed" closed.
pub(crate) fn push_about(mesh: &Mesh, seed: u64, steps: u32, tolerance: f64) {
    let (rooms, gates) = (rooms(mesh), closed(mesh, &["closed"]));
    let (filter, mut search, mut rng) = (Filter::new().gates(&gates), Search::new(mesh), rng(seed));
    let [low, high] = mesh.bounds();
    let (mut place, mut delta, mut travelled) = (Place::default(), Vec2::ZERO, 0.0);
    for step in 0..steps {
        if step % 100 == 0 {
            place = mesh.place(point_on(&mut rng, mesh), &filter);
        }
        let before = mesh.polygon_at(place) as usize;
        let near = mesh.polygons()[before].corners();
        let far = rng.pick(mesh.polygons()).unwrap().corners();
        let reach = Vec2::splat((high.x - low.x) / (1 << rng.below(20)));
        delta = match rng.below(8) {
            0 => rng.pick(near).unwrap().xz() - place.position,
            1 => (rng.pick(near).unwrap().xz() - place.position) * 2,
            2 => rng.pick(far).unwrap().xz() - place.position,
            3 => {
                Vec2::new(Fx::from_raw(rng.next_u32() as i32), Fx::from_raw(rng.next_u32() as i32))
            }
            4 | 5 => delta,
            _ => point_in(&mut rng, -reach, reach),
        };
        let next = mesh.step(place, delta, &filter);
        let story = || format!("seed {seed}, step {step}: {place:?} by {delta:?} to {next:?}");
        assert!(stray(mesh, next) <= tolerance, "left the mesh: {}", story());
        assert_eq!(rooms[mesh.polygon_at(next) as usize], rooms[before], "{}", story());
        let moved = distance(place.position, next.position);
        assert!(moved <= distance(Vec2::ZERO, delta) + 0.005, "too far: {}", story());
        // Where a gate has a way round, only the length of the walk shows that it was not crossed.
        if step % 50 == 0 {
            let walk = mesh.shortest_path(place, next, &filter, &mut search).length().to_f64();
            assert!(walk <= distance(Vec2::ZERO, delta) + 0.005, "a short cut: {}", story());
        }
        (place, travelled) = (next, travelled + moved);
    }
    assert!(travelled > (high.x - low.x).to_f64(), "seed {seed}: the unit was stuck");
}

#[test]
fn a_million_steps_anywhere_in_the_range_never_cross_a_gate_or_leave_the_mesh() {
    for seed in 0..200 {
        push_about(&random_mesh(seed), seed, 5000, 0.0);
    }
}

#[test]
fn a_slide_keeps_the_part_of_the_move_that_is_along_the_wall() {
    let mesh = room(10, 10).wall(&[at(0, 10), at(10, 0), at(10, 10)]).bake(Fx::ZERO).unwrap();
    let end = mesh.step(at(4, 4).into(), at(4, 0), &Filter::new());
    assert_near(end.position, at(7, 3));
}

#[test]
fn a_stick_held_into_a_corner_comes_to_rest_there() {
    for tip in [0.5, 3.0, 40.0] {
        let corners = [at(0, -tip), at(10, 0), at(0, tip)];
        let mesh = midlane_nav::Outline::new(&corners).bake(Fx::ZERO).unwrap();
        let mut place = Place::from(at(1, 0.2));
        for step in 0..300 {
            place = mesh.step(place, at(0.5, 0.001), &Filter::new());
            if step > 250 {
                assert_near(place.position, at(10, 0));
            }
        }
    }
}

#[test]
fn a_ray_reports_where_and_what_it_hit() {
    let (mesh, filter) = (two_doors(), Filter::new());
    let ray = mesh.raycast(at(9, 10).into(), at(49, 10), &filter);
    assert_near(ray.place().position, at(19, 10));
    assert_eq!((ray.fraction().to_f64(), ray.normal()), (0.25, Some(at(-1, 0))));
    assert_eq!(mesh.knock_back(at(9, 10).into(), at(40, 0), &filter), ray.place());

    let through_the_door = mesh.raycast(at(9, 3).into(), at(30, 4), &filter);
    assert_eq!((through_the_door.is_hit(), through_the_door.fraction()), (false, Fx::ONE));
}

#[test]
fn a_blink_jumps_a_wall_but_not_the_last_closed_gate_and_gains_no_range() {
    let mesh = two_doors();
    let blink = |names: &[&str], to: Vec2| {
        let gates = closed(&mesh, names);
        mesh.blink(at(17, 10).into(), to, &Filter::new().gates(&gates), &mut Search::default())
    };
    assert_near(blink(&["near"], at(23, 10)).position, at(23, 10));
    assert_near(blink(&["near", "far"], at(23, 10)).position, at(19, 10));
    assert_near(blink(&[], at(20.8, 10)).position, at(19, 10));
}

#[test]
fn a_place_with_a_wrong_or_missing_hint_recovers() {
    let mesh = two_doors();
    let gates = closed(&mesh, &["near", "far"]);
    let filter = Filter::new().gates(&gates);
    let stay = |place: Place| mesh.step(place, Vec2::ZERO, &filter).position;

    let mut moved_by_hand = mesh.place(at(3, 3), &filter);
    moved_by_hand.position = at(35, 12);
    assert_eq!(stay(moved_by_hand), at(35, 12));

    let mut rounded_into_the_gate = mesh.step(at(17, 3.5).into(), at(5, 0), &filter);
    rounded_into_the_gate.position.x += Fx::from_f64(0.05);
    assert_near(stay(rounded_into_the_gate), at(19, 3.5));
    assert_near(stay(rounded_into_the_gate.position.into()), at(19, 3.5));

    assert_near(stay(Vec2::splat(Fx::MAX).into()), at(39.5, 19.5));
    let from_another_mesh = random_mesh(2).place(Vec2::splat(Fx::MIN), &Filter::new());
    assert_eq!(stray(&mesh, mesh.step(from_another_mesh, at(1, 1), &filter)), 0.0);
}

use midlane_math::{Body, Circle, Eye, Fx, Grid, Rng, Vec2, fx};

use crate::{any_fx, any_point, cases};

/// The same grid with and without vector instructions.
fn grids(cell: Fx, capacity: usize) -> [Grid; 2] {
    let grid = Grid::new(Vec2::from_ints(-20, -12), Vec2::from_ints(20, 12), cell, capacity);
    [grid.clone(), grid.scalar()]
}

/// Mostly whole metres, so that circles often just touch; sometimes anywhere, and of any size.
fn circle(rng: &mut Rng, wild: bool) -> Circle {
    if wild && rng.below(4) == 0 {
        Circle::new(any_point(rng), any_fx(rng).abs() / 3)
    } else {
        let centre = Vec2::from_ints(rng.range(-24..24), rng.range(-16..16));
        Circle::new(centre, Fx::from_int(rng.range(0..4)) - Fx::EPSILON * rng.range(0..2))
    }
}

fn bodies(shapes: &[(Circle, u32)]) -> impl Iterator<Item = Body> {
    shapes.iter().zip(0..).map(|(&(circle, groups), id)| Body::new(id, circle, groups))
}

#[test]
fn every_kernel_finds_what_testing_each_body_finds() {
    for mut rng in cases(60) {
        let mut grids = grids(Fx::from_raw(1 << rng.range(12..23)), 300);
        // Rebuilt at several sizes, so that what the last contents left behind would show.
        for count in [300, rng.below(300), 0, rng.below(20)] {
            let wild = rng.chance(Fx::HALF);
            let mut shapes = |count| {
                (0..count).map(|_| (circle(&mut rng, wild), rng.below(8))).collect::<Vec<_>>()
            };
            let (shapes, queries) = (shapes(count), shapes(30));
            let touched = |&(area, groups): &(Circle, u32), id: u32| {
                let (circle, own) = shapes[id as usize];
                own & groups != 0 && area.overlaps(circle)
            };
            grids.iter_mut().for_each(|grid| grid.rebuild(bodies(&shapes)).unwrap());

            for query @ &(area, groups) in &queries {
                let expected: Vec<_> = (0..count).filter(|&id| touched(query, id)).collect();
                let [mut found, scalar] =
                    grids.each_mut().map(|grid| grid.within(area, groups).to_vec());
                assert_eq!(found, scalar);
                found.sort_unstable();
                assert_eq!(found, expected);
                let distance =
                    |&id: &u32| shapes[id as usize].0.centre().distance_squared(area.centre());
                let nearest = expected.into_iter().min_by_key(distance);
                assert_eq!(grids.each_mut().map(|grid| grid.nearest(area, groups)), [nearest; 2]);
            }

            let teams = |id| {
                queries.iter().zip(2..).map(move |(eye, bit)| u32::from(touched(eye, id)) << bit)
            };
            let expected: Vec<_> = (0..count).map(|id| (id, teams(id).sum())).collect();
            for grid in &mut grids {
                let eyes = queries
                    .iter()
                    .zip(2..)
                    .map(|(&(sight, groups), bit)| Eye::new(sight, 1 << bit).seeing(groups));
                assert_eq!(grid.vision(eyes.clone()).collect::<Vec<_>>(), expected);
                assert_eq!(grid.vision_where(eyes, |_, _| true).collect::<Vec<_>>(), expected);
            }
        }
    }
}

#[test]
fn bodies_hidden_from_a_client_do_not_reorder_the_rest() {
    let mut rng = Rng::new(1, 0, 0, 0);
    let shapes: Vec<_> = (0..200).map(|_| (circle(&mut rng, false), 1)).collect();
    let [mut server, mut client] = grids(fx!(4), 200);
    server.rebuild(bodies(&shapes)).unwrap();
    client.rebuild(bodies(&shapes).step_by(3)).unwrap();
    let area = Circle::new(Vec2::ZERO, fx!(12));
    let visible: Vec<_> = server.within(area, 1).iter().copied().filter(|id| id % 3 == 0).collect();
    assert!(visible.len() > 10);
    assert_eq!(client.within(area, 1), visible);
}

#[test]
fn walls_are_asked_about_only_until_a_body_is_seen() {
    let spot = Circle::new(Vec2::ZERO, Fx::ONE);
    let [mut grid, _] = grids(fx!(4), 2);
    grid.rebuild(bodies(&[(spot, 1); 2])).unwrap();
    let mut asked = Vec::new();
    let is_clear = |eye, id| {
        asked.push((eye, id));
        id == 1
    };
    assert!(grid.vision_where([Eye::new(spot, 4); 2], is_clear).eq([(0, 0), (1, 4)]));
    assert_eq!(asked, [(0, 0), (0, 1), (1, 0)]);
}

#[test]
fn a_full_grid_says_so_and_keeps_the_first_bodies() {
    let spot = Circle::new(Vec2::ZERO, Fx::ONE);
    let [mut grid, _] = grids(fx!(4), 2);
    let error = grid.rebuild(bodies(&[(spot, 1); 3])).unwrap_err();
    assert_eq!(error.to_string(), "the grid holds 2 bodies; give `Grid::new` a larger capacity");
    assert_eq!(grid.within(spot, 1), [0, 1]);
}

#[test]
fn extreme_boxes_cells_and_bodies_overflow_nothing() {
    let corners =
        [Vec2::splat(Fx::MAX), Vec2::splat(Fx::MIN)].map(|corner| Circle::new(corner, Fx::MAX));
    for cell in [Fx::MIN, Fx::ZERO, Fx::MAX] {
        let grid = Grid::new(corners[0].centre(), corners[1].centre(), cell, 2);
        for mut grid in [grid.clone(), grid.scalar()] {
            grid.rebuild(bodies(&corners.map(|corner| (corner, 1)))).unwrap();
            assert_eq!(grid.within(corners[0], 1), [0]);
            assert_eq!(grid.nearest(Circle::new(Vec2::ZERO, Fx::MAX), 1), Some(0));
        }
    }
}

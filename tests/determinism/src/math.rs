//! What a match alone would not exercise: overflow, and queries at the ends of the world.

use midlane::math::{Body, Capsule, Circle, Eye, Fx, Grid, Rng, Sector, Vec2, fx};
use midlane::world::hash_bytes;

const BODIES: u32 = 500;

/// Every magnitude is as likely as the next.
fn number(rng: &mut Rng) -> Fx {
    Fx::from_raw(rng.next_u32() as i32 >> rng.below(32))
}

fn circle(rng: &mut Rng) -> Circle {
    Circle::new(Vec2::new(number(rng), number(rng)), number(rng))
}

pub(crate) fn arithmetic_digest() -> u64 {
    let case = |case| {
        let rng = &mut Rng::new(0, case, 0, 0);
        let ([a, b, c], [one, other], angle) =
            ([(); 3].map(|()| number(rng)), [(); 2].map(|()| circle(rng)), rng.angle());
        let (p, q) = (one.centre(), other.centre());
        let scalars =
            [a + b, a - b, a * b, a / b, a % b, -a, a.sqrt(), a.lerp(b, c), a.mul_div(b, c)];
        let vectors = [p.with_length(a), p.rotate(angle), p.move_towards(q, a), rng.in_circle(a)];
        let measures = (p.dot(q), p.cross(q), p.distance(q), p.angle());
        let hits = (
            Capsule::new(p, -q, a).first_touch(other),
            Sector::new(one, angle, rng.angle()).overlaps(other),
        );
        format!("{scalars:?} {vectors:?} {measures:?} {hits:?}")
    };
    hash_bytes((0..5000).map(case).collect::<String>().as_bytes())
}

pub(crate) fn grid() -> Grid {
    Grid::new(Vec2::splat(fx!(-50)), Vec2::splat(fx!(50)), fx!(4), BODIES as usize)
}

pub(crate) fn kernel_digest(mut grid: Grid) -> u64 {
    let mut answers = Vec::new();
    for scene in 0..40 {
        let rng = &mut Rng::new(0, scene, 0, 0);
        // Even scenes are on a lattice, where many circles just touch.
        let mut shape = || match scene % 2 {
            0 => (
                Circle::new(
                    Vec2::from_ints(rng.range(-60..60), rng.range(-20..20)),
                    Fx::from_int(rng.range(0..6)),
                ),
                rng.below(8),
            ),
            _ => (circle(rng), rng.below(8)),
        };
        let bodies = (0..BODIES - scene).zip(std::iter::repeat_with(&mut shape));
        grid.rebuild(bodies.map(|(id, (circle, groups))| Body::new(id, circle, groups)))
            .expect("there is room");
        let queries = [(); 32].map(|()| shape());
        for (area, groups) in queries {
            answers.extend_from_slice(grid.within(area, groups));
            answers.push(grid.nearest(area, groups).unwrap_or(u32::MAX));
        }
        let eyes = queries
            .iter()
            .zip(0..)
            .map(|(&(sight, groups), bit)| Eye::new(sight, 1 << bit).seeing(groups));
        answers.extend(grid.vision(eyes).map(|(_, teams)| teams));
    }
    hash_bytes(&answers.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

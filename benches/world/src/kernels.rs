//! Every unit looks for enemies in range, and every unit reveals what it sees.

use std::hint::black_box;

use harness::{Race, Report, Unit};
use midlane_math::{Body, Circle, Eye, Fx, Grid, Rng, Vec2, fx};

const HALF_MAP_M: Fx = fx!(64);
const CELL_M: Fx = fx!(4);
const FIGHTS: usize = 12;
const FIGHT_RADIUS_M: Fx = fx!(8);
const TARGET_RANGE_M: Fx = fx!(6);
const SIGHT_M: Fx = fx!(12);
const BOTH_TEAMS: u32 = 0b11;
/// Units a call: enough different scenes that no branch predictor learns the answers.
const UNITS_PER_CALL: usize = 16_000;

/// Two teams, mingled in fights that are scattered over the map.
#[derive(Clone)]
struct Scene {
    units: Vec<(Circle, u32)>,
    grid: Grid,
}

impl Scene {
    fn new(seed: u64, count: usize) -> Self {
        let mut rng = Rng::new(seed, 0, 0, 0);
        let fights = [(); FIGHTS].map(|()| rng.in_circle(HALF_MAP_M - FIGHT_RADIUS_M));
        let mut unit = || {
            let at = *rng.pick(&fights).unwrap() + rng.in_circle(FIGHT_RADIUS_M);
            (Circle::new(at, rng.between(fx!(0.3), fx!(0.7))), 1 << rng.below(2))
        };
        let grid = Grid::new(Vec2::splat(-HALF_MAP_M), Vec2::splat(HALF_MAP_M), CELL_M, count);
        let mut scene = Self { units: (0..count).map(|_| unit()).collect(), grid };
        scene.rebuild();
        scene
    }

    fn rebuild(&mut self) -> u32 {
        let bodies =
            self.units.iter().zip(0..).map(|(&(body, team), id)| Body::new(id, body, team));
        self.grid.rebuild(bodies).is_ok().into()
    }

    fn find_targets(&mut self) -> u32 {
        let enemies = |&(body, team): &(Circle, u32)| {
            let range = Circle::new(body.centre(), TARGET_RANGE_M);
            black_box(self.grid.within(range, team ^ BOTH_TEAMS)).len() as u32
        };
        self.units.iter().map(enemies).sum()
    }

    fn see(&mut self) -> u32 {
        let eye =
            |&(body, team): &(Circle, u32)| Eye::new(Circle::new(body.centre(), SIGHT_M), team);
        self.grid.vision(self.units.iter().map(eye)).map(|(_, teams)| teams).sum()
    }
}

/// Reports times for one unit of `count`, in cases whose names end with `suffix`.
pub fn measure(report: &mut Report, suffix: &str, count: usize) {
    let seeds = 0..(UNITS_PER_CALL / count) as u64;
    let mut ours: Vec<_> = seeds.map(|seed| Scene::new(seed, count)).collect();
    let with = |form: fn(Grid) -> Grid| -> Vec<_> {
        ours.iter().cloned().map(|scene| Scene { grid: form(scene.grid), ..scene }).collect()
    };
    let (mut plain, mut branch_free) = (with(Grid::plain), with(Grid::scalar));
    let units = ours.len() * count;
    let all = |scenes: &mut [Scene], work: fn(&mut Scene) -> u32| {
        scenes.iter_mut().map(work).sum::<u32>()
    };

    for (case, work) in
        [("range-query", Scene::find_targets as fn(&mut _) -> _), ("vision", Scene::see)]
    {
        let answers = [&mut ours, &mut plain, &mut branch_free].map(|scenes| all(scenes, work));
        assert_eq!(answers, [answers[0]; 3], "{case}: the answers differ");
        let race =
            Race::new(&format!("{case}{suffix}"), Unit::Nanoseconds, || all(&mut ours, work));
        report.race(
            race.peer("scalar", || all(&mut plain, work))
                .peer("branch-free", || all(&mut branch_free, work))
                .per(units),
        );
    }
    let race = Race::new(&format!("rebuild{suffix}"), Unit::Nanoseconds, || {
        all(&mut ours, Scene::rebuild)
    });
    report.race(race.per(units));
}

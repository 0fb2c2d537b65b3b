//! A tick of 1,000 agents, beside landmass.
//!
//! Both get the same mesh, a field of pillars, and the same agents, who cross it in all directions
//! and turn back on arriving. Both follow paths, avoid each other and move; landmass leaves the
//! move to its caller, so that is a bare addition, where ours also slides along walls.

#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::Arc;

use harness::{Report, cpu_time, median};
use landmass::{
    Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform, Vec3, XYZ,
};
use midlane_math::{Fx, Rng, Vec2, fx};
use midlane_nav::{Agent, Crowd, Filter, Mesh, Outline, Place, Walker};
use midlane_world::Tick;

const AGENTS: usize = 1000;
const RADIUS_M: f32 = 0.5;
const SPEED_M_PER_S: f32 = 4.0;
const TICK_S: f32 = 0.016;
/// An agent turns back this close to its goal.
const NEAR_M: f32 = 2.0;
const ROUNDS: u32 = 11;
const TICKS_A_ROUND: u32 = 60;

fn main() {
    let mesh = pillars();
    let mut rng = Rng::new(1, 0, 0, 0);
    let mut point = || {
        let point = Vec2::new(rng.between(fx!(1), fx!(119)), rng.between(fx!(1), fx!(119)));
        mesh.place(point, &Filter::new()).position
    };
    let trips: Vec<[Vec2; 2]> = (0..AGENTS).map(|_| [point(), point()]).collect();
    let (mut ours, mut theirs) = (ours(&mesh, &trips), theirs(&mesh, &trips));

    let (mut times, mut walked) = ([vec![], vec![]], [0.0; 2]);
    for _ in 0..ROUNDS {
        let sides: [&mut dyn FnMut() -> f32; 2] = [&mut ours, &mut theirs];
        for (side, tick) in sides.into_iter().enumerate() {
            let time = cpu_time(|| (0..TICKS_A_ROUND).for_each(|_| walked[side] += tick()));
            times[side].push(time.as_secs_f64() * 1e6 / f64::from(TICKS_A_ROUND));
        }
    }
    let unhindered = (ROUNDS * TICKS_A_ROUND) as f32 * TICK_S * SPEED_M_PER_S * AGENTS as f32;
    assert!(walked.iter().all(|&it| it > 0.7 * unhindered), "{walked:?} of {unhindered} m");

    let [ours, theirs] = times.map(median);
    let mut report = Report::from_args();
    report.figure("crowd-1k", "µs", ours, [("landmass", theirs)]);
    report.print();
}

fn pillars() -> Mesh {
    let square = |x, z, side| {
        [(0, 0), (side, 0), (side, side), (0, side)].map(|(a, b)| Vec2::from_ints(x + a, z + b))
    };
    let corners = (0..36).map(|index| (7 + index / 6 * 20, 7 + index % 6 * 20));
    let outline =
        corners.fold(Outline::new(&square(0, 0, 120)), |it, (x, z)| it.wall(&square(x, z, 6)));
    outline.bake(Fx::from_f32(RADIUS_M)).expect("a mesh")
}

/// A function that plays one tick, and returns how far all agents moved.
fn ours(mesh: &Mesh, trips: &[[Vec2; 2]]) -> impl FnMut() -> f32 {
    let [radius, speed, near] = [RADIUS_M, SPEED_M_PER_S * TICK_S, NEAR_M].map(Fx::from_f32);
    let mut units =
        Vec::from_iter(trips.iter().map(|&trip| (Place::from(trip[0]), Walker::default(), trip)));
    let (mut crowd, mut tick) = (Crowd::new(mesh, AGENTS), 0);
    move || {
        for (index, (place, walker, trip)) in units.iter_mut().enumerate() {
            if place.position.within(trip[1], near) {
                trip.reverse();
            }
            crowd.add(index, Agent::new(*place, radius).towards(trip[1], speed), *walker);
        }
        tick += 1;
        let moves = crowd.advance(mesh, &Filter::new(), Tick(tick)).iter().map(|moved| {
            (units[moved.key].0, units[moved.key].1) = (moved.place, moved.walker);
            flat(moved.walker.velocity()).length()
        });
        moves.sum()
    }
}

fn theirs(mesh: &Mesh, trips: &[[Vec2; 2]]) -> impl FnMut() -> f32 {
    let (mut numbers, mut vertices) = (BTreeMap::new(), Vec::new());
    let mut number = |corner: Vec2| {
        *numbers.entry((corner.x, corner.y)).or_insert_with(|| {
            vertices.push(flat(corner));
            vertices.len() - 1
        })
    };
    let polygons: Vec<Vec<usize>> = (mesh.polygons().iter())
        .map(|polygon| polygon.corners().iter().map(|corner| number(corner.xz())).collect())
        .collect();
    let polygon_type_indices = vec![0; polygons.len()];
    let mesh = NavigationMesh { vertices, polygons, polygon_type_indices, height_mesh: None };

    // Its default looks 5 m around. It is much faster with the 2 m or so that ours looks.
    let options = ArchipelagoOptions {
        neighbourhood: 2.0,
        ..ArchipelagoOptions::from_agent_radius(RADIUS_M)
    };
    let mut world = Archipelago::<XYZ>::new(options);
    world.add_island(Island::new(Transform::default(), Arc::new(mesh.validate().expect("a mesh"))));
    let mut agents = Vec::from_iter(trips.iter().map(|trip| {
        let agent = landmass::Agent::create(
            flat(trip[0]),
            Vec3::ZERO,
            RADIUS_M,
            SPEED_M_PER_S,
            SPEED_M_PER_S,
        );
        (world.add_agent(agent), trip.map(flat))
    }));
    move || {
        world.update(TICK_S);
        let moves = agents.iter_mut().map(|(id, trip)| {
            let agent = world.get_agent_mut(*id).expect("the agent");
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity * TICK_S;
            if agent.position.distance(trip[1]) <= NEAR_M {
                trip.reverse();
            }
            agent.current_target = Some(trip[1]);
            agent.velocity.length() * TICK_S
        });
        moves.sum()
    }
}

fn flat(point: Vec2) -> Vec3 {
    Vec3::new(point.x.to_f32(), point.y.to_f32(), 0.0)
}

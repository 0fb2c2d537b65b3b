//! Nothing is allocated once the scratch memory has been made.

use midlane_math::{Vec3, fx};
use midlane_nav::{Filter, Obstacle, Search};

use crate::crowds::Herd;
use crate::fixtures::*;

#[test]
fn queries_and_crowds_allocate_nothing() {
    let (mesh, mut rng) = (two_doors(), rng(1));
    let (gates, obstacles) = (closed(&mesh, &["near"]), [Obstacle::round(at(28, 10), fx!(3))]);
    let filter = Filter::new().gates(&gates).obstacles(&obstacles);
    let mut search = Search::new(&mesh);
    let mut herd = Herd::new(&mesh, (1..19).map(|z| (at(3, z), at(37, 4))));

    let before = heap::allocations();
    assert!(before > 0);
    for _ in 0..200 {
        let (from, to) = (point_on(&mut rng, &mesh).into(), point_on(&mut rng, &mesh));
        mesh.nearest(to.at_height(fx!(1)), Vec3::splat(fx!(2)), &filter);
        mesh.step(from, to, &filter);
        mesh.blink(from, to, &filter, &mut search);
        mesh.path(from, to.into(), &filter, &mut search);
        mesh.shortest_path(from, to.into(), &filter, &mut search);
    }
    herd.run(&filter, 400);
    assert_eq!(heap::allocations(), before);
}

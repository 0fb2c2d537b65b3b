use midlane_sync::Model;
use midlane_sync::mesh::{Attendee, Gathering};
use midlane_world::{Seat, Setup};

use super::*;
use crate::duel::Duel;

fn gather(town: &mut Town, gatherings: &mut [Gathering], duration_ms: u64) {
    for _ in 0..duration_ms / 20 {
        town.run(20);
        for (device, gathering) in town.devices.iter_mut().zip(&mut *gatherings) {
            gathering.update(&mut device.mesh);
        }
    }
}

#[test]
fn the_oldest_who_is_heard_starts_and_a_latecomer_learns_the_same_terms() {
    let venue = Venue::Relay(relay_address());
    let mut town = Town::with_room(venue, MeshOptions::default(), 5);
    let mut all = vec![
        Gathering::open(Attendee::player("founder", 0), Model::Rollback, Setup::new(2).unwrap()),
        Gathering::join(Attendee::spectator("eye")),
        Gathering::join(Attendee::player(" 悟空\u{1b}[2J", 0)),
        Gathering::join(Attendee::player(&"b".repeat(999), 0)),
        Gathering::join(Attendee::player("one too many", 0)),
    ];
    gather(&mut town, &mut all, 1000);
    let names: Vec<_> = all[4].attendees().iter().map(Attendee::name).collect();
    assert_eq!(names[..4], ["founder", "eye", "悟空[2J", &"b".repeat(24)]);
    assert_eq!(all.iter().position(Gathering::may_start), Some(0));

    town.devices[0].is_off = true;
    gather(&mut town, &mut all, 4000);
    all[2].start(town.mesh(2), &Duel, 1, 1);
    assert!(!all[2].terms().unwrap().has_started());
    all[1].start(town.mesh(1), &Duel, 5, 6);
    town.add(false, CODE, venue, MeshOptions::default());
    all.push(Gathering::join(Attendee::player("late", 0)));
    gather(&mut town, &mut all, 3000);

    let terms = all[5].terms().unwrap();
    let seats = [(1, None), (2, Some(0)), (3, Some(1)), (4, None)];
    assert_eq!(terms.founders(), seats.map(|(member, seat)| (Member(member), seat.map(Seat))));
    assert_eq!((terms.model(), terms.setup().seed()), (Model::Rollback, 5));
    assert!(all[1..].iter().all(|each| each.terms() == Some(terms)));
    assert!(town.mesh(5).address(Member(1)).is_some(), "rollback goes direct");
}

use midlane_link::Refusal;
use midlane_sync::mesh::MeshError;

use super::*;

fn venue() -> Venue {
    Venue::Relay(relay_address())
}

fn relayed(count: usize) -> Town {
    Town::with_room(venue(), MeshOptions::default(), count)
}

fn direct() -> MeshOptions {
    MeshOptions::default().direct(true)
}

#[test]
fn a_crowd_that_enters_at_once_on_a_lossy_network_ends_up_all_linked() {
    let mut town = relayed(1);
    town.conditions = Conditions::default().delay(ms(25)).jitter(ms(15)).loss_ppm(100_000);
    (0..9).for_each(|_| _ = town.add(false, CODE, venue(), MeshOptions::default()));
    town.run(6000);
    assert!((0..10).all(|device| town.members(device).len() == 9));
    assert!(town.carries(9, 3) && town.carries(3, 9));
}

#[test]
fn entering_a_room_100_ms_across_takes_250_ms() {
    let mut town = relayed(3);
    town.add(false, CODE, venue(), MeshOptions::default());
    town.run(260);
    assert_eq!(town.members(3), [0, 1, 2]);
}

#[test]
fn the_relay_sees_neither_messages_nor_the_code() {
    let mut town = relayed(2);
    assert!(town.carries(0, 1));
    let saw = |text: &[u8]| {
        town.relay_saw.iter().any(|(_, bytes)| bytes.windows(text.len()).any(|part| part == text))
    };
    assert!(!saw(b"it is") && !saw(b"M9XD4T"));
    assert!(town.relay.counts().forwarded > 0);
}

#[test]
fn each_way_of_failing_to_enter_is_told_apart() {
    let mut town = Town::new(RelayOptions::default().max_rooms(1).max_members(2));
    town.fill(venue(), MeshOptions::default(), 1);
    for (founds, code, error) in [
        (false, "7KQ2-000000", Some(MeshError::Refused(Refusal::WrongCode))),
        (false, "0000-M9XD4T", Some(MeshError::NoRoom)),
        (true, "7KQ2-000000", Some(MeshError::RoomTaken)),
        (true, "0000-000000", Some(MeshError::RelayFull)),
        (false, CODE, None),
        (false, CODE, Some(MeshError::RoomFull)),
    ] {
        let device = town.add(founds, code, venue(), MeshOptions::default());
        town.run(1000);
        assert_eq!(town.mesh(device).closed(), error);
    }
    assert_eq!(town.devices[0].events, [MeshEvent::Joined(Member(2))]);
}

#[test]
fn a_datagram_is_forwarded_only_from_its_senders_address_and_within_its_room() {
    let mut town = relayed(2);
    let outsider = town.add(true, "0000-000000", venue(), MeshOptions::default());
    town.run(1000);
    // Member 0's datagram for member 1: a kind, a pass and a destination come first.
    let own = Address::from(address(0));
    let seen = town.relay_saw.iter().rfind(|(from, bytes)| *from == own && bytes[0] == 86);
    let mut datagram = seen.unwrap().1.clone();
    let mut is_forwarded = |from: usize, datagram: &[u8]| {
        let before = town.relay.counts().forwarded;
        town.relay.handle_datagram(town.now, address(from).into(), datagram);
        town.relay.counts().forwarded > before
    };
    assert!(is_forwarded(0, &datagram));
    assert!(!is_forwarded(outsider, &datagram));
    datagram[2] = outsider as u8;
    assert!(!is_forwarded(outsider, &datagram));
}

#[test]
fn a_member_over_its_quota_is_cut_to_it_and_the_others_are_not() {
    let mut town = Town::new(RelayOptions::default().quota_bytes_per_s(10_000));
    town.fill(venue(), MeshOptions::default(), 3);
    let before = town.relay.counts().forwarded_bytes;
    for _ in 0..1000 {
        _ = town.mesh(0).send(Member(1), Channel::Unreliable, &[0; 900]);
        town.mesh(2).send(Member(1), Channel::Unreliable, &[2]).unwrap();
        town.run(10);
    }
    town.run(100);
    let from = |member| {
        let is_from =
            |e: &&MeshEvent| matches!(e, MeshEvent::Message { from, .. } if from.0 == member);
        town.devices[1].events.iter().filter(is_from).count()
    };
    assert!((100..=130).contains(&from(0)), "{} of 900 bytes in 10 s", from(0));
    assert_eq!(from(2), 1000);
    assert!(
        town.relay.counts().over_quota > 0
            && town.relay.counts().forwarded_bytes - before < 200_000
    );
}

#[test]
fn a_relay_that_is_not_polled_keeps_4096_datagrams_and_drops_the_next() {
    let mut town = Town::new(RelayOptions::default().quota_bytes_per_s(1 << 30));
    town.fill(venue(), MeshOptions::default(), 2);
    town.relay_saw.clear();
    town.mesh(0).send(Member(1), Channel::Unreliable, &[0; 900]).unwrap();
    town.run(100);
    let (from, datagram) = town.relay_saw.iter().find(|(_, bytes)| bytes.len() > 900).unwrap();

    let (relay, now) = (&mut town.relay, town.now);
    (0..=4096).for_each(|_| relay.handle_datagram(now, *from, datagram));
    assert_eq!(relay.counts().over_quota, 1);
    let sizes = std::iter::from_fn(|| relay.poll_datagram(now).map(|(_, bytes)| bytes.len()));
    assert_eq!(sizes.filter(|&size| size > 900).count(), 4096);
}

#[test]
fn after_a_partition_those_who_reach_the_relay_go_on_though_they_are_fewer() {
    let mut town = Town::with_room(venue(), direct(), 3);
    town.walls.extend([0, 1].map(|device| (address(device).into(), relay_address())));
    town.run(2000);
    let verdicts =
        |town: &mut Town, device| [0, 1, 2].map(|m| town.mesh(device).verdict(Member(m)).unwrap());
    assert_eq!(verdicts(&mut town, 2), [false, false, true]);
    assert!(!verdicts(&mut town, 0)[0] && !verdicts(&mut town, 1)[1]);

    town.walls.clear();
    town.run(1000);
    assert!((0..3).all(|device| verdicts(&mut town, device) == [true; 3]));
}

#[test]
fn pairs_go_direct_where_they_can_fall_back_when_the_path_dies_and_return() {
    let mut town = Town::new(RelayOptions::default());
    town.walls.push((address(0).into(), address(2).into()));
    town.fill(venue(), direct(), 3);
    let is_direct = |town: &mut Town, a: usize, b: usize| {
        assert!(town.carries(a, b) && town.carries(b, a));
        [(a, b), (b, a)].map(|(from, to)| town.mesh(from).address(Member(to as u16)).is_some())
    };
    assert_eq!(is_direct(&mut town, 0, 1), [true; 2]);
    assert_eq!(is_direct(&mut town, 0, 2), [false; 2]);

    town.walls = vec![(address(0).into(), address(1).into())];
    town.run(1200);
    assert_eq!(is_direct(&mut town, 0, 1), [false; 2]);
    town.walls.clear();
    town.run(16_000);
    assert_eq!([is_direct(&mut town, 0, 1), is_direct(&mut town, 0, 2)], [[true; 2]; 2]);
}

#[test]
fn a_pair_stays_on_the_relay_unless_both_ask() {
    let mut town = relayed(1);
    town.add(false, CODE, venue(), direct());
    town.run(3000);
    assert!(town.carries(1, 0));
    assert_eq!(town.mesh(1).address(Member(0)), None);
}

#[test]
fn last_words_arrive_before_the_goodbye_and_an_empty_room_is_forgotten() {
    let mut town = relayed(2);
    town.mesh(0).send(Member(1), Channel::Ordered, b"farewell").unwrap();
    town.mesh(0).close();
    town.run(500);
    let farewell = MeshEvent::Message {
        from: Member(0),
        channel: Channel::Ordered,
        bytes: b"farewell".into(),
    };
    assert_eq!(town.devices[1].events[1..], [farewell, MeshEvent::Left(Member(0))]);

    town.mesh(1).close();
    town.run(3000);
    assert_eq!((town.relay.counts().rooms, town.relay.counts().members), (0, 0));
    assert_eq!(town.mesh(1).next_wake(), None);
}

#[test]
fn a_room_of_direct_pairs_outlives_its_relay_and_still_lets_people_in() {
    let mut town = Town::with_room(venue(), direct(), 2);
    let browser = town.add(false, CODE, venue(), MeshOptions::default());
    town.run(1000);
    town.relay.close();
    town.run(1000);
    assert_eq!(town.mesh(browser).closed(), Some(MeshError::RelayStopped));
    assert!(town.carries(0, 1) && town.has_seen_leave(0, 2));

    let newcomer = town.add(false, CODE, Venue::Lan(address(1)), MeshOptions::default());
    town.run(1000);
    assert_eq!(town.members(newcomer), [0, 1]);
}

#[test]
fn a_relay_on_a_players_device_is_given_up_when_it_dies_and_not_for_an_outage_of_ones_own() {
    let mut town = Town::new(RelayOptions::default().arbitrates(false));
    town.fill(venue(), direct(), 3);
    let cut = |a: usize, b: usize| (Address::from(address(a)), Address::from(address(b)));
    town.walls = vec![cut(2, 0), cut(2, 1), cut(2, 200)];
    town.run(10_000);
    town.walls.clear();
    town.run(3000);
    assert!(town.mesh(2).relay_stats().is_some());

    town.devices[0].is_off = true;
    town.walls = vec![cut(1, 200), cut(2, 200), cut(1, 2)];
    town.run(6000);
    town.walls.pop();
    town.run(7000);
    assert!(town.carries(1, 2) && town.mesh(1).is_porter());
}

#[test]
fn mangled_copies_of_real_datagrams_disturb_nothing() {
    let mut town = relayed(2);
    for (index, (from, mut bytes)) in town.relay_saw.clone().into_iter().enumerate() {
        bytes[0] = 84 + (index % 7) as u8;
        for length in [0, 1, 2, 4, 11, bytes.len()].map(|length| length.min(bytes.len())) {
            let now = town.now;
            town.relay.handle_datagram(now, from, &bytes[..length]);
            town.mesh(0).handle_datagram(now, relay_address(), &bytes[..length]);
            town.mesh(1).handle_datagram(now, from, &bytes[..length]);
        }
    }
    assert!(town.carries(0, 1) && town.carries(1, 0));
}

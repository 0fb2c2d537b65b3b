use midlane_link::Refusal;
use midlane_sync::mesh::MeshError;

use super::*;

fn at(device: usize) -> Venue {
    Venue::Lan(address(device))
}

fn lan(count: usize) -> Town {
    Town::with_room(at(0), MeshOptions::default(), count)
}

#[test]
fn a_crowd_that_knocks_at_once_on_a_lossy_network_ends_up_all_linked() {
    let mut town = lan(1);
    town.conditions = Conditions::default().delay(ms(25)).jitter(ms(15)).loss_ppm(100_000);
    (0..7).for_each(|_| _ = town.add(false, CODE, at(0), MeshOptions::default()));
    town.run(5000);
    assert!((0..8).all(|device| town.members(device).len() == 7));
    assert!(town.carries(7, 3) && town.carries(3, 7));
}

#[test]
fn a_room_outlives_its_founder_and_any_member_can_be_knocked_at() {
    for says_goodbye in [true, false] {
        let mut town = lan(3);
        match says_goodbye {
            true => town.mesh(0).close(),
            false => town.devices[0].is_off = true,
        }
        town.run(4000);
        assert_eq!(town.has_seen_leave(2, 0), says_goodbye);
        assert_eq!([1, 2].map(|device| town.mesh(device).is_porter()), [true, false]);

        let newcomer = town.add(false, CODE, at(2), MeshOptions::default());
        town.run(1000);
        assert_eq!(town.mesh(newcomer).me(), Some(Member(3)));
        assert_eq!(town.members(newcomer), [1, 2]);
    }
}

#[test]
fn a_wrong_code_another_build_and_an_empty_address_are_told_apart() {
    let mut town = lan(1);
    town.add(false, "7KQ2-000000", at(0), MeshOptions::default());
    town.add(false, CODE, at(99), MeshOptions::default());
    town.config = Config::new(Identity { schema: 0, content: 1 });
    town.add(false, CODE, at(0), MeshOptions::default());
    town.run(16_000);
    assert_eq!(town.mesh(1).closed(), Some(MeshError::Refused(Refusal::WrongCode)));
    assert_eq!(town.mesh(2).closed(), Some(MeshError::Unreachable));
    assert!(town.mesh(3).closed().unwrap().to_string().contains("the content differs"));
    assert_eq!(town.devices[0].events, []);
}

#[test]
fn links_outlast_a_minute_of_silence() {
    let mut town = lan(2);
    town.devices[1].is_off = true;
    town.run(60_000);
    town.devices[1].is_off = false;
    assert!(town.carries(1, 0) && town.carries(0, 1));
}

#[test]
fn the_largest_message_of_each_channel_arrives() {
    let mut town = lan(2);
    for channel in [Channel::Unreliable, Channel::Latest, Channel::Unordered, Channel::Ordered] {
        let bytes = vec![7; town.mesh(1).max_message_bytes(channel)];
        town.mesh(1).send(Member(0), channel, &bytes).unwrap();
        town.run(3000);
        let last = town.devices[0].events.pop();
        assert!(last == Some(MeshEvent::Message { from: Member(1), channel, bytes }), "{channel}");
    }
}

#[test]
fn a_member_whose_events_are_not_polled_takes_no_more_than_32_mib() {
    let (mut town, mebibyte) = (lan(2), vec![7; 1 << 20]);
    town.devices[0].reads_events = false;
    (0..33).for_each(|_| town.mesh(1).send(Member(0), Channel::Bulk, &mebibyte).unwrap());
    // Twice the time that they all take at the link's rate.
    town.run(75_000);
    let events = std::iter::from_fn(|| town.mesh(0).poll_event());
    assert_eq!(events.filter(|event| matches!(event, MeshEvent::Message { .. })).count(), 32);
}

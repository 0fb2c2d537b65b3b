//! Up to each limit, and one past it.

use std::iter::from_fn;

use midlane_link::{Issuer, SecretKey, Server};
use midlane_sync::{
    Lab, Node, Player, RoomOptions, SessionOptions, Status,
    battle::{Order, Orders, Refusal, Report},
    link_config,
    mesh::Attendee,
};
use midlane_world::*;

use crate::{duel::*, rig::*};

/// Emits numbered events: this many on each of two ticks, at 4 s and as the match ends at 8 s.
struct Fireworks(u16);

#[derive(World)]
struct Sky {
    entities: Entities,
    age: u16,
    fired: u16,
}

impl Game for Fireworks {
    type World = Sky;
    type Input = Stick;
    type Event = u16;

    fn setup(&self, _: &mut Sky, _: &Step<Self>) {}

    fn step(&self, sky: &mut Sky, step: &Step<Self>) {
        sky.age += u16::from(step.is_authority());
        if step.is_authority() && matches!(sky.age % 250, 249 | 0) {
            (sky.fired..sky.fired + self.0).for_each(|number| step.emit(Entity::NONE, number));
            sky.fired += self.0;
        }
    }

    fn outcome(&self, sky: &Sky) -> Option<Outcome> {
        (sky.age == 500).then_some(Outcome::Draw)
    }
}

fn heard(lab: &mut Lab<Fireworks>, player: Player) -> Vec<u16> {
    let wake = lab.now();
    lab.session_mut(player).autoplay(wake);
    from_fn(|| lab.session_mut(player).poll_event()).map(|notice| notice.event).collect()
}

#[test]
fn a_burst_of_more_events_than_a_snapshot_takes_arrives_whole_and_in_order() {
    for (seed, count) in [(1, 40), (2, 65), (3, 129), (4, 256)] {
        let setup = Setup::new(1).unwrap().with_seed(seed);
        let mut lab = Lab::new(Fireworks(count), setup, RoomOptions::default());
        let player = lab.join(Some(ME), link(100, 20, 10), SessionOptions::default());
        lab.run(ms(10_000));
        assert_eq!(lab.session(player).status(), Status::Finished(Outcome::Draw));
        assert_eq!(heard(&mut lab, player), Vec::from_iter(0..4 * count), "{count} a tick");
    }
}

#[test]
fn of_notices_that_are_never_polled_the_newest_1024_are_kept() {
    let mut rig = Rig::new(link(20, 0, 0));
    rig.lab.script(rig.me, |_, _| act(Act::Tap));
    rig.run(10_000);
    let notices = rig.notices();
    assert_eq!(notices.len(), 1024);
    assert!(rig.lab.server().tick().since(notices[1023].tick) < 5);
}

#[test]
fn a_message_of_over_128_inputs_is_malformed() {
    let mut bare = Bare::new();
    for (count, is_read) in [(128, true), (129, false)] {
        let message = bare.message(Tick(1), 0, &vec![east(); count]);
        assert_eq!(bare.authority.handle_message(ms(0), 0, ms(100), &message).is_ok(), is_read);
    }
}

#[test]
fn a_server_that_was_stalled_catches_up_one_second_and_loses_the_rest() {
    let mut bare = Bare::new();
    let ticks = [10_000, 10_016].map(|now_ms| {
        bare.authority.advance(ms(now_ms), &mut |_, _, _| {});
        bare.authority.simulation().tick()
    });
    assert_eq!(ticks, [Tick(63), Tick(64)]);
}

#[test]
fn of_ended_matches_that_are_never_polled_the_newest_1024_are_kept() {
    let (key, issuer) = (SecretKey::from_seed([1; 32]), Issuer::from_seed([2; 32]).key());
    let server = Server::new(link_config(&Fireworks(0)), key, issuer, [3; 32]);
    let mut node = Node::<Fireworks>::new(Fireworks(0), server);
    let mut nearly_over = Simulation::<Fireworks>::new(Fireworks(0), Setup::new(1).unwrap());
    nearly_over.world_mut().age = 499;
    for room in 0..=1024 {
        node.resume(ms(0), room, nearly_over.fork(), RoomOptions::default()).unwrap();
    }
    node.advance(ms(100));
    let kept = Vec::from_iter(from_fn(|| node.poll_finished()).map(|(room, _)| room));
    assert_eq!(kept, Vec::from_iter(1..=1024_u64));
}

#[test]
fn a_battle_is_cut_to_an_hour_and_a_report_past_its_size_is_refused_unread() {
    let order = Order::new(1, &Duel, setup()).with_time_limit(2 * Order::MAX_TIME);
    assert_eq!(order.time_limit(), ms(3_600_000));
    assert_eq!(Report::from_bytes(&vec![0; Report::MAX_BYTES + 1]), Err(Refusal::TooLong));
}

#[test]
fn the_oldest_order_lapses_when_too_many_are_out() {
    let (game, mut orders) = (Fireworks(0).into(), Orders::default());
    let mut issue = || orders.issue::<Fireworks>(&Fireworks(0), setup());
    let first_two = [issue(), issue()];
    (1..Orders::MAX).for_each(|_| _ = issue());
    let [first, second] = first_two.map(|order| {
        let battle = midlane_sync::battle::Battle::new(Fireworks(0), order).unwrap();
        orders.submit::<Fireworks>(&game, &battle.report()).err()
    });
    assert_eq!((first, second), (Some(Refusal::AlreadySubmitted), None));
}

#[test]
fn a_name_in_a_room_is_cut_to_24_characters() {
    assert_eq!(Attendee::player(&"悟".repeat(25), 0).name(), "悟".repeat(24));
}

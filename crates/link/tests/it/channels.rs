//! What each channel promises.

use midlane_link::limits::*;
use midlane_link::sim::Conditions;
use midlane_link::*;
use proptest::prelude::*;

use crate::rig::*;

const CHANNELS: [Channel; 5] =
    [Channel::Unreliable, Channel::Latest, Channel::Unordered, Channel::Ordered, Channel::Bulk];

prop_compose! {
    fn faults()(
        (delay_ms, jitter_ms) in (0..150_u64, 0..60_u64),
        (loss_ppm, burst_ppm, burst_ms) in (0..300_000_u32, 0..150_000_u32, 1..200_u64),
        (duplicate_ppm, reorder_ppm, reorder_ms) in (0..300_000_u32, 0..200_000_u32, 0..400_u64),
        (rate, queue_bytes) in (20_000..2_000_000_u32, 2000..100_000_usize),
        (outage_at_ms, outage_ms) in (0..4000_u64, 0..2000_u64),
    ) -> Conditions {
        link(delay_ms)
            .jitter(ms(jitter_ms))
            .loss_ppm(loss_ppm)
            .burst_loss(burst_ppm, ms(burst_ms))
            .duplicate_ppm(duplicate_ppm)
            .reorder(reorder_ppm, ms(reorder_ms))
            .bandwidth(rate, queue_bytes)
            .outage(ms(outage_at_ms)..ms(outage_at_ms + outage_ms))
    }
}

/// A channel, a length, whether the server sends it, and the pause after it.
fn sending() -> impl Strategy<Value = (Channel, usize, bool, u64)> {
    let length = prop_oneof![8 => 8..300_usize, 2 => 1140..1170_usize, 1 => 8..8000_usize];
    (prop::sample::select(&CHANNELS[..]), length, any::<bool>(), prop_oneof![Just(0), 0..40_u64])
}

fn assert_promises_kept(sent: &[(Channel, Vec<u8>)], heard: &[Heard]) {
    for channel in CHANNELS {
        let sent: Vec<_> =
            sent.iter().filter(|(on, _)| *on == channel).map(|(_, bytes)| bytes).collect();
        let mut heard: Vec<_> = on(channel, heard).collect();
        if matches!(channel, Channel::Unreliable | Channel::Unordered) {
            heard.sort_by_key(|heard| heard.number());
        }
        assert!(
            heard.is_sorted_by(|a, b| a.number() < b.number()),
            "{channel}: doubled or out of order"
        );
        assert!(heard.iter().all(|heard| sent.contains(&&heard.bytes)), "{channel}: damaged");
        if !matches!(channel, Channel::Unreliable | Channel::Latest) {
            assert_eq!(heard.len(), sent.len(), "{channel}: lost");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_channel_keeps_its_promise_under_random_faults(
        seed: u64,
        faults in faults(),
        script in prop::collection::vec(sending(), 1..300),
        move_at in 0..600_u64,
    ) {
        let (mut rig, id) = Rig::pair(seed, faults);
        let (mut up, mut down) = (Vec::new(), Vec::new());
        for (number, (channel, length, from_server, pause_ms)) in (0..).zip(script) {
            let message = numbered(number, length.min(rig.client().max_message_bytes(channel)));
            if from_server {
                rig.server.send(id, channel, &message).unwrap();
                down.push((channel, message));
            } else {
                rig.client().send(channel, &message).unwrap();
                up.push((channel, message));
            }
            if number == move_at {
                rig.network.set_address(rig.players[0].host, udp("203.0.113.9:4000"));
            }
            if pause_ms > 0 {
                rig.run(ms(pause_ms));
            }
        }
        rig.run_until(ms(120_000), |rig| rig.client().stats().queued_bytes + rig.server.stats(id).unwrap().queued_bytes == 0);
        rig.run(ms(2000));
        assert_promises_kept(&up, &rig.heard);
        assert_promises_kept(&down, &rig.players[0].heard);
        assert!(rig.wire.iter().all(|(_, datagram)| datagram.len() <= MAX_DATAGRAM_BYTES));
    }
}

#[test]
fn an_empty_message_and_the_largest_one_arrive_on_every_channel() {
    let mut rig = Rig::new(1);
    rig.join(config().max_bulk_bytes(300_000), &ticket(Claims::player(1, 0), ms(0)), link(5));
    let id = rig.await_connection();
    for channel in CHANNELS {
        let limit = rig.server.max_message_bytes(id, channel).unwrap();
        let refusal = rig.server.send(id, channel, &vec![0; limit + 1]);
        assert_eq!(refusal, Err(SendError::TooLarge { channel, bytes: limit + 1, limit }));
        for message in [vec![], numbered(1, limit)] {
            rig.server.send(id, channel, &message).unwrap();
            rig.run(ms(1000));
            let heard = rig.players[0].heard.pop().unwrap();
            assert!(
                heard.channel == channel && heard.bytes == message,
                "{channel}, {} bytes",
                message.len()
            );
        }
    }
}

#[test]
fn a_73_kb_message_is_refused_unreliably_and_arrives_reliably_without_delaying_inputs() {
    for channel in [Channel::Ordered, Channel::Bulk] {
        // The message is over a second of this link, and the link's queue would hold all of it.
        let (mut rig, _) = Rig::pair(1, link(40).bandwidth(64_000, 200_000));
        let message = numbered(0, 73_000);
        let refusal = rig.client().send(Channel::Unreliable, &message).unwrap_err();
        assert_eq!(
            refusal,
            SendError::TooLarge { channel: Channel::Unreliable, bytes: 73_000, limit: 1154 }
        );

        rig.client().send(channel, &message).unwrap();
        rig.play(ms(2500), |rig| {
            let input = rig.stamp(24);
            rig.client().send(Channel::Unreliable, &input).unwrap();
        });
        assert!(on(channel, &rig.heard).map(|heard| &heard.bytes).eq([&message]));
        // One full datagram takes 19 ms of this link, so no sender can stay below 59 ms.
        let delays = || on(Channel::Unreliable, &rig.heard).map(Heard::delay);
        let (median, worst) = (percentile(50, delays()), percentile(100, delays()));
        assert!(median < ms(65) && worst < ms(120), "{median:?}, {worst:?}");
    }
}

#[test]
fn bulk_reports_its_progress_and_lets_other_reliable_messages_pass() {
    let (mut rig, id) = Rig::pair(1, link(30).loss_ppm(20_000).bandwidth(500_000, 200_000));
    let bundle = numbered(0, 2_000_000);
    rig.server.send(id, Channel::Bulk, &bundle).unwrap();
    let mut progress = Vec::new();
    let took = rig.run_until(ms(20_000), |rig| {
        rig.server.send(id, Channel::Ordered, &rig.stamp(32)).unwrap();
        progress.extend(rig.client().bulk_progress());
        on(Channel::Bulk, &rig.players[0].heard).count() == 1
    });
    assert!(took < ms(5500), "{took:?} for 4 s of the link");
    assert!(on(Channel::Bulk, &rig.players[0].heard).all(|heard| heard.bytes == bundle));
    assert!(
        progress.len() > 200
            && progress.iter().all(|progress| progress.total_bytes == bundle.len())
    );
    assert!(progress.is_sorted_by_key(|progress| progress.received_bytes));
    assert!(progress.last().unwrap().received_bytes > 1_800_000);
    assert_eq!(rig.client().bulk_progress(), None);
    let delay = percentile(95, on(Channel::Ordered, &rig.players[0].heard).map(Heard::delay));
    assert!(delay < ms(80), "{delay:?}");
}

#[test]
fn bulk_takes_a_good_share_of_a_jittery_link_and_adds_little_delay() {
    for (preset, bytes_per_s, worst_idle_ms, added_ms) in
        [("4g", 600_000, 40, 15), ("3g", 48_000, 105, 35)]
    {
        let (mut rig, id) = Rig::pair(1, Conditions::preset(preset).unwrap());
        rig.server.send(id, Channel::Bulk, &vec![0; 8 * bytes_per_s]).unwrap();
        rig.run_until(ms(20_000), |rig| {
            rig.server.send(id, Channel::Unreliable, &rig.stamp(24)).unwrap();
            on(Channel::Bulk, &rig.players[0].heard).count() == 1
        });
        let delay =
            percentile(95, on(Channel::Unreliable, &rig.players[0].heard).map(Heard::delay));
        assert!(delay < ms(worst_idle_ms + added_ms), "{preset}: {delay:?}");
    }
}

#[test]
fn an_unordered_message_does_not_wait_for_a_lost_one_but_an_ordered_one_does() {
    for (channel, order) in [(Channel::Unordered, [2, 1]), (Channel::Ordered, [1, 2])] {
        let (mut rig, _) = Rig::pair(1, link(50));
        rig.client().send(channel, &numbered(1, 8)).unwrap();
        let now = rig.now;
        while rig.client().poll_datagram(now).is_some() {}
        rig.client().send(channel, &numbered(2, 8)).unwrap();
        rig.run(ms(1000));
        assert!(rig.heard.iter().map(Heard::number).eq(order));
    }
}

#[test]
fn only_the_last_latest_message_before_a_poll_is_sent() {
    let (mut rig, _) = Rig::pair(1, link(5));
    (1..=3).for_each(|number| rig.client().send(Channel::Latest, &numbered(number, 8)).unwrap());
    rig.run(ms(100));
    assert!(rig.heard.iter().map(Heard::number).eq([3]));
}

#[test]
fn a_full_queue_refuses_at_once_and_loses_nothing_that_it_took() {
    let cases = [
        (Channel::Ordered, 8, RELIABLE_QUEUE_MESSAGES),
        (Channel::Unordered, MAX_RELIABLE_BYTES, RELIABLE_QUEUE_BYTES / MAX_RELIABLE_BYTES),
        (Channel::Unreliable, 1022, UNRELIABLE_QUEUE_BYTES / 1024),
    ];
    for (channel, length, capacity) in cases {
        let (mut rig, _) = Rig::pair(1, link(5));
        (0..capacity).for_each(|_| rig.client().send(channel, &vec![0; length]).unwrap());
        assert_eq!(
            rig.client().send(channel, &vec![0; length]),
            Err(SendError::QueueFull { channel })
        );
        rig.run(ms(3000));
        assert_eq!(rig.heard.len(), capacity, "{channel}");
        assert_eq!(rig.client().send(channel, &vec![0; length]), Ok(()));
    }
}

#[test]
fn both_ends_keep_to_the_smaller_datagram_limit() {
    let mut rig = Rig::new(1);
    rig.join(config().max_datagram_bytes(600), &ticket(Claims::player(1, 0), ms(0)), link(5));
    let id = rig.await_connection();
    rig.server.send(id, Channel::Ordered, &[1; 20_000]).unwrap();
    rig.client().send(Channel::Ordered, &[1; 20_000]).unwrap();
    rig.run(ms(1000));
    assert_eq!((rig.heard.len(), rig.players[0].heard.len()), (1, 1));
    assert!(rig.wire.iter().all(|(_, datagram)| datagram.len() <= 600));
}

#[test]
fn nothing_happens_when_packet_and_sequence_numbers_wrap() {
    const COUNT: u64 = 70_000;
    let (mut rig, _) = Rig::pair(1, link(10).jitter(ms(5)).loss_ppm(50_000).duplicate_ppm(20_000));
    for number in 0..COUNT {
        rig.client().send(Channel::Ordered, &numbered(number, 8)).unwrap();
        rig.run(ms(4));
    }
    rig.run(ms(1000));
    assert!(rig.client().stats().sent.datagrams > 1 << 16);
    assert!(rig.heard.iter().map(Heard::number).eq(0..COUNT));
    assert_eq!(rig.server.drops().get(DropCause::Forged), 0);
}

#[test]
fn closing_delivers_the_last_messages_and_then_the_code() {
    let (mut rig, id) = Rig::pair(3, link(40).loss_ppm(100_000));
    rig.server.send(id, Channel::Ordered, &numbered(1, 10_000)).unwrap();
    rig.server.close(id, 7);
    assert_eq!(rig.server.send(id, Channel::Ordered, b"late"), Err(SendError::NotConnected));
    rig.run(ms(11_000));
    assert!(rig.players[0].heard.iter().map(Heard::number).eq([1]));
    assert_eq!(rig.players[0].closed, Some(CloseReason::Remote { code: 7 }));
    assert_eq!(rig.changes[1..], [Change::Closed(id, CloseReason::Local { code: 7 })]);
    assert_eq!((rig.server.next_wake(), rig.client().next_wake()), (None, None));
}

#[test]
fn an_idle_connection_lives_on_a_packet_a_second_and_a_cut_one_times_out() {
    let (mut rig, id) = Rig::pair(1, link(20));
    rig.run(ms(1000));
    rig.wire.clear();
    rig.run(ms(60_000));
    assert_eq!((rig.wire.len(), rig.server.connections()), (2 * 60, 1));

    rig.network.set_conditions(rig.players[0].host, link(20).loss_ppm(1_000_000));
    let took = rig.run_until(ms(10_100), |rig| {
        rig.players[0].closed.is_some() && rig.server.connections() == 0
    });
    assert!(took > ms(9000));
    assert_eq!(rig.players[0].closed, Some(CloseReason::TimedOut));
    assert_eq!(rig.changes[1..], [Change::Closed(id, CloseReason::TimedOut)]);
}

//! How a connection follows loss and queueing.

use std::time::Duration;

use midlane_link::limits::UNRELIABLE_QUEUE_BYTES;
use midlane_link::*;

use crate::rig::*;

/// Sends a small reliable message every frame. Gives their 99th percentile of delay and their cost.
fn stream(rig: &mut Rig, duration: Duration) -> (Duration, u64) {
    rig.heard.clear();
    let before = rig.client().stats().sent.bytes;
    rig.play(duration, |rig| {
        let message = rig.stamp(32);
        rig.client().send(Channel::Ordered, &message).unwrap();
    });
    let bytes_each = (rig.client().stats().sent.bytes - before) / rig.heard.len() as u64;
    (percentile(99, rig.heard.iter().map(Heard::delay)), bytes_each)
}

#[test]
fn redundancy_follows_the_loss_up_and_down_again() {
    let (mut rig, _) = Rig::pair(1, link(80));
    let host = rig.players[0].host;
    let clean = stream(&mut rig, ms(10_000));
    assert!(clean.0 == ms(80) && clean.1 < 90, "{clean:?}");

    rig.network.set_conditions(host, link(80).loss_ppm(200_000));
    stream(&mut rig, ms(5000));
    let lossy = stream(&mut rig, ms(60_000));
    // Waiting to hear of a loss would take 80 + 160 ms.
    assert!(lossy.0 < ms(150) && lossy.1 < 300, "{lossy:?}");

    rig.network.set_conditions(host, link(80));
    stream(&mut rig, ms(30_000));
    let healed = stream(&mut rig, ms(10_000));
    assert!(healed.0 == ms(80) && healed.1 < 90, "{healed:?}");
}

#[test]
fn the_stats_match_the_link() {
    let (mut rig, id) = Rig::pair(1, link(60).jitter(ms(15)).loss_ppm(100_000));
    let mut samples = Vec::new();
    rig.play(ms(60_000), |rig| {
        rig.client().send(Channel::Unreliable, &[0; 100]).unwrap();
        rig.server.send(id, Channel::Unreliable, &[0; 100]).unwrap();
        samples.push(rig.client().stats());
    });
    let mean =
        |read: fn(&Stats) -> u128| samples.iter().map(read).sum::<u128>() / samples.len() as u128;
    assert!(mean(|stats| stats.rtt.as_millis()).abs_diff(120) <= 5);
    // Two uniform ±15 ms add up to a mean step of 14 ms, less the slow packets that are overtaken.
    assert!((10..=14).contains(&mean(|stats| stats.jitter.as_millis())));
    assert!(mean(|stats| stats.loss_ppm.into()).abs_diff(100_000) <= 15_000);
    assert!(mean(|stats| stats.bandwidth_bytes_per_s.into()).abs_diff(155 * 625 * 9 / 100) <= 500);
}

#[test]
fn outrunning_a_lossy_link_for_minutes_keeps_queues_bounded_drops_stale_state_and_recovers() {
    // The link's queue holds 4 s, and the sender offers three times its rate.
    let (mut rig, id) = Rig::pair(1, link(40).loss_ppm(50_000).bandwidth(20_000, 80_000));
    let mut events = 0;
    rig.play(ms(180_000), |rig| {
        rig.server.send(id, Channel::Unreliable, &rig.stamp(900)).unwrap();
        rig.server.send(id, Channel::Ordered, &numbered(events, 16)).unwrap();
        events += 1;
        assert!(rig.server.stats(id).unwrap().queued_bytes < UNRELIABLE_QUEUE_BYTES / 2);
    });
    let settled =
        || on(Channel::Unreliable, &rig.players[0].heard).filter(|heard| heard.at > ms(20_000));
    let delay = percentile(99, settled().map(Heard::delay));
    assert!(delay < ms(600), "{delay:?}");
    let used_bytes_per_s = settled().count() * 900 / 160;
    assert!(used_bytes_per_s > 11_000, "{used_bytes_per_s}");
    assert!(rig.server.stats(id).unwrap().stale_messages > 5000);

    let eased_at = rig.now;
    rig.play(ms(5000), |rig| rig.server.send(id, Channel::Unreliable, &rig.stamp(40)).unwrap());
    let heard = &rig.players[0].heard;
    let recovered = on(Channel::Unreliable, heard).filter(|heard| heard.at > eased_at + ms(2000));
    assert!(percentile(100, recovered.map(Heard::delay)) < ms(60));
    assert!(on(Channel::Ordered, heard).map(Heard::number).eq(0..events));
}

#[test]
fn a_link_that_drops_instead_of_queueing_is_not_flooded_either() {
    let (mut rig, id) = Rig::pair(1, link(40).bandwidth(30_000, 2000));
    rig.play(ms(60_000), |rig| {
        (0..4).for_each(|_| rig.server.send(id, Channel::Unreliable, &[0; 1000]).unwrap())
    });
    let sent_bytes_per_s = rig.server.stats(id).unwrap().sent.bytes / 60;
    assert!((20_000..60_000).contains(&sent_bytes_per_s), "{sent_bytes_per_s} of 262,000 offered");
}

#[test]
fn the_rate_cap_holds_and_is_reached() {
    let mut rig = Rig::new(1);
    rig.join(config().rate_cap_bytes_per_s(50_000), &ticket(Claims::player(1, 0), ms(0)), link(10));
    rig.await_connection();
    rig.client().send(Channel::Bulk, &vec![0; 1 << 20]).unwrap();
    rig.run(ms(10_000));
    let sent = rig.client().stats().sent.bytes;
    assert!((480_000..505_000).contains(&sent), "{sent}");
}

#[test]
fn reliable_messages_flow_again_within_a_second_of_an_outage() {
    let (mut rig, _) = Rig::pair(1, link(50).outage(ms(2000)..ms(8000)));
    stream(&mut rig, ms(12_000));
    let late = rig.heard.iter().filter(|heard| heard.delay() > ms(100));
    let caught_up_at = late.map(|heard| heard.at).max().unwrap();
    assert!(caught_up_at < ms(9000), "{caught_up_at:?}");
}

#[test]
fn a_match_keeps_all_its_snapshots_when_the_route_gets_longer() {
    let (mut rig, id) = Rig::pair(1, link(10));
    for frame in 0..4000 {
        if frame == 500 {
            rig.network.set_conditions(rig.players[0].host, link(150));
        }
        if frame % 3 == 0 {
            rig.server.send(id, Channel::Unreliable, &[0; 400]).unwrap();
        }
        rig.client().send(Channel::Unreliable, &[0; 60]).unwrap();
        rig.run(FRAME);
    }
    let stale = rig.server.stats(id).unwrap().stale_messages + rig.client().stats().stale_messages;
    assert!(stale < 40, "{stale}");
}

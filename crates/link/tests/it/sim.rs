//! The simulated network does what its conditions say.

use std::time::Duration;

use midlane_link::sim::{Conditions, Network, Pipe};

use crate::rig::*;

/// Sends 72 bytes every millisecond. Gives, in order of arrival, when each left and what it took.
fn observe(conditions: Conditions, count: u64) -> Vec<(u64, Duration)> {
    let mut pipe = Pipe::new(conditions, 1);
    (0..count).for_each(|sent_ms| pipe.send(ms(sent_ms), sent_ms, &[0; 72]));
    std::iter::from_fn(|| {
        let now = pipe.next_wake()?;
        pipe.poll(now).map(|(sent_ms, _)| (sent_ms, now - ms(sent_ms)))
    })
    .collect()
}

#[test]
fn jitter_spreads_evenly_round_the_delay() {
    let seen = observe(link(50).jitter(ms(20)), 20_000);
    for (percent, expected_ms) in [(0, 30), (25, 40), (50, 50), (75, 60), (100, 70)] {
        let delay = percentile(percent, seen.iter().map(|(_, delay)| *delay));
        assert!(delay.abs_diff(ms(expected_ms)) < ms(1), "{percent}: {delay:?}");
    }
}

#[test]
fn loss_duplication_and_reordering_come_at_their_rates() {
    assert!(observe(link(5).loss_ppm(100_000), 20_000).len().abs_diff(18_000) < 150);
    assert!(observe(link(5).duplicate_ppm(100_000), 20_000).len().abs_diff(22_000) < 150);
    let seen = observe(link(5).reorder(100_000, ms(30)), 20_000);
    assert!(seen.iter().filter(|(_, delay)| *delay == ms(35)).count().abs_diff(2000) < 150);
}

#[test]
fn bursts_have_their_share_and_their_mean_length() {
    let seen = observe(link(0).burst_loss(100_000, ms(16)), 200_000);
    let lost = 200_000 - seen.len();
    let bursts = seen.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
    assert!(
        lost.abs_diff(20_000) < 2000 && (lost / bursts).abs_diff(16) <= 1,
        "{lost} in {bursts}"
    );
}

#[test]
fn a_bottleneck_passes_its_rate_and_fills_its_queue() {
    let seen = observe(link(0).bandwidth(50_000, 5000), 10_000);
    assert_eq!(seen.len(), 5000 + 50);
    assert_eq!(percentile(100, seen.iter().map(|(_, delay)| *delay)), ms(102));
}

#[test]
fn outages_lose_exactly_what_is_sent_during_them() {
    let seen = observe(link(5).outage(ms(2)..ms(4)).outage_every(ms(10), ms(3)), 20);
    assert!(
        seen.iter().map(|(sent_ms, _)| *sent_ms).eq([0, 1, 4, 5, 6, 10, 11, 12, 13, 14, 15, 16])
    );
}

#[test]
fn each_preset_is_worse_than_the_last_and_an_unknown_one_lists_them() {
    let arrivals = |name| observe(Conditions::preset(name).unwrap(), 10_000).len();
    let arrived: Vec<_> = Conditions::PRESETS.iter().copied().map(arrivals).collect();
    assert!(arrived.is_sorted_by(|a, b| a > b), "{arrived:?}");
    assert_eq!(Conditions::preset(" 4G"), Conditions::preset("4g"));
    let error = Conditions::preset("5g").unwrap_err();
    assert_eq!(
        error.to_string(),
        "unknown network preset \"5g\"; choose one of wifi, 4g, 3g, subway"
    );
}

#[test]
fn a_datagram_crosses_both_hosts_links_and_misses_a_host_that_has_moved() {
    let (first, second) = (udp("192.0.2.1:1"), udp("192.0.2.2:2"));
    let mut network = Network::new(1);
    let (sender, receiver) =
        (network.add_host(first, link(10)), network.add_host(second, link(20)));
    network.send(ms(0), sender, second, b"one");
    network.send(ms(5), sender, second, b"two");
    assert_eq!(network.poll(ms(29)), None);
    let delivery = network.poll(ms(30)).unwrap();
    assert_eq!((delivery.host, delivery.from, delivery.bytes), (receiver, first, &b"one"[..]));
    network.set_address(receiver, udp("192.0.2.3:3"));
    assert_eq!(network.poll(ms(1000)), None);
}

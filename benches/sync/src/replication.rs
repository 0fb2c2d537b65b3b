//! One 5v5 match of Journey, replicated to ten players by Midlane and by bevy_replicon.

use std::time::Duration;

use harness::{Report, median};
use journey_rules::Journey;
use midlane::link::sim::Conditions;
use midlane::sync::{Lab, RoomOptions, SessionOptions};
use midlane::world::Seat;

use crate::{SEATS, encoder::Encoder, replicon::Replicon, setup};

const LENGTH: Duration = Duration::from_secs(600);

/// One direction of a link of 100 ms ±20 that loses a tenth.
pub(crate) fn link() -> Conditions {
    let ms = Duration::from_millis;
    Conditions::default().delay(ms(50)).jitter(ms(20)).loss_ppm(100_000)
}

/// Plays the match in the lab. After each of its ticks both encoders get the server's world, so
/// they do the same work, with caches that are equally cold.
pub(crate) fn measure(report: &mut Report) {
    let mut lab = Lab::new(Journey::new(), setup(), RoomOptions::default());
    let join = |seat| lab.join(Some(Seat(seat)), link(), SessionOptions::default());
    let players: Vec<_> = (0..SEATS).map(join).collect();
    let (mut ours, mut theirs) = (Encoder::new(lab.server()), Replicon::new());
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    while lab.now() < LENGTH && lab.room().outcome().is_none() {
        lab.run(setup().tick_length());
        theirs.exchange(lab.now());
        if let Some(time) = ours.tick(lab.now(), lab.server()) {
            our_times.push(time.as_secs_f64() * 1e6);
            their_times.push(theirs.round(lab.now(), lab.server()).as_secs_f64() * 1e6);
        }
    }
    theirs.assert_clients_follow();

    let each = |bytes: u64| bytes as f64 / f64::from(SEATS) / lab.now().as_secs_f64();
    let links = players.iter().map(|&player| lab.session(player).link_stats());
    let (down, up) =
        links.fold((0, 0), |(down, up), link| (down + link.received.bytes, up + link.sent.bytes));
    report.figure(
        "down-bytes",
        "bytes/s",
        each(down),
        [("bevy_replicon", each(theirs.down_bytes))],
    );
    report.figure("up-bytes", "bytes/s", each(up), []);
    report.figure("encode", "µs", median(our_times), [("bevy_replicon", median(their_times))]);
}

//! The work that every protocol is given: a small reliable request each frame, echoed.

use std::time::Duration;

use harness::median;
use midlane_link::limits::IP_UDP_BYTES;
use midlane_link::sim::{Conditions, Pipe};

pub const MESSAGE_BYTES: usize = 32;
pub const FRAME: Duration = Duration::from_millis(16);
const REQUESTS: usize = 10_000;
const SEEDS: u64 = 5;
const STEP: Duration = Duration::from_millis(1);
/// Time for a handshake, on the same link without loss, whose bytes are not counted.
const SET_UP: Duration = Duration::from_millis(1600);

pub type Message = [u8; MESSAGE_BYTES];

/// One end of a reliable, ordered connection.
pub trait End {
    /// What encryption adds to a datagram. It is not counted, since some peers run without.
    const TAG_BYTES: usize = 0;

    fn handle(&mut self, now: Duration, datagram: &[u8]);
    fn receive(&mut self) -> Option<Message>;
    fn send(&mut self, message: &Message);
    /// Called every millisecond, after any messages have been sent.
    fn flush(&mut self, now: Duration, transmit: impl FnMut(&[u8]));
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub p99_ms: f64,
    pub bytes_per_request: f64,
}

/// The median of each figure over the seeds. `pair` makes a client and a server.
pub fn measure<C: End, S: End>(link: &Conditions, pair: fn(u8) -> (C, S)) -> Outcome {
    let runs: Vec<_> = (0..SEEDS).map(|seed| run(link, seed, pair(seed as u8))).collect();
    Outcome {
        p99_ms: median(runs.iter().map(|run| run.p99_ms).collect()),
        bytes_per_request: median(runs.iter().map(|run| run.bytes_per_request).collect()),
    }
}

pub fn request(number: usize) -> Message {
    let mut message = [0x5a; MESSAGE_BYTES];
    message[..8].copy_from_slice(&(number as u64).to_le_bytes());
    message
}

fn run<C: End, S: End>(link: &Conditions, seed: u64, (mut client, mut server): (C, S)) -> Outcome {
    let lossless = link.clone().loss_ppm(0).burst_loss(0, Duration::ZERO);
    let [mut up, mut down] =
        [0, 1].map(|direction| Pipe::new(lossless.clone(), 2 * seed + direction));
    let (mut now, mut sent, mut bytes) = (Duration::ZERO, 0, 0);
    let mut round_trips = Vec::with_capacity(REQUESTS);
    let due = |number: usize| SET_UP + FRAME * number as u32;

    while round_trips.len() < REQUESTS {
        assert!(now < due(2 * REQUESTS), "the connection has stalled");
        if now == SET_UP {
            up.set_conditions(link.clone());
            down.set_conditions(link.clone());
            bytes = 0;
        }
        while let Some(((), datagram)) = down.poll(now) {
            client.handle(now, datagram);
        }
        while let Some(echo) = client.receive() {
            assert_eq!(echo, request(round_trips.len()), "an echo is damaged or out of order");
            round_trips.push(now - due(round_trips.len()));
        }
        if sent < REQUESTS && now == due(sent) {
            client.send(&request(sent));
            sent += 1;
        }
        client.flush(now, |datagram| {
            bytes += datagram.len() + IP_UDP_BYTES - C::TAG_BYTES;
            up.send(now, (), datagram);
        });

        while let Some(((), datagram)) = up.poll(now) {
            server.handle(now, datagram);
        }
        while let Some(request) = server.receive() {
            server.send(&request);
        }
        server.flush(now, |datagram| {
            bytes += datagram.len() + IP_UDP_BYTES - S::TAG_BYTES;
            down.send(now, (), datagram);
        });
        now += STEP;
    }
    Outcome { p99_ms: p99_ms(round_trips), bytes_per_request: bytes as f64 / REQUESTS as f64 }
}

/// By nearest rank.
pub fn p99_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[(times.len() * 99).div_ceil(100) - 1].as_secs_f64() * 1e3
}

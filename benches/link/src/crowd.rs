//! The server's processor time for each datagram of a match's traffic, without system calls.

use std::time::Duration;

use harness::{Report, cpu_time, median};
use midlane_link::{Address, Channel, ServerEvent};

use crate::echo::FRAME;
use crate::peers::midlane;

/// Long enough for the server to admit the largest crowd.
const WARM_UP_FRAMES: u32 = 400;
const FRAMES: u32 = 300;

pub fn run(report: &mut Report) {
    for (case, players) in [("datagram-100", 100), ("datagram-2k", 2000)] {
        if report.wants(case) {
            report.figure(case, "ns", nanoseconds_per_datagram(players), []);
        }
    }
}

/// Each player sends 24 bytes every frame, and is sent 140 every third.
fn nanoseconds_per_datagram(players: u64) -> f64 {
    let mut server = midlane::server(0);
    let mut clients: Vec<_> = (0..players).map(midlane::client).collect();
    let (mut ids, mut samples) = (Vec::new(), Vec::new());
    let (mut up, mut down) = (Batch::default(), Batch::default());

    for frame in 0..WARM_UP_FRAMES + FRAMES {
        let now = FRAME * frame;
        for (index, datagram) in down.iter() {
            clients[index as usize].handle_datagram(now, datagram);
        }
        up.clear();
        down.clear();
        for (index, client) in (0..).zip(&mut clients) {
            while client.poll_event().is_some() {}
            if client.is_connected() {
                client.send(Channel::Unreliable, &[0; 24]).unwrap();
            }
            while let Some(datagram) = client.poll_datagram(now) {
                up.push(index, datagram);
            }
        }
        let spent: Duration = cpu_time(|| {
            up.iter().for_each(|(index, datagram)| {
                server.handle_datagram(now, Address::Stream(index), datagram)
            });
            while let Some(event) = server.poll_event() {
                if let ServerEvent::Connected { id, .. } = event {
                    ids.push(id);
                }
            }
            for &id in ids.iter().skip(frame as usize % 3).step_by(3) {
                server.send(id, Channel::Unreliable, &[0; 140]).unwrap();
            }
            while let Some((Address::Stream(index), datagram)) = server.poll_datagram(now) {
                down.push(index, datagram);
            }
        });
        if frame >= WARM_UP_FRAMES {
            assert_eq!(server.connections() as u64, players);
            samples.push(spent.as_nanos() as f64 / (up.ends.len() + down.ends.len()) as f64);
        }
    }
    median(samples)
}

/// Datagrams side by side, as a batched system call would hold them.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    /// Each datagram's client, and where its bytes end.
    ends: Vec<(u64, usize)>,
}

impl Batch {
    fn push(&mut self, client: u64, datagram: &[u8]) {
        self.bytes.extend_from_slice(datagram);
        self.ends.push((client, self.bytes.len()));
    }

    fn iter(&self) -> impl Iterator<Item = (u64, &[u8])> {
        self.ends.iter().scan(0, |start, &(client, end)| {
            Some((client, &self.bytes[std::mem::replace(start, end)..end]))
        })
    }

    fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

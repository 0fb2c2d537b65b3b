//! A real endpoint, linked to a puppet that holds the keys and says whatever it is told.

use std::time::Duration;

use midlane_link::Channel;

use crate::script::{line, lines};

const CHANNELS: [Channel; 5] =
    [Channel::Unreliable, Channel::Latest, Channel::Unordered, Channel::Ordered, Channel::Bulk];
/// The action that passes the puppet by, and hands the subject a datagram as it stands.
pub const RAW: u8 = 5;
const FRAME_MS: u8 = 16;

pub trait End {
    fn receive(&mut self, now: Duration, datagram: &[u8]);
    /// Runs a frame, and gives what it sends.
    fn transmit(&mut self, now: Duration) -> Vec<Vec<u8>>;
    /// Whether it has had a message that it could not read.
    fn has_refused(&self) -> bool {
        false
    }
}

pub trait Puppet: End {
    fn is_linked(&self) -> bool;
    fn say(&mut self, channel: Channel, message: &[u8]);
    /// The messages since the last call.
    fn heard(&mut self) -> Vec<(Channel, Vec<u8>)>;
}

pub struct Call {
    subject: Box<dyn End>,
    puppet: Box<dyn Puppet>,
    now: Duration,
}

impl Call {
    pub fn connect(subject: impl End + 'static, puppet: impl Puppet + 'static) -> Self {
        let (subject, puppet) = (Box::new(subject), Box::new(puppet));
        let mut call = Self { subject, puppet, now: Duration::ZERO };
        while !call.puppet.is_linked() {
            assert!(call.now.as_millis() < 100, "the puppet does not get in");
            call.pass(Duration::from_millis(1));
        }
        call
    }

    /// Has the puppet say each line of `script`, on the channel that its action names.
    pub fn play(mut self, script: &[u8]) -> Option<()> {
        for line in lines(script) {
            match CHANNELS.get(usize::from(line.action % 8)) {
                Some(&channel) => self.puppet.say(channel, line.bytes),
                None if line.action % 8 == RAW => self.subject.receive(self.now, line.bytes),
                None => {}
            }
            self.pass(line.pause);
            self.puppet.heard();
        }
        for pause_ms in [16, 100, 400] {
            self.pass(Duration::from_millis(pause_ms));
        }
        (!self.subject.has_refused()).then_some(())
    }

    fn pass(&mut self, pause: Duration) {
        self.now += pause;
        for datagram in self.puppet.transmit(self.now) {
            self.subject.receive(self.now, &datagram);
        }
        for datagram in self.subject.transmit(self.now) {
            self.puppet.receive(self.now, &datagram);
        }
    }
}

/// Has each puppet repeat what the other hears, so that the two subjects talk to each other for
/// some `frames`. Gives the script that each subject was played.
pub fn introduce(mut calls: [Call; 2], frames: u32) -> [Vec<u8>; 2] {
    let mut scripts = [Vec::new(), Vec::new()];
    for _ in 0..frames {
        for (from, to) in [(0, 1), (1, 0)] {
            for (channel, message) in calls[from].puppet.heard() {
                scripts[to].extend(line(channel as u8, 0, &message));
                calls[to].puppet.say(channel, &message);
                calls[to].pass(Duration::ZERO);
            }
            scripts[to].extend(line(RAW + 1, FRAME_MS, &[]));
            calls[to].pass(Duration::from_millis(FRAME_MS.into()));
        }
    }
    scripts
}

//! What no protocol can beat: bare datagrams, put in order, on a link that loses none.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::echo::{End, Message, request};

#[derive(Default)]
pub struct Bare {
    outgoing: Vec<Message>,
    arrived: BTreeSet<Message>,
    delivered: usize,
}

pub fn pair(_seed: u8) -> (Bare, Bare) {
    Default::default()
}

impl End for Bare {
    fn handle(&mut self, _now: Duration, datagram: &[u8]) {
        self.arrived.insert(datagram.try_into().unwrap());
    }

    fn receive(&mut self) -> Option<Message> {
        self.arrived.take(&request(self.delivered)).inspect(|_| self.delivered += 1)
    }

    fn send(&mut self, message: &Message) {
        self.outgoing.push(*message);
    }

    fn flush(&mut self, _now: Duration, mut transmit: impl FnMut(&[u8])) {
        self.outgoing.drain(..).for_each(|message| transmit(&message));
    }
}

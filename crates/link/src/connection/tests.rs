//! What only a peer that holds the keys can send: authentic packets that break the rules.

use core::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Identity;
use crate::packet::{Ack, Builder, Sealed};

const KEY: [u8; 32] = [9; 32];
const NOW: Duration = Duration::from_secs(1);

fn connection() -> Connection {
    let limits = Limits { datagram_bytes: 1200, bulk_bytes: 4000 };
    let agreed = Agreement { slot: 0, sending_key: [8; 32], receiving_key: KEY, peer: limits };
    Connection::new(
        NOW,
        &Config::new(Identity::default()),
        limits,
        &agreed,
        Duration::from_millis(50),
    )
}

fn packet(number: u64, write: impl FnOnce(&mut Builder)) -> Vec<u8> {
    let mut datagram = Vec::new();
    let mut builder = Builder::new(&mut datagram, 0, number, 1200);
    write(&mut builder);
    builder.seal(&Cipher::new(&KEY));
    datagram
}

fn receive(connection: &mut Connection, datagram: &[u8]) {
    let mut scratch = Vec::new();
    if let Ok(opened) = connection.open(&Sealed::parse(datagram).unwrap(), &mut scratch) {
        connection.receive(NOW, opened, |_, _| {});
    }
}

#[test]
fn a_piece_beyond_the_window_ends_the_connection() {
    for (sequence, reason) in [(255, None), (256, Some(CloseReason::Violation))] {
        let mut connection = connection();
        receive(
            &mut connection,
            &packet(0, |packet| packet.piece(Channel::Ordered, sequence, true, false, [b"x", b""])),
        );
        assert_eq!(connection.take_close_reason(), reason);
    }
}

#[test]
fn a_message_that_never_ends_is_cut_off_at_the_channels_limit() {
    for (channel, allowed_pieces) in [(Channel::Bulk, 4), (Channel::Ordered, 262)] {
        let mut connection = connection();
        for sequence in 0..=allowed_pieces {
            assert!(connection.is_open());
            let piece = packet(sequence.into(), |packet| {
                packet.piece(channel, sequence, false, true, [&[0; 1000], b""])
            });
            receive(&mut connection, &piece);
        }
        assert_eq!(connection.take_close_reason(), Some(CloseReason::Violation));
    }
}

#[test]
fn acknowledging_a_packet_that_was_never_sent_ends_the_connection() {
    let mut connection = connection();
    receive(
        &mut connection,
        &packet(0, |packet| packet.ack(Ack { largest: 5, delay_ms: 0, earlier: 0 })),
    );
    assert_eq!(connection.take_close_reason(), Some(CloseReason::Violation));
}

/// Any first byte, then mostly small ones, which pass for lengths and sequence numbers.
fn frames() -> impl Strategy<Value = Vec<u8>> {
    let frame = (
        any::<u8>(),
        prop::collection::vec(prop_oneof![4 => Just(0), 4 => 0..6_u8, 1 => any::<u8>()], 0..12),
    );
    prop::collection::vec(frame, 0..3).prop_map(|frames| {
        frames.into_iter().flat_map(|(head, rest)| [vec![head], rest].concat()).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_authentic_bytes_leave_a_connection_open_or_closed_for_a_reason(packets in prop::collection::vec((0..300_u16, frames()), 1..12)) {
        let mut connection = connection();
        connection.send(Channel::Ordered, &[1; 5000]).unwrap();
        for (number, mut body) in packets {
            while connection.poll(NOW, &mut Vec::new()) {}
            let header = [[0xc0, 0], number.to_be_bytes()].concat();
            let tag = Cipher::new(&KEY).seal(number.into(), &header, &mut body);
            receive(&mut connection, &[&header[..], &body, &tag].concat());
        }
        prop_assert_eq!(connection.is_open(), connection.take_close_reason().is_none());
    }
}

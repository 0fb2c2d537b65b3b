//! Datagrams that are damaged, replayed or made up.

use midlane_link::limits::EVENT_BACKLOG_BYTES;
use midlane_link::*;
use proptest::prelude::*;

use crate::rig::*;

const SECRET: &[u8] = b"the hero hides in the brush";

/// A finished exchange, and the datagrams of it that went to the server.
fn recorded() -> (Rig, ConnectionId, Vec<Vec<u8>>) {
    let (mut rig, id) = Rig::pair(1, link(10));
    rig.client().send(Channel::Unreliable, SECRET).unwrap();
    rig.server.send(id, Channel::Ordered, SECRET).unwrap();
    rig.run(ms(200));
    let up = rig
        .wire
        .iter()
        .filter(|(to, _)| *to == udp("192.0.2.1:7000"))
        .map(|(_, datagram)| datagram.clone())
        .collect();
    (rig, id, up)
}

#[test]
fn neither_messages_nor_tickets_show_on_the_wire() {
    let (rig, ..) = recorded();
    assert_eq!(rig.heard[0].bytes, SECRET);
    for secret in [SECRET, &client_key().public().to_bytes()] {
        assert!(
            !rig.wire
                .iter()
                .any(|(_, datagram)| datagram.windows(8).any(|window| window == &secret[..8]))
        );
    }
}

#[test]
fn flipping_any_bit_of_a_packet_drops_it_and_counts_it() {
    let (mut rig, _) = Rig::pair(1, link(10));
    let now = rig.now;
    rig.client().send(Channel::Ordered, SECRET).unwrap();
    let packet = rig.client().poll_datagram(now).unwrap().to_vec();
    let before = rig.server.drops().total();
    for bit in 0..packet.len() * 8 {
        let mut damaged = packet.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        rig.server.handle_datagram(now, Address::Stream(9), &damaged);
    }
    assert_eq!(rig.server.drops().total() - before, packet.len() as u64 * 8);
    assert_eq!(rig.server.poll_event(), None);
    rig.server.handle_datagram(now, Address::Stream(9), &packet);
    assert!(matches!(rig.server.poll_event(), Some(ServerEvent::Message { bytes: SECRET, .. })));
}

#[test]
fn replaying_a_whole_session_from_its_own_address_changes_nothing() {
    let (mut rig, id, recording) = recorded();
    let home = rig.server.address(id).unwrap();
    for pause_ms in [100, 3000, 60_000] {
        for datagram in &recording {
            rig.server.handle_datagram(rig.now, home, datagram);
        }
        rig.play(ms(pause_ms), |rig| rig.server.send(id, Channel::Ordered, b"").unwrap());
    }
    assert_eq!((rig.heard.len(), rig.changes.len()), (1, 1));
    assert_eq!(rig.server.drops().get(DropCause::Replayed), 3 * (recording.len() as u64 - 2));
}

#[test]
fn an_unproven_address_costs_no_memory_and_gets_no_more_bytes_than_it_sent() {
    let (mut rig, _, recording) = recorded();
    // This request has a cookie, but for another address.
    let request = &recording[1];
    let (before, mut replies) = (heap::live_bytes(), 0);
    for stranger in 0..5000 {
        let datagram = &request[..stranger % (request.len() + 1)];
        rig.server.handle_datagram(rig.now, Address::Stream(stranger as u64), datagram);
        while let Some((_, reply)) = rig.server.poll_datagram(rig.now) {
            assert!(reply.len() <= datagram.len());
            replies += 1;
        }
    }
    assert!(replies > 2000);
    assert_eq!(heap::live_bytes(), before);
}

#[test]
fn a_server_that_is_not_polled_stops_taking_datagrams() {
    let (mut rig, _, recording) = recorded();
    let before = heap::live_bytes();
    for stranger in 0..5000 {
        rig.server.handle_datagram(rig.now, Address::Stream(stranger), &recording[0]);
    }
    assert_eq!(rig.server.drops().get(DropCause::Overloaded), 5000 - 1024);

    for count in 0..40_000 {
        let now = rig.now + ms(2 * count);
        rig.client().send(Channel::Unreliable, &[0; 1150]).unwrap();
        // Each end has to keep hearing from the other, or it would time out first.
        while let Some(datagram) = rig.players[0].client.poll_datagram(now) {
            rig.server.handle_datagram(now, udp("198.51.100.1:1000"), datagram);
        }
        while let Some((_, datagram)) = rig.server.poll_datagram(now) {
            rig.players[0].client.handle_datagram(now, datagram);
        }
        if rig.server.drops().get(DropCause::Overloaded) > 5000 {
            return assert!(heap::live_bytes() - before < 2 * EVENT_BACKLOG_BYTES as isize);
        }
    }
    panic!("the backlog has no limit");
}

#[test]
fn one_ticket_cannot_fill_the_table_with_handshakes_that_it_never_finishes() {
    let mut server = server(config());
    let ticket = ticket(Claims::player(1, 0), ms(0));
    let mut answered = 0;
    for attempt in 0..20 {
        let mut client = Client::new(config(), client_key(), &ticket, seed(attempt));
        for _ in 0..2 {
            server.handle_datagram(ms(0), Address::Stream(1), client.poll_datagram(ms(0)).unwrap());
            if let Some((_, reply)) = server.poll_datagram(ms(0)) {
                client.handle_datagram(ms(0), reply);
            }
        }
        answered += u32::from(client.is_connected());
    }
    assert_eq!((answered, server.connections()), (4, 0));
    assert_eq!(server.poll_datagram(ms(10_000)), None);
    assert_eq!((server.next_wake(), server.poll_event()), (None, None));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn damaged_and_random_datagrams_do_not_disturb_a_connection(
        edits in prop::collection::vec((any::<usize>(), any::<usize>(), any::<u8>(), 0..1400_usize, any::<bool>()), 200),
    ) {
        let (mut rig, id, _) = recorded();
        let (home, recording) = (rig.server.address(id).unwrap(), rig.wire.len());
        for (which, at, byte, length, resize) in edits {
            let mut datagram = rig.wire[which % recording].1.clone();
            let at = at % datagram.len();
            datagram[at] = byte;
            if resize {
                datagram.resize(length, byte);
            }
            rig.server.handle_datagram(rig.now, home, &datagram);
            rig.players[0].client.handle_datagram(rig.now, &datagram);
        }
        rig.client().send(Channel::Ordered, b"still here").unwrap();
        rig.run(ms(100));
        prop_assert_eq!((rig.heard.len(), rig.players[0].heard.len(), rig.changes.len()), (2, 1, 1));
        prop_assert!(rig.client().drops().total() >= 200);
    }
}

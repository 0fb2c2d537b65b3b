//! Connections that outlive addresses and sockets.

use midlane_link::*;

use crate::rig::*;

fn chat(rig: &mut Rig, id: ConnectionId, frames: u32) {
    rig.play(FRAME * frames, |rig| {
        let message = rig.stamp(24);
        rig.client().send(Channel::Ordered, &message).unwrap();
        rig.server.send(id, Channel::Ordered, &message).unwrap();
    });
}

#[test]
fn moving_from_wifi_to_cellular_keeps_the_connection_and_every_message() {
    for (seed, new_address) in
        [(1, udp("203.0.113.9:4000")), (2, udp("[2001:db8::9]:4000")), (3, Address::Stream(5))]
    {
        let (mut rig, id) = Rig::pair(seed, link(10));
        chat(&mut rig, id, 100);
        rig.network.set_address(rig.players[0].host, new_address);
        rig.network.set_conditions(rig.players[0].host, link(80).loss_ppm(50_000));
        chat(&mut rig, id, 200);
        rig.run(ms(1000));

        assert_eq!((rig.server.address(id), rig.changes.len()), (Some(new_address), 1));
        assert_eq!((rig.heard.len(), rig.players[0].heard.len()), (300, 300));
        let stall = percentile(100, rig.players[0].heard.iter().map(Heard::delay));
        assert!(stall < ms(600), "{stall:?}");
    }
}

#[test]
fn a_resumed_app_makes_a_new_socket_and_carries_on() {
    let (mut rig, id) = Rig::pair(1, link(40));
    rig.run(ms(500));
    let asleep = rig.players.pop().unwrap();
    rig.server.send(id, Channel::Ordered, &numbered(1, 8)).unwrap();
    rig.run(ms(8000));

    rig.network.set_address(asleep.host, udp("198.51.100.1:50000"));
    rig.players.push(asleep);
    rig.client().path_changed();
    rig.run_until(ms(400), |rig| rig.players[0].heard.len() == 1);
    assert_eq!(rig.changes.len(), 1);
}

#[test]
fn an_address_that_changes_during_the_handshake_is_followed() {
    for move_at_ms in (0..250).step_by(10) {
        let mut rig = Rig::new(1);
        rig.join(config(), &ticket(Claims::player(1, 0), ms(0)), link(45));
        rig.run(ms(move_at_ms));
        rig.network.set_address(rig.players[0].host, udp("203.0.113.9:4000"));
        rig.run(ms(2000));
        let [Change::Connected(id, _)] = rig.changes[..] else {
            panic!("{move_at_ms} ms: {:?}", rig.changes)
        };
        assert_eq!(rig.server.address(id), Some(udp("203.0.113.9:4000")));
    }
}

#[test]
fn a_packet_copied_to_another_address_neither_moves_the_connection_nor_is_amplified() {
    let (mut rig, id) = Rig::pair(1, link(20));
    let (home, elsewhere) = (rig.server.address(id), udp("203.0.113.66:9"));
    let mut copied_bytes = 0;
    rig.play(ms(5000), |rig| {
        rig.server.send(id, Channel::Unreliable, &[0; 1000]).unwrap();
        rig.client().send(Channel::Unreliable, b"").unwrap();
        let now = rig.now;
        let datagram = rig.client().poll_datagram(now).unwrap().to_vec();
        copied_bytes += datagram.len();
        rig.server.handle_datagram(now, elsewhere, &datagram);
    });
    let reflected_bytes: usize = rig
        .wire
        .iter()
        .filter(|(to, _)| *to == elsewhere)
        .map(|(_, datagram)| datagram.len())
        .sum();
    assert!((1..=copied_bytes).contains(&reflected_bytes));
    assert_eq!(rig.server.address(id), home);
    assert!(rig.players[0].heard.len() > 300);
}

#[test]
fn everything_works_on_an_ipv6_only_network() {
    let address = "[2001:db8::1]:7000".parse().unwrap();
    let issued = issuer().issue(
        Claims::player(1, 0),
        client_key().public(),
        node_key().public(),
        address,
        ms(0)..ms(9000),
    );
    let ticket: Ticket = issued.to_string().parse().unwrap();
    assert_eq!(ticket.node_address(), address);

    let mut rig = Rig::with_server(1, server(config()), ticket.node_address().into());
    rig.join(config(), &ticket, link(20));
    rig.network.set_address(rig.players[0].host, udp("[2001:db8::2]:5000"));
    let id = rig.await_connection();
    rig.network.set_address(rig.players[0].host, udp("[2001:db8::3]:5000"));
    chat(&mut rig, id, 50);
    rig.run(ms(100));
    assert_eq!((rig.heard.len(), rig.players[0].heard.len()), (50, 50));
}

//! Playing on, whatever happens to the path.

use std::net::{Ipv6Addr, UdpSocket};
use std::time::Duration;

use midlane_client::{Carrier, Join};
use midlane_link::Ticket;
use midlane_link::sim::Conditions;
use midlane_net::protocol::Admission;

use crate::gateway::Gateway;
use crate::support::*;

const UDP: &str = r#"connections{carrier="udp"}"#;
const WEBSOCKET: &str = r#"connections{carrier="websocket"}"#;

#[test]
fn udp_and_websocket_players_share_a_match_and_see_each_other() {
    let server = server().start().unwrap();
    let mut players = [player(to(&server)), player(to(&server).carrier(Carrier::WebSocket))];
    all_show(&server, &mut players, 7);

    assert_eq!((metric(&server, UDP), metric(&server, WEBSOCKET)), (1, 1));
    let [native, tunnelled] = &mut players;
    let seats = (native.seat().unwrap(), tunnelled.seat().unwrap());
    wait_until("each draws the other's banner", || {
        send(native, 20);
        send(tunnelled, 30);
        native.picture().unwrap().banner(seats.1) == Some(30)
            && tunnelled.picture().unwrap().banner(seats.0) == Some(20)
    });
}

#[test]
fn a_client_whose_address_changes_in_mid_match_plays_again_within_a_second() {
    let (gateway, server) = Gateway::before(server());
    let mut players = [player(to(&server).carrier(Carrier::Udp))];
    all_show(&server, &mut players, 7);

    for number in 10..15 {
        gateway.change_address();
        let pause = all_show(&server, &mut players, number);
        println!("playing again after {pause:?}");
        assert!(pause < Duration::from_secs(1), "it took {pause:?}");
    }
    assert_eq!(metric(&server, UDP), 1);
}

#[test]
fn a_client_whose_socket_is_dead_makes_a_new_one_and_keeps_its_connection() {
    let (gateway, server) = Gateway::before(server());
    let mut players = [player(to(&server).carrier(Carrier::Udp))];
    all_show(&server, &mut players, 7);
    wait_until("it has played for a second", || {
        send(&mut players[0], 7);
        players[0].stats().unwrap().snapshots >= 20
    });
    let sockets = gateway.sockets_seen();

    gateway.kill_sockets();
    let pause = all_show(&server, &mut players, 8);
    println!("playing again after {pause:?}");

    assert!(gateway.sockets_seen() > sockets);
    assert!(players[0].stats().unwrap().snapshots > 20, "a rejoin would have reset the count");
}

#[test]
fn blocked_udp_falls_back_to_websocket_from_the_start() {
    let (gateway, server) = Gateway::before(server());
    gateway.block(true);
    let mut players = [player(to(&server))];
    let pause = all_show(&server, &mut players, 7);
    println!("playing after {pause:?}");

    assert_eq!(players[0].carrier(), Some(Carrier::WebSocket));
    assert_eq!((metric(&server, UDP), metric(&server, WEBSOCKET)), (0, 1));
}

#[test]
fn a_match_moves_to_websocket_while_udp_is_blocked_and_back_afterwards() {
    let (gateway, server) = Gateway::before(server());
    let mut players = [player(to(&server))];
    all_show(&server, &mut players, 7);

    gateway.block(true);
    all_show(&server, &mut players, 8);
    assert_eq!(players[0].carrier(), Some(Carrier::WebSocket));

    gateway.block(false);
    wait_until("it is back on UDP", || {
        send(&mut players[0], 8);
        players[0].carrier() == Some(Carrier::Udp)
    });
    all_show(&server, &mut players, 9);
    assert_eq!((metric(&server, UDP), metric(&server, WEBSOCKET)), (1, 0));
}

#[test]
fn everything_works_with_ipv6_alone() {
    let server = server().bind(Ipv6Addr::LOCALHOST.into()).start().unwrap();
    assert!(server.url().starts_with("http://[::1]:"));
    let mut players =
        [Carrier::Udp, Carrier::WebSocket].map(|carrier| player(to(&server).carrier(carrier)));
    all_show(&server, &mut players, 7);

    let (_, _, body) =
        http(&server, "POST /v1/join", &format!(r#"{{"key": "{}"}}"#, "ab".repeat(32)));
    let admission: Admission = serde_json::from_str(&body).unwrap();
    assert_eq!(Ticket::from_bytes(&admission.ticket).unwrap().node_address(), server.udp_address());
}

#[test]
fn one_port_serves_ipv4_and_ipv6_players_in_one_match() {
    let server = server().bind(Ipv6Addr::UNSPECIFIED.into()).start().unwrap();
    let mut players = ["127.0.0.1", "[::1]"].map(|host| {
        player(
            Join::new(&format!("{host}:{}", server.address().port()))
                .unwrap()
                .carrier(Carrier::Udp),
        )
    });
    all_show(&server, &mut players, 7);
    assert_eq!(metric(&server, UDP), 2);
}

#[test]
fn a_simulated_link_on_a_real_carrier_delays_both_ways() {
    let server = server().start().unwrap();
    let link = Conditions::default().delay(Duration::from_millis(100));
    let mut players = [player(to(&server).link(link))];
    all_show(&server, &mut players, 7);

    let rtt = players[0].session().unwrap().link_stats().rtt;
    assert!(rtt >= Duration::from_millis(195), "{rtt:?}");
}

#[test]
fn malformed_datagrams_are_dropped_and_counted_and_the_match_goes_on() {
    const MALFORMED: &str = r#"datagrams_dropped_total{cause="malformed"}"#;
    let server = server().start().unwrap();
    let mut players = [player(to(&server))];
    all_show(&server, &mut players, 7);
    assert_eq!(metric(&server, MALFORMED), 0);

    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let cut_stun = [0, 1, 0, 8, 0x21, 0x12, 0xa4, 0x42];
    let stray_dtls = [22, 254, 253, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let bad: [&[u8]; 7] =
        [b"", b"hello", &[0xff], &cut_stun, &stray_dtls, &[0xc0; 1201], &[0; 9000]];
    for datagram in bad {
        socket.send_to(datagram, server.udp_address()).unwrap();
    }

    all_show(&server, &mut players, 8);
    assert_eq!(metric(&server, MALFORMED), 6);
    assert_eq!(metric(&server, r#"datagrams_dropped_total{cause="unknown"}"#), 1, "the DTLS");
    socket.set_nonblocking(true).unwrap();
    assert!(socket.recv(&mut [0; 64]).is_err(), "none of them is answered");
}

//! Bad requests, and the limits.

use std::net::{TcpListener, TcpStream, UdpSocket};

use midlane_client::{Carrier, Join};
use midlane_server::internal::{JOIN_BODY_BYTES, OFFER_BODY_BYTES};
use tungstenite::{Message, WebSocket};

use crate::support::*;

/// What a browser sends for one data channel, before it has gathered any candidate.
pub(crate) const OFFER: &str = "v=0\r\no=- 1 2 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\na=group:BUNDLE 0\r\n\
    m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\n\
    a=ice-ufrag:abcd\r\na=ice-pwd:abcdefghijklmnopqrstuvwx\r\n\
    a=fingerprint:sha-256 00:01:02:03:04:05:06:07:08:09:0A:0B:0C:0D:0E:0F:\
    10:11:12:13:14:15:16:17:18:19:1A:1B:1C:1D:1E:1F\r\n\
    a=setup:actpass\r\na=mid:0\r\na=sctp-port:5000\r\n";

pub(crate) fn websocket(server: &midlane_server::Server<Banners>) -> Option<WebSocket<TcpStream>> {
    let stream = TcpStream::connect(server.address()).unwrap();
    let url = format!("ws://{}/v1/websocket", server.address());
    tungstenite::client(url, stream).ok().map(|(socket, _)| socket)
}

#[test]
fn each_bad_request_is_refused_with_its_cause_and_the_server_stays_healthy() {
    let server = server().start().unwrap();
    let key = "ab".repeat(32);
    let rejoin = |token: &str| format!(r#"{{"key": "{key}", "rejoin": "{token}"}}"#);
    for (head, body, status, cause) in [
        ("POST /v1/join", String::new(), 400, "64 hexadecimal digits"),
        ("POST /v1/join", r#"{"key": "abcd"}"#.into(), 400, "64 hexadecimal digits"),
        ("POST /v1/join", " ".repeat(JOIN_BODY_BYTES + 1), 413, "1024 bytes"),
        ("POST /v1/join", rejoin("玩家"), 410, "holds no seat"),
        ("POST /v1/join", rejoin(&"00".repeat(25)), 410, "holds no seat"),
        ("GET /v1/join", String::new(), 405, "another method"),
        ("POST /v1/webrtc", "hello".into(), 400, "one data channel"),
        (
            "POST /v1/webrtc",
            format!("{OFFER}m=video 9 UDP/TLS/RTP/SAVPF 96\r\n"),
            400,
            "one data channel",
        ),
        ("POST /v1/webrtc", "m=application 9".into(), 400, "malformed"),
        ("POST /v1/webrtc", "v".repeat(OFFER_BODY_BYTES + 1), 413, "16384 bytes"),
        ("GET /v1/websocket", String::new(), 400, "upgrade"),
        ("GET /v1/rooms/1", String::new(), 404, "nothing at this path"),
    ] {
        let (got, headers, answer) = http(&server, head, &body);
        assert!(got == status && answer.contains(cause), "{head} {body:.40}: {got} {answer}");
        assert!(headers.contains("application/json"));
    }
    assert_eq!(http(&server, "GET /healthz", "").2, "ok\n");
    assert_eq!(metric(&server, "rooms"), 0);
}

#[test]
fn an_offer_is_answered_with_the_one_udp_port_as_an_ice_lite_agent() {
    let server = server().start().unwrap();
    let (status, _, answer) = http(&server, "POST /v1/webrtc", OFFER);

    let candidate = format!("127.0.0.1 {} typ host", server.udp_address().port());
    assert!(
        status == 200 && answer.contains("a=ice-lite") && answer.contains(&candidate),
        "{answer}"
    );
}

#[test]
fn an_offer_that_lacks_any_one_line_is_answered_or_refused_and_harms_nothing() {
    let server = server().start().unwrap();
    for line in OFFER.split_inclusive('\n') {
        let (status, _, answer) = http(&server, "POST /v1/webrtc", &OFFER.replace(line, ""));
        assert!(matches!(status, 200 | 400), "without {line}: {status} {answer}");
    }
    all_show(&server, &mut [player(to(&server))], 7);
}

#[test]
fn past_the_limit_on_rooms_joining_is_refused_and_the_running_match_goes_on() {
    let server = server().players(1).max_rooms(1).start().unwrap();
    let mut players = [player(to(&server))];
    all_show(&server, &mut players, 7);

    assert!(failure(&mut player(to(&server))).contains("all the matches that it may"));
    all_show(&server, &mut players, 8);
}

#[test]
fn past_the_limit_on_peers_another_is_refused_until_one_leaves() {
    let server = server().max_peers(1).start().unwrap();
    let first = websocket(&server).unwrap();

    assert!(websocket(&server).is_none());
    let (status, _, answer) = http(&server, "POST /v1/webrtc", OFFER);
    assert!(status == 503 && answer.contains("limit of 1"), "{answer}");

    drop(first);
    wait_until("its place is free", || websocket(&server).is_some());
}

#[test]
fn a_websocket_that_sends_text_or_more_than_a_datagram_is_closed() {
    let server = server().start().unwrap();
    for message in [Message::text("hello"), Message::binary(vec![0; 1201])] {
        let mut socket = websocket(&server).unwrap();
        socket.get_ref().set_read_timeout(Some(std::time::Duration::from_secs(10))).unwrap();
        socket.send(message).unwrap();
        let error = socket.read().unwrap_err().to_string();
        assert!(error.contains("reset"), "{error}");
    }
}

#[test]
fn a_busy_port_is_named_with_its_protocol() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let (udp, address) = (UdpSocket::bind("127.0.0.1:0").unwrap(), tcp.local_addr().unwrap());
    let error = server().port(address.port()).start().unwrap_err();
    assert!(error.to_string().contains(&format!("TCP {address}")), "{error}");

    let address = udp.local_addr().unwrap();
    let error = server().udp_port(address.port()).start().unwrap_err();
    assert!(error.to_string().contains(&format!("UDP {address}")), "{error}");
}

#[test]
fn a_client_is_told_when_no_server_is_there_or_its_carrier_is_not() {
    // The calling end of a connection has a port at which no one listens, or can start to.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let caller = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}", caller.local_addr().unwrap());
    let join = Join::new(&url).unwrap();
    assert!(
        failure(&mut player(join.clone())).contains(&format!("cannot reach the server at {url}"))
    );
    assert!(failure(&mut player(join.carrier(Carrier::WebRtc))).contains("use udp or websocket"));
}

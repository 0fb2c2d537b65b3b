//! The limits on what one caller can hold, send, or take its time over.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};

use midlane_content::Bundle;
use midlane_net::Lobby;
use midlane_net::protocol::{Activity, JoinRequest};
use midlane_server::Server;
use midlane_server::internal::{
    EMPTY_MATCHES, EVENT_SOCKETS, HEADER_BYTES, HTTP_CONNECTIONS, LOOP_QUEUE_REQUESTS,
    REPORT_BYTES, REQUEST_TIMEOUT,
};
use midlane_sync::Revision;
use midlane_world::{Setup, Simulation};

use crate::people::*;
use crate::releases::{ADMIN, managed};
use crate::support::*;

#[test]
fn one_address_cannot_fill_a_node_with_empty_matches_and_is_not_kept_out_by_them() {
    let server = server().players(1).behind_proxy(true).start().unwrap();
    let mut players = [player(to(&server))];
    all_show(&server, &mut players, 7);
    let (person, lobby) = (Person::new(&server.url(), ""), Lobby::new(&server.url()).unwrap());
    let join = |_| lobby.join(&JoinRequest::player([1; 32], None));

    let burst = Vec::from_iter((0..4 * EMPTY_MATCHES).map(join));
    let refusal = burst.into_iter().filter_map(|call| call.wait().err()).last().unwrap();
    assert!(refusal.to_string().contains("16 new matches are waiting"), "{refusal}");
    let body = format!(r#"{{"key": "{}"}}"#, "ab".repeat(32));
    assert_eq!(http(&server, "POST /v1/join\nx-forwarded-for: 192.0.2.1", &body).0, 200);

    // With an account or without, a new match takes the place of an old one.
    eventually("a party gets a match", || person.lobby.start_party("co-op").wait().ok());
    ok(Person::new(&server.url(), "").lobby.enqueue("1v1", 0));
    ok(person.lobby.enqueue("1v1", 0));
    drop(person.matched());
    wait_until("the old ones have closed", || server.rooms().len() == 2 + EMPTY_MATCHES);
    assert!(metric(&server, "matches_abandoned_total") >= 2);
    all_show(&server, &mut players, 8);
}

#[test]
fn a_match_of_too_many_seats_keeps_the_server_from_starting() {
    let error = server().players(65).start().unwrap_err().to_string();
    assert!(error.contains("1 to 64 seats, not 65"), "{error}");
}

#[test]
fn a_party_takes_no_more_people_than_a_match_can_seat() {
    let server = server().start().unwrap();
    let newcomer = || Person::new(&server.url(), "").lobby;
    let code = ok(newcomer().create_party(0)).party.unwrap().code;
    (1..Setup::MAX_SEATS).for_each(|_| drop(ok(newcomer().join_party(&code, 0))));
    assert_refused(newcomer().join_party(&code, 0), "that party is full");
}

#[test]
fn a_player_who_has_queued_for_five_minutes_is_idle_again() {
    let folder = tempfile::tempdir().unwrap();
    let server = server().bots_after(Duration::from_secs(240)).data_dir(folder.path());
    let server = server.start().unwrap();
    let person = Person::new(&server.url(), "");
    ok(person.lobby.enqueue("1v1", 0));

    let store = rusqlite::Connection::open(folder.path().join("midlane.sqlite")).unwrap();
    let backdate = |ms: i64| {
        let since = "'$.place.Queued.since_ms'";
        let earlier = format!("json_set(body, {since}, json_extract(body, {since}) - ?)");
        store.execute(&format!("UPDATE players SET body = {earlier}"), [ms]).unwrap();
    };
    backdate(270_000);
    assert!(matches!(person.activity(), Activity::Queued { waited_ms: 270_000.., .. }));
    backdate(30_000);
    assert_eq!(person.activity(), Activity::Idle);
}

#[test]
fn a_login_or_a_password_of_the_wrong_length_is_refused_with_the_right_one() {
    let server = server().start().unwrap();
    let (lobby, text) = (Person::new(&server.url(), "").lobby, |length| "x".repeat(length));
    assert_refused(lobby.set_password(&text(2), &text(8)), "3 to 64 characters, not 2");
    assert_refused(lobby.set_password(&text(65), &text(8)), "3 to 64 characters, not 65");
    assert_refused(lobby.set_password(&text(3), &text(129)), "8 to 128 characters, not 129");
}

#[test]
fn a_report_or_a_bundle_that_is_too_large_is_refused() {
    let server = managed(server()).start().unwrap();
    let person = Person::new(&server.url(), "");
    for (route, token, most_bytes) in [
        ("POST /v1/battles/1/report", &*person.token, 2 * REPORT_BYTES + 64),
        ("PUT /v1/admin/release", ADMIN, Bundle::MAX_BYTES),
    ] {
        let head = format!("{route}\nauthorization: Bearer {token}");
        let (status, _, answer) = http(&server, &head, &" ".repeat(most_bytes + 1));
        assert!(status == 413 && answer.contains(&format!("{most_bytes} bytes")), "{answer}");
    }
}

#[test]
fn a_loop_that_is_stuck_refuses_what_does_not_fit_in_its_queue() {
    let gate = Arc::new(Barrier::new(2));
    let inside = gate.clone();
    let stuck = move |_| {
        (0..2).for_each(|_| _ = inside.wait());
        Simulation::new(Banners::default(), Setup::new(4).unwrap())
    };
    let server = server().origin(stuck).start().unwrap();
    let _joining = Lobby::new(&server.url()).unwrap().join(&JoinRequest::player([1; 32], None));
    gate.wait();

    let revise = server.reviser();
    (0..LOOP_QUEUE_REQUESTS).for_each(|_| revise(Revision::Loaded(Arc::default())));
    let (status, _, answer) = http(&server, "GET /healthz", "");
    gate.wait();
    assert!(status == 503 && answer.contains("overloaded"), "{status} {answer}");
    wait_until("it is healthy again", || http(&server, "GET /healthz", "").0 == 200);
}

#[test]
#[ignore = "needs a minute"]
fn a_store_that_does_not_answer_is_given_up_on() {
    let folder = tempfile::tempdir().unwrap();
    let server = server().data_dir(folder.path()).start().unwrap();
    let person = Person::new(&server.url(), "");
    let jam = rusqlite::Connection::open(folder.path().join("midlane.sqlite")).unwrap();
    jam.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_refused(person.lobby.rename("later"), "its store does not answer");
    drop(jam);
    eventually("it answers again", || person.lobby.rename("later").wait().ok());
}

/// Sends the beginning of a request, and no more.
fn begin(server: &Server<Banners>, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
    stream
}

/// All that the server says before it hangs up.
fn last_words(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).expect("the server hangs up");
    answer
}

#[test]
fn headers_that_fill_their_limit_are_refused_without_waiting_for_their_end() {
    let server = server().start().unwrap();
    let head = format!("{:x<HEADER_BYTES$}", "GET /healthz HTTP/1.1\r\nfiller: ");
    let answer = last_words(begin(&server, &head));
    assert!(answer.starts_with("HTTP/1.1 431"), "{answer}");
}

#[test]
#[ignore = "needs a minute"]
fn callers_who_stop_half_way_or_send_nothing_are_hung_up_on() {
    let server = server().max_peers(2).start().unwrap();
    let offer = || http(&server, "POST /v1/webrtc", crate::refusals::OFFER).0;
    let mut websocket = crate::refusals::websocket(&server).unwrap();
    assert_eq!([offer(), offer()], [200, 503]);
    let in_headers = begin(&server, "GET /healthz HTTP/1.1\r\n");
    let in_body = begin(&server, "POST /v1/join HTTP/1.1\r\ncontent-length: 9\r\n\r\n{");

    assert_eq!(last_words(in_headers), "");
    let answer = last_words(in_body);
    assert!(answer.contains("408") && answer.contains("took over 10s"), "{answer}");
    websocket.get_ref().set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    assert!(websocket.read().unwrap_err().to_string().contains("reset"));
    eventually("the WebSocket's place is free", || (offer() == 200).then_some(()));
    eventually("so is the first offer's", || (offer() == 200).then_some(()));
}

fn status_of(stream: &mut TcpStream) -> std::io::Result<u16> {
    let mut start = [0; "HTTP/1.1 200".len()];
    stream.read_exact(&mut start)?;
    Ok(String::from_utf8_lossy(&start[9..]).parse().unwrap())
}

/// Holds `count` connections that have each sent `text`, while `probe` looks at the server. They
/// soon time out, so a machine that was too slow for that tries again.
fn while_crowded<T>(
    server: &Server<Banners>,
    (count, text): (usize, &str),
    mut probe: impl FnMut(&mut Vec<TcpStream>) -> T,
) -> T {
    // Both ends of each are in this process, beside the other tests.
    let files = 3 * (EVENT_SOCKETS + HTTP_CONNECTIONS) as u64;
    assert!(rlimit::increase_nofile_limit(files).unwrap() >= files, "`ulimit -Hn` is too low");
    eventually("a crowd gathers in time", || {
        let start = Instant::now();
        let seen = probe(&mut Vec::from_iter((0..count).map(|_| begin(server, text))));
        (start.elapsed() < REQUEST_TIMEOUT).then_some(seen)
    })
}

#[test]
fn a_connection_past_1024_waits_until_another_has_closed() {
    let (server, request) = (server().start().unwrap(), "GET /healthz HTTP/1.1\r\n\r\n");
    let statuses = while_crowded(&server, (HTTP_CONNECTIONS - 1, ""), |idle| {
        let [mut last, mut late] = [(); 2].map(|()| begin(&server, request));
        let within = status_of(&mut last).ok();
        late.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
        let past = status_of(&mut late).ok();
        idle.pop();
        late.set_read_timeout(Some(REQUEST_TIMEOUT)).unwrap();
        [within, past, status_of(&mut late).ok()]
    });
    assert_eq!(statuses, [Some(200), None, Some(200)]);
}

#[test]
fn a_status_websocket_past_4096_is_refused_until_another_has_closed() {
    const UPGRADE: &str = "GET /v1/events HTTP/1.1\r\nconnection: upgrade\r\nupgrade: websocket\r\n\
        sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    let server = server().requests_per_s(0).start().unwrap();
    let another = || status_of(&mut begin(&server, UPGRADE)).unwrap();
    let seen = while_crowded(&server, (EVENT_SOCKETS, UPGRADE), |sockets| {
        let open = sockets.iter_mut().flat_map(status_of).filter(|&status| status == 101).count();
        let past = another();
        sockets.pop();
        wait_until("its place is free", || another() == 101);
        (open, past)
    });
    assert_eq!(seen, (EVENT_SOCKETS, 503));
}

#[test]
fn an_answer_of_over_128_mib_is_given_up_on() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let lobby = Lobby::new(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
    let call = lobby.join(&JoinRequest::player([1; 32], None));
    let (mut stream, mebibyte) = (listener.accept().unwrap().0, vec![b' '; 1 << 20]);
    assert!(stream.read(&mut [0; 1024]).unwrap() > 0);
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    let taken = (0..256).take_while(|_| stream.write_all(&mebibyte).is_ok()).count();
    let error = call.wait().unwrap_err().to_string();
    assert!((128..256).contains(&taken) && error.contains("134217728"), "{taken} MiB: {error}");
}

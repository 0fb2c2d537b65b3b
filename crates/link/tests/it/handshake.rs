//! Who gets in, and what the others are told.

use midlane_link::*;

use crate::rig::*;

const SEAT: Claims = Claims::player(1, 0);

fn refusal(rig: &mut Rig, player: usize) -> Refusal {
    rig.run(ms(500));
    match rig.players[player].closed {
        Some(CloseReason::Refused(refusal)) => refusal,
        other => panic!("expected a refusal, got {other:?}"),
    }
}

fn host(code: &str) -> Rig {
    Rig::with_server(1, Server::with_code(config(), code, [4; 32]), udp("192.0.2.1:7000"))
}

#[test]
fn a_client_connects_in_two_round_trips_with_its_tickets_claims() {
    let mut rig = Rig::new(1);
    let claims = Claims::spectator(u64::MAX, 9);
    rig.join(config(), &ticket(claims, ms(0)), link(40));
    assert_eq!(rig.client().send(Channel::Ordered, b"early"), Err(SendError::NotConnected));
    rig.run(ms(161));
    assert!(rig.client().is_connected());
    let id = rig.await_connection();
    assert_eq!(rig.changes, [Change::Connected(id, claims)]);
}

#[test]
fn a_handshake_survives_heavy_loss_and_duplication_and_connects_once() {
    for seed in 0..40 {
        let (mut rig, _) =
            Rig::pair(seed, link(60).jitter(ms(50)).loss_ppm(300_000).duplicate_ppm(300_000));
        rig.run(ms(2000));
        assert_eq!(rig.changes.len(), 1);
    }
}

#[test]
fn different_schemas_or_content_are_refused_and_the_refusal_says_which() {
    for (schema, content) in [(true, false), (false, true), (true, true)] {
        let client = Identity {
            schema: IDENTITY.schema + u64::from(schema),
            content: IDENTITY.content + u64::from(content),
        };
        let mut rig = Rig::new(1);
        rig.join(Config::new(client), &ticket(SEAT, ms(0)), link(10));
        let refusal = refusal(&mut rig, 0);
        assert_eq!(refusal, Refusal::Identity { client, server: IDENTITY });
        let text = refusal.to_string();
        assert_eq!(
            (text.contains("schema"), text.contains("content")),
            (schema, content),
            "{text}"
        );
        assert_eq!((rig.changes.len(), rig.server.drops().get(DropCause::Refused)), (0, 1));
    }
}

#[test]
fn a_client_that_crashes_and_returns_takes_over_its_seat_with_a_newer_ticket() {
    let (mut rig, old) = Rig::pair(1, link(20));
    let crashed = rig.players.pop().unwrap();
    rig.run(ms(1000));
    rig.add(Client::new(config(), client_key(), &ticket(SEAT, rig.now), seed(77)), link(20));
    let new = rig.await_connection();
    assert_eq!(
        rig.changes[1..],
        [Change::Closed(old, CloseReason::Replaced), Change::Connected(new, SEAT)]
    );
    assert_eq!(rig.server.send(old, Channel::Ordered, b""), Err(SendError::NotConnected));
    assert_eq!((rig.server.connections(), crashed.closed), (1, None));
}

#[test]
fn the_replaced_client_is_told_and_its_older_ticket_never_comes_back() {
    let (mut rig, _) = Rig::pair(1, link(20));
    rig.join(config(), &ticket(SEAT, ms(5)), link(20));
    let new = rig.await_connection();
    rig.run(ms(200));
    assert_eq!(rig.players[0].closed, Some(CloseReason::Replaced));

    rig.server.close(new, 0);
    let stale = rig.join(config(), &ticket(SEAT, ms(0)), link(20));
    assert_eq!(refusal(&mut rig, stale), Refusal::TicketSuperseded);
}

#[test]
fn the_newer_ticket_wins_however_two_handshakes_interleave() {
    for one_way_ms in 10..40 {
        let mut rig = Rig::new(1);
        let older = rig.join(config(), &ticket(SEAT, ms(0)), link(one_way_ms));
        let newer = rig.join(config(), &ticket(SEAT, ms(1)), link(20));
        rig.run(ms(1000));
        assert!(rig.players[older].closed.is_some() && rig.players[newer].client.is_connected());
        assert_eq!(rig.server.connections(), 1);
    }
}

#[test]
fn spectators_take_no_seat() {
    let (mut rig, _) = Rig::pair(1, link(10));
    for number in 10..13 {
        let key = SecretKey::from_seed(seed(number));
        let address = "192.0.2.1:7000".parse().unwrap();
        let ticket = issuer().issue(
            Claims::spectator(1, 0),
            key.public(),
            node_key().public(),
            address,
            ms(1)..ms(9000),
        );
        rig.add(Client::new(config(), key, &ticket, seed(number)), link(10));
    }
    rig.run(ms(500));
    assert_eq!(rig.server.connections(), 4);
}

#[test]
fn a_ticket_expires_by_the_ticket_clock() {
    let unix = ms(1_800_000_000_000);
    let mut rig = Rig::new(1);
    rig.server.set_ticket_clock(ms(0), unix);
    rig.run(ms(59_000));
    rig.join(config(), &ticket(SEAT, unix), link(10));
    rig.run(ms(1000));
    let late = rig.join(config(), &ticket(SEAT, unix), link(10));
    assert_eq!(refusal(&mut rig, late), Refusal::TicketExpired);
    assert!(rig.client().is_connected());
}

#[test]
fn a_stolen_altered_or_self_made_ticket_is_refused() {
    let genuine = ticket(SEAT, ms(0));
    let mut altered = genuine.to_bytes();
    altered[9] += 1;
    let altered = Ticket::from_bytes(&altered).unwrap();
    assert_eq!(altered.claims().seat(), 1);
    let self_made = Issuer::from_seed([66; 32]).issue(
        SEAT,
        client_key().public(),
        node_key().public(),
        genuine.node_address(),
        ms(0)..ms(9000),
    );

    let mut rig = Rig::new(1);
    for (key, ticket) in [
        (SecretKey::from_seed([66; 32]), genuine),
        (client_key(), altered),
        (client_key(), self_made),
    ] {
        let player =
            rig.add(Client::new(config(), key, &ticket, seed(rig.players.len())), link(10));
        assert_eq!(refusal(&mut rig, player), Refusal::TicketInvalid);
    }
    assert_eq!(rig.changes, []);
}

#[test]
fn a_server_without_the_tickets_key_cannot_answer() {
    let impostor = Server::new(config(), SecretKey::from_seed([66; 32]), issuer().key(), [4; 32]);
    let mut rig = Rig::with_server(1, impostor, udp("192.0.2.1:7000"));
    rig.join(config().connect_timeout(ms(2000)), &ticket(SEAT, ms(0)), link(10));
    rig.run(ms(2001));
    assert_eq!(rig.players[0].closed, Some(CloseReason::Unreachable));
    assert!(rig.server.drops().get(DropCause::Forged) > 0);
}

#[test]
fn a_full_server_refuses_newcomers_but_not_a_returning_player() {
    let mut rig = Rig::with_server(1, server(config().max_connections(1)), udp("192.0.2.1:7000"));
    rig.join(config(), &ticket(SEAT, ms(0)), link(10));
    let racing = rig.join(config(), &ticket(Claims::player(1, 1), ms(0)), link(11));
    assert_eq!(refusal(&mut rig, racing), Refusal::Full);
    let late = rig.join(config(), &ticket(Claims::player(1, 2), ms(0)), link(10));
    assert_eq!(refusal(&mut rig, late), Refusal::Full);

    rig.join(config(), &ticket(SEAT, ms(1)), link(10));
    rig.await_connection();
    assert_eq!(rig.server.connections(), 1);
}

#[test]
fn a_room_code_admits_those_who_know_it() {
    for code in ["", "tiger-42"] {
        let mut rig = host(code);
        for number in 0..3 {
            rig.add(Client::with_code(config(), code, seed(number)), link(10));
        }
        let guesser = rig.add(Client::with_code(config(), "tiger-43", seed(9)), link(10));
        assert_eq!(refusal(&mut rig, guesser), Refusal::WrongCode);
        rig.client().send(Channel::Ordered, b"hello").unwrap();
        rig.run(ms(100));
        assert_eq!((rig.server.connections(), &rig.heard[0].bytes[..]), (3, &b"hello"[..]));
    }
}

#[test]
fn a_host_answers_only_a_few_guesses_a_second() {
    let mut rig = host("tiger-42");
    for guess in 0..100 {
        rig.add(Client::with_code(config(), &guess.to_string(), seed(guess)), link(1));
    }
    rig.run(ms(2000));
    let answered = rig.players.iter().filter(|player| player.closed.is_some()).count();
    assert!((33..=41).contains(&answered), "{answered}");
}

#[test]
fn a_crowd_past_the_rate_of_key_exchanges_is_let_in_a_little_later() {
    let mut rig = Rig::new(1);
    for room in 0..100 {
        rig.join(config(), &ticket(Claims::player(room, 0), ms(0)), link(1));
    }
    rig.run(ms(50));
    assert!((64..=66).contains(&rig.server.connections()), "{}", rig.server.connections());
    assert!(rig.server.drops().get(DropCause::Overloaded) >= 34);
    rig.run(ms(500));
    assert_eq!(rig.server.connections(), 100);
}

#[test]
fn a_ticket_at_a_host_and_a_code_at_a_node_are_told_apart() {
    let mut rig = host("tiger-42");
    rig.join(config(), &ticket(SEAT, ms(0)), link(10));
    assert_eq!(refusal(&mut rig, 0), Refusal::WrongMethod);
    let mut rig = Rig::new(1);
    rig.add(Client::with_code(config(), "", seed(0)), link(10));
    assert_eq!(refusal(&mut rig, 0), Refusal::WrongMethod);
}

#[test]
fn another_version_of_the_protocol_is_named() {
    const VERSION_AT: usize = 9;
    let (mut server, mut client) =
        (server(config()), Client::new(config(), client_key(), &ticket(SEAT, ms(0)), seed(0)));
    let mut request = client.poll_datagram(ms(0)).unwrap().to_vec();
    request[VERSION_AT] = 2;
    server.handle_datagram(ms(0), Address::Stream(1), &request);
    let mut reply = server.poll_datagram(ms(0)).unwrap().1.to_vec();
    assert_eq!(reply[VERSION_AT..], [1]);
    reply[VERSION_AT] = 2;
    client.handle_datagram(ms(0), &reply);
    let reason = CloseReason::Refused(Refusal::Version { client: 1, server: 2 });
    assert_eq!(client.poll_event(), Some(ClientEvent::Closed { reason }));
}

#[test]
fn tickets_and_keys_read_back_from_text_as_people_paste_it() {
    let ticket = ticket(SEAT, ms(5));
    assert_eq!(
        format!("\u{feff} {}\r\n", ticket.to_string().to_uppercase()).parse(),
        Ok(ticket.clone())
    );
    assert_eq!(issuer().key().to_string().parse(), Ok(issuer().key()));
    let bytes = ticket.to_bytes();
    assert!((0..bytes.len()).all(|length| Ticket::from_bytes(&bytes[..length]).is_err()));
    assert!(Ticket::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    let error = "é".repeat(32).parse::<PublicKey>().unwrap_err();
    assert_eq!(error.to_string(), "not a valid public key: expected 64 hexadecimal digits");
}

//! Many rooms on one node: its loops, its load, and rules that fail.

use midlane_client::{Carrier, JoinError};
use midlane_net::Lobby;
use midlane_net::protocol::{JoinRequest, MatchState};

use crate::people::*;
use crate::support::*;

#[test]
fn a_panic_in_the_rules_ends_that_match_only_and_it_counts_for_no_one() {
    let server = server().players(1).start().unwrap();
    let mut bystanders = [player(to(&server))];
    all_show(&server, &mut bystanders, 7);
    let [one, other] = ["one", "other"].map(|name| Person::new(&server.url(), name));
    let (id, mut players) = duel([&one, &other]);

    wait_until("its room is closed", || {
        send(&mut players[0], PANICKING);
        server.rooms() == [1]
    });
    assert!(failure(&mut players[1]).contains(&JoinError::SeatGone.to_string()));
    assert_eq!((one.result(&id).state, one.profile().losses), (MatchState::Void, 0));
    assert_eq!(metric(&server, "rooms_panicked_total"), 1);
    all_show(&server, &mut bystanders, 8);
}

#[test]
fn rules_that_panic_as_a_match_is_set_up_refuse_that_match_only() {
    let server = server().start().unwrap();
    let request = JoinRequest::player([1; 32], None).choosing("co-op", PANICKING_PICK);
    assert_refused(Lobby::new(&server.url()).unwrap().join(&request), "rules failed");
    all_show(&server, &mut [player(to(&server))], 7);
}

#[test]
fn matches_are_spread_over_the_loops_and_each_is_reached_on_every_carrier() {
    let server = server().players(1).loops(2).start().unwrap();
    let (lobby, mut players) = (Lobby::new(&server.url()).unwrap(), Vec::new());
    let mut ports = Vec::new();
    for carrier in [Carrier::Udp, Carrier::Udp, Carrier::WebSocket, Carrier::WebSocket] {
        let admission = ok(lobby.join(&JoinRequest::player([1; 32], None)));
        ports.push(
            midlane_link::Ticket::from_bytes(&admission.ticket).unwrap().node_address().port(),
        );
        players.push(player(to(&server).rejoin(admission.rejoin.unwrap()).carrier(carrier)));
    }
    assert!(ports[0] != ports[1] && ports[..2] == ports[2..], "{ports:?}");
    all_play(&mut players);
    assert_eq!(metric(&server, r#"connections{carrier="websocket"}"#), 2);

    first_wins(&mut players[1..2]);
    wait_until("only that match has ended", || server.rooms() == [1, 3, 4]);
    all_show(&server, &mut players[3..], 7);
}

#[test]
fn a_node_whose_loop_is_busy_refuses_a_match_and_takes_one_again_when_it_is_not() {
    let server = server().players(1).max_load_percent(80).start().unwrap();
    let mut players = [player(to(&server))];
    wait_until("the loop is busy", || {
        send(&mut players[0], SLOW);
        metric(&server, "loop_load_percent") > 50
    });
    let join = || Lobby::new(&server.url()).unwrap().join(&JoinRequest::player([1; 32], None));
    assert_refused(join(), "would slow down");

    first_wins(&mut players);
    eventually("it takes one", || join().wait().ok());
}

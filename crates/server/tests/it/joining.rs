//! From the queue to the end of a match, and back to the same seat.

use std::sync::Arc;
use std::time::Duration;

use midlane_client::{Carrier, Connection, JoinError, Online};
use midlane_sync::RoomOptions;
use midlane_world::{Outcome, Seat, Team};

use crate::gateway::Gateway;
use crate::support::*;

#[test]
fn a_lone_player_gets_a_match_in_which_bots_hold_the_other_seats() {
    let server = server().gathering(Duration::from_millis(200)).start().unwrap();
    let mut players = [player(to(&server))];
    assert_eq!(players[0].status(), Connection::Queueing);
    all_show(&server, &mut players, 7);

    let banners =
        server.inspect(1, |field| [0, 1, 2, 3].map(|seat| field.banner(Seat(seat)).unwrap()));
    assert_eq!(banners, Some([7, BOT, BOT, BOT]));
}

#[test]
fn a_full_party_starts_without_waiting_out_the_window() {
    let server = server().players(3).gathering(Duration::from_secs(8)).start().unwrap();
    let mut players = vec![player(to(&server)), player(to(&server))];
    players.iter_mut().for_each(|player| send(player, 0));
    wait_until("two are waiting", || metric(&server, "players_waiting") == 2);
    assert_eq!(metric(&server, "rooms"), 0);

    players.push(player(to(&server)));
    assert!(all_show(&server, &mut players, 7) < Duration::from_secs(6));
    assert_eq!(server.rooms(), [1]);
}

#[test]
fn a_late_joiner_takes_a_bots_seat_and_the_next_gets_a_match_of_their_own() {
    let server = server().players(2).start().unwrap();
    let mut players = vec![player(to(&server))];
    all_show(&server, &mut players, 7);
    players.push(player(to(&server)));
    all_show(&server, &mut players, 8);
    assert_eq!((server.rooms(), players[1].seat()), (vec![1], Some(Seat(1))));

    all_show(&server, &mut [player(to(&server))], 9);
    assert_eq!(server.rooms(), [1, 2]);
}

#[test]
fn a_client_that_crashed_takes_its_seat_over_from_its_old_connection() {
    let server = server().start().unwrap();
    let mut players = vec![player(to(&server))];
    all_show(&server, &mut players, 7);
    players.push(player(to(&server)));
    all_show(&server, &mut players, 8);

    let mut crashed = players.pop().unwrap();
    players.push(player(to(&server).rejoin(crashed.rejoin_token().unwrap())));
    all_show(&server, &mut players, 9);

    assert_eq!(players[1].seat(), Some(Seat(1)));
    assert_eq!(metric(&server, r#"connections{carrier="udp"}"#), 2);
    assert!(
        failure(&mut crashed).contains("taken over"),
        "the old one must not fight for the seat"
    );
}

#[test]
fn a_client_cut_off_for_seconds_says_so_and_finds_its_way_back_to_its_seat() {
    let (gateway, server) = Gateway::before(server());
    let mut players = [player(to(&server).carrier(Carrier::Udp))];
    all_show(&server, &mut players, 7);

    gateway.block(true);
    play_until(&mut players[0], |status| *status == Connection::Reconnecting);
    wait_until("it has a new ticket", || {
        send(&mut players[0], 7);
        players[0].stats().is_none()
    });
    assert_eq!(players[0].status(), Connection::Reconnecting);
    gateway.block(false);

    all_show(&server, &mut players, 8);
    assert_eq!((server.rooms(), players[0].seat()), (vec![1], Some(Seat(0))));
}

#[test]
fn a_match_ends_with_its_outcome_and_an_old_token_leads_to_a_new_one() {
    let server = server().start().unwrap();
    let mut players = [player(to(&server))];
    all_show(&server, &mut players, 7);
    let token = players[0].rejoin_token().unwrap().to_owned();

    wait_until("the match is over", || {
        send(&mut players[0], WINNING);
        players[0].status() == Connection::Finished && server.rooms().is_empty()
    });
    assert_eq!(players[0].outcome(), Some(Outcome::Won(Team(0))));
    assert_eq!((players[0].rejoin_token(), metric(&server, "matches_finished_total")), (None, 1));

    players[0].play_again();
    let [again] = players;
    all_show(&server, &mut [again, player(to(&server).rejoin(token))], 8);
    assert_eq!(server.rooms(), [2]);
}

#[test]
fn a_bot_takes_over_from_a_player_who_leaves() {
    let server = server().start().unwrap();
    all_show(&server, &mut [player(to(&server))], 7);

    wait_until("the connection is gone", || metric(&server, r#"connections{carrier="udp"}"#) == 0);
    wait_until("a bot plays", || {
        server.inspect(1, |field| field.banner(Seat(0))) == Some(Some(BOT))
    });
}

#[test]
fn a_server_that_stops_tells_its_players_on_every_carrier() {
    let server = server().start().unwrap();
    let mut players =
        [Carrier::Udp, Carrier::WebSocket].map(|carrier| player(to(&server).carrier(carrier)));
    all_show(&server, &mut players, 7);
    drop(server);

    for player in &mut players {
        assert_eq!(failure(player), Connection::Failed(JoinError::SeatGone).to_string());
    }
}

#[test]
fn a_spectator_watches_without_a_seat_only_where_spectators_are_admitted() {
    let closed = server().start().unwrap();
    assert!(failure(&mut player(to(&closed).spectate())).contains("admits no spectators"));

    let mut options = RoomOptions::default();
    options.spectator_delay = Some(Duration::from_millis(200));
    let server = server().room_options(options).start().unwrap();
    assert!(failure(&mut player(to(&server).spectate())).contains("no match"));

    let (mut players, mut spectator) = ([player(to(&server))], None);
    all_show(&server, &mut players, 7);
    wait_until("the spectator sees the player's banner", || {
        let spectator = spectator.get_or_insert_with(|| player(to(&server).spectate()));
        send(&mut players[0], 7);
        send(spectator, WINNING);
        spectator.picture().and_then(|field| field.banner(Seat(0))) == Some(7)
    });
    assert_eq!(spectator.unwrap().seat(), None);
}

#[test]
fn a_build_with_other_content_is_told_so() {
    let server = server().start().unwrap();
    let mut stale = Online::new(Arc::new(Banners { edition: 2, files: None }), to(&server));
    assert!(failure(&mut stale).contains("the content differs"));
}

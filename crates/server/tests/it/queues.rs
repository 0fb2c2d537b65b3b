//! Parties, queues, results and history.

use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use midlane_net::protocol::{Activity, MatchKind, MatchState, Status, Verdict};
use midlane_sync::replay::Replay;
use midlane_world::{Outcome, Team};
use tungstenite::Message;

use crate::people::*;
use crate::support::*;

#[test]
fn a_queued_match_moves_ratings_and_leaves_a_record_and_a_replay_for_its_players_alone() {
    let server = server().start().unwrap();
    let [winner, loser, stranger] =
        ["悟空", "八戒", "沙僧"].map(|name| Person::new(&server.url(), name));
    let (id, mut players) = duel([&winner, &loser]);
    assert_eq!(ok(loser.lobby.record(&id)).state, MatchState::Running);
    assert_refused(loser.lobby.replay(&id), "no result yet");
    first_wins(&mut players);

    let record = winner.result(&id);
    let seat = &record.seats[usize::from(players[0].seat().unwrap().0)];
    assert_eq!((record.state, record.winner), (MatchState::Finished, Some(seat.team)));
    assert_eq!(
        (seat.name.as_deref(), seat.verdict, seat.rating_change),
        (Some("悟空"), Some(Verdict::Won), 16)
    );
    let board = ok(stranger.lobby.leaderboard());
    let board: Vec<_> = board.iter().map(|row| (&*row.name, row.rating, row.points)).collect();
    assert_eq!(board, [("悟空", 1016, 30), ("八戒", 984, 10)]);
    assert_eq!(winner.activity(), Activity::Idle);

    assert_eq!(ok(loser.lobby.history(None)), std::slice::from_ref(&record));
    assert_eq!(ok(loser.lobby.history(Some(record.started_at_ms))), []);
    let replay = Replay::open(ok(loser.lobby.replay(&id))).unwrap();
    let verified = replay.verify(&Arc::new(Banners::default())).unwrap();
    assert_eq!(verified.outcome(), Some(Outcome::Won(Team(seat.team))));
    assert_refused(stranger.lobby.record(&id), "you have no match");
    assert_refused(stranger.lobby.replay(&id), "you have no match");
}

#[test]
fn a_party_queues_as_one_team_with_its_picks_and_bots_fill_the_rest() {
    let server = server().bots_after(Duration::from_millis(300)).start().unwrap();
    let [leader, friend] = ["leader", "friend"].map(|name| Person::new(&server.url(), name));
    let code = ok(leader.lobby.create_party(3)).party.unwrap().code;
    ok(friend.lobby.join_party(&format!(" {}-{}", &code[..3], &code[3..]).to_lowercase(), 5));
    ok(friend.lobby.rename("renamed"));
    assert_refused(friend.lobby.enqueue("2v2", 0), "only a party's leader");
    assert_refused(leader.lobby.enqueue("1v1", 0), "has 1 seats, and the party is 2");

    ok(leader.lobby.enqueue("2v2", 0));
    let [(id, one), (_, absent)] = [&leader, &friend].map(Person::matched);
    let seats = ok(friend.lobby.record(&id)).seats;
    let seats: Vec<_> = seats.iter().map(|seat| (seat.name.as_deref(), seat.pick)).collect();
    assert_eq!(seats, [(Some("leader"), 3), (None, 0), (Some("renamed"), 5), (None, 0)]);

    drop(absent);
    let mut players = [player(one)];
    first_wins(&mut players);
    assert_eq!(players[0].session().unwrap().setup().unwrap().pick(midlane_world::Seat(2)), 5);
    leader.result(&id);
    let tally =
        |person: &Person| (person.profile().wins, person.profile().losses, person.profile().points);
    assert_eq!(
        [tally(&leader), tally(&friend)],
        [(1, 0, 30), (0, 1, 0)],
        "one who never came has lost"
    );
}

#[test]
fn a_member_who_leaves_takes_the_party_out_of_the_queue_and_the_next_leads_it() {
    let server = server().bots_after(Duration::from_secs(240)).start().unwrap();
    let [leader, friend] = ["leader", "friend"].map(|name| Person::new(&server.url(), name));
    let code = ok(leader.lobby.create_party(0)).party.unwrap().code;
    ok(friend.lobby.join_party(&code, 0));
    ok(leader.lobby.enqueue("2v2", 0));
    assert!(matches!(friend.activity(), Activity::Queued { .. }));
    assert_refused(friend.lobby.join_party("NOSUCH", 0), "no party has that code");
    assert!(matches!(friend.activity(), Activity::Queued { .. }), "a refusal changes nothing");

    assert_eq!(ok(leader.lobby.leave_party()).party, None);
    let Status { party, activity, .. } = ok(friend.lobby.status());
    assert_eq!((&party.unwrap().members[0].id, activity), (&friend.id, Activity::Idle));
    ok(friend.lobby.leave_party());
    assert_refused(leader.lobby.join_party(&code, 0), "no party has that code");
}

#[test]
fn private_and_co_op_matches_are_recorded_and_change_no_rating() {
    let server = server().bots_after(Duration::ZERO).start().unwrap();
    let [host, guest] = ["host", "guest"].map(|name| Person::new(&server.url(), name));
    ok(guest.lobby.join_team(&ok(host.lobby.create_party(0)).party.unwrap().code, 0, 0));
    let play = || {
        let [(id, one), (_, other)] = [&host, &guest].map(Person::matched);
        first_wins(&mut [one, other].map(player));
        host.result(&id)
    };

    ok(host.lobby.start_party("1v1"));
    let private = play();
    assert_eq!((private.kind, private.winner), (MatchKind::Private, Some(1)));
    ok(host.lobby.enqueue("co-op", 0));
    assert_eq!(play().seats.len(), 2);
    assert_eq!(
        [&host, &guest].map(|each| (each.profile().rating, each.profile().points)),
        [(1000, 30); 2]
    );
    assert_eq!((ok(host.lobby.history(None)).len(), ok(host.lobby.leaderboard()).len()), (2, 0));
}

#[test]
fn an_unknown_mode_or_pick_is_refused_with_or_without_an_account() {
    let server = server().start().unwrap();
    let Person { lobby, .. } = Person::new(&server.url(), "");
    let join = |mode, pick| {
        lobby.join(&midlane_net::protocol::JoinRequest::player([1; 32], None).choosing(mode, pick))
    };
    assert_refused(lobby.enqueue("coop", 0), r#"did you mean "co-op""#);
    assert_refused(lobby.enqueue("raid", 0), "unknown mode");
    assert_refused(lobby.enqueue("1v1", 10), "10 is not a pick");
    assert_refused(join("raid", 0), "unknown mode");
    assert_refused(join("1v1", 10), "10 is not a pick");

    // A pick is fixed at the start, so someone with another cannot take a bot's seat.
    [("2v2", 1), ("2v2", 0), ("2v2", 2), ("1v1", 0)]
        .into_iter()
        .for_each(|(mode, pick)| drop(ok(join(mode, pick))));
    assert_eq!(server.rooms(), [1, 2, 3]);
}

#[test]
fn a_websocket_tells_a_player_of_each_change_and_a_stranger_nothing() {
    let server = server().bots_after(Duration::ZERO).start().unwrap();
    let person = Person::new(&server.url(), "");
    let listen = |token: &str| {
        let stream = TcpStream::connect(server.address()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        let mut socket = tungstenite::client("ws://test/v1/events", stream).unwrap().0;
        socket.send(Message::text(token)).unwrap();
        std::iter::repeat_with(move || socket.read().unwrap().into_text().unwrap())
    };
    assert!(listen("no.token").next().unwrap().contains("opens no account"));

    let mut told =
        listen(&person.token).map(|text| serde_json::from_str::<Status>(&text).unwrap().activity);
    assert_eq!(told.next(), Some(Activity::Idle));
    ok(person.lobby.enqueue("", 0));
    assert!(told.take(2).any(|activity| matches!(activity, Activity::Matched { .. })));
}

#[test]
fn a_draining_server_starts_no_match_and_lets_the_running_one_end_and_count() {
    let server = server().bots_after(Duration::from_secs(240)).start().unwrap();
    let [winner, loser] = ["winner", "loser"].map(|name| Person::new(&server.url(), name));
    let (id, mut players) = duel([&winner, &loser]);
    assert_eq!(http(&server, "GET /readyz", "").0, 200);
    std::thread::scope(|scope| {
        let draining = scope.spawn(|| server.drain());
        wait_until("it is draining", || metric(&server, "draining") == 1);
        assert_eq!(
            [http(&server, "GET /readyz", "").0, http(&server, "GET /healthz", "").0],
            [503, 200]
        );
        assert!(failure(&mut player(to(&server))).contains("no match node takes new matches"));

        players[1] = player(loser.matched().1);
        all_play(&mut players);
        assert!(!draining.is_finished());
        first_wins(&mut players);
    });
    assert_eq!(ok(winner.lobby.record(&id)).state, MatchState::Finished);
}

#[test]
fn a_match_that_a_stop_cuts_short_counts_for_no_one_and_accounts_outlive_it() {
    let folder = tempfile::tempdir().unwrap();
    let start = || server().data_dir(folder.path().join("new folder")).start().unwrap();
    let server = start();
    let [one, other] = ["one", "other"].map(|name| Person::new(&server.url(), name));
    let (id, _players) = duel([&one, &other]);
    drop(server);

    let server = start();
    let one = one.at(&server.url());
    assert_eq!((one.result(&id).state, one.activity()), (MatchState::Void, Activity::Idle));
    assert_eq!((one.profile().rating, one.profile().losses), (1000, 0));
}

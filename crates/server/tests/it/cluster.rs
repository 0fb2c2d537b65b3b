//! Lobbies and match nodes apart from each other.

use std::collections::BTreeSet;
use std::time::Duration;

use midlane_client::Carrier;
use midlane_server::{Role, Server};

use crate::people::*;
use crate::refusals::OFFER;
use crate::releases::{admin, managed};
use crate::support::*;

/// Two lobbies and two nodes in this process. They share nothing but the store.
fn with_cluster(store: &str, test: impl FnOnce(&[Server<Banners>; 2], &[Server<Banners>; 2])) {
    let playing = |role| managed(server()).roles([role]).store(store).requests_per_s(0);
    let nodes = [(); 2].map(|()| playing(Role::Match).max_rooms(6).start().unwrap());
    let lobbies = [(); 2]
        .map(|()| playing(Role::Lobby).bots_after(Duration::from_secs(240)).start().unwrap());
    wait_until("all know the nodes", || lobbies.iter().all(|lobby| metric(lobby, "nodes") == 2));
    test(&lobbies, &nodes);
}

fn with_sqlite(test: impl FnOnce(&[Server<Banners>; 2], &[Server<Banners>; 2])) {
    let folder = tempfile::tempdir().unwrap();
    with_cluster(&format!("sqlite:{}", folder.path().join("shared").display()), test);
}

/// Everyone queues at once, at one lobby, and gets their ticket from the other.
fn a_crowd_is_seated(lobbies: &[Server<Banners>; 2], nodes: &[Server<Banners>; 2]) {
    let people: Vec<_> = (0..40).map(|n| Person::new(&lobbies[n % 2].url(), "")).collect();
    let queueing: Vec<_> = people.iter().map(|person| person.lobby.enqueue("2v2", 0)).collect();
    queueing.into_iter().for_each(|call| drop(ok(call)));
    let (mut ids, mut players) = (Vec::new(), Vec::new());
    for (n, person) in people.iter().enumerate() {
        let (id, join) = person.at(&lobbies[1 - n % 2].url()).matched();
        players.push(player(join.carrier([Carrier::Udp, Carrier::WebSocket][n / 2 % 2])));
        ids.push(id);
    }
    all_play(&mut players);

    let seats =
        BTreeSet::from_iter(ids.iter().zip(players.iter().map(|player| player.seat().unwrap())));
    assert_eq!((seats.len(), BTreeSet::from_iter(&ids).len()), (40, 10));
    let on_websockets =
        nodes.each_ref().map(|node| metric(node, r#"connections{carrier="websocket"}"#));
    assert!(
        on_websockets[0] > 0 && on_websockets[1] > 0 && on_websockets.iter().sum::<u64>() == 20
    );
}

#[test]
fn a_ticket_from_one_server_seats_its_player_on_another_under_load_too() {
    with_sqlite(a_crowd_is_seated);
}

#[test]
fn a_lobby_passes_an_offer_to_the_node_that_it_names_and_to_no_other_address() {
    with_sqlite(|[lobby, _], nodes| {
        for node in nodes {
            let (_, _, answer) =
                http(lobby, &format!("POST /v1/webrtc?node={}", node.udp_address()), OFFER);
            assert!(
                answer.contains(&format!("127.0.0.1 {} typ host", node.udp_address().port())),
                "{answer}"
            );
        }
        let no_node = format!("POST /v1/webrtc?node={}", lobby.address());
        assert_eq!(http(lobby, &no_node, OFFER).0, 404);
        assert!(http(&nodes[0], "POST /v1/accounts", "").2.contains("not a lobby"));
    });
}

#[test]
fn someone_with_no_account_gets_a_match_on_a_node_that_is_not_draining() {
    with_sqlite(|[lobby, _], nodes| {
        nodes[0].drain();
        all_play(&mut [player(to(lobby))]);
        assert_eq!(nodes.each_ref().map(|node| node.rooms().len()), [0, 1]);
    });
}

#[cfg(feature = "mongodb")]
mod on_mongodb {
    use midlane_client::Join;
    use midlane_net::JoinError;
    use midlane_net::protocol::{Activity, JoinRequest, MatchState, NodeReport};

    use super::*;
    use crate::mongod::Mongod;
    use crate::process::{Process, serve_if_told_to};
    use crate::releases::{bundle, studio};

    #[test]
    #[ignore = "needs MongoDB"]
    fn a_crowd_is_seated_across_lobbies_and_nodes() {
        with_cluster(&Mongod::replica_set(1).url("crowd"), a_crowd_is_seated);
    }

    #[cfg(unix)]
    #[test]
    #[ignore = "needs MongoDB"]
    fn matches_go_on_and_a_result_waits_while_the_store_is_down() {
        let mongod = Mongod::replica_set(1);
        with_cluster(&mongod.url("outage"), |[lobby, _], nodes| {
            let [winner, loser] = ["winner", "loser"].map(|name| Person::new(&lobby.url(), name));
            let (id, mut players) = duel([&winner, &loser]);
            mongod.freeze(true);
            assert_refused(winner.lobby.status(), "its store does not answer");

            let token = players[1].rejoin_token().unwrap().to_owned();
            players[1] = player(to(lobby).rejoin(token).carrier(Carrier::WebSocket));
            all_play(&mut [player(to(lobby))]);
            first_wins(&mut players);
            wait_until("it waits", || {
                nodes.iter().any(|node| metric(node, "results_waiting") == 1)
            });
            mongod.freeze(false);
            assert_eq!(
                (winner.result(&id).state, winner.profile().wins),
                (MatchState::Finished, 1)
            );
        });
    }

    /// Two people, and the match that they are playing.
    struct Pair {
        people: [Person; 2],
        id: String,
        players: [Player; 2],
        /// The ids of the matches that they saw to the end.
        finished: Vec<String>,
    }

    impl Pair {
        fn finish(&mut self) {
            first_wins(&mut self.players);
            self.finished.push(self.id.clone());
        }

        fn play_again(&mut self) {
            (self.id, self.players) = duel(self.people.each_ref());
        }
    }

    #[test]
    #[ignore = "needs MongoDB"]
    fn a_cluster_loses_a_node_a_lobby_and_its_primary_and_no_result() {
        serve_if_told_to();
        let (mut mongod, folder) = (Mongod::replica_set(3), tempfile::tempdir().unwrap());
        let store = mongod.url("cluster");
        let start =
            |role, n| Process::start(role, &folder.path().join(format!("{role}{n}")), &store);
        let [doomed_lobby, lobby] = [0, 1].map(|n| start("lobby", n));
        let mut nodes = Vec::from([0, 1, 2].map(|n| start("match", n)));
        let admin = admin(&lobby.url);
        let reports = || admin.nodes().wait().unwrap_or_default();
        let address_of = |id: &str| {
            let has_it = |node: &NodeReport| node.rooms.iter().flatten().any(|room| room.id == id);
            eventually("a node has the match", || reports().into_iter().find(has_it)).address
        };
        eventually("all have leases", || (reports().len() == 3).then_some(()));
        let pair = |_| {
            let people = [&doomed_lobby, &lobby].map(|lobby| Person::new(&lobby.url, ""));
            let (id, players) = duel(people.each_ref());
            Pair { people, id, players, finished: Vec::new() }
        };
        let mut pairs: Vec<_> = (0..5).map(pair).collect();
        pairs[0].finish();
        pairs[0].people[0].result(&pairs[0].id);

        // A node dies.
        let dead = address_of(&pairs[1].id);
        let lost: Vec<_> = (1..5).filter(|&n| address_of(&pairs[n].id) == dead).collect();
        assert!(lost.len() < 4, "the matches are spread over the nodes");
        let pass = pairs[1].players[0].rejoin_token().unwrap().to_owned();
        nodes.retain(|node| !node.url.ends_with(&dead));
        let rejoin = JoinRequest::player([1; 32], Some(pass));
        eventually("its lease has run out", || {
            let is_listed = reports().iter().any(|node| node.address == dead);
            (!is_listed && admin.join(&rejoin).wait() == Err(JoinError::SeatGone)).then_some(())
        });
        for n in lost.into_iter().chain([0]) {
            eventually("they are idle", || {
                (pairs[n].people[1].activity() == Activity::Idle).then_some(())
            });
            pairs[n].play_again();
            assert_ne!(address_of(&pairs[n].id), dead);
        }
        pairs.iter_mut().for_each(|pair| all_play(&mut pair.players));

        // A lobby dies, just after it has published new content.
        let release =
            ok(super::admin(&doomed_lobby.url).publish(bundle("42", &studio()).as_bytes().into()));
        drop(doomed_lobby);
        for pair in &mut pairs {
            pair.people = pair.people.each_ref().map(|person| person.at(&lobby.url));
            let token = pair.players[0].rejoin_token().unwrap().to_owned();
            pair.players[0] = player(Join::new(&lobby.url).unwrap().rejoin(token));
            pair.finish();
            pair.play_again();
        }
        eventually("every match has the new content", || {
            let rooms = reports().into_iter().flat_map(|node| node.rooms.unwrap_or_default());
            rooms.map(|room| room.content).eq([release.content; 5]).then_some(())
        });

        // The primary dies, amid results: some are on their way, and some come while there is none.
        pairs[..2].iter_mut().for_each(Pair::finish);
        mongod.kill_primary();
        pairs[2..4].iter_mut().for_each(Pair::finish);
        pairs[3].people[0].result(&pairs[3].id);
        all_play(&mut pairs[4].players);
        pairs[4].finish();
        pairs[0].play_again();
        pairs[0].finish();

        for Pair { people: [winner, loser], finished, .. } in &pairs {
            finished
                .iter()
                .for_each(|id| assert_eq!(winner.result(id).state, MatchState::Finished));
            let (won, lost, count) = (winner.profile(), loser.profile(), finished.len() as u32);
            assert_eq!(
                (won.wins, won.points, lost.losses, lost.points),
                (count, 30 * count, count, 10 * count)
            );
            assert_eq!(
                (won.rating + lost.rating, ok(loser.lobby.history(None)).len()),
                (2000, finished.len())
            );
        }
    }
}

//! Rooms of peers through `Online`, with and without a relay.

use midlane_client::{Carrier, Connection, Join};
use midlane_content::Files;
use midlane_link::sim::Conditions;
use midlane_server::RelayServer;
use midlane_sync::Model;
use midlane_sync::replay::Replay;
use midlane_world::Seat;

use crate::support::*;

fn relay() -> (RelayServer, Join) {
    let relay = RelayServer::builder().start().unwrap();
    let join = Join::new(&relay.url()).unwrap();
    (relay, join)
}

fn loopback() -> Join {
    Join::lan().at("127.0.0.1:0".parse().unwrap())
}

#[track_caller]
fn play_all_until(players: &mut [Player], what: &str, holds: impl Fn(&Player) -> bool) {
    wait_until(what, || {
        players.iter_mut().for_each(|player| send(player, 0));
        players.iter().all(&holds)
    });
}

/// The way into the room that `member` is in.
fn beside(member: &Player) -> Join {
    let room = member.room().unwrap();
    let join = match room.address() {
        Some(address) => Join::lan().at(address),
        None => Join::new(room.url().unwrap()).unwrap(),
    };
    join.room(&room.code().to_string()).unwrap()
}

/// Has one more enter, and returns when everyone sees it.
fn admit(players: &mut Vec<Player>, join: Join) {
    players.push(player(join));
    let count = players.len();
    play_all_until(players, "all see each other", |player| {
        player.room().is_some_and(|room| room.members().len() >= count)
    });
}

/// A match of four seats that has started, with `count` players in the first of them.
fn started(venue: Join, model: Model, count: usize) -> Vec<Player> {
    let mut players = Vec::new();
    admit(&mut players, venue.seats(4).host(model));
    for _ in 1..count {
        let join = beside(&players[0]);
        admit(&mut players, join);
    }
    players[0].start();
    all_see(&mut players, 2);
    players
}

/// Has every player send `number` until each sees it on every player's banner.
#[track_caller]
fn all_see(players: &mut [Player], number: u32) {
    wait_until("each sees every input", || {
        players.iter_mut().for_each(|player| send(player, number));
        let sees = |player: &Player, seat| player.world().and_then(|field| field.banner(seat));
        players.iter().all(|player| {
            let seats = players.iter().map(Player::seat);
            seats.into_iter().all(|seat| seat.and_then(|seat| sees(player, seat)) == Some(number))
        })
    });
}

fn host_of(player: &Player) -> Option<u16> {
    Some(player.session()?.host()?.0)
}

#[test]
fn one_loop_plays_every_model_to_its_end() {
    let server = server().start().unwrap();
    for (venue, model) in [
        (loopback(), Model::Host),
        (loopback(), Model::Lockstep),
        (loopback(), Model::Rollback),
        (to(&server), Model::RelayedHost),
        (to(&server), Model::RelayedLockstep),
        (to(&server), Model::Rollback),
    ] {
        let mut players = started(venue, model, 2);
        wait_until(&format!("{model} has ended"), || {
            send(&mut players[0], 0);
            send(&mut players[1], WINNING);
            players.iter().all(|player| player.status() == Connection::Finished)
        });
        assert!(players.iter().all(|player| player.rejoin_token().is_none()), "{model}");
    }
}

#[test]
fn a_room_gathers_until_its_oldest_member_starts_and_keeps_its_names() {
    let (_relay, venue) = relay();
    let mut players = Vec::new();
    admit(&mut players, venue.name("悟空").host(Model::RelayedHost));
    let join = beside(&players[0]).name("八戒");
    admit(&mut players, join);
    let room = players[1].room().unwrap();
    assert!(room.url().unwrap().ends_with(&format!("/#room={}", room.code())));
    assert!(!room.may_start() && players[0].room().unwrap().may_start());

    players[1].start();
    send(&mut players[1], 0);
    assert!(players.iter().all(|player| player.status() == Connection::Gathering));
    players[0].start();
    all_see(&mut players, 5);
    play_all_until(&mut players, "seats have names", |player| {
        [0, 1].map(|seat| player.name(Seat(seat))) == [Some("悟空"), Some("八戒")]
    });
}

#[test]
fn a_successor_takes_over_from_a_host_that_leaves_freezes_or_is_hidden() {
    let (_relay, relayed) = relay();
    for (venue, model) in [(loopback(), Model::Host), (relayed, Model::RelayedHost)] {
        for fate in ["leaves", "freezes", "is hidden"] {
            let mut players = started(venue.clone(), model, 3);
            let mut guests = players.split_off(1);
            if fate == "leaves" {
                players.clear();
            } else if fate == "is hidden" {
                players[0].set_hidden(true);
                send(&mut players[0], 0);
            }
            play_all_until(&mut guests, &format!("a {model} that {fate} is replaced"), |guest| {
                host_of(guest).is_some_and(|host| host != 0)
            });
            all_see(&mut guests, 7);

            players.iter_mut().for_each(|old_host| old_host.set_hidden(false));
            players.append(&mut guests);
            all_see(&mut players, 8);
        }
    }
}

#[test]
fn a_token_gets_a_seat_back_and_once_its_room_is_gone_is_passed_over() {
    let (relay, venue) = relay();
    let mut players = started(venue.clone(), Model::RelayedLockstep, 3);
    let token = players[2].rejoin_token().unwrap().to_owned();
    players.truncate(1);
    players.push(player(venue.clone().rejoin(&token)));
    all_see(&mut players, 9);
    assert_eq!(players[1].seat(), Some(Seat(2)));

    drop(players);
    wait_until("the room is closed", || relay.counts().rooms == 0);
    let mut late = player(venue.host(Model::Rollback).rejoin(token));
    play_until(&mut late, |status| *status == Connection::Gathering);
    assert!(late.room().unwrap().may_start());
}

#[test]
fn a_spectator_and_a_player_without_udp_come_late() {
    let (_relay, venue) = relay();
    let mut players = started(venue, Model::Rollback, 2);
    let door = beside(&players[0]);
    players.push(player(
        door.clone().carrier(Carrier::WebSocket).link(Conditions::preset("wifi").unwrap()),
    ));
    all_see(&mut players, 3);
    assert_eq!(players[2].carrier(), Some(Carrier::WebSocket));

    let mut spectator = player(door.spectate());
    wait_until("the spectator sees the match", || {
        players.iter_mut().chain([&mut spectator]).for_each(|player| send(player, 4));
        spectator.world().and_then(|field| field.banner(Seat(2))) == Some(4)
    });
    assert_eq!(spectator.seat(), None);
}

#[test]
fn those_who_play_again_meet_in_a_new_room_whoever_asks_first() {
    let (_relay, venue) = relay();
    let mut players = started(venue, Model::RelayedHost, 2);
    let old = players[0].room().unwrap().code();
    players[1].play_again();
    play_until(&mut players[1], |status| *status == Connection::Gathering);
    players[0].play_again();
    play_all_until(&mut players, "they meet", |player| {
        player.room().is_some_and(|room| room.members().len() == 2 && room.code() != old)
    });
    players[1].start();
    all_see(&mut players, 6);
    assert_eq!(players[0].setup().unwrap().seats(), 4);
}

#[test]
fn with_no_server_and_no_room_a_player_plays_bots() {
    let mut alone = [player(Join::lan().bots())];
    all_see(&mut alone, 5);
    assert_eq!(alone[0].world().unwrap().banner(Seat(1)), Some(BOT));
    assert!(alone[0].room().is_none() && alone[0].carrier().is_none());
}

#[test]
fn each_way_of_missing_a_room_has_its_own_message() {
    let (relay, venue) = relay();
    let code = "7KQ2-M9XD4T".parse().unwrap();
    let mut host = player(venue.clone().host(Model::RelayedHost).code(code));
    play_until(&mut host, |status| *status == Connection::Gathering);
    for (join, cause) in [
        (venue.clone().room("7KQ2-000000").unwrap(), "the room code is wrong"),
        (venue.clone().room("0000-M9XD4T").unwrap(), "no room has that code"),
        (venue.clone().host(Model::Host).code(code), "another room has that code"),
        (venue.clone().host(Model::Naive), "cannot play `naive`"),
        (venue.mode(9).host(Model::Host), "no mode 9"),
        (loopback().host(Model::RelayedLockstep), "needs a server's relay"),
        (Join::lan().raid(), "needs a server"),
    ] {
        let mut guest = player(join);
        wait_until(cause, || {
            [&mut host, &mut guest].into_iter().for_each(|player| send(player, 0));
            matches!(guest.status(), Connection::Failed(_))
        });
        assert!(guest.status().to_string().contains(cause), "{}", guest.status());
    }
    drop(relay);
    assert!(failure(&mut host).contains("the relay has stopped"));
}

#[test]
fn peers_whose_rules_differ_name_the_field_and_save_both_states() {
    let folder = tempfile::tempdir().unwrap();
    let mut players = Vec::new();
    admit(&mut players, loopback().seats(4).save_desyncs(folder.path()).host(Model::Lockstep));
    // Its bots show another number, though its content has the same hash.
    let mut files = Files::new();
    files.insert("bot.txt", "42").unwrap();
    let drifted = Banners { files: Some(files), ..Banners::default() };
    players.push(Player::new(drifted.into(), beside(&players[0])));
    play_all_until(&mut players, "they meet", |player| {
        player.room().is_some_and(|room| room.members().len() == 2)
    });
    players[0].start();
    wait_until("the hashes differ", || {
        players.iter_mut().for_each(|player| send(player, 0));
        !players[0].room().unwrap().desyncs().is_empty()
    });

    let account = &players[0].room().unwrap().desyncs()[0];
    assert!(account.contains("number") && account.contains("42"), "{account}");
    let saved = account.split("; saved ").skip(1).map(|path| {
        let mut watcher = player(Join::lan().replay(std::fs::read(path).unwrap()));
        send(&mut watcher, 0);
        watcher.world().unwrap().banner(Seat(3))
    });
    assert!(saved.eq([Some(BOT), Some(42)]), "{account}");
}

#[test]
fn a_rematch_is_recorded_beside_the_first_match_and_not_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut alone = [player(Join::lan().bots().record(folder.path().join("match.replay")))];
    all_see(&mut alone, 5);
    alone[0].play_again();
    all_see(&mut alone, 6);
    drop(alone);
    for name in ["match.replay", "match-2.replay"] {
        let replay = Replay::open(std::fs::read(folder.path().join(name)).unwrap()).unwrap();
        assert!(replay.verify(&Banners::default().into()).is_ok(), "{name}");
    }
}

use std::net::Ipv4Addr;

use bevy_ecs::prelude::*;
use midlane::link::sim::Conditions;
use midlane::math::Vec2;
use midlane::sync::Model;
use midlane::world::{Outcome, Seat, Team};
use midlane_bevy::client::{Connection, Join, JoinError};
use midlane_bevy::{Avatar, MatchStatus, Own};

use crate::player::{Player, server, to};
use crate::yard::Act;

#[test]
fn a_match_on_a_server_is_won_played_again_and_left() {
    let server = server();
    let mut player = Player::new();
    player.0.update();
    player.start(to(&server));
    player.run_until_playing();
    assert_eq!(player.statuses()[..2], [None, Some(Connection::Queueing)]);
    let changes = player.statuses().len();
    player.run_ticks(2);
    assert_eq!(player.statuses().len(), changes);

    player.press(Act::Win);
    player.run_until(|player| player.is(Connection::Finished));
    assert_eq!(player.status().outcome(), Some(Outcome::Won(Team(player.seat().0))));
    let winner = player.me();

    player.game().play_again();
    player.run_until_playing();
    assert!(!player.exists(winner));
    assert_eq!((player.status().outcome(), player.picture().acts(player.seat())), (None, vec![]));
    assert_eq!(player.mirrors::<()>().len(), 2);

    player.game().leave();
    player.0.update();
    assert_eq!(*player.status(), MatchStatus::default());
    assert!(!player.has_picture() && player.mirrors::<()>().is_empty());
}

#[test]
fn a_match_against_bots_gives_way_to_one_of_another_size() {
    let mut player = Player::playing(Join::lan().bots().seats(3));
    let old = player.mirrors::<()>();
    assert_eq!(old.len(), 3);

    player.start(Join::lan().bots().seats(1));
    player.run_until_playing();
    assert!(old.into_iter().all(|mirror| !player.exists(mirror)));
    assert_eq!(player.mirrors::<()>(), [player.me()]);
}

#[test]
fn a_stopped_server_leaves_the_last_picture_and_then_cannot_be_reached() {
    let server = server();
    let join = to(&server);
    let mut player = Player::playing(join.clone());
    let me = player.me();

    drop(server);
    player.run_until(|player| player.is(Connection::Failed(JoinError::SeatGone)));
    assert!(player.has_picture() && player.exists(me));

    player.start(join);
    player.run_until(|player| {
        let status = player.status().connection();
        matches!(status, Some(Connection::Failed(JoinError::Unreachable { .. })))
    });
    assert!(!player.has_picture() && !player.exists(me));
}

#[test]
fn mirrors_outlast_a_rejoin() {
    let server = server();
    let mut player = Player::playing(to(&server));
    let me = player.me();
    let set_link = |player: &mut Player, link| player.game().online_mut().unwrap().set_link(link);

    set_link(&mut player, Conditions::default().loss_ppm(1_000_000));
    // The lobby is still in reach, and gives a ticket for a new session, which has no world yet.
    player.run_until(|player| player.game().online().unwrap().world().is_none());
    assert!(player.is(Connection::Reconnecting) && player.has_picture());

    set_link(&mut player, Conditions::default());
    player.run_until_playing();
    assert_eq!(player.me(), me);
}

#[test]
fn a_replay_is_shown_and_starting_it_anew_replaces_its_mirrors() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("yard.replay");
    let mut player = Player::playing(Join::lan().bots().record(&file));
    player.press(Act::Throw);
    player.run_ticks(15);
    player.game().leave();
    let replay = Join::lan().replay(std::fs::read(file).unwrap());

    player.start(replay.clone());
    player.run_until(|player| player.has_picture() && player.picture().ball(Seat(0)).is_some());
    let old = player.mirrors::<()>();
    assert_eq!(player.mirrors::<With<Avatar>>().len(), 2);

    player.start(replay);
    player.0.update();
    assert_eq!(player.mirrors::<With<Avatar>>().len(), 2);
    assert!(old.into_iter().all(|mirror| !player.exists(mirror)));
}

#[test]
fn peers_gather_in_a_room_and_see_each_other_move() {
    for model in [Model::Host, Model::Lockstep, Model::Rollback] {
        let (mut host, mut guest) = (Player::new(), Player::new());
        host.start(Join::lan().host(model).at((Ipv4Addr::LOCALHOST, 0).into()));
        host.run_until(|host| host.is(Connection::Gathering));
        let game = host.game();
        let room = game.online().unwrap().room().unwrap();
        guest
            .start(Join::lan().room(&room.code().to_string()).unwrap().at(room.address().unwrap()));
        host.run_until(|host| {
            guest.0.update();
            host.game().online().unwrap().room().unwrap().members().len() == 2
        });

        host.game().online_mut().unwrap().start();
        guest.walk(Vec2::X);
        host.run_until(|host| {
            guest.0.update();
            let others = host.mirrors::<(With<Avatar>, Without<Own>)>();
            others.first().is_some_and(|&guest| host.place_of(guest)[0] > 2.5)
        });
        let me = guest.me();
        assert!(guest.place_of(me)[0] > 1.0, "under {model}");
        assert_ne!(host.seat(), guest.seat());
    }
}

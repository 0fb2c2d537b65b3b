//! A game's own tests need nothing but the public API.

use std::time::Duration;

use midlane::link::sim::Conditions;
use midlane::sync::{Lab, RoomOptions, SessionOptions, Status};
use midlane::world::{Check, Seat, Setup};
use minimal::Coins;

#[test]
fn the_rules_survive_a_rollback_on_every_tick_of_a_match() {
    let mut check = Check::new(Coins, Setup::new(3).unwrap()).unwrap();
    check.play_bots(10_000).unwrap();
    assert!(check.simulation().outcome().is_some());
}

#[test]
fn players_on_a_bad_link_finish_a_match_and_agree_on_its_winner() {
    let mut lab = Lab::new(Coins, Setup::new(3).unwrap(), RoomOptions::default());
    let link = Conditions::preset("3g").unwrap();
    let players =
        [0, 1].map(|seat| lab.join(Some(Seat(seat)), link.clone(), SessionOptions::default()));
    lab.run(Duration::from_secs(120));

    let outcome = lab.room().outcome().expect("someone has ten coins");
    assert_eq!(players.map(|player| lab.session(player).status()), [Status::Finished(outcome); 2]);
    assert_eq!(lab.hidden_leaks(), 0);
}

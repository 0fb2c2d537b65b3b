//! Whole matches of four, over a simulated network.

use std::time::Duration;

use midlane::link::sim::Conditions;
use midlane::sync::{Lab, Model, Plan, Status};
use midlane::world::Setup;
use platformer::rules::CrownGame;

fn four_on_a_lan(model: Model, link: &str) -> Lab<CrownGame> {
    let plan = Plan::new(model).relay(false).players(4, Conditions::preset(link).unwrap());
    Lab::with_plan(CrownGame, Setup::new(4).unwrap().with_seed(7), plan).unwrap()
}

fn play_to_the_end(lab: &mut Lab<CrownGame>) -> Status {
    while lab.outcome().is_none() && lab.now() < Duration::from_secs(300) {
        lab.run(Duration::from_secs(1));
    }
    // The last to hear of it.
    lab.run(Duration::from_secs(5));
    Status::Finished(lab.outcome().expect("someone wins within five minutes"))
}

#[test]
fn four_peers_on_a_bad_link_agree_on_every_hash_and_on_the_winner() {
    for model in [Model::Rollback, Model::Lockstep, Model::Host] {
        let mut lab = four_on_a_lan(model, "3g");
        let end = play_to_the_end(&mut lab);
        for player in lab.players() {
            assert_eq!(lab.session(player).status(), end, "{player:?} under {model:?}");
        }
        assert_eq!(lab.desyncs(), 0, "under {model:?}");
    }
}

#[test]
fn three_peers_finish_the_match_of_a_founder_who_has_crashed() {
    let mut lab = four_on_a_lan(Model::Rollback, "wifi");
    lab.run(Duration::from_secs(10));
    lab.crash(lab.players()[0]);
    let end = play_to_the_end(&mut lab);
    for &player in &lab.players()[1..] {
        assert_eq!(lab.session(player).status(), end);
    }
    assert_eq!(lab.desyncs(), 0);
}

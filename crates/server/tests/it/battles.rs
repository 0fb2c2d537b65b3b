//! Asynchronous battles.

use std::sync::Arc;
use std::time::Duration;

use midlane_net::protocol::{self, BattleState, MatchState};
use midlane_server::Role;
use midlane_sync::Status;
use midlane_sync::battle::{Battle, Order};
use midlane_sync::replay::Replay;
use midlane_world::Seat;

use crate::people::*;
use crate::support::*;

/// Shows `number` from the tenth tick on, and gives up after a second. Gives the report.
pub(crate) fn fight(order: Order, number: u32) -> Vec<u8> {
    let mut battle = Battle::new(Banners::default(), order).unwrap();
    for frame in 0..60 {
        battle.update(Duration::from_millis(16) * frame, |_, tick| {
            Banner::of(if tick.0 < 10 { 0 } else { number })
        });
    }
    assert_eq!(matches!(battle.status(), Status::Finished(_)), number == WINNING);
    battle.report().to_bytes()
}

pub(crate) fn order(battle: &protocol::Battle) -> Order {
    Order::from_bytes(&battle.order).unwrap()
}

#[test]
fn a_battle_against_a_stored_team_is_replayed_rated_and_accepted_once() {
    let server = server().start().unwrap();
    let [attacker, defender] =
        ["attacker", "defender"].map(|name| Person::new(&server.url(), name));
    assert_refused(defender.lobby.set_defence("raid", &[1, 2, 3]), "has 2 picks, not 3");
    assert_refused(attacker.lobby.start_battle("raid", Some(&defender.id), &[]), "no stored team");
    ok(defender.lobby.set_defence("raid", &[7, 8]));
    assert_eq!(ok(defender.lobby.defence("raid")).picks, [7, 8]);
    assert_eq!(ok(defender.lobby.opponents("raid")), []);
    assert_eq!(ok(attacker.lobby.opponents("raid"))[0].profile.id, defender.id);

    let battle = ok(attacker.lobby.start_battle("raid", None, &[4]));
    let (id, report) = (&battle.record.id, fight(order(&battle), WINNING));
    assert_eq!([0, 1, 2, 3].map(|seat| order(&battle).setup().pick(Seat(seat))), [4, 7, 0, 8]);
    assert_refused(defender.lobby.submit_battle(id, &report), "you have no battle");
    ok(attacker.lobby.submit_battle(id, &report));
    assert_refused(attacker.lobby.submit_battle(id, &report), "reported already");

    assert_eq!(defender.result(id).winner, Some(0));
    assert_eq!(
        [&attacker, &defender].map(|each| (each.profile().rating, each.profile().points)),
        [(1016, 30), (984, 0)]
    );
    Replay::open(ok(defender.lobby.replay(id)))
        .unwrap()
        .verify(&Arc::new(Banners::default()))
        .unwrap();
}

#[test]
fn a_forged_report_is_refused_with_its_reason_and_loses_the_battle() {
    let server = server().start().unwrap();
    let person = Person::new(&server.url(), "");
    let reissued =
        |order: Order, setup| fight(Order::new(order.id(), &Banners::default(), setup), WINNING);
    let forgeries: [(&dyn Fn(Order) -> Vec<u8>, _); 3] = [
        (&|order| reissued(order.clone(), order.setup().with_seed(1)), "another seed"),
        (&|order| reissued(order.clone(), order.setup().with_pick(Seat(1), 9)), "another roster"),
        (&|_| b"victory".into(), "damaged"),
    ];
    for (losses, (forge, reason)) in (1..).zip(forgeries) {
        let battle = ok(person.lobby.start_battle("raid", None, &[]));
        ok(person.lobby.submit_battle(&battle.record.id, &forge(order(&battle))));
        person.result(&battle.record.id);
        assert!(ok(person.lobby.battle(&battle.record.id)).refusal.unwrap().contains(reason));
        assert_eq!((person.profile().losses, person.profile().points), (losses, 0));
    }
}

#[test]
fn a_battle_that_is_given_up_or_left_for_another_is_lost() {
    let server = server().start().unwrap();
    let person = Person::new(&server.url(), "");
    let [left, given_up] = [(); 2].map(|()| ok(person.lobby.start_battle("raid", None, &[])));
    assert_eq!(person.result(&left.record.id).state, MatchState::Abandoned);
    assert_refused(
        person.lobby.submit_battle(&left.record.id, &fight(order(&left), WINNING)),
        "abandoned",
    );

    ok(person.lobby.submit_battle(&given_up.record.id, &fight(order(&given_up), 0)));
    person.result(&given_up.record.id);
    assert_eq!((person.profile().losses, person.profile().rating), (2, 969));
    assert_eq!(person.profile().points, 0);
}

#[test]
fn a_verifier_that_starts_later_settles_what_was_reported_and_what_is_overdue() {
    let folder = tempfile::tempdir().unwrap();
    let playing = |role| server().roles([role]).data_dir(folder.path()).start().unwrap();
    let lobby = playing(Role::Lobby);
    let [prompt, late] = ["prompt", "late"].map(|name| Person::new(&lobby.url(), name));
    let [won, overdue] =
        [&prompt, &late].map(|each| ok(each.lobby.start_battle("raid", None, &[])));
    let _waiting = prompt.lobby.submit_battle(&won.record.id, &fight(order(&won), WINNING));
    eventually("it is stored", || {
        Some(())
            .filter(|()| ok(prompt.lobby.battle(&won.record.id)).state == BattleState::Verifying)
    });
    // No test can wait out a battle's deadline.
    let store = rusqlite::Connection::open(folder.path().join("midlane.sqlite")).unwrap();
    let backdate =
        "UPDATE battles SET rank = 1, body = json_set(body, '$.due_at_ms', 1) WHERE id = ?";
    assert_eq!(store.execute(backdate, [&overdue.record.id]).unwrap(), 1);

    let _verifier = playing(Role::Verifier);
    assert_eq!(prompt.result(&won.record.id).winner, Some(0));
    assert_eq!(
        (late.result(&overdue.record.id).state, late.profile().losses),
        (MatchState::Abandoned, 1)
    );
}

#[test]
fn a_battle_that_another_build_issued_is_void_and_costs_the_attacker_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let server = server().data_dir(folder.path()).start().unwrap();
    let store = rusqlite::Connection::open(folder.path().join("midlane.sqlite")).unwrap();
    let person = Person::new(&server.url(), "");
    // An order starts with its format, and ends with the schema's hash and the content's, 0.
    let format = |_: &[u8]| 0;
    let schema = |order: &[u8]| order.len() - 3;
    for changed in [format, schema] {
        let battle = ok(person.lobby.start_battle("raid", None, &[]));
        let (id, mut report) = (&battle.record.id, fight(order(&battle), WINNING));
        let (mut issued, at) = (battle.order.clone(), changed(&battle.order));
        let quoted = report.windows(issued.len()).position(|part| part == issued).unwrap();
        issued[at] ^= 3;
        report[quoted + at] ^= 3;
        let reissue = "UPDATE battles SET body = json_set(body, '$.battle.order', ?) WHERE id = ?";
        assert_eq!(store.execute(reissue, [&hex::encode(issued), id]).unwrap(), 1);

        ok(person.lobby.submit_battle(id, &report));
        assert_eq!(person.result(id).state, MatchState::Void);
        assert_eq!((person.profile().rating, person.profile().losses), (1000, 0));
    }
}

//! What else `Online` plays behind the same loop: a queued match, a raid and a replay.

use std::time::Duration;

use midlane_client::{Connection, Join};
use midlane_net::protocol::{Activity, BattleState, Verdict};
use midlane_server::Server;
use midlane_world::Seat;

use crate::people::*;
use crate::support::*;

fn as_person(server: &Server<Banners>, person: &Person) -> Join {
    to(server).account(&person.token)
}

#[test]
fn two_who_queue_meet_by_name_and_then_watch_their_replay() {
    let server = server().start().unwrap();
    let people = ["悟空", "八戒"].map(|name| Person::new(&server.url(), name));
    let mut players =
        people.each_ref().map(|one| player(as_person(&server, one).mode(1).pick(7).queue()));
    all_play(&mut players);
    let (id, _) = people[0].matched();
    let seat = players[0].seat().unwrap();
    wait_until("the seats have names", || {
        players.iter_mut().for_each(|player| send(player, 0));
        players[1].name(seat) == Some("悟空")
    });
    assert_eq!(players[1].setup().unwrap().pick(seat), 7);
    first_wins(&mut players);

    let file = eventually("the replay is stored", || people[0].lobby.replay(&id).wait().ok());
    let mut watcher = player(Join::lan().replay(file));
    send(&mut watcher, 0);
    assert_eq!(watcher.status(), Connection::Playing);
    watcher.viewer_mut().unwrap().seek(Duration::from_secs(3600));
    assert_eq!((watcher.status(), watcher.outcome()), (Connection::Finished, players[0].outcome()));
    assert_eq!(watcher.picture().unwrap().banner(seat), Some(WINNING));
    assert!(failure(&mut player(Join::lan().replay(*b"no replay"))).contains("replay"));
}

#[test]
fn one_who_stops_waiting_leaves_the_queue() {
    let server = server().bots_after(Duration::from_secs(200)).start().unwrap();
    let person = Person::new(&server.url(), "");
    let mut waiting = player(as_person(&server, &person).mode(1));
    eventually("they are queued", || {
        send(&mut waiting, 0);
        matches!(person.activity(), Activity::Queued { .. }).then_some(())
    });
    assert_eq!(waiting.status(), Connection::Queueing);
    drop(waiting);
    eventually("they are idle", || (person.activity() == Activity::Idle).then_some(()));
}

#[test]
fn a_raid_is_ordered_fought_and_judged_and_one_that_is_left_is_lost() {
    let server = server().start().unwrap();
    let [attacker, defender] =
        ["attacker", "defender"].map(|name| Person::new(&server.url(), name));
    ok(defender.lobby.set_defence("raid", &[8, 9]));
    let mut raider =
        player(as_person(&server, &attacker).raid().against(&defender.id).pick(5).companions(&[6]));
    wait_until("the raid is judged", || {
        send(&mut raider, WINNING);
        raider.raid().is_some_and(|raid| raid.state == BattleState::Settled)
    });
    let mut picks = [0, 1, 2, 3].map(|seat| raider.setup().unwrap().pick(Seat(seat)));
    assert_eq!((raider.status(), picks[0]), (Connection::Finished, 5));
    picks.sort_unstable();
    assert_eq!(picks, [5, 6, 8, 9]);
    assert_eq!(raider.raid().unwrap().record.seats[0].verdict, Some(Verdict::Won));

    raider.play_again();
    play_until(&mut raider, |status| *status == Connection::Playing);
    let id = raider.raid().unwrap().record.id.clone();
    drop(raider);
    assert_eq!(attacker.result(&id).seats[0].verdict, Some(Verdict::Lost));
    assert!(failure(&mut player(to(&server).raid())).contains("not signed in"));
}

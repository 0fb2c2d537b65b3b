//! One server on SQLite, killed or told to stop.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::thread;

use midlane_net::protocol::{BattleState, MatchState};
use midlane_net::{JoinError, Lobby};

use crate::battles::{fight, order};
use crate::people::*;
use crate::process::{Process, serve_if_told_to};
use crate::support::*;

const ALL: &str = "lobby,match,verifier";

/// What the server has said yes to, for one account.
#[derive(Default)]
struct Acknowledged {
    token: String,
    renamings: u32,
    reported: Vec<String>,
}

/// Makes accounts, renames them and wins battles, until the server is gone.
fn keep_busy(url: &str, all: &Mutex<Vec<Acknowledged>>) -> Result<(), JoinError> {
    loop {
        let token = Lobby::new(url)?.create_guest("0").wait()?.token;
        let (lobby, mut book) = (Lobby::new(url)?.with_token(&token), all.lock().unwrap());
        let index = book.len();
        book.push(Acknowledged { token, ..Default::default() });
        drop(book);
        for round in 1..=2 {
            lobby.rename(&round.to_string()).wait()?;
            all.lock().unwrap()[index].renamings = round;
            let battle = lobby.start_battle("raid", None, &[]).wait()?;
            lobby.submit_battle(&battle.record.id, &fight(order(&battle), WINNING)).wait()?;
            all.lock().unwrap()[index].reported.push(battle.record.id);
        }
    }
}

#[test]
fn a_server_killed_at_any_moment_loses_nothing_that_it_acknowledged_and_doubles_nothing() {
    serve_if_told_to();
    let (folder, book) = (tempfile::tempdir().unwrap(), Mutex::new(Vec::<Acknowledged>::new()));
    let reported = || book.lock().unwrap().iter().map(|each| each.reported.len()).sum::<usize>();
    for kill in 0..6 {
        let (server, before) = (Process::start(ALL, folder.path(), ""), reported());
        let url = server.url.clone();
        thread::scope(|scope| {
            (0..4).for_each(|_| drop(scope.spawn(|| keep_busy(&url, &book))));
            wait_until("a report is acknowledged", || reported() > before);
            thread::sleep(std::time::Duration::from_millis(37) * kill);
            drop(server);
        });
    }

    let server = Process::start(ALL, folder.path(), "");
    for account in book.into_inner().unwrap() {
        let lobby = Lobby::new(&server.url).unwrap().with_token(account.token);
        assert!(ok(lobby.status()).profile.name.parse::<u32>().unwrap() >= account.renamings);
        for id in &account.reported {
            assert_ne!(ok(lobby.battle(id)).state, BattleState::Open);
        }
        // A verdict may be written between two calls.
        eventually("the profile is the sum of the history", || {
            let (history, profile) = (ok(lobby.history(None)), ok(lobby.status()).profile);
            let change: i32 = history.iter().map(|record| record.seats[0].rating_change).sum();
            let distinct =
                BTreeSet::from_iter(history.iter().map(|record| &record.id)).len() as u32;
            ((profile.wins, profile.points, profile.rating)
                == (distinct, 30 * distinct, 1000 + change))
                .then_some(())
        });
    }
}

#[test]
fn a_result_that_the_store_would_not_take_is_delivered_after_a_crash() {
    serve_if_told_to();
    let folder = tempfile::tempdir().unwrap();
    let server = Process::start(ALL, folder.path(), "");
    let [winner, loser] = ["winner", "loser"].map(|name| Person::new(&server.url, name));
    let (id, mut players) = duel([&winner, &loser]);

    let jam = rusqlite::Connection::open(folder.path().join("midlane.sqlite")).unwrap();
    jam.execute_batch("BEGIN IMMEDIATE").unwrap();
    first_wins(&mut players);
    wait_until("it is on the disk", || folder.path().join(format!("spool/{id}.result")).exists());
    drop((server, jam));

    let server = Process::start(ALL, folder.path(), "");
    let winner = winner.at(&server.url);
    assert_eq!((winner.result(&id).state, winner.profile().rating), (MatchState::Finished, 1016));
    assert!(!ok(winner.lobby.replay(&id)).is_empty());
    wait_until("the spool is empty", || {
        folder.path().join("spool").read_dir().unwrap().count() == 0
    });
}

#[cfg(unix)]
#[test]
fn on_sigterm_a_server_plays_its_match_out_stores_the_result_and_exits() {
    serve_if_told_to();
    let folder = tempfile::tempdir().unwrap();
    let mut server = Process::start(ALL, folder.path(), "");
    let [winner, loser] = ["winner", "loser"].map(|name| Person::new(&server.url, name));
    let (id, mut players) = duel([&winner, &loser]);

    let kill = format!("kill {}", server.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let admin = crate::releases::admin(&server.url);
    eventually("it is draining", || ok(admin.nodes())[0].is_draining.then_some(()));
    first_wins(&mut players);
    assert!(eventually("it exits", || server.child.try_wait().unwrap()).success());

    assert_eq!(folder.path().join("spool").read_dir().unwrap().count(), 0);
    let server = Process::start("lobby", folder.path(), "");
    assert_eq!(ok(winner.at(&server.url).lobby.record(&id)).state, MatchState::Finished);
}

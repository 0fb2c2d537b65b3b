//! What six players and an operator do to a server, and what a later one must know of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use midlane_net::Lobby;
use midlane_net::protocol::{BattleState, JoinRequest, MatchKind, MatchState, Verdict};
use midlane_server::{Role, Server, ServerBuilder};
use midlane_sync::replay::{Ending, Replay};
use midlane_world::{Outcome, Team};

use crate::battles::{fight, order};
use crate::people::*;
use crate::process::Process;
use crate::releases::{admin, bundle, managed, studio};
use crate::support::*;

const NAMES: [&str; 6] = ["悟空", "Bajie", "Sanzang", "Wujing", "Ao Lie", "Red Boy"];
const PASSWORD: &str = "seventy-two changes";
/// What the players' devices kept, by name.
const TOKENS: &str = "tokens.json";

/// Fills a store: SQLite in `folder` if `store` is empty. It ends with a server that is still
/// running, and the id and the players of a duel there between Wujing and Ao Lie.
pub(super) fn tell(folder: &Path, store: &str) -> (Process, String, [Player; 2]) {
    let process = Process::start("lobby,match", folder, store);
    let people = NAMES.map(|name| Person::new(&process.url, name));
    let tokens = BTreeMap::from_iter(NAMES.into_iter().zip(people.iter().map(|it| &it.token)));
    fs::write(folder.join(TOKENS), serde_json::to_string_pretty(&tokens).unwrap()).unwrap();
    let [wukong, bajie, sanzang, wujing, aolie, red_boy] = &people;

    ok(wukong.lobby.set_password("Wukong", PASSWORD));
    let (id, mut players) = duel([wukong, bajie]);
    first_wins(&mut players);
    wukong.result(&id);

    ok(bajie.lobby.set_defence("raid", &[7, 8]));
    let raid = |attacker: &Person| {
        let battle = ok(attacker.lobby.start_battle("raid", Some(&bajie.id), &[4]));
        let report = fight(order(&battle), WINNING);
        (attacker.lobby.submit_battle(&battle.record.id, &report), battle.record.id)
    };
    let verifier = on(folder, store).roles([Role::Verifier]).start().unwrap();
    let (_call, id) = raid(wukong);
    wukong.result(&id);
    drop(verifier);
    let (_call, id) = raid(sanzang);
    wait_until("it is reported", || ok(sanzang.lobby.battle(&id)).state == BattleState::Verifying);

    let code = ok(wukong.lobby.create_party(3)).party.unwrap().code;
    ok(bajie.lobby.join_team(&code, 5, 1));
    ok(red_boy.lobby.enqueue("2v2", 2));
    ok(admin(&process.url).publish(bundle("42", &studio()).as_bytes().into()));
    let (id, players) = duel([wujing, aolie]);
    (process, id, players)
}

pub(super) fn on(folder: &Path, store: &str) -> ServerBuilder<Banners> {
    let builder = managed(server()).data_dir(folder).requests_per_s(0);
    if store.is_empty() { builder } else { builder.store(store) }
}

/// Those who played in `sample`, back at `server` with the tokens that they kept.
pub(super) fn returning(sample: &Path, server: &Server<Banners>) -> [Person; 6] {
    let tokens: BTreeMap<String, String> =
        serde_json::from_slice(&fs::read(sample.join(TOKENS)).unwrap()).unwrap();
    NAMES.map(|name| {
        let lobby = Lobby::new(&server.url()).unwrap().with_token(&tokens[name]);
        let profile = ok(lobby.status()).profile;
        assert_eq!(profile.name, name);
        Person { lobby, id: profile.id, token: tokens[name].clone() }
    })
}

/// Asserts that `server` has all of the story, and can add to it.
pub(super) fn check(sample: &Path, server: &Server<Banners>) {
    let [wukong, bajie, sanzang, _, _, red_boy] = &returning(sample, server);
    let account = ok(wukong.lobby.sign_in("WUKONG", PASSWORD));
    assert_eq!((&account.profile.id, account.profile.is_guest), (&wukong.id, false));

    let reported = eventually("the report is judged", || ok(sanzang.lobby.history(None)).pop());
    assert_eq!((reported.state, reported.winner), (MatchState::Finished, Some(0)));
    let standings = [wukong, sanzang, bajie]
        .map(Person::profile)
        .map(|it| (it.rating, it.wins, it.losses, it.points));
    assert_eq!(standings, [(1031, 2, 0, 60), (1015, 1, 0, 30), (954, 0, 3, 10)]);
    assert_eq!(ok(bajie.lobby.leaderboard())[0].id, wukong.id);

    let history = ok(wukong.lobby.history(None));
    let kinds = Vec::from_iter(history.iter().map(|record| (record.kind, &*record.mode)));
    assert_eq!(kinds, [(MatchKind::Battle, "raid"), (MatchKind::Queued, "1v1")]);
    assert_eq!(Vec::from_iter(history[0].seats.iter().map(|seat| seat.pick)), [4, 7, 0, 8]);
    for record in &history {
        let seat = record.seats.iter().find(|it| it.player == Some(wukong.id.clone())).unwrap();
        assert_eq!((seat.name.as_deref(), seat.verdict), (Some("悟空"), Some(Verdict::Won)));
        let replay = Replay::open(ok(wukong.lobby.replay(&record.id))).unwrap();
        assert_eq!(replay.ending(), Ending::Decided(Outcome::Won(Team(seat.team))));
        replay.verify(&Arc::new(Banners::default())).unwrap();
    }

    assert_eq!(ok(sanzang.lobby.opponents("raid"))[0].picks, [7, 8]);
    let members = ok(bajie.lobby.status()).party.unwrap().members;
    let members = Vec::from_iter(members.iter().map(|it| (&*it.name, it.pick, it.team)));
    assert_eq!(members, [("悟空", 3, None), ("Bajie", 5, Some(1))]);

    let download = ok(red_boy.lobby.join(&JoinRequest::player([1; 32], None))).bundle.unwrap();
    let files = ok(red_boy.lobby.content(download));
    assert!(files.text("bot.txt") == Ok("42") && files.is_withheld("loot.server.rhai"));
    assert_eq!(ok(admin(&server.url()).roll_back()).depth, 0);
}

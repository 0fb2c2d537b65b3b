use journey_rules::{Contest, Journey};
use midlane::client::{Connection, Join};
use midlane::combat::Slot;
use midlane::math::fx;
use midlane::render::glam::vec2;
use midlane::server::RelayServer;
use midlane::sync::Model;
use midlane::touch::Phase;

use super::phone::{PHONE_PT, Phone};
use super::{bundle_of, server, short_dungeon, without_stand_ins};

fn practise(mode: &str, hero: &str) -> Phone {
    let mut phone = Phone::new(Join::lan().room_options(without_stand_ins()));
    phone.tap(&[mode, hero, "Practice"]);
    phone.see("Shop");
    phone
}

#[test]
fn a_guest_queues_plays_to_the_result_and_finds_the_replay() {
    let server = server().bundle(short_dungeon(2)).start().unwrap();
    let mut phone = Phone::new(Join::new(&server.url()).unwrap());
    phone.sign_in("悟能");
    phone.tap(&["Dungeon", "Zhu Bajie", "Play"]);
    assert_eq!(phone.status(), Some(Connection::Queueing));

    phone.see("Play again");
    assert_eq!((phone.hero_name(), phone.hero().0.score.contest), ("bajie", Contest::Dungeon));
    assert_eq!(phone.online().name(phone.online().seat().unwrap()), Some("悟能"));
    phone.tap(&["Menu"]);

    phone.tap(&["Replays", "Watch"]);
    phone.see("Minimap");
    assert!(phone.online().viewer().is_some());
}

#[test]
fn the_shop_sells_while_the_other_thumb_walks() {
    let mut phone = practise("Dungeon", "Ao Lie");
    let start = phone.hero().0.bodies[phone.hero().1].at;
    phone.0.touch(0, Phase::Down, vec2(130.0, 300.0));
    phone.0.touch(0, Phase::Move, vec2(200.0, 300.0));
    phone.tap(&["Shop", "Jade Beads", "Buy"]);
    phone.until("he has the beads, and has walked", |phone| {
        let ((realm, hero), shop) = (phone.hero(), phone.online().game().shop());
        let first = shop.get(realm.careers[hero].items[0]);
        first.is_some_and(|ware| ware.name == "jade_beads")
            && realm.bodies[hero].at.x > start.x + fx!(3)
    });
}

#[test]
fn a_drag_aims_a_skill_and_a_long_one_cancels_it() {
    let mut phone = practise("3v3", "Sun Wukong");
    let is_ready = |phone: &Phone, slot| {
        let ((realm, hero), online) = (phone.hero(), phone.online());
        online.game().codex().readiness(realm, hero, slot, online.tick().unwrap(), 16).is_ready
    };
    for (index, drag) in [(1, vec2(-260.0, 0.0)), (2, vec2(0.0, -70.0))] {
        let at = phone.button(index);
        for (phase, at) in [(Phase::Down, at), (Phase::Move, at + drag), (Phase::Up, at + drag)] {
            phone.0.touch(1, phase, at);
            phone.0.draw();
        }
    }
    phone.until("he has dashed", |phone| !is_ready(phone, Slot::Second));
    let (realm, hero) = phone.hero();
    assert!(realm.actors[hero].facing.direction().y < fx!(-0.9));
    assert!(is_ready(&phone, Slot::First));
}

#[test]
fn the_settings_change_the_controls_during_a_match() {
    let mut phone = practise("3v3", "Red Boy");
    let attack = phone.button(0);
    assert!(phone.0.controls().surface().stick().is_some());
    phone.tap(&["Settings", "Left-handed", "Tap to move", "Close"]);
    assert_eq!(phone.button(0), vec2(PHONE_PT[0] as f32 - attack.x, attack.y));
    assert!(phone.0.controls().surface().stick().is_none());

    phone.tap(&["Settings", "Leave the match"]);
    phone.see("5v5");
    assert_eq!(phone.status(), None);
}

#[test]
fn a_recall_ends_the_walk_to_a_tapped_place() {
    let mut phone = practise("3v3", "Red Boy");
    phone.tap(&["Settings", "Tap to move", "Close"]);
    phone.see("Shop");
    let tap = |phone: &mut Phone, at| {
        [Phase::Down, Phase::Up].into_iter().for_each(|phase| phone.0.touch(0, phase, at));
    };
    tap(&mut phone, vec2(620.0, 130.0));
    phone.until("he has a goal", |phone| phone.0.controls().goal().is_some());
    let recall = phone.button(5);
    tap(&mut phone, recall);
    phone.until("he recalls", |phone| {
        let (realm, hero) = phone.hero();
        realm.returns[hero].recall.is_running(phone.online().tick().unwrap())
    });
    assert_eq!(phone.0.controls().goal(), None);
}

#[test]
fn friends_meet_by_a_room_code_and_each_gets_his_hero() {
    let server = server().start().unwrap();
    let [mut host, mut guest] = [(); 2].map(|()| Phone::new(Join::new(&server.url()).unwrap()));
    host.tap(&["3v3", "Sha Wujing", "Friends", "Create a room"]);
    host.see("Start");
    let code = host.online().room().unwrap().code().to_string();

    guest.tap(&["Join friends", "Room code"]);
    guest.0.type_text("?\n");
    assert_eq!(guest.status(), None);
    guest.tap(&["Close", "Join friends", "Room code"]);
    guest.0.type_text(&format!("{code}\n"));
    let monk = Journey::new();
    let monk = monk.pick_of(monk.codex().find("sanzang").unwrap());
    host.until("the guest is in, as the monk", |host| {
        guest.0.draw();
        guest.0.tap("Tang Sanzang");
        host.online().room().unwrap().members().get(1).is_some_and(|it| it.pick() == monk)
    });

    host.tap(&["Start"]);
    host.until("both play", |host| {
        guest.0.draw();
        [&guest, host].iter().all(|phone| phone.0.find("Shop").is_some())
    });
    assert_eq!([host.hero_name(), guest.hero_name()], ["wujing", "sanzang"]);
}

#[test]
fn a_raid_is_fought_against_the_team_that_another_has_stored() {
    let server = server().start().unwrap();
    let [mut defender, mut raider] =
        [(); 2].map(|()| Phone::new(Join::new(&server.url()).unwrap()));
    defender.sign_in("Guard");
    defender.tap(&["Raid", "Defence"]);
    defender.see("Post 1");
    defender.tap(&["Ao Lie", "Ao Lie", "Ao Lie", "Save"]);
    defender.see("Saved");

    raider.sign_in("Raider");
    raider.tap(&["Raid", "Play"]);
    raider.see("Shop");
    let (journey, setup) = (raider.online().game(), raider.online().setup().unwrap());
    let guard = journey.hero_of(setup, midlane::world::Seat(1));
    assert_eq!(journey.codex()[guard].name, "aolie");
}

#[test]
fn a_hero_who_is_only_the_servers_content_can_be_chosen_and_played() {
    let mut files = Journey::built_in();
    for ending in ["toml", "rhai"] {
        let text = files.text(&format!("heroes/sanzang.{ending}")).unwrap();
        let text = text.replace("Tang Sanzang", "Guanyin").replace("temple_lantern", "lamp");
        files.insert(&format!("heroes/guanyin.{ending}"), text).unwrap();
    }
    let server = server().bundle(bundle_of(&files)).start().unwrap();
    let mut phone = Phone::new(Join::new(&server.url()).unwrap());
    phone.tap(&["3v3", "Guanyin", "Practice"]);
    phone.see("Shop");
    assert_eq!(phone.hero_name(), "guanyin");
}

#[test]
fn a_server_that_is_gone_is_said_to_be_and_the_menu_is_a_tap_away() {
    let url = server().start().unwrap().url();
    let mut phone = Phone::new(Join::new(&url).unwrap());
    phone.tap(&["3v3", "Play"]);
    phone.see("Try again");
    assert!(matches!(phone.status(), Some(Connection::Failed(_))));
    phone.tap(&["Menu"]);
    phone.see("Practice");
}

#[test]
fn a_server_that_starts_after_the_client_is_signed_in_to() {
    let port = server().start().unwrap().address().port();
    let mut phone = Phone::new(Join::new(&format!("127.0.0.1:{port}")).unwrap());
    phone.tap(&["Settings", "Your name"]);
    phone.0.type_text("Early\n");
    phone.tap(&["Close"]);
    let _server = server().port(port).start().unwrap();
    phone.see("Signed in as Early");
}

#[test]
fn a_link_to_a_friends_device_gives_the_hero_on_show_and_practice_afterwards() {
    let device = RelayServer::builder().web_dir(env!("CARGO_TARGET_TMPDIR")).start().unwrap();
    let mut phone = Phone::sent_to(Join::new(&device.url()).unwrap().host(Model::Host));
    phone.until("he has a hero", |phone| {
        let me = phone.online().room().and_then(|room| room.members().first());
        me.is_some_and(|me| me.pick() != 0)
    });
    phone.tap(&["Start"]);
    phone.see("Shop");
    assert_eq!(phone.hero_name(), "wukong");

    phone.tap(&["Settings", "Leave the match", "3v3"]);
    phone.until("it knows that there is no queue", |phone| phone.0.find("Play").is_none());
    phone.tap(&["Practice"]);
    phone.see("Shop");
}

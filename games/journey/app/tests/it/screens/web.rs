use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use journey_rules::{Contest, Input, Journey};
use midlane::client::{Connection, Join, Online};
use midlane::combat::{Intent, Slot};
use midlane::math::{Vec2, fx};
use midlane::server::{Server, ServerBuilder};
use midlane::world::{Seat, Stick, Tick};
use serde_json::json;

use super::chromium::Page;
use super::{server, short_dungeon, take_turn, wait_until};

/// Places on the phone's screen.
const THUMB: [i32; 2] = [150, 270];
const DASH: [i32; 2] = [844 - 166, 390 - 114];
const STAFF: [i32; 2] = [844 - 176, 390 - 42];
/// The first to join gets the first seat.
const FIRST: Seat = Seat(0);

static JOURNEY: LazyLock<Journey> = LazyLock::new(Journey::new);

pub(super) fn web_dir() -> PathBuf {
    let web_dir = Path::new(env!("CARGO_BIN_EXE_midlane")).parent().unwrap().with_file_name("web");
    assert!(web_dir.join("index.html").is_file(), "run `cargo xtask web` first");
    web_dir
}

fn site() -> ServerBuilder<Journey> {
    server().web_dir(web_dir())
}

pub(super) fn serve() -> Server<Journey> {
    site().start().unwrap()
}

/// From the menu into a match against bots, as the Monkey King.
fn practise(page: &mut Page) {
    page.tap(&["3v3", "Practice"]);
    page.wait_until_it_is("Playing");
}

/// A hero's position and when his first two skills are ready, as the server has them in its one match.
fn hero(server: &Server<Journey>, seat: Seat) -> (Vec2, [u32; 2]) {
    let [room] = server.rooms()[..] else { panic!("the matches are {:?}", server.rooms()) };
    let read = server.inspect(room, |realm| {
        let hero = realm.entities.avatar(seat);
        let ready_at_ms = |slot| JOURNEY.codex().readiness(realm, hero, slot, Tick(0), 16).wait_ms;
        (realm.bodies[hero].at, [Slot::First, Slot::Second].map(ready_at_ms))
    });
    read.expect("the match is still on")
}

fn is_connected_over(server: &Server<Journey>, carrier: &str) -> bool {
    server.metrics().contains(&format!("midlane_connections{{carrier=\"{carrier}\"}} 1\n"))
}

fn two_fingers_move_and_cast_over(carrier: &str) {
    let (_turn, server) = (take_turn(), serve());
    let mut page = Page::on_phone(&format!("{}/?carrier={carrier}", server.url()), &[]);
    practise(&mut page);
    assert!(is_connected_over(&server, carrier), "{}", server.metrics());

    // It buys nothing: while a slow page connects, a bot may spend the gold.
    page.tap(&["Shop", "Close"]);
    wait_until("the shop has closed", || page.find("Close").is_none());

    // The left thumb goes down and stays down.
    page.touch("touchStart", 0, THUMB);
    page.touch("touchMove", 0, [THUMB[0], THUMB[1] + 70]);
    wait_until("the hero has walked south", || hero(&server, FIRST).0.y > fx!(5));
    page.touch("touchMove", 0, [THUMB[0], THUMB[1] - 70]);
    wait_until("the hero has walked north", || hero(&server, FIRST).0.y < fx!(-5));

    // A tap that reaches the server too late is dropped, so like a person this one tries again.
    let (_, rested) = hero(&server, FIRST);
    wait_until("a tap has struck with the staff", || {
        page.touch("touchStart", 1, STAFF);
        page.touch("touchEnd", 1, STAFF);
        hero(&server, FIRST).1[0] != rested[0]
    });
    assert_eq!(hero(&server, FIRST).1[1], rested[1]);

    // The hero last faced north, so with the thumb at rest only a drag can turn him east. How far
    // the dash carries him depends on the walls that a slow page has walked him into.
    page.touch("touchMove", 0, THUMB);
    wait_until("a drag has aimed a dash east", || {
        page.touch("touchStart", 1, DASH);
        page.touch("touchMove", 1, [DASH[0] + 70, DASH[1]]);
        page.touch("touchEnd", 1, [DASH[0] + 70, DASH[1]]);
        let facing = server.inspect(server.rooms()[0], |realm| {
            realm.actors[realm.entities.avatar(FIRST)].facing.direction()
        });
        hero(&server, FIRST).1[1] != rested[1] && facing.unwrap().x > fx!(0.9)
    });

    page.touch("touchMove", 0, [THUMB[0] - 50, THUMB[1] + 50]);
    wait_until("the first thumb still steers", || hero(&server, FIRST).0.y > fx!(0));
    assert_eq!(page.ask(json!({ "do": "errors" })), json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_goes_from_the_menu_through_the_queue_to_the_result_and_back() {
    let (_turn, server) = (take_turn(), site().bundle(short_dungeon(10)).start().unwrap());
    let mut page = Page::on_phone(&server.url(), &[]);
    page.see("5v5");
    page.photograph("browser-home");
    page.tap(&["Dungeon", "Red Boy", "Play"]);
    page.see("Play again");
    page.photograph("browser-result");
    page.tap(&["Menu"]);
    page.see("5v5");
    assert_eq!(page.ask(json!({ "do": "errors" })), json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_can_be_installed_and_downloads_under_four_megabytes() {
    let (_turn, server) = (take_turn(), serve());
    let mut page = Page::on_phone(&server.url(), &[]);
    let expected = json!({ "url": format!("{}/manifest.json", server.url()), "faults": [] });
    assert_eq!(page.ask(json!({ "do": "installability" })), expected);

    let files = std::fs::read_dir(web_dir()).unwrap().map(|file| file.unwrap().path());
    let sent = files.filter(|file| !file.with_added_extension("gz").exists());
    let bytes: u64 = sent.map(|file| file.metadata().unwrap().len()).sum();
    println!("{bytes} bytes");
    assert!((500_000..4_000_000).contains(&bytes), "{bytes} bytes");
}

#[test]
#[ignore = "needs Chromium"]
fn two_fingers_move_and_cast_over_webrtc() {
    two_fingers_move_and_cast_over("webrtc");
}

#[test]
#[ignore = "needs Chromium"]
fn two_fingers_move_and_cast_over_websocket() {
    two_fingers_move_and_cast_over("websocket");
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_and_a_native_player_share_a_match() {
    let (_turn, server) = (take_turn(), serve());
    let mut page = Page::on_desktop(&server.url());
    practise(&mut page);
    page.key("s", true);

    let mut native = Online::new(
        Journey::new().into(),
        Join::new(&server.url()).unwrap().mode(Contest::OneLane.mode().id()),
    );
    let north =
        Input::from(Intent { stick: Stick::new(Vec2::from_ints(0, -1)), ..Intent::default() });
    wait_until("each hero has gone his own player's way", || {
        native.update(|_, _| north);
        native.status() == Connection::Playing
            && hero(&server, native.seat().unwrap()).0.y < fx!(-6)
            && hero(&server, FIRST).0.y > fx!(6)
    });
    assert!(is_connected_over(&server, "udp") && is_connected_over(&server, "webrtc"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_reloaded_page_gets_its_hero_back_and_says_so_when_the_server_is_gone() {
    let (_turn, server) = (take_turn(), serve());
    let mut page = Page::on_desktop(&server.url());
    practise(&mut page);
    page.ask(json!({ "do": "reload" }));
    page.wait_until_it_is("Playing");

    page.key("ArrowDown", true);
    wait_until("the hero has walked south", || hero(&server, FIRST).0.y > fx!(5));
    page.key("ArrowDown", false);
    page.key("ArrowUp", true);
    wait_until("the hero has walked north", || hero(&server, FIRST).0.y < fx!(-5));

    drop(server);
    wait_until("the page has noticed", || {
        let title = page.ask(json!({ "do": "title" })).to_string();
        title.contains("Reconnecting") || title.contains("Cannot play")
    });
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_without_webgl_is_told_so_on_the_page() {
    let (_turn, server) = (take_turn(), serve());
    let mut page = Page::on_phone(&server.url(), &["--disable-3d-apis"]);
    let mut alerts = || page.ask(json!({ "do": "alerts" }));
    wait_until("the page shows a message", || alerts() != json!([]));
    let expected = "The game cannot run: no usable GPU was found: turn on WebGL 2 or hardware \
        acceleration in this browser, or try another.";
    assert_eq!(alerts(), json!([expected]));
}

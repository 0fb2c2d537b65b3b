use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use journey_rules::{Cooldowns, Input, Journey};
use midlane::client::{Connection, Join, Online};
use midlane::math::{Vec2, fx};
use midlane::server::Server;
use midlane::sync::RoomOptions;
use midlane::world::{Seat, Stick};
use serde_json::json;

use super::chromium::Page;
use super::{PATIENCE, take_turn, wait_until};

/// Places on the phone's screen.
const THUMB: [i32; 2] = [150, 270];
const DASH: [i32; 2] = [844 - 180, 390 - 56];
const HOOK: [i32; 2] = [844 - 124, 390 - 162];
/// The first to join gets the first seat.
const FIRST: Seat = Seat(0);

fn serve() -> Server<Journey> {
    let web_dir = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("web");
    assert!(web_dir.join("index.html").is_file(), "run `cargo xtask web` first");
    // No bot may stand in for a slow page: whatever the hero does, the fingers must have done.
    let mut options = RoomOptions::default();
    (options.bot_after, options.hold_input) = (10 * PATIENCE, Duration::from_secs(2));
    let server = Server::builder(Arc::new(Journey::new())).players(6).room_options(options);
    server.web_dir(web_dir).port(0).start().unwrap()
}

/// A hero's position and cooldowns, as the server has them in its one match.
fn hero(server: &Server<Journey>, seat: Seat) -> (Vec2, Cooldowns) {
    let [room] = server.rooms()[..] else { panic!("the matches are {:?}", server.rooms()) };
    let read = server.inspect(room, |realm| {
        let hero = realm.entities.avatar(seat);
        (realm.bodies[hero].at, realm.cooldowns[hero])
    });
    read.expect("the match is still on")
}

fn is_connected_over(server: &Server<Journey>, carrier: &str) -> bool {
    server.metrics().contains(&format!("midlane_connections{{carrier=\"{carrier}\"}} 1\n"))
}

fn two_fingers_move_and_cast_over(carrier: &str) {
    let (_turn, server) = (take_turn(), serve());
    let mut page = Page::on_phone(&format!("{}/?carrier={carrier}", server.url()), &[]);
    page.wait_until_it_is("Playing");
    assert!(is_connected_over(&server, carrier), "{}", server.metrics());

    // The left thumb goes down and stays down.
    page.touch("touchStart", 0, THUMB);
    page.touch("touchMove", 0, [THUMB[0], THUMB[1] + 70]);
    wait_until("the hero has walked south", || hero(&server, FIRST).0.y > fx!(5));
    page.touch("touchMove", 0, [THUMB[0], THUMB[1] - 70]);
    wait_until("the hero has walked north", || hero(&server, FIRST).0.y < fx!(-5));

    // A tap that reaches the server too late is dropped, so like a person this one tries again.
    let (_, rested) = hero(&server, FIRST);
    wait_until("a tap has thrown the hook", || {
        page.touch("touchStart", 1, HOOK);
        page.touch("touchEnd", 1, HOOK);
        hero(&server, FIRST).1.hook != rested.hook
    });
    assert_eq!(hero(&server, FIRST).1.dash, rested.dash);

    // The hero last faced north, so with the thumb at rest only a drag can turn him east. How far
    // the dash carries him depends on the walls that a slow page has walked him into.
    page.touch("touchMove", 0, THUMB);
    wait_until("a drag has aimed a dash east", || {
        page.touch("touchStart", 1, DASH);
        page.touch("touchMove", 1, [DASH[0] + 70, DASH[1]]);
        page.touch("touchEnd", 1, [DASH[0] + 70, DASH[1]]);
        let facing = server.inspect(server.rooms()[0], |realm| {
            realm.heroes[realm.entities.avatar(FIRST)].facing.direction()
        });
        hero(&server, FIRST).1.dash != rested.dash && facing.unwrap().x > fx!(0.9)
    });

    page.touch("touchMove", 0, [THUMB[0] - 50, THUMB[1] + 50]);
    wait_until("the first thumb still steers", || hero(&server, FIRST).0.y > fx!(0));
    assert_eq!(page.ask(json!({ "do": "errors" })), json!([]));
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
    page.wait_until_it_is("Playing");
    page.key("s", true);

    let mut native = Online::new(Journey::new().into(), Join::new(&server.url()).unwrap());
    let north = Input { stick: Stick::new(Vec2::from_ints(0, -1)), ..Input::default() };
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
    page.wait_until_it_is("Playing");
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

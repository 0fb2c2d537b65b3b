//! Hot update, and the admin's routes.

use std::sync::Arc;

use midlane_client::Online;
use midlane_content::{Bundle, Files, PublisherKey};
use midlane_net::Lobby;
use midlane_net::protocol::JoinRequest;
use midlane_server::{Server, ServerBuilder};
use midlane_world::Seat;

use crate::people::*;
use crate::support::*;

pub(crate) const ADMIN: &str = "only-for-these-tests";

pub(crate) fn studio() -> PublisherKey {
    PublisherKey::from_seed([1; 32])
}

pub(crate) fn managed(server: ServerBuilder<Banners>) -> ServerBuilder<Banners> {
    server.admin_token(ADMIN).publisher(studio().publisher())
}

pub(crate) fn admin(url: &str) -> Lobby {
    Lobby::new(url).unwrap().with_token(ADMIN)
}

/// Content in which bots show `bot`.
pub(crate) fn bundle(bot: &str, key: &PublisherKey) -> Bundle {
    let mut files = Files::new();
    files.insert("bot.txt", bot).unwrap();
    files.insert("loot.server.rhai", "a secret").unwrap();
    Bundle::pack(&files, &files.for_clients(|_, _| None), key)
}

fn bot_in(server: &Server<Banners>, room: u64) -> u32 {
    server.inspect(room, |field| field.banner(Seat(1))).unwrap().unwrap()
}

#[test]
fn a_running_match_keeps_its_content_the_next_takes_the_new_and_a_roll_back_restores_the_old() {
    let server = managed(server()).start().unwrap();
    let (admin, mut players) = (admin(&server.url()), Vec::new());
    let mut arrive = || {
        players.push(Online::new(Arc::default(), to(&server)));
        all_play(&mut players);
    };
    arrive();
    let release = ok(admin.publish(bundle("42", &studio()).as_bytes().into()));
    assert_eq!((release.depth, ok(admin.release())), (1, release.clone()));
    arrive();
    assert_eq!(
        server.rooms().iter().map(|&room| bot_in(&server, room)).collect::<Vec<_>>(),
        [BOT, 42]
    );

    let admission = ok(admin.join(&JoinRequest::player([1; 32], None)));
    let fetched = ok(admin.content(admission.bundle.unwrap()));
    assert!(fetched.hash() == release.content && fetched.is_withheld("loot.server.rhai"));

    assert_eq!(ok(admin.roll_back()).bundle, None);
    assert_eq!(ok(admin.join(&JoinRequest::player([1; 32], None))).content, 0);
    assert_refused(admin.roll_back(), "nothing to roll back");
    let back = to(&server).rejoin(players[1].rejoin_token().unwrap());
    players[1] = player(back);
    all_play(&mut players);
    assert_eq!(server.rooms(), [1, 2], "a rejoiner fetches the content of their own match");
}

#[test]
fn only_a_whole_working_bundle_of_a_trusted_publisher_is_published() {
    let server = managed(server()).start().unwrap();
    let (admin, good) = (admin(&server.url()), bundle("42", &studio()));
    let mut altered = good.as_bytes().to_vec();
    *altered.last_mut().unwrap() ^= 1;
    for (bytes, cause) in [
        (altered, "altered"),
        (good.for_clients().into(), "without its sources"),
        (bundle("42", &PublisherKey::from_seed([2; 32])).as_bytes().into(), "does not trust"),
        (bundle("many", &studio()).as_bytes().into(), "bot.txt"),
        (Vec::new(), "not a bundle"),
    ] {
        assert_refused(admin.publish(bytes), cause);
    }
    assert_eq!(ok(admin.release()).depth, 0);
}

#[test]
fn there_is_no_admin_token_until_one_is_set_and_a_weak_one_is_refused() {
    let server_without = server().start().unwrap();
    for token in ["", "admin", ADMIN] {
        assert_refused(
            admin(&server_without.url()).with_token(token).nodes(),
            "admin routes are off",
        );
    }
    assert!(server().admin_token("admin").start().unwrap_err().to_string().contains("16 or more"));
}

#[test]
fn the_status_page_shows_the_nodes_and_rooms_to_the_admin() {
    let server = managed(server()).start().unwrap();
    let mut players = [player(to(&server))];
    all_play(&mut players);
    let (status, headers, _) = http(&server, "GET /status", "");
    assert!(status == 401 && headers.contains("www-authenticate: basic"));

    let node = ok(admin(&server.url()).nodes()).remove(0);
    // It is "any:" and the token.
    let basic = "authorization: Basic YW55Om9ubHktZm9yLXRoZXNlLXRlc3Rz";
    let (_, _, page) = http(&server, &format!("GET /status\n{basic}"), "");
    assert!(
        node.tick_us_p99 > 0
            && page.contains(&node.id)
            && page.contains(&node.rooms.unwrap()[0].id),
        "{page}"
    );
    assert_eq!(http(&server, &format!("DELETE /v1/admin/release\n{basic}"), "").0, 401);
}

//! Browsers among peers.

use journey_rules::Journey;
use midlane::client::{Connection, Join, Online};
use serde_json::json;

use super::chromium::Page;
use super::web::{serve, web_dir};
use super::{take_turn, wait_until};
use crate::peers::Process;

const INSPECTORS_CROSS: [i32; 2] = [292, 26];

#[test]
#[ignore = "needs Chromium"]
fn a_browser_hosts_until_its_tab_is_hidden_and_then_its_guest_does() {
    let (_turn, server, code) = (take_turn(), serve(), "7KQ2-M9XD4T");
    let asked = format!("{}/?host=relayed-host&seats=2&start=2#room={code}", server.url());
    let mut page = Page::on_desktop(&asked);
    page.see(&format!("Room {code}"));

    let join = Join::new(&server.url()).unwrap().room(code).unwrap();
    let mut guest = Online::new(Journey::new().into(), join);
    // Plays for half a second more, under a host who is or is not the guest itself.
    let mut play = |what, is_hosting| {
        let mut since = None;
        wait_until(what, || {
            guest.autoplay();
            let Some(session) = guest.session() else { return false };
            let me = session.mesh().and_then(|mesh| mesh.me());
            let holds = guest.status() == Connection::Playing
                && session.host().is_some_and(|host| (Some(host) == me) == is_hosting);
            let tick = guest.tick().filter(|_| holds);
            tick.is_some_and(|tick| tick.0 > *since.get_or_insert(tick.0) + 30)
        });
    };
    play("the page hosts", false);
    page.ask(json!({ "do": "hide" }));
    play("the guest has taken over", true);
    assert_eq!(page.ask(json!({ "do": "errors" })), json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_joins_a_native_host_by_the_link_in_its_qr_code_and_then_practises_alone() {
    let _turn = take_turn();
    let flags = format!("--web --web-dir {} --players 2 --json", web_dir().display());
    let mut host = Process::start(&format!("host {flags}"));
    let mut page = Page::on_phone(&host.says("In a browser: ").replace('#', "?inspect#"), &[]);
    page.wait_until_it_is("Playing");
    page.see("inspector");
    wait_until("a tap has closed the inspector", || {
        page.touch("touchStart", 0, INSPECTORS_CROSS);
        page.touch("touchEnd", 0, INSPECTORS_CROSS);
        page.find("Shop").is_some()
    });
    assert_eq!(page.ask(json!({ "do": "errors" })), json!([]));

    // The host holds no matches but its own, so the page runs this one, and no bot has had the gold.
    page.tap(&["Settings", "Leave the match", "3v3"]);
    page.see("Practice");
    wait_until("the page knows that there is no queue", || page.find("Play").is_none());
    page.tap(&["Practice", "Shop", "Straw Sandals", "Buy"]);
    page.see("Sell 150");
}

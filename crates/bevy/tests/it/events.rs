use midlane::sync::Fate;
use midlane_bevy::client::Connection;

use crate::player::{Player, server, to};
use crate::yard::Act;

fn fates(player: &Player, act: Act) -> Vec<Fate> {
    player.events().iter().filter(|news| news.event == act).map(|news| news.fate).collect()
}

#[test]
fn an_event_is_predicted_and_then_confirmed_or_cancelled_or_else_it_just_happens() {
    let server = server();
    let mut player = Player::playing(to(&server));
    [Act::Wave, Act::Feint, Act::Ring].into_iter().for_each(|act| player.press(act));
    player.run_until(|player| player.events().len() >= 5);
    player.run_ticks(5);

    assert_eq!(fates(&player, Act::Wave), [Fate::Predicted, Fate::Confirmed]);
    assert_eq!(fates(&player, Act::Feint), [Fate::Predicted, Fate::Cancelled]);
    assert_eq!(fates(&player, Act::Ring), [Fate::Happened]);
    let me = player.me();
    for news in player.events() {
        assert_eq!(news.mirror(), Some(me));
        assert!(player.events().iter().all(|it| (it.id == news.id) == (it.event == news.event)));
    }
}

#[test]
fn leaving_cancels_an_open_prediction() {
    let server = server();
    let mut player = Player::playing(to(&server));
    player.press(Act::Wave);
    player.run_until(|player| !player.events().is_empty());
    player.game().leave();
    player.0.update();

    assert_eq!(fates(&player, Act::Wave), [Fate::Predicted, Fate::Cancelled]);
    assert_eq!(player.events()[0].id, player.events()[1].id);
}

#[test]
fn losing_the_server_cancels_an_open_prediction() {
    let server = server();
    let mut player = Player::playing(to(&server));
    player.press(Act::Feint);
    player.run_until(|player| !player.events().is_empty());
    drop(server);
    player.run_until(|player| matches!(player.status().connection(), Some(Connection::Failed(_))));

    assert_eq!(fates(&player, Act::Feint), [Fate::Predicted, Fate::Cancelled]);
}

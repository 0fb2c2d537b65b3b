use midlane::math::Vec2;
use midlane::sync::Fate;
use midlane_bevy::client::Join;

use crate::player::{Player, acts_on, server, to};
use crate::yard::Act;

/// The authority carries a press that a slow frame has made late past the presses that follow it.
fn sorted(mut acts: Vec<Act>) -> Vec<Act> {
    acts.sort();
    acts
}

#[test]
fn presses_between_two_ticks_are_played_in_order_and_reach_the_server_once_each() {
    let server = server();
    let mut player = Player::playing(to(&server));
    let acts = [Act::Wave, Act::Wave, Act::Throw];

    player.run_ticks(1);
    for act in acts {
        player.press(act);
        player.0.update();
        player.walk(Vec2::X);
    }
    player.run_until(|player| acts_on(&server, player.seat()).len() >= acts.len());
    player.run_ticks(5);
    let predicted = player.events().iter().filter(|news| news.fate == Fate::Predicted);
    assert_eq!(predicted.map(|news| news.event).collect::<Vec<_>>(), acts);
    assert_eq!(sorted(acts_on(&server, player.seat())), acts);
}

#[test]
fn a_press_before_the_match_is_dropped() {
    let server = server();
    let mut player = Player::new();
    player.press(Act::Throw);
    player.start(to(&server));
    player.run_until_playing();

    player.press(Act::Wave);
    player.run_until(|player| acts_on(&server, player.seat()).contains(&Act::Wave));
    assert_eq!(acts_on(&server, player.seat()), [Act::Wave]);
}

#[test]
fn of_too_many_presses_the_newest_sixteen_are_played() {
    let mut player = Player::playing(Join::lan().bots());
    player.press(Act::Throw);
    (0..15).for_each(|_| player.press(Act::Wave));
    player.press(Act::Ring);

    let acts = |player: &Player| sorted(player.picture().acts(player.seat()));
    player.run_until(|player| acts(player).contains(&Act::Ring));
    player.run_ticks(30);
    assert_eq!(acts(&player), [&[Act::Wave; 15][..], &[Act::Ring]].concat());
}

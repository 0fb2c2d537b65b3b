use midlane::math::Vec2;
use midlane_bevy::client::Join;

use crate::player::{Player, acts_on, server, to};
use crate::yard::Act;

#[test]
fn presses_between_two_ticks_reach_the_server_once_each_and_in_order() {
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
    assert_eq!(acts_on(&server, player.seat()), acts);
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

    player.run_until(|player| player.picture().acts(player.seat()).contains(&Act::Ring));
    assert_eq!(player.picture().acts(player.seat()), [&[Act::Wave; 15][..], &[Act::Ring]].concat());
}

use midlane_link::CloseReason;
use midlane_math::Vec2;
use midlane_sync::{Disconnect, RoomOptions, SessionOptions, Status};
use midlane_world::*;

use crate::{duel::*, rig::*};

fn moves(rig: &mut Rig, seat: Seat) -> bool {
    let place = |rig: &Rig| rig.server().bodies[rig.server().entities.avatar(seat)].at;
    let before = place(rig);
    rig.run(500);
    place(rig) != before
}

#[test]
fn a_bot_holds_a_seat_until_a_late_joiner_takes_it_and_again_when_they_leave() {
    let mut rig = Rig::new(link(100, 0, 0));
    assert!(moves(&mut rig, FOE));
    let late = rig.lab.join(Some(FOE), link(100, 0, 0), SessionOptions::default());
    rig.lab.script(late, |_, _| Input::default());
    rig.run(1000);
    assert!(!moves(&mut rig, FOE));
    assert_eq!(rig.lab.session(late).seat(), Some(FOE));

    rig.lab.session_mut(late).close();
    rig.run(200);
    assert!(moves(&mut rig, FOE));
}

#[test]
fn a_bot_plays_for_a_silent_player_and_hands_the_seat_back() {
    let mut rig = Rig::new(link(100, 0, 0));
    rig.lab.set_conditions(rig.me, dead_link(), dead_link());
    rig.run(2000);
    assert_eq!(rig.lab.session(rig.me).status(), Status::Stalled);
    assert!(!moves(&mut rig, ME));
    rig.run(1000);
    assert!(moves(&mut rig, ME));

    rig.lab.set_conditions(rig.me, link(100, 0, 0), link(100, 0, 0));
    rig.run(1000);
    assert!(!moves(&mut rig, ME));
    assert!(rig.stats().late_inputs > 3800 / 16, "the bot's ticks count too");
    assert_eq!(rig.predicted().bodies[rig.hero()].at, rig.server().bodies[rig.hero()].at);
}

#[test]
fn a_player_who_reconnects_takes_the_seat_from_their_old_connection() {
    let mut rig = Rig::new(link(100, 0, 0));
    let again = rig.lab.join(Some(ME), link(100, 0, 0), SessionOptions::default());
    rig.lab.script(again, |_, _| east());
    rig.run(1000);
    let replaced = Status::Closed(Disconnect::Link(CloseReason::Replaced));
    assert_eq!(
        [rig.me, again].map(|each| rig.lab.session(each).status()),
        [replaced, Status::Playing]
    );
    assert!(moves(&mut rig, ME));
}

#[test]
fn a_wrong_seat_and_an_unwanted_spectator_are_told_why() {
    let mut rig = Rig::new(link(100, 0, 0));
    let joined = [Some(Seat(9)), None]
        .map(|seat| rig.lab.join(seat, link(100, 0, 0), SessionOptions::default()));
    rig.run(1000);
    let expected = [Disconnect::NoSeat, Disconnect::NoSpectators].map(Status::Closed);
    assert_eq!(joined.map(|each| rig.lab.session(each).status()), expected);
}

#[test]
fn a_spectator_sees_the_match_as_it_was_some_time_ago() {
    let room = with(|room: &mut RoomOptions| room.spectator_delay = Some(ms(2000)));
    let mut lab = midlane_sync::Lab::new(Duel, setup(), room);
    lab.join(Some(ME), link(100, 0, 5), SessionOptions::default());
    let spectator = lab.join(None, link(100, 0, 5), SessionOptions::default());
    let places = |world: &Arena| {
        let coarse = |at: Vec2| (at.x.raw() >> 9, at.y.raw() >> 9);
        world.bodies.iter().map(|(each, body)| (each, coarse(body.at))).collect::<Vec<_>>()
    };
    let past: Vec<_> =
        (0..500).map(|_| (lab.run(ms(16)), places(lab.server().world())).1).collect();

    let (seen, tick) =
        (lab.session(spectator).world().unwrap(), lab.session(spectator).tick().unwrap());
    assert!((125..140).contains(&lab.server().tick().since(tick)));
    assert_eq!(places(seen), past[tick.0 as usize - 1]);
    let fighters: Vec<_> =
        seen.fighters.iter().map(|(_, each)| (each.mana, each.gold, each.secret)).collect();
    assert_eq!(fighters, [(8, 0, 0); 4]);
    assert_eq!(lab.picture(spectator).unwrap().fighters.len(), 4);
}

#[test]
fn the_end_of_the_match_reaches_a_client_through_heavy_loss() {
    let mut rig = Rig::new(link(100, 0, 0));
    rig.lab.set_conditions(rig.me, link(100, 0, 40), link(100, 0, 40));
    rig.arrange(|world, _, _| world.is_won = true);
    rig.run(3000);
    assert_eq!(rig.lab.session(rig.me).status(), Status::Finished(Outcome::Won(Team(1))));
    assert!(rig.picture().is_won);
}

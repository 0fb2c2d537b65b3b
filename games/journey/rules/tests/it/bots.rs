use journey_rules::{Journey, Pose};
use midlane::{
    math::{Vec2, fx},
    world::{Frame, Game, Seat, Setup, Simulation, Team, World},
};

use crate::scene::*;

#[test]
fn a_bot_decides_alike_without_all_that_its_team_does_not_see() {
    let setup = Setup::new(10).unwrap().with_tick_ms(66).unwrap();
    let [mut whole, mut fogged] =
        [(); 2].map(|()| Simulation::<Journey>::new(JOURNEY.clone(), setup));
    let (mut frame, mut removed) = (Frame::new(10), 0);
    for _ in 0..1500 {
        whole.bots(&mut frame);
        let realm = whole.world();
        fogged.restore(realm, whole.tick());
        for entity in realm.entities.iter() {
            if realm.entities.team(entity) == Some(Team(1)) && !JOURNEY.sees(realm, Team(0), entity)
            {
                removed += u32::from(fogged.world_mut().despawn(entity));
            }
        }
        for seat in (0..10).step_by(2).map(Seat) {
            assert_eq!(fogged.bot(seat), frame[seat].input, "{seat:?} at {}", whole.tick());
        }
        whole.advance(&frame);
    }
    assert!(removed > 1500);
}

#[test]
fn a_bot_keeps_its_stick_moving() {
    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), Setup::new(2).unwrap());
    let (mut frame, mut changes) = (Frame::new(2), 0);
    for _ in 0..2000 {
        let before = game.bot(Seat(0)).stick;
        game.bots(&mut frame);
        game.advance(&frame);
        changes += u32::from(game.bot(Seat(0)).stick != before);
    }
    assert!(changes > 1800, "{changes}");
}

#[test]
fn a_hurt_bot_goes_home_heals_and_comes_back() {
    let mut game = Simulation::<Journey>::new(QUIET.clone(), Setup::new(1).unwrap());
    let (hero, home) = (game.world().entities.avatar(Seat(0)), QUIET.arena(1).fountain(Team(0)));
    game.world_mut().bodies[hero].at = Vec2::from_ints(-8, 12);
    game.world_mut().units[hero].health = 100;
    let mut frame = Frame::new(1);
    let mut comes = |is_there: &dyn Fn(Vec2) -> bool| {
        (0..900).find_map(|_| {
            game.bots(&mut frame);
            game.advance(&frame);
            let realm = game.world();
            is_there(realm.bodies[hero].at).then(|| realm.units[hero].health)
        })
    };
    assert!(comes(&|at| at.within(home, fx!(5))).is_some_and(|health| health < 200));
    assert!(comes(&|at| at.x > fx!(-20)).is_some_and(|health| health > 500));
}

#[test]
fn a_bot_waits_outside_a_tower_that_no_minion_draws_off() {
    let game = retuned(&[("soldiers", "1"), ("archers", "0")]);
    let mut game =
        Simulation::<Journey>::new(game, Setup::new(1).unwrap().with_tick_ms(66).unwrap());
    let (hero, mut frame) = (game.world().entities.avatar(Seat(0)), Frame::new(1));
    let mut farthest = fx!(-50);
    for _ in 0..2000 {
        game.bots(&mut frame);
        game.advance(&frame);
        assert_ne!(game.world().heroes[hero].pose, Pose::Dead);
        farthest = farthest.max(game.world().bodies[hero].at.x);
    }
    assert!((fx!(2)..fx!(9)).contains(&farthest), "{farthest}");
}

use midlane_math::{Angle, Fx, fx};
use midlane_sync::{Motion, RoomOptions, SessionOptions};
use midlane_world::*;

use crate::rig::*;

fn rig(conditions: midlane_link::sim::Conditions, change: impl FnOnce(&mut SessionOptions)) -> Rig {
    Rig::with(setup(), conditions, RoomOptions::default(), with(change))
}

/// Moves the hero east on the server, and films it.
fn corrected(rig: &mut Rig, by: Fx) -> Vec<Fx> {
    let hero = rig.hero();
    let mut film = rig.film(hero, 1);
    rig.arrange(|world, hero, _| world.bodies[hero].at.x += by);
    film.extend(rig.film(hero, 150));
    assert_eq!(film.last(), Some(&rig.server().bodies[hero].at));
    strides(&film).filter(|&stride| stride > Fx::ZERO).collect()
}

#[test]
fn the_own_hero_moves_evenly_between_ticks() {
    let mut rig = Rig::new(link(100, 0, 0));
    rig.input(east());
    rig.run(100);
    let film = rig.film(rig.hero(), 100);
    assert!(strides(&film).all(|stride| (stride - fx!(0.05)).abs() < fx!(0.004)), "{film:?}");
}

#[test]
fn a_correction_is_smoothed_in_proportion_to_its_size() {
    let mut rig = Rig::new(link(100, 0, 0));
    let (small, large) = (corrected(&mut rig, fx!(0.5))[0], corrected(&mut rig, fx!(2))[0]);
    assert!(small < fx!(0.07), "{small}");
    assert!((large - small * 4).abs() < fx!(0.01), "{large} against {small}");
}

#[test]
fn a_correction_past_the_limit_snaps() {
    assert_eq!(corrected(&mut Rig::new(link(100, 0, 0)), fx!(90)), [fx!(90)]);
}

#[test]
fn a_correction_is_hidden_inside_a_forced_move() {
    // The test game owns up to a displacement only for a hero who has mana.
    let left_over = |mana| {
        let mut rig = rig(link(100, 0, 0), |options| options.smoothing = ms(1000));
        rig.arrange(|world, hero, now| {
            world.bodies[hero].at.x += fx!(2);
            world.fighters[hero].mana = mana;
            world.fighters[hero].pushed = Timer::until(now + 40);
        });
        let drawn = *rig.film(rig.hero(), 50).last().unwrap();
        (rig.predicted().bodies[rig.hero()].at.x - drawn.x).abs()
    };
    assert_eq!(left_over(1), Fx::ZERO);
    assert!(left_over(0) > fx!(1));
}

#[test]
fn others_move_evenly_along_their_true_path_through_jitter_and_loss() {
    let mut rig = rig(link(100, 20, 10), |options| options.max_extrapolation = ms(0));
    let drifter = rig.drifter(fx!(5), Angle::ZERO);
    rig.run(3000);
    let film = rig.film(drifter, 2000);
    let uneven = strides(&film).filter(|&stride| (stride - fx!(0.05)).abs() > fx!(0.01)).count();
    assert!(uneven < 40, "{uneven} of 2,000 frames");
}

#[test]
fn the_interpolation_delay_follows_the_link() {
    let mut rig = Rig::new(link(100, 0, 0));
    let mut delay_ms = |downlink| {
        rig.lab.set_conditions(rig.me, link(100, 0, 0), downlink);
        rig.run(8000);
        rig.stats().view_delay.as_millis()
    };
    let [clean, lossy, clean_again] = [0, 30, 0].map(|loss| delay_ms(link(100, 0, loss)));
    assert!((160..=192).contains(&clean), "{clean} ms");
    assert!(lossy >= clean + 48 && clean_again <= clean + 16, "{clean}, {lossy}, {clean_again} ms");
}

#[test]
fn across_a_gap_others_go_on_for_a_bounded_time() {
    let mut rig = Rig::new(link(100, 0, 0));
    let drifter = rig.drifter(fx!(5), Angle::ZERO);
    rig.run(1000);
    rig.cut(false, 900);
    let beyond = rig.picture().bodies[drifter].at.x - rig.predicted().bodies[drifter].at.x;
    assert!((beyond - fx!(0.5)).abs() < fx!(0.03), "{beyond} m in 100 ms");
}

#[test]
fn one_who_blinks_90_m_jumps_there_and_does_not_slide() {
    for others in [Motion::Interpolate, Motion::Shadow] {
        let mut rig = rig(link(100, 0, 0), |options| options.others = others);
        let unit = rig.drifter(Fx::ZERO, Angle::ZERO);
        rig.run(500);
        rig.arrange(|world, _, _| world.bodies[unit].at.x += fx!(90));
        let mut places: Vec<_> = rig.film(unit, 50).iter().map(|at| at.x).collect();
        places.dedup();
        assert_eq!(places, [Fx::ZERO, fx!(90)], "{others:?}");
    }
}

#[test]
fn a_shadow_chases_the_last_position_at_its_own_speed_and_never_passes_it() {
    let mut rig = rig(link(100, 0, 0), |options| options.others = Motion::Shadow);
    let drifter = rig.drifter(fx!(5), Angle::ZERO);
    rig.run(500);
    rig.film(drifter, 50);
    let film = rig.film(drifter, 100);
    assert!(strides(&film).all(|stride| stride < fx!(0.055)), "{film:?}");
    assert!((film[99].x - film[0].x - fx!(4.95)).abs() < fx!(0.1));

    rig.lab.set_conditions(rig.me, link(100, 0, 0), dead_link());
    let last = *rig.film(drifter, 50).last().unwrap();
    assert_eq!(last, rig.predicted().bodies[drifter].at);
}

#[test]
fn health_snaps() {
    let mut rig = Rig::new(link(100, 0, 0));
    let foe = rig.server().entities.avatar(FOE);
    rig.arrange(|world, _, _| world.fighters[foe].health = 10);
    let mut seen: Vec<_> =
        (0..50).map(|_| (rig.run(10), rig.picture().fighters[foe].health).1).collect();
    seen.dedup();
    assert_eq!(seen, [100, 10]);
}

use super::*;

#[test]
fn each_frost_bolt_slows_more_and_the_third_freezes() {
    let (mut bout, me, [foe, _, behind]) = bout("aolie", [at(0, 5), at(5, 5), at(0, 7)]);
    let pace = |bout: &Bout| bout.dojo().codex().pace(bout.floor(), foe);
    for _ in 0..3 {
        let before = pace(&bout);
        assert!(Fx::ZERO < before && pace(bout.cast_at(me, First, foe).run(400)) < before);
    }
    assert!(bout.marks(foe).has(Mark::Frozen) && bout.readiness(me, First).charges == 0);
    assert!(bout.run(2000).marks(foe).is_empty());
    assert_eq!((hits(&bout, foe), hits(&bout, behind), bout.corrections(foe)), (3, 0, 3));
    assert_predicted(&bout, me);
}

#[test]
fn the_tide_chills_and_pushes_away_those_before_him() {
    let (mut bout, me, [before, _, behind]) = bout("aolie", [at(0, 4), at(5, 5), at(0, -3)]);
    bout.cast(me, Second, at(1, 4));
    assert_marked(&mut bout, before, Mark::Slowed, number("aolie", "chill_ms"));
    assert_near(bout.at(before), at(0, 4) + Vec2::Y * number("aolie", "tide_push_m"));
    assert_eq!((hits(&bout, before), hits(&bout, behind)), (1, 0));
    assert_predicted(&bout, me);
}

#[test]
fn the_mist_step_takes_him_past_a_wall_of_sand_at_once() {
    let mut bout = DOJO.clone().with_hero("aolie", at(0, 0)).with_hero("wujing", at(8, 0)).begin();
    let (me, foe) = (bout.hero(0), bout.hero(1));
    bout.cast(foe, Second, at(2, 0)).run(100).cast(me, Third, at(5, 0)).run(16);
    assert_eq!(bout.all("wall").len(), 1);
    assert_near(bout.at(me), at(5, 0));
    assert_predicted(&bout, me);
}

#[test]
fn the_blizzard_hurts_in_pulses_and_freezes_whoever_stays_under_it() {
    let (mut bout, me, [foe, ally]) = bout("aolie", [at(0, 8), at(0, 7)]);
    bout.cast(me, Fourth, at(0, 8));
    assert!((0..40).any(|_| bout.run(100).marks(foe).has(Mark::Frozen)));
    assert_eq!(hits(&bout, foe), 3);
    assert_eq!((hits(bout.run(4000), foe), hits(&bout, ally)), (6, 0));
    assert_predicted(&bout, me);
}

use super::*;

#[test]
fn the_rake_flies_through_minions_and_drags_back_and_stuns_the_first_hero() {
    let (mut bout, me, [first, _, second]) = bout("bajie", [at(7, 0), at(5, 0), at(9, 0)]);
    let pull_ms = number("bajie", "rake_ms_per_m") * 7;
    bout.cast(me, First, EAST);
    assert_marked(&mut bout, first, Mark::Stunned, pull_ms + number("bajie", "rake_stun_ms"));
    assert_near(bout.at(first), EAST * number("bajie", "rake_gap_m"));
    assert_eq!((hits(&bout, first), hits(&bout, second), bout.corrections(first)), (1, 0, 1));
    assert!(is_soldier_hurt(&bout) && bout.all("rake").is_empty());
    assert_predicted(&bout, me);
}

#[test]
fn iron_hide_softens_blows_and_takes_them_for_him() {
    let (mut bout, me, [foe]) = bout("bajie", [at(0, 2)]);
    bout.cast(me, Second, EAST).run(16);
    let vitals = bout.floor().vitals[me];
    let wanted = number("bajie", "hide_share") * i32::from(vitals.full_health);
    assert_eq!(i32::from(vitals.shield), wanted.round_to_int());
    assert_eq!(bout.cast_at(foe, Attack, me).run(16).hurt(me), 0);
    let taken = vitals.shield - bout.floor().vitals[me].shield;
    assert!(0 < taken && taken < bout.run(6000).cast_at(foe, Attack, me).run(16).hurt(me));
    assert_predicted(&bout, me);
}

#[test]
fn the_belly_slam_hurts_and_slows_the_enemies_around_him() {
    let (mut bout, me, [near, ally, far]) = bout("bajie", [at(-3, 0), at(0, 2), at(0, 6)]);
    bout.cast(me, Third, EAST);
    assert_marked(&mut bout, near, Mark::Slowed, number("bajie", "slam_slow_ms"));
    assert_eq!([near, ally, far].map(|hero| hits(&bout, hero)), [1, 0, 0]);
    assert_predicted(&bout, me);
}

#[test]
fn the_charge_tosses_whom_it_meets_and_no_havoc_stops_it() {
    let (mut bout, me, [victim, _, rival]) = bout("bajie", [at(8, 1), at(0, 9), at(5, 3)]);
    bout.cast(me, Fourth, EAST).cast(rival, Fourth, EAST);
    assert_marked(&mut bout, victim, Mark::Displaced, number("bajie", "charge_air_ms"));
    assert_near(bout.at(me), EAST * range(&bout, me, Fourth));
    assert_eq!((hits(&bout, me), hits(&bout, victim)), (1, 1));
    assert_predicted(&bout, me);
}

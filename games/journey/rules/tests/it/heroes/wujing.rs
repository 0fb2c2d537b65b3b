use super::*;

#[test]
fn the_crescent_cuts_through_minions_and_roots_the_first_hero() {
    let (mut bout, me, [first, _, second]) = bout("wujing", [at(6, 0), at(0, 5), at(8, 0)]);
    bout.cast(me, First, EAST);
    assert_marked(&mut bout, first, Mark::Rooted, number("wujing", "crescent_root_ms"));
    assert_eq!((hits(&bout, first), hits(&bout, second), bout.corrections(first)), (1, 0, 1));
    assert!(is_soldier_hurt(&bout));
    assert_predicted(&bout, me);
}

#[test]
fn the_wall_of_sand_stops_a_dash_until_it_sinks_and_its_victim_predicts_that() {
    let (mut bout, me, [foe]) = bout("wujing", [at(0, 7)]);
    bout.cast(me, Second, at(0, 4))
        .run(16)
        .cast(foe, Second, at(0, 0))
        .walk(foe, -Vec2::Y)
        .run(1500);
    assert_near(bout.at(foe), Vec2::Y * fx!(4.9));
    assert!(bout.run(5000).at(foe).y < Fx::ZERO && bout.all("wall").is_empty());
    assert_eq!((hits(&bout, me), bout.corrections(foe)), (0, 0));
    assert_predicted(&bout, me);
}

#[test]
fn quicksand_hurts_and_slows_for_as_long_as_one_stands_in_it() {
    let (mut bout, me, [stays, _, leaves]) = bout("wujing", [at(0, 6), at(0, 5), at(2, 6)]);
    bout.cast(me, Third, at(0, 6)).walk(leaves, EAST).run(2000);
    assert_eq!([stays, leaves].map(|hero| bout.marks(hero).has(Mark::Slowed)), [true, false]);
    bout.run(3000);
    assert_eq!(
        (hits(&bout, stays), hits(&bout, leaves), bout.marks(stays).is_empty()),
        (6, 1, true)
    );
    assert_predicted(&bout, me);
}

#[test]
fn the_flowing_sands_drag_enemies_to_their_middle_and_mire_them() {
    let (mut bout, me, [west, ally, east]) = bout("wujing", [at(-4, 7), at(0, 4), at(4, 7)]);
    bout.cast(me, Fourth, at(0, 7));
    assert_marked(&mut bout, west, Mark::Slowed, number("wujing", "sands_mired_ms"));
    assert!([west, east].iter().all(|&hero| bout.at(hero).within(at(0, 7), Fx::ONE)));
    assert_eq!((hits(&bout, east), bout.at(ally), bout.corrections(east)), (1, at(0, 4), 1));
    assert_predicted(&bout, me);
}

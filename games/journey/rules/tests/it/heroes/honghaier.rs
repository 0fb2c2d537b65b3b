use super::*;

#[test]
fn the_spear_passes_through_all_in_its_line_and_leaves_them_burning() {
    let (mut bout, me, [first, _, second]) = bout("honghaier", [at(5, 0), at(0, 5), at(9, 0)]);
    bout.cast(me, First, EAST);
    assert_marked(&mut bout, second, Mark::Burning, number("honghaier", "burn_ms"));
    assert!(hits(&bout, first) > 2 && hits(&bout, second) > 2 && is_soldier_hurt(&bout));
    assert_predicted(&bout, me);
}

#[test]
fn the_cart_rolls_straight_on_and_scorches_whom_it_passes() {
    let (mut bout, me, [beside, _, apart]) = bout("honghaier", [at(1, 5), at(5, 5), at(-4, 5)]);
    bout.cast(me, Second, at(0, 5)).run(4000);
    let cart = bout.at(bout.all("cart")[0]);
    assert!(cart.x == Fx::ZERO && cart.y > fx!(6));
    assert!(hits(&bout, beside) > 0 && hits(&bout, apart) == 0);
    assert_predicted(&bout, me);
}

#[test]
fn a_brazier_stands_where_it_is_built_and_shoots_the_nearest_enemy() {
    let (mut bout, me, [near, _, far]) = bout("honghaier", [at(-7, 0), at(5, 5), at(-9, 0)]);
    bout.cast(me, Third, at(-5, 0)).run(2000);
    let turret = bout.all("turret")[0];
    assert_near(bout.at(turret), at(-5, 0));
    assert_eq!((bout.events(turret), hits(&bout, far)), (vec![Event::Shot { at: near }; 3], 0));
    assert_eq!(hits(&bout, near), 3);
    assert_predicted(&bout, me);
}

#[test]
fn a_brazier_built_on_the_moving_cart_rides_it_into_range_and_outlasts_it() {
    let (mut bout, me, [foe]) = bout("honghaier", [at(4, 12)]);
    bout.cast(me, Second, at(0, 5)).run(1000).cast(me, Third, at(-1, 3)).run(16);
    let (cart, turret) = (bout.all("cart")[0], bout.all("turret")[0]);
    assert_eq!((bout.floor().things[turret].carrier, hits(&bout, foe)), (cart, 0));
    while !bout.all("cart").is_empty() {
        assert_eq!(bout.at(turret), bout.at(cart));
        bout.run(16);
    }
    let stop = bout.at(turret);
    assert!(stop.y > fx!(8) && bout.run(500).at(turret) == stop && hits(&bout, foe) > 0);
    assert_predicted(&bout, me);
}

#[test]
fn samadhi_fire_burns_all_in_a_cone_for_as_long_as_he_breathes_it() {
    let (mut bout, me, [before, _, aside]) = bout("honghaier", [at(5, 1), at(0, -5), at(0, 4)]);
    let first = bout.cast(me, Fourth, EAST).run(16).hurt(before);
    assert!(first > 0 && bout.marks(before).has(Mark::Burning));
    assert!(bout.run(2000).hurt(before) > first * 4 && hits(&bout, aside) == 0);
    assert_predicted(&bout, me);
}

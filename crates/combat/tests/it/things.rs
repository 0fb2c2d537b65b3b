use crate::scene::*;

fn maker() -> Dojo {
    let toml = "abilities = [
            { name = 'throw', aim = 'direction', range_m = 12, cooldown_ms = 0 },
            { name = 'raise', aim = 'point', range_m = 5 },
            { name = 'stack', aim = 'direction', range_m = 5 },
            { name = 'plant', cooldown_ms = 0, recovery_ms = 0 },
        ]
        [things]
        bomb = { speed = 20, range_m = 12, hits = 'once' }
        crater = { lasts_ms = 3000 }
        wall = { wall_m = 6, lasts_ms = 2000 }
        wagon = { health = 40, speed = 2, lasts_ms = 5000 }
        flag = { lasts_ms = 9000 }
        halo = { lasts_ms = 2000, radius_m = 2, hits = 'all', pulse_ms = 500, affects = 'allies' }";
    let script = r#"
        fn throw_cast(me, aim) { create("bomb", me.at); }
        fn bomb_hit(me, target) { damage(target, 10); }
        fn bomb_end(me, at) { create("crater", at); }
        fn raise_cast(me, aim) { create("wall", aim); }
        fn stack_cast(me, aim) { create("wagon", me.at); create_on("halo", me); }
        fn halo_hit(me, target) { heal(target, 5); }
        fn plant_cast(me, aim) {
            let wagons = mine("wagon");
            if wagons.len > 0 { create_on("flag", wagons[0]) } else { create("flag", me.at) }
        }
    "#;
    dojo(toml, script).with_map(yard())
}

#[test]
fn a_projectile_hits_each_unit_once_and_ends_at_its_range_or_at_a_wall() {
    for (y, end, far_hurt) in [(0, fx!(14.16), 10), (8, fx!(10), 0)] {
        let (mut bout, [me, near, _, far]) =
            seated(maker(), [at(2, y), at(6, y), at(2, 25), at(13, y)]);
        bout.cast(me, First, at(20, y)).run(900);
        assert_eq!((bout.hurt(near), bout.hurt(far), bout.all("bomb").len()), (10, far_hurt, 0));
        assert!((bout.at(bout.all("crater")[0]).x - end).abs() < fx!(0.6));
        assert_eq!(bout.corrections(me), 0);
    }
}

#[test]
fn a_raised_wall_stops_feet_and_missiles_until_it_sinks_and_no_one_is_corrected() {
    let (mut bout, [me, foe]) = seated(maker(), [at(0, 10), at(-8, 10)]);
    bout.cast(me, Second, at(-4, 10)).run(16).cast(foe, First, at(0, 10)).walk(foe, EAST).run(1800);
    assert_about(bout.at(foe).x, fx!(-5));
    assert!(bout.run(1000).at(foe).x > fx!(-2));
    assert_eq!((bout.hurt(me), bout.corrections(me), bout.corrections(foe)), (0, 0, 0));
}

#[test]
fn a_rider_goes_with_its_carrier_and_stays_where_that_is_destroyed() {
    let (mut bout, [me, foe]) = seated(maker(), [at(0, 10), at(5, 10)]);
    bout.floor_mut().units[me].health = 900;
    bout.cast(me, Third, at(5, 10)).run(300).cast(me, Fourth, EAST).walk(me, Vec2::Y).run(1200);
    let [wagon, flag, halo] = ["wagon", "flag", "halo"].map(|name| bout.all(name)[0]);
    assert_near(bout.at(wagon), at(3, 10));
    assert_eq!((bout.at(flag), bout.at(halo)), (bout.at(wagon), bout.at(me)));

    bout.cast_at(foe, Attack, wagon).run(1000);
    assert_near(bout.at(flag), at(3, 10));
    assert_eq!((bout.all("wagon").len(), bout.hurt(me), bout.corrections(me)), (0, 80, 1));
}

#[test]
fn a_sixth_thing_takes_the_place_of_the_one_that_would_end_first() {
    let (mut bout, [me]) = seated(maker(), [at(0, 10)]);
    for _ in 0..6 {
        bout.cast(me, Fourth, EAST).run(32).walk(me, EAST).run(100);
    }
    let flags = bout.all("flag");
    assert_eq!((flags.len(), bout.corrections(me)), (5, 0));
    assert!(flags.iter().all(|&flag| bout.at(flag) != at(0, 10)));
}

#[test]
fn the_things_of_a_hero_whom_the_game_despawns_go_with_him() {
    let (mut bout, [me, foe]) = seated(maker(), [at(0, 10), at(6, 10)]);
    assert_eq!(bout.cast(me, First, at(6, 10)).run(100).all("bomb").len(), 1);
    midlane_world::World::despawn(bout.floor_mut(), me);
    assert_eq!((bout.run(900).hurt(foe), bout.floor().things.len()), (0, 0));
}

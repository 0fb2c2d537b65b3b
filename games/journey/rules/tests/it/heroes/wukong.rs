use super::*;

#[test]
fn the_staff_strikes_all_in_a_line_at_once_where_its_player_saw_them() {
    for (view_delay, wanted) in [(0, 0), (20, 1)] {
        let (mut bout, me, [runner, ally, foe]) = bout("wukong", [at(5, 0), at(2, 0), at(6, 0)]);
        bout.walk(runner, Vec2::Y).run(320).command(me).view_delay = view_delay;
        bout.cast(me, First, EAST).run(16);
        assert_eq!([runner, ally, foe].map(|hero| hits(&bout, hero)), [wanted, 0, 1]);
        assert!(is_soldier_hurt(&bout));
        assert_predicted(&bout, me);
    }
}

#[test]
fn the_somersault_carries_him_its_range_and_knocks_back_and_stuns_whom_it_meets() {
    let (mut bout, me, [foe]) = bout("wukong", [at(4, 0)]);
    bout.cast(me, Second, EAST);
    assert_marked(&mut bout, foe, Mark::Stunned, number("wukong", "somersault_stun_ms"));
    assert_near(bout.at(me), EAST * range(&bout, me, Second));
    assert_near(bout.at(foe), at(4, 0) + EAST * number("wukong", "somersault_push_m"));
    assert_eq!((hits(&bout, foe), bout.corrections(foe)), (1, 1));
    assert_predicted(&bout, me);
}

#[test]
fn plucked_hairs_hide_him_while_two_doubles_run_on_and_fight() {
    let (mut bout, me, [foe]) = bout("wukong", [at(0, 4)]);
    bout.cast(me, Third, at(0, 4)).run(200);
    let [left, right] = bout.all("decoy")[..] else { panic!("there are two") };
    assert!(!bout.sees(foe, me) && bout.sees(foe, left) && bout.sees(foe, right));
    assert!(bout.at(left).x < Fx::ZERO && bout.at(right).x > Fx::ZERO);
    assert!(bout.run(2000).events(left).contains(&Event::Shot { at: foe }) && hits(&bout, foe) > 0);
    assert!(bout.run(4000).sees(foe, me) && bout.all("decoy").is_empty());
    assert_predicted(&bout, me);
}

#[test]
fn havoc_throws_the_enemies_around_him_into_the_air() {
    let (mut bout, me, [near, ally, far]) = bout("wukong", [at(-3, 0), at(0, 2), at(0, 7)]);
    bout.cast(me, Fourth, EAST);
    assert_marked(&mut bout, near, Mark::Displaced, number("wukong", "havoc_air_ms"));
    assert!(bout.events(near).contains(&Event::Displaced { by: me, force: Force::KnockUp }));
    assert_eq!(
        ([near, ally, far].map(|hero| hits(&bout, hero)), bout.at(near)),
        ([1, 0, 0], at(-3, 0))
    );
    assert_predicted(&bout, me);
}

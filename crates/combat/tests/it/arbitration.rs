use midlane_world::{Frame, Seat, Setup, Simulation};

use crate::scene::*;

#[test]
fn two_heroes_who_stun_or_slay_each_other_on_one_tick_both_succeed() {
    let dojo = spells("", &[r#"apply(target, "stun", 500);"#, "damage(target, 5000);"]);
    for (slot, wanted) in [(First, Pose::Stunned), (Second, Pose::Dead)] {
        let (mut bout, [me, foe]) = seated(dojo.clone(), [at(0, 0), at(3, 0)]);
        bout.cast_at(me, slot, foe).cast_at(foe, slot, me).run(32);
        assert_eq!([me, foe].map(|hero| pose(&bout, hero)), [wanted; 2]);
    }
}

#[test]
fn what_protects_lands_before_what_harms_whoever_sits_first() {
    let protect = r#"shield(target, 60, 900); apply(target, "immune", 900); heal(target, 30);"#;
    let dojo = spells("", &[protect, r#"damage(target, 80); apply(target, "stun", 900);"#]);
    for slots in [[First, Second], [Second, First]] {
        let (mut bout, [one, victim, other]) =
            seated(dojo.clone(), [at(-3, 0), at(0, 0), at(3, 0)]);
        bout.floor_mut().units[victim].health = 10;
        bout.cast_at(one, slots[0], victim).cast_at(other, slots[1], victim).run(32);
        assert_eq!((bout.floor().units[victim].health, pose(&bout, victim)), (20, Pose::Free));
    }
}

#[test]
fn a_tie_between_the_teams_goes_to_each_about_as_often() {
    let dojo = spells("", &["pull(target, me.at, 1, 16);"]).with_hero("dummy", at(-5, 0));
    let dojo = dojo.with_hero("dummy", at(5, 0)).with_unit(
        "pawn",
        midlane_world::Owner::Neutral,
        at(0, 0),
    );
    let west_wins = (0..400).filter(|&seed| {
        let mut game =
            Simulation::<Dojo>::new(dojo.clone(), Setup::new(2).unwrap().with_seed(seed));
        let mut frame = Frame::new(2);
        (0..8).for_each(|_| game.advance(&frame));
        let floor = game.world();
        let prize = floor.entities.iter().last().unwrap();
        for seat in [Seat(0), Seat(1)] {
            frame[seat].input =
                dojo.codex().aim_at(floor, floor.entities.avatar(seat), First, prize);
        }
        game.advance(&frame);
        game.advance(&Frame::new(2));
        let x = game.world().bodies[prize].at.x;
        assert_about(x.abs(), fx!(4));
        x < Fx::ZERO
    });
    assert!((165..=235).contains(&west_wins.count()));
}

#[test]
fn a_wall_raised_on_a_tick_stops_neither_seat_until_the_next() {
    let toml = "abilities = [{ name = 'raise', aim = 'point', range_m = 5 }, { name = 'rush', aim = 'direction', range_m = 5 }]
        things.wall = { wall_m = 6, lasts_ms = 900 }";
    let script = r#"fn raise_cast(me, aim) { create("wall", aim); } fn rush_cast(me, aim) { dash(aim, 1); }"#;
    for (builder, runner) in [(0, 1), (1, 0)] {
        let (mut bout, heroes) = seated(dojo(toml, script), [at(0, 0); 2]);
        let (builder, runner) = (heroes[builder], heroes[runner]);
        bout.cast(builder, First, at(3, 0)).cast(runner, Second, EAST).run(16);
        assert_near(bout.at(runner), at(5, 0));
    }
}

use super::*;

fn healings(bout: &Bout, hero: Entity) -> usize {
    bout.events(hero).iter().filter(|event| matches!(event, Event::Healed { .. })).count()
}

fn wounded() -> (Bout, Entity, [Entity; 2]) {
    let (mut bout, me, others) = bout("sanzang", [at(0, 3), at(-3, 0)]);
    [me, others[0], others[1]].into_iter().for_each(|it| bout.floor_mut().units[it].health = 300);
    (bout, me, others)
}

#[test]
fn the_sutra_heals_him_and_his_allies_in_pulses_unless_he_is_stunned() {
    let (mut bout, me, [foe, ally]) = wounded();
    bout.cast(me, First, EAST).run(3000);
    assert_eq!([me, foe, ally].map(|hero| healings(&bout, hero)), [4, 0, 4]);
    assert_predicted(&bout, me);

    let (mut bout, me, [foe, ally]) = wounded();
    bout.cast(me, First, EAST).run(600).cast_at(foe, Second, me).run(2400);
    assert!(bout.events(me).contains(&Event::Interrupted { slot: First }));
    assert_eq!(healings(&bout, ally), 2);
}

#[test]
fn the_band_hurts_and_silences_the_enemy_that_it_names() {
    let (mut bout, me, [foe]) = bout("sanzang", [at(6, 0)]);
    bout.cast_at(me, Second, foe);
    assert_marked(&mut bout, foe, Mark::Silenced, number("sanzang", "band_silence_ms"));
    assert!(hits(&bout, foe) == 1 && !is_soldier_hurt(&bout));
    assert_predicted(&bout, me);
}

#[test]
fn a_lantern_watches_unseen_and_shows_a_hero_in_stealth_and_he_carries_two() {
    let (mut bout, me, [foe]) = bout("sanzang", [at(0, 10)]);
    assert!(!bout.cast(foe, Third, at(0, 20)).run(200).sees(me, foe));
    assert!(bout.cast(me, Third, at(0, 7)).run(300).sees(me, foe));
    assert!(!bout.sees(foe, bout.all("temple_lantern")[0]));
    bout.cast(me, Third, at(0, -7)).run(300).cast(me, Third, at(-7, 0)).run(600);
    assert_eq!(bout.all("temple_lantern").len(), 2);
    assert_predicted(&bout, me);
}

#[test]
fn the_kasaya_frees_an_ally_shields_him_and_turns_the_next_blow_away() {
    let (mut bout, me, [dasher, ally, slammer]) =
        bout("sanzang", [at(-4, -2), at(-4, 0), at(-7, 2)]);
    assert!(bout.cast_at(dasher, Second, ally).run(400).marks(ally).has(Mark::Stunned));
    assert!(!bout.cast_at(me, Fourth, ally).run(16).marks(ally).has(Mark::Stunned));
    let hurt = bout.hurt(ally);
    bout.cast(slammer, Fourth, EAST).run(500);
    assert!(hits(&bout, ally) == 2 && bout.hurt(ally) <= hurt);
    assert!(bout.marks(ally).has(Mark::Immune) && !bout.marks(ally).has(Mark::Displaced));
    assert_predicted(&bout, me);
}

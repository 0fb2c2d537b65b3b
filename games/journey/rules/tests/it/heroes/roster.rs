//! All the heroes at once.

use midlane::{
    combat::{Codex, Intent},
    math::Rng,
    world::{Frame, Game, Setup, Simulation, Stick, World},
};

use super::*;

/// One of each hero, in a ring.
fn brawl(dojo: Dojo) -> Dojo {
    let names: Vec<_> =
        dojo.codex().heroes().iter().map(|&it| dojo.codex()[it].name.clone()).collect();
    (0..).zip(names).fold(dojo.with_level(9), |dojo, (index, name)| {
        dojo.with_hero(&name, at(index % 3 * 3, index / 3 * 3))
    })
}

/// Presses anything, at anyone, and walks back towards the middle.
fn wild(rng: &mut Rng, at: Vec2, seats: u32) -> Intent {
    Intent {
        target: Entity::from_bits(1 << 16 | rng.below(seats)),
        stick: Stick::new(rng.in_circle(fx!(3)) - at),
        attack: rng.below(8) == 0,
        attack_aim: rng.angle().into(),
        cast: Slot::ABILITIES.get(rng.below(100) as usize).copied().unwrap_or_default(),
        cast_aim: (rng.in_circle(fx!(2)) - at).into(),
        cast_reach: rng.below(128) as u8,
        ..Intent::default()
    }
}

#[test]
fn stripped_and_unfolded_scripts_play_a_brawl_to_the_same_bits_as_their_sources() {
    let files = Journey::built_in();
    let sent = Journey::new().client_files().unwrap();
    assert!(!sent.text("heroes/bajie.rhai").unwrap().contains("rake_h"));
    let unfolded = DOJO.clone().with_codex(Codex::load_unfolded(&files).unwrap());
    let dojos = [DOJO.clone(), Dojo::new(&sent).unwrap(), unfolded].map(brawl);
    let seats = dojos[0].codex().heroes().len() as u32;
    let mut cast = std::collections::BTreeSet::new();
    for seed in 0..6 {
        let setup = Setup::new(seats).unwrap().with_seed(seed).with_tick_ms(33).unwrap();
        let mut games = dojos.clone().map(|dojo| Simulation::<Dojo>::new(dojo, setup));
        let (mut frame, mut rng) = (Frame::new(seats as u8), Rng::new(seed, 0, 0, 0));
        for _ in 0..400 {
            let floor = games[0].world();
            for seat in frame.seats() {
                frame[seat].input =
                    wild(&mut rng, floor.bodies[floor.entities.avatar(seat)].at, seats);
            }
            games.iter_mut().for_each(|game| game.advance(&frame));
            assert!(games.iter().all(|game| game.world().hash() == games[0].world().hash()));
            for emitted in games[0].events() {
                if let Event::Cast { slot } = emitted.event.get() {
                    cast.insert((emitted.source, slot));
                }
            }
        }
    }
    assert_eq!((cast.len(), dojos[0].codex().failures()), (seats as usize * 5, vec![]));
}

#[test]
fn a_brawl_of_every_hero_survives_rollback_at_the_shortest_and_the_longest_tick() {
    let dojo = brawl(DOJO.clone());
    let seats = dojo.codex().heroes().len() as u32;
    for tick_ms in [7, 66] {
        let setup = Setup::new(seats).unwrap().with_tick_ms(tick_ms).unwrap();
        let mut bout =
            dojo.clone().begin_with(setup.starting_at(midlane::world::Tick(u32::MAX - 99)));
        let (heroes, mut rng) =
            ((0..seats as u8).map(|it| bout.hero(it)).collect::<Vec<_>>(), Rng::new(1, 0, 0, 0));
        for _ in 0..500 {
            for &hero in &heroes {
                bout.command(hero).input = wild(&mut rng, bout.at(hero), seats);
            }
            bout.run(tick_ms);
        }
        assert!(heroes.iter().filter(|&&hero| hits(&bout, hero) > 0).count() >= 4);
    }
}

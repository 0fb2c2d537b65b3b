//! Members who send nonsense, and worlds that arrive damaged.

use midlane_link::Channel;
use midlane_math::Rng;
use midlane_world::internal::{read_image, write_image};

use super::*;

/// Has `sender` send everyone, and the relay, messages of every kind with random bodies.
fn babble(trial: &mut Trial, sender: Player, rng: &mut Rng) {
    for round in (0..100).rev() {
        let mesh = trial.lab.session_mut(sender).mesh_mut().unwrap();
        // A hello may well get its sender refused, which ends its session.
        for kind in (0..16).chain([30, 31, 126]).filter(|&kind| kind != 1 || round < 5) {
            // Bits that are mostly set make small numbers, and so get far into a message.
            let (len, mask) = (rng.below(40), [0, 0xdb][rng.below(2) as usize]);
            let body = (0..len).map(|_| rng.below(256) as u8 | mask);
            let bytes: Vec<_> = [kind].into_iter().chain(body).collect();
            for member in mesh.members().collect::<Vec<_>>() {
                _ = mesh.send(member, Channel::Ordered, &bytes);
            }
            // A parcel for a seat that a player holds, or nothing that the relay knows.
            let seat = if kind < 16 { kind % 3 } else { kind + 64 };
            _ = mesh.send_to_relay(Channel::Ordered, &[&[seat], &bytes[1..]].concat());
        }
        trial.run(20);
    }
}

#[test]
fn a_spectators_nonsense_changes_nothing_for_the_players() {
    for &model in AMONG_PEERS {
        let plan = plan(model).players(3, good_link()).spectator(good_link());
        let mut trial = Trial::of(model, Yard::default(), setup(3), plan, good_link());
        let (players, host) = (trial.players.clone(), trial.lab.session(trial.players[0]).host());
        babble(&mut trial, players[3], &mut Rng::new(1, 0, 0, 0));
        trial.assert_playing(&players[..3]);
        assert_eq!((trial.lab.session(players[1]).host(), trial.lab.desyncs()), (host, 0));
        assert!(trial.lab.session(players[1]).malformed_messages() > 100);
    }
}

#[test]
fn a_players_nonsense_crashes_no_one() {
    for (&model, sender) in AMONG_PEERS.iter().flat_map(|model| [(model, 0), (model, 1)]) {
        let mut trial = Trial::new(model, 3, good_link());
        let players = trial.players.clone();
        babble(&mut trial, players[sender], &mut Rng::new(2, sender as u32, 0, 0));
        trial.run(2000);
        assert!(trial.lab.session(players[2]).malformed_messages() > 100);
    }
}

#[test]
fn an_image_gives_its_world_back_and_any_damage_to_it_is_noticed() {
    let trial = Trial::new(Model::Lockstep, 2, good_link());
    let world = trial.lab.server().world();
    let (mut image, mut read) = (Vec::new(), Ground::new(world.entities.slots()));
    write_image(world, &mut image);
    assert_eq!(read_image(&image, &mut read).map(|()| read.hash()), Ok(world.hash()));
    for at in 0..image.len() {
        assert!(read_image(&image[..at], &mut read).is_err());
        let mut damaged = image.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(read_image(&damaged, &mut read).is_err(), "byte {at}");
    }
}

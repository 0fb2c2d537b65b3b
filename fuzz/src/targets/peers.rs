//! What one peer says to another, to a leader and to a follower. The first byte picks the scene.

use std::time::Duration;

use midlane_sync::{
    Model, Party, link_config,
    mesh::{Member, Mesh, MeshOptions, Venue},
};
use midlane_world::Seat;

use crate::{
    call::{Call, introduce},
    ends::{Entrant, code, yonder},
    game::{TAG, setup},
};

const TO_LEADER: u8 = 1;
const COMES_LATE: u8 = 2;
const MODELS: [Model; 3] = [Model::Host, Model::Lockstep, Model::Rollback];

fn call(choice: u8) -> Call {
    let (config, venue, options) =
        (link_config(&**TAG), Venue::Lan(yonder()), MeshOptions::default());
    let founder = Mesh::found(config.clone(), code(), venue, options, [1; 32]);
    let guest = Mesh::enter(config, code(), venue, options, [2; 32]);
    let (subject, puppet) =
        if choice & TO_LEADER == 0 { (guest, founder) } else { (founder, guest) };
    let founders = [(Member(0), Some(Seat(0))), (Member(1), Some(Seat(1)))];
    let founders = &founders[..if choice & COMES_LATE == 0 { 2 } else { 1 }];
    let party = Party::new(MODELS[usize::from(choice >> 2) % MODELS.len()], setup(), founders);
    Call::connect(Entrant::new(subject, party.hash_interval(Duration::from_millis(100))), puppet)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let scenes = (0..4 * MODELS.len() as u8).step_by(2).map(|choice| [choice, choice | TO_LEADER]);
    let both = |choices: [u8; 2]| choices.into_iter().zip(introduce(choices.map(call), 24));
    scenes.flat_map(both).map(|(choice, script)| [vec![choice], script].concat()).collect()
}

pub fn run(input: &[u8]) -> Option<()> {
    let (&choice, script) = input.split_first()?;
    call(choice).play(script)
}

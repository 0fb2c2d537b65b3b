//! A moment in the middle of a match, as it is handed to the server's process.

use std::{
    io::{self, Read, Write},
    sync::Arc,
};

use journey_rules::{Journey, Realm};
use midlane::world::{
    Game, Setup, Simulation, Tick, World,
    internal::{read_image, write_image},
};

/// A match's setup, a tick, and the world after it.
pub struct Start(Vec<u8>);

impl Start {
    /// Where `simulation` stands.
    pub fn of(simulation: &Simulation<Journey>) -> Self {
        let mut bytes = simulation.setup().to_bytes();
        bytes.extend(simulation.tick().0.to_le_bytes());
        write_image(simulation.world(), &mut bytes);
        Self(bytes)
    }

    pub(crate) fn resume(&self, game: &Arc<Journey>) -> Simulation<Journey> {
        let (setup, rest) = Setup::from_bytes(&self.0).expect("it begins with a setup");
        let (tick, image) = rest.split_first_chunk().expect("a tick follows");
        let mut world = Realm::new(game.slots(&setup));
        read_image(image, &mut world).expect("the rules are the same");
        Simulation::resume(game.clone(), setup, &world, Tick(u32::from_le_bytes(*tick)))
    }

    /// Each after its length, and then a length of zero.
    pub(crate) fn write_all(starts: &[Self], out: &mut impl Write) -> io::Result<()> {
        starts.iter().map(|start| &start.0[..]).chain([&[][..]]).try_for_each(|bytes| {
            out.write_all(&bytes.len().to_le_bytes())?;
            out.write_all(bytes)
        })
    }

    pub(crate) fn read_all(input: &mut impl Read) -> io::Result<Vec<Self>> {
        let (mut starts, mut length) = (Vec::new(), [0; _]);
        loop {
            input.read_exact(&mut length)?;
            let mut bytes = vec![0; usize::from_le_bytes(length)];
            if bytes.is_empty() {
                return Ok(starts);
            }
            input.read_exact(&mut bytes)?;
            starts.push(Self(bytes));
        }
    }
}

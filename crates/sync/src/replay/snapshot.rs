//! The whole world, for a frame track that does not start with its match.

use midlane_world::{
    Game, Simulation, Tick, World,
    internal::{Malformed, most_image_bytes, read_image, write_image},
};

use super::bytes::{Writer, inflate};

pub(super) fn take<W: World>(world: &W) -> Vec<u8> {
    let mut out = Writer::default();
    write_image(world, &mut out.0);
    out.deflate()
}

/// Puts `simulation` at a snapshot that was taken after `tick`, by a build with the same schema.
pub(super) fn restore<G: Game>(
    simulation: &mut Simulation<G>,
    snapshot: &[u8],
    tick: Tick,
) -> Result<(), Malformed> {
    let mut world = simulation.world().snapshot();
    read_image(&inflate(snapshot, most_image_bytes(&world))?, &mut world)?;
    simulation.restore(&world, tick);
    Ok(())
}

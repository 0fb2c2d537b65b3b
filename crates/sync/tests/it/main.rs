//! The dedicated model, tried through a small game on a simulated network.

extern crate midlane_world as midlane;

mod cheating;
mod clock;
mod duel;
mod events;
mod inputs;
mod mesh;
mod picture;
mod prediction;
mod recorded;
mod replication;
mod revisions;
mod rig;
mod seats;
mod secrecy;

//! The sync models, tried through small games on a simulated network.

extern crate midlane_world as midlane;

mod cheating;
mod clock;
mod duel;
mod events;
mod inputs;
mod limits;
mod mesh;
mod models;
mod picture;
mod prediction;
mod recorded;
mod replication;
mod revisions;
mod rig;
mod seats;
mod secrecy;

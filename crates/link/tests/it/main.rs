//! Whole servers and clients, joined by the simulated network.

mod channels;
mod cost;
mod handshake;
mod hostile;
mod loss;
mod mobility;
mod rig;
mod sim;
#[cfg(feature = "typed")]
mod typed;

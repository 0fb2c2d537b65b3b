//! Replays, in two tracks.
//!
//! The *frame track* holds each tick's inputs and hash: with the same rules it plays the match
//! again, bit for bit. The *state track* holds the world ten times a second, with the names and
//! types of its fields: any later release can show it, whatever has become of the rules.
//!
//! ```
//! # use std::{error::Error, sync::Arc, time::Duration};
//! # use midlane_sync::replay::{Recorder, Replay, Viewer};
//! # use midlane_world::{Frame, Game, Setup, Simulation};
//! fn record_verify_and_view<G: Game>(game: Arc<G>) -> Result<(), Box<dyn Error>> {
//!     let mut simulation = Simulation::<G>::new(game.clone(), Setup::new(2)?);
//!     let (mut recorder, mut frame) = (Recorder::new(&simulation), Frame::new(2));
//!     for _ in 0..1000 {
//!         simulation.bots(&mut frame);
//!         simulation.advance(&frame);
//!         recorder.record(&frame, &simulation);
//!     }
//!     recorder.finish(&simulation);
//!
//!     let replay = Replay::open(recorder.poll_bytes().unwrap_or_default())?;
//!     assert_eq!(replay.verify(&game)?.ticks(), 1000);
//!     Viewer::<G>::new(game, replay)?.seek(Duration::from_secs(10));
//!     Ok(())
//! }
//! ```

pub(crate) mod bytes;
mod coder;
mod container;
mod content;
mod diff;
mod file;
pub(crate) mod frames;
mod head;
mod projector;
mod recorder;
mod rows;
pub(crate) mod rules;
mod scenes;
mod snapshot;
mod stills;
pub(crate) mod tween;
mod verify;
mod viewer;

pub use diff::{CommandDifference, Comparison};
pub use file::{Ending, OpenError, Replay, Sizes};
pub use recorder::Recorder;
pub use rules::OtherRules;
pub use verify::{Verified, VerifyError};
pub use viewer::Viewer;

//! The map that is being edited, put into its game and played by bots.

use std::time::{Duration, Instant};

use midlane_content::Errors;
use midlane_world::{Frame, Game, Outcome, Setup, Simulation};

use super::Editor;

/// The most time that one picture waits for the simulation.
const FRAME_BUDGET: Duration = Duration::from_millis(30);

impl Editor {
    /// `game` with this map in place of the one at `path`, or what the game finds wrong with it.
    pub fn put_into<G: Game>(&self, game: &G, path: &str) -> Result<G, Errors> {
        let mut files = self.files.clone();
        files.insert(path, &self.shown().text)?;
        game.with_files(files)
    }
}

/// A match among bots.
pub struct Trial<G: Game> {
    pub(super) simulation: Simulation<G>,
    frame: Frame<G::Input>,
    /// The part of a tick that is left over from the last picture.
    owed: Duration,
}

impl<G: Game> Trial<G> {
    /// Starts a full match of the mode with this id.
    pub fn start(game: G, mode: u8, seed: u64) -> Self {
        let full = game.modes().iter().find(|it| it.id() == mode).map(|it| it.setup(u32::MAX));
        let setup =
            full.and_then(Result::ok).unwrap_or(Setup::new(2).expect("two seats are allowed"));
        let simulation = Simulation::new(game, setup.with_mode(mode).with_seed(seed));
        Self { simulation, frame: Frame::new(setup.seats()), owed: Duration::ZERO }
    }

    /// Plays up to `span` of the match, or as much as a picture can wait for. Gives its outcome.
    pub fn play(&mut self, span: Duration) -> Option<Outcome> {
        let (started, tick) = (Instant::now(), self.simulation.setup().tick_length());
        self.owed += span;
        while self.owed >= tick && self.simulation.outcome().is_none() {
            self.simulation.bots(&mut self.frame);
            self.simulation.advance(&self.frame);
            self.owed =
                if started.elapsed() < FRAME_BUDGET { self.owed - tick } else { Duration::ZERO };
        }
        self.simulation.outcome()
    }

    /// How long the match has run.
    pub fn elapsed(&self) -> Duration {
        self.simulation.setup().tick_length() * self.simulation.tick().0
    }
}

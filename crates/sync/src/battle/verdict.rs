//! The server's judgement of a report.

use std::sync::Arc;

use midlane_world::{
    Frame, Game, Outcome, Seat, Setup, Simulation, State, Tick, World,
    internal::{Record, value_bytes},
};

use super::{ATTACKER, Order, Report, is_seen};
use crate::replay::{
    OtherRules, Recorder,
    frames::{FrameReader, check_of},
};

/// How a battle went, by the server's own simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    outcome: Option<Outcome>,
    is_won: bool,
    ticks: u32,
    final_hash: u64,
}

impl Verdict {
    /// Whether the attacker's team won.
    pub fn is_won(&self) -> bool {
        self.is_won
    }

    /// How it ended: a draw at the time limit, and none if it was abandoned, which is a loss.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// How many ticks were played.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The hash of the world after the last.
    pub fn final_hash(&self) -> u64 {
        self.final_hash
    }
}

/// Why a report was not believed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The bytes are not those of an order, or of a report.
    #[error("the battle's data is damaged, or from a later release")]
    Unreadable,
    /// No such order was issued, or the report answers another one.
    #[error("no such battle was issued")]
    UnknownOrder,
    /// Its order has been used.
    #[error("this battle has already been submitted")]
    AlreadySubmitted,
    /// It was fought with a seed of the client's choosing.
    #[error("the battle was fought with another seed than the one issued")]
    OtherSeed,
    /// It was fought with another pick in this seat.
    #[error("the battle was fought with another roster than the one issued: seat {} differs", .0.0)]
    OtherRoster(Seat),
    /// Its seats, mode, tick length, time limit, rules or content are not the order's.
    #[error("the battle was fought on other terms than those issued")]
    OtherTerms,
    /// The judge's own rules or content are not the order's.
    #[error("the battle cannot be judged: {0}")]
    OtherRules(#[from] OtherRules),
    /// It goes on after the outcome or the time limit, or is over [`Report::MAX_BYTES`].
    #[error("the report is longer than its battle can be")]
    TooLong,
    /// No client gives this tick's input: it is out of range, names an entity that the attacker
    /// could not see, or fails [`Game::is_valid_input`].
    #[error("the input of tick {0} is impossible")]
    ImpossibleInput(Tick),
    /// After this tick the client's world was not the one that the order and the inputs lead to.
    #[error("from tick {0} on, the client fought another battle than the one issued")]
    Diverged(Tick),
}

impl Order {
    /// Plays the inputs of `report` against the game's own bots. This simulates no more than the
    /// order's time limit, and stops at the first fault. It does not see to single use.
    pub fn verify<G: Game>(&self, game: &Arc<G>, report: &Report) -> Result<Verdict, Refusal> {
        let mut simulation = self.start(game, report)?;
        self.play(&mut simulation, report, |_, _| {})
    }

    /// As [`verify`](Self::verify), and gives the file of a [replay](crate::replay) too.
    pub fn verify_recording<G: Game>(
        &self,
        game: &Arc<G>,
        report: &Report,
    ) -> Result<(Verdict, Vec<u8>), Refusal> {
        let mut simulation = self.start(game, report)?;
        let mut recorder = Recorder::new(&simulation);
        let verdict =
            self.play(&mut simulation, report, |frame, after| recorder.record(frame, after))?;
        recorder.finish(&simulation);
        Ok((verdict, recorder.poll_bytes().unwrap_or_default()))
    }

    /// The new match, if `report` is of this very order.
    fn start<G: Game>(&self, game: &Arc<G>, report: &Report) -> Result<Simulation<G>, Refusal> {
        let (ours, theirs) = (*self.setup(), *report.order.setup());
        let unseeded = |setup: Setup| setup.with_seed(0).with_secret_seed(0);
        let other_pick =
            (0..ours.seats()).map(Seat).find(|&seat| ours.pick(seat) != theirs.pick(seat));
        match other_pick {
            _ if report.order_id() != self.id() => return Err(Refusal::UnknownOrder),
            Some(seat) => return Err(Refusal::OtherRoster(seat)),
            _ if ours != theirs && unseeded(ours) == unseeded(theirs) => {
                return Err(Refusal::OtherSeed);
            }
            _ if report.order != *self => return Err(Refusal::OtherTerms),
            _ if report.ticks > self.most_ticks => return Err(Refusal::TooLong),
            None => self.check(&**game)?,
        }
        Ok(Simulation::new(game.clone(), ours))
    }

    fn play<G: Game>(
        &self,
        simulation: &mut Simulation<G>,
        report: &Report,
        mut witness: impl FnMut(&Frame<G::Input>, &Simulation<G>),
    ) -> Result<Verdict, Refusal> {
        let slots = simulation.world().entities().slots();
        let (record, mut frame) = (Record::new(slots), Frame::new(slots.seats()));
        let mut inputs = FrameReader::new(1, &report.inputs);
        for _ in 0..report.ticks {
            if simulation.outcome().is_some() {
                return Err(Refusal::TooLong);
            }
            let check = inputs.read(&mut frame).ok_or(Refusal::Unreadable)?;
            let own = frame[ATTACKER];
            let is_possible = inputs.is_faithful(&frame, ATTACKER)
                && (own.view_delay, own.occupied) == (0, true)
                && value_bytes(&possible(own.input, simulation, &record))
                    == value_bytes(&own.input);
            if !is_possible {
                return Err(Refusal::ImpossibleInput(simulation.tick() + 1));
            }
            advance(simulation, &mut frame);
            if check != check_of(simulation.world().hash()) {
                return Err(Refusal::Diverged(simulation.tick()));
            }
            witness(&frame, simulation);
        }
        let outcome = self.outcome(simulation);
        let is_won = outcome == Some(Outcome::Won(slots.team_of(ATTACKER)));
        Ok(Verdict { outcome, is_won, ticks: report.ticks, final_hash: simulation.world().hash() })
    }

    /// The game's outcome, or a draw at the time limit.
    pub(super) fn outcome<G: Game>(&self, simulation: &Simulation<G>) -> Option<Outcome> {
        let is_timed_out = simulation.tick().since(self.setup().start()) as u32 >= self.most_ticks;
        simulation.outcome().or(is_timed_out.then_some(Outcome::Draw))
    }
}

/// The nearest to `input` that a fair client may give for the next tick.
pub(super) fn possible<G: Game>(
    input: G::Input,
    simulation: &Simulation<G>,
    record: &Record<G::Input>,
) -> G::Input {
    let input = record.forget(input, |target| is_seen(simulation, target));
    if simulation.game().is_valid_input(&input) { input } else { State::zeroed() }
}

/// Simulates the attacker's command in `frame`, with the bots' beside it.
pub(super) fn advance<G: Game>(simulation: &mut Simulation<G>, frame: &mut Frame<G::Input>) {
    for seat in frame.seats().filter(|&seat| seat != ATTACKER) {
        frame[seat].input = simulation.bot(seat);
    }
    simulation.advance(frame);
}

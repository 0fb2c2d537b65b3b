//! Timing that survives a noisy machine.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ProcessTime;

use crate::Report;

const ROUNDS: usize = 31;
/// Long enough that reading the clock, and refilling caches after a rival's turn, do not count.
const ROUND_TIME: Duration = Duration::from_millis(20);

/// What a time is reported in.
#[derive(Clone, Copy)]
pub enum Unit {
    Nanoseconds,
    Microseconds,
    Milliseconds,
}

impl Unit {
    fn name_and_count_per_second(self) -> (&'static str, f64) {
        match self {
            Self::Nanoseconds => ("ns", 1e9),
            Self::Microseconds => ("µs", 1e6),
            Self::Milliseconds => ("ms", 1e3),
        }
    }
}

/// One case, in which Midlane and its peers do the same work.
///
/// They take turns, round after round, so that a slow spell of the machine falls on all alike.
/// Each one's figure is the median of its rounds, in CPU time of the whole process.
pub struct Race<'a> {
    case: String,
    unit: Unit,
    items: usize,
    rounds: usize,
    runners: Vec<Runner<'a>>,
}

impl<'a> Race<'a> {
    /// A case in which `ours` does the work once. Its result is kept from the optimiser.
    pub fn new<T>(case: &str, unit: Unit, ours: impl FnMut() -> T + 'a) -> Self {
        Self { case: case.into(), unit, items: 1, rounds: ROUNDS, runners: Vec::new() }
            .peer("ours", ours)
    }

    /// Adds a peer that does the same work once.
    pub fn peer<T>(mut self, name: &str, mut work: impl FnMut() -> T + 'a) -> Self {
        let repeat = Box::new(move |calls| (0..calls).for_each(|_| drop(black_box(work()))));
        self.runners.push(Runner { name: name.into(), repeat, calls: 1, seconds: Vec::new() });
        self
    }

    /// Reports the time of one item, where each call handles this many.
    pub fn per(self, items: usize) -> Self {
        Self { items, ..self }
    }

    /// Runs fewer rounds, for work that takes seconds.
    pub fn rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    pub(crate) fn run(mut self, report: &mut Report) {
        if !report.wants(&self.case) {
            return;
        }
        self.runners.iter_mut().for_each(Runner::warm_up);
        let count = self.runners.len();
        for round in 0..self.rounds {
            (0..count).for_each(|turn| self.runners[(round + turn) % count].run_round());
        }
        let (unit, per_second) = self.unit.name_and_count_per_second();
        let figure =
            |runner: &Runner| median(runner.seconds.clone()) * per_second / self.items as f64;
        let peers = self.runners[1..].iter().map(|peer| (peer.name.as_str(), figure(peer)));
        report.figure(&self.case, unit, figure(&self.runners[0]), peers);
    }
}

struct Runner<'a> {
    name: String,
    repeat: Box<dyn FnMut(u64) + 'a>,
    /// How many calls fill a round.
    calls: u64,
    /// The time of one call, in each round so far.
    seconds: Vec<f64>,
}

impl Runner<'_> {
    fn warm_up(&mut self) {
        while self.time() < ROUND_TIME {
            self.calls = self.calls.checked_mul(2).expect("the work was optimised away");
        }
    }

    fn run_round(&mut self) {
        let seconds = self.time().as_secs_f64() / self.calls as f64;
        self.seconds.push(seconds);
    }

    fn time(&mut self) -> Duration {
        cpu_time(|| (self.repeat)(self.calls))
    }
}

/// The CPU time that all threads of this process spend during `work`.
pub fn cpu_time(work: impl FnOnce()) -> Duration {
    let start = ProcessTime::now();
    work();
    start.elapsed()
}

/// The middle value, or the mean of the middle two. Panics if there are none.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

//! Plays one seed: storms, and after each a calm in which play has to resume.

use core::{any::Any, time::Duration};
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use midlane_math::Rng;
use midlane_world::Game;

use crate::{
    Failure, Promise,
    checks::Checks,
    examiner::Examiner,
    failure::{Story, Verdict},
    heap::{held_bytes, uncounted},
    scenario::Scenario,
    stage::Stage,
    storm::Storm,
};

/// No storm begins after this.
const LEAST_PLAY: Duration = Duration::from_secs(30);
/// For how long all must go on playing, once they have resumed.
const CALM: Duration = Duration::from_secs(1);
/// How long a recovery that is late is waited for, to tell a slow one from none.
const MOST_OVERDUE: Duration = Duration::from_secs(10);
/// In a long seed: the time for every bounded history to fill, and then for a leak to show.
const FILLING: Duration = Duration::from_secs(70);
const LEAKING: Duration = Duration::from_secs(120);

struct Trial<'a, G: Game> {
    stage: Stage<'a, G>,
    checks: Checks<G>,
    story: &'a mut Story,
}

pub(crate) fn run<G: Game>(
    game: &Arc<G>,
    examiner: &dyn Examiner<G>,
    scenario: &Scenario,
) -> Result<(), Failure> {
    let mut story = Story { lines: vec![format!("{}: {scenario}", G::NAME)], ..Story::default() };
    let play = || {
        let checks = Checks::new(&**game, scenario, held_bytes());
        Trial { stage: Stage::new(game, examiner, scenario), checks, story: &mut story }.play()
    };
    // Nothing that a panic leaves half done is read, but for the story.
    let verdict = catch_unwind(AssertUnwindSafe(play))
        .unwrap_or_else(|panic| Err(Promise::Soundness.broken(message(&*panic))));
    verdict.map_err(|breach| Failure { seed: scenario.seed, breach, story })
}

impl<G: Game> Trial<'_, G> {
    fn play(&mut self) -> Verdict {
        let scenario = self.stage.scenario;
        let rng = &mut Rng::new(scenario.seed, 0, 0, 1);
        self.weather(&Storm::default())?;
        self.checks.memory.calibrate(&self.stage);
        while self.story.now < LEAST_PLAY && self.stage.lab.outcome().is_none() {
            let storm = Storm::draw(scenario, &self.stage.company(), self.story.now, rng);
            uncounted(|| self.story.lines.extend(storm.faults.iter().map(ToString::to_string)));
            self.weather(&storm)?;
        }
        if scenario.is_long {
            self.rest(FILLING)?;
            let before = held_bytes();
            self.rest(LEAKING)?;
            self.checks.memory.check_flat_since(before, LEAKING)?;
        }
        Ok(())
    }

    /// Plays through `storm`, and on until all have been playing for a while.
    fn weather(&mut self, storm: &Storm) -> Verdict {
        self.stage.schedule(&storm.faults);
        self.checks.recovery.expect(storm.heals_at);
        let deadline = storm.deadline();
        let end = |checks: &Checks<G>| {
            checks.recovery.resumed_at().clamp(deadline, deadline + MOST_OVERDUE) + CALM
        };
        while self.story.now < end(&self.checks) {
            self.step()?;
        }
        self.checks.settle(&self.stage, |device| storm.deadline_of(device))
    }

    fn rest(&mut self, span: Duration) -> Verdict {
        let (start, end) = (self.story.now, self.story.now + span);
        while self.story.now < end {
            self.step()?;
        }
        self.checks.settle(&self.stage, |_| start)
    }

    fn step(&mut self) -> Verdict {
        self.story.now += self.checks.interval();
        self.stage.run_until(self.story.now);
        self.checks.observe(&mut self.stage)
    }
}

fn message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    format!("a panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}

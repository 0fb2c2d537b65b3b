//! How long a new process takes to get its seat back at minute 15 of a 5v5 match, in virtual time.

use std::{sync::Arc, time::Duration};

use harness::Report;
use journey_rules::Journey;
use midlane::{
    link::sim::Conditions,
    sync::{Lab, Model, Plan, SessionOptions, Status},
    world::Seat,
};

const AWAY: Duration = Duration::from_mins(15);
const MOST_SEEDS: u64 = 64;

pub fn measure(report: &mut Report) {
    let game = Arc::new(Journey::new());
    let link = Conditions::default().delay(Duration::from_millis(50));
    for model in Model::ALL.iter().copied().filter(|it| !matches!(it, Model::Async | Model::Naive))
    {
        let case = format!("rejoin-{model}");
        if !report.wants(&case) {
            continue;
        }
        let lasting = (0..MOST_SEEDS).find_map(|seed| {
            let plan = Plan::new(model).players(2, link.clone());
            let setup = crate::setup().with_seed(seed);
            let mut lab = Lab::<Journey>::with_plan(game.clone(), setup, plan).expect("it can run");
            lab.session_mut(lab.players()[1]).close();
            lab.run(AWAY);
            lab.outcome().is_none().then_some(lab)
        });
        let mut lab = lasting.expect("some match lasts that long");
        let (start, back) =
            (lab.now(), lab.join(Some(Seat(1)), link.clone(), SessionOptions::default()));
        while lab.session(back).status() != Status::Playing {
            assert!(lab.now() - start < Duration::from_secs(10), "{model}: it never played");
            lab.run(Duration::from_millis(1));
        }
        report.figure(&case, "ms", (lab.now() - start).as_secs_f64() * 1e3, []);
    }
}

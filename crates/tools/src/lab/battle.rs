//! Plays an asynchronous battle, and verifies it as a server would. No link takes part.

use std::{iter, sync::Arc, time::Duration};

use midlane_sync::{
    Model, Stats, Status,
    battle::{Battle, Order},
};
use midlane_world::{Game, Setup, Tally, World};

use super::{LabReport, Options, Run};
use crate::{
    failure::Failure,
    report::{Meter, OBSERVATION_INTERVAL, Reading, Report},
};

pub(super) fn play<G: Game>(
    game: &Arc<G>,
    setup: Setup,
    options: &Options,
) -> Result<Run, Failure> {
    Model::Async.check(&**game).map_err(Failure::call)?;
    let order = Order::new(options.seed, &**game, setup);
    let mut battle = Battle::<G>::new(game.clone(), order.clone()).map_err(Failure::run)?;
    let (mut meter, mut stats, mut now) = (Meter::default(), Stats::default(), Duration::ZERO);
    battle.autoplay(now);
    while now < options.limit() && battle.status() == Status::Playing {
        now += OBSERVATION_INTERVAL;
        battle.autoplay(now);
        stats.ticks = battle.simulation().tick().since(setup.start()) as u64;
        let notices = iter::from_fn(|| battle.poll_event());
        for own in notices.filter(|it| !it.source.is_none() && it.source.slot() == 0) {
            stats.casts += u64::from(game.tally(&own.event) == Some(Tally::Cast));
            stats.displacements += u64::from(game.tally(&own.event) == Some(Tally::Displacement));
        }
        meter.read(Reading::offline(now, stats.clone(), setup.tick_length()), None);
    }

    let submitted = battle.report();
    let (verdict, replay) = match options.record {
        Some(_) => order.verify_recording(game, &submitted).map(|(it, file)| (it, Some(file))),
        None => order.verify(game, &submitted).map(|verdict| (verdict, None)),
    }
    .map_err(Failure::run)?;
    let mut clients = Report::of(&[meter]);
    clients.ticks = verdict.ticks().into();
    clients.press_to_others_ms = None;
    clients.spread(order.to_bytes().len(), submitted.to_bytes().len(), now);
    let mut report = LabReport::new(Model::Async, clients, verdict.outcome(), verdict.final_hash());
    report.desyncs = (verdict.final_hash() != battle.simulation().world().hash()).into();
    Ok(Run { report, replay, states: None })
}

//! Plays a live model in a [`Lab`].

use std::{
    io::{IsTerminal, stderr},
    sync::Arc,
};

use midlane_sync::{Lab, Model, Plan};
use midlane_world::{Game, Setup, World};

use super::{LabReport, Options, Run};
use crate::{
    failure::Failure,
    report::{Meter, OBSERVATION_INTERVAL, Report},
};

pub(super) fn play<G: Game>(
    game: &Arc<G>,
    setup: Setup,
    options: &Options,
) -> Result<Run, Failure> {
    let mut room = options.room.options();
    room.record = options.record.is_some();
    let count =
        options.players.map_or(setup.seats(), |players| players.min(setup.seats().into()) as u8);
    let plan = Plan::new(options.model).players(count, options.conditions()).room_options(room);
    let mut lab = Lab::<G>::with_plan(game.clone(), setup, plan).map_err(Failure::call)?;

    let mut clients = Report::of(&observe(&mut lab, options));
    clients.ticks = lab.server().tick().since(setup.start()) as u64;
    // Naive peers keep no common time to estimate it by.
    clients.press_to_others_ms.take_if(|_| options.model == Model::Naive);
    let mut report =
        LabReport::new(options.model, clients, lab.outcome(), lab.server().world().hash());
    (report.desyncs, report.hidden_leaks) = (lab.desyncs(), lab.hidden_leaks());
    let found = lab.players().into_iter().filter_map(|it| lab.session_mut(it).poll_divergence());
    let first = found.min_by_key(|divergence| divergence.tick().since(setup.start()));
    report.first_difference = first.as_ref().map(ToString::to_string);
    let states = first.filter(|_| options.desync_dir.is_some()).map(|first| first.replays());
    Ok(Run { report, replay: lab.finish_replay(), states })
}

fn observe<G: Game>(lab: &mut Lab<G>, options: &Options) -> Vec<Meter> {
    let players = lab.players();
    let mut meters: Vec<_> = players.iter().map(|_| Meter::default()).collect();
    let shows_progress = !options.is_quiet && stderr().is_terminal();
    while lab.now() < options.limit() {
        lab.run(OBSERVATION_INTERVAL);
        if lab.outcome().is_some() {
            break;
        }
        for (meter, &player) in meters.iter_mut().zip(&players) {
            meter.observe_with_lead(lab.now(), lab.session(player), lab.lead(player));
        }
        if shows_progress && lab.now().as_millis().is_multiple_of(5000) {
            eprint!("\r{}:{:02} played", lab.now().as_secs() / 60, lab.now().as_secs() % 60);
        }
    }
    if shows_progress {
        eprint!("\r{:16}\r", "");
    }
    meters
}

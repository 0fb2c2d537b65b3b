//! `lab --report`: every model on several links, side by side.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};
use midlane_link::sim::Conditions;
use midlane_sync::Model;
use midlane_world::Game;
use serde_json::Value;

use super::page::{Metric, Page, Row};
use super::{Options, measure};
use crate::disk;
use crate::failure::Failure;

/// Long enough for a fight, and for two of the subway's tunnels.
const USUAL_SECONDS: u32 = 60;

const METRICS: [Metric; 9] = [
    Metric::new(
        "press_to_picture_ms",
        "Press to picture, ms",
        "From a press until its player sees it take effect.",
    ),
    Metric::new(
        "press_to_others_ms",
        "Press to others, ms",
        "From a press until the other players see it.",
    ),
    Metric::new(
        "correction_ratio",
        "Corrections",
        "The share of snapshots that put a player's own hero right.",
    ),
    Metric::new(
        "rollbacks_per_s",
        "Rollbacks a second",
        "How often a peer goes back because it guessed an input wrong.",
    ),
    Metric::new(
        "stalls_per_minute",
        "Stalls a minute",
        "How often the match stops to wait for the network.",
    ),
    Metric::new(
        "stalled_ratio",
        "Time stalled",
        "The share of the time for which it stands still.",
    ),
    Metric::new("down_bytes_per_s", "Download, B/s", "For one player, with IP and UDP headers."),
    Metric::new(
        "most_up_bytes_per_s",
        "Upload, B/s",
        "For the player who sends the most: the host, if there is one.",
    ),
    Metric::new(
        "desyncs",
        "Desyncs",
        "Times that two peers' worlds were found to differ. Only naive should have any.",
    ),
];

pub(super) fn write<G: Game>(game: &Arc<G>, options: &Options, file: &Path) -> Result<(), Failure> {
    let preset = |name: &str| (name.to_owned(), Conditions::preset(name).expect("it is listed"));
    let mut links: Vec<_> = Conditions::PRESETS.iter().copied().map(preset).collect();
    if options.rtt_ms + options.jitter_ms > 0 || options.loss > 0.0 {
        links.push(("yours".into(), options.conditions()));
    }
    let seconds = options.seconds.unwrap_or(USUAL_SECONDS);
    let each = Options { seconds: Some(seconds), record: None, is_quiet: true, ..options.clone() };
    let runs = Model::ALL.iter().flat_map(|&model| {
        let each = &each;
        links.iter().map(move |(_, link)| Options {
            model,
            link: Some(link.clone()),
            ..each.clone()
        })
    });
    let mut reports = play_all(game, &runs.collect::<Vec<_>>()).into_iter();
    let rows = Model::ALL.iter().map(|model| {
        let runs: Vec<_> = reports.by_ref().take(links.len()).collect();
        Row { model: model.name(), runs: runs.into_iter().collect() }
    });
    let rows: Vec<_> = rows.collect();

    let (seats, seed) = (options.setup(&**game)?.seats(), options.seed);
    let method = format!(
        "Bots in {seats} seats play {seconds} s from seed {seed}, over a simulated network in virtual \
         time. Lower is better. A dash is a figure that a model does not have."
    );
    let links: Vec<_> = links.iter().map(|(name, link)| describe(name, link)).collect();
    let title = format!("{} under every sync model", G::NAME);
    let page =
        Page { title: &title, method: &method, links: &links, metrics: &METRICS, rows: &rows };
    disk::write(file, page.to_string().as_bytes()).map_err(Failure::call)?;
    eprintln!("Wrote {}", file.display());
    Ok(())
}

fn describe(name: &str, link: &Conditions) -> String {
    let (delay, jitter, loss_ppm) = link.summary();
    let (rtt_ms, jitter_ms) = (2 * delay.as_millis(), jitter.as_millis());
    format!("{name}: {rtt_ms} ms ±{jitter_ms}, {}% lost", f64::from(loss_ppm) / 10_000.0)
}

/// On every core. The reports come in the order of the runs.
fn play_all<G: Game>(game: &Arc<G>, runs: &[Options]) -> Vec<Result<Value, String>> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} matches, {eta} left");
    let progress = ProgressBar::new(runs.len() as u64).with_style(style.expect("it is valid"));
    progress.tick();
    let next = AtomicUsize::new(0);
    let play_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let run = runs.get(index)?;
        let report = measure(game, run).map(|run| serde_json::json!(run.report));
        progress.inc(1);
        if progress.is_hidden() {
            eprintln!("{}/{}: {}", progress.position(), runs.len(), run.model);
        }
        Some((index, report.map_err(|failure| failure.message)))
    };
    let mut reports: Vec<_> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from).min(runs.len());
        let work = || std::iter::from_fn(&play_next).collect::<Vec<_>>();
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|it| it.join().expect("the rules panicked")).collect()
    });
    progress.finish_and_clear();
    reports.sort_by_key(|(index, _)| *index);
    reports.into_iter().map(|(_, report)| report).collect()
}

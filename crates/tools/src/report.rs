//! The figures that `lab` and `bot` report of their clients.

use std::{collections::VecDeque, time::Duration};

use midlane_sync::{Histogram, Session, Stats, Status};
use midlane_world::{Game, Setup};
use serde::Serialize;

use crate::failure::{self, Failure};

/// How often a [`Meter`] should observe its client.
pub(crate) const OBSERVATION_INTERVAL: Duration = Duration::from_millis(100);
const WARM_UP: Duration = Duration::from_secs(2);
const PEAK_WINDOW: Duration = Duration::from_secs(10);

/// Sums up one client's play, from the end of its warm-up. It carries on through a new session.
#[derive(Default)]
pub(crate) struct Meter {
    last: Option<Reading>,
    /// The time played, warm-up included.
    played: Duration,
    ticks: u64,
    was_disconnected: bool,
    /// The first and the last observation.
    watched: Option<(Duration, Duration)>,
    measured: Totals,
    staleness: Histogram,
    /// The measured time and the bytes down by then, over the last [`PEAK_WINDOW`].
    window: VecDeque<(f64, f64)>,
    peak_down_bytes_per_s: Option<f64>,
}

pub(crate) struct Reading {
    at: Duration,
    stats: Stats,
    tick_length: Duration,
    /// Whether snapshots carry the match, and so show that it is being played.
    has_snapshots: bool,
    /// A spectator of an input-sync match has neither snapshots nor ticks of its own.
    is_watching: bool,
    down_bytes: u64,
    up_bytes: u64,
}

impl Reading {
    /// Of a player who has no link.
    pub(crate) fn offline(at: Duration, stats: Stats, tick_length: Duration) -> Self {
        Self {
            at,
            stats,
            tick_length,
            has_snapshots: false,
            is_watching: false,
            down_bytes: 0,
            up_bytes: 0,
        }
    }
}

#[derive(Default)]
struct Totals {
    seconds: f64,
    has_played: bool,
    ticks: f64,
    late_inputs: f64,
    snapshots: f64,
    corrections: f64,
    casts: f64,
    displacements: f64,
    /// The lead and the two delays in milliseconds, times the seconds for which they held.
    lead: f64,
    own_delay: f64,
    others_delay: f64,
    stalls: f64,
    stalled_seconds: f64,
    rollbacks: f64,
    down_bytes: f64,
    up_bytes: f64,
}

impl Meter {
    /// Takes a reading, with the session's own estimate of its lead.
    pub(crate) fn observe<G: Game>(&mut self, now: Duration, session: &Session<G>) {
        self.observe_with_lead(now, session, None);
    }

    /// Takes a reading, with the true `lead` where that is known.
    pub(crate) fn observe_with_lead<G: Game>(
        &mut self,
        now: Duration,
        session: &Session<G>,
        lead: Option<Duration>,
    ) {
        self.watched = Some((self.watched.map_or(now, |(first, _)| first), now));
        self.was_disconnected |= matches!(session.status(), Status::Closed(_));
        let is_on = matches!(session.status(), Status::Playing | Status::Stalled);
        let Some(stats) = session.stats().filter(|_| is_on).cloned() else {
            self.last = None;
            return;
        };
        let link = session.link_stats();
        let reading = Reading {
            at: now,
            stats,
            tick_length: session.setup().map(Setup::tick_length).unwrap_or_default(),
            has_snapshots: !session.model().is_input_sync(),
            is_watching: session.seat().is_none() && session.status() == Status::Playing,
            down_bytes: link.received.bytes,
            up_bytes: link.sent.bytes,
        };
        self.read(reading, lead);
    }

    pub(crate) fn read(&mut self, reading: Reading, lead: Option<Duration>) {
        // Counts that have gone down are a new session's.
        if let Some(last) = self.last.take().filter(|last| last.up_bytes <= reading.up_bytes) {
            self.played += reading.at - last.at;
            self.ticks += reading.stats.ticks.saturating_sub(last.stats.ticks);
            if self.played > WARM_UP {
                self.add(&last, &reading, lead.unwrap_or(reading.stats.lead));
            }
        }
        self.last = Some(reading);
    }

    /// Whether it had the time to play, and did not after its warm-up.
    pub(crate) fn never_played(&self) -> bool {
        !self.measured.has_played
            && self.watched.is_some_and(|(first, last)| last - first > 2 * WARM_UP)
    }

    fn add(&mut self, from: &Reading, to: &Reading, lead: Duration) {
        let gain = |count: fn(&Reading) -> u64| count(to).saturating_sub(count(from)) as f64;
        let (total, seconds) = (&mut self.measured, (to.at - from.at).as_secs_f64());
        total.seconds += seconds;
        total.ticks += gain(|each| each.stats.ticks);
        total.late_inputs += gain(|each| each.stats.late_inputs);
        total.snapshots += gain(|each| each.stats.snapshots);
        total.corrections += gain(|each| each.stats.corrections);
        total.casts += gain(|each| each.stats.casts);
        total.displacements += gain(|each| each.stats.displacements);
        total.lead += lead.as_secs_f64() * 1000.0 * seconds;
        // A press waits half a tick, on average, to be read. Others see it as much later again as
        // they draw behind their present or, under rollback, as they have to guess.
        let own = to.tick_length / 2 + to.stats.input_delay;
        let others = own + if to.has_snapshots { to.stats.view_delay } else { to.stats.lead };
        total.own_delay += own.as_secs_f64() * 1000.0 * seconds;
        total.others_delay += others.as_secs_f64() * 1000.0 * seconds;
        total.stalls += gain(|each| each.stats.stalls);
        total.stalled_seconds += to.stats.stalled.saturating_sub(from.stats.stalled).as_secs_f64();
        total.rollbacks += gain(|each| each.stats.rollbacks);
        total.has_played |= match to.has_snapshots {
            true => total.snapshots > 0.0,
            false => total.ticks > 0.0 || to.is_watching,
        };
        total.down_bytes += gain(|each| each.down_bytes);
        total.up_bytes += gain(|each| each.up_bytes);
        self.staleness.add_between(&from.stats.staleness, &to.stats.staleness);

        self.window.push_back((total.seconds, total.down_bytes));
        let is_old =
            |(since, _): &mut (f64, f64)| total.seconds - *since >= PEAK_WINDOW.as_secs_f64();
        while let Some((since, bytes)) = self.window.pop_front_if(is_old) {
            let rate = (total.down_bytes - bytes) / (total.seconds - since);
            self.peak_down_bytes_per_s = Some(self.peak_down_bytes_per_s.unwrap_or(0.0).max(rate));
        }
    }
}

/// Means over the clients, or none if nothing was measured. `docs/commands.md` explains each.
#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) ticks: u64,
    pub(crate) disconnects: usize,
    pub(crate) late_input_ratio: Option<f64>,
    pub(crate) correction_ratio: Option<f64>,
    pub(crate) casts_per_minute: Option<f64>,
    pub(crate) displacements_per_minute: Option<f64>,
    pub(crate) staleness_ms_p99: Option<f64>,
    pub(crate) input_lead_ms: Option<f64>,
    pub(crate) press_to_picture_ms: Option<f64>,
    pub(crate) press_to_others_ms: Option<f64>,
    pub(crate) stalls_per_minute: Option<f64>,
    pub(crate) stalled_ratio: Option<f64>,
    pub(crate) rollbacks_per_s: Option<f64>,
    pub(crate) down_bytes_per_s: Option<f64>,
    pub(crate) up_bytes_per_s: Option<f64>,
    pub(crate) peak_down_bytes_per_s: Option<f64>,
    pub(crate) most_up_bytes_per_s: Option<f64>,
}

impl Report {
    pub(crate) fn of(meters: &[Meter]) -> Self {
        let ratio = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let measured = || meters.iter().filter(|meter| meter.measured.has_played);
        let mean = |decimals: i32, figure: &dyn Fn(&Meter, &Totals) -> f64| {
            rounded_mean(measured().map(|meter| figure(meter, &meter.measured)), decimals)
        };
        let late = measured()
            .map(|meter| ratio(meter.measured.late_inputs, meter.measured.ticks).min(1.0));
        let all_late = meters.iter().filter(|meter| meter.never_played()).map(|_| 1.0);
        let down = |total: &Totals| total.down_bytes / total.seconds;
        Self {
            ticks: meters.iter().map(|meter| meter.ticks).sum::<u64>() / meters.len().max(1) as u64,
            disconnects: meters
                .iter()
                .filter(|meter| meter.was_disconnected || meter.never_played())
                .count(),
            late_input_ratio: rounded_mean(late.chain(all_late), 5),
            correction_ratio: mean(5, &|_, total| ratio(total.corrections, total.snapshots)),
            casts_per_minute: mean(2, &|_, total| total.casts * 60.0 / total.seconds),
            displacements_per_minute: mean(2, &|_, total| {
                total.displacements * 60.0 / total.seconds
            }),
            staleness_ms_p99: mean(1, &|meter, _| {
                meter.staleness.percentile(99).as_millis() as f64
            }),
            input_lead_ms: mean(1, &|_, total| total.lead / total.seconds),
            press_to_picture_ms: mean(1, &|_, total| total.own_delay / total.seconds),
            press_to_others_ms: mean(1, &|_, total| total.others_delay / total.seconds),
            stalls_per_minute: mean(2, &|_, total| total.stalls * 60.0 / total.seconds),
            stalled_ratio: mean(5, &|_, total| total.stalled_seconds / total.seconds),
            rollbacks_per_s: mean(2, &|_, total| total.rollbacks / total.seconds),
            down_bytes_per_s: mean(0, &|_, total| down(total)),
            up_bytes_per_s: mean(0, &|_, total| total.up_bytes / total.seconds),
            // A run shorter than the window is its own busiest stretch.
            peak_down_bytes_per_s: mean(0, &|meter, total| {
                meter.peak_down_bytes_per_s.unwrap_or(down(total))
            }),
            most_up_bytes_per_s: measured()
                .map(|meter| (meter.measured.up_bytes / meter.measured.seconds).round())
                .reduce(f64::max),
        }
    }

    /// Makes the traffic that of one download and one upload, spread over `span`.
    pub(crate) fn spread(&mut self, down_bytes: usize, up_bytes: usize, span: Duration) {
        let rate = |bytes: usize| Some((bytes as f64 / span.as_secs_f64()).round());
        (self.down_bytes_per_s, self.peak_down_bytes_per_s) = (rate(down_bytes), rate(down_bytes));
        (self.up_bytes_per_s, self.most_up_bytes_per_s) = (rate(up_bytes), rate(up_bytes));
    }
}

fn rounded_mean(figures: impl Iterator<Item = f64>, decimals: i32) -> Option<f64> {
    let (sum, count) = figures.fold((0.0, 0), |(sum, count), figure| (sum + figure, count + 1));
    let scale = 10f64.powi(decimals);
    (count > 0).then(|| (sum / f64::from(count) * scale).round() / scale)
}

/// Prints a flat report as one JSON object, or as a table. Both keep the order of its fields.
pub(crate) fn print(report: &impl Serialize, json: bool) -> Result<(), Failure> {
    if json {
        return failure::print(serde_json::to_string(report).map_err(Failure::run)?);
    }
    let pretty = serde_json::to_string_pretty(report).map_err(Failure::run)?.replace('"', "");
    let rows = pretty.lines().filter_map(|line| line.trim().trim_end_matches(',').split_once(": "));
    let rows: Vec<_> =
        rows.map(|(key, figure)| format!("{key:<26}{}", figure.trim_end_matches(".0"))).collect();
    failure::print(rows.join("\n"))
}

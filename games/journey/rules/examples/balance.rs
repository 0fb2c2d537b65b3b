//! Plays seeded bot matches and reports on their balance, for whoever changes the tuning or a map.
//!
//! `cargo run --release -p journey-rules --example balance -- CONTENT_FOLDER SEATS MATCHES TICK_MS`

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it measures the rules")]

use std::{
    error::Error,
    process::ExitCode,
    sync::Arc,
    time::{Duration, Instant},
};

use journey_rules::{Journey, Source};
use midlane::world::{Frame, Game, Setup, Simulation, Tally};

#[derive(Default)]
struct Totals {
    wins: [u32; 2],
    minutes: Vec<f64>,
    ticks: u64,
    entities: u64,
    kills: u64,
    casts: u64,
    displacements: u64,
    rules: Duration,
    bots: Duration,
}

impl Totals {
    fn play(&mut self, game: &Arc<Journey>, setup: Setup) {
        let mut simulation = Simulation::<Journey>::new(game.clone(), setup);
        let mut frame = Frame::new(setup.seats());
        let winner = loop {
            let start = Instant::now();
            simulation.bots(&mut frame);
            let thought = Instant::now();
            simulation.advance(&frame);
            self.rules += thought.elapsed();
            self.bots += thought - start;
            self.ticks += 1;
            self.entities += simulation.world().entities.len() as u64;
            for tally in simulation.events().iter().filter_map(|each| game.tally(&each.event)) {
                *(if tally == Tally::Cast { &mut self.casts } else { &mut self.displacements }) +=
                    1;
            }
            if let Some(winner) = simulation.world().score.winner() {
                break winner;
            }
        };
        self.wins[usize::from(winner.0)] += 1;
        self.kills += simulation.world().score.kills.map(u64::from).iter().sum::<u64>();
        self.minutes.push(f64::from(simulation.tick().0) * f64::from(setup.tick_ms()) / 60e3);
    }

    fn print(mut self, seats: u8) {
        self.minutes.sort_by(f64::total_cmp);
        let [least, low, median, high, most] = [0, 10, 50, 90, 100]
            .map(|percent| self.minutes[(self.minutes.len() - 1) * percent / 100]);
        let hero_minutes = self.minutes.iter().sum::<f64>() * f64::from(seats);
        let [kills, casts, displacements] =
            [self.kills, self.casts, self.displacements].map(|count| count as f64 / hero_minutes);
        let [rules, bots] =
            [self.rules, self.bots].map(|time| time.as_secs_f64() * 1e6 / self.ticks as f64);
        println!("wins      {} to {}", self.wins[0], self.wins[1]);
        println!(
            "minutes   {least:.1} to {most:.1}; 10% {low:.1}, median {median:.1}, 90% {high:.1}"
        );
        println!("entities  {} on average", self.entities / self.ticks);
        println!(
            "a minute  {kills:.2} deaths, {casts:.1} casts, {displacements:.1} displacements of a hero"
        );
        println!("a tick    {rules:.1} µs of rules, {bots:.1} µs of bots");
    }
}

fn load(folder: &str) -> Result<Journey, Box<dyn Error>> {
    let [tuning, small, large] =
        [Source::TUNING, Source::ONE_LANE, Source::THREE_LANES].map(|file| {
            let path = format!("{folder}/{}", file.name);
            match std::fs::read_to_string(&path) {
                Ok(text) => Ok((path, text)),
                Err(error) => Err(format!("{path}: {error}")),
            }
        });
    let files = [tuning?, small?, large?];
    let [tuning, small, large] = files.each_ref().map(|(name, text)| Source { name, text });
    Ok(Journey::from_sources(tuning, small, large)?)
}

fn run() -> Result<(), Box<dyn Error>> {
    const USAGE: &str =
        "give CONTENT_FOLDER SEATS MATCHES TICK_MS, such as: games/journey/content 6 20 16";
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [folder, seats, matches, tick_ms] = &words[..] else { return Err(USAGE.into()) };
    let (Ok(seats), Ok(matches @ 1..=u64::MAX), Ok(tick_ms)) =
        (seats.parse(), matches.parse(), tick_ms.parse())
    else {
        return Err(USAGE.into());
    };
    let setup = Setup::new(seats)?.with_tick_ms(tick_ms)?;
    let (game, mut totals) = (Arc::new(load(folder)?), Totals::default());
    (0..matches).for_each(|seed| totals.play(&game, setup.with_seed(seed)));
    println!("content   {:016x}", game.content_hash());
    totals.print(setup.seats());
    Ok(())
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("balance: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

//! Plays seeded bot matches and reports on their balance, for whoever changes the content.
//!
//! `cargo run --release -p journey-rules --example balance -- CONTENT_FOLDER MODE SEATS SEEDS`

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it measures the rules")]

mod watch;

use std::{error::Error, fs, ops::Range, path::Path, process::ExitCode, sync::Arc};

use journey_rules::{EventKind, Journey};
use midlane::{
    content::Files,
    world::{Frame, Game, Seat, Setup, Simulation, Tally},
};

use crate::watch::Watch;

#[derive(Default)]
struct Totals {
    wins: [u32; 2],
    minutes: Vec<f64>,
    faults: u32,
    ticks: u64,
    entities: u64,
    /// Of heroes, summed over the matches: the level and the items at the end, and then counts.
    levels: u64,
    items: u64,
    deaths: u64,
    recalls: u64,
    casts: u64,
    displacements: u64,
    stick_moves: u64,
    bosses: u64,
}

impl Totals {
    fn play(&mut self, game: &Arc<Journey>, setup: Setup) {
        let mut simulation = Simulation::<Journey>::new(game.clone(), setup);
        let (mut frame, mut watch) = (Frame::new(setup.seats()), Some(Watch::default()));
        let winner = loop {
            for seat in frame.seats() {
                let before = std::mem::replace(&mut frame[seat].input, simulation.bot(seat));
                self.stick_moves +=
                    u64::from(before.intent.stick != frame[seat].input.intent.stick);
            }
            simulation.advance(&frame);
            self.count(&simulation);
            if let Some(Err(fault)) = watch.as_mut().map(|watch| watch.check(&simulation, &frame)) {
                println!("{fault}");
                (watch, self.faults) = (None, self.faults + 1);
            }
            if let Some(winner) = simulation.world().score.winner() {
                break winner;
            }
        };
        self.wins[usize::from(winner.0)] += 1;
        let minutes = f64::from(simulation.tick().0) * f64::from(setup.tick_ms()) / 60e3;
        println!("seed {}: team {} won after {minutes:.1} minutes", setup.seed(), winner.0);
        self.minutes.push(minutes);
        for (seat, (_, career)) in (0..).map(Seat).zip(simulation.world().careers.iter()) {
            self.levels += u64::from(simulation.world().line(seat).level);
            self.items += career.items.iter().filter(|item| !item.is_none()).count() as u64;
        }
    }

    fn count(&mut self, simulation: &Simulation<Journey>) {
        self.ticks += 1;
        self.entities += simulation.world().entities.len() as u64;
        for each in simulation.events() {
            match (each.event.kind, simulation.game().tally(&each.event)) {
                (EventKind::Slain, _) => self.deaths += 1,
                (EventKind::Recalled, _) => self.recalls += 1,
                (EventKind::BossSlain, _) => self.bosses += 1,
                (_, Some(Tally::Cast)) => self.casts += 1,
                (_, Some(Tally::Displacement)) => self.displacements += 1,
                _ => {}
            }
        }
    }

    fn print(mut self, seats: u8) {
        self.minutes.sort_by(f64::total_cmp);
        let [least, low, median, high, most] = [0, 10, 50, 90, 100]
            .map(|percent| self.minutes[(self.minutes.len() - 1) * percent / 100]);
        let (matches, seats) = (self.minutes.len() as f64, f64::from(seats));
        let hero_minutes = self.minutes.iter().sum::<f64>() * seats;
        let [deaths, recalls, casts, displacements, stick_moves] =
            [self.deaths, self.recalls, self.casts, self.displacements, self.stick_moves]
                .map(|count| count as f64 / hero_minutes);
        let [level, items] = [self.levels, self.items].map(|sum| sum as f64 / matches / seats);
        println!("wins      {} to {}", self.wins[0], self.wins[1]);
        println!(
            "minutes   {least:.1} to {most:.1}; 10% {low:.1}, median {median:.1}, 90% {high:.1}"
        );
        println!("stuck     a unit in {} matches", self.faults);
        println!("entities  {} on average", self.entities / self.ticks);
        println!("bosses    {:.2} slain a match", self.bosses as f64 / matches);
        println!("a hero    ends at level {level:.1} with {items:.1} items");
        println!(
            "a minute  {deaths:.2} deaths, {recalls:.2} recalls, {casts:.1} casts, \
             {displacements:.1} displacements and {stick_moves:.0} moves of the stick, of a hero"
        );
    }
}

fn read(root: &Path, folder: &Path, files: &mut Files) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            read(root, &path, files)?;
        } else if path.extension().is_some_and(|end| end == "toml" || end == "rhai") {
            files.insert(&path.strip_prefix(root)?.to_string_lossy(), fs::read(&path)?)?;
        }
    }
    Ok(())
}

fn run() -> Result<bool, Box<dyn Error>> {
    const USAGE: &str =
        "give CONTENT_FOLDER MODE SEATS SEEDS, such as: games/journey/content 3v3 6 0..20";
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [folder, mode, seats, seeds] = &words[..] else { return Err(USAGE.into()) };
    let range = |(first, end): (&str, &str)| Some(first.parse().ok()?..end.parse().ok()?);
    let seeds: Option<Range<u64>> = seeds.split_once("..").and_then(range);
    let (Ok(seats), Some(seeds)) = (seats.parse(), seeds.filter(|seeds| !seeds.is_empty())) else {
        return Err(USAGE.into());
    };
    let mut files = Files::new();
    read(folder.as_ref(), folder.as_ref(), &mut files)?;
    let (game, mut totals) = (Arc::new(Journey::load(files)?), Totals::default());
    let modes = game.modes();
    let unknown =
        || midlane::content::Error::unknown("mode", mode, modes.iter().map(|it| it.name()));
    let setup = modes.iter().find(|it| it.name() == mode).ok_or_else(unknown)?.setup(seats)?;
    seeds.for_each(|seed| totals.play(&game, setup.with_seed(seed)));
    println!("content   {:016x}", game.content_hash());
    let is_sound = totals.faults == 0;
    totals.print(setup.seats());
    Ok(is_sound)
}

fn main() -> ExitCode {
    match run() {
        Ok(is_sound) => ExitCode::from(u8::from(!is_sound)),
        Err(error) => {
            eprintln!("balance: {error}");
            ExitCode::from(2)
        }
    }
}

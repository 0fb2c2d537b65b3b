//! What one hit costs: finding its target, running its handler, and landing its effects. The peer
//! runs the same script with Rhai's optimiser off, and looks each constant up as it goes.

#![forbid(unsafe_code)]

use harness::{Race, Report, Unit};
use midlane_combat::{Codex, Intent, Slot, dojo::Dojo};
use midlane_content::Files;
use midlane_math::Vec2;
use midlane_world::{Frame, Seat, Setup, Simulation, Team};

const TARGETS: usize = 30;

const HERO: &str = "stats = { health = 100, power = 40 }
    abilities = [{ name = 'nova', shape = 'circle', radius_m = 9, cooldown_ms = 0, recovery_ms = 0 }]
    numbers = { base = 60, share = 0.6, seconds = 1.5, pulses = 4 }";

/// Each heals, so that its targets last.
const CASES: [(&str, &str); 3] = [
    ("empty", ""),
    ("typical", r#"heal(target, BASE + me.power * SHARE); apply(target, "slow", SECONDS * 1000);"#),
    (
        "formula",
        "let bonus = if PULSES > 1 { SHARE / PULSES } else { SHARE };
         heal(target, BASE * SECONDS / PULSES + me.power * (bonus + SHARE * 0.25));",
    ),
];

fn main() {
    let mut report = Report::from_args();
    for (case, body) in CASES {
        let mut files = Files::new();
        files.insert("units.toml", "units.pawn.stats.health = 100").unwrap();
        files.insert("heroes/mage.toml", HERO).unwrap();
        files.insert("heroes/mage.rhai", format!("fn nova_hit(me, target) {{ {body} }}")).unwrap();
        let dojo = Dojo::new(&files).unwrap().with_hero("mage", Vec2::ZERO);
        let dojo = (0..TARGETS).fold(dojo, |dojo, _| dojo.with_unit("pawn", Team(1), Vec2::X));
        let unfolded = dojo.clone().with_codex(Codex::load_unfolded(&files).unwrap());
        let race = Race::new(case, Unit::Nanoseconds, casting(dojo));
        report.race(race.peer("unfolded", casting(unfolded)).per(TARGETS));
    }
    report.print();
}

/// A tick in which the hero hits every target.
fn casting(dojo: Dojo) -> impl FnMut() {
    let mut game = Simulation::<Dojo>::new(dojo, Setup::new(1).unwrap());
    let mut frame = Frame::new(1);
    frame[Seat(0)].input = Intent { cast: Slot::First, ..Intent::default() };
    game.advance(&frame);
    assert_eq!(game.game().codex().failures(), []);
    move || {
        game.advance(&frame);
        assert_eq!(game.events().len(), 1, "he casts on every tick");
    }
}

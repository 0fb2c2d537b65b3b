//! Every sound and the music, synthesised: plucked silk strings, bronze, wood and wind.

use core::f32::consts::TAU;

use midlane::client::{CosmeticRng, Sound};

/// The pentatonic scale on D, from the D below middle C.
fn note_hz(step: u8) -> f32 {
    let semitones = 12 * (step / 5) + [0, 2, 4, 7, 9][usize::from(step % 5)];
    146.83 * (f32::from(semitones) / 12.0).exp2()
}

/// Rises in 4 ms, so that nothing clicks, and dies away at `rate_per_s`.
fn fade(t: f32, rate_per_s: f32) -> f32 {
    (t * 250.0).clamp(0.0, 1.0) * (-rate_per_s * t.max(0.0)).exp()
}

fn sine(hz: f32, t: f32) -> f32 {
    (TAU * hz * t).sin()
}

/// A string: its overtones die sooner than its note.
fn pluck(hz: f32, t: f32) -> f32 {
    let overtones = fade(t, 7.0) * (0.5 * sine(2.0 * hz, t) + 0.3 * sine(3.0 * hz, t));
    0.4 * (fade(t, 3.0) * sine(hz, t) + overtones)
}

/// Bronze: its overtones are out of tune.
fn bell(hz: f32, rate_per_s: f32, t: f32) -> f32 {
    let partial = |ratio: f32| sine(hz * ratio, t) * fade(t, rate_per_s * ratio.sqrt()) / ratio;
    0.4 * (partial(1.0) + partial(1.52) + partial(2.76) + partial(4.1))
}

/// A skin: its pitch drops as it settles.
fn drum(hz: f32, rate_per_s: f32, t: f32) -> f32 {
    fade(t, rate_per_s) * sine(hz, t + 0.03 * (1.0 - (-30.0 * t).exp()))
}

/// Noise, from a rumble at a `brightness` near 0 to a hiss at 1.
fn wind() -> impl FnMut(f32) -> f32 {
    let (mut dice, mut level) = (CosmeticRng::new(7), 0.0);
    move |brightness| {
        level += (dice.between(-1.0, 1.0) - level) * brightness;
        level * 0.5 / brightness.sqrt().max(0.15)
    }
}

/// Ends in silence and stays within range, whatever `wave` does.
fn sound(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Sound {
    Sound::synthesise(seconds, move |t| wave(t).tanh() * ((seconds - t) * 20.0).min(1.0))
}

fn gust(seconds: f32, [first, last]: [f32; 2]) -> Sound {
    let mut wind = wind();
    sound(seconds, move |t| {
        let share = t / seconds;
        wind(first + (last - first) * share) * 4.0 * share * (1.0 - share).powi(2) * 1.5
    })
}

fn tune(steps: &'static [u8], beat_s: f32) -> Sound {
    let start = move |index: usize| index as f32 * beat_s;
    sound(start(steps.len()) + 0.7, move |t| {
        let begun = steps.iter().enumerate().filter(|&(index, _)| t >= start(index));
        begun.map(|(index, &step)| pluck(note_hz(step), t - start(index))).sum()
    })
}

/// What something sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Click,
    Swing,
    Shot,
    Hit,
    Dash,
    Slam,
    Fire,
    Ice,
    Sand,
    Chime,
    Coin,
    LevelUp,
    Gong,
    Crumble,
    Victory,
    Defeat,
}

impl Cue {
    pub(crate) fn synthesise(self) -> Sound {
        let mut wind = wind();
        match self {
            Self::Click => sound(0.08, |t| 0.4 * drum(620.0, 55.0, t)),
            Self::Swing => gust(0.2, [0.25, 0.04]),
            Self::Dash => gust(0.45, [0.02, 0.3]),
            Self::Sand => gust(0.6, [0.6, 0.15]),
            Self::Shot => sound(0.22, |t| 0.35 * fade(t, 18.0) * sine(900.0 - 1400.0 * t, t)),
            Self::Hit => sound(0.16, |t| 0.6 * drum(170.0, 28.0, t) + wind(0.4) * fade(t, 55.0)),
            Self::Slam => sound(0.6, |t| drum(62.0, 7.0, t) + wind(0.05) * fade(t, 9.0)),
            Self::Fire => sound(0.6, |t| {
                wind(0.07) * fade(t, 3.5) * (1.2 + 0.5 * sine(23.0, t)) * (t * 14.0).min(1.0)
            }),
            Self::Ice => sound(0.45, |t| {
                0.4 * (bell(1760.0, 11.0, t) + bell(2350.0, 12.0, t - 0.05))
                    + 0.4 * wind(0.9) * fade(t, 25.0)
            }),
            Self::Chime => sound(0.9, |t| 0.7 * bell(note_hz(10), 4.0, t)),
            Self::Coin => sound(0.35, |t| {
                0.3 * (bell(note_hz(18), 16.0, t) + bell(note_hz(20), 11.0, t - 0.07))
            }),
            Self::Gong => sound(1.6, |t| bell(110.0, 1.8, t) + 0.5 * bell(233.0, 2.5, t)),
            Self::Crumble => sound(1.3, |t| {
                drum(48.0, 4.0, t) + 1.5 * wind(0.03) * fade(t, 2.5) * (1.0 + sine(11.0, t * t))
            }),
            Self::LevelUp => tune(&[8, 10, 12, 13], 0.07),
            Self::Victory => tune(&[5, 7, 8, 10, 8, 10, 12, 15], 0.14),
            Self::Defeat => tune(&[9, 8, 7, 6, 4], 0.3),
        }
    }
}

/// Each sound is made when it is first heard, so that the game starts at once.
#[derive(Default)]
pub(crate) struct Sounds {
    made: Vec<(Cue, Sound)>,
    music: Option<Sound>,
}

impl Sounds {
    pub(crate) fn get(&mut self, cue: Cue) -> &Sound {
        let known = self.made.iter().position(|(made, _)| *made == cue);
        let index = known.unwrap_or_else(|| {
            self.made.push((cue, cue.synthesise()));
            self.made.len() - 1
        });
        &self.made[index].1
    }

    pub(crate) fn music(&mut self) -> &Sound {
        self.music.get_or_insert_with(music)
    }
}

/// A slow air over a drone. A note's tail wraps round to the start, so the loop has no seam.
fn music() -> Sound {
    const BEAT_S: f32 = 0.42;
    const REST: u8 = 0;
    const AIR: [u8; 64] = [
        7, 0, 8, 9, 10, 0, 0, 9, 8, 0, 9, 7, 6, 0, 0, 0, 5, 0, 6, 7, 9, 0, 8, 7, 6, 0, 7, 5, 4, 0,
        0, 0, 9, 0, 10, 11, 12, 0, 11, 10, 9, 0, 10, 8, 7, 0, 0, 8, 9, 0, 8, 7, 6, 0, 7, 6, 4, 0,
        6, 0, 5, 0, 0, 0,
    ];
    const BASS: [u8; 8] = [0, 1, 0, 4, 4, 2, 1, 0];
    let rate = Sound::RATE_HZ as f32;
    let beat = (BEAT_S * rate) as usize;
    let string = |step| (0..beat * 4).map(|at| pluck(note_hz(step), at as f32 / rate)).collect();
    let strings: Vec<Vec<f32>> = (0..=12).map(string).collect();
    let mut samples = vec![0.0; AIR.len() * beat];
    let air = AIR.into_iter().enumerate().filter(|&(_, step)| step != REST);
    let bass = (0..AIR.len()).step_by(4).map(|at| (at, BASS[at / 8]));
    for (at, step) in air.chain(bass) {
        for (offset, sample) in strings[usize::from(step)].iter().enumerate() {
            samples[(at * beat + offset) % (AIR.len() * beat)] += 0.5 * sample;
        }
    }
    Sound::from_samples(Sound::RATE_HZ, samples)
}

//! The system's sound device, through kira. `page.rs` and `silence.rs` have the same items.

use core::time::Duration;

use kira::backend::{Backend, DefaultBackend};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, Decibels, Frame, Panning, PlaybackRate, Tween};

use super::Sound;
use super::clip::Samples;

pub(super) struct Output<B: Backend = DefaultBackend>(AudioManager<B>);

pub(super) type Buffer = StaticSoundData;

pub(super) struct Voice(StaticSoundHandle);

impl Output {
    pub(super) fn open() -> Option<Self> {
        AudioManager::new(Default::default()).ok().map(Self)
    }
}

impl<B: Backend> Output<B> {
    pub(super) fn load(&self, samples: &Samples) -> Option<Buffer> {
        let frames = samples.values.iter().copied().map(Frame::from_mono).collect();
        Some(Buffer {
            sample_rate: samples.rate_hz,
            frames,
            settings: Default::default(),
            slice: None,
        })
    }

    /// A sound beyond the mixer's 128 voices is dropped.
    pub(super) fn play(
        &mut self,
        buffer: &Buffer,
        sound: &Sound,
        gain: f32,
        looping: bool,
    ) -> Option<Voice> {
        let data = buffer.volume(decibels(gain)).panning(Panning(sound.pan));
        let data = data.playback_rate(PlaybackRate(sound.pitch.into()));
        self.0.play(if looping { data.loop_region(..) } else { data }).ok().map(Voice)
    }
}

impl Voice {
    pub(super) fn set_gain(&mut self, gain: f32) {
        self.0.set_volume(decibels(gain), Tween::default());
    }

    pub(super) fn stop(mut self) {
        self.0.stop(Tween { duration: Duration::from_millis(300), ..Tween::default() });
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

#[cfg(test)]
mod tests {
    use kira::backend::Renderer;

    use super::*;

    /// Stands where the sound card does, and lets the test pull what it would play.
    struct Ear(Option<Renderer>);

    impl Backend for Ear {
        type Settings = ();
        type Error = ();

        fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
            Ok((Self(None), Sound::RATE_HZ))
        }

        fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
            self.0 = Some(renderer);
            Ok(())
        }
    }

    /// The left and right channels, a tenth of a second after it starts.
    fn heard(sound: &Sound, gain: f32, looping: bool) -> [f32; 2] {
        let mut output = Output::<Ear>(AudioManager::new(Default::default()).unwrap());
        let buffer = output.load(&sound.samples).unwrap();
        output.play(&buffer, sound, gain, looping).unwrap();
        let renderer = output.0.backend_mut().0.as_mut().unwrap();
        let mut played = vec![0.0; Sound::RATE_HZ as usize / 10 * 2];
        renderer.on_start_processing();
        renderer.process(&mut played, 2);
        played.last_chunk().unwrap().map(|value| (value * 100.0).round() / 100.0)
    }

    #[test]
    fn volume_pan_pitch_and_looping_reach_the_ear() {
        let hum = Sound::synthesise(0.15, |_| 0.5);
        assert_eq!(heard(&hum, 0.5, false), [0.25, 0.25]);
        assert_eq!(heard(&hum.pan(-1.0), 1.0, false), [0.71, 0.0]);
        assert_eq!(heard(&hum.pitch(2.0), 1.0, false), [0.0, 0.0]);
        assert_eq!(heard(&hum.pitch(2.0), 1.0, true), [0.5, 0.5]);
    }
}

//! Sound: clips in memory, and the device that plays them.

mod clip;
#[cfg_attr(target_arch = "wasm32", path = "page.rs")]
#[cfg_attr(all(not(target_arch = "wasm32"), feature = "sound"), path = "device.rs")]
#[cfg_attr(all(not(target_arch = "wasm32"), not(feature = "sound")), path = "silence.rs")]
pub(crate) mod output;

use std::sync::{Arc, Weak};

use clip::Samples;
pub use clip::{Sound, SoundError};
use output::{Buffer, Output, Voice};

/// More sounds than this in one frame are dropped: they would only be loud.
const MAX_STARTS_PER_FRAME: u32 = 12;

/// Plays sounds. Where there is no device it is silent, and so is a page until its first touch.
pub struct Speaker {
    output: Option<Output>,
    may_open: bool,
    /// The device's copy of each sound that has been played and still exists.
    buffers: Vec<(Weak<Samples>, Buffer)>,
    music: Option<(Sound, Option<Voice>)>,
    volume: f32,
    music_volume: f32,
    is_hidden: bool,
    starts: u32,
}

impl Speaker {
    /// Plays a sound once, over whatever is playing.
    pub fn play(&mut self, sound: &Sound) {
        let gain = self.gain() * sound.volume;
        if gain > 0.0 && self.starts < MAX_STARTS_PER_FRAME {
            self.starts += 1;
            self.start(sound, gain, false);
        }
    }

    /// Loops a sound in place of the one before. Giving the same again changes nothing.
    pub fn set_music(&mut self, music: Option<&Sound>) {
        let playing = self.music.as_ref().map(|(sound, _)| Arc::as_ptr(&sound.samples));
        if playing != music.map(|sound| Arc::as_ptr(&sound.samples)) {
            let old = core::mem::replace(&mut self.music, music.map(|sound| (sound.clone(), None)));
            if let Some((_, Some(voice))) = old {
                voice.stop();
            }
        }
    }

    /// Sets the volume of everything, from 0 to 1. Default 1.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = clip::within(volume, 0.0, 1.0);
        self.tune_music();
    }

    /// Sets the music's share of that, from 0 to 1. Default 1.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.music_volume = clip::within(volume, 0.0, 1.0);
        self.tune_music();
    }

    /// The device is opened for the first sound, and never unless `audible`.
    pub(crate) fn new(audible: bool) -> Self {
        Self {
            output: None,
            may_open: audible,
            buffers: Vec::new(),
            music: None,
            volume: 1.0,
            music_volume: 1.0,
            is_hidden: false,
            starts: 0,
        }
    }

    pub(crate) fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
        self.tune_music();
    }

    pub(crate) fn end_frame(&mut self) {
        self.starts = 0;
        self.buffers.retain(|(samples, _)| samples.strong_count() > 0);
        if let Some((sound, None)) = &self.music {
            let sound = sound.clone();
            let voice = self.start(&sound, self.gain() * self.music_volume * sound.volume, true);
            self.music = Some((sound, voice));
        }
    }

    fn gain(&self) -> f32 {
        if self.is_hidden { 0.0 } else { self.volume }
    }

    fn tune_music(&mut self) {
        let gain = self.gain() * self.music_volume;
        if let Some((sound, Some(voice))) = &mut self.music {
            voice.set_gain(gain * sound.volume);
        }
    }

    fn start(&mut self, sound: &Sound, gain: f32, looping: bool) -> Option<Voice> {
        if self.output.is_none() && self.may_open {
            self.output = Output::open();
            // A missing device stays missing, but a page may be touched at any time.
            self.may_open = cfg!(target_arch = "wasm32");
        }
        let (output, samples) = (self.output.as_mut()?, Arc::downgrade(&sound.samples));
        let buffer = match self.buffers.iter().position(|(known, _)| known.ptr_eq(&samples)) {
            Some(index) => &self.buffers[index].1,
            None => &self.buffers.push_mut((samples, output.load(&sound.samples)?)).1,
        };
        output.play(buffer, sound, gain, looping)
    }
}

impl core::fmt::Debug for Speaker {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Speaker").field("volume", &self.volume).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_13th_sound_in_a_frame_is_not_started() {
        let (mut speaker, sound) = (Speaker::new(false), Sound::from_samples(8000, vec![0.5]));
        (0..13).for_each(|_| speaker.play(&sound));
        assert_eq!(speaker.starts, 12);
        speaker.end_frame();
        speaker.play(&sound);
        assert_eq!(speaker.starts, 1);
    }
}

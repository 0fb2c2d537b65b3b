use std::sync::Arc;

/// Why bytes are no sound.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a playable WAV file: {0}")]
pub struct SoundError(&'static str);

#[derive(PartialEq)]
pub(super) struct Samples {
    pub(super) rate_hz: u32,
    /// At least one.
    pub(super) values: Vec<f32>,
}

/// A mono clip, and how to play it. Cheap to clone: the samples are shared.
///
/// ```
/// # use midlane_client::Sound;
/// let ping = Sound::synthesise(0.3, |t| (t * 880.0 * std::f32::consts::TAU).sin() * (-12.0 * t).exp());
/// let far_left = ping.volume(0.4).pan(-0.8);
/// ```
#[derive(Clone, PartialEq)]
pub struct Sound {
    pub(super) samples: Arc<Samples>,
    pub(super) volume: f32,
    pub(super) pan: f32,
    pub(super) pitch: f32,
}

impl Sound {
    /// The sample rate of a [synthesised](Self::synthesise) sound.
    pub const RATE_HZ: u32 = 22_050;

    /// Asks `wave` for the value, from -1 to 1, at each instant in turn, in seconds.
    pub fn synthesise(length_s: f32, wave: impl FnMut(f32) -> f32) -> Self {
        let rate = Self::RATE_HZ as f32;
        let instants = (0..(length_s * rate) as u32).map(|sample| sample as f32 / rate);
        Self::from_samples(Self::RATE_HZ, instants.map(wave).collect())
    }

    /// Takes values from -1 to 1; louder ones are clipped. Rates run from 8 to 96 kHz.
    pub fn from_samples(rate_hz: u32, mut values: Vec<f32>) -> Self {
        values.iter_mut().for_each(|value| *value = within(*value, -1.0, 1.0));
        values.resize(values.len().max(1), 0.0);
        let samples = Arc::new(Samples { rate_hz: rate_hz.clamp(8_000, 96_000), values });
        Self { samples, volume: 1.0, pan: 0.0, pitch: 1.0 }
    }

    /// Reads an uncompressed WAV file, and mixes its channels into one.
    ///
    /// # Errors
    /// If it is none, or is damaged.
    pub fn from_wav(bytes: &[u8]) -> Result<Self, SoundError> {
        const DAMAGED: SoundError = SoundError("it is cut short or damaged");
        let mut wav = hound::WavReader::new(bytes).map_err(|error| match error {
            hound::Error::Unsupported => SoundError("it is compressed; save it as PCM"),
            _ => SoundError("it has no valid header"),
        })?;
        let format = wav.spec();
        if !(8_000..=96_000).contains(&format.sample_rate) {
            return Err(SoundError("its sample rate is not from 8 to 96 kHz"));
        }
        let values: Result<Vec<f32>, _> = match format.sample_format {
            hound::SampleFormat::Float => wav.samples().collect(),
            hound::SampleFormat::Int => {
                let greatest = (f32::from(format.bits_per_sample) - 1.0).exp2();
                wav.samples::<i32>()
                    .map(|value| value.map(|value| value as f32 / greatest))
                    .collect()
            }
        };
        let values = values.map_err(|_| DAMAGED)?;
        let mix = |instant: &[f32]| instant.iter().sum::<f32>() / instant.len() as f32;
        Ok(Self::from_samples(
            format.sample_rate,
            values.chunks(format.channels.into()).map(mix).collect(),
        ))
    }

    /// The same clip at this volume, from 0 to 1.
    #[must_use]
    pub fn volume(&self, volume: f32) -> Self {
        Self { volume: within(volume, 0.0, 1.0), ..self.clone() }
    }

    /// The same clip between the left ear (-1) and the right (1).
    #[must_use]
    pub fn pan(&self, pan: f32) -> Self {
        Self { pan: within(pan, -1.0, 1.0), ..self.clone() }
    }

    /// The same clip this many times as fast and high, from 1/8 to 8.
    #[must_use]
    pub fn pitch(&self, pitch: f32) -> Self {
        Self { pitch: within(pitch, 0.125, 8.0), ..self.clone() }
    }

    /// How long it plays, in seconds.
    pub fn length_s(&self) -> f32 {
        self.samples.values.len() as f32 / self.samples.rate_hz as f32 / self.pitch
    }
}

/// What is not a number counts as zero: a browser throws on it, and a mixer goes silent for good.
pub(super) fn within(value: f32, low: f32, high: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value }.clamp(low, high)
}

impl core::fmt::Debug for Sound {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Sound({:.2} s)", self.length_s())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stereo_wav() -> Vec<u8> {
        let mut bytes = b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0".to_vec();
        bytes.extend([44_100_u32, 4 * 44_100].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(b"\x04\0\x10\0data\x08\0\0\0");
        bytes.extend([16_384, 0, i16::MIN, i16::MIN].into_iter().flat_map(i16::to_le_bytes));
        bytes
    }

    #[test]
    fn a_stereo_file_is_mixed_down_and_a_cut_one_is_refused() {
        let wav = stereo_wav();
        assert!(Sound::from_wav(&wav) == Ok(Sound::from_samples(44_100, vec![0.25, -1.0])));
        assert!((0..wav.len()).all(|length| Sound::from_wav(&wav[..length]).is_err()));
    }

    #[test]
    fn a_wave_that_is_too_loud_or_no_number_cannot_reach_the_device() {
        let sound = Sound::from_samples(1, vec![f32::NAN, 7.0]).pan(f32::NAN).pitch(-1.0);
        assert_eq!(
            (&sound.samples.values[..], sound.pan, sound.pitch),
            (&[0.0, 1.0][..], 0.0, 0.125)
        );
    }
}

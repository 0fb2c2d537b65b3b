//! Web Audio, which mixes on a thread of the browser's, so that a slow frame does not crackle.

use core::cell::RefCell;

use web_sys::{AudioBuffer, AudioBufferSourceNode, AudioContext, AudioContextState, GainNode};

use super::Sound;
use super::clip::Samples;

thread_local! {
    static CONTEXT: RefCell<Option<AudioContext>> = const { RefCell::new(None) };
}

/// Call it within every touch, click and key press. A browser lets sound start only there, and a
/// phone stops it again for a call.
pub(crate) fn unlock() {
    CONTEXT.with_borrow_mut(|context| {
        *context = context.take().or_else(|| AudioContext::new().ok());
        if let Some(context) =
            context.as_ref().filter(|it| it.state() != AudioContextState::Running)
        {
            drop(context.resume());
        }
    });
}

pub(super) struct Output(AudioContext);

pub(super) type Buffer = AudioBuffer;

pub(super) struct Voice(AudioBufferSourceNode, GainNode);

impl Output {
    pub(super) fn open() -> Option<Self> {
        CONTEXT.with_borrow(Clone::clone).map(Self)
    }

    pub(super) fn load(&self, samples: &Samples) -> Option<Buffer> {
        let buffer =
            self.0.create_buffer(1, samples.values.len() as u32, samples.rate_hz as f32).ok()?;
        buffer.copy_to_channel(&samples.values, 0).ok().map(|()| buffer)
    }

    /// While the context is stopped, sounds would pile up and all start with it.
    pub(super) fn play(
        &mut self,
        buffer: &Buffer,
        sound: &Sound,
        gain: f32,
        looping: bool,
    ) -> Option<Voice> {
        let context =
            Some(&self.0).filter(|context| context.state() == AudioContextState::Running)?;
        let (source, panner) =
            (context.create_buffer_source().ok()?, context.create_stereo_panner().ok()?);
        source.set_buffer(Some(buffer));
        source.set_loop(looping);
        source.playback_rate().set_value(sound.pitch);
        panner.pan().set_value(sound.pan);
        let mut voice = Voice(source, context.create_gain().ok()?);
        voice.set_gain(gain);
        for (from, to) in
            [(&**voice.0, &*voice.1), (&*voice.1, &*panner), (&*panner, &*context.destination())]
        {
            from.connect_with_audio_node(to).ok()?;
        }
        voice.0.start().ok().map(|()| voice)
    }
}

impl Voice {
    /// The panner shares the power between two ears; this gives it back, as natively.
    pub(super) fn set_gain(&mut self, gain: f32) {
        self.1.gain().set_value(gain * core::f32::consts::SQRT_2);
    }

    pub(super) fn stop(self) {
        drop(web_sys::AudioScheduledSourceNode::stop(&self.0));
    }
}

//! A native build without the `sound` feature, which never finds a device.

use super::Sound;
use super::clip::Samples;

pub(super) enum Output {}

pub(super) enum Buffer {}

pub(super) enum Voice {}

impl Output {
    pub(super) fn open() -> Option<Self> {
        None
    }

    pub(super) fn load(&self, _: &Samples) -> Option<Buffer> {
        match *self {}
    }

    pub(super) fn play(&mut self, _: &Buffer, _: &Sound, _: f32, _: bool) -> Option<Voice> {
        match *self {}
    }
}

impl Voice {
    pub(super) fn set_gain(&mut self, _: f32) {
        match *self {}
    }

    pub(super) fn stop(self) {
        match self {}
    }
}

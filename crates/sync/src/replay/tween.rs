//! The picture between two worlds that are both known.

use midlane_math::Fx;
use midlane_world::{Slots, World, internal::Blender};

use crate::SessionOptions;

pub(crate) struct Tween<W> {
    picture: W,
    blender: Blender<W>,
    offset: Vec<i32>,
}

impl<W: World> Tween<W> {
    pub(crate) fn new(slots: Slots) -> Self {
        let blender = Blender::default();
        Self { picture: W::new(slots), offset: vec![0; blender.width()], blender }
    }

    /// `from`, with each entity moved `share` of its way to `to`, unless that is a jump.
    pub(crate) fn between(&mut self, from: &W, to: &W, share: Fx) -> &W {
        let jump_m = SessionOptions::default().jump_m;
        self.picture.copy_from(from);
        for slot in from.entities().iter().map(|entity| entity.slot()) {
            if self.blender.measure(from, to, slot, &mut self.offset) <= jump_m {
                self.blender.shift(&mut self.picture, slot, &self.offset, share.min(Fx::ONE));
            }
        }
        &self.picture
    }
}

use bytemuck::{Pod, Zeroable};

/// An sRGB colour with opacity, eight bits a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color([u8; 4]);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Nothing at all.
    pub const CLEAR: Self = Self([0; 4]);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// The same colour with its opacity multiplied by `share`, from 0 to 1.
    #[must_use]
    pub const fn alpha(self, share: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (alpha as f32 * share + 0.5) as u8])
    }

    /// The colour `share` of the way to `other`, from 0 to 1.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(core::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    /// Darker for a `factor` below 1, lighter above.
    #[must_use]
    pub fn shade(self, factor: f32) -> Self {
        let [red, green, blue, _] = self.0.map(|channel| (f32::from(channel) * factor) as u8);
        Self([red, green, blue, self.0[3]])
    }

    /// Red, green, blue and opacity.
    pub const fn to_bytes(self) -> [u8; 4] {
        self.0
    }

    /// From red, green, blue and opacity.
    pub const fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes)
    }

    pub(crate) fn opaque(self) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, u8::MAX])
    }

    pub(crate) fn premultiplied(self) -> Self {
        Self::CLEAR.mix(self.opaque(), f32::from(self.0[3]) / 255.0)
    }

    pub(crate) fn from_unit(channels: glam::Vec4) -> Self {
        Self((channels * 255.0 + 0.5).to_array().map(|channel| channel as u8))
    }

    pub(crate) fn to_unit(self) -> glam::Vec4 {
        glam::Vec4::from(self.0.map(f32::from)) / 255.0
    }
}

use std::sync::Arc;

use glam::{Quat, Vec4, Vec4Swizzles};

use super::skeleton::Local;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Curve {
    Step,
    Linear,
    /// Each key has three values: its slope before, itself, and its slope after.
    Cubic,
}

/// The keys of one property of one joint. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub(super) joint: u8,
    pub(super) property: Property,
    pub(super) curve: Curve,
    pub(super) times_s: Arc<[f32]>,
    pub(super) values: Vec<Vec4>,
}

/// An animation of a [`Model`](crate::Model)'s skeleton. A [`Pose`](crate::Pose) plays it.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(super) name: String,
    pub(super) channels: Vec<Channel>,
}

impl Clip {
    /// Its name in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key.
    pub fn duration_s(&self) -> f32 {
        let ends = self.channels.iter().filter_map(|channel| channel.times_s.last());
        ends.copied().fold(0.0, f32::max)
    }

    pub(super) fn apply(&self, locals: &mut [Local], time_s: f32, weight: f32) {
        for channel in &self.channels {
            let Some(local) = locals.get_mut(usize::from(channel.joint)) else { continue };
            let value = channel.sample(time_s);
            match channel.property {
                Property::Translation => {
                    local.translation = local.translation.lerp(value.xyz(), weight);
                }
                Property::Rotation => local.rotation = local.rotation.lerp(rotation(value), weight),
                Property::Scale => local.scale = local.scale.lerp(value.xyz(), weight),
            }
        }
    }
}

pub(super) fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

impl Channel {
    fn sample(&self, time_s: f32) -> Vec4 {
        let passed = self.times_s.partition_point(|&key| key <= time_s);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times_s.len() - 1));
        let span = self.times_s[to] - self.times_s[from];
        let t = if span > 0.0 { (time_s - self.times_s[from]) / span } else { 0.0 };
        match self.curve {
            Curve::Step => self.values[from],
            Curve::Linear if self.property == Property::Rotation => {
                rotation(self.values[from]).slerp(rotation(self.values[to]), t).into()
            }
            Curve::Linear => self.values[from].lerp(self.values[to], t),
            Curve::Cubic => {
                let [start, leaving] = [1, 2].map(|part| self.values[3 * from + part]);
                let [arriving, end] = [0, 1].map(|part| self.values[3 * to + part]);
                let bend = (leaving * (1.0 - t) - arriving * t) * span * t * (1.0 - t);
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + bend
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(curve: Curve, values: &[f32]) -> [f32; 4] {
        let values = values.iter().copied().map(Vec4::splat).collect();
        let (property, times_s) = (Property::Translation, [1.0, 3.0].into());
        let channel = Channel { joint: 0, property, curve, times_s, values };
        [0.0, 1.5, 2.0, 9.0].map(|time_s| channel.sample(time_s).x)
    }

    #[test]
    fn each_curve_passes_between_its_keys_and_holds_still_beyond_them() {
        assert_eq!(samples(Curve::Step, &[1.0, 27.0]), [1.0, 1.0, 1.0, 27.0]);
        assert_eq!(samples(Curve::Linear, &[1.0, 27.0]), [1.0, 7.5, 14.0, 27.0]);
        // The keys and slopes of t³, which a cubic must give back.
        let cubic = [3.0, 1.0, 3.0, 27.0, 27.0, 27.0];
        assert_eq!(samples(Curve::Cubic, &cubic), [1.0, 3.375, 8.0, 27.0]);
    }
}

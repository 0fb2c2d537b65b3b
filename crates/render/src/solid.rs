use core::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::Color;

/// One flat-shaded piece of a [`Mesh`](crate::Mesh). Moves, turns and stretches apply in the order
/// they are written.
#[derive(Clone, Debug)]
pub struct Solid {
    /// Corners run anticlockwise, seen from outside. A triangle repeats one.
    pub(crate) faces: Vec<[Vec3; 4]>,
    pub(crate) transform: Affine3A,
    pub(crate) colors: [Color; 4],
    pub(crate) tinted: bool,
    pub(crate) glow: f32,
    pub(crate) joint: u8,
}

impl Solid {
    /// One face, with a colour at each corner. Corners run anticlockwise, seen from the front; a
    /// triangle repeats one.
    pub fn face(corners: [Vec3; 4], colors: [Color; 4]) -> Self {
        Self { colors, ..Self::of(vec![corners]) }
    }

    /// A box centred on the origin.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        let corner = core::f32::consts::FRAC_1_SQRT_2;
        let mut faces = Self::lathe(&[[corner, -0.5], [corner, 0.5]], 4).faces;
        let (top, bottom) =
            ([0, 1, 2, 3].map(|side| faces[side][3]), [3, 2, 1, 0].map(|side| faces[side][0]));
        faces.extend([top, bottom]);
        Self::of(faces).scaled(size)
    }

    /// A cylinder standing on the origin.
    pub fn cylinder(radius: f32, height: f32, sides: u32) -> Self {
        Self::lathe(&[[0.0, 0.0], [radius, 0.0], [radius, height], [0.0, height]], sides)
    }

    /// A cone standing on the origin.
    pub fn cone(radius: f32, height: f32, sides: u32) -> Self {
        Self::lathe(&[[0.0, 0.0], [radius, 0.0], [0.0, height]], sides)
    }

    /// A ball centred on the origin.
    pub fn ball(radius: f32, sides: u32) -> Self {
        let bands = (sides * 2 / 3).max(2);
        let ring = |band: u32| {
            let (sin, cos) = (PI * band as f32 / bands as f32).sin_cos();
            [if band.is_multiple_of(bands) { 0.0 } else { radius * sin }, -radius * cos]
        };
        Self::lathe(&(0..=bands).map(ring).collect::<Vec<_>>(), sides)
    }

    /// A six-sided rod between two points, with a radius at each.
    pub fn rod(from: impl Into<Vec3>, to: impl Into<Vec3>, radii: [f32; 2]) -> Self {
        let from = from.into();
        let (direction, length) = (to.into() - from).normalize_and_length();
        Self::lathe(&[[0.0, 0.0], [radii[0], 0.0], [radii[1], length], [0.0, length]], 6)
            .transformed(Affine3A::from_quat(Quat::from_rotation_arc(Vec3::Y, direction)))
            .at(from)
    }

    /// A profile of (radius, height) pairs, from the bottom up, swept around the y axis. A flat
    /// side faces +x.
    pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Self {
        let around = |side: u32| Vec2::from_angle(TAU * (side as f32 - 0.5) / sides as f32);
        let corner = |[radius, height]: [f32; 2], side: u32| {
            let ground = around(side % sides) * vec2(radius, -radius);
            vec3(ground.x, height, ground.y)
        };
        let band = |pair: &[[f32; 2]]| {
            let (low, high) = (pair[0], pair[1]);
            (0..sides).map(move |side| {
                [
                    corner(low, side),
                    corner(low, side + 1),
                    corner(high, side + 1),
                    corner(high, side),
                ]
            })
        };
        Self::of(profile.windows(2).flat_map(band).collect())
    }

    /// Moves it.
    #[must_use]
    pub fn at(self, offset: impl Into<Vec3>) -> Self {
        self.transformed(Affine3A::from_translation(offset.into()))
    }

    /// Turns it around an axis through the origin.
    #[must_use]
    pub fn turned(self, axis: Vec3, degrees: f32) -> Self {
        self.transformed(Affine3A::from_axis_angle(axis.normalize(), degrees.to_radians()))
    }

    /// Stretches it along the axes. A negative factor mirrors it.
    #[must_use]
    pub fn scaled(self, factors: impl Into<Vec3>) -> Self {
        self.transformed(Affine3A::from_scale(factors.into()))
    }

    /// Paints it. Default white.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { colors: [color; 4], ..self }
    }

    /// Multiplies its colour by each instance's [`tint`](crate::Placed::tint): for team colours.
    #[must_use]
    pub fn tinted(self) -> Self {
        Self { tinted: true, ..self }
    }

    /// Lets it shine by itself, from 0 (only lit) to 1 (never shaded).
    #[must_use]
    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Lets this joint of an instance's [pose](crate::Placed::pose) move it. Default 0.
    #[must_use]
    pub fn joint(self, joint: u8) -> Self {
        Self { joint, ..self }
    }

    fn transformed(self, transform: Affine3A) -> Self {
        Self { transform: transform * self.transform, ..self }
    }

    fn of(faces: Vec<[Vec3; 4]>) -> Self {
        let colors = [Color::WHITE; 4];
        Self { faces, transform: Affine3A::IDENTITY, colors, tinted: false, glow: 0.0, joint: 0 }
    }
}

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

/// A point of view, and the conversions between the world and the screen that it implies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    eye: Vec3,
    target: Vec3,
    /// The tangent of half the angle that the screen's shorter side spans.
    spread: f32,
    viewport: Vec2,
    /// The width and height that a side view keeps on the screen.
    side_view_m: Option<Vec2>,
}

impl Default for Camera {
    fn default() -> Self {
        Self::above(Vec3::ZERO, 30.0)
    }
}

impl Camera {
    /// Looks from `eye` at `target`, which must not be straight above or below it.
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, spread: 0.0, viewport: Vec2::ONE, side_view_m: None }
            .field_of_view(32.0)
    }

    /// Looks steeply down on `target` from `distance_m` away, with +x to the right of the screen
    /// and +z towards its bottom.
    pub fn above(target: Vec3, distance_m: f32) -> Self {
        Self::new(target + vec3(0.0, 0.79, 0.61) * distance_m, target)
    }

    /// Looks at the plane z = 0 from the front, with +x to the right and +y up: for a 2D game. The
    /// rectangle of `size_m` around `centre` just fits a screen of any shape.
    ///
    /// For this camera's conversions, and so for a window's controls, the *ground* is that plane,
    /// and a point of it is (x, y).
    pub fn side_on(centre: Vec2, size_m: Vec2) -> Self {
        let side_view_m = Some(size_m.max(Vec2::splat(0.01)));
        Self { side_view_m, ..Self::new(centre.extend(1.0), centre.extend(0.0)) }.fitted()
    }

    /// Sets the angle that the screen's shorter side spans. Default 32°.
    #[must_use]
    pub fn field_of_view(self, degrees: f32) -> Self {
        Self { spread: (degrees.to_radians() / 2.0).tan(), ..self }.fitted()
    }

    /// Where a point of the world is on the screen, unless it is behind the camera.
    pub fn project(&self, world: Vec3) -> Option<Vec2> {
        let [right, up, forward] = self.axes();
        let offset = world - self.eye;
        let depth = offset.dot(forward);
        let slope = vec2(offset.dot(right), -offset.dot(up)) / depth;
        (depth > 0.0).then(|| (slope / self.half_spread() + 1.0) * self.viewport / 2.0)
    }

    /// The point of the ground (y = 0) under a point of the screen. At or above the horizon, a far
    /// point in that direction.
    pub fn ground_at(&self, screen: Vec2) -> Vec2 {
        let [right, up, forward] = self.axes();
        let slope = (screen / self.viewport * 2.0 - 1.0) * self.half_spread();
        let ray = forward + right * slope.x - up * slope.y;
        if self.side_view_m.is_some() {
            return (self.eye + ray * self.eye.z).xy();
        }
        let reach = if ray.y < 0.0 { self.eye.y / -ray.y } else { f32::INFINITY };
        (self.eye + ray * reach.min(self.far())).xz()
    }

    /// Turns a push on the screen, such as a stick's, into the same push along the ground.
    pub fn along_ground(&self, push: Vec2) -> Vec2 {
        match self.side_view_m {
            Some(_) => vec2(push.x, -push.y),
            None => self.axes()[0].xz().rotate(push),
        }
    }

    /// The ground under the screen's corners, clockwise from the top left.
    pub fn footprint(&self) -> [Vec2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.ground_at(corner * self.viewport))
    }

    pub(crate) fn with_viewport(self, viewport: Vec2) -> Self {
        Self { viewport, ..self }.fitted()
    }

    /// The [footprint](Self::footprint), as points of the world.
    pub(crate) fn corners(&self) -> [Vec3; 4] {
        self.footprint().map(|at| match self.side_view_m {
            Some(_) => at.extend(0.0),
            None => vec3(at.x, 0.0, at.y),
        })
    }

    /// Right, up and forward.
    pub(crate) fn axes(&self) -> [Vec3; 3] {
        let forward = (self.target - self.eye).normalize_or(Vec3::NEG_Z);
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        [right, right.cross(forward), forward]
    }

    pub(crate) fn view_projection(&self) -> Mat4 {
        let [_, up, forward] = self.axes();
        let spread = self.half_spread();
        let (angle, aspect) = (2.0 * spread.y.atan(), spread.x / spread.y);
        proj::directx::perspective(angle, aspect, self.far() / 40.0, self.far())
            * view::look_to_mat4(self.eye, forward, up)
    }

    /// A test of whether any of a sphere, given by centre and radius, is in view.
    pub(crate) fn sphere_test(&self) -> impl Fn(Vec3, f32) -> bool + use<> {
        let [right, up, forward] = self.axes();
        let (eye, spread) = (self.eye, self.half_spread());
        let slant = (spread * spread + 1.0).map(f32::sqrt);
        move |centre, radius| {
            let offset = centre - eye;
            let aside = vec2(offset.dot(right), offset.dot(up)).abs();
            (aside - spread * offset.dot(forward)).cmple(slant * radius).all()
        }
    }

    /// Moves a side view back until all of its rectangle shows.
    fn fitted(mut self) -> Self {
        if let Some(size_m) = self.side_view_m {
            self.eye.z = (size_m / 2.0 / self.half_spread()).max_element();
        }
        self
    }

    fn half_spread(&self) -> Vec2 {
        self.viewport / self.viewport.min_element() * self.spread
    }

    fn far(&self) -> f32 {
        4.0 * self.eye.distance(self.target).max(1.0)
    }
}

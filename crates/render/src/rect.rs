use glam::{Vec2, vec2};

use crate::Figure;

/// An upright rectangle, and the cuts that lay a screen out. Its size is never negative.
///
/// ```
/// # use midlane_render::{Rect, glam::vec2};
/// let mut page = Rect::at(vec2(0.0, 0.0), vec2(800.0, 400.0)).shrunk(20.0);
/// let title = page.cut_top(60.0);
/// let cards: Vec<Rect> = page.columns(3, 20.0).collect();
/// assert_eq!((title.height(), cards[2].size()), (60.0, vec2(240.0, 300.0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    min: Vec2,
    max: Vec2,
}

impl Rect {
    /// From its top left corner to its bottom right.
    pub fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max: max.max(min) }
    }

    /// With this top left corner.
    pub fn at(min: Vec2, size: Vec2) -> Self {
        Self::new(min, min + size)
    }

    /// With this centre.
    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self::at(centre - size / 2.0, size)
    }

    /// The top left corner.
    pub fn min(&self) -> Vec2 {
        self.min
    }

    /// The bottom right corner.
    pub fn max(&self) -> Vec2 {
        self.max
    }

    /// The middle.
    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// The width and the height.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// From left to right.
    pub fn width(&self) -> f32 {
        self.size().x
    }

    /// From top to bottom.
    pub fn height(&self) -> f32 {
        self.size().y
    }

    /// Whether `point` is inside it or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// With every edge moved inwards; outwards if `by` is negative.
    #[must_use]
    pub fn shrunk(&self, by: f32) -> Self {
        Self::around(self.centre(), (self.size() - 2.0 * by).max(Vec2::ZERO))
    }

    /// The same size elsewhere.
    #[must_use]
    pub fn moved(&self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// What it shares with `other`, which may have no area.
    #[must_use]
    pub fn overlap(&self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// A rectangle of `size` inside it: at the top left for an `align` of (0, 0), at the bottom
    /// right for (1, 1).
    #[must_use]
    pub fn place(&self, align: Vec2, size: Vec2) -> Self {
        Self::at(self.min + (self.size() - size) * align, size)
    }

    /// Takes a strip off its top, and returns the strip.
    pub fn cut_top(&mut self, height: f32) -> Self {
        let strip = self.place(Vec2::ZERO, self.size().min(vec2(f32::MAX, height)));
        self.min.y = strip.max.y;
        strip
    }

    /// Takes a strip off its bottom, and returns the strip.
    pub fn cut_bottom(&mut self, height: f32) -> Self {
        let strip = self.place(Vec2::ONE, self.size().min(vec2(f32::MAX, height)));
        self.max.y = strip.min.y;
        strip
    }

    /// Takes a strip off its left, and returns the strip.
    pub fn cut_left(&mut self, width: f32) -> Self {
        let strip = self.place(Vec2::ZERO, self.size().min(vec2(width, f32::MAX)));
        self.min.x = strip.max.x;
        strip
    }

    /// Takes a strip off its right, and returns the strip.
    pub fn cut_right(&mut self, width: f32) -> Self {
        let strip = self.place(Vec2::ONE, self.size().min(vec2(width, f32::MAX)));
        self.max.x = strip.min.x;
        strip
    }

    /// Equal parts from left to right, with `gap` between them.
    pub fn columns(&self, count: usize, gap: f32) -> impl Iterator<Item = Self> + use<> {
        self.split(Vec2::X, count, gap)
    }

    /// Equal parts from top to bottom, with `gap` between them.
    pub fn rows(&self, count: usize, gap: f32) -> impl Iterator<Item = Self> + use<> {
        self.split(Vec2::Y, count, gap)
    }

    /// The same rectangle, to be drawn.
    pub fn figure(&self) -> Figure {
        Figure::rect(self.centre(), self.size())
    }

    fn split(self, axis: Vec2, count: usize, gap: f32) -> impl Iterator<Item = Self> {
        let step = axis * (self.size() + gap) / count as f32;
        let size = self.size() * (1.0 - axis) + step - axis * gap;
        (0..count).map(move |index| Self::at(self.min + step * index as f32, size))
    }
}

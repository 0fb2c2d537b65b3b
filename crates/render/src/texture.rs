use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::lease::Lease;
use crate::{Color, Image};

#[derive(Debug)]
pub(crate) struct Texels {
    pub(crate) lease: Lease,
    /// With its colours multiplied by their opacity, so that filtering leaves no dark rim.
    pub(crate) image: Image,
    pub(crate) mipmapped: bool,
}

/// An image for the GPU, cheap to clone. Like a [`Mesh`](crate::Mesh), any thread may make one; it
/// is uploaded when first drawn, and destroyed after its last use.
#[derive(Clone, Debug)]
pub struct Texture {
    pub(crate) texels: Arc<Texels>,
    /// Whether the images that it is given are premultiplied already.
    takes_premultiplied: bool,
}

impl Texture {
    /// A texture of this image.
    pub fn new(mut image: Image) -> Self {
        image.pixels.iter_mut().for_each(|pixel| *pixel = pixel.premultiplied());
        Self { takes_premultiplied: false, ..Self::premultiplied(image) }
    }

    /// For an image, and later patches, whose colours are multiplied by their opacity already.
    pub fn premultiplied(image: Image) -> Self {
        let texels = Arc::new(Texels { lease: Lease::default(), image, mipmapped: false });
        Self { texels, takes_premultiplied: true }
    }

    /// Keeps it from sparkling when it is drawn small, for a third more memory.
    #[must_use]
    pub fn mipmapped(mut self) -> Self {
        self.edit().mipmapped = true;
        self
    }

    /// Its width and height in texels.
    pub fn size(&self) -> Vec2 {
        vec2(self.texels.image.width() as f32, self.texels.image.height() as f32)
    }

    /// Overwrites the part whose top left texel is `at`; what sticks out is left off. Clones, and
    /// scenes that hold it already, keep the old picture. All of it is uploaded again.
    pub fn update(&mut self, at: [u32; 2], patch: &Image) {
        let convert = if self.takes_premultiplied { |color| color } else { Color::premultiplied };
        let image = &mut self.edit().image;
        let (width, [left, top]) = (image.width() as usize, at.map(|side| side as usize));
        let rows = image.pixels.chunks_mut(width).skip(top);
        for (row, patch) in rows.zip(patch.pixels.chunks(patch.width() as usize)) {
            row.iter_mut().skip(left).zip(patch).for_each(|(old, &new)| *old = convert(new));
        }
    }

    pub(crate) fn id(&self) -> u64 {
        self.texels.lease.id
    }

    /// A copy under a new name, since the render thread may be drawing the old one.
    fn edit(&mut self) -> &mut Texels {
        let (image, mipmapped) = (self.texels.image.clone(), self.texels.mipmapped);
        self.texels = Arc::new(Texels { lease: Lease::default(), image, mipmapped });
        Arc::get_mut(&mut self.texels).expect("it is new")
    }
}

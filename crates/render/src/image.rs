use core::fmt::Display;
use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::Color;

/// Why the bytes of a model or an image cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AssetError(pub(crate) String);

/// Pixels in memory: what a [`Texture`](crate::Texture) is made of, and what a capture gives.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    pub(crate) pixels: Vec<Color>,
}

impl Image {
    /// The longest side of an image that is read from a file.
    pub const MAX_SIDE: u32 = 4096;

    /// Takes its pixels row by row, from the top left.
    ///
    /// # Panics
    /// If there are none, or not `width × height` of them.
    pub fn new(width: u32, height: u32, pixels: Vec<Color>) -> Self {
        let fits = pixels.len() as u64 == u64::from(width) * u64::from(height);
        assert!(fits && !pixels.is_empty(), "{} pixels for {width} by {height}", pixels.len());
        Self { width, pixels }
    }

    /// Asks `pixel` for the colour at each x and y.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Color) -> Self {
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width));
        Self::new(width, height, pixels.collect())
    }

    /// Reads a PNG file of any colour type.
    ///
    /// # Errors
    /// If it is none, is damaged, or has a side longer than [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_png(bytes: &[u8]) -> Result<Self, AssetError> {
        let bad = |cause| AssetError(format!("not a readable PNG image: {cause}"));
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(bad)?;
        let (width, height) = reader.info().size();
        if width.max(height) > Self::MAX_SIDE {
            let most = Self::MAX_SIDE;
            return Err(AssetError(format!("an image is {width} by {height}; {most} is the most")));
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(bad)?;
        let pixels = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
        let pixels = pixels.map(|pixel| match *pixel {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[0], pixel[0], u8::MAX],
        });
        Ok(Self::new(frame.width, frame.height, pixels.map(Color::from_bytes).collect()))
    }

    /// Reads a JPEG file.
    ///
    /// # Errors
    /// As [`from_png`](Self::from_png).
    pub fn from_jpeg(bytes: &[u8]) -> Result<Self, AssetError> {
        let bad = |cause: &dyn Display| AssetError(format!("not a readable JPEG image: {cause}"));
        let most = Self::MAX_SIDE as usize;
        let options = DecoderOptions::default().set_max_width(most).set_max_height(most);
        let options = options.set_strict_mode(true).jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        let samples = decoder.decode().map_err(|error| bad(&error))?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        if samples.is_empty() || samples.len() != 3 * width * height {
            return Err(bad(&"its colours cannot be made RGB"));
        }
        let pixels =
            samples.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
        Ok(Self::new(width as u32, height as u32, pixels.map(Color::from_bytes).collect()))
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height());
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(self.as_bytes()));
        written.expect("an image has the pixels of its size, and memory takes any bytes");
        bytes
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.pixels.len() as u32 / self.width
    }

    /// The pixel `x` from the left and `y` from the top.
    ///
    /// # Panics
    /// If it is outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        assert!(x < self.width, "column {x} is outside an image {} wide", self.width);
        self.pixels[(y * self.width + x) as usize]
    }

    /// Red, green, blue and opacity of each pixel, row by row.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }

    /// Half as wide and high, unless it is one pixel already.
    pub(crate) fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width, self.height());
        let pixel = |x: u32, y: u32| self.pixel(x.min(width - 1), y.min(height - 1));
        let pair = |x, y| pixel(2 * x, y).mix(pixel(2 * x + 1, y), 0.5);
        (self.pixels.len() > 1).then(|| {
            Self::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
                pair(x, 2 * y).mix(pair(x, 2 * y + 1), 0.5)
            })
        })
    }
}

impl core::fmt::Debug for Image {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Image({} by {})", self.width, self.height())
    }
}

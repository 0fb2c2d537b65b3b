//! The bytes of a glTF file. The `gltf` crate's own readers panic on a damaged one, so only its
//! JSON types are used, and every index and range is checked here.

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root, buffer, image};

use crate::{AssetError, Image};

/// What reading a file may cost, in numbers and pixels. Its parts can be named many times over, so
/// a small file could otherwise take any memory and time.
const MAX_NUMBERS: usize = 1 << 25;

pub(super) type Result<T> = core::result::Result<T, AssetError>;

pub(super) fn bad(cause: impl core::fmt::Display) -> AssetError {
    AssetError(format!("not a usable glTF model: {cause}"))
}

pub(super) fn get<T>(root: &Root, index: Index<T>) -> Result<&T>
where
    Root: Get<T>,
{
    let kind = core::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    root.get(index).ok_or_else(|| bad(format!("it refers to {kind} {index}, which it lacks")))
}

pub(super) struct File<'a> {
    pub(super) root: std::rc::Rc<Root>,
    buffers: Vec<Vec<u8>>,
    beside: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
    numbers_left: usize,
}

impl<'a> File<'a> {
    pub(super) fn open(
        bytes: &[u8],
        beside: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        let (json, mut binary) = if bytes.starts_with(b"glTF") {
            let (json, rest) = bytes.get(12..).and_then(chunk).ok_or(bad("it is cut short"))?;
            (json, chunk(rest).map(|(binary, _)| binary))
        } else {
            (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), None)
        };
        let root = std::rc::Rc::new(Root::from_slice(json).map_err(bad)?);
        if let Some(extension) = root.extensions_required.first() {
            return Err(bad(format!("it needs the extension {extension}; export it without")));
        }
        let mut file =
            Self { root: root.clone(), buffers: Vec::new(), beside, numbers_left: MAX_NUMBERS };
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => file.fetch(uri)?,
                None => binary.take().ok_or(bad("its binary part is missing or cut"))?.to_vec(),
            };
            file.spend(bytes.len() / 4)?;
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    pub(super) fn image(&mut self, image: &image::Image) -> Result<Image> {
        let decode = |bytes: &[u8]| match bytes {
            [0xff, 0xd8, ..] => Image::from_jpeg(bytes),
            _ => Image::from_png(bytes),
        };
        let image = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => decode(&self.fetch(uri)?),
            (None, Some(view)) => decode(self.view(view)?.0),
            (None, None) => return Err(bad("an image has no source")),
        }?;
        self.spend(image.pixels.len())?;
        Ok(image)
    }

    /// An accessor's elements, each padded with `pad` or cut to `N` numbers.
    pub(super) fn read<const N: usize>(
        &mut self,
        index: Index<Accessor>,
        pad: f32,
    ) -> Result<Vec<[f32; N]>> {
        let root = self.root.clone();
        let accessor = get(&root, index)?;
        let (Checked::Valid(shape), Checked::Valid(GenericComponentType(kind))) =
            (accessor.type_, accessor.component_type)
        else {
            return Err(bad(format!("accessor {index} has an unknown type")));
        };
        let count = size(accessor.count.0);
        self.spend(count.saturating_mul(N))?;
        let format = Format { kind, width: shape.multiplicity(), scaled: accessor.normalized, pad };
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                self.elements(view, accessor.byte_offset.map_or(0, |at| at.0), count, format)?
            }
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values) = (&sparse.indices, &sparse.values);
            let Checked::Valid(IndexComponentType(kind)) = indices.component_type else {
                return Err(bad(format!("accessor {index} has an unknown type")));
            };
            let (count, whole) = (size(sparse.count.0).min(count), Format::whole(kind));
            let places = self.elements(indices.buffer_view, indices.byte_offset.0, count, whole)?;
            let values = self.elements(values.buffer_view, values.byte_offset.0, count, format)?;
            for ([place], value) in places.into_iter().zip(values) {
                let beyond = || bad(format!("accessor {index} sets an element that it lacks"));
                *elements.get_mut(place as usize).ok_or_else(beyond)? = value;
            }
        }
        Ok(elements)
    }

    fn elements<const N: usize>(
        &self,
        view: Index<buffer::View>,
        offset: u64,
        count: usize,
        format: Format,
    ) -> Result<Vec<[f32; N]>> {
        let (bytes, stride) = self.view(view)?;
        let length = format.width * format.kind.size();
        let rows = bytes.get(size(offset)..).unwrap_or_default().windows(length);
        let rows = rows.step_by(stride.unwrap_or(0).max(length)).take(count);
        let elements: Vec<[f32; N]> = rows.map(|row| format.decode(row)).collect();
        if elements.len() < count {
            return Err(bad(format!("buffer view {view} is too short for its accessor")));
        }
        if !elements.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(bad(format!("buffer view {view} holds a number that is not finite")));
        }
        Ok(elements)
    }

    /// With its stride, if it states one.
    fn view(&self, index: Index<buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = get(&self.root, index)?;
        let start = size(view.byte_offset.map_or(0, |at| at.0));
        let buffer = self.buffers.get(view.buffer.value());
        let bytes = buffer.and_then(|bytes| bytes.get(start..)?.get(..size(view.byte_length.0)));
        let bytes =
            bytes.ok_or_else(|| bad(format!("buffer view {index} is outside its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            return base64::prelude::BASE64_STANDARD.decode(data).map_err(bad);
        }
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        if path.contains(':') || path.split(['/', '\\']).any(|part| matches!(part, "" | "..")) {
            return Err(bad(format!("it names {path:?}, which is outside its folder")));
        }
        (self.beside)(&path).ok_or_else(|| bad(format!("it needs {path:?}, which is missing")))
    }

    pub(super) fn spend(&mut self, numbers: usize) -> Result<()> {
        let too_large = || bad(format!("it holds more than {MAX_NUMBERS} numbers and pixels"));
        self.numbers_left = self.numbers_left.checked_sub(numbers).ok_or_else(too_large)?;
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Format {
    kind: ComponentType,
    width: usize,
    /// Whether whole numbers stand for fractions of their greatest.
    scaled: bool,
    pad: f32,
}

impl Format {
    fn whole(kind: ComponentType) -> Self {
        Self { kind, width: 1, scaled: false, pad: 0.0 }
    }

    fn decode<const N: usize>(self, row: &[u8]) -> [f32; N] {
        let mut numbers = row.chunks_exact(self.kind.size()).map(|bytes| {
            let word = bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
            let (number, greatest) = match self.kind {
                ComponentType::I8 => (f32::from(word as i8), 127.0),
                ComponentType::I16 => (f32::from(word as i16), 32767.0),
                ComponentType::U8 => (word as f32, 255.0),
                ComponentType::U16 => (word as f32, 65535.0),
                ComponentType::U32 => (word as f32, 1.0),
                ComponentType::F32 => (f32::from_bits(word), 1.0),
            };
            if self.scaled { number / greatest } else { number }
        });
        core::array::from_fn(|_| numbers.next().unwrap_or(self.pad))
    }
}

/// A chunk of a `.glb` file, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.get(8..)?.split_at_checked(length as usize)
}

fn size(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

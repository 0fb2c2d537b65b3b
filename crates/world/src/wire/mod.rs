//! Worlds as a network sees them: what each viewer may know, what has changed, and its bits.

mod audit;
mod bits;
mod blend;
mod changes;
mod codec;
mod fields;
mod image;
mod layout;
mod lens;
mod record;
mod sight;
mod still;
mod translation;

pub use audit::Audit;
pub use bits::{BitReader, BitWriter, Malformed};
pub use blend::{Blender, copy_entity, remove_entity};
pub use changes::Changes;
pub use codec::Codec;
pub use image::{most_image_bytes, read_image, write_image};
pub use layout::{Detail, Layout, RowLayout, Scalar, ScalarKind, TableLayout, value_bytes};
pub use lens::{Lens, Viewer};
pub use record::Record;
pub use sight::Sight;
pub use still::{Plate, Still, StillTable};
pub use translation::{Translation, ValueTranslation};

pub use crate::{mask::Mask, shape::Audience};

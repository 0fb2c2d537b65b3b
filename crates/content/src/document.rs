//! Any TOML file of content.

use midlane_math::Fx;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use twox_hash::XxHash3_64;

use crate::Error;

/// The largest file that is read: 4 MiB.
pub const MOST_BYTES: usize = 4 << 20;

/// Reads TOML into a type of the game's own. An `Fx` is written as a number, a vector as a list
/// and an `Angle` in degrees.
pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let table = toml::de::Deserializer::from(table(text)?);
    T::deserialize(table).map_err(|error| Error::from_toml(&error, text))
}

/// A hash of what a TOML file says. Line ends, comments, the order of keys and the spelling of a
/// number do not change it.
pub fn hash(text: &str) -> Result<u64, Error> {
    let mut bytes = Vec::new();
    encode(&DeValue::Table(table(text)?.into_inner()), &mut bytes);
    Ok(XxHash3_64::oneshot(&bytes))
}

fn table(text: &str) -> Result<toml::Spanned<DeTable<'_>>, Error> {
    if text.len() > MOST_BYTES {
        let size = text.len();
        return Err(Error::new(format_args!("it has {size} bytes; the limit is {MOST_BYTES}")));
    }
    DeTable::parse(text).map_err(|error| Error::from_toml(&error, text))
}

/// Gives different values different bytes. The parser bounds the depth of the recursion.
fn encode(value: &DeValue, out: &mut Vec<u8>) {
    let mut text = |tag: u8, text: &str| {
        out.push(tag);
        out.extend((text.len() as u32).to_le_bytes());
        out.extend(text.as_bytes());
    };
    match value {
        DeValue::String(string) => text(b's', &string.replace("\r\n", "\n")),
        DeValue::Boolean(flag) => text(b'b', &flag.to_string()),
        DeValue::Datetime(time) => text(b'd', &time.to_string()),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => text(b'n', &number.to_string()),
            Err(_) => text(b'n', number.as_str()),
        },
        DeValue::Float(number) => match Fx::parse(number.as_str()) {
            Ok(number) => text(b'n', &number.to_string()),
            Err(_) => text(b'n', number.as_str()),
        },
        DeValue::Array(items) => {
            out.push(b'[');
            items.iter().for_each(|item| encode(item.get_ref(), out));
            out.push(b']');
        }
        DeValue::Table(table) => {
            // Another crate in the build may have asked `toml` to keep the order of the file.
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.get_ref());
            out.push(b'{');
            for (key, value) in entries {
                encode(&DeValue::String(key.get_ref().clone()), out);
                encode(value.get_ref(), out);
            }
            out.push(b'}');
        }
    }
}

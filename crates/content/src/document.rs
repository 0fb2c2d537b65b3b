//! Any TOML file of content.

use core::ops::Range;

use midlane_math::Fx;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use twox_hash::XxHash3_64;

use crate::{Error, error::meant};

/// The largest file that is read: 4 MiB.
pub const MOST_BYTES: usize = 4 << 20;

/// Reads TOML into a type of the game's own. An `Fx` is written as a number, a vector as a list
/// and an `Angle` in degrees.
pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let table = toml::de::Deserializer::from(table(text)?);
    T::deserialize(table).map_err(|error| Error::from_toml(&error, text))
}

/// As [`read`], but a key that is unknown is reported, taken for the one that it most likely means,
/// and the reading begun again. Any other fault ends it.
pub(crate) fn read_on<T: DeserializeOwned>(text: &str, mut report: impl FnMut(Error)) -> Option<T> {
    const MOST_FAULTS: usize = 32;
    let mut table = table(text).map_err(&mut report).ok()?;
    for _ in 0..MOST_FAULTS {
        let error = match T::deserialize(toml::de::Deserializer::from(table.clone())) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        report(Error::from_toml(&error, text));
        let (span, meant) = (error.span()?, meant(&error)?);
        if !rename(table.get_mut(), &span, meant) {
            break;
        }
    }
    None
}

/// Gives the key at `span` another name, unless its table has that already.
fn rename(table: &mut DeTable, span: &Range<usize>, name: &str) -> bool {
    fn within(value: &mut DeValue, span: &Range<usize>, name: &str) -> bool {
        match value {
            DeValue::Table(table) => rename(table, span, name),
            DeValue::Array(items) => items.iter_mut().any(|it| within(it.get_mut(), span, name)),
            _ => false,
        }
    }
    let Some(key) = table.keys().find(|key| key.span() == *span).cloned() else {
        return table.iter_mut().any(|(_, value)| within(value.get_mut(), span, name));
    };
    let value = table.remove(&key).expect("it was just found");
    table.insert(toml::Spanned::new(key.span(), name.to_owned().into()), value).is_none()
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

//! Errors for the types that people reach for first, each naming its replacement.
//!
//! This goes by spelling and is only a courtesy. What keeps an alias of `f32` out of a world is
//! that it does not implement `State`.

use syn::{Error, GenericArgument, PathArguments, Result, Type};

pub(crate) fn check(ty: &Type) -> Result<()> {
    let refuse = |advice: &str| Err(Error::new_spanned(ty, advice));
    match ty {
        Type::Ptr(_) | Type::Reference(_) => refuse(POINTER),
        Type::Tuple(_) => refuse("a tuple has no fixed layout; use a struct that derives `State`"),
        Type::Array(array) => check(&array.elem),
        Type::Path(path) => {
            let Some(last) = path.path.segments.last() else { return Ok(()) };
            if let Some(advice) = for_name(&last.ident.to_string()) {
                return refuse(advice);
            }
            let PathArguments::AngleBracketed(generics) = &last.arguments else { return Ok(()) };
            generics.args.iter().try_for_each(|argument| match argument {
                GenericArgument::Type(inner) => check(inner),
                _ => Ok(()),
            })
        }
        _ => Ok(()),
    }
}

const POINTER: &str = "an address means nothing in a snapshot or on another machine; store the \
                       value itself, an `Entity`, or an index into the game's content";

fn for_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "f32" | "f64" => "floats round differently on different machines; use `Fx`",
        "usize" | "isize" => {
            "this type is narrower in a browser than on a server; use `u32` or `i32`"
        }
        "Vec" | "VecDeque" => {
            "state has a fixed size, so that a snapshot is a copy; use `List<T, N>`"
        }
        "String" => "state has a fixed size; keep text in the game's content and store its index",
        "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => {
            "state has a fixed size and order; use a `Column<T>` to map entities, or a `List<T, N>`"
        }
        "Box" | "Rc" | "Arc" | "NonNull" => POINTER,
        "Option" => {
            "`None` leaves bytes undefined; use `Entity::NONE`, a `bool` beside the value, or a `List<T, 1>`"
        }
        "Instant" | "SystemTime" | "Duration" => {
            "rules count ticks, not real time; use `Tick` or `Timer`"
        }
        _ => return None,
    })
}

/// Runs `check` on every type and reports all the errors at once.
pub(crate) fn check_all<'a>(types: impl Iterator<Item = &'a Type>) -> Result<()> {
    let errors = types.filter_map(|ty| check(ty).err());
    let combined = errors.reduce(|mut all, error| {
        all.combine(error);
        all
    });
    combined.map_or(Ok(()), Err)
}

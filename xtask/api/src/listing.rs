//! One crate's public API, as sorted lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::library::Library;
use crate::{names, rustdoc};

pub struct Listing {
    /// The package's name.
    pub package: String,
    /// The crate's name, as paths give it.
    pub name: String,
    pub features: Vec<String>,
    pub items: Vec<Item>,
}

pub struct Item {
    /// Its signature, with every path in full.
    pub text: String,
    /// Its name, if it is directly in a module.
    pub exported_as: Option<String>,
    /// The features that it needs.
    pub gates: Vec<String>,
}

impl Listing {
    /// An item's gates are found by turning each feature off, since a `cfg` may be on any module
    /// around it.
    pub fn of(library: &Library, folder: &Path) -> Result<Self> {
        let mut items = read(&rustdoc::describe(library, None, folder)?)?;
        let source = read_source(&library.target.src_path.with_file_name(""))?;
        // One that is only passed on to a dependency gates nothing here.
        for feature in library.features().filter(|it| source.contains(&format!("feature = {it:?}")))
        {
            let rest = read(&rustdoc::describe(library, Some(feature), folder)?)?;
            let rest: BTreeSet<_> = rest.into_iter().map(|item| item.text).collect();
            let gated = items.iter_mut().filter(|item| !rest.contains(&item.text));
            gated.for_each(|item| item.gates.push(feature.into()));
        }
        Ok(Self {
            package: library.package.name.clone(),
            name: library.target.name.clone(),
            features: library.features().map(String::from).collect(),
            items,
        })
    }

    /// What its file holds.
    pub fn text(&self) -> String {
        let features = self.features.iter().map(|feature| format!("feature {feature}\n"));
        let items = self.items.iter().map(|Item { text, gates, .. }| {
            let text = names::shorten(text, &self.name);
            match gates.is_empty() {
                true => format!("{text}\n"),
                false => format!("{text} // feature {}\n", gates.join(", ")),
            }
        });
        features.chain(items).collect()
    }
}

/// All the Rust under `path`, as one text.
fn read_source(path: &Path) -> Result<String> {
    if path.is_dir() {
        return fs::read_dir(path)?.map(|entry| read_source(&entry?.path())).collect();
    }
    let is_rust = path.extension().is_some_and(|it| it == "rs");
    Ok(if is_rust { fs::read_to_string(path)? } else { String::new() })
}

/// What has a name sorts as `Other`, and so before the impls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Module,
    Trait,
    Other,
    Impl,
    TraitImpl,
}

/// The items in one of rustdoc's files: a module's by name, each followed by its members and impls.
fn read(file: &Path) -> Result<Vec<Item>> {
    let json: Value = serde_json::from_slice(&fs::read(file)?)?;
    let builder = public_api::Builder::from_rustdoc_json(file);
    let api = builder.sorted(false).omit_blanket_impls(true).build().with_context(|| {
        format!(
            "this toolchain's rustdoc writes format {}; use the workspace's `rust-version`, or \
             update public-api in xtask/api",
            json["format_version"]
        )
    })?;

    let mut parents = BTreeMap::<u32, (Kind, Vec<(Kind, String)>)>::new();
    let mut sorted = BTreeMap::new();
    for item in api.items() {
        let raw = &json["index"][item.id().0.to_string()];
        let (kind, mut text) = (kind(&raw["inner"]), names::mend_bounds(&item.to_string()));
        let parent = item.parent_id().and_then(|id| parents.get(&id.0)).cloned();
        let (within, mut place) = parent.unwrap_or((Kind::Module, Vec::new()));
        // Its trait fixes all of an impl but its types.
        if within == Kind::TraitImpl && raw["inner"].get("assoc_type").is_none() {
            continue;
        }

        let name = raw["name"].as_str().or(raw["inner"]["use"]["name"].as_str());
        let key = name.map_or_else(|| names::shorten(&text, ""), String::from);
        place.push((kind.max(Kind::Other), key));
        parents.insert(item.id().0, (kind, place.clone()));

        let is_bare_impl = kind == Kind::Impl && !text.contains('<');
        if is_bare_impl || (kind == Kind::TraitImpl && names::is_incidental_impl(&text)) {
            continue;
        }
        if leaves_something_out(&raw["inner"], within) {
            text.push_str(" { .. }");
        }
        let exported_as = name.filter(|_| within == Kind::Module).map(String::from);
        sorted.insert((place, text), exported_as);
    }

    // An impl belongs to its trait and to each of its types.
    let mut seen = BTreeSet::new();
    let items = sorted.into_iter().filter(|((_, text), _)| seen.insert(text.clone()));
    Ok(items
        .map(|((_, text), exported_as)| Item { text, exported_as, gates: Vec::new() })
        .collect())
}

fn kind(inner: &Value) -> Kind {
    match inner.as_object().and_then(|inner| inner.keys().next()).map(String::as_str) {
        Some("module") => Kind::Module,
        Some("trait") => Kind::Trait,
        Some("impl") if inner["impl"]["trait"].is_null() => Kind::Impl,
        Some("impl") => Kind::TraitImpl,
        _ => Kind::Other,
    }
}

/// Whether it is a struct with private fields, or a trait's member with a default. Changing either
/// can break a game, and public-api shows neither.
fn leaves_something_out(inner: &Value, within: Kind) -> bool {
    let has_default =
        inner["function"]["has_body"] == true || !inner["assoc_const"]["value"].is_null();
    inner["struct"]["kind"]["plain"]["has_stripped_fields"] == true
        || (within == Kind::Trait && has_default)
}

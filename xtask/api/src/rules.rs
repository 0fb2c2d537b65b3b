//! Which types a public signature may name. `docs/stability.md` gives the reasons.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::listing::{Item, Listing};
use crate::names::{self, Mention, STANDARD};

/// The other projects whose versions we hold to.
const FOREIGN: [&str; 5] = ["bytemuck", "glam", "raw_window_handle", "serde", "serde_core"];

/// What a game uses without naming it: the traits that seal ours, and the steps of a join.
const UNNAMED: [(&str, &[&str]); 2] = [
    ("midlane_combat", &["Storage"]),
    (
        "midlane_world",
        &["Everything", "Filter", "Masked", "Maybe", "Part", "Query", "Readers", "Tuple"],
    ),
];

/// Fails if a signature names a hidden type, or one of a project that is not listed above.
pub fn check(listings: &[Listing]) -> Result<()> {
    let public: BTreeSet<_> = listings
        .iter()
        .flat_map(|listing| listing.items.iter().map(|item| (&*listing.name, item)))
        .filter_map(|(krate, item)| Some((krate, item.exported_as.as_deref()?)))
        .collect();
    let is_allowed = |Mention { krate, name, .. }| {
        STANDARD.contains(&krate)
            || FOREIGN.contains(&krate)
            || public.contains(&(krate, name))
            || UNNAMED.iter().any(|(owner, names)| *owner == krate && names.contains(&name))
    };

    let mut faults = String::new();
    for Listing { name, items, .. } in listings {
        let is_bevys = |it: Mention| name == "midlane_bevy" && it.krate.starts_with("bevy_");
        for Item { text, .. } in items {
            if let Some(it) = names::mentions(text).find(|&it| !is_allowed(it) && !is_bevys(it)) {
                faults += &format!("\n  {}'s {}, in `{text}`", it.krate, it.name);
            }
        }
    }
    ensure!(
        faults.is_empty(),
        "the public API names types that no promise covers; see docs/stability.md{faults}"
    );
    Ok(())
}

//! Names what differs between two worlds.

use core::fmt;

use crate::{Entity, World, schema::Leaf};

/// One field in which two worlds differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity; none for a singleton.
    pub entity: Entity,
    /// The world's field: a column, a singleton, or `entities`.
    pub component: &'static str,
    /// The path within the component, as in `at.x`; empty if it is the whole.
    pub field: String,
    /// The value in the first world.
    pub left: String,
    /// The value in the second.
    pub right: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { entity, component, field, left, right } = self;
        if !entity.is_none() {
            write!(f, "entity {entity:?}, ")?;
        }
        let dot = if field.is_empty() || field.starts_with('[') { "" } else { "." };
        write!(f, "{component}{dot}{field}: {left} against {right}")
    }
}

/// Every field in which two worlds of one match differ: entities first, then the world's fields in
/// their order, by slot. Empty exactly if the worlds are equal.
pub fn diff<W: World>(left: &W, right: &W) -> Vec<Difference> {
    let (ours, theirs) = (left.entities(), right.entities());
    assert_eq!(ours.slots(), theirs.slots(), "the worlds' slots differ");
    let mut found = Vec::new();
    let mut same_entities = Vec::new();
    for slot in 0..ours.slots().len() {
        let [a, b] = [ours, theirs].map(|each| (each.rows.entity(slot), each.at(slot).is_some()));
        if a == b {
            same_entities.extend(ours.at(slot));
            continue;
        }
        let [left, right] = [a, b].map(|(id, alive)| match (id.is_none(), alive) {
            (true, _) => "never used".into(),
            (_, true) => format!("{id:?} alive"),
            (_, false) => format!("{id:?} gone"),
        });
        let entity = a.0.max(b.0);
        found.push(Difference { entity, component: "entities", field: String::new(), left, right });
    }
    for (index, leaves) in Leaf::of_world::<W>().iter().enumerate() {
        let (ours, theirs) = (left.table(index), right.table(index));
        let component = W::TABLES[index].name;
        let mut compare = |entity, rows: [Option<&[u8]>; 2]| {
            let mut note = |field: &str, [left, right]: [String; 2]| {
                found.push(Difference { entity, component, field: field.into(), left, right });
            };
            match rows {
                [Some(a), Some(b)] => {
                    for leaf in leaves.iter().filter(|leaf| leaf.read(a) != leaf.read(b)) {
                        note(&leaf.path, [leaf.show(a), leaf.show(b)]);
                    }
                }
                [None, None] => {}
                _ => note("", rows.map(|row| row.map_or("absent", |_| "present").into())),
            }
        };
        if W::TABLES[index].is_column {
            for &entity in &same_entities {
                compare(entity, [ours.row(entity.slot()), theirs.row(entity.slot())]);
            }
        } else {
            compare(Entity::NONE, [Some(ours.bytes), Some(theirs.bytes)]);
        }
    }
    found
}

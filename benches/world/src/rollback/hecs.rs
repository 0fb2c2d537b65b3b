//! hecs, by its fastest way to copy a world: a batch of whole columns.

use bytemuck::{Pod, Zeroable};
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Entity, World};
use twox_hash::XxHash3_64;

use super::{HISTORY, Rollback, Value, value};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Part<const N: u32>(Value);

type Parts = (Part<0>, Part<1>, Part<2>, Part<3>);

pub struct Hecs {
    world: World,
    history: [World; HISTORY],
    handles: Vec<Entity>,
    frame: usize,
}

/// Every entity has the same components, so there is one archetype to care about.
fn populated(world: &World) -> &Archetype {
    world.archetypes().find(|archetype| !archetype.is_empty()).expect("the world has entities")
}

fn copy(from: &World, to: &mut World, handles: &mut Vec<Entity>) {
    fn column<const N: u32>(from: &Archetype, to: &ColumnBatchBuilder) {
        let mut writer = to.writer::<Part<N>>().unwrap();
        from.get::<&Part<N>>().unwrap().iter().for_each(|&part| _ = writer.push(part));
    }
    let archetype = populated(from);
    let mut columns = ColumnBatchType::new();
    columns.add_bundle::<Parts>();
    let batch = columns.into_batch(archetype.len());
    for column in [column::<0>, column::<1>, column::<2>, column::<3>] {
        column(archetype, &batch);
    }
    handles.clear();
    handles.extend(from.query::<Entity>().iter());
    to.clear();
    to.spawn_column_batch_at(handles, batch.build().expect("every column is full"));
}

impl Rollback for Hecs {
    fn new(entities: u16) -> Self {
        let mut world = World::new();
        for entity in 0..entities {
            let [a, b, c, d] = [0, 1, 2, 3].map(|component| value(entity, component));
            let parts: Parts = (Part(a), Part(b), Part(c), Part(d));
            world.spawn(parts);
        }
        Self { world, history: Default::default(), handles: Vec::new(), frame: 0 }
    }

    fn save(&mut self) -> u64 {
        fn hash<const N: u32>(archetype: &Archetype) -> u64 {
            XxHash3_64::oneshot(bytemuck::cast_slice(&archetype.get::<&Part<N>>().unwrap()))
        }
        self.frame = (self.frame + 1) % HISTORY;
        copy(&self.world, &mut self.history[self.frame], &mut self.handles);
        let archetype = populated(&self.world);
        let hashes = [hash::<0>, hash::<1>, hash::<2>, hash::<3>].map(|hash| hash(archetype));
        XxHash3_64::oneshot(bytemuck::cast_slice(&hashes))
    }

    fn restore(&mut self) {
        copy(&self.history[self.frame], &mut self.world, &mut self.handles);
    }

    fn disturb(&mut self) {
        self.world.query_mut::<&mut Part<3>>().into_iter().for_each(|part| part.0[3] += 1);
    }
}

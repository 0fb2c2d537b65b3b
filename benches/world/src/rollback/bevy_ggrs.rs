//! bevy_ggrs: only its save and load schedules, with no session, and XXH3 for its default hasher.

use bevy::prelude::*;
use bevy_ggrs::{
    Checksum, ChecksumPlugin, ConfirmedFrameCount, LoadWorld, RollbackApp, RollbackFrameCount,
    SaveWorld, SnapshotPlugin,
};
use twox_hash::XxHash3_64;

use super::{HISTORY, Rollback, Value, value};

#[derive(Clone, Copy, Component)]
struct Part<const N: u32>(Value);

pub struct BevyGgrs(App);

impl Rollback for BevyGgrs {
    fn new(entities: u16) -> Self {
        fn register<const N: u32>(app: &mut App) {
            app.rollback_component_with_copy::<Part<N>>().checksum_component::<Part<N>>(|part| {
                XxHash3_64::oneshot(bytemuck::bytes_of(&part.0))
            });
        }
        let mut app = App::new();
        app.add_plugins((SnapshotPlugin, ChecksumPlugin));
        for register in [register::<0>, register::<1>, register::<2>, register::<3>] {
            register(&mut app);
        }
        for entity in 0..entities {
            let [a, b, c, d] = [0, 1, 2, 3].map(|component| value(entity, component));
            let parts = (Part::<0>(a), Part::<1>(b), Part::<2>(c), Part::<3>(d));
            app.world_mut().spawn((parts, bevy_ggrs::Rollback));
        }
        app.update();
        Self(app)
    }

    fn save(&mut self) -> u64 {
        let world = self.0.world_mut();
        let frame = world.resource::<RollbackFrameCount>().0 + 1;
        world.resource_mut::<RollbackFrameCount>().0 = frame;
        // It drops the frames before the confirmed one.
        world.resource_mut::<ConfirmedFrameCount>().0 = frame + 1 - HISTORY as i32;
        world.run_schedule(SaveWorld);
        world.resource::<Checksum>().0 as u64
    }

    fn restore(&mut self) {
        self.0.world_mut().run_schedule(LoadWorld);
    }

    fn disturb(&mut self) {
        let world = self.0.world_mut();
        world.query::<&mut Part<3>>().iter_mut(world).for_each(|mut part| part.0[3] += 1);
    }
}

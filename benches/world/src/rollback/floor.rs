//! The least that any engine must do: copy the components' bytes out and back, and hash them.

use twox_hash::XxHash3_64;

use super::{HISTORY, Rollback, Value, value};

pub struct Floor {
    world: Vec<Value>,
    history: [Vec<Value>; HISTORY],
    frame: usize,
}

impl Rollback for Floor {
    fn new(entities: u16) -> Self {
        let column = |component| (0..entities).map(move |entity| value(entity, component));
        let world: Vec<_> = (0..4).flat_map(column).collect();
        Self { history: std::array::from_fn(|_| world.clone()), world, frame: 0 }
    }

    fn save(&mut self) -> u64 {
        self.frame = (self.frame + 1) % HISTORY;
        self.history[self.frame].copy_from_slice(&self.world);
        XxHash3_64::oneshot(bytemuck::cast_slice(&self.world))
    }

    fn restore(&mut self) {
        self.world.copy_from_slice(&self.history[self.frame]);
    }

    fn disturb(&mut self) {
        let last_column = self.world.len() / 4 * 3;
        self.world[last_column..].iter_mut().for_each(|value| value[3] += 1);
    }
}

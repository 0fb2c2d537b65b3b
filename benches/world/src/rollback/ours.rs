//! Midlane, which also saves and hashes who is alive, and who has which component.

use midlane_world::{Column, Entities, Owner, Slots, State, World};

use super::{HISTORY, Rollback, Value, value};

macro_rules! components {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, State)]
        #[repr(C)]
        struct $name(Value);
    )*};
}
components!(A B C D);

#[derive(World)]
struct Four {
    entities: Entities,
    a: Column<A>,
    b: Column<B>,
    c: Column<C>,
    d: Column<D>,
}

pub struct Ours {
    world: Four,
    history: [Four; HISTORY],
    frame: usize,
}

impl Rollback for Ours {
    fn new(entities: u16) -> Self {
        let mut world = Four::new(Slots::new(1).per_seat(0).neutral(entities));
        for entity in 0..entities {
            let [a, b, c, d] = [0, 1, 2, 3].map(|component| value(entity, component));
            world
                .spawn(Owner::Neutral, (A(a), B(b), C(c), D(d)))
                .expect("there is a slot for each");
        }
        Self { history: std::array::from_fn(|_| world.snapshot()), world, frame: 0 }
    }

    fn save(&mut self) -> u64 {
        self.frame = (self.frame + 1) % HISTORY;
        self.world.save_into(&mut self.history[self.frame])
    }

    fn restore(&mut self) {
        self.world.copy_from(&self.history[self.frame]);
    }

    fn disturb(&mut self) {
        self.world.d.iter_mut().for_each(|(_, D(value))| value[3] += 1);
    }
}

//! The first chunk: what the match is, and the names and types of all that the tracks hold.

use midlane_world::{
    Game, Setup, Simulation, Slots, Tick,
    internal::{Detail, Layout, Malformed, RowLayout, Scalar, ScalarKind, TableLayout},
};

use super::{
    bytes::{Reader, Writer, inflate},
    frames::command_layout,
    rules::Rules,
};

/// What a head may ask a reader to make room for.
const MOST_BYTES: usize = 4 << 20;
const MOST_TABLES: usize = 1024;
const MOST_ROW_BYTES: usize = 1 << 20;
const MOST_MESSAGE_BYTES: usize = 1 << 12;
const MOST_WORLD_BYTES: u64 = 64 << 20;

pub(super) struct Head {
    pub(super) rules: Rules,
    /// The version of Midlane that wrote it.
    pub(super) engine: String,
    pub(super) setup: Setup,
    pub(super) world: Layout,
    pub(super) command: RowLayout,
    pub(super) event: RowLayout,
}

impl Head {
    pub(super) fn of<G: Game>(simulation: &Simulation<G>) -> Self {
        Self {
            rules: Rules::of::<G>(),
            engine: env!("CARGO_PKG_VERSION").into(),
            setup: *simulation.setup(),
            world: Layout::of(simulation.world()),
            command: command_layout::<G::Input>(),
            event: RowLayout::of::<G::Event>(Detail::Shown),
        }
    }

    /// The tick that is `elapsed` ticks into the match.
    pub(super) fn tick(&self, elapsed: u32) -> Tick {
        self.setup.start() + elapsed
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.rules.write(&mut out);
        out.bytes(&self.engine);
        out.bytes(self.setup.to_bytes());
        out.bytes(self.world.slots.to_bytes());
        out.list(&self.world.tables, |out, table| {
            out.bytes(&table.name);
            out.size(table.capacity.map_or(0, |capacity| capacity + 1));
            write_row(out, &table.row);
        });
        write_row(&mut out, &self.command);
        write_row(&mut out, &self.event);
        out.deflate()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
        let bytes = inflate(bytes, MOST_BYTES)?;
        let input = &mut Reader(&bytes);
        let (rules, engine) = (Rules::read(input)?, input.text()?);
        let (setup, _) = Setup::from_bytes(input.bytes()?).map_err(|_| Malformed)?;
        let slots = Slots::from_bytes(input.bytes()?).ok_or(Malformed)?;
        let tables = input.list(MOST_TABLES, |input| {
            let (name, capacity) = (input.text()?, input.number::<usize>()?.checked_sub(1));
            let row = read_row(input, MOST_ROW_BYTES)?;
            let fits = capacity.is_none_or(|capacity| capacity <= Slots::MAX);
            fits.then_some(TableLayout { name, capacity, row }).ok_or(Malformed)
        })?;
        let size =
            |table: &TableLayout| table.capacity.unwrap_or(1) as u64 * table.row.stride as u64;
        if tables.iter().map(size).sum::<u64>() > MOST_WORLD_BYTES || slots.seats() != setup.seats()
        {
            return Err(Malformed);
        }
        let command = read_row(input, MOST_MESSAGE_BYTES)?;
        let event = read_row(input, MOST_MESSAGE_BYTES)?;
        Ok(Self { rules, engine, setup, world: Layout { slots, tables }, command, event })
    }
}

fn write_row(out: &mut Writer, row: &RowLayout) {
    out.size(row.stride);
    out.list(&row.scalars, |out, scalar| {
        out.bytes(&scalar.path);
        out.size(scalar.offset);
        out.number(scalar.bytes.into());
        out.number(scalar.shift.into());
        match &scalar.kind {
            ScalarKind::Unsigned => out.number(0),
            ScalarKind::Signed => out.number(1),
            ScalarKind::Fixed => out.number(2),
            ScalarKind::Angle => out.number(3),
            ScalarKind::Entity => out.number(4),
            ScalarKind::Choice(names) => {
                out.number(5);
                out.list(names, |out, name| out.bytes(name));
            }
        }
    });
}

fn read_row(input: &mut Reader, most_bytes: usize) -> Result<RowLayout, Malformed> {
    let stride = Some(input.number()?).filter(|&stride| stride <= most_bytes).ok_or(Malformed)?;
    let scalars = input.list(stride, |input| {
        let (path, offset): (_, usize) = (input.text()?, input.number()?);
        let (bytes, shift): (u8, u8) = (input.number()?, input.number()?);
        let kind = match input.number::<u8>()? {
            0 => ScalarKind::Unsigned,
            1 => ScalarKind::Signed,
            2 => ScalarKind::Fixed,
            3 => ScalarKind::Angle,
            4 => ScalarKind::Entity,
            5 => ScalarKind::Choice(input.list(256, Reader::text)?),
            _ => return Err(Malformed),
        };
        let is_inside = offset.saturating_add(bytes.into()) <= stride;
        let is_sound = is_inside && matches!(bytes, 1 | 2 | 4) && shift < 8 * bytes;
        is_sound.then_some(Scalar { path, kind, offset, bytes, shift }).ok_or(Malformed)
    })?;
    Ok(RowLayout { stride, scalars })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replay::{
        OpenError, Replay,
        container::{self, kind},
    };

    /// Why a replay does not open whose head has these tables, each a capacity and the size of a
    /// row, and an input and an event of these sizes.
    fn refusal(tables: &[(usize, usize)], input: usize, event: usize) -> Option<OpenError> {
        let row = |stride| RowLayout { stride, scalars: Vec::new() };
        let tables = tables.iter().map(|&(capacity, stride)| TableLayout {
            name: "table".into(),
            capacity: Some(capacity),
            row: row(stride),
        });
        let head = Head {
            rules: Rules::read(&mut Reader(&[0; 3])).unwrap(),
            engine: String::new(),
            setup: Setup::new(1).unwrap(),
            world: Layout { slots: Slots::new(1), tables: tables.collect() },
            command: row(input),
            event: row(event),
        };
        let mut file = container::preamble();
        container::write(&mut file, kind::HEAD, 0..0, &head.to_bytes());
        container::write(&mut file, kind::CONTENT, 0..0, &[1; 8]);
        Replay::open(file).err()
    }

    #[test]
    fn a_head_that_asks_for_too_much_room_is_damaged() {
        for (over, expected) in [(0, None), (1, Some(OpenError::DamagedHead))] {
            assert_eq!(refusal(&[(65_536, 1024), (1, over)], 4, 4), expected);
            assert_eq!(refusal(&vec![(1, 4); 1024 + over], 4, 4), expected);
            assert_eq!(refusal(&[], 4096 + over, 4), expected);
            assert_eq!(refusal(&[], 4, 4096 + over), expected);
        }
    }
}

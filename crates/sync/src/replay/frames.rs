//! The frame track: what each seat did on each tick, and a check of the world that came of it.

use midlane_world::{
    Command, Frame, Seat, State,
    internal::{Detail, RowLayout, Scalar, ScalarKind, ValueTranslation, value_bytes},
};

use super::{
    coder::{Chance, Coder, Decoder, Encoder},
    rows::RowCoder,
};

/// The part of a world's hash that is kept for every tick. A world that has gone astray passes it
/// once in 65,536 ticks, and the whole hash ends each chunk.
pub(crate) fn check_of(hash: u64) -> u16 {
    hash as u16
}

/// The layout of a command: its input, and then a byte each for its view delay and its holder.
pub(super) fn command_layout<I: State>() -> RowLayout {
    let mut layout = RowLayout::of::<I>(Detail::Exact);
    for path in ["(view delay)", "(occupied)"] {
        let (kind, offset) = (ScalarKind::Unsigned, layout.stride);
        layout.scalars.push(Scalar { path: path.into(), kind, offset, bytes: 1, shift: 0 });
        layout.stride += 1;
    }
    layout
}

/// Codes each tick's commands against those of the tick before.
pub(super) struct FrameCoder {
    rows: RowCoder,
    /// The last command of each seat.
    pub(super) commands: Vec<u8>,
    /// For each seat, whether its last command was a change, and the chance of one after either.
    seats: Vec<(bool, [Chance; 2])>,
}

impl FrameCoder {
    pub(super) fn new(layout: &RowLayout, seats: u8) -> Self {
        Self {
            rows: RowCoder::new(layout),
            commands: vec![0; layout.stride * usize::from(seats)],
            seats: vec![(false, [Chance::EVEN; 2]); seats.into()],
        }
    }

    pub(super) fn reset(&mut self) {
        self.rows.reset();
        self.commands.fill(0);
        self.seats.fill((false, [Chance::EVEN; 2]));
    }

    /// Reads a tick into `commands`, and gives its check; none if the bytes have run out.
    pub(super) fn read(&mut self, decoder: &mut Decoder) -> Option<u16> {
        let check = self.code(decoder, &[], 0);
        (!decoder.has_run_out()).then_some(check)
    }

    fn code<C: Coder>(&mut self, coder: &mut C, new: &[u8], check: u16) -> u16 {
        let stride = self.rows.stride;
        for (seat, (changed, chances)) in self.seats.iter_mut().enumerate() {
            let row = &mut self.commands[seat * stride..][..stride];
            let new = if C::WRITES { &new[seat * stride..][..stride] } else { new };
            *changed = coder.bit(&mut chances[usize::from(*changed)], C::WRITES && row != new);
            if *changed {
                self.rows.code(coder, row, new);
            }
        }
        coder.raw(check.into(), 16) as u16
    }
}

/// Writes the commands of the first seats of a match.
pub(crate) struct FrameWriter {
    frames: FrameCoder,
    encoder: Encoder,
    new: Vec<u8>,
}

impl FrameWriter {
    pub(crate) fn new<I: State>(seats: u8) -> Self {
        let frames = FrameCoder::new(&command_layout::<I>(), seats);
        Self { frames, encoder: Encoder::new(), new: Vec::new() }
    }

    /// Writes `frame`, which led to a world with this `hash`.
    pub(crate) fn write<I: State>(&mut self, frame: &Frame<I>, hash: u64) {
        self.new.clear();
        for seat in frame.seats().take(self.frames.seats.len()) {
            let Command { input, view_delay, occupied, .. } = &frame[seat];
            self.new.extend_from_slice(value_bytes(input));
            self.new.extend([*view_delay, u8::from(*occupied)]);
        }
        self.frames.code(&mut self.encoder, &self.new, check_of(hash));
    }

    /// All that has been written so far.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.encoder.clone().finish()
    }

    /// As [`bytes`](Self::bytes), and what follows can be read without them.
    pub(super) fn finish(&mut self) -> Vec<u8> {
        self.frames.reset();
        self.encoder.finish()
    }
}

/// Reads what a [`FrameWriter`] of the same input wrote.
pub(crate) struct FrameReader<'a, I> {
    frames: FrameCoder,
    decoder: Decoder<'a>,
    inputs: ValueTranslation<I>,
}

impl<'a, I: State> FrameReader<'a, I> {
    pub(crate) fn new(seats: u8, bytes: &'a [u8]) -> Self {
        let layout = command_layout::<I>();
        Self {
            frames: FrameCoder::new(&layout, seats),
            decoder: Decoder::new(bytes),
            inputs: ValueTranslation::new(&layout),
        }
    }

    /// Puts the next tick's commands in `frame`, and gives its check; none if the bytes have run out.
    pub(crate) fn read(&mut self, frame: &mut Frame<I>) -> Option<u16> {
        let check = self.frames.read(&mut self.decoder)?;
        for (seat, row) in (0..).map(Seat).zip(self.frames.commands.chunks(size_of::<I>() + 2)) {
            let command = &mut frame[seat];
            command.input = self.inputs.read(row);
            command.view_delay = row[size_of::<I>()];
            command.occupied = row[size_of::<I>() + 1] != 0;
        }
        Some(check)
    }

    /// Whether `seat`'s input in `frame` is, to the bit, the one that was read. It is not if that
    /// had a `bool` or an enum out of range.
    pub(crate) fn is_faithful(&self, frame: &Frame<I>, seat: Seat) -> bool {
        let row = &self.frames.commands[usize::from(seat.0) * (size_of::<I>() + 2)..];
        row.starts_with(value_bytes(&frame[seat].input))
    }
}

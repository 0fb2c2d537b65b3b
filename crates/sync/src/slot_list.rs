//! A set of slots in a snapshot: a count, and the gaps between them.
//!
//! What changed lately mostly goes on changing. So if the reader knows a similar set, only the slots
//! that are in one of the two are listed.

use core::iter::successors;

use midlane_world::internal::{BitReader, BitWriter, Malformed, Mask};

/// The usual widths of a list's count and of its gaps.
struct Widths {
    count: u32,
    gap: u32,
}

/// Members come in runs, and a set is often empty.
const MEMBERS: Widths = Widths { count: 0, gap: 0 };
/// Differences are few and scattered.
const DIFFERENCES: Widths = Widths { count: 4, gap: 3 };

/// Writes `set` for a reader that has `known`.
pub(crate) fn write(out: &mut BitWriter, set: &Mask, known: Option<&Mask>) {
    if let Some(known) = known {
        let from = |start| set.first_difference(known, start);
        let differences = || successors(from(0), |slot| from(slot + 1));
        let count = differences().count();
        // A difference costs about twice what a member does.
        if out.flag(2 * count < set.len()) {
            return write_gaps(out, count, differences(), DIFFERENCES);
        }
    }
    write_gaps(out, set.len(), set.iter(), MEMBERS);
}

fn write_gaps(
    out: &mut BitWriter,
    count: usize,
    ascending: impl Iterator<Item = usize>,
    widths: Widths,
) {
    out.number(count as u32, widths.count);
    let mut next = 0;
    for slot in ascending {
        out.number((slot - next) as u32, widths.gap);
        next = slot + 1;
    }
}

/// Replaces `set`, which has room for `slots`, with what was written against `known`.
pub(crate) fn read(
    input: &mut BitReader,
    set: &mut Mask,
    known: Option<&Mask>,
    slots: usize,
) -> Result<(), Malformed> {
    set.clear();
    let widths = match known {
        Some(known) if input.flag()? => {
            set.combine(known, |_, known| known);
            DIFFERENCES
        }
        _ => MEMBERS,
    };
    let mut next = 0usize;
    for _ in 0..input.number(widths.count)? {
        let slot = next.saturating_add(input.number(widths.gap)? as usize);
        if slot >= slots {
            return Err(Malformed);
        }
        set.set(slot, !set.contains(slot));
        next = slot + 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use midlane_math::Rng;

    use super::*;

    fn bytes_of(set: &Mask, known: Option<&Mask>) -> Vec<u8> {
        let (mut out, mut bytes) = (BitWriter::default(), Vec::new());
        write(&mut out, set, known);
        out.finish(&mut bytes);
        bytes
    }

    #[test]
    fn a_set_reads_back_however_like_the_known_one_it_is() {
        for seed in 0..400 {
            let mut rng = Rng::new(seed, 0, 0, 0);
            let (slots, members, flips) = (1 + rng.below(200), rng.below(9), rng.below(9));
            let slots = slots as usize;
            let known = Mask::from_fn(slots, |_| rng.below(8) < members);
            let set = Mask::from_fn(slots, |slot| known.contains(slot) ^ (rng.below(8) < flips));
            for known in [None, Some(&known)] {
                let mut found = Mask::from_fn(slots, |_| true);
                read(&mut BitReader::new(&bytes_of(&set, known)), &mut found, known, slots)
                    .unwrap();
                assert_eq!(found, set, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_set_that_the_reader_knows_takes_a_byte() {
        let set = Mask::from_fn(300, |slot| slot % 5 == 0);
        assert_eq!([Some(&set), None].map(|known| bytes_of(&set, known).len()), [1, 39]);
    }

    #[test]
    fn a_slot_past_the_last_is_malformed() {
        let bytes = bytes_of(&Mask::from_fn(64, |slot| slot == 10), None);
        let found = read(&mut BitReader::new(&bytes), &mut Mask::new(10), None, 10);
        assert_eq!(found, Err(Malformed));
    }
}

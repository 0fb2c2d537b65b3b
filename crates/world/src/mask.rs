//! A set of slots.

/// A set of slots, one bit each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    pub(crate) words: Box<[u64]>,
}

impl Mask {
    /// An empty set with room for `slots` slots.
    pub fn new(slots: usize) -> Self {
        Self { words: vec![0; slots.div_ceil(64)].into() }
    }

    /// The slots below `slots` for which `member` is true.
    pub fn from_fn(slots: usize, mut member: impl FnMut(usize) -> bool) -> Self {
        let mut mask = Self::new(slots);
        (0..slots).for_each(|slot| mask.set(slot, member(slot)));
        mask
    }

    /// Whether `slot` is in the set.
    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.word(slot / 64) >> (slot % 64) & 1 == 1
    }

    /// Adds or removes `slot`, which must be within the set's room.
    #[inline]
    pub fn set(&mut self, slot: usize, member: bool) {
        let word = &mut self.words[slot / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(member) << (slot % 64);
    }

    /// Removes every slot.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Replaces each word of 64 slots with `with(own, other's)`.
    #[inline]
    pub fn combine(&mut self, other: &Self, with: impl Fn(u64, u64) -> u64) {
        for (index, word) in self.words.iter_mut().enumerate() {
            *word = with(*word, other.word(index));
        }
    }

    /// Stays as it is on the slots of `kept`, and becomes as `other` on the rest.
    pub fn select(&mut self, kept: &Self, other: &Self) {
        for (index, word) in self.words.iter_mut().enumerate() {
            *word = *word & kept.word(index) | other.word(index) & !kept.word(index);
        }
    }

    /// How many slots are in the set.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether no slot is in the set.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// The slots, ascending.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        slots_of(self.words.iter().copied())
    }

    /// The slots that are not in `other`, ascending.
    #[inline]
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        slots_of(self.words.iter().enumerate().map(|(index, word)| word & !other.word(index)))
    }

    /// The first slot at or after `start` that is in only one of the two sets.
    #[inline]
    pub fn first_difference(&self, other: &Self, start: usize) -> Option<usize> {
        (start / 64..self.words.len()).find_map(|index| {
            let wanted = if index == start / 64 { !0 << (start % 64) } else { !0 };
            let differing = (self.words[index] ^ other.word(index)) & wanted;
            (differing != 0).then(|| index * 64 + differing.trailing_zeros() as usize)
        })
    }

    /// The slots from `64 * index` on; none past the set's room.
    #[inline]
    pub(crate) fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// The first slot at or after `start` whose membership is `member`. It may lie in the unused
    /// end of the last word.
    #[inline]
    pub(crate) fn find(&self, start: usize, member: bool) -> Option<usize> {
        let flip = if member { 0 } else { !0 };
        let mut wanted = !0 << (start % 64);
        for (index, word) in self.words.iter().enumerate().skip(start / 64) {
            let found = (word ^ flip) & wanted;
            if found != 0 {
                return Some(index * 64 + found.trailing_zeros() as usize);
            }
            wanted = !0;
        }
        None
    }
}

/// The positions of the set bits in `words`, ascending.
#[inline]
pub(crate) fn slots_of(mut words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    let (mut word, mut end) = (0u64, 0);
    core::iter::from_fn(move || {
        while word == 0 {
            word = words.next()?;
            end += 64;
        }
        let slot = end - 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(slot)
    })
}

//! Ten fingers mash the panel through a platform that garbles a tenth of their events.

use core::time::Duration;

use midlane_touch::{Action, Phase, Point, Touch, Trigger};

use crate::{PHONE, Phone};

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }

    fn offset(&mut self, reach: u64) -> Point {
        let mut along = || self.below(2 * reach + 1) as f32 - reach as f32;
        Point::new(along(), along())
    }
}

#[derive(Clone, Copy)]
struct Contact {
    id: u64,
    landed: Point,
    button: Option<usize>,
}

/// What the fingers really do, and the platform between them and the surface.
struct Hands {
    phone: Phone,
    dice: Dice,
    fault_percent: u64,
    contacts: [Option<Contact>; 10],
    /// Ids in use, by bit. Like Android, this platform hands out the lowest free one; an id is
    /// free once a list of live touches has gone without it.
    taken_ids: u64,
    delayed: Vec<Touch>,
    /// Casts that fingers have asked for and not yet got, by button.
    owed: [u32; 8],
}

impl Hands {
    fn send(&mut self, id: u64, phase: Phase, at: Point) {
        self.phone.now += Duration::from_millis(1);
        let touch = Touch::new(id, phase, at, self.phone.now);
        let fault = (self.dice.below(100) < self.fault_percent).then(|| self.dice.below(3));
        match fault {
            Some(0) => {}
            Some(1) => self.delayed.push(touch),
            Some(_) => {
                self.delayed.push(touch);
                self.phone.surface.handle_touch(touch);
            }
            None => self.phone.surface.handle_touch(touch),
        }
        if !self.delayed.is_empty() && self.dice.below(3) == 0 {
            let index = self.dice.below(self.delayed.len() as u64) as usize;
            self.phone.surface.handle_touch(self.delayed.swap_remove(index));
        }
    }

    fn is_aimed(&self, button: usize) -> bool {
        self.phone.surface.buttons().nth(button).unwrap().trigger == Trigger::Aimed
    }

    fn land(&mut self, finger: usize) {
        let landed = match self.dice.below(10) as usize {
            button @ 0..8 => self.phone.button(button) + self.dice.offset(45),
            _ => Point::from(PHONE) * 0.5 + self.dice.offset(400),
        };
        let id = u64::from(self.taken_ids.trailing_ones());
        let button = self.phone.surface.button_at(landed);
        self.taken_ids |= 1 << id;
        self.contacts[finger] = Some(Contact { id, landed, button });
        if let Some(button) = button.filter(|&button| !self.is_aimed(button)) {
            self.owed[button] += 1;
        }
        self.send(id, Phase::Down, landed);
    }

    fn lift(&mut self, finger: usize) {
        let Some(Contact { id, landed, button }) = self.contacts[finger].take() else { return };
        let drag = self.dice.offset(200);
        let phase = if self.dice.below(8) == 0 { Phase::Cancel } else { Phase::Up };
        let meant = phase == Phase::Up && drag.length() <= 190.0 + 1e-3;
        if let Some(button) = button.filter(|&button| meant && self.is_aimed(button)) {
            self.owed[button] += 1;
        }
        self.send(id, phase, landed + drag);
    }

    fn reconcile(&mut self) {
        let live: Vec<u64> = self.contacts.iter().flatten().map(|contact| contact.id).collect();
        self.phone.now += Duration::from_millis(1);
        self.phone.surface.handle_live_touches(&live, self.phone.now);
        self.taken_ids = live.iter().fold(0, |ids, id| ids | 1 << id);
    }

    /// Returns how many casts came out.
    fn collect_casts(&mut self, seed: u64) -> u64 {
        let mut casts = 0;
        for action in self.phone.actions() {
            if let Action::Cast { button, .. } = action {
                assert!(self.owed[button] > 0, "seed {seed}: no finger asked for button {button}");
                self.owed[button] -= 1;
                casts += 1;
            }
        }
        casts
    }
}

/// Plays one sequence, which is over before a held button would repeat, and returns its casts.
fn mash(seed: u64, fault_percent: u64) -> u64 {
    let mut hands = Hands {
        phone: Phone::new(),
        dice: Dice(seed),
        fault_percent,
        contacts: [None; 10],
        taken_ids: 0,
        delayed: Vec::new(),
        owed: [0; 8],
    };
    let mut casts = 0;
    for _ in 0..40 {
        let finger = hands.dice.below(10) as usize;
        match (hands.contacts[finger], hands.dice.below(2)) {
            (None, _) => hands.land(finger),
            (Some(_), 0) => hands.lift(finger),
            (Some(contact), _) => {
                let at = contact.landed + hands.dice.offset(250);
                hands.send(contact.id, Phase::Move, at);
            }
        }
        if hands.dice.below(8) == 0 {
            hands.reconcile();
        }
        casts += hands.collect_casts(seed);
    }
    (0..10).for_each(|finger| hands.lift(finger));
    hands.reconcile();
    for straggler in core::mem::take(&mut hands.delayed) {
        hands.phone.surface.handle_touch(straggler);
    }
    casts += hands.collect_casts(seed);

    let Phone { surface, .. } = &hands.phone;
    assert_eq!(hands.phone.held_buttons(), [], "seed {seed}");
    assert!(!surface.stick().unwrap().held && surface.held_point().is_none(), "seed {seed}");
    casts
}

#[test]
fn garbled_mashing_leaves_nothing_pressed_and_casts_nothing_unasked() {
    let casts = |fault_percent| (0..20_000).map(|seed| mash(seed, fault_percent)).sum::<u64>();
    let (clean, garbled) = (casts(0), casts(10));
    assert!(garbled * 10 > clean * 9, "only {garbled} of {clean} casts got through");
}

#[test]
fn a_late_landing_is_not_taken_for_the_next_touch_with_its_id() {
    assert!(mash(47_303, 10) > 0);
}

#[test]
#[ignore = "needs a minute"]
fn a_million_garbled_sequences_leave_nothing_pressed_and_cast_nothing_unasked() {
    let casts: u64 = (0..1_000_000).map(|seed| mash(seed, 10)).sum();
    assert!(casts > 1_000_000);
}

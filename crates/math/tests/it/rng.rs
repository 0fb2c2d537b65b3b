use midlane_math::{Fx, Rng, Vec2, fx};

use crate::cases;

#[test]
fn rolls_never_change_because_replays_depend_on_them() {
    let mut rng = Rng::new(1, 2, 3, 4);
    assert_eq!([rng.next_u64(), rng.next_u64()], [0x5063_6587_8987_ca3b, 0xabac_49d3_3bab_340f]);
}

#[test]
fn changing_one_bit_of_any_key_flips_half_the_roll() {
    const SAMPLES: u32 = 500;
    let roll = |[seed, tick, entity, purpose]: [u32; 4]| {
        Rng::new(seed.into(), tick, entity, purpose).next_u64()
    };
    for (key, bit) in (0..4).flat_map(|key| (0..32).map(move |bit| (key, bit))) {
        let flipped = |sample| {
            let mut changed = [sample; 4];
            changed[key] ^= 1 << bit;
            (roll([sample; 4]) ^ roll(changed)).count_ones()
        };
        let mean = f64::from((0..SAMPLES).map(flipped).sum::<u32>()) / f64::from(SAMPLES);
        assert!((31.0..33.0).contains(&mean), "key {key}, bit {bit}: {mean} of 64");
    }
}

#[test]
fn first_rolls_of_successive_ticks_are_evenly_spread() {
    let share = |event: fn(&mut Rng) -> bool| {
        let count = cases(60_000).filter(|rng| event(&mut rng.clone())).count();
        (count as f64 / 600.0).round()
    };
    assert_eq!(share(|rng| rng.chance(fx!(0.3))), 30.0);
    assert_eq!(share(|rng| rng.range(-2..3) == -2), 20.0);
    assert_eq!(share(|rng| rng.range(i32::MIN..i32::MAX) < 0), 50.0);
    assert_eq!(share(|rng| rng.in_circle(fx!(2)).within(Vec2::ZERO, Fx::ONE)), 25.0);
    let leaves_in_order = |rng: &mut Rng| {
        let mut cards = [0, 1, 2, 3];
        rng.shuffle(&mut cards);
        cards.is_sorted()
    };
    assert_eq!(share(leaves_in_order), 4.0);
}

#[test]
fn certain_and_empty_choices_have_one_answer() {
    for mut rng in cases(1000) {
        assert_eq!((rng.chance(Fx::ZERO), rng.chance(Fx::ONE)), (false, true));
        assert_eq!((rng.below(0), rng.range(5..5), rng.between(fx!(2), fx!(1))), (0, 5, fx!(2)));
        assert_eq!(rng.pick::<u8>(&[]), None);
    }
}

use midlane_math::Rng;
use midlane_world::internal::*;

use crate::yard::*;

#[test]
fn numbers_of_any_size_and_order_survive_being_written_copied_and_read() {
    let mut rng = Rng::new(1, 0, 0, 0);
    let mut random = || (rng.below(u32::MAX) >> rng.below(32), rng.below(16));
    let edges = [(0, 0), (u32::MAX, 0), (u32::MAX, 15), (1 << 31, 1)];
    let numbers: Vec<_> = edges.into_iter().chain((0..2000).map(|_| random())).collect();

    let (mut first, mut second, mut bytes) =
        (BitWriter::default(), BitWriter::default(), Vec::new());
    second.flag(true);
    for &(value, order) in &numbers {
        let start = first.position();
        first.number(value, order);
        first.signed(value as i32, order);
        second.append(&first, start..first.position());
    }
    second.finish(&mut bytes);

    let mut input = BitReader::new(&bytes);
    assert_eq!(input.flag(), Ok(true));
    for (value, order) in numbers {
        assert_eq!((input.number(order), input.signed(order)), (Ok(value), Ok(value as i32)));
    }
    assert_eq!(input.bits(8), Err(Malformed));
}

#[test]
fn random_bytes_never_decode_to_an_invalid_enum_bool_or_list() {
    let (codec, mut rng, mut world) = (Codec::new(SLOTS), Rng::new(2, 0, 0, 0), yard());
    let mut heroes = 0;
    for _ in 0..20_000 {
        let bytes: Vec<u8> = (0..rng.below(40)).map(|_| rng.below(256) as u8).collect();
        _ = codec.read_entity(
            &mut BitReader::new(&bytes),
            &mut world,
            rng.below(6) as usize,
            Audience::Owner,
        );
        for (entity, hero) in world.heroes.iter() {
            assert!(world.entities.contains(entity));
            assert!(hero.buffs.len() <= 3 && hero.mood as u8 <= 1 && u8::from(hero.is_armed) <= 1);
            heroes += 1;
        }
    }
    assert!(heroes > 1000, "{heroes}");
}

#[test]
fn rounding_keeps_a_wide_number_near_its_value_and_an_event_like_its_prediction() {
    #[derive(Clone, Copy, midlane_world::State)]
    #[repr(C)]
    struct Loot(#[state(precision = 4)] i64);

    let record = Record::new(SLOTS);
    let told = record.conceal(Loot(-1), Audience::Owner);
    assert_eq!(told.0, -4);
    assert!(record.alike(&told, &Loot(-1)) && !record.alike(&told, &Loot(1)));
}

use midlane_math::{Fx, Vec2, fx};
use midlane_world::*;

#[test]
fn a_list_keeps_its_order_and_refuses_one_too_many() {
    let mut list = List::<u32, 4>::default();
    (1..=4).for_each(|value| list.push(value).unwrap());
    assert_eq!(list.push(5).unwrap_err().to_string(), "the list already holds its 4 values");
    assert_eq!((list.remove(1), &list[..]), (2, &[1, 3, 4][..]));
    list.retain(|value| *value != 1);
    assert_eq!((list.pop(), &list[..]), (Some(4), &[3][..]));
    list.clear();
    assert_eq!(list.pop(), None);
}

#[test]
fn an_enum_with_data_keeps_its_value_and_nothing_of_the_one_before() {
    #[derive(Clone, Copy, Debug, PartialEq, Variants)]
    enum Order {
        Wait,
        Move(Vec2),
        Attack { is_urgent: bool, target: Entity },
    }

    #[derive(World)]
    struct Camp {
        entities: Entities,
        order: Tagged<Order>,
    }

    let [mut used, fresh] = [(); 2].map(|()| Camp::new(Slots::new(1)));
    let attack = Order::Attack { is_urgent: true, target: Entity::NONE };
    for order in [Order::Move(Vec2::from_ints(3, 4)), attack] {
        used.order.set(order);
        assert_eq!(used.order.get(), order);
    }
    let lines: Vec<_> = diff(&fresh, &used).iter().map(ToString::to_string).collect();
    let expected =
        ["order.variant: Wait against Attack", "order.Attack_is_urgent: false against true"];
    assert_eq!(lines, expected);

    used.order.set(Order::Wait);
    assert_eq!(used.hash(), fresh.hash());
}

#[test]
fn a_timer_runs_across_the_wrap_and_one_that_is_off_never_does() {
    let now = Tick(u32::MAX - 1);
    let timer = Timer::until(now + 5);
    assert_eq!([0, 4, 5, 6].map(|later| timer.ticks_left(now + later)), [5, 1, 0, 0]);
    assert!(timer.ends_at(now + 5) && !timer.ends_at(now + 6));
    assert!(!Timer::OFF.is_running(now) && !Timer::OFF.ends_at(Tick(0)));
    assert!(Timer::until(Tick(0)).is_running(now));
}

#[test]
fn a_trail_remembers_as_far_back_as_it_can() {
    let mut trail = Trail::<u32, 4>::new(9);
    trail.push(1);
    assert_eq!([0, 1, 2].map(|ticks| trail.ago(ticks)), [1, 1, 9]);
    (2..=6).for_each(|value| trail.push(value));
    assert_eq!([1, 2, 4, 100].map(|ticks| trail.ago(ticks)), [6, 5, 3, 3]);
}

#[test]
fn a_stick_keeps_a_direction_to_a_percent_and_is_never_longer_than_one() {
    for (x, y) in (-12..=12).flat_map(|x| (-12..=12).map(move |y| (x, y))) {
        let wanted = Vec2::new(Fx::from_ratio(x, 8), Fx::from_ratio(y, 8));
        let got = Stick::new(wanted).vector();
        assert!(got.length() <= Fx::ONE && got.distance(wanted.clamp_length(Fx::ONE)) < fx!(0.01));
    }
}

#[test]
fn a_setup_outside_the_limits_is_refused_with_them() {
    assert_eq!(Setup::new(0).unwrap_err().to_string(), "a match has 1 to 64 seats, not 0");
    assert!(Setup::new(65).is_err() && Setup::new(257).is_err());
    let error = Setup::new(2).unwrap().with_tick_ms(67).unwrap_err();
    assert_eq!(error.to_string(), "a tick lasts 7 to 66 ms, not 67");
}

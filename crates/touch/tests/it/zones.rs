use midlane_touch::{Action, Layout, Phase, Point, Zone};

use crate::Phone;

const PANEL: u64 = 1;
const ITEM: u64 = 2;
const NEXT_ITEM: u64 = 3;

/// A shop over the stick's corner.
fn shop() -> Phone {
    let mut phone = Phone::new();
    phone.surface.set_zones([
        Zone::new(PANEL, [0.0, 200.0], [200.0, 390.0]).backdrop(),
        Zone::new(ITEM, [20.0, 220.0], [60.0, 260.0]),
        Zone::new(NEXT_ITEM, [60.0, 220.0], [100.0, 260.0]),
    ]);
    phone
}

#[test]
fn a_zone_forgives_a_near_miss_but_not_onto_another_and_a_backdrop_forgives_none() {
    let at = |x, y| shop().surface.zone_at(Point::new(x, y));
    let picked = [at(58.0, 240.0), at(40.0, 266.0), at(40.0, 300.0), at(203.0, 300.0)];
    assert_eq!(picked, [Some(ITEM), Some(ITEM), Some(PANEL), None]);
}

#[test]
fn a_zone_takes_a_finger_before_the_stick_and_keeps_it_through_a_new_layout() {
    let mut phone = shop();
    phone.drag(1, Point::new(40.0, 240.0), [300.0, 0.0]);
    assert_eq!(phone.stick(), Point::ZERO);

    phone.surface.set_layout(&Layout::new());
    phone.touch(1, Phase::Up, [40.0, 240.0]);
    let [Action::Release(hold)] = phone.actions()[..] else { panic!("no release") };
    assert_eq!((hold.zone, hold.strayed), (ITEM, true));
}

#[test]
fn a_zone_whose_lift_was_lost_is_let_go_without_a_release() {
    let mut phone = shop();
    phone.touch(1, Phase::Down, [40.0, 240.0]);
    assert_eq!(phone.surface.holds().count(), 1);
    phone.surface.handle_live_touches(&[], phone.now);
    assert_eq!((phone.surface.holds().count(), phone.actions()), (0, vec![]));
}

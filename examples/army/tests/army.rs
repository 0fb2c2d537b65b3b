//! Army, under the engine's own test tools.

use std::time::Duration;

use army::{Army, Order};
use midlane::link::sim::Conditions;
use midlane::math::{Vec2, fx};
use midlane::sync::{Lab, Model, Plan};
use midlane::world::{Check, Frame, Seat, Setup, Simulation};

fn setup() -> Setup {
    Setup::new(2).unwrap().with_tick_ms(50).unwrap()
}

#[test]
fn traffic_does_not_grow_with_the_army() {
    let [few, many] = [100, 10_000].map(|soldiers| {
        let link = Conditions::default().delay(Duration::from_millis(40)).loss_ppm(20_000);
        let plan = Plan::new(Model::Lockstep).players(2, link);
        let mut lab = Lab::<Army>::with_plan(Army(soldiers), setup(), plan).unwrap();
        lab.run(Duration::from_secs(6));

        let ordered = lab.server().world().soldiers.iter().filter(|(_, each)| each.is_selected);
        assert!(lab.server().tick().0 > 100 && ordered.count() > usize::from(soldiers) / 2);
        assert_eq!(lab.desyncs(), 0);
        lab.players().iter().map(|&player| lab.session(player).link_stats().sent.bytes).sum::<u64>()
    });
    assert!(few.abs_diff(many) < few / 50, "{few} bytes for 100 soldiers, {many} for 10,000");
}

#[test]
fn an_order_moves_only_ones_own_soldiers_in_the_box() {
    let (mut battle, mut frame) = (Simulation::<Army>::new(Army(200), setup()), Frame::new(2));
    let (north, goal) = (Vec2::from_ints(-99, 99), Vec2::from_ints(-40, 30));
    let orders = [Order::Select(north, Vec2::new(fx!(99), fx!(-0.5))), Order::Move(goal)];
    for order in orders.into_iter().chain([Order::None; 200]) {
        frame[Seat(0)].input = order.into();
        battle.advance(&frame);
    }
    let arrived = battle.world().places.iter().filter(|(_, place)| place.0.within(goal, fx!(7)));
    assert_eq!(arrived.count(), 50, "half of one side");
}

#[test]
fn bots_fight_to_the_end_alike_after_every_rollback() {
    Check::new(Army(200), setup()).unwrap().play_bots(200).unwrap();

    let (mut battle, mut frame) = (Simulation::<Army>::new(Army(200), setup()), Frame::new(2));
    while battle.outcome().is_none() {
        assert!(battle.tick().0 < 2400, "two minutes have passed");
        battle.bots(&mut frame);
        battle.advance(&frame);
    }
}

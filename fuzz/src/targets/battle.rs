//! Orders, and the reports that a server judges.

use std::time::Duration;

use midlane_sync::{
    battle::{Battle, Order, Report},
    replay::Replay,
};

use crate::game::{TAG, Tag, setup};

fn order() -> Order {
    Order::new(1, &**TAG, setup()).with_time_limit(Duration::from_millis(500))
}

fn fight(order: Order, ticks: u32) -> Option<Report> {
    let mut battle = Battle::<Tag>::new(TAG.clone(), order).ok()?;
    (0..ticks).for_each(|_| battle.autoplay(battle.next_wake().unwrap_or_default()));
    Some(battle.report())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let reports = [1, 12, 40].map(|ticks| fight(order(), ticks).unwrap().to_bytes());
    reports.into_iter().chain([order().to_bytes()]).collect()
}

pub fn run(input: &[u8]) -> Option<()> {
    if let Ok(order) = Order::from_bytes(input) {
        let report = fight(order.clone(), 2)?;
        order.verify(&TAG, &report).expect("an honest report is believed");
        return Some(());
    }
    let report = Report::from_bytes(input).ok()?;
    assert_eq!(Report::from_bytes(&report.to_bytes()).as_ref(), Ok(&report));
    order().verify(&TAG, &report).ok()?;
    let (verdict, file) = order().verify_recording(&TAG, &report).unwrap();
    let verified = Replay::open(file).unwrap().verify(&TAG).unwrap();
    assert_eq!(verified.final_hash(), verdict.final_hash());
    Some(())
}

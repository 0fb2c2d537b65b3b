use std::{sync::Arc, time::Duration};

use midlane_sync::{
    Status,
    battle::*,
    replay::{OtherRules, Replay},
};
use midlane_world::*;

use super::hunt::*;
use crate::rig::ms;

fn short_hunt() -> Arc<Hunt> {
    modded(|game| game.calls_to_win = 50)
}

/// Fights to the end, by calling on every tick.
fn fight(game: Arc<Hunt>, order: &Order, mut change: impl FnMut(&mut Input, Tick)) -> Battle<Hunt> {
    let mut battle = Battle::new(game, Order::from_bytes(&order.to_bytes()).unwrap()).unwrap();
    while let Some(now) = battle.next_wake() {
        battle.update(now, |_, tick| {
            let mut input = Input { call: true, ..Input::default() };
            change(&mut input, tick);
            input
        });
    }
    battle
}

fn report(game: Arc<Hunt>, order: &Order) -> Report {
    Report::from_bytes(&fight(game, order, |_, _| {}).report().to_bytes()).unwrap()
}

#[test]
fn a_fair_win_is_believed_once() {
    let (game, mut orders) = (short_hunt(), Orders::default());
    let order = orders.issue(&*game, setup());
    let battle = fight(game.clone(), &order, |_, _| {});
    assert_eq!(battle.status(), Status::Finished(Outcome::Won(Team(0))));

    let verdict = orders.submit(&game, &battle.report()).unwrap();
    assert!(verdict.is_won());
    assert_eq!((verdict.ticks(), verdict.final_hash()), (50, battle.simulation().world().hash()));
    assert_eq!(orders.submit(&game, &battle.report()), Err(Refusal::AlreadySubmitted));

    let unissued = report(game.clone(), &Order::new(77, &*game, setup()));
    assert_eq!(orders.submit(&game, &unissued), Err(Refusal::UnknownOrder));
    assert_eq!(order.verify(&game, &unissued), Err(Refusal::UnknownOrder));

    let (_, file) = order.verify_recording(&game, &battle.report()).unwrap();
    assert_eq!(
        Replay::open(file).unwrap().verify(&game).unwrap().final_hash(),
        verdict.final_hash()
    );
}

#[test]
fn another_seed_or_roster_is_refused_whether_it_is_admitted_or_not() {
    let game = short_hunt();
    let order = Order::new(1, &*game, setup());
    for (forged, refusal) in [
        (setup().with_seed(9), Refusal::OtherSeed),
        (setup().with_secret_seed(9), Refusal::OtherSeed),
        (setup().with_pick(Seat(3), 40), Refusal::OtherRoster(Seat(3))),
    ] {
        let forged = Order::new(1, &*game, forged);
        let admitted = report(game.clone(), &forged);
        assert_eq!(order.verify(&game, &admitted), Err(refusal));

        let (mut bytes, claim) = (admitted.to_bytes(), order.to_bytes());
        let start = bytes.windows(claim.len()).position(|part| part == forged.to_bytes()).unwrap();
        bytes[start..][..claim.len()].copy_from_slice(&claim);
        let refusal = order.verify(&game, &Report::from_bytes(&bytes).unwrap());
        assert!(matches!(refusal, Err(Refusal::Diverged(Tick(1..=5)))), "{refusal:?}");
    }
    let longer = report(game.clone(), &order.clone().with_time_limit(Order::MAX_TIME));
    assert_eq!(order.verify(&game, &longer), Err(Refusal::OtherTerms));
}

#[test]
fn impossible_inputs_are_refused_and_a_fair_client_never_sends_them() {
    let game = short_hunt();
    let order = Order::new(1, &*game, setup());
    let cheat =
        modded(|game| (game.calls_to_win, game.has_fog, game.most_stride) = (50, false, 99));
    let leap = |input: &mut Input| input.stride = 99;
    let stalk = |input: &mut Input| input.quarry = truth(0).world().entities.avatar(Seat(1));
    for trick in [leap, stalk] {
        let at_20 = |input: &mut Input, tick| {
            if tick == Tick(20) {
                trick(input);
            }
        };
        let forged = fight(cheat.clone(), &order, at_20).report();
        assert_eq!(order.verify(&game, &forged), Err(Refusal::ImpossibleInput(Tick(20))));
        assert!(
            order.verify(&game, &fight(game.clone(), &order, at_20).report()).unwrap().is_won()
        );
    }
}

#[test]
fn only_the_servers_own_result_counts() {
    let game = short_hunt();
    let order = Order::new(1, &*game, setup());
    let early_win = report(modded(|game| game.calls_to_win = 3), &order);
    let verdict = order.verify(&game, &early_win).unwrap();
    assert_eq!((verdict.is_won(), verdict.outcome()), (false, None), "abandoned, and so lost");

    let played_on = report(modded(|game| game.calls_to_win = 60), &order);
    assert_eq!(order.verify(&game, &played_on), Err(Refusal::TooLong));
}

#[test]
fn the_time_limit_makes_a_draw() {
    let order = Order::new(1, &*hunt(), setup()).with_time_limit(ms(1600));
    let verdict = order.verify(&hunt(), &report(hunt(), &order)).unwrap();
    assert_eq!(
        (verdict.outcome(), verdict.ticks(), verdict.is_won()),
        (Some(Outcome::Draw), 100, false)
    );
}

#[test]
fn other_content_can_neither_fight_nor_judge() {
    let (order, other) = (Order::new(1, &*hunt(), setup()), hunt_of(&[("speed.txt", "6")]));
    let wanted = OtherRules::Content(hunt().content_hash());
    assert_eq!(Battle::<Hunt>::new(other.clone(), order.clone()).err(), Some(wanted.clone()));
    assert_eq!(order.verify(&other, &report(short_hunt(), &order)), Err(wanted.into()));
}

#[test]
fn no_damaged_report_gets_another_verdict_than_its_inputs_earn() {
    let game = short_hunt();
    let order = Order::new(1, &*game, setup());
    let bytes = report(game.clone(), &order).to_bytes();
    let judge = |bytes: &[u8]| order.verify(&game, &Report::from_bytes(bytes)?);
    let fair = judge(&bytes).unwrap();
    for at in 0..bytes.len() {
        assert_eq!(judge(&bytes[..at]), Err(Refusal::Unreadable));
        let mut altered = bytes.clone();
        altered[at] ^= 0x02;
        assert!(judge(&altered).ok().is_none_or(|verdict| verdict == fair || !verdict.is_won()));
    }
}

#[test]
fn a_battle_keeps_time_and_fog_and_waits_while_its_player_is_away() {
    let mut battle = Battle::<Hunt>::new(hunt(), Order::new(1, &*hunt(), setup())).unwrap();
    (0..=800).for_each(|frame| battle.autoplay(ms(5000) + ms(10) * frame));
    assert_eq!(battle.tick(), Some(Tick(501)));
    battle.autoplay(Duration::from_secs(600));
    assert_eq!(battle.tick(), Some(Tick(502)));

    let mut heard: Vec<_> =
        std::iter::from_fn(|| Some(battle.poll_event()?.source.slot())).collect();
    heard.sort();
    heard.dedup();
    assert_eq!(heard, [0, 2, 3]);
    let wood = battle.picture(Duration::from_secs(600)).unwrap();
    assert!(wood.hunters.iter().map(|(hunter, _)| hunter.slot()).eq([0, 2, 3]));
}

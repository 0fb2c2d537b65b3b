//! The whole client, on a phone's screen that is not there.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it runs in real time")]

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use midlane::client::{Join, Offscreen, Online, Window};
use midlane::math::{Vec2, fx};
use midlane::render::glam::vec2;
use midlane::sync::Model;
use midlane::touch::Phase;
use midlane::world::Seat;
use platformer::Screen;
use platformer::rules::CrownGame;

fn phone(join: Join) -> Offscreen<CrownGame> {
    let window = Window::new("Crown", CrownGame).online(Online::new(CrownGame.into(), join));
    window.offscreen(Screen::default(), [844, 390], 1.0)
}

#[track_caller]
fn run_until(
    phones: &mut [Offscreen<CrownGame>],
    is_done: impl Fn(&[Offscreen<CrownGame>]) -> bool,
) {
    let start = Instant::now();
    while !is_done(phones) {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        phones.iter_mut().for_each(|phone| _ = phone.draw());
        std::thread::sleep(Duration::from_millis(8));
    }
}

/// Where `phone` has the host's hopper, once the countdown is over.
fn hosts_place(phone: &Offscreen<CrownGame>) -> Option<Vec2> {
    let online = phone.online()?;
    let yard = online.world()?;
    let is_on = !yard.countdown.is_running(online.tick()?);
    is_on.then(|| yard.bodies[yard.entities.avatar(Seat(0))].at)
}

#[test]
fn a_guest_sees_the_hosts_thumbs_jump_onto_a_ledge_and_run_off_it() {
    let loopback = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
    let mut phones = vec![phone(Join::lan().at(loopback).host(Model::Rollback))];
    run_until(&mut phones, |phones| phones[0].find("Start").is_some());
    let room = phones[0].online().and_then(Online::room).unwrap();
    let join = Join::lan().room(&room.code().to_string()).unwrap().at(room.address().unwrap());
    phones.extend([(); 3].map(|()| phone(join.clone())));
    run_until(&mut phones, |phones| {
        phones[0].online().unwrap().room().unwrap().members().len() == 4
    });
    assert!(phones[0].tap("Start"));
    run_until(&mut phones, |phones| phones.iter().all(|phone| hosts_place(phone).is_some()));

    phones[0].touch(1, Phase::Down, vec2(764.0, 310.0));
    run_until(&mut phones, |phones| hosts_place(&phones[3]).unwrap().y == fx!(2.5));
    phones[0].touch(2, Phase::Down, vec2(150.0, 300.0));
    phones[0].touch(2, Phase::Move, vec2(90.0, 300.0));
    run_until(&mut phones, |phones| hosts_place(&phones[3]).unwrap().x < fx!(-9));
}

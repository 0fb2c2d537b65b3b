use std::{sync::Arc, time::Duration};

use midlane_content::{Errors, Files};
use midlane_sync::{Lab, Player, Revision, RoomOptions, SessionOptions};
use midlane_world::*;

use crate::rig::{link, ms};

/// Each runner goes on by a stride that is read from a file.
struct Race {
    files: Files,
    stride: u32,
}

#[derive(World)]
struct Track {
    entities: Entities,
    runners: Column<Runner>,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Runner(u32);

impl Race {
    fn with_stride(stride: u32) -> Arc<Self> {
        let mut files = Files::new();
        files.insert("stride.txt", stride.to_string()).unwrap();
        Arc::new(Self { files, stride })
    }
}

impl Game for Race {
    type World = Track;
    type Input = Stick;
    type Event = ();

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).neutral(self.stride as u16 / 1000)
    }

    fn setup(&self, track: &mut Track, step: &Step<Self>) {
        step.seats().for_each(|seat| _ = track.spawn(seat, (Runner(0),)).unwrap());
    }

    fn step(&self, track: &mut Track, step: &Step<Self>) {
        for (_, runner) in track.runners.simulated_mut(step) {
            runner.0 += self.stride;
        }
    }

    fn files(&self) -> Option<&Files> {
        Some(&self.files)
    }

    fn with_files(&self, files: Files) -> Result<Self, Errors> {
        Ok(Self { stride: files.text("stride.txt")?.parse().unwrap(), files })
    }
}

fn join_race(lab: &mut Lab<Race>, seat: u8) -> Player {
    let player = lab.join(Some(Seat(seat)), link(100, 10, 0), SessionOptions::default());
    lab.run(Duration::from_secs(3));
    player
}

fn race() -> (Lab<Race>, Player) {
    let mut lab = Lab::new(Race::with_stride(1), Setup::new(2).unwrap(), RoomOptions::default());
    let player = join_race(&mut lab, 0);
    (lab, player)
}

/// The stride at which `player` predicts its runner, measured over half a second.
fn stride(lab: &mut Lab<Race>, player: Player) -> u32 {
    let mut mark = |wait_ms| {
        lab.run(ms(wait_ms));
        let session = lab.session(player);
        let track = session.world().unwrap();
        (track.runners[track.entities.avatar(session.seat().unwrap())].0, session.tick().unwrap())
    };
    let ((from, start), (to, end)) = (mark(0), mark(500));
    (to - from) / end.since(start) as u32
}

fn corrections(lab: &mut Lab<Race>, player: Player) -> u64 {
    lab.session(player).stats().unwrap().corrections
}

#[test]
fn new_content_rules_from_one_tick_on_server_and_client_within_a_second() {
    let (mut lab, player) = race();
    let before = corrections(&mut lab, player);
    lab.revise(&Revision::Loaded(Race::with_stride(7)));
    lab.run(ms(500));
    assert_eq!(stride(&mut lab, player), 7);
    assert_eq!(corrections(&mut lab, player), before);

    let late = join_race(&mut lab, 1);
    assert_eq!(lab.session(late).game().stride, 7);
    assert_eq!(stride(&mut lab, late), 7);
}

#[test]
fn a_broken_edit_keeps_the_old_content_and_shows_its_error_until_it_is_mended() {
    let (mut lab, player) = race();
    lab.revise(&Revision::Broken("stride.txt:1: not a number".into()));
    assert_eq!(stride(&mut lab, player), 1);
    assert_eq!(lab.session(player).content_error(), Some("stride.txt:1: not a number"));

    lab.revise(&Revision::Loaded(Race::with_stride(2)));
    lab.run(ms(500));
    assert_eq!(lab.session(player).content_error(), None);
}

#[test]
fn content_that_needs_other_slots_waits_for_a_new_match() {
    let (mut lab, player) = race();
    lab.revise(&Revision::Loaded(Race::with_stride(5000)));
    lab.run(ms(500));
    assert_eq!(stride(&mut lab, player), 1);
    assert!(lab.session(player).content_error().unwrap().contains("start a new match"));
}

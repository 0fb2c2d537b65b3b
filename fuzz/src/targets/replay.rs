//! Opens, verifies, compares and views a replay.
//!
//! An input is a file as it stands, or else a line for each chunk, with neither checksums nor
//! compression: those are added here.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use midlane_sync::replay::{Recorder, Replay, Viewer};
use midlane_world::{Frame, Seat, Simulation, Team, hash_bytes};

use crate::{
    deflate::{inflate, store},
    game::{TAG, Tag, setup},
    script::{line, lines},
};

const PREAMBLE: &[u8] = b"\x89Midlane replay\n\x01\x00";
/// A chunk's first tick and its number of ticks.
const SPAN_BYTES: usize = 6;

static HONEST: LazyLock<Replay> = LazyLock::new(|| Replay::open(record(false)).unwrap());

pub fn seeds() -> Vec<Vec<u8>> {
    vec![record(false), unpack(&record(false)), unpack(&record(true))]
}

pub fn run(input: &[u8]) -> Option<()> {
    let replay = Replay::open(if input.starts_with(PREAMBLE) { input.into() } else { pack(input) });
    let replay = replay.ok()?;
    _ = (replay.sizes(), replay.files(), replay.diff::<Tag>(&HONEST), format!("{replay:?}"));
    _ = replay.diff::<Tag>(&replay);
    let mut viewer = Viewer::<Tag>::new(TAG.clone(), replay.clone()).ok()?;
    viewer.follow(Some(Seat(1)));
    for (step, team) in [(0, None), (3, Some(Team(1))), (1, Some(Team(0))), (4, None)] {
        viewer.set_fog(team);
        viewer.seek(replay.length() * step / 4);
        _ = viewer.picture(Duration::from_millis(70) * step);
        while viewer.poll_event().is_some() {}
    }
    replay.verify(&TAG).ok().map(drop)
}

/// A short match, in which the content may change and the recording start again from a snapshot.
fn record(is_eventful: bool) -> Vec<u8> {
    let mut simulation = Simulation::<Tag>::new(TAG.clone(), setup());
    let (mut recorder, mut frame) = (Recorder::new(&simulation), Frame::new(setup().seats()));
    for tick in 0..26 {
        if is_eventful && tick == 13 {
            recorder.restart(&simulation);
            simulation.swap_content(simulation.tick() + 3, Arc::new(Tag::with_text("speed = 6")));
        }
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        recorder.record(&frame, &simulation);
    }
    recorder.finish(&simulation);
    recorder.poll_bytes().unwrap()
}

/// `body` with its compressed part, if it has one, put through `change`.
fn recode(kind: u8, body: &[u8], change: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    match (kind, body.split_at_checked(8)) {
        (b'H', _) => change(body),
        (b'C' | b'W', Some((hash, rest @ [_, ..]))) => [hash, &change(rest)].concat(),
        _ => body.into(),
    }
}

fn pack(script: &[u8]) -> Vec<u8> {
    let checksum = |bytes: &[u8]| (hash_bytes(bytes) as u32).to_le_bytes();
    let mut file = PREAMBLE.to_vec();
    for chunk in lines(script) {
        let Some((span, body)) = chunk.bytes.split_at_checked(SPAN_BYTES) else { continue };
        let body = recode(chunk.action, body, store);
        let length = (body.len() as u32).to_le_bytes();
        let header = [&[chunk.action], span, &length, &checksum(&body)].concat();
        file.extend([&header[..], &checksum(&header), &body].concat());
    }
    file
}

fn unpack(file: &[u8]) -> Vec<u8> {
    let (mut rest, mut script) = (&file[PREAMBLE.len()..], Vec::new());
    while let Some(header) = rest.split_off(..19) {
        let length = u32::from_le_bytes(header[7..11].try_into().unwrap());
        let body = recode(header[0], rest.split_off(..length as usize).unwrap(), inflate);
        script.extend(line(header[0], 0, &[&header[1..][..SPAN_BYTES], &body].concat()));
    }
    script
}

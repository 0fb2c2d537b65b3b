use std::time::Duration;

use midlane_sync::replay::*;
use midlane_world::*;

use super::hunt::*;

fn watch(replay: Replay) -> Option<u32> {
    let mut viewer = Viewer::<Hunt>::new(hunt(), replay).unwrap();
    viewer.seek(Duration::MAX);
    viewer.picture(Duration::ZERO).map(|wood| wood.ticks)
}

#[test]
fn a_file_cut_anywhere_plays_up_to_the_cut_and_says_so() {
    let file = Take::new(hunt()).play(300).file();
    let (mut shown, mut verified) = (vec![0], vec![0]);
    for len in (1..file.len()).step_by(29).chain([file.len() - 1]) {
        // Zeros stand for blocks that a file system had granted, and not yet written.
        for zeros in [0, file.len() - len + 100] {
            let replay = match Replay::open([&file[..len], &vec![0; zeros]].concat()) {
                Err(error) => {
                    assert!(zeros > 0 || error == OpenError::CutInHead, "{error} at {len}");
                    assert_eq!(shown, [0], "{error} at {len}");
                    continue;
                }
                // The last byte of the file is itself a zero.
                Ok(_) if zeros > 0 && len == file.len() - 1 => continue,
                Ok(replay) => replay,
            };
            assert_eq!(replay.ending(), Ending::Cut, "at {len} with {zeros} zeros");
            let ticks = replay.verify(&hunt()).unwrap().ticks();
            assert_eq!(watch(replay.clone()).unwrap_or(0), replay.last_tick().0);
            if zeros == 0 {
                shown.push(replay.last_tick().0);
                verified.push(ticks);
            }
        }
    }
    for mut ticks in [shown, verified] {
        assert!(ticks.is_sorted() && ticks.ends_with(&[300]), "{ticks:?}");
        ticks.dedup();
        assert!(ticks.len() > 30, "a part of a chunk counts too: {ticks:?}");
    }
}

#[test]
fn a_changed_byte_fails_where_a_cut_at_that_byte_would_end() {
    let file = Take::new(hunt()).play(300).file();
    let mut exact = 0;
    for at in (0..file.len()).step_by(23) {
        let mut altered = file.clone();
        altered[at] ^= 0x10;
        let Ok(replay) = Replay::open(altered) else {
            assert!(Replay::open(&file[..at]).is_err(), "only damage to the head keeps it shut");
            continue;
        };
        assert_eq!(replay.ending(), Ending::Damaged, "byte {at}");
        let Err(VerifyError::Damaged(tick)) = replay.verify(&hunt()) else { panic!("byte {at}") };
        watch(replay);

        // The coder reads a few bytes ahead, so a cut ends a little sooner.
        let cut = Replay::open(&file[..at]).unwrap();
        let (frames, scenes) = (cut.verify(&hunt()).unwrap().last_tick(), cut.last_tick());
        let is_near = |end: Tick, ticks| (0..=ticks).contains(&tick.since(end));
        assert!(is_near(frames, 3) || is_near(scenes, 7), "byte {at}: {tick}, {frames}, {scenes}");
        exact += u32::from(is_near(frames, 3));
    }
    assert!(exact > 40);
}

#[test]
fn bytes_after_the_end_are_counted_and_ignored() {
    let file = Take::new(hunt()).play(30).file();
    let replay = Replay::open([&file[..], b"\r\n\0"].concat()).unwrap();
    assert_eq!((replay.sizes().trailing, replay.ending()), (3, Ending::Stopped));
    assert_eq!(replay.verify(&hunt()).unwrap().ticks(), 30);
}

#[test]
fn a_missing_or_repeated_part_fails_where_it_belonged() {
    let (mut take, mut parts) = (Take::new(hunt()), Vec::new());
    parts.extend(take.recorder.poll_bytes());
    (0..3).for_each(|_| parts.extend(take.play(240).recorder.poll_bytes()));
    parts.push(take.file());
    for (order, tick) in
        [(&[0, 1, 3, 4][..], 241), (&[0, 1, 2, 2, 3, 4], 481), (&[0, 1, 2, 4], 481)]
    {
        let file: Vec<u8> = order.iter().flat_map(|&part| parts[part].clone()).collect();
        let replay = Replay::open(file).unwrap();
        assert_eq!(replay.verify(&hunt()), Err(VerifyError::Damaged(Tick(tick))));
    }
    let gapped = Replay::open([0, 1, 3, 4].map(|part| parts[part].clone()).concat()).unwrap();
    assert_eq!(gapped.ending(), Ending::Damaged);
}

#[test]
fn other_files_are_named_for_what_they_are() {
    for file in [&b""[..], b"PK\x03\x04", &[0; 999]] {
        assert_eq!(Replay::open(file).unwrap_err(), OpenError::NotAReplay);
    }
    let mut later = Take::new(hunt()).file();
    later[16] = 2;
    assert_eq!(Replay::open(later).unwrap_err(), OpenError::Version(2));
}

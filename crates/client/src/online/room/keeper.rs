//! Writes what a room's match leaves behind: its replay, and both states of each desync.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use midlane_sync::{Divergence, Session};
use midlane_world::Game;

use crate::online::Join;

/// The most desyncs that are kept. Once two worlds differ, the rest tell nothing new.
const MOST_DESYNCS: usize = 16;

pub(super) struct Keeper {
    /// Taken when the file is opened.
    replay_path: Option<PathBuf>,
    replay: Option<File>,
    desync_dir: Option<PathBuf>,
    pub desyncs: Vec<String>,
}

impl Keeper {
    pub(super) fn new(join: &Join) -> Self {
        let (replay_path, desync_dir) = (join.record.clone(), join.desync_dir.clone());
        Self { replay_path, replay: None, desync_dir, desyncs: Vec::new() }
    }

    /// A full disk ends the recording, and not the match.
    pub(super) fn keep<G: Game>(&mut self, session: &mut Session<G>) {
        while let Some(bytes) = session.poll_replay() {
            if let Err(error) = self.append(&bytes) {
                tracing::error!(%error, "cannot write the replay");
                self.replay = None;
            }
        }
        while let Some(divergence) = session.poll_divergence() {
            if self.desyncs.len() < MOST_DESYNCS {
                let account = self.save(&divergence);
                tracing::error!("{account}");
                self.desyncs.push(account);
            }
        }
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(path) = self.replay_path.take() {
            self.replay = Some(File::create(unused(&path))?);
        }
        self.replay.as_mut().map_or(Ok(()), |file| file.write_all(bytes))
    }

    fn save<G: Game>(&self, divergence: &Divergence<G>) -> String {
        let (tick, member) = (divergence.tick().0, divergence.member().0);
        let mut account = format!("desync with member {member} at tick {tick}");
        account.extend(divergence.differences().first().map(|first| format!(": {first}")));
        let Some(dir) = &self.desync_dir else { return account };
        for (whose, replay) in
            ["own".into(), format!("member{member}")].iter().zip(divergence.replays())
        {
            let path = unused(&dir.join(format!("desync-{tick}-{whose}.replay")));
            account += &match fs::write(&path, replay) {
                Ok(()) => format!("; saved {}", path.display()),
                Err(error) => format!("; cannot save {}: {error}", path.display()),
            };
        }
        account
    }
}

/// `path`; or if that holds something already, `path` with a number after its stem.
fn unused(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        name.extend(path.extension().into_iter().flat_map(|extension| [".".as_ref(), extension]));
        path.with_file_name(name)
    };
    let is_free = |path: &PathBuf| fs::metadata(path).map_or(true, |file| file.len() == 0);
    [path.into()].into_iter().chain((2..u32::MAX).map(numbered)).find(is_free).unwrap_or_default()
}

//! A replay that has been opened.

use core::{fmt, time::Duration};
use std::sync::Arc;

use midlane_content::Files;
use midlane_world::{Outcome, Setup, Team, Tick};

use super::{
    OtherRules,
    container::{self, Chunk, Condition, Stop, kind},
    content,
    head::Head,
    scenes::SceneReader,
};

/// A recorded match, of any game and any version of its rules. A clone shares the bytes.
#[derive(Clone)]
pub struct Replay(pub(super) Arc<Index>);

/// Times count ticks since the match began.
pub(super) struct Index {
    pub(super) file: Vec<u8>,
    pub(super) head: Head,
    pub(super) chunks: Vec<Chunk>,
    pub(super) stop: Stop,
    /// The chunks of scenes that can be shown, in order of time.
    pub(super) reels: Vec<Chunk>,
    /// The chunks of content that are sound, in order of time; at least one.
    pub(super) contents: Vec<Chunk>,
    pub(super) first: u32,
    pub(super) last: u32,
}

/// Why bytes could not be opened as a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// They do not start as a replay does.
    #[error("this is not a Midlane replay")]
    NotAReplay,
    /// A later release wrote them, in this version of the format.
    #[error("this replay is in format {0}, and this build reads format {ours}", ours = container::VERSION)]
    Version(u16),
    /// They end before the match begins.
    #[error("this replay was cut short before its match began")]
    CutInHead,
    /// What describes the match is damaged.
    #[error("the head of this replay is damaged")]
    DamagedHead,
    /// It is of another game, so this one cannot show it.
    #[error("this replay cannot be shown: {0}")]
    OtherGame(OtherRules),
}

/// How a replay ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The match was played to this outcome.
    Decided(Outcome),
    /// The recording was ended properly, before the match was.
    Stopped,
    /// The file ends early, as after a crash. It plays up to the cut.
    Cut,
    /// A part of the file fails its checksum. It plays at least up to there.
    Damaged,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Decided(Outcome::Won(team)) => write!(f, "team {} won", team.0),
            Self::Decided(_) => f.write_str("a draw"),
            Self::Stopped => f.write_str("stopped before the match was decided"),
            Self::Cut => f.write_str("the file was cut short"),
            Self::Damaged => f.write_str("the file is damaged"),
        }
    }
}

/// What the parts of a replay take of its file, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizes {
    /// The frame track, with the snapshots that it starts from.
    pub frames: usize,
    /// The state track.
    pub state: usize,
    /// The content's files.
    pub content: usize,
    /// Whatever follows the end of the replay, which is ignored.
    pub trailing: usize,
    /// The whole file.
    pub total: usize,
}

impl Replay {
    /// Finds the parts of a file. One that is cut short or damaged opens, if its head is whole.
    pub fn open(file: impl Into<Vec<u8>>) -> Result<Self, OpenError> {
        let file = file.into();
        let (chunks, stop) = container::read(&file)?;
        let opening = |index: usize, kind| match chunks.get(index) {
            Some(chunk) if chunk.kind == kind && chunk.state == Condition::Sound => Ok(chunk),
            Some(Chunk { state: Condition::Cut, .. }) => Err(OpenError::CutInHead),
            None if stop == Stop::Cut => Err(OpenError::CutInHead),
            _ => Err(OpenError::DamagedHead),
        };
        let head = Head::from_bytes(opening(0, kind::HEAD)?.body(&file));
        let head = head.map_err(|_| OpenError::DamagedHead)?;
        let first = opening(1, kind::CONTENT)?.first;

        let (mut reels, mut contents, mut last) = (Vec::new(), Vec::<Chunk>::new(), first);
        for chunk in &chunks {
            match (chunk.kind, chunk.state) {
                (kind::CONTENT, Condition::Sound) => contents.push(chunk.clone()),
                (kind::SCENES, Condition::Damaged) => break,
                (kind::SCENES, _) if chunk.first < last => break,
                (kind::SCENES, Condition::Sound) => reels.push(chunk.clone()),
                (kind::SCENES, Condition::Cut) => reels.extend(salvage(chunk, &head, &file)),
                _ => {}
            }
            last = reels.last().map_or(first, Chunk::last);
        }
        Ok(Self(Arc::new(Index { file, head, chunks, stop, reels, contents, first, last })))
    }

    /// The [name](midlane_world::Game::NAME) of its game.
    pub fn game_name(&self) -> &str {
        &self.0.head.rules.name
    }

    /// The [version](midlane_world::Game::RULES_VERSION) of the rules that it was made under.
    pub fn rules_version(&self) -> u32 {
        self.0.head.rules.version
    }

    /// The version of Midlane that wrote it.
    pub fn engine_version(&self) -> &str {
        &self.0.head.engine
    }

    /// The match's seats, mode, picks and seeds.
    pub fn setup(&self) -> &Setup {
        &self.0.head.setup
    }

    /// The number of teams, each of which has its fog.
    pub fn teams(&self) -> u8 {
        self.0.head.world.slots.teams()
    }

    /// The hash of the content with which it starts.
    pub fn content_hash(&self) -> u64 {
        content::hash(self.0.contents[0].body(&self.0.file)).unwrap_or(0)
    }

    /// The files of that content, as clients had them, without the models.
    pub fn files(&self) -> Files {
        content::files(self.0.contents[0].body(&self.0.file)).unwrap_or_default()
    }

    /// The first tick that it shows: the start of the match, unless it was recorded from later on.
    pub fn first_tick(&self) -> Tick {
        self.0.head.tick(self.0.first)
    }

    /// The last tick that it shows.
    pub fn last_tick(&self) -> Tick {
        self.0.head.tick(self.0.last)
    }

    /// The time from the first tick to the last.
    pub fn length(&self) -> Duration {
        self.setup().tick_length() * (self.0.last - self.0.first)
    }

    /// How it ends.
    pub fn ending(&self) -> Ending {
        let Index { file, chunks, stop, .. } = &*self.0;
        let is_damaged = chunks.iter().any(|chunk| chunk.state == Condition::Damaged);
        match (stop, chunks.last().map(|end| end.body(file))) {
            _ if is_damaged || self.has_gap() => Ending::Damaged,
            (Stop::Cut, _) => Ending::Cut,
            (Stop::End(_), Some([0])) => Ending::Stopped,
            (Stop::End(_), Some([1])) => Ending::Decided(Outcome::Draw),
            (Stop::End(_), Some(&[2, team])) => Ending::Decided(Outcome::Won(Team(team))),
            _ => Ending::Damaged,
        }
    }

    /// Whether a whole chunk is missing from a track. Only a new start may skip ticks.
    fn has_gap(&self) -> bool {
        [kind::FRAMES, kind::SCENES].into_iter().any(|track| {
            let mut reached = self.0.first;
            self.0.chunks.iter().any(|chunk| match chunk.kind {
                kind::START => {
                    reached = chunk.first;
                    false
                }
                kind if kind == track => {
                    std::mem::replace(&mut reached, chunk.last()) < chunk.first
                }
                _ => false,
            })
        })
    }

    /// The file.
    pub fn bytes(&self) -> &[u8] {
        &self.0.file
    }

    /// What its parts take of its file.
    pub fn sizes(&self) -> Sizes {
        let of =
            |kind| self.0.chunks.iter().filter(|each| each.kind == kind).map(Chunk::size).sum();
        let (frames, starts): (usize, usize) = (of(kind::FRAMES), of(kind::START));
        Sizes {
            frames: frames + starts,
            state: of(kind::SCENES),
            content: of(kind::CONTENT),
            trailing: if let Stop::End(bytes) = self.0.stop { bytes } else { 0 },
            total: self.0.file.len(),
        }
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (game, from, to) = (self.game_name(), self.first_tick(), self.last_tick());
        write!(f, "a replay of {game:?}, ticks {from} to {to}: {}", self.ending())
    }
}

/// The scenes of a cut chunk that are whole, if any is.
fn salvage(chunk: &Chunk, head: &Head, file: &[u8]) -> Option<Chunk> {
    let mut reader = SceneReader::new(head);
    reader.read(chunk, file).ok()?;
    while reader.has_more(chunk) && reader.read(chunk, file).is_ok() {}
    let mut whole = chunk.clone();
    whole.ticks = (reader.at - chunk.first) as u16;
    Some(whole)
}

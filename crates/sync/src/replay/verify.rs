//! Simulates a replay again, and holds both of its tracks against the result.

use core::slice;
use std::sync::Arc;

use midlane_world::{Frame, Game, Outcome, Simulation, Tick, World};

use super::{
    Ending, OtherRules, Replay,
    container::{Chunk, Condition, Stop, kind},
    content,
    file::Index,
    frames::{FrameReader, check_of},
    head::Head,
    scenes::{Camera, SceneReader},
    snapshot,
};

/// What came of simulating a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verified {
    ticks: u32,
    last_tick: Tick,
    final_hash: u64,
    outcome: Option<Outcome>,
    snapshots: u32,
    has_own_content: bool,
}

impl Verified {
    /// How many ticks were simulated.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The last of them.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// The hash of the world after it.
    pub fn final_hash(&self) -> u64 {
        self.final_hash
    }

    /// How the match ended, if it had by then.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// How many worlds were taken from the file on trust, as where a recording starts mid-match.
    /// With none, the whole match follows from its setup and its frames.
    pub fn snapshots(&self) -> u32 {
        self.snapshots
    }

    /// Whether it ran on content that the file carries, because that was not the game's.
    pub fn has_own_content(&self) -> bool {
        self.has_own_content
    }
}

/// Why a replay did not verify.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// It may be true, but this build cannot tell.
    #[error("this replay cannot be verified: {0}")]
    OtherRules(#[from] OtherRules),
    /// Its bytes are not the ones that were written, from this tick on.
    #[error("the file is damaged at tick {0}")]
    Damaged(Tick),
    /// The frames lead to another world than the recorded one, first at this tick.
    #[error(
        "the world after tick {0} is not the recorded one: the frames were altered, or the rules \
         have changed without a new version, or they are not deterministic"
    )]
    Diverged(Tick),
    /// The state track, or the outcome, shows what did not happen at this tick.
    #[error("what the replay shows at tick {0} is not what its frames lead to")]
    FalseState(Tick),
}

impl VerifyError {
    /// The first tick that is wrong.
    pub fn tick(&self) -> Option<Tick> {
        match *self {
            Self::OtherRules(_) => None,
            Self::Damaged(tick) | Self::Diverged(tick) | Self::FalseState(tick) => Some(tick),
        }
    }
}

impl Replay {
    /// Runs the frames through the rules, and compares every tick's hash and every scene. A file
    /// that was cut short is verified up to the cut; see [`ending`](Self::ending).
    pub fn verify<G: Game>(&self, game: &Arc<G>) -> Result<Verified, VerifyError> {
        self.verify_with(slice::from_ref(game))
    }

    /// As [`verify`](Self::verify), with each content that the match may have had. Content that is
    /// none of these is loaded from the file, unless it has server-only scripts, which no file holds.
    pub fn verify_with<G: Game>(&self, games: &[Arc<G>]) -> Result<Verified, VerifyError> {
        let index = &*self.0;
        index.head.rules.check::<G>()?;
        let mut run = Run::new(index, games)?;
        let mut reel = None;
        for chunk in &index.chunks {
            match (chunk.kind, chunk.state) {
                (kind::SCENES, _) if reel.is_some() => return Err(run.damaged()),
                (kind::SCENES, _) => reel = Some(chunk),
                (kind::FRAMES, _) => run.play(chunk, reel.take().ok_or(run.damaged())?)?,
                (_, Condition::Damaged) => {
                    return Err(VerifyError::Damaged(index.head.tick(chunk.first)));
                }
                (kind::START, Condition::Sound) => run.start(chunk)?,
                _ => {}
            }
        }
        let (last_tick, outcome) = (run.simulation.tick(), run.simulation.outcome());
        let is_whole = reel.is_none() && index.chunks.last().is_some_and(|end| end.first == run.at);
        match (index.stop, self.ending()) {
            (Stop::Cut, _) => {}
            (_, Ending::Decided(told)) if is_whole && outcome == Some(told) => {}
            (_, Ending::Stopped) if is_whole => {}
            (_, Ending::Decided(_)) if is_whole => return Err(VerifyError::FalseState(last_tick)),
            _ => return Err(run.damaged()),
        }
        let Run { ticks, snapshots, contents: Contents { has_own_content, .. }, .. } = run;
        let final_hash = run.simulation.world().hash();
        Ok(Verified { ticks, last_tick, final_hash, outcome, snapshots, has_own_content })
    }
}

/// A verification under way.
struct Run<'a, G: Game> {
    index: &'a Index,
    contents: Contents<'a, G>,
    simulation: Simulation<G>,
    /// The ticks since the match began.
    at: u32,
    camera: Camera<G>,
    scenes: SceneReader,
    ticks: u32,
    snapshots: u32,
}

impl<'a, G: Game> Run<'a, G> {
    fn new(index: &'a Index, games: &'a [Arc<G>]) -> Result<Self, VerifyError> {
        let mut contents = Contents { index, games, next: 0, has_own_content: false };
        let game = contents.due(index.first)?.expect("a replay opens with its content");
        let simulation = Simulation::new(game, index.head.setup);
        let head = Head::of(&simulation);
        if (&head.world, &head.event) != (&index.head.world, &index.head.event) {
            return Err(OtherRules::Schema.into());
        }
        let (camera, scenes) = (Camera::new(&head), SceneReader::new(&head));
        Ok(Self { index, contents, simulation, at: 0, camera, scenes, ticks: 0, snapshots: 0 })
    }

    /// The error for a file that makes no sense from here on.
    fn damaged(&self) -> VerifyError {
        VerifyError::Damaged(self.simulation.tick() + 1)
    }

    fn swap_content(&mut self, at: u32) -> Result<(), VerifyError> {
        if let Some(game) = self.contents.due(at)? {
            if game.slots(self.simulation.setup()) != self.index.head.world.slots {
                return Err(VerifyError::Diverged(self.index.head.tick(at)));
            }
            self.simulation.swap_content(self.index.head.tick(at), game);
        }
        Ok(())
    }

    fn start(&mut self, chunk: &Chunk) -> Result<(), VerifyError> {
        let tick = self.index.head.tick(chunk.first);
        let body = chunk.body(&self.index.file).split_first_chunk();
        let (&hash, snapshot) = body.filter(|_| chunk.first >= self.at).ok_or(self.damaged())?;
        if !snapshot.is_empty() {
            self.swap_content(chunk.first)?;
            snapshot::restore(&mut self.simulation, snapshot, tick)
                .map_err(|_| VerifyError::Damaged(tick))?;
            (self.at, self.snapshots) = (chunk.first, self.snapshots + 1);
        }
        let is_true = self.simulation.world().hash() == u64::from_le_bytes(hash);
        if is_true { Ok(()) } else { Err(VerifyError::Diverged(tick)) }
    }

    /// Simulates the `frames` of a chunk, and compares the scenes of its `reel`.
    fn play(&mut self, frames: &Chunk, reel: &Chunk) -> Result<(), VerifyError> {
        let is_in_place =
            frames.first == self.at && reel.first == self.at && reel.ticks <= frames.ticks;
        let (&hash, bytes) = match frames.body(&self.index.file).split_first_chunk() {
            None if frames.state == Condition::Cut => return Ok(()),
            parts => parts.filter(|_| is_in_place).ok_or(self.damaged())?,
        };
        let blame = |tick| match frames.state {
            Condition::Damaged => VerifyError::Damaged(tick),
            _ => VerifyError::Diverged(tick),
        };
        let seats = self.simulation.setup().seats();
        let (mut reader, mut frame) = (FrameReader::new(seats, bytes), Frame::new(seats));
        self.scenes.rewind();
        let mut last_scene = self.at;
        self.camera.scene.events.clear();
        self.next_scene(reel)?;
        loop {
            if self.scenes.at == self.at {
                self.compare_scene(reel, last_scene)?;
                last_scene = self.at;
            }
            if self.at == frames.last() {
                break;
            }
            let check = match reader.read(&mut frame) {
                None if frames.state == Condition::Cut => return Ok(()),
                check => check.ok_or(self.damaged())?,
            };
            self.swap_content(self.at + 1)?;
            self.simulation.advance(&frame);
            (self.at, self.ticks) = (self.at + 1, self.ticks + 1);
            if check != check_of(self.simulation.world().hash()) {
                return Err(blame(self.simulation.tick()));
            }
            self.camera.listen(&self.simulation, self.at - last_scene);
        }
        if [frames.state, reel.state].contains(&Condition::Damaged) {
            return Err(VerifyError::Damaged(self.simulation.tick()));
        }
        let is_true = self.simulation.world().hash() == u64::from_le_bytes(hash);
        if is_true { Ok(()) } else { Err(blame(self.simulation.tick())) }
    }

    fn compare_scene(&mut self, reel: &Chunk, last_scene: u32) -> Result<(), VerifyError> {
        self.camera.look(&self.simulation);
        if self.camera.scene != self.scenes.scene {
            return Err(match reel.state {
                // Even the time of a damaged scene may be wrong.
                Condition::Damaged => VerifyError::Damaged(self.index.head.tick(last_scene + 1)),
                _ => VerifyError::FalseState(self.simulation.tick()),
            });
        }
        self.camera.scene.events.clear();
        self.next_scene(reel)
    }

    fn next_scene(&mut self, reel: &Chunk) -> Result<(), VerifyError> {
        match self.scenes.has_more(reel) {
            true => self.scenes.read(reel, &self.index.file).map_err(|_| self.damaged()),
            false => Ok(()),
        }
    }
}

/// Finds each content of a match as its time comes.
struct Contents<'a, G> {
    index: &'a Index,
    games: &'a [Arc<G>],
    next: usize,
    has_own_content: bool,
}

impl<G: Game> Contents<'_, G> {
    /// The content that rules from `at` on, if that is new.
    fn due(&mut self, at: u32) -> Result<Option<Arc<G>>, VerifyError> {
        let due = self.index.contents[self.next..].iter().take_while(|chunk| chunk.first <= at);
        let Some((count, chunk)) = (1..).zip(due).last() else { return Ok(None) };
        self.next += count;
        let body = chunk.body(&self.index.file);
        let damaged = |_| VerifyError::Damaged(self.index.head.tick(at));
        let hash = content::hash(body).map_err(damaged)?;
        if let Some(game) = self.games.iter().find(|game| game.content_hash() == hash) {
            return Ok(Some(game.clone()));
        }
        let files = content::files(body).map_err(damaged)?;
        let is_whole = !files.paths().any(|path| files.is_withheld(path));
        let own =
            self.games.first().filter(|_| is_whole).and_then(|game| content::load(&**game, files));
        let own =
            own.filter(|game| game.content_hash() == hash).ok_or(OtherRules::Content(hash))?;
        self.has_own_content = true;
        Ok(Some(Arc::new(own)))
    }
}

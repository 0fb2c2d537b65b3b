//! Writes a replay while its match is played.

use std::sync::Arc;

use midlane_world::{Frame, Game, Outcome, Simulation, World};

use super::{
    coder::Encoder,
    container::{self, kind},
    content,
    frames::FrameWriter,
    head::Head,
    scenes::{Camera, SceneCoder},
    snapshot,
};

const SCENE_INTERVAL_MS: u32 = 100;
/// So a seek reads at most this many scenes, and a crash loses about four seconds.
const SCENES_PER_CHUNK: u32 = 40;
/// The most bytes that wait to be polled. Past it the recording stops, as if cut.
const MOST_WAITING_BYTES: usize = 256 << 20;

/// Records a match. Give it each confirmed frame, and append the bytes that it gives to a file.
///
/// It compresses as it goes, so every tick costs about the same, and it holds only the last few
/// seconds. The file contains the secret seed and sees through all fog: keep it from the players
/// until the match is over.
pub struct Recorder<G: Game> {
    /// None once the recording has ended.
    tracks: Option<Box<Tracks<G>>>,
    waiting: Vec<u8>,
}

/// The chunks that are being written. Times count ticks since the match began.
struct Tracks<G: Game> {
    game: Arc<G>,
    frames: FrameWriter,
    camera: Camera<G>,
    scenes: SceneCoder,
    encoder: Encoder,
    scene_ticks: u32,
    /// Where both chunks start.
    first: u32,
    last_scene: u32,
    last: u32,
    /// Of the world at `last`.
    hash: u64,
}

impl<G: Game> Recorder<G> {
    /// Records from where `simulation` stands, which may be the middle of a match. It must be a
    /// whole one: an authority's, or a peer's under lockstep or rollback.
    pub fn new(simulation: &Simulation<G>) -> Self {
        let (head, now) = (Head::of(simulation), elapsed(simulation));
        let mut waiting = container::preamble();
        container::write(&mut waiting, kind::HEAD, now..now, &head.to_bytes());
        let game = simulation.game().clone();
        container::write(&mut waiting, kind::CONTENT, now..now, &content::to_bytes(&*game));
        let tick_ms = head.setup.tick_ms();
        let mut tracks = Box::new(Tracks {
            game,
            frames: FrameWriter::new::<G::Input>(head.setup.seats()),
            camera: Camera::new(&head),
            scenes: SceneCoder::new(&head),
            encoder: Encoder::new(),
            scene_ticks: (SCENE_INTERVAL_MS + tick_ms / 2) / tick_ms,
            first: now,
            last_scene: now,
            last: now,
            hash: 0,
        });
        tracks.start(simulation, now > 0, &mut waiting);
        Self { tracks: Some(tracks), waiting }
    }

    /// Takes a final `frame`, and the `simulation` that has just advanced by it.
    ///
    /// A tick that it already has is ignored, and after a jump it goes on from a snapshot. New
    /// content is noticed. The tick on which the match gets its outcome ends the recording.
    pub fn record(&mut self, frame: &Frame<G::Input>, simulation: &Simulation<G>) {
        let now = elapsed(simulation);
        let Some(tracks) = self.tracks.as_mut().filter(|tracks| now > tracks.last) else { return };
        tracks.note_content(simulation, &mut self.waiting);
        if now == tracks.last + 1 {
            tracks.record(frame, simulation, &mut self.waiting);
        } else {
            self.restart(simulation);
        }
        if simulation.outcome().is_some() {
            self.finish(simulation);
        } else if self.waiting.len() > MOST_WAITING_BYTES {
            self.tracks = None;
        }
    }

    /// Goes on from a snapshot of `simulation`, whose world has been changed from outside the rules.
    /// [`Verified::snapshots`](super::Verified::snapshots) counts these.
    pub fn restart(&mut self, simulation: &Simulation<G>) {
        if let Some(tracks) =
            self.tracks.as_mut().filter(|tracks| elapsed(simulation) >= tracks.last)
        {
            tracks.note_content(simulation, &mut self.waiting);
            tracks.close(&mut self.waiting);
            tracks.start(simulation, true, &mut self.waiting);
        }
    }

    /// Ends the recording at the last tick recorded, which is where `simulation` should stand. A
    /// file without its end reads as cut short.
    pub fn finish(&mut self, simulation: &Simulation<G>) {
        let Some(mut tracks) = self.tracks.take() else { return };
        let is_there = elapsed(simulation) == tracks.last;
        if is_there && tracks.last_scene < tracks.last {
            tracks.shoot(simulation);
        }
        tracks.close(&mut self.waiting);
        let outcome = match simulation.outcome().filter(|_| is_there) {
            None => vec![0],
            Some(Outcome::Won(team)) => vec![2, team.0],
            Some(_) => vec![1],
        };
        container::write(&mut self.waiting, kind::END, tracks.last..tracks.last, &outcome);
    }

    /// The next part of the file. There is one every four seconds of the match.
    pub fn poll_bytes(&mut self) -> Option<Vec<u8>> {
        (!self.waiting.is_empty()).then(|| core::mem::take(&mut self.waiting))
    }

    /// Whether the recording has ended. Its last bytes may still wait to be polled.
    pub fn is_finished(&self) -> bool {
        self.tracks.is_none()
    }
}

impl<G: Game> Tracks<G> {
    fn start(&mut self, simulation: &Simulation<G>, needs_snapshot: bool, file: &mut Vec<u8>) {
        (self.last, self.hash) = (elapsed(simulation), simulation.world().hash());
        let mut body = self.hash.to_le_bytes().to_vec();
        if needs_snapshot {
            body.extend(snapshot::take(simulation.world()));
        }
        container::write(file, kind::START, self.last..self.last, &body);
        self.open(simulation);
    }

    fn note_content(&mut self, simulation: &Simulation<G>, file: &mut Vec<u8>) {
        if !Arc::ptr_eq(&self.game, simulation.game()) {
            let now = elapsed(simulation);
            self.game = simulation.game().clone();
            container::write(file, kind::CONTENT, now..now, &content::to_bytes(&*self.game));
        }
    }

    fn record(&mut self, frame: &Frame<G::Input>, simulation: &Simulation<G>, file: &mut Vec<u8>) {
        (self.last, self.hash) = (self.last + 1, simulation.world().hash());
        self.frames.write(frame, self.hash);
        self.camera.listen(simulation, self.last - self.last_scene);
        if self.last - self.last_scene == self.scene_ticks {
            self.shoot(simulation);
        }
        if self.last - self.first == self.scene_ticks * SCENES_PER_CHUNK {
            self.close(file);
            self.open(simulation);
        }
    }

    /// A chunk opens with the scene that closed the one before, so each can be shown on its own.
    fn open(&mut self, simulation: &Simulation<G>) {
        (self.first, self.last_scene) = (self.last, self.last);
        self.scenes.reset();
        self.camera.scene.events.clear();
        self.shoot(simulation);
    }

    fn shoot(&mut self, simulation: &Simulation<G>) {
        self.camera.look(simulation);
        let coded =
            self.scenes.code(&mut self.encoder, self.last - self.last_scene, &self.camera.scene);
        coded.expect("a scene fits its own layout");
        self.camera.scene.events.clear();
        self.last_scene = self.last;
    }

    fn close(&mut self, file: &mut Vec<u8>) {
        container::write(file, kind::SCENES, self.first..self.last_scene, &self.encoder.finish());
        let body = [self.hash.to_le_bytes().as_slice(), &self.frames.finish()].concat();
        container::write(file, kind::FRAMES, self.first..self.last, &body);
    }
}

fn elapsed<G: Game>(simulation: &Simulation<G>) -> u32 {
    simulation.tick().since(simulation.setup().start()) as u32
}

#[cfg(test)]
mod tests {
    use midlane_world::{Entities, Frame, Game, Setup, Simulation, Step, Stick, World};

    use super::Recorder;

    struct Ageing;

    #[derive(World)]
    struct Clock {
        entities: Entities,
        age: u16,
    }

    impl Game for Ageing {
        type World = Clock;
        type Input = Stick;
        type Event = u16;

        fn setup(&self, _: &mut Clock, _: &Step<Self>) {}

        fn step(&self, clock: &mut Clock, _: &Step<Self>) {
            clock.age += 1;
        }
    }

    #[test]
    fn a_recording_with_over_256_mib_unpolled_stops_without_its_end() {
        for (unpolled, is_cut) in [(256 << 20, false), ((256 << 20) + 1, true)] {
            let mut simulation = Simulation::<Ageing>::new(Ageing, Setup::new(1).unwrap());
            let (mut recorder, frame) = (Recorder::new(&simulation), Frame::new(1));
            // Zeros that are never touched take no memory.
            recorder.waiting = vec![0; unpolled];
            simulation.advance(&frame);
            recorder.record(&frame, &simulation);
            assert_eq!(recorder.is_finished(), is_cut);

            assert_eq!(recorder.poll_bytes().map(|bytes| bytes.len()), Some(unpolled));
            recorder.finish(&simulation);
            assert_eq!(recorder.poll_bytes().is_none(), is_cut);
        }
    }
}

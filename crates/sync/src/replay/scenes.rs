//! The state track: the world ten times a second, what each team saw, and the events between.

use midlane_world::{
    Game, Simulation, Team,
    internal::{Layout, Malformed, Mask, Plate, RowLayout, Sight, Still, value_bytes},
};

use super::{
    coder::{Coder, Decoder, Place, Sizes},
    container::Chunk,
    head::Head,
    rows::RowCoder,
    stills::{MaskCoder, StillCoder},
};

/// The most events between two scenes: those of 15 ticks.
const MOST_EVENTS: u32 = 15 * 256;

/// One moment of a match.
#[derive(Clone, PartialEq)]
pub(super) struct Scene {
    pub(super) still: Still,
    /// The slots that each team saw.
    pub(super) seen: Vec<Mask>,
    /// Since the scene before.
    pub(super) events: Events,
}

/// Events with their types erased.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Events {
    /// How many ticks after the scene before each happened, and the bits of its source.
    pub(super) origins: Vec<(u32, u32)>,
    /// A row for each.
    pub(super) rows: Vec<u8>,
}

impl Events {
    pub(super) fn clear(&mut self) {
        self.origins.clear();
        self.rows.clear();
    }
}

impl Scene {
    pub(super) fn new(layout: &Layout) -> Self {
        let seen = vec![Mask::new(layout.slots.len()); layout.slots.teams().into()];
        Self { still: Still::new(layout), seen, events: Events::default() }
    }
}

/// Takes the scenes of a simulation.
pub(super) struct Camera<G: Game> {
    pub(super) scene: Scene,
    plate: Plate<G::World>,
    sight: Sight,
    event_bits: Vec<u8>,
}

impl<G: Game> Camera<G> {
    /// `head` is of a match of `G`.
    pub(super) fn new(head: &Head) -> Self {
        Self {
            scene: Scene::new(&head.world),
            plate: Plate::new(&head.world),
            sight: Sight::new(head.world.slots),
            event_bits: head.event.kept_bits(),
        }
    }

    /// Adds the events of the tick just simulated, `after` ticks after the last scene.
    pub(super) fn listen(&mut self, simulation: &Simulation<G>, after: u32) {
        let Events { origins, rows } = &mut self.scene.events;
        for emitted in simulation.events() {
            origins.push((after, emitted.source.to_bits()));
            rows.extend(
                value_bytes(&emitted.event).iter().zip(&self.event_bits).map(|(a, b)| a & b),
            );
        }
    }

    /// Makes the scene show the world as it stands.
    pub(super) fn look(&mut self, simulation: &Simulation<G>) {
        self.plate.expose(simulation.world(), &mut self.scene.still);
        self.sight.look(&**simulation.game(), simulation.world());
        for (team, seen) in (0..).map(Team).zip(&mut self.scene.seen) {
            seen.combine(self.sight.slots_seen(Some(team)), |_, seen| seen);
        }
    }
}

/// Codes each scene of a chunk against the one before it, and the first against nothing.
pub(super) struct SceneCoder {
    stills: StillCoder,
    seen: Vec<(Mask, MaskCoder)>,
    events: EventCoder,
    gaps: Sizes,
}

struct EventCoder {
    rows: RowCoder,
    last: Vec<u8>,
    /// Of the count, the tick, and the source's slot and generation.
    sizes: [Sizes; 4],
    /// Those last coded.
    events: Events,
}

impl SceneCoder {
    pub(super) fn new(head: &Head) -> Self {
        let slots = head.world.slots;
        let seen =
            (0..slots.teams()).map(|_| (Mask::new(slots.len()), MaskCoder::new(slots.len())));
        Self {
            stills: StillCoder::new(&head.world),
            seen: seen.collect(),
            events: EventCoder::new(&head.event),
            gaps: Sizes::NEW,
        }
    }

    /// Starts a new chunk.
    pub(super) fn reset(&mut self) {
        self.stills.reset();
        for (seen, coder) in &mut self.seen {
            seen.clear();
            coder.reset();
        }
        self.events.reset();
        self.gaps = Sizes::NEW;
    }

    /// Codes `new`, which comes `gap` ticks after the scene before, and gives that gap.
    pub(super) fn code(
        &mut self,
        coder: &mut impl Coder,
        gap: u32,
        new: &Scene,
    ) -> Result<u32, Malformed> {
        let gap = coder.count(&mut self.gaps, gap);
        self.events.code(coder, &new.events)?;
        self.stills.code(coder, &new.still)?;
        for ((seen, masks), new) in self.seen.iter_mut().zip(&new.seen) {
            masks.code(coder, seen, new, |_| {})?;
        }
        Ok(gap)
    }

    /// Makes `scene` the last one coded.
    fn copy_to(&self, scene: &mut Scene) {
        scene.still.copy_from(&self.stills.still);
        for (to, (from, _)) in scene.seen.iter_mut().zip(&self.seen) {
            to.combine(from, |_, seen| seen);
        }
        scene.events.clone_from(&self.events.events);
    }
}

impl EventCoder {
    fn new(layout: &RowLayout) -> Self {
        let (rows, last) = (RowCoder::new(layout), vec![0; layout.stride]);
        Self { rows, last, sizes: [Sizes::NEW; 4], events: Events::default() }
    }

    fn reset(&mut self) {
        self.rows.reset();
        self.last.fill(0);
        self.sizes = [Sizes::NEW; 4];
    }

    fn code<C: Coder>(&mut self, coder: &mut C, new: &Events) -> Result<(), Malformed> {
        let [counts, ticks, slots, generations] = &mut self.sizes;
        let count = coder.count(counts, new.origins.len() as u32);
        if count > MOST_EVENTS {
            return Err(Malformed);
        }
        self.events.clear();
        for index in 0..count as usize {
            let (after, source) = new.origins.get(index).copied().unwrap_or_default();
            let after = coder.count(ticks, after);
            let slot = coder.count(slots, source & 0xffff);
            self.events.origins.push((after, coder.count(generations, source >> 16) << 16 | slot));
            let row = new.rows.get(index * self.rows.stride..).unwrap_or_default();
            self.rows.code(coder, &mut self.last, row);
            self.events.rows.extend_from_slice(&self.last);
        }
        Ok(())
    }
}

/// Reads the scenes of one chunk after another.
pub(super) struct SceneReader {
    scenes: SceneCoder,
    place: Option<Place>,
    /// The last scene read.
    pub(super) scene: Scene,
    /// Its time, in ticks since the match began.
    pub(super) at: u32,
}

impl SceneReader {
    pub(super) fn new(head: &Head) -> Self {
        Self { scenes: SceneCoder::new(head), place: None, scene: Scene::new(&head.world), at: 0 }
    }

    /// Makes the next scene the first of a chunk.
    pub(super) fn rewind(&mut self) {
        self.place = None;
    }

    /// Whether `chunk`, which is being read, has another scene.
    pub(super) fn has_more(&self, chunk: &Chunk) -> bool {
        self.place.is_none() || self.at < chunk.last()
    }

    /// Reads the next scene of `chunk`, a part of `file`. After an error the last one stands.
    pub(super) fn read(&mut self, chunk: &Chunk, file: &[u8]) -> Result<(), Malformed> {
        let (mut decoder, from, least) = match self.place {
            Some(place) => (Decoder::resume(chunk.body(file), place), self.at, 1),
            None => {
                self.scenes.reset();
                (Decoder::new(chunk.body(file)), chunk.first, 0)
            }
        };
        let gap = self.scenes.code(&mut decoder, 0, &self.scene)?;
        if decoder.has_run_out() || !(least..=chunk.last() - from).contains(&gap) {
            return Err(Malformed);
        }
        (self.place, self.at) = (Some(decoder.place), from + gap);
        self.scenes.copy_to(&mut self.scene);
        Ok(())
    }
}

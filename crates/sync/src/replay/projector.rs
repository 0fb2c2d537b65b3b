//! Finds the two scenes around any moment of a replay, as worlds of today's game.

use std::collections::VecDeque;

use midlane_world::{
    Emitted, Entity, Game, Team, Tick, World,
    internal::{Translation, ValueTranslation},
};

use super::{
    Replay,
    scenes::{Scene, SceneReader},
};

/// The most events that wait to be shown. Past it the oldest go.
const MOST_EVENTS: usize = 1024;

/// Times count ticks since the match began.
pub(super) struct Projector<G: Game> {
    replay: Replay,
    /// The index of the chunk that is being read.
    reel: Option<usize>,
    /// Holds the later scene.
    reader: SceneReader,
    earlier: (u32, Scene),
    fog: Option<Team>,
    /// The two scenes, unless `is_stale`.
    worlds: [G::World; 2],
    is_stale: bool,
    translation: Translation<G::World>,
    event_translation: ValueTranslation<G::Event>,
    /// Of the scenes that have been read, oldest first.
    pub(super) events: VecDeque<Emitted<G::Event>>,
}

impl<G: Game> Projector<G> {
    pub(super) fn new(replay: Replay) -> Self {
        let head = &replay.0.head;
        Self {
            reel: None,
            reader: SceneReader::new(head),
            earlier: (0, Scene::new(&head.world)),
            fog: None,
            worlds: [(); 2].map(|()| World::new(head.world.slots)),
            is_stale: true,
            translation: Translation::new(&head.world),
            event_translation: ValueTranslation::new(&head.event),
            events: VecDeque::new(),
            replay,
        }
    }

    pub(super) fn fog(&self) -> Option<Team> {
        self.fog
    }

    pub(super) fn set_fog(&mut self, fog: Option<Team>) {
        self.fog = fog.filter(|team| team.0 < self.replay.teams());
        self.is_stale = true;
    }

    /// Makes the earlier scene the last one at or before `at`, and the later one the next, if its
    /// chunk has one. It reads at most two chunks.
    pub(super) fn wind_to(&mut self, at: u32) {
        let reels = &self.replay.0.reels;
        let wanted = reels.partition_point(|reel| reel.first <= at).saturating_sub(1);
        if wanted < reels.len() {
            if self.reel.is_some_and(|reel| reel + 1 == wanted) {
                // For the events in what is left of it.
                self.read_past(u32::MAX);
            }
            if self.reel != Some(wanted)
                || (at < self.earlier.0 && self.earlier.0 > self.replay.0.reels[wanted].first)
            {
                self.load(wanted);
            }
            self.read_past(at);
        }
        if core::mem::take(&mut self.is_stale) {
            for (scene, world) in
                [&self.earlier.1, &self.reader.scene].into_iter().zip(&mut self.worlds)
            {
                let fog = self.fog.map(|team| (team, &scene.seen[usize::from(team.0)]));
                self.translation.develop(&scene.still, fog, world);
            }
        }
    }

    /// The earlier and the later world, each with its time; none if the replay has no scene.
    pub(super) fn worlds(&self) -> Option<[(u32, &G::World); 2]> {
        let [earlier, later] = &self.worlds;
        self.reel.map(|_| [(self.earlier.0, earlier), (self.reader.at, later)])
    }

    /// Leaves only the events between `tick` and the later scene waiting.
    pub(super) fn keep_events_after(&mut self, tick: Tick) {
        self.events.clear();
        if self.earlier.0 < self.reader.at {
            self.queue_events();
        }
        self.events.retain(|each| each.tick.since(tick) > 0);
    }

    /// Reads the first scene of a chunk.
    fn load(&mut self, reel: usize) {
        let index = &self.replay.0;
        self.reader.rewind();
        self.reel = self.reader.read(&index.reels[reel], &index.file).ok().map(|()| reel);
        self.earlier = (self.reader.at, self.reader.scene.clone());
        self.is_stale = true;
    }

    fn read_past(&mut self, at: u32) {
        let replay = self.replay.clone();
        let Some(reel) = self.reel.map(|reel| &replay.0.reels[reel]) else { return };
        while self.reader.at <= at
            && (self.earlier.0 < self.reader.at || self.reader.has_more(reel))
        {
            // The reader overwrites the whole of its scene, unless it has no other to read.
            self.earlier.0 = self.reader.at;
            core::mem::swap(&mut self.earlier.1, &mut self.reader.scene);
            self.is_stale = true;
            if !self.reader.has_more(reel) || self.reader.read(reel, &replay.0.file).is_err() {
                self.reader.scene.clone_from(&self.earlier.1);
                return;
            }
            self.queue_events();
        }
    }

    fn queue_events(&mut self) {
        let (head, (since, earlier), later) =
            (&self.replay.0.head, &self.earlier, &self.reader.scene);
        for (index, &(after, source)) in later.events.origins.iter().enumerate() {
            let source = Entity::from_bits(source);
            let sees = |team: Team| {
                [earlier, later]
                    .iter()
                    .any(|scene| scene.seen[usize::from(team.0)].contains(source.slot()))
            };
            if source.is_none() || self.fog.is_none_or(sees) {
                let event =
                    self.event_translation.read(&later.events.rows[index * head.event.stride..]);
                self.events.drain(..(self.events.len() + 1).saturating_sub(MOST_EVENTS));
                self.events.push_back(Emitted::new(head.tick(*since) + after, source, event));
            }
        }
    }
}

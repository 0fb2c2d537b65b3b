//! What Journey tells the engine, and the order of a tick.

use midlane::{
    combat::{self, CombatWorld, Intent, Rules, Slot},
    content::{Errors, Files, Legend},
    world::{Entity, Game, Mode, Outcome, Seat, Setup, Slots, Step, Tally, Team, Tick},
};

use crate::{
    Contest, Event, EventKind, Input, Journey, Realm, arena, battle::Battle, bot, dungeon, hero,
    minion, monster, structure, turn::Turn,
};

impl Game for Journey {
    const NAME: &'static str = "journey";
    const RULES_VERSION: u32 = 1;

    type World = Realm;
    type Input = Input;
    type Event = Event;

    fn slots(&self, setup: &Setup) -> Slots {
        let contest = Contest::of(setup);
        let arena = self.arena(contest);
        // Rounded up, so that most edits of a map can be swapped into a running match.
        let room = |units: usize| units.next_multiple_of(16) as u16;
        let structures = |team| arena.sites().iter().filter(|site| site.team == Team(team)).count();
        let minions = minion::most(contest, arena, &self.tuning);
        Slots::new(setup.seats())
            .with_teams(contest.teams())
            .per_seat(combat::SLOTS_PER_SEAT)
            .per_team(room(structures(0).max(structures(1)) + minions))
            .neutral(room(arena.camps().iter().map(|camp| usize::from(camp.count)).sum()))
    }

    fn setup(&self, realm: &mut Realm, step: &Step<Self>) {
        let turn = Turn::new(self, step);
        let mut combat = turn.combat();
        realm.score.contest = turn.contest;
        realm.score.ends = step.timer(u32::from(self.tuning.terms(turn.contest).limit_s) * 1000);
        step.seats().for_each(|seat| hero::spawn(realm, &turn, &mut combat, seat));
        structure::build_all(realm, &turn, &mut combat);
        if turn.contest == Contest::Dungeon {
            dungeon::populate(realm, &turn, &mut combat);
        } else {
            monster::schedule_all(realm, &turn);
        }
    }

    fn step(&self, realm: &mut Realm, step: &Step<Self>) {
        if realm.score.winner().is_some() {
            return;
        }
        let turn = Turn::new(self, step);
        let mut combat = turn.combat();
        hero::come_home(realm, &turn, &mut combat);
        combat.act(realm);
        if step.is_authority() {
            step.scratch(|| Battle::new(realm, &turn)).decide(realm, &turn, &mut combat);
        }
    }

    fn modes(&self) -> Vec<Mode> {
        Contest::ALL.map(Contest::mode).into()
    }

    fn is_valid_pick(&self, pick: u32) -> bool {
        pick == 0 || self.picked(pick).is_some()
    }

    fn is_valid_input(&self, input: &Input) -> bool {
        [input.buy, input.sell].iter().all(|&it| it.is_none() || self.shop().get(it).is_some())
    }

    fn legend(&self) -> Legend {
        arena::legend(self)
    }

    fn files(&self) -> Option<&Files> {
        Some(&self.files)
    }

    fn client_files(&self) -> Option<Files> {
        Some(self.codex.client_files(&self.files))
    }

    fn with_files(&self, files: Files) -> Result<Self, Errors> {
        Self::load(files)
    }

    fn content_hash(&self) -> u64 {
        self.codex.hash()
    }

    fn sees(&self, realm: &Realm, team: Team, entity: Entity) -> bool {
        realm.is_seen_by(team, entity)
    }

    fn bot(&self, realm: &Realm, seat: Seat, step: &Step<Self>) -> Input {
        bot::think(realm, &Turn::new(self, step), seat)
    }

    fn is_displaced(&self, realm: &Realm, entity: Entity, now: Tick) -> bool {
        realm.is_displaced(entity, now)
    }

    fn outcome(&self, realm: &Realm) -> Option<Outcome> {
        realm.score.winner().map(Outcome::Won)
    }

    fn tally(&self, event: &Event) -> Option<Tally> {
        match event.kind {
            EventKind::Cast if event.slot != Slot::Attack => Some(Tally::Cast),
            EventKind::KnockedBack | EventKind::KnockedUp | EventKind::Pulled => {
                Some(Tally::Displacement)
            }
            _ => None,
        }
    }
}

impl Rules for Journey {
    fn intent(input: &Input) -> Intent {
        input.intent
    }

    fn event(event: combat::Event) -> Option<Event> {
        Event::of_combat(event)
    }
}

impl Journey {
    /// What a tap on the button of `slot` should do; none if nothing suits. It reads only what
    /// the hero's team sees.
    pub fn auto_aim(&self, realm: &Realm, hero: Entity, slot: Slot) -> Option<Intent> {
        self.codex.auto_aim(realm, self.arena(realm.score.contest).terrain(), hero, slot)
    }
}

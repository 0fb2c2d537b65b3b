//! One run of one handler.

use core::{mem, ops::Range};
use std::sync::{Arc, Mutex, PoisonError};

use midlane_content::Error;
use midlane_math::{Angle, Rng, Vec2};
use midlane_world::{Entity, hash_bytes};
use rhai::{CallFnOptions, Dynamic, EvalAltResult, Scope};

use super::{
    Handler,
    compile::MOST_OPERATIONS,
    library::{Args, Outcome},
};
use crate::{
    Class, Codex, Condition, Kind, Slot, Stat,
    effect::Deed,
    state::{MEMORY, View},
    stats::whole,
};

/// The most that one run can ask for.
const MOST_DEEDS: usize = 64;

/// What a handler is run about.
pub(crate) struct Occasion {
    pub(crate) hero: Entity,
    pub(crate) other: Other,
    /// Where the blow comes from.
    pub(crate) origin: Vec2,
    pub(crate) rng: Rng,
}

/// A handler's second argument.
#[derive(Clone, Copy)]
pub(crate) enum Other {
    /// Of a predicted handler, which is shown nothing but its hero and his things.
    Point(Vec2),
    /// Of a `_hit` handler.
    Unit(Entity),
}

/// A unit or a thing, as a script holds it: an index into [`Call::subjects`].
#[derive(Clone, Copy, Default)]
pub(super) struct Handle(pub(super) usize);

/// A copy of what a script can read of an entity.
pub(super) struct Subject {
    pub(super) entity: Entity,
    pub(super) kind: Kind,
    pub(super) class: Class,
    pub(super) at: Vec2,
    pub(super) health: u16,
    pub(super) full_health: u16,
    pub(super) attack: u16,
    pub(super) power: u16,
    pub(super) level: u8,
    pub(super) is_enemy: bool,
    pub(super) is_own: bool,
    pub(super) condition: Condition,
}

impl Subject {
    fn new(codex: &Codex, view: &View, hero: Entity, entity: Entity) -> Self {
        let unit = view.units.get(entity);
        let kind = unit.map_or_else(|| view.things[entity].kind, |unit| unit.kind);
        Self {
            entity,
            kind,
            class: codex[kind].class,
            at: view.bodies.get(entity).map_or(Vec2::ZERO, |body| body.at),
            health: unit.map_or(0, |unit| unit.health),
            full_health: codex.full_health_in(view, entity),
            attack: whole(codex.stat_in(view, entity, Stat::Attack)),
            power: whole(codex.stat_in(view, entity, Stat::Power)),
            level: view.vitals.get(entity).map_or(1, |vitals| vitals.level),
            is_enemy: view.entities.team(entity) != view.entities.team(hero),
            is_own: view.master(entity) == hero,
            condition: view.condition(entity).copied().unwrap_or_default(),
        }
    }
}

/// All that the library's functions know of the run that calls them.
pub(super) struct Call {
    /// The hero, his things, and for a hit its target and perhaps every other unit.
    pub(super) subjects: Vec<Subject>,
    pub(super) things: Range<usize>,
    pub(super) others: Range<usize>,
    pub(super) origin: Vec2,
    pub(super) facing: Angle,
    pub(super) memory: [i32; MEMORY],
    pub(super) rng: Rng,
    pub(super) is_hit: bool,
    /// The hashes of the names of the hero's abilities.
    abilities: [u64; Slot::ABILITIES.len()],
    deeds: Vec<Deed>,
}

pub(super) type Shared = Arc<Mutex<Option<Call>>>;

impl Call {
    fn new(
        handler: &Handler,
        codex: &Codex,
        view: &View,
        occasion: Occasion,
        mut subjects: Vec<Subject>,
    ) -> Self {
        let Occasion { hero, other, origin, rng } = occasion;
        let subject = |entity| Subject::new(codex, view, hero, entity);
        subjects.clear();
        subjects.push(subject(hero));
        subjects.extend(view.things_of(hero).map(|(thing, _)| subject(thing)));
        let (things, mut others) = (1..subjects.len(), 0..0);
        if let Other::Unit(target) = other {
            subjects.push(subject(target));
            if handler.script.looks_around {
                let standing = view.units.iter().filter(|&(unit, _)| view.is_standing(unit));
                subjects.extend(standing.map(|(unit, _)| subject(unit)));
                others = things.end + 1..subjects.len();
            }
        }
        let name = |slot| codex.ability_of(view, hero, slot).map(|it| it.name.as_bytes());
        Self {
            subjects,
            things,
            others,
            origin,
            facing: view.actors[hero].facing,
            memory: view.casters[hero].memory,
            rng,
            is_hit: matches!(other, Other::Unit(_)),
            abilities: Slot::ABILITIES.map(|slot| name(slot).map_or(0, hash_bytes)),
            deeds: Vec::new(),
        }
    }

    pub(super) fn unit(&self, args: &Args, index: usize) -> &Subject {
        &self.subjects[args.get::<Handle>(index).0]
    }

    pub(super) fn entity(&self, args: &Args, index: usize) -> Entity {
        self.unit(args, index).entity
    }

    pub(super) fn slot_of(&self, ability: &str) -> Option<Slot> {
        let index = self.abilities.iter().position(|&it| it == hash_bytes(ability.as_bytes()))?;
        Some(Slot::ABILITIES[index])
    }

    pub(super) fn ask(&mut self, deed: Deed) -> Outcome {
        if self.deeds.len() == MOST_DEEDS {
            return Err(format!("a handler has at most {MOST_DEEDS} effects"));
        }
        self.deeds.push(deed);
        Ok(Dynamic::UNIT)
    }
}

/// Working memory for runs.
#[derive(Default)]
pub(crate) struct Runner {
    /// Rhai hands this to the library's functions. It is empty between runs.
    shared: Shared,
    subjects: Vec<Subject>,
}

impl Runner {
    /// What the handler asks for; none if it failed, which is then reported.
    pub(crate) fn run(
        &mut self,
        handler: &Handler,
        codex: &Codex,
        view: &View,
        occasion: Occasion,
    ) -> Option<Vec<Deed>> {
        let other = occasion.other;
        let call = Call::new(handler, codex, view, occasion, mem::take(&mut self.subjects));
        let second = match other {
            Other::Point(point) => Dynamic::from(point),
            Other::Unit(_) => Dynamic::from(Handle(call.things.end)),
        };
        let lock = || self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        *lock() = Some(call);

        let Handler { script, function } = handler;
        let options = CallFnOptions::new().eval_ast(false).with_tag(self.shared.clone());
        let arguments = [Dynamic::from(Handle(0)), second];
        let (engine, scope) = (&script.engine, &mut Scope::new());
        let result = engine.call_fn_with_options::<Dynamic>(
            options,
            scope,
            &script.ast,
            function,
            arguments,
        );

        let call = lock().take()?;
        self.subjects = call.subjects;
        result
            .map(|_| call.deeds)
            .map_err(|error| script.report(explain(*error, script.functions[function])))
            .ok()
    }
}

/// Rhai gives no line for a limit that was passed, so that is put on the handler's first.
fn explain(mut error: EvalAltResult, first_line: u32) -> Error {
    while let EvalAltResult::ErrorInFunctionCall(.., inner, _) = error {
        error = *inner;
    }
    let line = error.take_position().line().map_or(first_line, |line| line as u32);
    let cause = match error {
        EvalAltResult::ErrorRuntime(value, _) => value.to_string(),
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("a handler has at most {MOST_OPERATIONS} operations; does a loop never end?")
        }
        other => other.to_string(),
    };
    Error::new(cause).at_line(line)
}

//! Handlers in Rhai. One reads copies of a few entities and lists what it wants done, so it holds
//! no state of its own, and a run that fails has changed nothing.

mod check;
mod compile;
mod effects;
mod lexer;
mod library;
mod number;
mod queries;
mod run;
mod strip;

use core::fmt;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use midlane_content::Error;
use rhai::{AST, Engine};

pub(crate) use self::{
    compile::{Constants, Context, Folding},
    library::Library,
    number::Number,
    run::{Occasion, Other, Runner},
};

/// Part of the rules' identity: two builds that differ in it may run a script differently.
pub(crate) const LANGUAGE: &str = "rhai 1.27.0, library 1";
/// The most failures that one script remembers and logs.
const MOST_FAILURES: usize = 16;

/// When a handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hook {
    Cast,
    Pulse,
    Hit,
    End,
}

impl Hook {
    const ALL: [Self; 4] = [Self::Cast, Self::Pulse, Self::Hit, Self::End];

    /// The name of this handler for the ability or thing `owner`.
    pub(crate) fn of(self, owner: &str) -> String {
        format!("{owner}{}", self.suffix())
    }

    pub(crate) fn signature(self, owner: &str) -> String {
        format!("fn {}{}", self.of(owner), self.parameters())
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Cast => "_cast",
            Self::Pulse => "_pulse",
            Self::Hit => "_hit",
            Self::End => "_end",
        }
    }

    fn parameters(self) -> &'static str {
        match self {
            Self::Cast | Self::Pulse => "(me, aim)",
            Self::Hit => "(me, target)",
            Self::End => "(me, at)",
        }
    }
}

/// One compiled file.
pub(crate) struct Script {
    path: String,
    engine: Engine,
    ast: AST,
    /// The line on which each function starts.
    functions: BTreeMap<String, u32>,
    stripped: String,
    /// Whether it asks who is near, so that its `_hit` handlers need a copy of every unit.
    looks_around: bool,
    /// For people to read. No tick does.
    failures: Mutex<Vec<Error>>,
}

impl Script {
    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn stripped(&self) -> String {
        self.stripped.clone()
    }

    pub(crate) fn failures(&self) -> Vec<Error> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Once for each line, however often its tick is replayed.
    fn report(&self, error: Error) {
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        if failures.len() < MOST_FAILURES && failures.iter().all(|old| old.line() != error.line()) {
            let error = error.in_file(&self.path);
            tracing::warn!("a script failed, and its effect was cancelled: {error}");
            failures.push(error);
        }
    }
}

/// One function of a script.
#[derive(Clone)]
pub(crate) struct Handler {
    script: Arc<Script>,
    function: String,
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} in {}", self.function, self.script.path)
    }
}

/// The handlers of an ability or a thing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Handlers {
    pub(crate) cast: Option<Handler>,
    pub(crate) pulse: Option<Handler>,
    pub(crate) hit: Option<Handler>,
    pub(crate) end: Option<Handler>,
}

impl Handlers {
    /// Takes the handler of `owner` for `hook` from `script`, stripped or not, if it has one.
    pub(crate) fn bind(&mut self, script: &Arc<Script>, owner: &str, hook: Hook) {
        let name = hook.of(owner);
        let is_defined = |name: &String| script.functions.contains_key(name);
        let Some(function) = [strip::alias(&name), name].into_iter().find(is_defined) else {
            return;
        };
        let handler = match hook {
            Hook::Cast => &mut self.cast,
            Hook::Pulse => &mut self.pulse,
            Hook::Hit => &mut self.hit,
            Hook::End => &mut self.end,
        };
        *handler = Some(Handler { script: script.clone(), function });
    }

    pub(crate) fn is_empty(&self) -> bool {
        [&self.cast, &self.pulse, &self.hit, &self.end].iter().all(|handler| handler.is_none())
    }
}

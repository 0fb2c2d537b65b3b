//! One hero's files, joined: each ability and thing gets the handlers that are named after it.

use std::sync::Arc;

use midlane_content::{Error, Errors, Files};

use super::{Hits, Kind, KindDef, section::Section};
use crate::{
    Ability, Shape,
    script::{Constants, Context, Folding, Handlers, Hook, Library, Script},
};

pub(super) const FOLDER: &str = "heroes/";

pub(super) struct Hero {
    pub(super) def: KindDef,
    pub(super) things: Vec<KindDef>,
    constants: Constants,
}

/// An ability, an attack or a thing, with the handlers that it would ever run.
struct Owner<'a> {
    name: &'a str,
    hooks: Vec<Hook>,
    handlers: &'a mut Handlers,
}

impl<'a> Owner<'a> {
    fn ability(ability: &'a mut Ability) -> Self {
        let pulse = (ability.channel_ms > 0).then_some(Hook::Pulse);
        let hit = (ability.shape != Shape::None || ability.aim.is_at_unit()).then_some(Hook::Hit);
        let hooks = [Some(Hook::Cast), pulse, hit].into_iter().flatten().collect();
        Self { name: &ability.name, hooks, handlers: &mut ability.handlers }
    }

    fn attack(attack: &'a mut Ability) -> Self {
        Self { name: &attack.name, hooks: vec![Hook::Hit], handlers: &mut attack.handlers }
    }

    fn thing(thing: &'a mut KindDef) -> Self {
        let hit = (thing.hits != Hits::Nothing).then_some(Hook::Hit);
        let hooks = hit.into_iter().chain([Hook::End]).collect();
        Self { name: &thing.name, hooks, handlers: &mut thing.handlers }
    }
}

impl Hero {
    pub(super) fn read(kind: Kind, name: &str, mut file: Section, things: Vec<KindDef>) -> Self {
        let def = KindDef::read_hero(kind, name, &mut file);
        let mut numbers = file.section("numbers");
        let constants = numbers.keys().into_iter().map(|key| {
            // One that is wrong is still known, or every use of it would be a fault too.
            (key.to_ascii_uppercase(), numbers.number(key).unwrap_or_default())
        });
        let mut hero = Self { def, things, constants: constants.collect() };

        let mut names: Vec<_> = hero.owners().map(|owner| owner.name).collect();
        names.sort_unstable();
        for pair in names.windows(2).filter(|pair| pair[0] == pair[1] && !pair[0].is_empty()) {
            let cause = format!("two abilities or things are called {:?}; rename one", pair[0]);
            file.fault("abilities", cause);
        }
        hero
    }

    /// Compiles the hero's scripts, hands out their handlers, and gives those that compiled.
    pub(super) fn bind_scripts(
        &mut self,
        files: &Files,
        library: &Library,
        folding: Folding,
        errors: &mut Errors,
    ) -> Vec<Arc<Script>> {
        let mut hooks = Vec::new();
        for owner in self.owners() {
            hooks.extend(owner.hooks.iter().map(|hook| hook.of(owner.name)));
        }
        let abilities: Vec<_> = self.def.abilities.iter().map(|it| it.name.clone()).collect();
        let constants = &self.constants;
        let context = Context { library, constants, abilities: &abilities, hooks: &hooks, folding };

        // The server's comes last, and so replaces the handlers that clients know.
        let paths = [self.path("rhai"), self.path("server.rhai")];
        let texts = paths.iter().filter_map(|path| Some((path, files.text(path).ok()?)));
        let known_faults = errors.len();
        let compile =
            |(path, text): (&String, _)| errors.keep(Script::compile(path, text, &context));
        let scripts: Vec<_> = texts.filter_map(compile).collect();
        for script in &scripts {
            for Owner { name, hooks, handlers } in self.owners() {
                hooks.into_iter().for_each(|hook| handlers.bind(script, name, hook));
            }
        }
        if errors.len() == known_faults && !files.is_withheld(&paths[1]) {
            self.check_handled(errors);
        }
        scripts
    }

    /// Notes each ability that has no handler at all.
    fn check_handled(&mut self, errors: &mut Errors) {
        let (data, script) = (self.path("toml"), self.path("rhai"));
        for ability in self.def.abilities.iter_mut().filter(|it| !it.name.is_empty()) {
            let (line, Owner { name, hooks, handlers }) = (ability.line, Owner::ability(ability));
            if let Some(hook) = hooks.last().filter(|_| handlers.is_empty()) {
                let example = hook.signature(name);
                let cause = format!("{name:?} does nothing; add `{example} {{ }}` to {script}");
                errors.push(Error::new(cause).in_file(&data).at_line(line));
            }
        }
    }

    fn owners(&mut self) -> impl Iterator<Item = Owner<'_>> {
        let abilities = self.def.abilities.iter_mut().map(Owner::ability);
        let things = self.things.iter_mut().map(Owner::thing);
        abilities.chain([Owner::attack(&mut self.def.attack)]).chain(things)
    }

    fn path(&self, extension: &str) -> String {
        format!("{FOLDER}{}.{extension}", self.def.name)
    }
}
